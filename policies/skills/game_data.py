"""The items, blocks, recipes, mobs and foods of one game version, read from minecraft-data."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from policies.skills.everyday_names import meanings
from policies.skills.minecraft_data import read_table
from policies.skills.recipes import Recipe, load_recipes

_MIN_SIMILARITY = 0.5
_FEW_NAMES = 30
_TIERS = ("wooden", "stone", "iron", "diamond")
_AVOIDED_FOODS = re.compile(
    r"chicken|chorus_fruit|poisonous_potato|pufferfish|rotten_flesh|spider_eye|suspicious_stew"
    r"|.*golden_apple|.*_bucket|.*_bottle"
)


@dataclass(frozen=True)
class BlockKind:
    solid: bool
    diggable: bool
    tools: tuple[str, ...]
    """The tools that make it drop, easiest to make first. Empty if a bare hand will do."""
    drops: tuple[str, ...]
    properties: dict[str, tuple[str, ...]]
    """The values of each property of its state."""


@dataclass(frozen=True, eq=False)
class GameData:
    items: dict[str, int]
    """The size of each item's stack."""
    blocks: dict[str, BlockKind]
    recipes: dict[str, list[Recipe]]
    mobs: frozenset[str]
    hostile: frozenset[str]
    loot: dict[str, tuple[str, ...]]
    """What each mob usually drops."""
    foods: dict[str, int]
    """The food points of what is safe and cheap to eat."""
    folder: Path
    """minecraft-data's `data` folder."""

    def joined(self, other: "GameData") -> "GameData":
        """The union of two versions' data."""
        tables = {name: mine for name, mine in vars(self).items() if name != "folder"}
        return replace(self, **{name: mine | getattr(other, name) for name, mine in tables.items()})


@cache
def load_game_data(data: Path, version: str) -> GameData:
    """`data` is the path of minecraft-data's `data` folder."""
    read = partial(read_table, data, version)
    items = read("items")
    names = {item["id"]: item["name"] for item in items}
    blocks = {
        block["name"]: BlockKind(
            solid=block["boundingBox"] == "block",
            diggable=block["diggable"],
            tools=tuple(sorted((names[int(t)] for t in block.get("harvestTools", ())), key=_tier)),
            drops=tuple(names[item] for item in block["drops"] if item),
            properties={
                state["name"]: tuple(state.get("values") or ("true", "false"))
                for state in block.get("states", ())
            },
        )
        for block in read("blocks")
    }
    living = {"hostile", "mob", "animal", "passive", "ambient", "water_creature"}
    mobs = frozenset(entity["name"] for entity in read("entities") if entity["type"] in living)
    hostile = mobs & {
        entity["name"]
        for entity in read("entities")
        if entity["type"] == "hostile" or entity.get("category") == "Hostile mobs"
    }
    loot = {
        table["entity"]: tuple(drop["item"] for drop in table["drops"] if drop["dropChance"] == 1)
        for table in read("entityLoot")
    }
    # The colour of a sheep decides its wool, so no table lists it.
    loot["sheep"] = ("mutton", "white_wool")
    foods = {
        food["name"]: round(food["foodPoints"])
        for food in read("foods")
        if not _AVOIDED_FOODS.fullmatch(food["name"])
    }
    stacks = {item["name"]: item["stackSize"] for item in items}
    return GameData(stacks, blocks, load_recipes(data, version), mobs, hostile, loot, foods, data)


def normalise_name(given: str) -> str:
    """Normalise a name: `Iron Ore` and `minecraft:iron_ore` both become `iron_ore`."""
    return re.sub(r"[\s-]+", "_", given.strip().lower().removeprefix("minecraft:"))


def known_name(given: str, known: Collection[str], kind: str) -> str:
    """Match a known name or an everyday form of one, or raise a ValueError with the nearest."""
    name = normalise_name(given[:100])
    for form in meanings(name):
        if form in known:
            return form
    unspaced = {each.replace("_", ""): each for each in known}
    for form in meanings(name):
        if form.replace("_", "") in unspaced:
            return unspaced[form.replace("_", "")]
    nearest = difflib.get_close_matches(name, known, n=3, cutoff=_MIN_SIMILARITY)
    advice = f"the nearest are {', '.join(nearest)}" if nearest else "no valid name is like it"
    if not nearest and len(known) <= _FEW_NAMES:
        advice = f"choose from {', '.join(known)}"
    raise ValueError(f"unknown {kind} {given[:60]!r}; {advice}")


def format_counts(items: Mapping[str, int]) -> str:
    """Text such as `5 dirt, 2 stick`, with the largest count first."""
    return ", ".join(f"{count:,} {item}" for item, count in Counter(items).most_common())


def _tier(tool: str) -> int:
    material = tool.partition("_")[0]
    return _TIERS.index(material) if material in _TIERS else len(_TIERS)
