"""A generated chunk as the bytes of `Column.blocks`, several times quicker than numpy makes them."""

import numpy as np
from numpy.typing import NDArray

from biome.columns import SECTIONS
from biome.terrain.generation.dice import kernel
from biome.terrain.sections import SECTION_BLOCKS

MAX_BYTES = SECTIONS * (2 + 2 * 256 + SECTION_BLOCKS)

Bytes = NDArray[np.uint8]


@kernel
def pack_sections(packed: Bytes, sections: Bytes, mixed: NDArray[np.bool_], slots: Bytes) -> int:
    """Pack `sections[section, block]` and return the length. `slots` is room for 256 bytes."""
    at = 0
    for section in range(SECTIONS):
        blocks = sections[section]
        for block in range(256):
            slots[block] = 0
        for index in range(SECTION_BLOCKS if mixed[section] else 1):
            slots[blocks[index]] = 1
        size = 0
        for block in range(256):
            if slots[block]:
                slots[block] = size
                size += 1
                packed[at + 2 * size], packed[at + 2 * size + 1] = block, 0
        packed[at], packed[at + 1] = size, 0
        at += 2 + 2 * size
        if size > 1:
            indices = packed[at:]
            for index in range(SECTION_BLOCKS):
                indices[index] = slots[blocks[index]]
            at += SECTION_BLOCKS
    return at
