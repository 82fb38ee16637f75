"""The five climate noises over one tile of cells.

The game samples 3-D Perlin noise in a plane. Folding the constant axis into the gradients leaves
2-D noise with three numbers at each lattice point: two slopes and an offset. A sample's four
corners then fill the four lanes of a vector. Positions are relative to the tile, so float32 is as
good at the world border as at the origin.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from biome.kernels import inner, kernel
from biome.octaves import SHIFT, Octaves

TILE_CELLS = 64
# A tile's cells are kept in square patches, since the spline is quickest on compact ones.
_PATCH_CELLS = 16
_PATCHES_ACROSS = TILE_CELLS // _PATCH_CELLS
_PATCH_AREA = _PATCH_CELLS**2
_SPLIT = (-1, _PATCHES_ACROSS, _PATCH_CELLS, _PATCHES_ACROSS, _PATCH_CELLS)
_CELL_Z, _CELL_X = (
    np.indices((TILE_CELLS, TILE_CELLS), np.float32).reshape(_SPLIT).swapaxes(2, 3).reshape(2, -1)
)

# Room for the finest octave, two cells a square, under the largest shift: 4 × 2.34 × 1.04 cells.
_LATTICE_SIDE = 48
_PLANE = 2 * _LATTICE_SIDE * (_LATTICE_SIDE + 1)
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

Floats = NDArray[np.float32]


@inner
def _fade(t: np.float32) -> np.float32:
    return t * t * t * (t * (t * np.float32(6) - np.float32(15)) + np.float32(10))


@inner
def _fold(
    lattice: Floats,
    octaves: Octaves,
    octave: int,
    v_axis: int,
    u_range: tuple[float, float],
    v_range: tuple[float, float],
) -> tuple[float, float]:
    """Fill the lattice for the plane of the x axis (u) and `v_axis`, over the given cells.

    It has three layers, of u slopes, v slopes and values at the lattice's origin. Each pairs every
    point with the one in the next row, so that a square's four corners lie side by side.
    Returns what to add to `cell × frequency` on each axis to get a position in the lattice.
    """
    frequency, weight = octaves.frequency[octave], octaves.weight[octave]
    order, origin = octaves.permutation, octaves.origin
    fixed_axis = _Y + _Z - v_axis
    level = math.floor(origin[octave, fixed_axis])
    rise = origin[octave, fixed_axis] - level
    upper = _fade(rise) * weight
    lower = weight - upper
    # The margin keeps a position inside the lattice however it is rounded.
    u_first = math.floor(u_range[0] * frequency + origin[octave, 0] - 1e-4)
    u_last = math.floor(u_range[1] * frequency + origin[octave, 0] + 1e-4) + 1
    v_first = math.floor(v_range[0] * frequency + origin[octave, v_axis] - 1e-4)
    v_last = math.floor(v_range[1] * frequency + origin[octave, v_axis] + 1e-4) + 1
    for u in range(u_last - u_first + 1):
        hashed = order[octave, (u_first + u) & 255]
        low, high = order[octave, (hashed + level) & 255], order[octave, (hashed + level + 1) & 255]
        for v in range(v_last - v_first + 1):
            if v_axis == _Z:
                below, above = low + v_first + v, high + v_first + v
            else:
                below = order[octave, (hashed + v_first + v) & 255] + level
                above = below + 1
            a, b = order[octave, below & 255] & 15, order[octave, above & 255] & 15
            u_slope = lower * _GRADIENTS[a, 0] + upper * _GRADIENTS[b, 0]
            v_slope = lower * _GRADIENTS[a, v_axis] + upper * _GRADIENTS[b, v_axis]
            offset = lower * rise * _GRADIENTS[a, fixed_axis] - u_slope * u - v_slope * v
            offset += upper * (rise - 1.0) * _GRADIENTS[b, fixed_axis]
            for at in (2 * ((v + 1) * _LATTICE_SIDE + u), 2 * (v * _LATTICE_SIDE + u) + 1):
                # Unsigned indices skip a sign test.
                lattice[np.uint32(at)] = u_slope
                lattice[np.uint32(at + _PLANE)] = v_slope
                lattice[np.uint32(at + 2 * _PLANE)] = offset
    return origin[octave, 0] - u_first, origin[octave, v_axis] - v_first


@intrinsic
def _add_corners(
    _: Any, sums: Any, at: Any, lattice: Any, square: Any, u: Any, v: Any, fade_u: Any, fade_v: Any
) -> Any:
    """Add the share of each corner of `lattice[square]` to its lane of `sums[at : at + 4]`.

    numba has no vector type, and LLVM does not find these lanes by itself. The middle two shares
    come out negated, which saves an operation.
    """

    def generate(context: Any, build: Any, signature: Any, values: Any) -> None:
        lanes, index = ir.VectorType(ir.FloatType(), 4), ir.IntType(32)

        def vector_at(argument: int, offset: int) -> Any:
            array = context.make_array(signature.args[argument])(context, build, values[argument])
            start = values[argument + 1]
            first = build.gep(array.data, [build.add(start, start.type(offset))])
            return build.bitcast(first, lanes.as_pointer())

        def spread(value: Any) -> Any:
            one = build.insert_element(lanes(ir.Undefined), value, index(0))
            return build.shuffle_vector(one, one, ir.VectorType(index, 4)(None))

        u, v, fade_u, fade_v = map(spread, values[4:])
        u_slope, v_slope, offset = (build.load(vector_at(2, n * _PLANE), align=4) for n in range(3))
        value = build.fadd(build.fadd(build.fmul(u_slope, u), offset), build.fmul(v_slope, v))
        weight = build.fmul(
            build.fsub(lanes([1, 1, 0, 0]), fade_u), build.fsub(lanes([1, 0, 1, 0]), fade_v)
        )
        sums = vector_at(0, 0)
        build.store(build.fadd(build.load(sums, align=4), build.fmul(value, weight)), sums, align=4)

    return types.void(sums, at, lattice, square, u, v, fade_u, fade_v), generate


@kernel
def _sample(
    noise: Floats,
    octaves: Octaves,
    name: int,
    v_axis: int,
    cell_u: int,
    cell_v: int,
    us: Floats,
    vs: Floats,
    bounds: tuple[float, float, float, float],
    scratch: tuple[Floats, Floats, Floats, NDArray[np.uint32]],
) -> None:
    """Fill `noise` at (cell_u + us, cell_v + vs); `bounds` holds the extremes of `us` and `vs`."""
    sums, lattice, staged, squares = scratch
    u_range = cell_u + bounds[0], cell_u + bounds[1]
    v_range = cell_v + bounds[2], cell_v + bounds[3]
    for lane in range(len(sums)):
        sums[lane] = 0
    for octave in range(len(octaves.noise)):
        if octaves.noise[octave] != name:
            continue
        u_add, v_add = _fold(lattice, octaves, octave, v_axis, u_range, v_range)
        frequency = octaves.frequency[octave]
        u_start = np.float32(cell_u * frequency + u_add)
        v_start = np.float32(cell_v * frequency + v_add)
        scale = np.float32(frequency)
        for patch in range(len(us) // _PATCH_AREA):
            first = np.uint64(patch * _PATCH_AREA)
            for cell in range(_PATCH_AREA):
                u = us[first + np.uint64(cell)] * scale + u_start
                v = vs[first + np.uint64(cell)] * scale + v_start
                i, j = np.int32(u), np.int32(v)
                squares[cell] = 2 * ((j + 1) * _LATTICE_SIDE + i)
                staged[cell], staged[cell + _PATCH_AREA] = u, v
                staged[cell + 2 * _PATCH_AREA] = _fade(u - np.float32(i))
                staged[cell + 3 * _PATCH_AREA] = _fade(v - np.float32(j))
            for cell in range(_PATCH_AREA):
                _add_corners(
                    sums,
                    4 * (patch * _PATCH_AREA + cell),
                    lattice,
                    np.int64(squares[cell]),
                    staged[cell],
                    staged[cell + _PATCH_AREA],
                    staged[cell + 2 * _PATCH_AREA],
                    staged[cell + 3 * _PATCH_AREA],
                )
    for cell in range(len(noise)):
        noise[cell] = sums[4 * cell] - sums[4 * cell + 1] - sums[4 * cell + 2] + sums[4 * cell + 3]


def fill_climate(noises: Floats, octaves: Octaves, cell_x: int, cell_z: int) -> None:
    """Fill `noises[noise, cell]` for the tile that starts at this cell, in patch order."""
    scratch = (
        np.empty(4 * TILE_CELLS**2, np.float32),
        np.empty(3 * _PLANE, np.float32),
        np.empty(4 * _PATCH_AREA, np.float32),
        np.empty(_PATCH_AREA, np.uint32),
    )
    xs, zs = np.empty((2, TILE_CELLS**2), np.float32)
    bounds = (0.0, TILE_CELLS - 1.0) * 2
    _sample(xs, octaves, SHIFT, _Z, cell_x, cell_z, _CELL_X, _CELL_Z, bounds, scratch)
    _sample(zs, octaves, SHIFT, _Y, cell_z, cell_x, _CELL_Z, _CELL_X, bounds, scratch)
    xs, zs = _CELL_X + 4 * xs, _CELL_Z + 4 * zs
    bounds = float(xs.min()), float(xs.max()), float(zs.min()), float(zs.max())
    for name in range(SHIFT):
        _sample(noises[name], octaves, name, _Z, cell_x, cell_z, xs, zs, bounds, scratch)


def to_patches(cells: Floats) -> Floats:
    """View [layer, cell] as [layer, patch, cell]."""
    return cells.reshape(len(cells), -1, _PATCH_AREA)


def to_rows(cells: Floats) -> Floats:
    """Reorder [layer, cell] as [layer, z, x]."""
    split = cells.reshape(-1, _PATCHES_ACROSS, _PATCHES_ACROSS, _PATCH_CELLS, _PATCH_CELLS)
    return split.swapaxes(2, 3).reshape(-1, TILE_CELLS, TILE_CELLS)
