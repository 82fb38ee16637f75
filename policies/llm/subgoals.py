"""The subgoals of a large order, and whether what the bots see shows that one is reached."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationInfo, field_validator

from policies.settings import TICKS_PER_S
from policies.skills.checks import NEAR_BLOCKS, Check, mob_names, split_state
from policies.skills.context import HaltedError
from policies.skills.fighting import SEARCH_BLOCKS
from policies.skills.game_data import GameData
from policies.skills.protocol import Bot, State

MAX_SUBGOALS = 40


class Subgoal(BaseModel):
    model_config = ConfigDict(extra="ignore")

    goal: str = Field(min_length=1, max_length=300)
    parent: str | None = None
    """The goal of an earlier subgoal."""
    check: Check | None = None
    done: bool = False
    """The model's own claim counts only if there is no check."""
    _since: Sequence[State] = PrivateAttr(())
    """The bots' states when the subgoal was set, from which its kills and its time count."""
    _stays: bool = PrivateAttr(True)
    """Once reached it stays so, unless it held when it was set and is about no item."""

    @field_validator("check")
    @classmethod
    def _check_can_hold(cls, check: Check | None, info: ValidationInfo) -> Check | None:
        if check and isinstance(info.context, GameData):
            check.check_room(info.context, bots=1)
            if check.block and split_state(check.block)[1]:
                raise ValueError("a bot reads only a block's name; leave out its [properties]")
        return check


def revise_subgoals(old: list[Subgoal], new: list[Subgoal], *, may_drop: bool) -> list[Subgoal]:
    """A subgoal stays reached, because later steps use up the items that earlier ones got. One
    whose check has not held stays too, unless `may_drop`."""
    earlier = {each.check: each for each in old if each.check}
    for subgoal in new:
        if same := earlier.get(subgoal.check) if subgoal.check else None:
            subgoal.done, subgoal._since, subgoal._stays = same.done, same._since, same._stays
        elif subgoal.check:
            subgoal.done = False
    checks = {each.check for each in new}
    dropped = [each for check, each in earlier.items() if not (may_drop or check in checks)]
    return new + [each.model_copy(update={"parent": None}) for each in dropped]


async def update_subgoals(subgoals: list[Subgoal], team: Sequence[Bot]) -> None:
    """Update each `done`. Children follow their parents, so one backward pass is enough."""
    for subgoal in reversed(subgoals):
        children = [each.done for each in subgoals if each.parent == subgoal.goal]
        if (check := subgoal.check) and not (subgoal.done and subgoal._stays):
            is_new = not subgoal._since
            subgoal._since = subgoal._since or [bot.state for bot in team]
            subgoal.done = await _holds(check, team, subgoal._since)
            if is_new and subgoal.done and not check.item:
                subgoal._stays = False
        elif children and not check:
            subgoal.done = all(children)


async def _holds(check: Check, team: Sequence[Bot], since: Sequence[State]) -> bool:
    """The team's items and kills add up. The rest must hold for one of its bots."""
    game, pairs = team[0].lore, list(zip(team, since, strict=True))
    kills = sum((Counter(bot.state.kills) - Counter(then.kills) for bot, then in pairs), Counter())
    items = sum((Counter(bot.state.inventory) for bot in team), Counter())
    carried = sum(items[item] for item in check.item_names(game))
    killed = sum(kills[mob] for mob in mob_names(check.killed, game))
    if (check.item and carried < check.count) or (check.killed and killed < check.count):
        return False
    for bot, then in pairs:
        with suppress(HaltedError):
            if await _holds_for(check, bot, then):
                return True
    return False


async def _holds_for(check: Check, bot: Bot, since: State) -> bool:
    state, game = bot.state, bot.lore
    lived_s = (state.tick - since.tick) / TICKS_PER_S if state.health > 0 else 0
    if (
        check.wearing not in (None, *state.worn)
        or check.biome not in (None, state.biome)
        or (check.slept and state.times_in_bed == since.times_in_bed)
        or lived_s < (check.alive_s or 0)
    ):
        return False
    unwanted = mob_names(check.no_mob, game)
    if unwanted and any(mob.name in unwanted for mob in await bot.entities(SEARCH_BLOCKS)):
        return False
    if check.x is None or check.z is None:
        return True
    cell = check.x, state.cell[1] if check.y is None else check.y, check.z
    if check.block:
        return await bot.blocks([cell]) == [check.block]
    return math.dist(state.cell, cell) <= NEAR_BLOCKS
