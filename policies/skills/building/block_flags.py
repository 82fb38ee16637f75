"""Bit flags that classify blocks for building, and a palette that numbers block names."""

import re
from collections.abc import Collection
from functools import cache

import numpy as np
from numpy.typing import NDArray

from policies.skills.game_data import GameData
from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

SOLID = 1
FLOOR = 2
"""A full block or a stair that is safe to stand on."""
IMPASSABLE = 4
"""A bot cannot or must not enter it."""
WET = 8
REPLACEABLE = 16
"""A block can be placed into it."""
GROUND = 32
NATURAL = 64
"""It generates naturally, so it may be cleared away."""
CLICKABLE = 128
"""A block can be placed against it."""

UNLOADED = "unloaded"
_DIG_TICKS = {"quick": 8, "_shovel": 18, "_axe": 60, "_pickaxe": 150}
"""With the right tool, and without each."""
_WET = re.compile(r"water|bubble_column|(tall_)?seagrass|kelp(_plant)?|.*_coral((_wall)?_fan)?")
_REPLACEABLE = re.compile(
    r"(cave_|void_)?air|water|bubble_column|(short_)?grass|fern|dead_bush|vine"
)
_HARMFUL = re.compile(r"lava|.*fire|cactus|magma_block|sweet_berry_bush|cobweb|powder_snow")
_PASSED = re.compile(r"(?!iron_).*_door|.*carpet")
_GIVES_WAY = re.compile(r"lava|.*fire|snow|tall_grass|large_fern|.*seagrass|glow_lichen|.*_roots")
"""A click on one of these may put a block in its place."""
_PARTIAL = re.compile(
    r".*(_slab|_fence|_gate|_wall|_pane|_bars|door|_bed|carpet|chest|_table|anvil|_head)"
    r"|.*(_skull|candle|cauldron|_rod|_pot|_bud|_cluster|dripleaf|dripstone|azalea)|potted_.*"
    r"|ladder|(soul_)?lantern|chain|bell|hopper|bamboo|cocoa|lily_pad|snow|farmland|dirt_path"
    r"|composter|lectern|grindstone|stonecutter|brewing_stand|cake|repeater|comparator|sea_pickle"
)
_GROUND = re.compile(
    r"grass_block|(coarse_|rooted_)?dirt|podzol|mycelium|mud|clay|gravel|(red_)?sand(stone)?|stone"
    r"|granite|diorite|andesite|deepslate|tuff|calcite|(snow|moss|dripstone)_block|.*terracotta"
    r"|.*_ore|raw_.*_block|infested_(stone|deepslate)|(packed|blue)_ice|bedrock"
)
_PLANTS = re.compile(
    r"(?!stripped).*_(log|leaves|roots|mushroom|mushroom_block|tulip|bush|petals|lichen)|.*grass"
    r"|.*fern|mushroom_stem|snow|cactus|bamboo|sugar_cane|cocoa|pumpkin|melon|moss_carpet|lily_.*"
    r"|dandelion|poppy|blue_orchid|allium|azure_bluet|oxeye_daisy|cornflower|sunflower|lilac|peony"
    r"|leaf_litter|wildflowers|bush|.*azalea|cave_vines(_plant)?|spore_blossom|.*dripleaf(_stem)?"
    r"|pointed_dripstone|mangrove_propagule|bee_nest|sea_pickle|.*_coral(_block|(_wall)?_fan)?"
)


@cache
def flags_of(name: str, game: GameData) -> int:
    if name == UNLOADED:
        return IMPASSABLE
    solid = game.blocks[name].solid and name != "snow"
    harmful = bool(_HARMFUL.fullmatch(name))
    ground = bool(_GROUND.fullmatch(name))
    replaceable = bool(_REPLACEABLE.fullmatch(name))
    wet = bool(_WET.fullmatch(name))
    natural = (ground and name != "bedrock") or replaceable or wet or bool(_PLANTS.fullmatch(name))
    return (
        SOLID * solid
        | FLOOR * (solid and not harmful and not _PARTIAL.fullmatch(name))
        | IMPASSABLE * ((solid and not _PASSED.fullmatch(name)) or harmful)
        | WET * wet
        | REPLACEABLE * replaceable
        | GROUND * ground
        | NATURAL * natural
        | CLICKABLE * (solid or not (replaceable or _GIVES_WAY.fullmatch(name)))
    )


def _rough_dig_ticks(name: str, game: GameData, carried: Collection[str]) -> int:
    if not flags_of(name, game) & SOLID:
        return int(not flags_of(name, game) & (WET | IMPASSABLE) and not name.endswith("air"))
    rock, wood = game.blocks[name].tools, name.endswith(("_log", "_stem", "_roots"))
    tool = "_pickaxe" if rock else "_axe" if wood else "_shovel"
    if name.endswith("_leaves") or any(item.endswith(tool) for item in carried):
        return _DIG_TICKS["quick"]
    return _DIG_TICKS[tool]


class BlockPalette:
    """Gives each block name a number, and each number its flags."""

    def __init__(self, game: GameData, carried: Collection[str] = ()) -> None:
        self.names = [*game.blocks, UNLOADED]
        self.numbers: dict[str | None, int] = {name: n for n, name in enumerate(self.names)}
        self.numbers[None] = self.numbers[UNLOADED]
        self.flags = np.array([flags_of(name, game) for name in self.names], np.uint8)
        self.dig_ticks = np.array([_rough_dig_ticks(name, game, carried) for name in self.names])
        """Roughly how long each takes to dig, for a bot that carries those items."""

    async def read(self, bot: Bot, low: Cell, size: Cell) -> NDArray[np.int16]:
        """The block numbers, by (y, z, x), of a box of (width, height, depth) from `low`."""
        box = await bot.box(low, size)
        numbers = np.array([self.numbers[name] for name in box.names], np.int16)
        return numbers[np.frombuffer(box.cells, np.uint16)].reshape(size[1], size[2], size[0])
