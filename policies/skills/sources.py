"""Where things are found in a natural world, and the short names that people give them."""

import re
from dataclasses import dataclass
from functools import cache

from policies.skills.lore import Lore, known_name

ORE_DEPTHS = {
    "coal": 44,
    "copper": 48,
    "iron": 16,
    "lapis": 0,
    "gold": -16,
    "redstone": -52,
    "diamond": -52,
    "emerald": 100,
}
"""Where each is commonest since 1.18, short of the lava that fills caves below -54."""

_NATURAL = re.compile(
    r"(?!stripped_)\w+_log|(?!nether_)\w+_ore|stone|deepslate|granite|diorite|andesite|tuff|calcite"
    r"|dirt|grass_block|mud|clay|gravel|(red_)?sand|sandstone|terracotta|obsidian|snow_block"
    r"|sugar_cane|cactus|bamboo|pumpkin|melon|(brown|red)_mushroom|moss_block"
    r"|dandelion|poppy|blue_orchid|allium|azure_bluet|\w+_tulip|oxeye_daisy|cornflower"
)
"""What is taken without being named. Planks and cobblestone may be someone's house."""
_BY_CHANCE = {"gravel": ("flint",)}
_FAMILIES = {
    "wood": r"(?!stripped_)\w+_log",
    "log": r"(?!stripped_)\w+_log",
    "tree": r"(?!stripped_)\w+_log",
    "flower": r"dandelion|poppy|blue_orchid|allium|azure_bluet|\w+_tulip|oxeye_daisy|cornflower",
    **{ore: rf"(deepslate_)?{ore}_ore" for ore in ORE_DEPTHS},
    **{f"{ore}_ore": rf"(deepslate_)?{ore}_ore" for ore in ORE_DEPTHS},
}
FAMILY_NAMES = frozenset(_FAMILIES)


@dataclass(frozen=True)
class Source:
    name: str
    blocks: tuple[str, ...]
    items: tuple[str, ...]
    """What counts toward a quantity. With none, the blocks that were dug count."""
    tools: tuple[str, ...]
    """One of these is needed, if there are any."""

    @property
    def depth(self) -> int | None:
        ore = self.blocks[0].removeprefix("deepslate_")
        return ORE_DEPTHS.get(ore.removesuffix("_ore")) if ore.endswith("_ore") else None


@cache
def natural_sources(lore: Lore) -> dict[str, Source]:
    """By the item that they give."""
    blocks: dict[str, list[str]] = {}
    for name, kind in lore.blocks.items():
        if _NATURAL.fullmatch(name):
            for item in kind.drops + _BY_CHANCE.get(name, ()):
                blocks.setdefault(item, []).append(name)
    return {
        item: Source(item, tuple(names), (item,), lore.blocks[names[0]].tools)
        for item, names in blocks.items()
    }


def source_named(name: str, lore: Lore) -> Source:
    """For a name that `source_name` gave."""
    if name in _FAMILIES:
        blocks = tuple(block for block in lore.blocks if re.fullmatch(_FAMILIES[name], block))
    elif natural := natural_sources(lore).get(name):
        return natural
    else:
        blocks = (name,)
    items = dict.fromkeys(item for block in blocks for item in lore.blocks[block].drops)
    return Source(name, blocks, tuple(items), lore.blocks[blocks[0]].tools)


def source_name(given: str, lore: Lore) -> str:
    """A short name, a block, or an item that a natural block drops."""
    name = known_name(given, {*_FAMILIES, *lore.blocks, *natural_sources(lore)}, "block")
    kind = lore.blocks.get(name)
    if kind and (not kind.diggable or name in ("water", "lava") or name.endswith("air")):
        raise ValueError(f"{name} cannot be dug")
    return name
