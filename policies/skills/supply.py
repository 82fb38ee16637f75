"""Getting an item by any method. The steps are planned again after each one, so a broken tool or
an unreachable tree only changes the plan."""

import math
from collections.abc import Collection
from contextlib import suppress

from policies.skills import buckets, farming
from policies.skills import production_methods as methods
from policies.skills.carving import carve
from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.fishing import fish_for
from policies.skills.habitats import Target
from policies.skills.harvest import harvest, has_tool
from policies.skills.hunting import Hunter
from policies.skills.natural_sources import Source
from policies.skills.outfitting import goes_deep, outfit
from policies.skills.production_costs import involved_targets
from policies.skills.production_methods import Choices, Farming, Smelting
from policies.skills.production_planner import (
    ProductionStep,
    UnobtainableError,
    cheapest_of,
    plan_steps,
)
from policies.skills.recipes import Recipe
from policies.skills.regions import go_ashore
from policies.skills.searching import Search
from policies.skills.surroundings import Surroundings
from policies.skills.travelling import NotFoundError, climb_out
from policies.skills.workstations import Workstations

_MAX_IDLE_STEPS = 8
_MAX_MISHAPS = 2
_MAX_STEPS_WITHOUT_GAIN = 400
_NEAR_S = 40
"""A bot does all that it can within such a trip before it makes a longer one."""
_SPARE_LOGS = 3
"""For sticks and fuel in a deep mine."""
_MAX_PLOTS = 24
_EXTRA_PLOTS = 6
_BONE_MEAL_PER_PLANT = 3


async def obtain(job: SkillContext, item: str, count: int) -> None:
    """Produce the item until the inventory holds `count` of it."""
    workstations = Workstations(job)
    await produce(job, item, count, workstations)
    await workstations.pick_up_own()


async def produce(job: SkillContext, item: str, count: int, workstations: Workstations) -> None:
    """Like `obtain`, but the bot's table and furnace stay where they are, for the next item."""
    await Supplier(job, workstations).produce(item, count)


async def plan_from_here(
    ctx: SkillContext, item: str, count: int, workstations: Workstations | None = None
) -> list[ProductionStep]:
    """The steps to the item, from what the bot holds and what its world has."""
    return await Supplier(ctx, workstations).plan(item, count)


async def easiest_of(ctx: SkillContext, items: Choices, count: int = 1) -> str:
    """The item of which the bot can get `count` more the soonest."""
    game = ctx.bot.lore
    near = await Search(ctx).survey(involved_targets(game, items))
    return cheapest_of(game, items, count, ctx.bot.state.inventory, near)


async def collect(ctx: SkillContext, source: Source, count: int, *, directed: bool = False) -> int:
    """Get `count` more from a source, making its tool when there is none. Returns the gain.
    A bot that is `directed` tunnels for ore even in a flat world, where a server may hide some."""
    ctx.reserved_foods.update(source.items)
    supplier = Supplier(ctx)
    if directed and source.depth is not None:
        supplier.search.promised.add(source.target)
    before = ctx.count(*source.items)
    gain = dug = 0
    if not has_tool(ctx, source):
        await supplier.search.check_findable(source.target, source.name)
    while gain < count:
        if not has_tool(ctx, source):
            await obtain(ctx, source.tools[0], 1)
        if source.depth is not None and "coal" not in source.items:
            await _make_torches(ctx)
        dug += await supplier.dig(source, count - gain)
        gain = ctx.count(*source.items) - before if source.items else dug
    return gain


class Supplier:
    def __init__(self, ctx: SkillContext, workstations: Workstations | None = None) -> None:
        self._ctx = ctx
        self.workstations = workstations or Workstations(ctx)
        self.search = Search(ctx)
        self.hunter = Hunter(ctx)
        self._surveys: dict[str, Surroundings] = {}
        """By goal. They are dropped when the bot moves."""
        self._outfitting = False
        """What the bot takes along on a trip is got with no outfit of its own."""

    async def produce(self, item: str, count: int) -> None:
        ctx = self._ctx
        ctx.reserved_foods.add(item)
        idle_steps = fruitless_steps = mishaps = 0
        while (held := ctx.count(item)) < count:
            tick = ctx.bot.state.tick
            steps = await self.plan(item, count)
            ctx.reserved_foods.update(name for each in steps for name in (each.item, *each.inputs))
            near = self._surveys.get(item)
            step = await self._next(steps, near)
            try:
                await self._carry_out(step, steps, near)
            except (HaltedError, NotFoundError):
                raise
            except SkillError as error:
                # A furnace that has been cut off, say, is only a reason for a new plan.
                if (mishaps := mishaps + 1) > _MAX_MISHAPS:
                    raise
                ctx.report(f"plans again: {error}")
            idle_steps = idle_steps + 1 if ctx.bot.state.tick == tick else 0
            fruitless_steps = 0 if ctx.count(item) > held else fruitless_steps + 1
            if idle_steps > _MAX_IDLE_STEPS or fruitless_steps > _MAX_STEPS_WITHOUT_GAIN * count:
                raise SkillError(f"could not get {step.item}")

    async def plan(self, item: str, count: int) -> list[ProductionStep]:
        game, inventory = self._ctx.bot.lore, self._ctx.bot.state.inventory
        stations = set(await self.workstations.nearby())
        try:
            if item not in self._surveys:
                if steps := _from_inventory(self._ctx, item, count, stations):
                    return steps
                self._surveys[item] = await self.search.survey(involved_targets(game, [item]))
            return plan_steps(game, item, count, inventory, stations, self._surveys[item])
        except UnobtainableError as error:
            raise NotFoundError(error.explained(item)) from None

    async def dig(self, source: Source, count: int) -> int:
        """Dig nearby blocks, or else search one stage further. Returns how many blocks were dug."""
        ctx = self._ctx
        before = ctx.count(*source.items)
        dug = await harvest(ctx, source, count)
        if ctx.count(*source.items) > before or (dug and not source.items):
            self.search.found(source.target)
        elif has_tool(ctx, source):
            ore = None if source.depth is None else source
            await self.search.further(source.target, source.name, ore)
        return dug

    async def get_if_possible(self, choices: Choices, count: int) -> None:
        """Get what helps and is not needed, unless the bot has it or the world cannot give it."""
        ctx = self._ctx
        if (short := count - ctx.count(*choices)) > 0:
            item = await easiest_of(ctx, choices, short) if len(choices) > 1 else choices[0]
            with suppress(NotFoundError):
                await self.produce(item, ctx.count(item) + short)

    async def prepare_field(self, crop: Farming, plots: int) -> farming.Field:
        """Get a hoe and seeds, and find a field. Without water by it, the bot brings some."""
        ctx = self._ctx
        if methods.can_produce(ctx.bot.lore, crop.seed) and crop.seed not in methods.CROPS:
            await self.produce(crop.seed, plots)
        await self.workstations.pick_up_own()
        await climb_out(ctx)
        if field := await farming.find_field(ctx, plots, by_water=True):
            return field
        await self.get_if_possible(("water_bucket",), 1)
        await self.workstations.pick_up_own()
        await climb_out(ctx)
        while not (field := await farming.find_field(ctx, plots, by_water=False)):
            await self.search.further(farming.SOIL, "level ground for a field")
        if ctx.count("water_bucket"):
            await farming.water_field(ctx, field)
        return field

    async def _next(self, steps: list[ProductionStep], near: Surroundings | None) -> ProductionStep:
        """The first step that can be taken now and is near, or else the nearest that can."""
        ctx = self._ctx
        at_hand = {*ctx.bot.state.inventory, *await self.workstations.nearby()}

        def delay_s(step: ProductionStep) -> float:
            option = step.option
            equipped = all(at_hand.intersection(tools) for tools in option.equipment)
            if not equipped or any(ctx.count(name) < n for name, n in step.inputs.items()):
                return math.inf
            trip_s = near.trip_s(option.target) if near and option.target else 0
            waiting_s = option.seconds if isinstance(step.method, methods.GatheringEggs) else 0
            return max(_NEAR_S, trip_s + option.delay_s + waiting_s)

        return min(steps, key=delay_s)

    async def _carry_out(
        self, step: ProductionStep, plan: list[ProductionStep], near: Surroundings | None
    ) -> None:
        ctx, item, times = self._ctx, step.item, step.times
        at_table = isinstance(step.method, Recipe) and step.method.needs_table
        if at_table or isinstance(step.method, Smelting | methods.Carving):
            await go_ashore(ctx)
        match step.method:
            case Smelting():
                ctx.report(f"smelts {times} {item}")
                return await self.workstations.smelt(item, step.method, times)
            case Recipe():
                ctx.report(f"crafts {times * step.method.count} {item}")
                return await self.workstations.craft(step.method, times)
            case methods.Carving():
                return await carve(ctx, step.method, item)
        target = step.option.target
        in_sight = bool(target and near and near.sees(target))
        if not self._outfitting:
            self._outfitting = True
            try:
                await outfit(ctx, step, self.get_if_possible, in_sight=in_sight)
            finally:
                self._outfitting = False
        await self.workstations.pick_up_own()
        self._surveys.clear()
        if any(ctx.count(name) < n for name, n in step.inputs.items()):
            return None
        match step.method:
            case methods.Digging(source):
                spare = _SPARE_LOGS * (item.endswith("_log") and any(map(goes_deep, plan)))
                await self.dig(source, times + spare)
            case Farming():
                await self.farm(step.method, item, times)
            case _ if target and await self._get_in_sight(step, target):
                self.search.found(target)
            case _ if target:
                await self.search.further(target, item)
        return None

    async def _get_in_sight(self, step: ProductionStep, target: Target) -> bool:
        """Gives whether the mob or the fluid that the step needs was there."""
        ctx, item = self._ctx, step.item
        match step.method:
            case methods.Hunting():
                return await self.hunter.kill(target, item)
            case methods.UsingOnMob(held):
                return await self.hunter.use_on(target, held, item)
            case methods.GatheringEggs():
                return await self.hunter.wait_for_laying(target, item)
            case methods.Filling(fluid):
                return await buckets.fill(ctx, fluid)
            case methods.Casting():
                return await buckets.cast_obsidian(ctx, step.times)
            case methods.Hardening(powder):
                return await buckets.harden(ctx, powder, step.times)
        if not await buckets.reach_source(ctx, "water"):
            return False
        await fish_for(ctx, [item], ctx.count(item) + step.times)
        return True

    async def farm(self, crop: Farming, item: str, times: int) -> None:
        """Grow so many more. The bot must have a hoe and a seed."""
        ctx = self._ctx
        if bones := min(ctx.count("bone"), times + 1):
            await self.produce("bone_meal", ctx.count("bone_meal") + 3 * bones)
        # Plants ripen at random, so the first few of many come much sooner than all of a few.
        forced = ctx.count("bone_meal") >= _BONE_MEAL_PER_PLANT * times
        wanted = ctx.count(item) + times
        field = await self.prepare_field(
            crop, 1 if forced else min(_MAX_PLOTS, 2 * times + _EXTRA_PLOTS)
        )
        if ctx.count(*methods.HOES):
            await farming.grow(ctx, crop, field, item, wanted)


def _from_inventory(
    ctx: SkillContext, item: str, count: int, stations: Collection[str] = ()
) -> list[ProductionStep]:
    """The steps to the item if what the bot carries is enough, or else none."""
    try:
        steps = plan_steps(ctx.bot.lore, item, count, ctx.bot.state.inventory, stations)
    except UnobtainableError:
        return []
    return steps if all(isinstance(step.method, Recipe | Smelting) for step in steps) else []


async def _make_torches(ctx: SkillContext) -> None:
    """Craft torches only from items in the inventory, since light is not worth a trip."""
    steps = [] if ctx.count("torch") else _from_inventory(ctx, "torch", 1)
    if steps and all(isinstance(step.method, Recipe) for step in steps):
        await obtain(ctx, "torch", 1)
