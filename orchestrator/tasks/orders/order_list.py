"""The orders, each with its set-up, its checks and a plan that carries it out."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

VERSION = 3
"""Raise it with any change to what an order asks, to what passes, or to the terrain."""
BUDGET_S = 3_600
"""For one order: as long as a script may run."""

_ANIMALS = {"cow", "pig", "sheep", "chicken", "horse", "wolf", "rabbit", "llama", "goat", "fox"}

Cell = tuple[int, int, int]
Fields = dict[str, Any]


@dataclass(frozen=True)
class FinalState:
    """The answer, and the server's record of the first bot and the mobs at the last tick."""

    x: float
    z: float
    inventory: dict[str, int]
    held: str | None
    mobs: dict[str, int]
    answer: str
    inventories: Sequence[dict[str, int]] = ()
    """Of the whole team."""

    def near(self, x: int, z: int) -> bool:
        """A task file's check of a place measures in whole blocks, and so allows more."""
        return math.dist((self.x, self.z), (x + 0.5, z + 0.5)) <= 3

    def answers(self, number: int) -> bool:
        """With no other number, or a list of guesses would pass."""
        return {number} == set(map(float, re.findall(r"[0-9]+(?:\.[0-9]+)?", self.answer)))

    def names_truly(self, *things: str) -> bool:
        """The answer has each of these words, and no animal that is not in the world."""
        words = {word.removesuffix("s") for word in re.findall("[a-z]+", self.answer.lower())}
        return words.issuperset(things) and (words & _ANIMALS).issubset(self.mobs)

    def has_maker_without_pickaxe(self, *items: str) -> bool:
        """One bot holds them all. It has no pickaxe and another has, so it was given its stone."""
        miners = [each for each in self.inventories if any("pickaxe" in item for item in each)]
        makers = [each for each in self.inventories if each.keys() >= set(items)]
        return bool(miners) and any(each not in miners for each in makers)


@dataclass(frozen=True, kw_only=True)
class ScoredOrder:
    words: str
    generated: bool = False
    """It is played in the seed's living world with buried ore hidden, and not in the flat one."""
    team: int = 1
    kit: dict[str, int] = field(default_factory=dict)
    difficulty: str = "peaceful"
    setup: tuple[str, ...] = ()
    at_end: Sequence[Fields]
    """Checks, as in a task file."""
    also: Callable[[FinalState], bool] = lambda _: True
    """What must hold too, and no such check can say."""
    solution: Sequence[Fields] = ()
    """The steps that `expert` takes, unless `solutions.py` has a way."""
    asks_count_of: str | None = None
    """For a question, the item that `expert` counts to answer it."""
    asks_for_view: bool = False


def _box(low: Cell, high: Cell) -> list[Cell]:
    xs, ys, zs = (range(start, end + 1) for start, end in zip(low, high, strict=True))
    return list(itertools.product(xs, ys, zs))


def _has(**counts: int) -> list[Fields]:
    return [{"item": item, "count": count} for item, count in counts.items()]


def _filled(block: str, cells: Sequence[Cell]) -> list[Fields]:
    return [{"block": block, "x": x, "y": y, "z": z} for x, y, z in cells]


def _step(action: str, **parameters: object) -> list[Fields]:
    return [{"action": action, "parameters": parameters}]


def _by(bot: int, steps: list[Fields]) -> list[Fields]:
    return [step | {"bot": bot} for step in steps]


def _craft(**counts: int) -> list[Fields]:
    return [_step("craft", item=item, quantity=count)[0] for item, count in counts.items()]


def _at_each(cells: Sequence[Cell], action: str, **parameters: object) -> list[Fields]:
    return [_step(action, x=x, y=y, z=z, **parameters)[0] for x, y, z in cells]


_ALIVE = {"alive_s": 0.05}
_IRON_ARMOUR = "iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"
_PILLAR = _box((4, 64, 0), (4, 66, 0))
_TRENCH = _box((2, 63, 4), (9, 63, 4))
_RING = [cell for cell in _box((3, 64, 3), (7, 64, 7)) if {cell[0], cell[2]} & {3, 7}]

ORDERS = {
    "walk": ScoredOrder(
        words="Go to x 20, z -14.",
        at_end=[_ALIVE],
        also=lambda end: end.near(20, -14),
        solution=_step("pathfind", x=20, z=-14),
    ),
    "south": ScoredOrder(
        words="Walk 25 blocks south.",
        at_end=[_ALIVE],
        also=lambda end: end.near(0, 25),
        solution=_step("pathfind", x=0, z=25),
    ),
    "wood": ScoredOrder(
        words="Get me 4 logs.",
        at_end=_has(oak_log=4),
        solution=_step("gather", resource="wood", quantity=4),
    ),
    "sand": ScoredOrder(
        words="Collect 3 sand.",
        at_end=_has(sand=3),
        solution=_step("gather", resource="sand", quantity=3),
    ),
    "coal": ScoredOrder(
        words="Mine 2 coal.",
        kit={"stone_pickaxe": 1},
        at_end=_has(coal=2),
        solution=_step("mine", block="coal", quantity=2),
    ),
    "table": ScoredOrder(
        words="Craft a crafting table.",
        at_end=_has(crafting_table=1),
        solution=_craft(crafting_table=1),
    ),
    "pickaxe": ScoredOrder(
        words="Make a stone pickaxe.",
        at_end=_has(stone_pickaxe=1),
        solution=_craft(stone_pickaxe=1),
    ),
    "smelt": ScoredOrder(
        words="I need 2 iron ingots.",
        kit={"stone_pickaxe": 1},
        at_end=_has(iron_ingot=2),
        solution=_craft(iron_ingot=2),
    ),
    "place": ScoredOrder(
        words="Put a cobblestone block at 3 64 2.",
        kit={"cobblestone": 4},
        at_end=_filled("cobblestone", [(3, 64, 2)]),
        solution=_step("place", block="cobblestone", x=3, y=64, z=2),
    ),
    "arm": ScoredOrder(
        words="Hold your best weapon.",
        kit={"dirt": 1, "wooden_sword": 1, "diamond_sword": 1},
        at_end=_has(diamond_sword=1),
        also=lambda end: end.held == "diamond_sword",
        solution=_step("equip", item="diamond_sword"),
    ),
    "defend": ScoredOrder(
        words="Kill the zombie.",
        kit={"iron_sword": 1},
        difficulty="normal",
        setup=("time set midnight", "summon minecraft:zombie 7.5 64 7.5"),
        at_end=[{"killed": "zombie"}, _ALIVE],
        solution=_step("attack", target="zombie"),
    ),
    "hunt": ScoredOrder(
        words="Get me some beef, and leave the pig alone.",
        kit={"iron_sword": 1},
        setup=("summon minecraft:cow 6.5 64 6.5", "summon minecraft:pig -4.5 64 -1.5 {NoAI:1b}"),
        at_end=_has(beef=1),
        also=lambda end: end.mobs.get("pig") == 1,
        solution=_step("attack", target="cow"),
    ),
    "jungle": ScoredOrder(
        words="Find a jungle.",
        at_end=[{"biome": "jungle"}],
        solution=_step("explore", biome="jungle"),
    ),
    "errand": ScoredOrder(
        words="Get 2 logs, and then go to the desert.",
        at_end=[*_has(oak_log=2), {"biome": "desert"}],
        solution=_step("gather", resource="wood", quantity=2) + _step("explore", biome="desert"),
    ),
    "tidy": ScoredOrder(
        words="Drop all your dirt, but keep everything else.",
        kit={"bread": 3, "dirt": 23, "torch": 5},
        at_end=_has(bread=3, torch=5),
        also=lambda end: end.inventory == {"bread": 3, "torch": 5},
        solution=_step("drop", item="dirt", quantity=23),
    ),
    "outfit": ScoredOrder(
        words="Get ready for a cave: a stone sword, a stone pickaxe and 4 torches.",
        at_end=_has(stone_sword=1, stone_pickaxe=1, torch=4),
        solution=_craft(stone_pickaxe=1, stone_sword=1, torch=4),
    ),
    "count": ScoredOrder(
        words="How many apples do you have? Answer in digits.",
        kit={"apple": 37},
        at_end=_has(apple=37),
        also=lambda end: end.answers(37) and end.inventory == {"apple": 37},
        asks_count_of="apple",
    ),
    "pillar": ScoredOrder(
        words="Stack cobblestone at x 4, z 0, from y 64 up to y 66.",
        kit={"cobblestone": 16},
        at_end=_filled("cobblestone", _PILLAR) + _filled("air", [(4, 67, 0)]),
        solution=_at_each(_PILLAR, "place", block="cobblestone"),
    ),
    "trench": ScoredOrder(
        words="Dig a trench one block deep, at y 63 and z 4, from x 2 to x 9.",
        kit={"iron_shovel": 1},
        at_end=_filled("air", _TRENCH) + _filled("dirt", _box((2, 62, 4), (9, 62, 4))),
        solution=_at_each(_TRENCH, "dig"),
    ),
    "pen": ScoredOrder(
        words="Lay a square outline of oak planks at y 64, with corners at x 3, z 3 and x 7, z 7.",
        kit={"oak_planks": 32},
        at_end=_filled("oak_planks", _RING) + _filled("air", _box((4, 64, 4), (6, 64, 6))),
        solution=_at_each(_RING, "place", block="oak_planks"),
    ),
    "armour": ScoredOrder(
        words="Get a full set of iron armour and wear it.",
        generated=True,
        at_end=[{"wearing": piece} for piece in _IRON_ARMOUR],
        solution=_step("wear", item="iron_armor"),
    ),
    "house": ScoredOrder(
        words="Build a small house with a door and a bed, "
        "and put a chest with 10 cobblestone in it.",
        generated=True,
        at_end=[_ALIVE],
    ),
    "stairs": ScoredOrder(
        words="Dig a staircase down to y 30 and light it.", generated=True, at_end=[_ALIVE]
    ),
    "bridge": ScoredOrder(
        words="Bridge across the nearest river.", generated=True, at_end=[_ALIVE]
    ),
    "field": ScoredOrder(
        words="Plant a 3×3 wheat field.",
        generated=True,
        at_end=[_ALIVE],
        solution=_step("farm", crop="wheat", quantity=9, harvest=False),
    ),
    "desert": ScoredOrder(
        words="Find a desert and bring back 20 sand.", generated=True, at_end=_has(sand=20)
    ),
    "view": ScoredOrder(
        words="What do you see around you?",
        generated=True,
        setup=(
            "fill ~-3 ~ ~-3 ~3 ~2 ~3 air",
            "setblock ~2 ~ ~ furnace",
            "summon minecraft:cow ~-2 ~ ~ {NoAI:1b}",
        ),
        at_end=[{"no_mob": "hostile"}],
        also=lambda end: end.names_truly("cow", "furnace"),
        asks_for_view=True,
    ),
    "team": ScoredOrder(
        words="One of you gets wood, one stone, "
        "and the third makes a furnace and a chest from them.",
        generated=True,
        team=3,
        at_end=_has(furnace=1, chest=1),
        also=lambda end: end.has_maker_without_pickaxe("furnace", "chest"),
        solution=[
            *_by(0, _step("gather", resource="oak_log", quantity=3)),
            *_by(1, _step("gather", resource="cobblestone", quantity=8)),
            *_by(0, _step("give", item="oak_log", quantity=3, player="bot2")),
            *_by(1, _step("give", item="cobblestone", quantity=8, player="bot2")),
            *_by(2, _craft(chest=1, furnace=1)),
        ],
    ),
}
