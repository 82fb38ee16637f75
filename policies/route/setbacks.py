"""What the map did not tell: where the bot got stuck, and where a biome was not to be had."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN
from policies.route.frame import Points
from policies.travel import Floats

OBSTACLE_BLOCKS = 10
OBSTACLE_S_PER_BLOCK = 1.0
SHUNNED_BLOCKS = 8
_MOST_GROWTH = 6
_REMEMBERED = 256


class _Disc(NamedTuple):
    centre: Points
    blocks: float

    def cells(
        self, cell_x: int, cell_z: int, shape: tuple[int, ...]
    ) -> tuple[NDArray[np.intp], ...]:
        """Its rows and columns in a window."""
        x, z = self.centre / CELL_BLOCKS - (cell_x + 0.5, cell_z + 0.5)
        reach = self.blocks / CELL_BLOCKS
        rows = np.arange(max(math.ceil(z - reach), 0), min(math.ceil(z + reach), shape[0]))
        columns = np.arange(max(math.ceil(x - reach), 0), min(math.ceil(x + reach), shape[1]))
        row, column = np.nonzero(np.hypot(rows[:, None] - z, columns - x) <= reach)
        return rows[row], columns[column]


class Setbacks:
    """Each marks a disc. Discs grow where they gather, so a long cliff takes few tries to learn."""

    def __init__(self) -> None:
        self._obstacles: deque[_Disc] = deque(maxlen=_REMEMBERED)
        self._shunned: deque[tuple[int, _Disc]] = deque(maxlen=_REMEMBERED)

    def stuck(self, here: Points, toward: Points) -> None:
        near = sum(math.dist(here, disc.centre) < 4 * disc.blocks for disc in self._obstacles)
        blocks = OBSTACLE_BLOCKS * min(1 + near, _MOST_GROWTH)
        ahead = (toward - here) * blocks / max(math.dist(here, toward), 1)
        self._obstacles.append(_Disc(here + ahead, blocks))

    def missed(self, biome: int, point: Points) -> None:
        earlier = sum(biome == other for other, _ in self._shunned)
        self._shunned.append((biome, _Disc(point, SHUNNED_BLOCKS << min(earlier, _MOST_GROWTH))))

    def mark(self, cell_x: int, cell_z: int, biomes: NDArray[np.uint8], paces: Floats) -> None:
        """In a window of the map, slow the obstacles' cells and blank the shunned ones' biome."""
        for disc in self._obstacles:
            paces[disc.cells(cell_x, cell_z, paces.shape)] += OBSTACLE_S_PER_BLOCK
        for biome, disc in self._shunned:
            cells = disc.cells(cell_x, cell_z, biomes.shape)
            biomes[cells] = np.where(biomes[cells] == biome, UNKNOWN, biomes[cells])
