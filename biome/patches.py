"""A tile's cells in square patches, over each of which a smooth field changes little."""

import numpy as np
from numpy.typing import NDArray

from biome.kernels import kernel

TILE_CELLS = 64
PATCH_CELLS = 8  # No fewer, since a 64-bit mask stands for the patches of a tile.
PATCH_AREA = PATCH_CELLS**2
_ACROSS = TILE_CELLS // PATCH_CELLS
PATCHES = _ACROSS**2

Floats = NDArray[np.float32]


def to_patches(rows: Floats) -> Floats:
    """Reorder [layer, z, x] as [layer, patch, cell]."""
    split = rows.reshape(-1, _ACROSS, PATCH_CELLS, _ACROSS, PATCH_CELLS)
    return split.swapaxes(2, 3).reshape(-1, PATCHES, PATCH_AREA)


def to_rows(patches: Floats) -> Floats:
    """The inverse of `to_patches`."""
    split = patches.reshape(-1, _ACROSS, _ACROSS, PATCH_CELLS, PATCH_CELLS)
    return split.swapaxes(2, 3).reshape(-1, TILE_CELLS, TILE_CELLS)


def extremes(patches: Floats) -> Floats:
    """The least and the greatest value of each patch, as [low or high, layer, patch]."""
    bounds = np.empty((2, *patches.shape[:2]), np.float32)
    _find_extremes(bounds.view(np.int32), patches.view(np.int32))
    return bounds


@kernel
def _find_extremes(bounds: NDArray[np.int32], patches: NDArray[np.int32]) -> None:
    """Works on the floats' bits, since only a search among integers vectorises.

    With all but the sign of a negative float flipped, they are in the same order as the floats.
    """
    for layer in range(len(patches)):
        for patch in range(PATCHES):
            low, high = np.int32(2**31 - 1), np.int32(-(2**31))
            for cell in range(PATCH_AREA):
                bits = patches[layer, patch, cell]
                ordered = np.int32(bits ^ (bits >> 31 & 0x7FFFFFFF))
                low, high = min(low, ordered), max(high, ordered)
            bounds[0, layer, patch] = low ^ (low >> 31 & 0x7FFFFFFF)
            bounds[1, layer, patch] = high ^ (high >> 31 & 0x7FFFFFFF)
