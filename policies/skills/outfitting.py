"""What a bot takes along on a hunt, a long trip or into a mine, beyond what the plan needs."""

from collections.abc import Awaitable, Callable

from policies.skills.checks import body_part
from policies.skills.context import SkillContext
from policies.skills.eating import hunt_for_food
from policies.skills.habitats import census, habitats
from policies.skills.nights import is_dangerous_night, shelter_until_morning
from policies.skills.primitives import PutOn
from policies.skills.production_methods import PICKAXES, SWORDS, Choices, Digging, Farming, Hunting
from policies.skills.production_planner import ProductionStep

_DEEP_BLOCKS = 30
_IRON_Y = 16
_MEALS = 10
_RAW_MEALS = 8
_FILLING_POINTS = 5
_FIT_HEALTH = 14
_LOGS = 8
"""For a shield, sticks and fuel."""
_MEAT = ("cooked_beef", "cooked_porkchop", "cooked_mutton", "cooked_chicken")
_RAW_MEAT = tuple(name.removeprefix("cooked_") for name in _MEAT)
_ARMOUR = ("iron_chestplate", "iron_leggings")
_ARMOUR_IRON = 18
"""For that armour, a sword and a shield."""

Get = Callable[[Choices, int], Awaitable[None]]
"""Gets a count of any of some items, if the world has a way to."""


def goes_deep(step: ProductionStep) -> bool:
    """Whether it takes the bot so far down that a pickaxe may wear out on the way."""
    method, target = step.method, step.option.target
    if isinstance(method, Digging) and (y := method.source.depth) is not None:
        return y < _IRON_Y
    depths = [home.depth for home in habitats(target).values()] if target else []
    return bool(depths) and depths[0] > _DEEP_BLOCKS


async def outfit(ctx: SkillContext, step: ProductionStep, get: Get, *, in_sight: bool) -> None:
    target, state = step.option.target, ctx.bot.state
    if goes_deep(step):
        await get(PICKAXES[1:], 1)
    mines = isinstance(step.method, Digging) and step.method.source.depth is not None
    if mines or isinstance(step.method, Farming) or (target and not in_sight):
        await _prepare_for_trip(ctx, get, deep=goes_deep(step))
    if not (target and isinstance(step.method, Hunting) and (target.monsters or target.swimmers)):
        return
    await get(SWORDS[1:], 1)
    if target.monsters and state.days_pass:
        await _prepare_for_monsters(ctx, get, in_sight=in_sight)


async def _prepare_for_trip(ctx: SkillContext, get: Get, *, deep: bool) -> None:
    """Where monsters appear, a bot with no sword or nothing to heal on seldom comes back."""
    facts = await ctx.bot.world_facts()
    if facts.peaceful or not facts.spawning:
        return
    await get(SWORDS[1:], 1)
    if _meals(ctx) < _RAW_MEALS / 2 and not ctx.bot.state.night:
        await hunt_for_food(ctx, _RAW_MEALS)
    if deep and ctx.count(*PICKAXES[2:]):
        await get(("shield",), 1)


async def _prepare_for_monsters(ctx: SkillContext, get: Get, *, in_sight: bool) -> None:
    """By day a bot has to wait for dark anyway, so it gets food and armour meanwhile."""
    weak = ctx.bot.state.health < _FIT_HEALTH and ctx.hungry and not _meals(ctx)
    if weak and await is_dangerous_night(ctx):
        await shelter_until_morning(ctx)
    if ctx.bot.state.night or (in_sight and not weak):
        return
    filling = [food for food, points in ctx.bot.lore.foods.items() if points >= _FILLING_POINTS]
    if ctx.count(*filling) < _MEALS / 2:
        await get(_MEAT, _MEALS)
        ctx.reserved_foods.difference_update((*_MEAT, *_RAW_MEAT))
    if ctx.bot.state.worn:
        return
    if not ctx.count(*_ARMOUR):
        natural_logs = tuple(block for block in census() if block.endswith("_log"))
        await get(natural_logs, _LOGS)
        await get(("iron_ingot",), _ARMOUR_IRON)
    for piece in _ARMOUR:
        await get((piece,), 1)
        if ctx.count(piece) and (part := body_part(piece)):
            await ctx.attempt(PutOn(item=piece, part=part))
    for choices in (SWORDS[2:], ("shield",)):
        await get(choices, 1)


def _meals(ctx: SkillContext) -> int:
    return ctx.count(*ctx.bot.lore.foods)
