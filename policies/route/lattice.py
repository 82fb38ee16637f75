"""The map as a lattice of nodes, joined by moves in 16 directions."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from biome.kernels import kernel
from policies.route.frame import Frame, Points, blocks_between
from policies.route.setbacks import Setbacks
from policies.travel import Floats, Ground, Relief, TravelModel, step_seconds

MOVES = np.array(
    [(dx, dz) for dz in range(-2, 3) for dx in range(-2, 3) if math.gcd(dx, dz) == 1], np.int64
)
"""A king's and a knight's moves, which make a path at most 3% longer than a straight line."""
_BAND_CELLS = 1 << 19
_MOST_BIOMES_PER_NODE = 8


@dataclass(frozen=True)
class Lattice:
    """What a search needs to know about a part of the map."""

    frame: Frame
    move_s: Floats
    """Indexed [node, move]; infinite for a move off the lattice or over a blank."""
    biomes: NDArray[np.uint8]
    """Indexed [node, slot]: the biomes in the node's square, and then `UNKNOWN`."""
    detour_s: Floats
    """Indexed [node, slot]: the time from the node to the nearest cell of that biome."""

    def starts(self, point: Points) -> dict[int, float]:
        """The time from a point to each node round it that has a way on."""
        frame = self.frame
        nodes = np.flatnonzero(frame.corridor(point[None], frame.spacing_blocks))
        paces = self.move_s[nodes].min(axis=1) / frame.spacing_blocks
        nodes, paces = nodes[np.isfinite(paces)], paces[np.isfinite(paces)]
        seconds = blocks_between(frame.points(nodes), point) * paces
        return dict(zip(nodes.tolist(), seconds.tolist(), strict=True))


@dataclass(frozen=True)
class Surveyor:
    """Reads the map as one traveller finds it."""

    atlas: Atlas
    model: TravelModel
    setbacks: Setbacks = field(default_factory=Setbacks)

    def cells(self, *window: int) -> tuple[NDArray[np.uint8], Ground]:
        """The biomes that are to be had in a window, and its ground."""
        biomes = self.atlas.surface(*window).copy()
        ground = self.model.ground(biomes, self.atlas.heights(*window))
        ground.paces[biomes == UNKNOWN] = np.inf
        self.setbacks.mark(window[0], window[1], biomes, ground.paces)
        return biomes, ground

    def lattice(self, frame: Frame) -> Lattice:
        """Reads in bands, so that a wide lattice needs little memory."""
        stride, nodes = frame.stride, frame.width * frame.height
        slots = min(stride * stride, _MOST_BIOMES_PER_NODE)
        move_s = np.empty((nodes, len(MOVES)), np.float32)
        biomes = np.full((nodes, slots), UNKNOWN, np.uint8)
        detour_s = np.zeros((nodes, slots), np.float32)
        cell_x, cell_z, width, _ = frame.window
        band_rows = _BAND_CELLS // (width * stride)
        for first in range(0, frame.height, band_rows):
            last = min(first + band_rows, frame.height)
            top, bottom = max(first - 2, 0), min(last + 2, frame.height)
            window = cell_x, cell_z + top * stride, width, (bottom - top) * stride
            surface, (paces, levels) = self.cells(*window)
            band = slice(first * frame.width, last * frame.width)
            _time_moves(paces, levels, self.model.relief, stride, first - top, move_s[band])
            _list_biomes(surface, paces, stride, first - top, biomes[band], detour_s[band])
        return Lattice(frame, move_s, biomes, detour_s)


@kernel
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


@kernel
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
                if biome == UNKNOWN:
                    continue
                blocks = math.sqrt((x - middle) ** 2 + (z - middle) ** 2) * CELL_BLOCKS
                seconds = blocks * paces[top + z, left + x]
                for slot in range(biomes.shape[1]):
                    if biomes[node, slot] == biome:
                        detour_s[node, slot] = min(detour_s[node, slot], seconds)
                        break
                    if biomes[node, slot] == UNKNOWN:
                        biomes[node, slot], detour_s[node, slot] = biome, seconds
                        break
