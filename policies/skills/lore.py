"""What one version of the game has in it, read from minecraft-data's files."""

import difflib
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_LIKENESS = 0.5
_FEW_NAMES = 30
_TIERS = ("wooden", "stone", "iron", "diamond")
_NOT_FOR_MEALS = re.compile(
    r"chicken|chorus_fruit|poisonous_potato|pufferfish|rotten_flesh|spider_eye|suspicious_stew"
    r"|.*golden_apple|.*_bucket|.*_bottle"
)


@dataclass(frozen=True)
class Recipe:
    rows: tuple[tuple[str | None, ...], ...]
    count: int

    @property
    def needs_table(self) -> bool:
        return max(len(self.rows), *map(len, self.rows)) > 2


@dataclass(frozen=True)
class BlockKind:
    solid: bool
    diggable: bool
    tools: tuple[str, ...]
    """It drops only to one of these, the easiest to make first. Empty if a hand will do."""
    drops: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Lore:
    items: dict[str, int]
    """The size of each item's stack."""
    blocks: dict[str, BlockKind]
    recipes: dict[str, list[Recipe]]
    mobs: frozenset[str]
    loot: dict[str, tuple[str, ...]]
    """What each mob usually drops."""
    foods: dict[str, int]
    """The food points of what is safe and cheap to eat."""

    def joined(self, other: "Lore") -> "Lore":
        """What is in either version."""
        return Lore(**{name: mine | getattr(other, name) for name, mine in vars(self).items()})


@cache
def load_lore(data: Path, version: str) -> Lore:
    """`data` is minecraft-data's folder of that name."""
    folders = json.loads((data / "dataPaths.json").read_bytes())["pc"][version]

    def read(topic: str) -> Any:
        return json.loads((data / folders[topic] / f"{topic}.json").read_bytes())

    items = read("items")
    names = {item["id"]: item["name"] for item in items}
    blocks = {
        block["name"]: BlockKind(
            solid=block["boundingBox"] == "block",
            diggable=block["diggable"],
            tools=tuple(sorted((names[int(t)] for t in block.get("harvestTools", ())), key=_tier)),
            drops=tuple(names[item] for item in block["drops"] if item),
        )
        for block in read("blocks")
    }
    recipes = {
        names[int(item)]: [_recipe(way, names) for way in ways]
        for item, ways in read("recipes").items()
    }
    # The data for 1.20.5 and 1.20.6 names oak where any planks will do.
    if len(recipes["crafting_table"]) == 1:
        planks = [name for name in names.values() if name.endswith("_planks")]
        for item, ways in recipes.items():
            if not item.startswith("oak_"):
                recipes[item] = list(dict.fromkeys(_in(p, way) for way in ways for p in planks))
    living = {"hostile", "mob", "animal", "passive", "ambient", "water_creature"}
    mobs = frozenset(entity["name"] for entity in read("entities") if entity["type"] in living)
    loot = {
        table["entity"]: tuple(drop["item"] for drop in table["drops"] if drop["dropChance"] == 1)
        for table in read("entityLoot")
    }
    # The colour of a sheep decides its wool, so no table lists it.
    loot["sheep"] = ("mutton", "white_wool")
    foods = {
        food["name"]: round(food["foodPoints"])
        for food in read("foods")
        if not _NOT_FOR_MEALS.fullmatch(food["name"])
    }
    stacks = {item["name"]: item["stackSize"] for item in items}
    return Lore(stacks, blocks, recipes, mobs, loot, foods)


def plain_name(given: str) -> str:
    """`Iron Ore` and `minecraft:iron_ore` are both `iron_ore`."""
    return re.sub(r"[\s-]+", "_", given.strip().lower().removeprefix("minecraft:"))


def known_name(given: str, known: Collection[str], kind: str) -> str:
    """The name that is meant, in the singular or plural, or a ValueError with the nearest."""
    name = plain_name(given[:100])
    for form in (name, name.removesuffix("s"), name.removesuffix("es"), f"{name}s"):
        if form in known:
            return form
    nearest = difflib.get_close_matches(name, known, n=3, cutoff=_LIKENESS)
    advice = f"the nearest are {', '.join(nearest)}" if nearest else "no valid name is like it"
    if not nearest and len(known) <= _FEW_NAMES:
        advice = f"choose from {', '.join(known)}"
    raise ValueError(f"unknown {kind} {given[:60]!r}; {advice}")


def listed(items: Mapping[str, int]) -> str:
    """The most numerous first."""
    return ", ".join(f"{count:,} {item}" for item, count in Counter(items).most_common())


def _tier(tool: str) -> int:
    material = tool.partition("_")[0]
    return _TIERS.index(material) if material in _TIERS else len(_TIERS)


def _in(planks: str, recipe: Recipe) -> Recipe:
    rows = (tuple(planks if name == "oak_planks" else name for name in row) for row in recipe.rows)
    return Recipe(tuple(rows), recipe.count)


def _recipe(way: dict[str, Any], names: dict[int, str]) -> Recipe:
    rows = way.get("inShape")
    if rows is None:
        loose = way["ingredients"]
        width = 2 if len(loose) <= 4 else 3
        rows = [loose[start : start + width] for start in range(0, len(loose), width)]
    named = tuple(tuple(names[item] if item else None for item in row) for row in rows)
    return Recipe(named, way["result"]["count"])
