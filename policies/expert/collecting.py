"""Holding as many kinds of item as possible: always the one that takes the least time next."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass
from functools import cache

from policies.expert.goals import Done
from policies.expert.mining import equip_kitchen, mine_ore, ore_trip_s, tunnel_s
from policies.protocol import TICKS_PER_S
from policies.skills.checks import body_part
from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.eating import hunt_for_food
from policies.skills.fighting import SEARCH_BLOCKS
from policies.skills.game_data import GameData
from policies.skills.habitats import is_widespread
from policies.skills.harvest import LOOK_AHEAD_BLOCKS, harvest, has_tool, search_further
from policies.skills.inventory_room import throw_away
from policies.skills.natural_sources import Source, natural_sources, source_named
from policies.skills.primitives import Cell, Go, Wait
from policies.skills.production_methods import Carving, Digging, Hunting, Smelting
from policies.skills.production_planner import (
    ProductionStep,
    UnobtainableError,
    consumed,
    plan_steps,
)
from policies.skills.recipes import Recipe
from policies.skills.shelter import stay_sheltered, take_shelter
from policies.skills.skill import Skill
from policies.skills.supply import collect, plan_from_here, produce
from policies.skills.walking import ahead, try_walk
from policies.skills.wear import put_on
from policies.skills.workstations import Workstations

_FIRST = ("wooden_pickaxe", "stone_pickaxe", "stone_axe", "stone_sword")
_EQUIPMENT = frozenset(("crafting_table", "furnace", "stone_pickaxe", "iron_pickaxe"))
_KEPT = _EQUIPMENT | {*_FIRST[1:], "diamond_pickaxe", "iron_sword", "cobblestone", "shield", "coal"}
_MOBS = ("cow", "pig", "sheep", "chicken", "spider", "zombie", "creeper")
_SURVEY_BLOCKS = 96
_SURFACE_Y = 55
_ROCK = ("cobblestone", "cobbled_deepslate", "granite", "diorite", "andesite", "tuff")
_MEALS = 4
_SMELTING_BATCH = 6
_IDLE_TICKS = 400
_LOGS_FOR_MINING = 24
_BATCH = {"wood": 16, "ore": 16, "other": 32}
"""How many the bot digs at once, if the remaining items take that many."""
_BATCH_BLOCKS = {"wood": 16, "ore": 8, "other": 4}
_SPARE_PICKAXES = 3
_PICKAXE_BLOCKS = 3
_ITEM_S = 60
_FIRST_S = 600
_MAX_FAILURES = 2
_MAX_MISSES = 4
"""After so many failures in a row, the bot moves on."""
_MIN_FREE_SLOTS = 5
_MAX_KEPT_KINDS = 22
_AWAY_BLOCKS = 4
# Rough seconds, used only to rank the items.
_DIGGING_S = {"wood": 1, "ore": 4, "other": 1}
_SCATTERED_S = {
    "raw_iron": 7,
    "raw_gold": 20,
    "diamond": 40,
    "poppy": 8,
    "dandelion": 8,
    "sugar_cane": 5,
}
_SMELTING_S = 5
_HUNTING_S = 8
_ACROSS_S = 0.25
_UP_OR_DOWN_S = 1
_TOOL_S = 60
_NEAR_S = 20
_TREE_SEARCH_S = 120
_MAX_SHARING = 14
"""A trip's time is shared among the items that it serves, up to so many."""


@dataclass(frozen=True)
class _Bill:
    """What an item takes, from nothing but tools and workstations."""

    dug: Counter[str]
    hunted: dict[str, tuple[tuple[str, ...], int]]
    """The mobs that drop each item, and its count."""
    smelted: int
    ingredients: frozenset[str]


class CollectKinds(Skill):
    """Hold as many kinds of item as possible, one after another."""

    action = "collect_kinds"

    async def run(self, ctx: SkillContext) -> Done:
        await _Collector(ctx).collect()
        return Done()


class _Collector:
    def __init__(self, ctx: SkillContext) -> None:
        self._ctx = ctx
        self._sources = natural_sources(ctx.bot.lore)
        self._workstations = Workstations(ctx)
        self._held: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._bills: dict[str, _Bill] = {}
        self._open: dict[str, _Bill] = {}
        """The items that the bot has yet to hold."""
        self._possible: dict[str, _Bill] = {}
        """Those of them whose raw items it holds, or knows where to get."""
        self._trips_s: dict[str, float] = {}
        self._surveyed_at = (math.inf, math.inf, math.inf)
        self._night = False
        self._lost: Counter[str] = Counter()
        """How often the bot has failed to get each raw item."""

    async def collect(self) -> None:
        ctx = self._ctx
        end = ctx.deadline_tick
        misses = 0
        while True:
            item = await self._choose() if misses < _MAX_MISSES else None
            allowed_s = self._allowed_s(item) if item else _ITEM_S
            ctx.deadline_tick = min(end, ctx.bot.state.tick + allowed_s * TICKS_PER_S)
            ctx.reserved_foods.clear()
            try:
                await (self._go_for(item) if item else self._move_on())
            except SkillError as error:
                if (
                    isinstance(error, HaltedError)
                    and not ctx.deadline_tick <= ctx.bot.state.tick < end
                ):
                    raise
                ctx.report(f"gives up {item or 'moving on'}: {error}")
                self._surveyed_at = (math.inf, math.inf, math.inf)
            ctx.deadline_tick = end
            if item and not ctx.count(item) and item not in self._held:
                self._failures[item] += 1
                misses += 1
            else:
                misses = 0

    async def _go_for(self, item: str) -> None:
        self._ctx.report(f"goes for {item}, with {len(self._held)} kinds so far")
        await self._make_room()
        await self._renew_pickaxes()
        if self._ctx.hungry and not self._night:
            await hunt_for_food(self._ctx, _MEALS, SEARCH_BLOCKS)
        await self._get(item)

    async def _move_on(self) -> None:
        """There is nothing left to get here, or the place itself makes everything fail."""
        ctx = self._ctx
        await ctx.attempt(Wait(ticks=TICKS_PER_S))
        if ctx.bot.state.night:
            await take_shelter(ctx)
            await stay_sheltered(ctx, ctx.bot.state.tick + _IDLE_TICKS)
        else:
            await self._workstations.pick_up_own()
            await search_further(ctx, source_named("wood", ctx.bot.lore))

    def _allowed_s(self, item: str) -> int:
        if item in _FIRST:
            return _FIRST_S
        dug = self._open[item].dug
        trips_s = (self._trips_s[raw] for raw in dug if self._trips_s[raw] < math.inf)
        smelted = self._open[item].smelted
        return round(_ITEM_S + 2 * _SMELTING_S * smelted + 1.5 * max(trips_s, default=0))

    async def _choose(self) -> str | None:
        ctx = self._ctx
        self._held |= ctx.bot.state.inventory.keys()
        await self._survey()
        logs = [raw for raw in self._sources if raw.endswith("_log")]
        wood = min(logs, key=lambda log: (-ctx.count(log), self._trips_s[log]))
        self._bills = await asyncio.to_thread(_bills, ctx.bot.lore, wood)
        self._open = {
            item: bill
            for item, bill in self._bills.items()
            if item not in self._held and self._failures[item] < _MAX_FAILURES
        }
        near = await ctx.bot.entities(SEARCH_BLOCKS)
        prey = set() if self._night else {each.name for each in near if not each.hostile}
        self._possible = self._within_reach(prey)
        if first := [item for item in _FIRST if item in self._open]:
            return first[0]
        costs = self._costs_s()
        best = min(costs, key=costs.__getitem__, default=None)
        return best if best and costs[best] < math.inf else None

    def _within_reach(self, prey: set[str]) -> dict[str, _Bill]:
        held = self._ctx.bot.state.inventory
        raws = {raw for raw, trip_s in self._trips_s.items() if trip_s < math.inf or raw in held}
        return {
            item: bill
            for item, bill in self._open.items()
            if raws.issuperset(bill.dug)
            if all(
                held.get(drop, 0) >= count or not prey.isdisjoint(droppers)
                for drop, (droppers, count) in bill.hunted.items()
            )
        }

    def _costs_s(self) -> dict[str, float]:
        held = self._ctx.bot.state.inventory
        uses = Counter(raw for bill in self._possible.values() for raw in bill.dug)
        once_s, each_s = {}, {}
        for raw, sharing in uses.items():
            source = self._sources[raw]
            trip_s = self._trips_s[raw] + (0 if has_tool(self._ctx, source) else _TOOL_S)
            once_s[raw] = _ITEM_S * self._lost[raw] + trip_s / min(sharing, _MAX_SHARING)
            each_s[raw] = _SCATTERED_S.get(raw, _DIGGING_S[_kind(source)]) / source.per_block
        costs_s = {}
        for item, bill in self._possible.items():
            cost_s = float(_SMELTING_S * bill.smelted + _ITEM_S * self._failures[item])
            for raw, count in bill.dug.items():
                if (short := count - held.get(raw, 0)) > 0:
                    cost_s += once_s[raw] + short * each_s[raw]
            for drop, (_, count) in bill.hunted.items():
                cost_s += max(0, count - held.get(drop, 0)) ** 2 * _HUNTING_S
            costs_s[item] = cost_s
        return costs_s

    async def _survey(self) -> None:
        """Estimate the time to get to each raw item. It is kept until the bot has moved."""
        bot = self._ctx.bot
        state = bot.state
        if state.distance(self._surveyed_at) < LOOK_AHEAD_BLOCKS / 2 and state.night == self._night:
            return
        self._surveyed_at, self._night = (state.x, state.y, state.z), state.night
        names = sorted({block for source in self._sources.values() for block in source.blocks})
        nearest = await bot.find_each_block(names, _SURVEY_BLOCKS)
        for raw, source in self._sources.items():
            cells = [nearest[block] for block in source.blocks if block in nearest]
            trips_s = [self._trip_s(source, cell) for cell in cells]
            if source.depth is not None and is_widespread(source.target):
                trips_s.append(ore_trip_s(source, state.cell))
            self._trips_s[raw] = min(trips_s, default=math.inf)
        if not state.night and self._wood_trip_s() == math.inf:
            self._trips_s["oak_log"] = _TREE_SEARCH_S

    def _trip_s(self, source: Source, cell: Cell) -> float:
        state = self._ctx.bot.state
        in_rock = source.depth is not None or source.items[0] in _ROCK
        if state.night and not in_rock:
            return math.inf
        if in_rock or cell[1] < _SURFACE_Y:
            return tunnel_s(state.cell, cell)
        across_s = _ACROSS_S * math.hypot(cell[0] - state.x, cell[2] - state.z)
        return across_s + _UP_OR_DOWN_S * abs(cell[1] - state.y)

    async def _get(self, item: str) -> None:
        ctx = self._ctx
        steps = await plan_from_here(ctx, item, 1, self._workstations)
        for step in steps:
            if isinstance(step.method, Digging) and item not in _FIRST:
                await self._workstations.pick_up_own()
                try:
                    await self._dig(step.method.source, step.times)
                except SkillError:
                    self._lost[step.item] += 1
                    raise
        for step in steps:
            if isinstance(step.method, Smelting):
                await equip_kitchen(ctx, self._workstations)
                await self._smelt_batch(step, step.method)
        await produce(ctx, item, 1, self._workstations)
        self._held.add(item)
        if body_part(item) and item.startswith("iron_"):
            await put_on(ctx, item)

    async def _smelt_batch(self, step: ProductionStep, method: Smelting) -> None:
        """Smelt for the next items too, so that every furnace is full."""
        ctx = self._ctx
        wanted = sum(step.item in bill.ingredients for bill in self._possible.values())
        batch = min(ctx.count(method.ingredient), _SMELTING_BATCH if wanted > 1 else 0)
        if batch > step.times:
            await produce(ctx, step.item, ctx.count(step.item) + batch, self._workstations)

    async def _dig(self, source: Source, count: int) -> None:
        ctx, [raw] = self._ctx, source.items
        if source.depth is not None or raw in _ROCK:
            await self._pack()
        wanted = sum(bill.dug[raw] for bill in self._possible.values())
        batch = min(wanted, _BATCH[_kind(source)]) if source.per_block >= 1 else count
        if source.depth is not None:
            await mine_ore(ctx, source, ctx.count(raw) + count, extra=max(0, batch - count))
            return
        await collect(ctx, source, count)
        if batch > count:
            await harvest(ctx, source, batch - count, _BATCH_BLOCKS[_kind(source)])

    async def _renew_pickaxes(self) -> None:
        """A bot whose last pickaxe breaks under the ground takes minutes to get anywhere."""
        ctx = self._ctx
        rock = max(ctx.count("cobblestone"), ctx.count("cobbled_deepslate"))
        if self._held.issuperset(_FIRST) and rock >= _PICKAXE_BLOCKS:
            # A spare one is not worth a search for a tree.
            at_hand = self._wood_trip_s() < _NEAR_S or ctx.count(*_woods(ctx.bot.lore)) > 1
            wanted = _SPARE_PICKAXES if at_hand else 1
            await produce(ctx, "stone_pickaxe", wanted, self._workstations)

    def _wood_trip_s(self) -> float:
        return min(trip_s for raw, trip_s in self._trips_s.items() if raw.endswith("_log"))

    async def _pack(self) -> None:
        """Take wood and food along while there are trees near."""
        ctx, wood = self._ctx, source_named("wood", self._ctx.bot.lore)
        if self._wood_trip_s() < _NEAR_S:
            if (short := _LOGS_FOR_MINING - ctx.count(*wood.items)) > _LOGS_FOR_MINING / 2:
                await harvest(ctx, wood, short)
            await hunt_for_food(ctx, _MEALS, SEARCH_BLOCKS)

    def _regaining_s(self, item: str) -> float:
        """Roughly how long it would take to get one more, with none of its raw items at hand."""
        if (bill := self._bills.get(item)) is None:
            return _ITEM_S
        trips_s = (min(_ITEM_S, self._trips_s[raw]) for raw in bill.dug)
        return 1 + _SMELTING_S * bill.smelted + _HUNTING_S * len(bill.hunted) + sum(trips_s)

    async def _make_room(self) -> None:
        """Throw away what is of least use, and step away so as not to pick it up."""
        ctx = self._ctx
        game = ctx.bot.lore
        uses = Counter(item for bill in self._possible.values() for item in bill.ingredients)
        kept_always = _KEPT | game.foods.keys() | _woods(game)
        ctx.unwanted = sorted(self._held - uses.keys() - kept_always)
        if ctx.bot.state.free_slots >= _MIN_FREE_SLOTS:
            return
        await self._workstations.pick_up_own()
        inventory = ctx.bot.state.inventory
        self._held |= inventory.keys()
        ranked = sorted(
            (item for item in inventory if uses[item] or item in kept_always),
            key=lambda item: (item not in kept_always, -uses[item] * self._regaining_s(item), item),
        )
        kept = {item: max(game.items[item], _SPARE_PICKAXES) for item in ranked[:_MAX_KEPT_KINDS]}
        start = ctx.bot.state.cell
        yaw = await throw_away(ctx, Counter(inventory) - Counter(kept))
        for turn in (180, 90):
            x, z = ahead(start, yaw + turn, _AWAY_BLOCKS)
            if await try_walk(ctx, Go(x=x, y=start[1], z=z, within=1)):
                return


def _kind(source: Source) -> str:
    if source.depth is not None:
        return "ore"
    return "wood" if source.name.endswith("_log") else "other"


@cache
def _woods(game: GameData) -> frozenset[str]:
    """What a tool's handle is made from."""
    logs = [raw for raw in natural_sources(game) if raw.endswith("_log")]
    return frozenset(("stick", *logs, *(log.replace("_log", "_planks") for log in logs)))


@cache
def _bills(game: GameData, log: str) -> dict[str, _Bill]:
    """The bill of every item that can be made, with this log wherever any wood will do."""
    in_sight = {log, *_EQUIPMENT, *_FIRST, *_MOBS}
    bills = {}
    for item in game.items:
        try:
            steps = plan_steps(game, item, 1, {}, in_sight)
        except UnobtainableError:
            continue
        if all(
            isinstance(step.method, Digging | Hunting | Smelting | Carving | Recipe)
            for step in steps
        ):
            bills[item] = _bill(steps)
    return bills


def _bill(steps: list[ProductionStep]) -> _Bill:
    return _Bill(
        Counter({step.item: step.times for step in steps if isinstance(step.method, Digging)}),
        {s.item: (s.method.mobs, s.times) for s in steps if isinstance(s.method, Hunting)},
        sum(step.times for step in steps if isinstance(step.method, Smelting)),
        frozenset(consumed(steps)),
    )
