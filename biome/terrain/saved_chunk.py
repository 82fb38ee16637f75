"""A saved chunk's NBT as arrays of 1.20.1's blocks and biomes."""

import re
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biome.columns import MIN_Y, SECTIONS
from biome.names import IDS
from biome.terrain.level import NEWEST_VERSION, SUPPORTED
from biome.terrain.sections import HEIGHT, SECTION_BLOCKS

_LOWEST_SECTION = MIN_Y // 16
_FULL = re.compile(rb"\x08\x00\x06Status\x00(\x04|\x0eminecraft:)full")
_BEFORE_1_18 = b"\x0a\x00\x05Level"
_RENAMED = {"short_grass": "grass"}
# Properties that blocks gained after 1.20.1, by the end of the block's name.
_LATER_PROPERTIES = {"powered": ("_skull", "_head"), "waterlogged": ("barrier",)}


class UnsupportedChunkError(Exception):
    """The chunk is sound, but holds something that 1.20.1 has no place for."""


def is_full(nbt: bytes) -> bool:
    """Whether the game finished generating the chunk, found without the cost of parsing it.

    A chunk last saved before 1.18 is unfinished: the game has yet to add its part below y 0.
    """
    return _FULL.search(nbt) is not None and _BEFORE_1_18 not in nbt


def _vanilla_name(name: str, kind: str) -> str:
    short = name.removeprefix("minecraft:")
    if ":" in short or (kind == "biome" and short not in IDS):
        raise UnsupportedChunkError(
            f"has the {kind} {str(name)!r}, which the game's overworld lacks. "
            "Use a save without mods or custom biomes."
        )
    return short


def _state(entry: Any) -> str:
    name = _vanilla_name(entry["Name"], "block")
    name = _RENAMED.get(name, name)
    properties = ",".join(
        "=".join((key, value))
        for key, value in sorted(entry.get("Properties", {}).items())
        if not name.endswith(_LATER_PROPERTIES.get(key, ()))
    )
    return f"{name}[{properties}]" if properties else name


def _unpack(container: Any, count: int, least_bits: int) -> NDArray[np.intp]:
    """Palette indices, which fill 64-bit words from the low end and never span two."""
    if len(container["palette"]) == 1:
        return np.zeros(count, np.intp)
    bits = max(least_bits, (len(container["palette"]) - 1).bit_length())
    words = np.asarray(container["data"]).astype(np.int64)
    shifts = np.arange(64 // bits) * bits
    if len(words) != -(-count // len(shifts)):
        raise ValueError("the packed indices have the wrong length")
    return ((words[:, None] >> shifts) & ((1 << bits) - 1)).ravel()[:count]


class ChunkDecoder:
    """Numbers block states as it meets them, so earlier numbers stay valid."""

    def __init__(self) -> None:
        self._numbers = {"air": 0}
        self._lock = threading.Lock()

    @property
    def states(self) -> tuple[str, ...]:
        with self._lock:
            return tuple(self._numbers)

    def decode(self, chunk: Any) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
        """Indices into `states` and biome ids, both as [y, z, x] from the bottom of the world."""
        if chunk["DataVersion"] > NEWEST_VERSION:
            raise UnsupportedChunkError(f"is from a version that is too new. {SUPPORTED}")
        blocks = np.zeros((SECTIONS, SECTION_BLOCKS), np.uint16)
        biomes = np.full((SECTIONS, 64), IDS["plains"], np.uint8)
        # The sections just above and below the world hold only light.
        for section in (s for s in chunk["sections"] if "block_states" in s):
            index = int(section["Y"]) - _LOWEST_SECTION
            if not 0 <= index < SECTIONS or chunk.get("yPos", _LOWEST_SECTION) != _LOWEST_SECTION:
                raise UnsupportedChunkError(
                    "has a custom height. Use a save that spans the usual y -64 to 319."
                )
            palette = self._number([_state(e) for e in section["block_states"]["palette"]])
            blocks[index] = palette.take(_unpack(section["block_states"], SECTION_BLOCKS, 4))
            if "biomes" in section:
                ids = [IDS[_vanilla_name(name, "biome")] for name in section["biomes"]["palette"]]
                biomes[index] = np.take(ids, _unpack(section["biomes"], 64, 1))
        return blocks.reshape(HEIGHT, 16, 16), biomes.reshape(HEIGHT // 4, 4, 4)

    def _number(self, states: list[str]) -> NDArray[np.uint16]:
        with self._lock:
            numbers = [self._numbers.setdefault(state, len(self._numbers)) for state in states]
        return np.array(numbers, np.uint16)
