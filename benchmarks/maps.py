"""Time surface biome maps against cubiomes on one core: `python -m benchmarks.maps`.

Needs the `bench` extra. The two take turns, band by band, so that both meet the same machine load.
"""

import argparse
import time

import cubiomes
import numpy as np

from biome import NAMES, World

_BAND_CELLS = 128
_SURFACE_CELL_Y = 63
# The bindings know these biomes by their names from before 1.18.
_THEIR_NAMES = {
    "old_growth_birch_forest": "tall_birch_forest",
    "old_growth_pine_taiga": "giant_tree_taiga",
    "old_growth_spruce_taiga": "giant_spruce_taiga",
    "snowy_plains": "snowy_tundra",
    "sparse_jungle": "jungle_edge",
    "stony_shore": "stone_shore",
    "windswept_forest": "wooded_mountains",
    "windswept_gravelly_hills": "gravelly_mountains",
    "windswept_hills": "mountains",
    "windswept_savanna": "shattered_savanna",
    "wooded_badlands": "wooded_badlands_plateau",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1111)
    parser.add_argument("--side", type=int, default=2048, help="of the map, in cells")
    args = parser.parse_args()
    side, first = args.side, -(args.side // 2)

    started = time.process_time()
    World(args.seed ^ 1).surface(0, 0, 1, 1)
    print(
        f"loading or compiling the kernels: {time.process_time() - started:.1f} CPU-s, not counted"
    )
    generator = cubiomes.Generator(cubiomes.MCVersion.MC_1_20)
    generator.apply_seed(cubiomes.Dimension.DIM_OVERWORLD, args.seed % 2**64)
    their_ids = np.array([cubiomes.BiomeID[_THEIR_NAMES.get(name, name)] for name in NAMES])

    ours_s = theirs_s = 0.0
    different = 0
    for top in range(first, first + side, _BAND_CELLS):
        window = first, top, side, min(_BAND_CELLS, first + side - top)
        started = time.process_time()
        ours = World(args.seed).surface(*window)
        between = time.process_time()
        theirs = generator.gen_biomes(*window, scale=4, y=_SURFACE_CELL_Y)
        ours_s += between - started
        theirs_s += time.process_time() - between
        different += int(np.count_nonzero(their_ids[ours.ravel()] != np.asarray(theirs)))

    print(f"seed {args.seed}, {side}×{side} cells")
    for name, seconds in (("biomefleet", ours_s), ("cubiomes", theirs_s)):
        print(f"{name:<11}{seconds:7.2f} CPU-s {side**2 / seconds:12,.0f} cells a second")
    print(f"{theirs_s / ours_s:.1f} times as fast; {different:,} of {side**2:,} cells differ")


if __name__ == "__main__":
    main()
