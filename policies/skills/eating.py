"""Eating, and hunting for something to eat."""

from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.fighting import kill_nearest
from policies.skills.primitives import Equip, Use, Wait
from policies.skills.protocol import Entity

_MEAL_TICKS = 34
"""Eating takes 32 ticks, and the server's answer a few more."""
_LATE_ANSWER_TICKS = 6
_STARVING_FOOD = 8
_WEAK_HEALTH = 10
_LAST_RESORTS = {"rotten_flesh": 4, "chicken": 2}
"""They may make a player hungry, but give more than that takes."""
_MEALS = 3
_HUNTING_BLOCKS = 48
_PREY = ("cow", "pig", "sheep", "chicken", "rabbit", "mooshroom")


def is_starving(ctx: SkillContext) -> bool:
    """Whether it has nothing good to eat, and will soon be unable to run or is too weak to wait."""
    state = ctx.bot.state
    needy = state.food <= _STARVING_FOOD or (ctx.hungry and state.health <= _WEAK_HEALTH)
    return needy and not has_food(ctx)


def has_food(ctx: SkillContext) -> bool:
    return bool(_carried(ctx, ctx.bot.lore.foods))


async def eat(ctx: SkillContext) -> None:
    """Eat the most filling food until the bot is no longer hungry, and take up what it held."""
    foods, held = _LAST_RESORTS | ctx.bot.lore.foods, ctx.bot.state.held
    while ctx.hungry:
        carried = _carried(ctx, foods if is_starving(ctx) else ctx.bot.lore.foods)
        if not carried:
            break
        meal = max(carried, key=foods.__getitem__)
        before = ctx.count(meal)
        for action in (Equip(item=meal), Use(), Wait(ticks=_MEAL_TICKS)):
            await ctx.act(action)
        if ctx.count(meal) == before:
            await ctx.act(Wait(ticks=_LATE_ANSWER_TICKS))
        if ctx.count(meal) < before:
            ctx.report(f"ate {meal}")
        else:
            ctx.reserved_foods.add(meal)
    if held and held != ctx.bot.state.held and ctx.count(held):
        await ctx.act(Equip(item=held))


async def hunt_for_food(
    ctx: SkillContext, meals: int = _MEALS, radius: int = _HUNTING_BLOCKS
) -> None:
    """Kill animals near by, at about the bot's height, until it carries so many meals."""
    starving = is_starving(ctx)
    foods = ctx.bot.lore.foods | ({"chicken": _LAST_RESORTS["chicken"]} if starving else {})

    def is_prey(mob: Entity) -> bool:
        milked = mob.name == "cow" and "milk_bucket" in ctx.reserved_foods
        spared = not starving and (milked or mob.name == "chicken")
        return (
            mob.name in _PREY
            and not (mob.baby or spared)
            and abs(mob.y - ctx.bot.state.y) <= radius / 4
        )

    for _ in range(2 * meals):
        try:
            if ctx.count(*_carried(ctx, foods)) >= meals or not await kill_nearest(
                ctx, is_prey, radius
            ):
                return
        except HaltedError:
            raise
        except SkillError:
            return


def _carried(ctx: SkillContext, foods: dict[str, int]) -> list[str]:
    return sorted(ctx.bot.state.inventory.keys() & foods.keys() - ctx.reserved_foods)
