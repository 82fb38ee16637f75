"""What the map did not tell: where the bot got stuck, and where a biome was not to be had."""

from collections import Counter

import numpy as np

from biome.atlas import CELL_BLOCKS
from policies.route.lattice import SPENT, Lattice, Points
from policies.travel import Floats

OBSTACLE_BLOCKS = 12
OBSTACLE_S = 15.0
"""What crossing a place is taken to cost, for each time that the bot got stuck there."""
FIRST_SHUNNED_BLOCKS = 6
MOST_SHUNNED_BLOCKS = 400


class Setbacks:
    def __init__(self) -> None:
        self._obstacles: Counter[tuple[float, float]] = Counter()
        self._shunned: dict[int, list[tuple[Points, float]]] = {}

    def stuck_at(self, point: Points) -> None:
        x, z = (point // CELL_BLOCKS + 0.5) * CELL_BLOCKS
        self._obstacles[x, z] += 1

    def missed(self, biome: int, point: Points) -> None:
        """Give up the biome's cells round the point, and twice as far round at each new miss."""
        earlier = self._shunned.setdefault(biome, [])
        blocks = 2 * earlier[-1][1] if earlier else FIRST_SHUNNED_BLOCKS
        earlier.append((point, min(blocks, MOST_SHUNNED_BLOCKS)))

    def mark(self, lattice: Lattice) -> Floats:
        """Strike the shunned cells from the lattice, and return the toll of each node."""
        frame = lattice.frame
        for biome, places in self._shunned.items():
            for point, blocks in places:
                nodes = frame.near(point, blocks)
                slots = lattice.biomes[nodes]
                lattice.biomes[nodes] = np.where(slots == biome, SPENT, slots)
        tolls_s = lattice.blank_tolls_s()
        share = min(1, frame.spacing_blocks / OBSTACLE_BLOCKS)
        for place, times in self._obstacles.items():
            tolls_s[frame.near(np.array(place), OBSTACLE_BLOCKS)] += times * OBSTACLE_S * share
        return tolls_s
