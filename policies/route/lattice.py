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

_NEAR = [(dx, dz) for dz in range(-2, 3) for dx in range(-2, 3) if math.gcd(dx, dz) == 1]
MOVES = np.array(sorted(_NEAR, key=lambda move: math.atan2(*move)), np.int64)
"""A king's and a knight's moves, in order round the compass. They make a path at most 3% longer
than a straight line."""
_BERTH_CELLS = 2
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
        seconds = self._seconds_to(nodes, point)
        has_way = np.isfinite(seconds)
        return dict(zip(nodes[has_way].tolist(), seconds[has_way].tolist(), strict=True))

    def nearest(self, points: Points) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Each point's node, and the time to it, which is infinite if it has no way on."""
        frame = self.frame
        squares = frame.squares(points).clip(0, (frame.width - 1, frame.height - 1))
        nodes = squares @ (1, frame.width)
        return nodes, self._seconds_to(nodes, points)

    def _seconds_to(self, nodes: NDArray[np.int64], points: Points) -> NDArray[np.float64]:
        paces = self.move_s[nodes].min(axis=1) / self.frame.spacing_blocks
        blocks = np.maximum(blocks_between(self.frame.points(nodes), points), 1e-9)
        return np.asarray(blocks * paces)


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
        if (is_blank := biomes == UNKNOWN).any():
            from scipy.ndimage import maximum_filter

            # A bot cuts corners, so its way keeps clear of the world's end where it can.
            ground.paces[maximum_filter(is_blank, 2 * _BERTH_CELLS + 1)] *= 2
            ground.paces[is_blank] = np.inf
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
    for row in range(len(move_s) // width):
        for move in range(len(MOVES)):
            dx, dz = MOVES[move, 0], MOVES[move, 1]
            blocks = math.sqrt(dx * dx + dz * dz) * CELL_BLOCKS
            first, last = max(0, -dx), min(width, width - dx)
            if not 0 <= first_row + row + dz < height:
                last = first
            for column in range(width):
                move_s[row * width + column, move] = 0 if first <= column < last else np.inf
            for step in range(stride if first < last else 0):
                z = (first_row + row) * stride + stride // 2 + step * dz
                near_paces, far_paces = paces[z], paces[z + dz]
                starts, ends = levels[z], levels[z + dz]
                for column in range(first, last):
                    x = column * stride + stride // 2 + step * dx
                    # Unsigned indices skip a sign test.
                    near, far = np.uint32(x), np.uint32(x + dx)
                    pace = (near_paces[near] + far_paces[far]) / 2
                    seconds = step_seconds(pace, starts[near], ends[far], blocks, relief)
                    move_s[np.uint32(row * width + column), move] += seconds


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
    blocks = np.empty((stride, stride), np.float32)
    for z in range(stride):
        for x in range(stride):
            blocks[z, x] = math.sqrt((x - middle) ** 2 + (z - middle) ** 2) * CELL_BLOCKS
    for node in range(len(biomes)):
        top, left = (first_row + node // width) * stride, node % width * stride
        biome, least_s = np.uint8(UNKNOWN), np.float32(np.inf)
        for z in range(stride):
            for x in range(stride):
                cell = np.uint32(top + z), np.uint32(left + x)
                seconds = blocks[z, x] * paces[cell]
                # Most cells are of the biome before them, and no nearer.
                if surface[cell] == biome and seconds >= least_s:
                    continue
                biome = surface[cell]
                for slot in range(biomes.shape[1] * (biome != UNKNOWN)):
                    if biomes[node, slot] == UNKNOWN:
                        biomes[node, slot], detour_s[node, slot] = biome, seconds
                    if biomes[node, slot] == biome:
                        least_s = detour_s[node, slot] = min(detour_s[node, slot], seconds)
                        break
