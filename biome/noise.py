"""The five climate noises over one tile of cells.

The game samples 3-D Perlin noise in a plane. Folding the constant axis into the gradients leaves
2-D noise with three numbers at each lattice point: two slopes and an offset. The loops below then
hold those numbers still for as long as they can, so that they vectorise.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from biome.octaves import SHIFT, Octaves

TILE_CELLS = 64
PATCH_CELLS = 16
PATCH_AREA = PATCH_CELLS**2
PATCHES_ACROSS = TILE_CELLS // PATCH_CELLS
PATCHES = PATCHES_ACROSS**2

# A patch spans too many lattice squares of a finer octave to sweep it once for each.
_FINEST_SWEPT_FREQUENCY = 1 / 24
# Room for the finest octave, two cells a square, under the largest shift: 4 × 2.34 × 1.04 cells.
_LATTICE_SIDE = 48
_GRADIENTS = np.array(
    [
        *((1, 1, 0), (-1, 1, 0), (1, -1, 0), (-1, -1, 0)),
        *((1, 0, 1), (-1, 0, 1), (1, 0, -1), (-1, 0, -1)),
        *((0, 1, 1), (0, -1, 1), (0, 1, -1), (0, -1, -1)),
        *((1, 1, 0), (0, -1, 1), (-1, 1, 0), (0, -1, -1)),
    ],
    np.float64,
)
_Y, _Z = 1, 2

Doubles = NDArray[np.float64]

_inner = njit(nogil=True, fastmath={"contract"}, error_model="numpy", no_cpython_wrapper=True)


@_inner
def _fade(t: float) -> float:
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0)


@_inner
def _fold(
    lattice: Doubles,
    octaves: Octaves,
    octave: int,
    v_axis: int,
    u_range: tuple[float, float],
    v_range: tuple[float, float],
) -> tuple[float, float]:
    """Fill `lattice[v, u]` for the plane of the x axis (u) and `v_axis`, over the given cells.

    Returns what to add to `cell × frequency` on each axis to get a position in `lattice`.
    """
    frequency, weight = octaves.frequency[octave], octaves.weight[octave]
    order, origin = octaves.permutation, octaves.origin
    fixed_axis = _Y + _Z - v_axis
    level = math.floor(origin[octave, fixed_axis])
    rise = origin[octave, fixed_axis] - level
    upper = _fade(rise) * weight
    lower = weight - upper
    # The margin keeps a position inside the lattice however its product is rounded.
    u_first = math.floor(u_range[0] * frequency + origin[octave, 0] - 1e-6)
    u_last = math.floor(u_range[1] * frequency + origin[octave, 0] + 1e-6) + 1
    v_first = math.floor(v_range[0] * frequency + origin[octave, v_axis] - 1e-6)
    v_last = math.floor(v_range[1] * frequency + origin[octave, v_axis] + 1e-6) + 1
    for v in range(v_last - v_first + 1):
        for u in range(u_last - u_first + 1):
            hashed = order[octave, (u_first + u) & 255]
            if v_axis == _Z:
                below = order[octave, (hashed + level) & 255] + v_first + v
                above = order[octave, (hashed + level + 1) & 255] + v_first + v
            else:
                below = order[octave, (hashed + v_first + v) & 255] + level
                above = below + 1
            a, b = order[octave, below & 255] & 15, order[octave, above & 255] & 15
            at = np.uint64(3 * (v * _LATTICE_SIDE + u))
            lattice[at] = lower * _GRADIENTS[a, 0] + upper * _GRADIENTS[b, 0]
            lattice[at + np.uint64(1)] = (
                lower * _GRADIENTS[a, v_axis] + upper * _GRADIENTS[b, v_axis]
            )
            lattice[at + np.uint64(2)] = (
                lower * rise * _GRADIENTS[a, fixed_axis]
                + upper * (rise - 1.0) * _GRADIENTS[b, fixed_axis]
            )
    return origin[octave, 0] - u_first, origin[octave, v_axis] - v_first


Edge = tuple[float, float, float, float, float, float]


@_inner
def _edge(lattice: Doubles, u: int, v: int) -> Edge:
    """The numbers at lattice points (u, v) and (u + 1, v). Unsigned indices skip a sign test."""
    at = 3 * (v * _LATTICE_SIDE + u)
    return (
        lattice[np.uint32(at)],
        lattice[np.uint32(at + 1)],
        lattice[np.uint32(at + 2)],
        lattice[np.uint32(at + 3)],
        lattice[np.uint32(at + 4)],
        lattice[np.uint32(at + 5)],
    )


@_inner
def _along(edge: Edge, du: float, dv: float) -> float:
    """The noise that one edge's two ends give at (du, dv) from its first end."""
    left = edge[0] * du + edge[1] * dv + edge[2]
    right = edge[3] * (du - 1.0) + edge[4] * dv + edge[5]
    return left + _fade(du) * (right - left)


@_inner
def _within(near: Edge, far: Edge, du: float, dv: float) -> float:
    start = _along(near, du, dv)
    return start + _fade(dv) * (_along(far, du, dv - 1.0) - start)


@njit(nogil=True, cache=True, fastmath={"contract"}, error_model="numpy")
def _add_shift(
    shift: Doubles,
    lattice: Doubles,
    lines: Doubles,
    octaves: Octaves,
    v_axis: int,
    cell_u: float,
    cell_v: float,
) -> None:
    """Add the shift noise to `shift[v, u]`.

    The samples lie on a grid, so each lattice row is blended along u once, into a value and a
    slope per column, and the rows of cells only blend those.
    """
    for octave in range(len(octaves.noise)):
        if octaves.noise[octave] != SHIFT:
            continue
        frequency = octaves.frequency[octave]
        u_range, v_range = (cell_u, cell_u + TILE_CELLS), (cell_v, cell_v + TILE_CELLS)
        u_add, v_add = _fold(lattice, octaves, octave, v_axis, u_range, v_range)
        rows = int((cell_v + TILE_CELLS - 1) * frequency + v_add) + 2
        for column in range(TILE_CELLS):
            u = (cell_u + column) * frequency + u_add
            for row in range(rows):
                edge = _edge(lattice, int(u), row)
                lines[row, 0, column] = _along(edge, u - int(u), 0.0)
                lines[row, 1, column] = edge[1] + _fade(u - int(u)) * (edge[4] - edge[1])
        for line in range(TILE_CELLS):
            v = (cell_v + line) * frequency + v_add
            row = int(v)
            dv = v - row
            for column in range(TILE_CELLS):
                start = lines[row, 0, column] + lines[row, 1, column] * dv
                end = lines[row + 1, 0, column] + lines[row + 1, 1, column] * (dv - 1.0)
                shift[line, column] += start + _fade(dv) * (end - start)


@njit(nogil=True, cache=True, fastmath={"contract"}, error_model="numpy")
def _add_climate(
    sums: Doubles, lattice: Doubles, octaves: Octaves, at: Doubles, low: Doubles, high: Doubles
) -> None:
    """Add each octave to `sums[noise, patch, cell]` at the shifted positions `at[axis, ...]`."""
    x_range, z_range = (low[0, PATCHES], high[0, PATCHES]), (low[1, PATCHES], high[1, PATCHES])
    for octave in range(len(octaves.noise)):
        noise, frequency = octaves.noise[octave], octaves.frequency[octave]
        if noise == SHIFT:
            continue
        u_add, v_add = _fold(lattice, octaves, octave, np.int64(_Z), x_range, z_range)
        for patch in range(PATCHES):
            total, xs, zs = sums[noise, patch], at[0, patch], at[1, patch]
            if frequency > _FINEST_SWEPT_FREQUENCY:
                for cell in range(PATCH_AREA):
                    u, v = xs[cell] * frequency + u_add, zs[cell] * frequency + v_add
                    i, j = int(u), int(v)
                    near, far = _edge(lattice, i, j), _edge(lattice, i, j + 1)
                    total[cell] += _within(near, far, u - i, v - j)
                continue
            i_first, j_first = low[0, patch] * frequency + u_add, low[1, patch] * frequency + v_add
            i_last, j_last = high[0, patch] * frequency + u_add, high[1, patch] * frequency + v_add
            for j in range(int(j_first), int(j_last) + 1):
                for i in range(int(i_first), int(i_last) + 1):
                    near, far = _edge(lattice, i, j), _edge(lattice, i, j + 1)
                    for cell in range(PATCH_AREA):
                        du = xs[cell] * frequency + u_add - i
                        dv = zs[cell] * frequency + v_add - j
                        inside = (du >= 0.0) & (du < 1.0) & (dv >= 0.0) & (dv < 1.0)
                        value = _within(near, far, du, dv)
                        total[cell] += value if inside else 0.0


def to_rows(patches: NDArray[np.float32]) -> NDArray[np.float32]:
    """Reorder [layer, patch, cell] as [layer, z, x]."""
    split = patches.reshape(-1, PATCHES_ACROSS, PATCHES_ACROSS, PATCH_CELLS, PATCH_CELLS)
    return split.swapaxes(2, 3).reshape(-1, TILE_CELLS, TILE_CELLS)


def climate_patches(octaves: Octaves, cell_x: int, cell_z: int) -> Doubles:
    """The five noises of the tile that starts at this cell, as [noise, patch, cell]."""
    lattice = np.empty(3 * _LATTICE_SIDE**2)
    lines = np.empty((_LATTICE_SIDE, 2, TILE_CELLS))
    shift = np.zeros((2, TILE_CELLS, TILE_CELLS))
    _add_shift(shift[0], lattice, lines, octaves, _Z, float(cell_x), float(cell_z))
    _add_shift(shift[1], lattice, lines, octaves, _Y, float(cell_z), float(cell_x))
    at = np.empty((2, PATCHES, PATCH_AREA))
    low, high = np.full((2, PATCHES + 1), np.inf), np.full((2, PATCHES + 1), -np.inf)
    _place(at, low, high, shift, cell_x, cell_z)
    sums = np.zeros((SHIFT, PATCHES, PATCH_AREA))
    _add_climate(sums, lattice, octaves, at, low, high)
    return sums


@njit(nogil=True, cache=True)
def _place(
    at: Doubles, low: Doubles, high: Doubles, shift: Doubles, cell_x: int, cell_z: int
) -> None:
    """Each cell's shifted position, and their bounds by patch and, last, for the whole tile."""
    for axis in range(2):
        for patch in range(PATCHES):
            least, most = np.inf, -np.inf
            for cell in range(PATCH_AREA):
                x = patch % PATCHES_ACROSS * PATCH_CELLS + cell % PATCH_CELLS
                z = patch // PATCHES_ACROSS * PATCH_CELLS + cell // PATCH_CELLS
                here = cell_z + z + 4 * shift[1, x, z] if axis else cell_x + x + 4 * shift[0, z, x]
                at[axis, patch, cell] = here
                least, most = min(least, here), max(most, here)
            low[axis, patch], high[axis, patch] = least, most
            low[axis, PATCHES] = min(low[axis, PATCHES], least)
            high[axis, PATCHES] = max(high[axis, PATCHES], most)
