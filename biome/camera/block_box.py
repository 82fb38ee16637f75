"""The dense box of block ids that a camera looks into.

It wraps round in x and z, so moving it copies nothing: a chunk that comes into view takes the place
of one that left. An id of air or water names an aligned box of the same round it, which a ray
crosses in one step.
"""

import math
from itertools import product

import numpy as np
from numpy.typing import NDArray

from biome.camera.block_models import AIR, FIRST_BLOCK, NO_ID, WATER, BlockModels
from biome.camera.lighting import MAX_LAMPS, Lighting
from biome.columns import MIN_Y, Batch
from biome.kernels import inner, kernel
from biome.terrain.sections import HEIGHT, decode_blocks

MAX_VIEW_CHUNKS = 16

# Such an id adds log2 of its box's width, plus 8 × log2 of its height. The later of these wins.
_CLEAR_BOXES = np.array([(0, 0), (1, 0), (2, 0), (3, 0), (2, 2), (4, 0), (3, 2), (4, 2), (4, 4)])
_EMPTY_SECTION = AIR + 4 + 8 * 4
_NO_LAMPS = np.empty((0, 3), np.int64)

Blocks = NDArray[np.uint16]


@inner
def _is_all(blocks: Blocks, medium: int, x: int, y: int, z: int, width: int, height: int) -> bool:
    for dy in range(height):
        for dz in range(width):
            for dx in range(width):
                block = blocks[np.uint32(y + dy), np.uint32(z + dz), np.uint32(x + dx)]
                if block & -WATER != medium:
                    return False
    return True


@kernel
def _mark_clear(blocks: Blocks, first_x: int, first_y: int, first_z: int) -> None:
    """Give the air and the water in one section of `blocks[y, z, x]` their ids."""
    for size in range(len(_CLEAR_BOXES)):
        width, height = 1 << _CLEAR_BOXES[size, 0], 1 << _CLEAR_BOXES[size, 1]
        code = _CLEAR_BOXES[size, 0] + 8 * _CLEAR_BOXES[size, 1]
        for y in range(first_y, first_y + 16, height):
            for z in range(first_z, first_z + 16, width):
                for x in range(first_x, first_x + 16, width):
                    medium = blocks[np.uint32(y), np.uint32(z), np.uint32(x)] & -WATER
                    if medium < FIRST_BLOCK and _is_all(blocks, medium, x, y, z, width, height):
                        for dy in range(height):
                            for dz in range(width):
                                for dx in range(width):
                                    blocks[y + dy, z + dz, x + dx] = medium + code


@kernel
def _translate(blocks: Blocks, ids: Blocks, first: int) -> int:
    """Turn flat states into ids from `first` on. Stops at a state with no id, and says where."""
    for at in range(first, len(blocks)):
        block = ids[blocks[np.uint32(at)]]
        if block == NO_ID:
            return at
        blocks[np.uint32(at)] = block
    return len(blocks)


@kernel
def _find_roofs(
    blocks: Blocks, layers: int, models: NDArray[np.void], roofs: NDArray[np.int16]
) -> None:
    for z in range(roofs.shape[0]):
        for x in range(roofs.shape[1]):
            y = layers
            while y and not models[blocks[y - 1, z, x]]["is_roof"]:
                y -= 1
            roofs[z, x] = y


class BlockBox:
    """The chunks within `view_chunks` of a centre. One that is not loaded looks like air.

    It is not thread-safe.
    """

    def __init__(self, view_chunks: int = 4) -> None:
        if not 1 <= view_chunks <= MAX_VIEW_CHUNKS:
            raise ValueError(
                f"a camera cannot see {view_chunks} chunks; give 1 to {MAX_VIEW_CHUNKS}"
            )
        self.view_chunks = view_chunks
        self.side_blocks = 16 * (2 * view_chunks + 1)
        self.models = BlockModels()
        # One spare layer on top lets a ray ask what lies above any block.
        shape = HEIGHT + 1, self.side_blocks, self.side_blocks
        self.blocks: Blocks = np.full(shape, _EMPTY_SECTION, np.uint16)
        """Indexed [y - MIN_Y, z mod side, x mod side]."""
        self._roofs = np.zeros(shape[1:], np.int16)
        self._lamps: set[tuple[int, int, int]] = set()
        self._centre = 0, 0
        self._layers: dict[tuple[int, int], int] = {}

    @property
    def layers(self) -> int:
        """How many layers from the bottom hold every block."""
        return max(self._layers.values(), default=0)

    def lighting(self, x: float, y: float, z: float) -> Lighting:
        """For an eye at this point, whose x and z a ray counts from the box's second side on."""
        if not self._lamps:
            return self._roofs, _NO_LAMPS
        lamps, side = np.array(sorted(self._lamps)), self.side_blocks
        nearest = np.abs(lamps - (x, y, z)).sum(axis=1).argsort(kind="stable")[:MAX_LAMPS]
        origin = int(x // side - 1) * side, MIN_Y, int(z // side - 1) * side
        return self._roofs, lamps[nearest] - origin

    def reach_blocks(self, x: float, z: float) -> float:
        """How far the box goes on every side of a point, up to the view distance."""
        off_centre = max(abs(x - 16 * self._centre[0] - 8), abs(z - 16 * self._centre[1] - 8))
        return min(16.0 * self.view_chunks, self.side_blocks / 2 - off_centre)

    def move_to(self, x: float, z: float) -> list[tuple[int, int]]:
        """Centre the box on this point's chunk. Returns the chunks that it lacks."""
        centre = math.floor(x / 16), math.floor(z / 16)
        if centre != self._centre:
            self._centre = centre
            for chunk in [chunk for chunk in self._layers if not self._holds(*chunk)]:
                self.unload(*chunk)
        if len(self._layers) == (self.side_blocks // 16) ** 2:
            return []
        spans = (range(at - self.view_chunks, at + self.view_chunks + 1) for at in centre)
        return [(x, z) for x, z in product(*spans) if (x, z) not in self._layers]

    def load(self, batch: Batch) -> None:
        """Put in or replace whole columns. Those outside the box are ignored."""
        ids = np.full(len(batch.states), NO_ID, np.uint16)
        for column in batch.columns:
            if not self._holds(column.chunk_x, column.chunk_z):
                continue
            blocks = decode_blocks(column.blocks)
            flat, at = blocks.ravel(), 0
            while (at := _translate(flat, ids, at)) < len(flat):
                ids[flat[at]] = self.models.id_of(batch.states[flat[at]])
            filled = np.flatnonzero(
                np.bitwise_or.reduce(blocks.reshape(HEIGHT, -1).view(np.uint64), 1)
            )
            layers = int(filled[-1]) + 1 if len(filled) else 0
            for y in range(0, layers, 16):
                _mark_clear(blocks, 0, y, 0)
            blocks[layers + -layers % 16 :] = _EMPTY_SECTION
            self._column(column.chunk_x, column.chunk_z)[:] = blocks
            self._layers[column.chunk_x, column.chunk_z] = layers
            self._light_column(column.chunk_x, column.chunk_z)
            self._drop_lamps(column.chunk_x, column.chunk_z)
            is_lamp = self.models.table["is_lamp"]
            if is_lamp[ids[ids != NO_ID]].any():
                west, north = 16 * column.chunk_x, 16 * column.chunk_z
                found = np.argwhere(is_lamp[blocks[:layers]]).tolist()
                self._lamps.update((west + x, MIN_Y + y, north + z) for y, z, x in found)

    def unload(self, chunk_x: int, chunk_z: int) -> None:
        if self._layers.pop((chunk_x, chunk_z), None) is not None:
            self._column(chunk_x, chunk_z)[:] = _EMPTY_SECTION
            self._light_column(chunk_x, chunk_z)
            self._drop_lamps(chunk_x, chunk_z)

    def set_block(self, x: int, y: int, z: int, state: str) -> None:
        """Change one block. One outside the loaded chunks is ignored."""
        chunk, layer = (x // 16, z // 16), y - MIN_Y
        if chunk in self._layers and 0 <= layer < HEIGHT:
            block = self.models.id_of(state)
            (self._lamps.add if self.models.table[block]["is_lamp"] else self._lamps.discard)(
                (x, y, z)
            )
            x, z = x % self.side_blocks, z % self.side_blocks
            self.blocks[layer, z, x] = block
            _mark_clear(self.blocks, x & -16, layer & -16, z & -16)
            self._layers[chunk] = max(self._layers[chunk], layer + 1)
            self._light_column(*chunk)

    def _light_column(self, chunk_x: int, chunk_z: int) -> None:
        x, z = 16 * chunk_x % self.side_blocks, 16 * chunk_z % self.side_blocks
        layers, roofs = self._layers.get((chunk_x, chunk_z), 0), self._roofs[z : z + 16, x : x + 16]
        _find_roofs(self._column(chunk_x, chunk_z), layers, self.models.table, roofs)

    def _drop_lamps(self, chunk_x: int, chunk_z: int) -> None:
        self._lamps = {at for at in self._lamps if (at[0] // 16, at[2] // 16) != (chunk_x, chunk_z)}

    def _holds(self, chunk_x: int, chunk_z: int) -> bool:
        return (
            max(abs(chunk_x - self._centre[0]), abs(chunk_z - self._centre[1])) <= self.view_chunks
        )

    def _column(self, chunk_x: int, chunk_z: int) -> Blocks:
        x, z = 16 * chunk_x % self.side_blocks, 16 * chunk_z % self.side_blocks
        return self.blocks[:HEIGHT, z : z + 16, x : x + 16]
