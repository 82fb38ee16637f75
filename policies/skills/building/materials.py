"""The team's building materials: what it lacks, can spare and must gather."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from policies.skills.building.block_flags import FLOOR, flags_of
from policies.skills.building.further_clicks import TOOLS
from policies.skills.building.stock import USUAL_SCAFFOLDING, Stock
from policies.skills.context import SkillContext, SkillError, run_together
from policies.skills.falling import FALLING
from policies.skills.game_data import format_counts
from policies.skills.inventory_slots import slots_for
from policies.skills.supply import obtain

_REACHED_LAYERS = 6
_GATHERED_SLOTS = 28
"""The rest of an inventory is for tools and what is dug on the way."""
_ROUNDS = 4
_MIN_DIRT = 12
_PLANKS_FOR_DOORS = 10
"""For three doors, and a table to make them on."""


def carried_as(ctx: SkillContext, item: str) -> str | None:
    """The item, or the tool of that kind, if the bot carries one."""
    kinds = (it for it in ctx.bot.state.inventory if item in TOOLS and it.endswith(item))
    return item if ctx.count(item) else next(kinds, None)


def tools_for(kinds: Sequence[str], owned: Counter[str]) -> Counter[str]:
    """One tool of each kind, by choice one that the team has."""
    return Counter(next((it for it in owned if it.endswith(kind)), TOOLS[kind]) for kind in kinds)


def scaffolding(
    ctx: SkillContext, team: Sequence[SkillContext], stock: Stock, needed: Counter[str]
) -> dict[str, int]:
    """A bot's share of the plain blocks that the team can spare, the best first."""
    spare, within_reach, game = stock.owned(team) - needed, stock.owned([ctx]), ctx.bot.lore
    shares = {}
    for item in dict.fromkeys([*USUAL_SCAFFOLDING, *needed]):
        if ctx.count(item) and spare[item] and item in game.blocks:
            cube = flags_of(item, game) & FLOOR and game.blocks[item].properties.keys() <= {"axis"}
            if cube and not FALLING.fullmatch(item):
                share = within_reach[item] * spare[item] // (spare[item] + needed[item])
                shares[item] = min(share, ctx.count(item))
    return {item: share for item, share in shares.items() if share}


def missing(
    team: Sequence[SkillContext], stock: Stock, needed: Counter[str], height: int
) -> Counter[str]:
    """The missing items, with dirt for a pillar if the top is out of reach and none is spare."""
    short = needed - stock.owned(team)
    if needed and height > _REACHED_LAYERS:
        most = max(sum(scaffolding(ctx, team, stock, needed).values()) for ctx in team)
        spare = stock.owned(team) - needed
        stored = sum(min(spare[item], stock.stored[item]) for item in USUAL_SCAFFOLDING)
        short += Counter(dirt=max(0, height - most - stored))
    return short


async def make_doors(team: Sequence[SkillContext], stock: Stock, needed: Counter[str]) -> None:
    """Make a missing door of planks that the team can spare."""
    for door, count in (needed - stock.owned(team)).items():
        planks = door.replace("_door", "_planks")
        maker = max(team, key=lambda ctx: ctx.count(planks))
        spare = min(maker.count(planks), (stock.owned(team) - needed)[planks])
        if door.endswith("_door") and spare >= _PLANKS_FOR_DOORS * math.ceil(count / 3):
            await run_together([maker], partial(obtain, item=door, count=maker.count(door) + count))


async def gather(
    team: Sequence[SkillContext], stock: Stock, needed: Counter[str], height: int
) -> None:
    """Divide the gathering of missing items among the bots. Making one item may use up another."""
    to_carry = needed - stock.stored - Counter(team[0].bot.store)
    bots = math.ceil(slots_for(to_carry, team[0].bot.lore) / _GATHERED_SLOTS)
    if bots > len(team):
        raise SkillError(f"gathering {format_counts(to_carry)} takes {bots} bots to carry it")
    # Each bot needs dirt of its own, for its pillar and for the way out of its quarry.
    spare = Counter(dirt=len(team) * max(height, _MIN_DIRT))
    for _ in range(_ROUNDS):
        if not (short := needed + spare - stock.owned(team)):
            return

        async def fetch(ctx: SkillContext, short: Counter[str] = short) -> None:
            turn = [each.bot for each in team].index(ctx.bot)
            for item, count in short.items():
                # The way back from a quarry uses some of these up.
                more = _MIN_DIRT * (item in USUAL_SCAFFOLDING)
                if share := len(range(turn, count, len(team))):
                    await obtain(ctx, item, ctx.count(item) + more + share)

        await run_together(team, fetch)
