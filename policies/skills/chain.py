"""Working out the steps that lead to an item: ingredients, tools, table, furnace and fuel."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from policies.skills.lore import Lore, Recipe
from policies.skills.sources import Source, natural_sources

SMELTS_PER_FUEL = {"coal": 8.0, "charcoal": 8.0}
_SMELTS_PER_PLANK = 1.5
_SMELTED_FROM = {
    **{f"{metal}_ingot": f"raw_{metal}" for metal in ("iron", "gold", "copper")},
    **{f"cooked_{meat}": meat for meat in ("beef", "porkchop", "chicken", "mutton", "cod")},
    "baked_potato": "potato",
    "brick": "clay_ball",
    "cracked_stone_bricks": "stone_bricks",
    "deepslate": "cobbled_deepslate",
    "glass": "sand",
    "green_dye": "cactus",
    "smooth_sandstone": "sandstone",
    "smooth_stone": "stone",
    "stone": "cobblestone",
    "terracotta": "clay",
}
"""minecraft-data has no furnace recipes."""

# Rough seconds for one item, which only rank the ways to make it.
_DIGGING_S = {"dirt": 1, "cobblestone": 2, "coal": 12, "raw_iron": 25, "oak_log": 59}
_IN_SIGHT_S = 4
_OUT_OF_SIGHT_S = 60
_HUNTING_S = 40
_SMELTING_S = 10
_CRAFTING_S = 0.1
_WAYS_TRIED = 4


@dataclass(frozen=True)
class Digging:
    source: Source


@dataclass(frozen=True)
class Hunting:
    mobs: tuple[str, ...]


@dataclass(frozen=True)
class Smelting:
    load: str
    fuel: str


Way = Digging | Hunting | Smelting | Recipe


@dataclass(frozen=True)
class Step:
    item: str
    way: Way
    times: int


class OutOfReachError(Exception):
    """The item named has no recipe and no natural source."""


def fuel_for(way: Smelting, times: int) -> int:
    return math.ceil(times / SMELTS_PER_FUEL.get(way.fuel, _SMELTS_PER_PLANK))


def has_way(lore: Lore, item: str) -> bool:
    return bool(_ways(lore, item))


def work_out(
    lore: Lore,
    item: str,
    count: int,
    inventory: Mapping[str, int],
    in_sight: Collection[str] = (),
) -> list[Step]:
    """The steps after which the bot has `count` of the item. `in_sight` names the blocks and mobs
    that are near. All that is dug of one item is dug in one step, the first that needs it."""
    planner = _Planner(lore, item, inventory, in_sight)
    ledger = _Ledger(Counter(inventory), {*inventory, *in_sight})
    merged: dict[object, Step] = {}
    for index, step in enumerate(planner.provide(ledger, item, count, ()).steps):
        key = step.item if isinstance(step.way, Digging) else index
        earlier = merged[key].times if key in merged else 0
        merged[key] = replace(step, times=earlier + step.times)
    return list(merged.values())


@dataclass
class _Ledger:
    spare: Counter[str]
    """What no step has a claim on."""
    equipment: set[str]
    steps: list[Step] = field(default_factory=list)

    def copy(self) -> "_Ledger":
        return _Ledger(self.spare.copy(), self.equipment.copy(), self.steps.copy())


class _Planner:
    """Depth first, trying the ways to make each item from the cheapest on."""

    def __init__(
        self, lore: Lore, goal: str, inventory: Mapping[str, int], in_sight: Collection[str]
    ) -> None:
        self._lore = lore
        self._in_sight = in_sight
        self._price: dict[str, float] = {}
        items = _involved(lore, goal)
        changed = True
        while changed:
            changed = False
            for item in items:
                for way in _ways(lore, item):
                    price = self._cost(item, way, 1, inventory) / _yield(way)
                    if price < self._price.get(item, math.inf) - _CRAFTING_S / 10:
                        self._price[item], changed = price, True

    def provide(self, before: _Ledger, item: str, count: int, wanted: tuple[str, ...]) -> _Ledger:
        """A new ledger in which so many of the item have been made, and claimed."""
        short = count - before.spare[item]
        if short <= 0:
            after = before.copy()
            after.spare[item] -= count
            return after
        ways = [
            (self._cost(item, way, math.ceil(short / _yield(way)), before.spare), way)
            for way in _ways(self._lore, item)
            if item not in wanted
        ]
        ways.sort(key=lambda priced: priced[0])
        lacking = item
        for cost, way in ways[: _WAYS_TRIED if item in self._price else 1]:
            try:
                return self._make(before, item, short, way, (*wanted, item))
            except OutOfReachError as error:
                if lacking == item and error.args[0] not in wanted:
                    lacking = error.args[0]
                if cost == math.inf:
                    break
        raise OutOfReachError(lacking)

    def _make(
        self, before: _Ledger, item: str, short: int, way: Way, wanted: tuple[str, ...]
    ) -> _Ledger:
        times = math.ceil(short / _yield(way))
        ledger = before.copy()
        ledger.spare[item] = 0
        for ingredient, count in _ingredients(way, times).items():
            ledger = self.provide(ledger, ingredient, count, wanted)
        choices = _equipment(way)
        if choices and ledger.equipment.isdisjoint(choices):
            # A tool may be made of what it is wanted for, when there is another way to that.
            ledger = self.provide(ledger, choices[0], 1, tuple(set(wanted) & set(choices)))
            ledger.equipment.add(choices[0])
        ledger.steps.append(Step(item, way, times))
        ledger.spare[item] += times * _yield(way) - short
        ledger.equipment.add(item)
        return ledger

    def _cost(self, item: str, way: Way, times: int, stock: Mapping[str, int]) -> float:
        if isinstance(way, Digging):
            seen = any(block in self._in_sight for block in way.source.blocks)
            return times * (_IN_SIGHT_S if seen else _DIGGING_S.get(item, _OUT_OF_SIGHT_S))
        if isinstance(way, Hunting):
            seen = any(mob in self._in_sight for mob in way.mobs)
            return times * _HUNTING_S if seen else math.inf
        lacking = ((name, n - stock.get(name, 0)) for name, n in _ingredients(way, times).items())
        materials = sum(n * self._price.get(name, math.inf) for name, n in lacking if n > 0)
        return materials + times * (_SMELTING_S if isinstance(way, Smelting) else _CRAFTING_S)


@cache
def _ways(lore: Lore, item: str) -> tuple[Way, ...]:
    return tuple(_find_ways(lore, item))


def _find_ways(lore: Lore, item: str) -> Iterator[Way]:
    sources = natural_sources(lore)
    if item in sources:
        yield Digging(sources[item])
    logs = [name for name in sources if name.endswith("_log")]
    fuels = ["coal", "charcoal", *(log.replace("_log", "_planks") for log in logs)]
    loads = logs if item == "charcoal" else [_SMELTED_FROM[item]] if item in _SMELTED_FROM else []
    yield from (Smelting(load, fuel) for load in loads for fuel in fuels)
    yield from lore.recipes.get(item, ())
    # Golems and the like are no quarry.
    if mobs := tuple(mob for mob, loot in lore.loot.items() if item in loot and "golem" not in mob):
        yield Hunting(mobs)


@cache
def _involved(lore: Lore, goal: str) -> list[str]:
    """Every item that might go into the goal or into equipment, the raw ones first."""
    found: dict[str, None] = {}
    visited: set[str] = set()

    def visit(item: str) -> None:
        if item not in visited:
            visited.add(item)
            for way in _ways(lore, item):
                for name in (*_ingredients(way, 1), *_equipment(way)[:1]):
                    visit(name)
            found[item] = None

    visit(goal)
    return list(found)


def _yield(way: Way) -> int:
    return way.count if isinstance(way, Recipe) else 1


def _ingredients(way: Way, times: int) -> dict[str, int]:
    if isinstance(way, Smelting):
        return {way.load: times, way.fuel: fuel_for(way, times)}
    return {name: n * times for name, n in _tally(way)} if isinstance(way, Recipe) else {}


@cache
def _tally(recipe: Recipe) -> list[tuple[str, int]]:
    return list(Counter(name for row in recipe.rows for name in row if name).items())


def _equipment(way: Way) -> tuple[str, ...]:
    """One of these is needed and not used up, the cheapest first."""
    if isinstance(way, Digging):
        return way.source.tools
    if isinstance(way, Smelting):
        return ("furnace",)
    return ("crafting_table",) if isinstance(way, Recipe) and way.needs_table else ()
