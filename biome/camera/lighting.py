"""How much light reaches a cell: the sky's, less with the depth under a roof, or a torch's.

It follows no light round corners, so a torch also shines through a wall.
"""

import numpy as np
from numpy.typing import NDArray

from biome.kernels import inner

MAX_LAMPS = 12
_DARKEST = 0.24
_FADING_BLOCKS = 10
_SIDEWAYS_BLOCKS = 3
_LAMP_BLOCKS = 14

Lighting = tuple[NDArray[np.int16], NDArray[np.int64]]
"""The lowest layer under the open sky, by [z, x] as the box wraps them, and the lamps' cells."""


@inner
def light_at(
    lighting: Lighting, wrapped: NDArray[np.uint32], daylight: float, x: int, y: int, z: int
) -> float:
    roofs, lamps = lighting
    row, column = wrapped[np.uint32(z)], wrapped[np.uint32(x)]
    depth, light = roofs[row, column] - y, daylight
    if depth > 0:
        for step in (-_SIDEWAYS_BLOCKS, _SIDEWAYS_BLOCKS):
            beside = min(roofs[wrapped[z + step], column], roofs[row, wrapped[x + step]])
            depth = min(depth, max(beside - y, 0) + _SIDEWAYS_BLOCKS)
        light = max(daylight * (1 - depth / _FADING_BLOCKS), _DARKEST)
    if light < 1:
        for lamp in range(len(lamps)):
            away = abs(lamps[lamp, 0] - x) + abs(lamps[lamp, 1] - y) + abs(lamps[lamp, 2] - z)
            light = max(light, 1 - away / _LAMP_BLOCKS)
    return light
