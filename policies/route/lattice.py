"""Square lattices of nodes over the map, joined by moves in 16 directions."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from policies.travel import Floats, Relief, TravelModel, step_seconds

MOVES = np.array(
    [(dx, dz) for dz in range(-2, 3) for dx in range(-2, 3) if math.gcd(dx, dz) == 1], np.int64
)
"""A king's and a knight's moves, which make a path at most 3% longer than a straight line."""
_MOVE_AT = np.zeros((5, 5), np.int64)
_MOVE_AT[MOVES[:, 1] + 2, MOVES[:, 0] + 2] = range(len(MOVES))
SPENT = 62
"""Stands in for a biome where it is not to be had. No walk wants it."""
_BAND_CELLS = 256
_MOST_BIOMES_PER_NODE = 8

Points = NDArray[np.float64]
"""Rows of (x, z) in blocks."""


@dataclass(frozen=True)
class Frame:
    """Where a lattice lies. A node stands for a square of cells, and is numbered row by row."""

    cell_x: int
    cell_z: int
    width: int
    height: int
    stride: int
    """Cells from one node to the next."""

    @classmethod
    def covering(cls, points: Points, margin_blocks: float, stride: int) -> "Frame":
        """Nodes lie on multiples of the stride, so that plans made at different times agree."""
        spacing = stride * CELL_BLOCKS
        left, top = ((points.min(axis=0) - margin_blocks) // spacing).astype(int).tolist()
        right, bottom = ((points.max(axis=0) + margin_blocks) // spacing).astype(int).tolist()
        return cls(left * stride, top * stride, right - left + 1, bottom - top + 1, stride)

    @property
    def spacing_blocks(self) -> int:
        return self.stride * CELL_BLOCKS

    def points(self, nodes: NDArray[np.integer]) -> Points:
        """The centre of the middle cell of each node."""
        z, x = np.divmod(nodes, self.width)
        cells = np.stack((x, z), axis=-1) * self.stride + self.stride // 2
        return np.asarray((cells + np.array((self.cell_x, self.cell_z)) + 0.5) * CELL_BLOCKS)

    def squares(self, points: Points) -> NDArray[np.int64]:
        """The column and the row of the node that each point falls in."""
        cells = (points // CELL_BLOCKS).astype(np.int64) - (self.cell_x, self.cell_z)
        return cells // self.stride

    def near(self, point: Points, blocks: float) -> NDArray[np.int64]:
        """The nodes within so many blocks of one point."""
        middle = self.squares(point)
        reach = math.ceil(blocks / self.spacing_blocks) + 1
        x = np.arange(max(middle[0] - reach, 0), min(middle[0] + reach + 1, self.width))
        z = np.arange(max(middle[1] - reach, 0), min(middle[1] + reach + 1, self.height))
        nodes = (z[:, None] * self.width + x).ravel()
        return np.asarray(nodes[np.hypot(*(self.points(nodes) - point).T) <= blocks])

    def corridor(self, path: Points, blocks: float) -> NDArray[np.bool_]:
        """Per node, whether it lies in the square that reaches so far round a point of the path."""
        inside = np.zeros((self.height, self.width), np.bool_)
        reach = math.ceil(blocks / self.spacing_blocks)
        middles = self.squares(path)
        lows, highs = np.maximum(middles - reach, 0), np.maximum(middles + reach + 1, 0)
        for (left, top), (right, bottom) in zip(lows.tolist(), highs.tolist(), strict=True):
            inside[top:bottom, left:right] = True
        return inside.ravel()


@dataclass(frozen=True)
class Lattice:
    """What a search needs to know about a part of the map."""

    frame: Frame
    move_s: Floats
    """Indexed [node, move]; infinite for a move off the lattice."""
    biomes: NDArray[np.uint8]
    """Indexed [node, slot]: the biomes in the node's square, and then `UNKNOWN`."""
    detour_s: Floats
    """Indexed [node, slot]: the time from the node to the nearest cell of that biome."""

    def blank_tolls_s(self) -> Floats:
        """Per node, a toll that closes it if it is off the map."""
        return np.where(self.biomes[:, 0] == UNKNOWN, np.float32(np.inf), np.float32(0))

    def starts(self, point: Points, tolls_s: Floats) -> dict[int, float]:
        """The time from a point to each open node round it."""
        frame = self.frame
        nodes = frame.near(point, 1.5 * frame.spacing_blocks)
        paces = self.move_s[nodes].min(axis=1) / frame.spacing_blocks
        seconds = np.hypot(*(frame.points(nodes) - point).T) * np.median(paces) + tolls_s[nodes]
        is_open = np.isfinite(seconds)
        return dict(zip(nodes[is_open].tolist(), seconds[is_open].tolist(), strict=True))

    def line_s(self, start: Points, end: Points, tolls_s: Floats) -> float:
        """The time along the straight line between two nodes, with the tolls on the way."""
        frame = self.frame
        count = max(1, math.ceil(np.abs(end - start).max() / frame.spacing_blocks / 2))
        x, z = frame.squares(np.linspace(start, end, count + 1)).T
        nodes, dx, dz = z * frame.width + x, np.diff(x), np.diff(z)
        # Each step is one move, or the same move twice.
        times = np.gcd(dx, dz).clip(1)
        moves = _MOVE_AT[dz // times + 2, dx // times + 2]
        second = nodes[:-1] + (dz * frame.width + dx) // times
        again_s = np.where(times == 2, self.move_s[second, moves], 0)
        return float((self.move_s[nodes[:-1], moves] + again_s + tolls_s[nodes[1:]]).sum())


def survey(atlas: Atlas, frame: Frame, model: TravelModel) -> Lattice:
    """Read the map in bands, so that a wide lattice needs little memory."""
    stride, nodes = frame.stride, frame.width * frame.height
    slots = min(stride * stride, _MOST_BIOMES_PER_NODE)
    move_s = np.empty((nodes, len(MOVES)), np.float32)
    biomes = np.full((nodes, slots), UNKNOWN, np.uint8)
    detour_s = np.zeros((nodes, slots), np.float32)
    band_rows = _BAND_CELLS // stride
    for first in range(0, frame.height, band_rows):
        last = min(first + band_rows, frame.height)
        top, bottom = max(first - 2, 0), min(last + 2, frame.height)
        corner = frame.cell_x, frame.cell_z + top * stride
        window = *corner, frame.width * stride, (bottom - top) * stride
        surface = atlas.surface(*window)
        paces, levels = model.ground(surface, atlas.heights(*window))
        band = slice(first * frame.width, last * frame.width)
        _time_moves(paces, levels, model.relief, stride, first - top, move_s[band])
        _list_biomes(surface, paces, stride, first - top, biomes[band], detour_s[band])
    return Lattice(frame, move_s, biomes, detour_s)


@njit(nogil=True, cache=True)
def _time_moves(
    paces: Floats, levels: Floats, relief: Relief, stride: int, first_row: int, move_s: Floats
) -> None:
    """A move between nodes is the same move between cells, `stride` times over."""
    height, width = paces.shape[0] // stride, paces.shape[1] // stride
    for move in range(len(MOVES)):
        dx, dz = MOVES[move, 0], MOVES[move, 1]
        blocks = math.sqrt(dx * dx + dz * dz) * CELL_BLOCKS
        for row in range(len(move_s) // width):
            for column in range(width):
                seconds = np.inf
                if 0 <= column + dx < width and 0 <= first_row + row + dz < height:
                    seconds = 0.0
                    x, z = column * stride + stride // 2, (first_row + row) * stride + stride // 2
                    for _ in range(stride):
                        pace = (paces[z, x] + paces[z + dz, x + dx]) / 2
                        start, end = levels[z, x], levels[z + dz, x + dx]
                        seconds += step_seconds(pace, start, end, blocks, relief)
                        x, z = x + dx, z + dz
                move_s[row * width + column, move] = seconds


@njit(nogil=True, cache=True)
def _list_biomes(
    surface: NDArray[np.uint8],
    paces: Floats,
    stride: int,
    first_row: int,
    biomes: NDArray[np.uint8],
    detour_s: Floats,
) -> None:
    width, middle = surface.shape[1] // stride, stride // 2
    for node in range(len(biomes)):
        top, left = (first_row + node // width) * stride, node % width * stride
        for z in range(stride):
            for x in range(stride):
                biome = surface[top + z, left + x]
                blocks = math.sqrt((x - middle) ** 2 + (z - middle) ** 2) * CELL_BLOCKS
                seconds = blocks * paces[top + z, left + x]
                for slot in range(biomes.shape[1]):
                    if biomes[node, slot] == biome:
                        detour_s[node, slot] = min(detour_s[node, slot], seconds)
                        break
                    if biomes[node, slot] == UNKNOWN:
                        biomes[node, slot], detour_s[node, slot] = biome, seconds
                        break
