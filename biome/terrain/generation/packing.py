"""A generated chunk as the bytes of `Column.blocks`, many times quicker than numpy makes them."""

import numpy as np
from numpy.typing import NDArray

from biome.columns import SECTIONS
from biome.kernels import kernel
from biome.terrain.sections import SECTION_BLOCKS

MAX_BYTES = SECTIONS * (2 + 2 * 256 + SECTION_BLOCKS)

Bytes = NDArray[np.uint8]


@kernel
def pack_sections(packed: Bytes, sections: Bytes) -> int:
    """Pack `sections[section, block]` and return the length.

    Each entry of a palette takes a sweep of its section. Sweeps vectorise and look-ups do not.
    """
    at = 0
    for section in range(SECTIONS):
        blocks = sections[section]
        block, last = np.uint8(255), np.uint8(0)
        for index in range(SECTION_BLOCKS):
            block, last = min(block, blocks[index]), max(last, blocks[index])
        size = 1
        packed[at + 2], packed[at + 3] = block, 0
        while block != last:
            # Smaller blocks wrap round to large gaps.
            after, gap = np.uint8(block + 1), np.uint8(255)
            for index in range(SECTION_BLOCKS):
                gap = min(gap, np.uint8(blocks[index] - after))
            block = np.uint8(after + gap)
            size += 1
            packed[at + 2 * size], packed[at + 2 * size + 1] = block, 0
        packed[at], packed[at + 1] = size, 0
        if size > 1:
            indices = packed[at + 2 + 2 * size :]
            for index in range(SECTION_BLOCKS):
                indices[index] = 0
            for entry in range(2, size + 1):
                block = packed[at + 2 * entry]
                for index in range(SECTION_BLOCKS):
                    indices[index] += np.uint8(blocks[index] >= block)
            at += SECTION_BLOCKS
        at += 2 + 2 * size
    return at
