"""A bounded atlas, as a saved world is."""

from dataclasses import dataclass

import numpy as np

from biome.atlas import CELL_BLOCKS, UNKNOWN


def _centres(cell_x, cell_z, width, height):
    z, x = np.mgrid[cell_z : cell_z + height, cell_x : cell_x + width]
    return (x + 0.5) * CELL_BLOCKS, (z + 0.5) * CELL_BLOCKS


@dataclass
class Island:
    """A square of another atlas round the origin, less the places where `is_hole(x, z)`."""

    atlas: object
    radius_blocks: float
    is_hole: object = None
    height_at: object = None

    def _is_known(self, *window):
        x, z = _centres(*window)
        inside = np.maximum(np.abs(x), np.abs(z)) < self.radius_blocks
        return inside & ~self.is_hole(x, z) if self.is_hole else inside

    def surface(self, *window):
        return np.where(self._is_known(*window), self.atlas.surface(*window), np.uint8(UNKNOWN))

    def heights(self, *window):
        heights = (
            self.height_at(*_centres(*window)) if self.height_at else self.atlas.heights(*window)
        )
        return np.where(self._is_known(*window), heights, np.nan).astype(np.float32)
