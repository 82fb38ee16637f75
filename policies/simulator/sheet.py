"""An atlas laid out in flat arrays, where a kernel can read it."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from biome.atlas import Atlas
from biome.patches import TILE_CELLS


class Sheet:
    """A square of tiles, each copied from the atlas when first wanted. It moves to follow what is
    asked of it, so the world has no edge. For one thread at a time."""

    def __init__(self, atlas: Atlas, side_tiles: int) -> None:
        side = side_tiles * TILE_CELLS
        self.biomes = np.empty((side, side), np.uint8)
        self.ground = np.empty((side, side), np.float32)
        self.filled = np.zeros((side_tiles, side_tiles), np.bool_)
        self.cell_x = self.cell_z = -(side_tiles // 2) * TILE_CELLS
        self._atlas = atlas
        self._covered: set[tuple[int, int, int, int]] = set()

    def surface(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.uint8]:
        if self.cover(cell_x, cell_z, width, height):
            return self.biomes[self._slices(cell_x, cell_z, width, height)].copy()
        return self._atlas.surface(cell_x, cell_z, width, height)

    def heights(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.float32]:
        if self.cover(cell_x, cell_z, width, height):
            return self.ground[self._slices(cell_x, cell_z, width, height)].copy()
        return self._atlas.heights(cell_x, cell_z, width, height)

    def cover(self, cell_x: int, cell_z: int, width: int, height: int) -> bool:
        """Fill in a window. False if it is too large for the sheet."""
        left, right = cell_x // TILE_CELLS, (cell_x + width - 1) // TILE_CELLS
        top, bottom = cell_z // TILE_CELLS, (cell_z + height - 1) // TILE_CELLS
        if (left, right, top, bottom) in self._covered:
            return True
        side = len(self.filled)
        if max(right - left, bottom - top) >= side // 2:
            return False
        first_x, first_z = self.cell_x // TILE_CELLS, self.cell_z // TILE_CELLS
        if not (
            first_x <= left <= right < first_x + side and first_z <= top <= bottom < first_z + side
        ):
            first_x, first_z = left - side // 2, top - side // 2
            self.cell_x, self.cell_z = first_x * TILE_CELLS, first_z * TILE_CELLS
            self.filled[:] = False
            self._covered.clear()
        for x, z in product(range(left, right + 1), range(top, bottom + 1)):
            if not self.filled[z - first_z, x - first_x]:
                tile = x * TILE_CELLS, z * TILE_CELLS, TILE_CELLS, TILE_CELLS
                self.biomes[self._slices(*tile)] = self._atlas.surface(*tile)
                self.ground[self._slices(*tile)] = self._atlas.heights(*tile)
                self.filled[z - first_z, x - first_x] = True
        self._covered.add((left, right, top, bottom))
        return True

    def _slices(self, cell_x: int, cell_z: int, width: int, height: int) -> tuple[slice, slice]:
        left, top = cell_x - self.cell_x, cell_z - self.cell_z
        return slice(top, top + height), slice(left, left + width)
