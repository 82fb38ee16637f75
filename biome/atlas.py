"""A map of surface biomes and ground heights, whatever it was drawn from."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

CELL_BLOCKS = 4
UNKNOWN = 255


class Atlas(Protocol):
    """Both grids are indexed [z, x] and start at the given cell."""

    def surface(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.uint8]:
        """Ids into `biome.NAMES`, and `UNKNOWN` where the map is blank."""
        ...

    def heights(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.float32]:
        """Approximate ground height in blocks (the bed, under water), and NaN where blank."""
        ...


class BlankAtlas:
    """The map of a world about which nothing is known."""

    def surface(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.uint8]:
        return np.full((height, width), UNKNOWN, np.uint8)

    def heights(self, cell_x: int, cell_z: int, width: int, height: int) -> NDArray[np.float32]:
        return np.full((height, width), np.nan, np.float32)
