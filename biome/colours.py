"""One colour for each biome, shared by every picture."""

import numpy as np
from numpy.typing import NDArray

from biome.names import NAMES

_BLANK = "1c1c22"
_BY_NAME = {
    "badlands": "cf5a22",
    "bamboo_jungle": "8fb800",
    "beach": "fbeaa0",
    "birch_forest": "62ad6e",
    "cherry_grove": "f7a8cc",
    "cold_ocean": "4a5fb5",
    "dark_forest": "2b4718",
    "deep_cold_ocean": "303a85",
    "deep_dark": "0b2e36",
    "deep_frozen_ocean": "6d74b0",
    "deep_lukewarm_ocean": "166a9e",
    "deep_ocean": "173f9c",
    "desert": "eebb55",
    "dripstone_caves": "7a563c",
    "eroded_badlands": "ff8552",
    "flower_forest": "c278c9",
    "forest": "2c8236",
    "frozen_ocean": "939fd9",
    "frozen_peaks": "b4c4e6",
    "frozen_river": "a0d2ff",
    "grove": "8fb8ab",
    "ice_spikes": "9cf0ee",
    "jagged_peaks": "d9d3e0",
    "jungle": "2fa80a",
    "lukewarm_ocean": "2a8fd0",
    "lush_caves": "55e06a",
    "mangrove_swamp": "35705e",
    "meadow": "84dba0",
    "mushroom_fields": "9b3f96",
    "ocean": "2762cc",
    "old_growth_birch_forest": "9cc98f",
    "old_growth_pine_taiga": "6b6237",
    "old_growth_spruce_taiga": "435a44",
    "plains": "9cc25c",
    "river": "4aa3ff",
    "savanna": "c2b356",
    "savanna_plateau": "a08c3c",
    "snowy_beach": "f0ead2",
    "snowy_plains": "ffffff",
    "snowy_slopes": "d5ebf0",
    "snowy_taiga": "62948f",
    "sparse_jungle": "6ccb38",
    "stony_peaks": "aaa297",
    "stony_shore": "7c7c82",
    "sunflower_plains": "dde04a",
    "swamp": "62803d",
    "taiga": "11604a",
    "warm_ocean": "2cc1cf",
    "windswept_forest": "527562",
    "windswept_gravelly_hills": "5c5c66",
    "windswept_hills": "86967a",
    "windswept_savanna": "d9c88e",
    "wooded_badlands": "9c5f38",
}

COLOURS: NDArray[np.uint8] = np.frombuffer(
    bytes.fromhex("".join(_BY_NAME[name] for name in NAMES) + _BLANK * (256 - len(NAMES))), np.uint8
).reshape(256, 3)
"""Red, green and blue by biome id, `UNKNOWN` included, so `COLOURS[grid]` is a picture."""
