"""The `shelter` skill: walls around the bot, or with empty hands a shaft that it closes."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

from policies.protocol import TICKS_PER_S
from policies.skills.context import SkillContext, SkillError
from policies.skills.falling import FALLING
from policies.skills.game_data import GameData
from policies.skills.harvest import search_further, swim_to_land
from policies.skills.hiding import SIDES, makes_wall, wall_blocks, wall_in
from policies.skills.natural_sources import source_named
from policies.skills.primitives import FACES, NO_EDITS, Cell, Dig, Go, Record, Wait
from policies.skills.regions import is_air_or_weed
from policies.skills.skill import Seconds, Skill
from policies.skills.walking import try_walk

_SEARCH_BLOCKS = 8
_DEPTHS = range(3, 8)
_GROUND = re.compile(
    r"(coarse_|rooted_)?dirt|grass_block|podzol|mycelium|mud|clay|gravel|(red_)?sand(stone)?|\w+_ore"
    r"|stone|deepslate|granite|diorite|andesite|tuff|calcite|(snow|moss|dripstone)_block"
    r"|(\w+_)?terracotta|packed_ice"
)
_WALL_BLOCKS = 2
_TRIES = 6
_SETTLING_TICKS = 12
# Rough seconds, used only to rank the places.
_WALKING_S = 0.3
_SOFT_S = 1
_ROCK_S = 8
_WATCH_TICKS = 200


@dataclass(frozen=True)
class _Burrow:
    shaft: list[Cell]
    """From the top down."""
    niche: list[Cell]
    """The cells of the head and the feet. With none, the bot puts a lid on the shaft."""


class Sheltered(Record):
    cell: Cell


class Shelter(Skill):
    """Hide from monsters behind walls or under the ground. A later skill digs its way out."""

    action = "shelter"
    seconds: Seconds | None = Field(None, description="how long to stay; a night lasts 500")

    def usual_deadline_s(self) -> float:
        return 300 + (self.seconds or 0)

    async def run(self, ctx: SkillContext) -> Sheltered:
        await take_shelter(ctx)
        await stay_sheltered(ctx, ctx.bot.state.tick + round((self.seconds or 0) * TICKS_PER_S))
        return Sheltered(cell=ctx.bot.state.cell)


async def stay_sheltered(ctx: SkillContext, until_tick: int) -> None:
    """Wait, eat, and mend the walls."""
    while (left := until_tick - ctx.bot.state.tick) > 0:
        await ctx.attempt(Wait(ticks=min(left, _WATCH_TICKS)))
        if ctx.bot.state.tick < until_tick:
            await take_shelter(ctx)


async def take_shelter(ctx: SkillContext) -> None:
    """Returns once the bot is walled in. Raises SkillError if the ground allows it nowhere."""
    for _ in range(_TRIES):
        if ctx.bot.state.in_water:
            await swim_to_land(ctx)
        if await wall_in(ctx):
            return
        burrow = await _cheapest_burrow(ctx)
        if burrow is None:
            await search_further(ctx, source_named("dirt", ctx.bot.lore))
        elif await _dig_in(ctx, burrow):
            return
        else:
            ctx.excluded.add(burrow.shaft[0])
    raise SkillError("found no place for a shelter")


async def _dig_in(ctx: SkillContext, burrow: _Burrow) -> bool:
    x, y, z = burrow.shaft[0]
    ctx.report(f"digs a shelter at {x}, {y}, {z}")
    if not await try_walk(ctx, Go(x=x, y=y + 1, z=z)):
        return False
    for cell in (*burrow.shaft, *burrow.niche):
        if (await ctx.attempt(Dig(cell=cell))).outcome != "done":
            return False
        await ctx.attempt(Wait(ticks=_SETTLING_TICKS))
    x, y, z = (burrow.niche or burrow.shaft)[-1]
    return await try_walk(ctx, Go(x=x, y=y, z=z, permissions=NO_EDITS)) and await wall_in(ctx)


async def _cheapest_burrow(ctx: SkillContext) -> _Burrow | None:
    game, state = ctx.bot.lore, ctx.bot.state
    reach, below = _SEARCH_BLOCKS + 2, _SEARCH_BLOCKS + _DEPTHS.stop
    x, y, z = state.cell
    cells = list(
        itertools.product(
            range(x - reach, x + reach + 1),
            range(y - below, y + reach + 1),
            range(z - reach, z + reach + 1),
        )
    )
    names = dict(zip(cells, await ctx.bot.blocks(cells), strict=True))
    cubes = {cell: name for cell, name in names.items() if name and _is_ground(name, game)}

    held = [ctx.count(*wall_blocks(ctx, for_roof=lid)) for lid in (False, True)]

    def is_open(cell: Cell) -> bool:
        return names.get(cell) != "powder_snow" and is_air_or_weed(ctx, names.get(cell))

    def cost_s(burrow: _Burrow) -> float:
        dug = [*burrow.shaft, *burrow.niche]
        kinds = [game.blocks[cubes[cell]] for cell in dug]
        by_hand = [kind for kind in kinds if not kind.tools or ctx.count(*kind.tools)]
        drops = [item for kind in by_hand for item in kind.drops if makes_wall(item, game)]
        lid = not burrow.niche
        blocks = sum(not (lid and FALLING.fullmatch(item)) for item in drops) + held[lid]
        if blocks < (1 if lid else _WALL_BLOCKS) or not all(kind.diggable for kind in kinds):
            return math.inf
        walk_s = _WALKING_S * state.distance(burrow.shaft[0])
        return walk_s + _SOFT_S * len(by_hand) + _ROCK_S * (len(kinds) - len(by_hand))

    tops = [
        (x, y, z)
        for x, y, z in cubes
        if is_open((x, y + 1, z)) and is_open((x, y + 2, z)) and (x, y, z) not in ctx.excluded
    ]
    burrows = (burrow for top in tops for burrow in _burrows(top, cubes))
    best = min(burrows, key=cost_s, default=None)
    return best if best and cost_s(best) < math.inf else None


def _is_ground(name: str, game: GameData) -> bool:
    return makes_wall(name, game) and bool(_GROUND.fullmatch(name))


def _burrows(top: Cell, cubes: dict[Cell, str]) -> Iterator[_Burrow]:
    """The burrows under a cell that have whole blocks all round, and a roof that stays up."""
    x, y, z = top
    for depth in _DEPTHS:
        shaft = [(x, y - down, z) for down in range(depth)]
        if not all(cell in cubes for cell in (*shaft, (x, y - depth, z))):
            return
        if not all((x + dx, at, z + dz) in cubes for _, at, _ in shaft[1:] for dx, dz in SIDES):
            return
        if any((x + dx, shaft[-3][1], z + dz) in cubes for dx, dz in SIDES):
            yield _Burrow(shaft, [])
        for dx, dz in SIDES:
            niche = [(x + dx, at, z + dz) for _, at, _ in shaft[-2:]]
            around = [
                (a + da, b + db, c + dc) for a, b, c in niche for da, db, dc in FACES.values()
            ]
            roof = cubes.get((x + dx, niche[0][1] + 1, z + dz), "")
            if all(cell in cubes for cell in around) and not FALLING.fullmatch(roof):
                yield _Burrow(shaft, niche)
