"""From a chunk's plan to its rock, soil, water and hollows."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from biome.columns import MIN_Y, SECTIONS
from biome.terrain.generation.dice import kernel, roll
from biome.terrain.generation.landscapes import LANDSCAPES, Landscape
from biome.terrain.generation.palette import (
    AIR,
    BEDROCK,
    DEEPSLATE,
    ICE,
    LAVA,
    NUMBERS,
    SNOW,
    STONE,
    TERRACOTTA,
    WATER,
)
from biome.terrain.generation.relief import (
    BIOME,
    GROUND,
    LAYERS,
    MARGIN,
    PATCH,
    POOL,
    RAVINE,
    SEA,
    Plan,
)

Blocks = NDArray[np.uint8]

_TOP, _SOIL, _SUBSOIL, _STEEP, _PATCH, _PATCH_FROM, _PATCH_DEPTH, _BED, _BED_PATCH, _FROZEN = range(
    10
)
_LAVA_LEVEL = -54 - MIN_Y
_STEEP_BLOCKS = 3
_NO_SNOW = (NUMBERS["snow_block"], NUMBERS["powder_snow"], NUMBERS["packed_ice"])
_BED_PATCH_FROM = 250
_CLAY, _GRAVEL = NUMBERS["clay"], NUMBERS["gravel"]


def _cover(land: Landscape) -> list[int]:
    subsoil = {"sand": "sandstone", "terracotta": "terracotta"}.get(land.soil, "stone")
    return [
        NUMBERS[land.top],
        NUMBERS[land.soil],
        NUMBERS[subsoil],
        NUMBERS[land.steep or "air"],
        NUMBERS[land.patch or "air"],
        int(NormalDist(0, 290).inv_cdf(1 - land.patch_share)) if land.patch else 2**14,
        3 if land.patch in ("powder_snow", "stone", "gravel", "calcite") else 1,
        NUMBERS[land.bed],
        NUMBERS[land.bed_patch],
        land.frozen,
    ]


COVERS = np.array([_cover(land) for land in LANDSCAPES], np.int16)
_COLOURS = [number for state, number in NUMBERS.items() if state.endswith("_terracotta")]
BANDS = np.random.default_rng(0).choice([*_COLOURS, *[TERRACOTTA] * 8], 16 * SECTIONS).astype("u1")


@kernel
def lay_strata(
    blocks: Blocks,
    mixed: NDArray[np.bool_],
    plan: Plan,
    key: int,
    covers: NDArray[np.int16],
    bands: Blocks,
) -> None:
    """Fill `blocks[y, z, x]`, and mark in `mixed` the sections that may hold two kinds of block."""
    low, high = len(blocks), 0
    for z in range(16):
        for x in range(16):
            ground = plan[GROUND, z + MARGIN, x + MARGIN]
            low, high = min(low, ground), max(high, ground)
    flat = blocks.reshape(-1)
    for at in range(-MIN_Y * 256):
        flat[at] = DEEPSLATE
    rock, sky = flat[-MIN_Y * 256 : low * 256], flat[low * 256 :]
    for at in range(len(rock)):
        rock[at] = STONE
    for at in range(len(sky)):
        sky[at] = AIR
    for section in range(SECTIONS):
        mixed[section] = section == 0 or low >> 4 <= section <= max(high, SEA) >> 4

    for z in range(16):
        for x in range(16):
            j, i = z + MARGIN, x + MARGIN
            ground, biome, patch = plan[GROUND, j, i], plan[BIOME, j, i], plan[PATCH, j, i]
            bits = roll(key, x, z)
            for y in range(1 + (bits & 255) % 5):
                blocks[y, z, x] = BEDROCK

            west, east = plan[GROUND, j, i - 1], plan[GROUND, j, i + 1]
            north, south = plan[GROUND, j - 1, i], plan[GROUND, j + 1, i]
            top, soil = covers[biome, _TOP], covers[biome, _SOIL]
            subsoil, top_depth = covers[biome, _SUBSOIL], 1
            if plan[POOL, j, i]:
                top = soil = STONE
            elif ground < SEA:
                top = soil = covers[biome, _BED]
                if patch > _BED_PATCH_FROM:
                    top = covers[biome, _BED_PATCH]
                elif patch < -2 * _BED_PATCH_FROM:
                    top = _CLAY if ground > SEA - 8 and biome & 1 else _GRAVEL
            elif (
                covers[biome, _STEEP] and max(abs(east - west), abs(south - north)) >= _STEEP_BLOCKS
            ):
                top = soil = covers[biome, _STEEP]
            elif patch > covers[biome, _PATCH_FROM]:
                top, top_depth = covers[biome, _PATCH], covers[biome, _PATCH_DEPTH]
                top_depth = min(top_depth, 1 + (patch - covers[biome, _PATCH_FROM] >> 5))

            for y in range(low, ground):
                blocks[y, z, x] = STONE
            deepest = ground - 4
            if subsoil != STONE:
                deepest = min(ground - 7, SEA if subsoil == TERRACOTTA else ground)
            for y in range(deepest, ground):
                block = top if y >= ground - top_depth else soil if y >= ground - 4 else subsoil
                blocks[y, z, x] = bands[y] if block == TERRACOTTA else block
            for section in range(deepest >> 4, (low >> 4) + 1):
                mixed[section] = True

            for y in range(ground, SEA):
                blocks[y, z, x] = WATER
            for y in range(ground, plan[POOL, j, i]):
                blocks[y, z, x] = LAVA
            if covers[biome, _FROZEN] and not plan[POOL, j, i]:
                if ground < SEA:
                    blocks[SEA - 1, z, x] = ICE
                elif top != _NO_SNOW[0] and top != _NO_SNOW[1] and top != _NO_SNOW[2]:
                    blocks[ground, z, x] = SNOW

            # Nothing flows here, so a hollow keeps a wall between itself and any water.
            shore = min(ground, min(min(west, east), min(north, south)))
            roof = shore - 2 if shore < SEA else ground
            for hollow in range(RAVINE, LAYERS, 2):
                floor, ceiling = plan[hollow, j, i], min(plan[hollow + 1, j, i], roof)
                if floor < ceiling:
                    for y in range(floor, ceiling + (ceiling == ground)):
                        blocks[y, z, x] = LAVA if y < _LAVA_LEVEL else AIR
                        mixed[y >> 4] = True
