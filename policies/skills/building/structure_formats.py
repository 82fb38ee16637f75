"""The blocks of a file of a structure block, WorldEdit, MCEdit or Litematica, told by its tags."""

import json
import re
import struct
from pathlib import Path
from typing import Any, NamedTuple

import nbtlib
import numpy as np
from numpy.typing import NDArray

from biome.terrain.anvil import StrictBytes
from policies.skills.building.block_states import format_state, parse_state
from policies.skills.building.blueprint import MAX_ACROSS_BLOCKS, MAX_HEIGHT_BLOCKS

MAX_STATES = 4_096
MAX_SMALL_TAG_BYTES = 1_000_000
"""The limit for everything but blocks, because nbtlib parses it slowly."""
UNSAVED = -1
_ARRAY_BYTES = 256
_SMOOTH_SLABS_VERSION = 1_952
"""That of 1.14, which gave the name `stone_slab` to a new block."""
_POSITION = rb"\x09\x00\x03pos\x03\x00\x00\x00\x03(.{12})"
_STATE = rb"\x03\x00\x05state(.{4})"
_PLAIN_BLOCK = re.compile(rb"(?:%b%b|%b%b)\x00" % (_POSITION, _STATE, _STATE, _POSITION), re.DOTALL)
_BLOCK_LIST = b"\x09\x00\x06blocks\x0a"
_FROM_NEIGHBOURS = ("north", "south", "west", "east", "up", "snowy", "in_wall", "distance")
"""Before 1.13 a file did not hold these."""


class Grid(NamedTuple):
    states: list[str]
    cells: NDArray[np.int32]
    """Indexes of states by (y, z, x), or UNSAVED."""


class RefusedFileError(Exception):
    """The message is the rest of a sentence about the file."""


class _LimitedBytes(StrictBytes):
    bytes_left = MAX_SMALL_TAG_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self.bytes_left -= min(len(data), _ARRAY_BYTES)
        if self.bytes_left < 0:
            raise RefusedFileError(f"has over {MAX_SMALL_TAG_BYTES:,} bytes besides its blocks")
        return data


def read_grid(data: bytes, minecraft_data: Path) -> Grid:
    """Raises RefusedFileError, or one of `anvil.MALFORMED`."""
    root, rows = _parse(data)
    root = root.get("Schematic", root)
    if "Regions" in root:
        grid = _litematica(root)
    elif "size" in root:
        grid = _structure_block(root, rows)
    elif "Version" in root:
        grid = _sponge(root)
    else:
        grid = _mcedit(root, minecraft_data)
    # Only MCEdit's files and Sponge's first have no version, and both are older.
    unversioned = _SMOOTH_SLABS_VERSION * ("Width" not in root)
    if (
        root.get("DataVersion", root.get("MinecraftDataVersion", unversioned))
        < _SMOOTH_SLABS_VERSION
    ):
        grid.states[:] = [re.sub(r"\bstone_slab", "smooth_stone_slab", it) for it in grid.states]
    _check_states(len(grid.states))
    if grid.cells.max() >= len(grid.states):
        raise RefusedFileError("is damaged: a block lies outside its palette")
    return grid


def _parse(data: bytes) -> tuple[dict[str, Any], bytes]:
    """The root's tags, and a structure block's list as big-endian rows of x, y, z and state. Nearly
    every row has the same bytes round its numbers, and a pattern reads those much faster."""
    source = _LimitedBytes(data)
    if source.read(1) != b"\x0a":
        raise TypeError
    nbtlib.String.parse(source)
    root, rows = {}, []
    while data[at := source.tell()]:
        if not data.startswith(_BLOCK_LIST, at):
            kind = nbtlib.Base.get_tag(source.read(1)[0])
            name = str(nbtlib.String.parse(source))
            root[name] = kind.parse(source)
            continue
        at += len(_BLOCK_LIST) + 4
        for _ in range(int.from_bytes(data[at - 4 : at])):
            if found := _PLAIN_BLOCK.match(data, at):
                rows.append(found[1] + found[2] if found[1] else found[4] + found[3])
                at = found.end()
            else:
                source.seek(at)
                block = nbtlib.Compound.parse(source)
                x, y, z = block["pos"]
                rows.append(struct.pack(">4i", x, y, z, block["state"]))
                at = source.tell()
        source.seek(at)
    return root, b"".join(rows)


def _shape(width: int, height: int, depth: int) -> tuple[int, int, int]:
    if max(width, depth) > MAX_ACROSS_BLOCKS or height > MAX_HEIGHT_BLOCKS:
        raise RefusedFileError(
            f"is {width}×{height}×{depth}, and the limit is "
            f"{MAX_ACROSS_BLOCKS}×{MAX_HEIGHT_BLOCKS}×{MAX_ACROSS_BLOCKS}"
        )
    if min(width, height, depth) < 1:
        raise RefusedFileError("has no blocks to place")
    return height, depth, width


def _schematic_shape(root: Any) -> tuple[int, int, int]:
    return _shape(*(int(root[key]) & 0xFFFF for key in ("Width", "Height", "Length")))


def _check_states(count: int) -> None:
    if count > MAX_STATES:
        raise RefusedFileError(f"has over {MAX_STATES:,} kinds of block")


def _states_of(palette: Any) -> list[str]:
    return [
        format_state(
            str(state["Name"]), {k: str(v) for k, v in state.get("Properties", {}).items()}
        )
        for state in palette
    ]


def _structure_block(root: Any, rows: bytes) -> Grid:
    states = _states_of(root["palette"] if "palette" in root else root["palettes"][0])
    width, height, depth = map(int, root["size"])
    cells = np.full(_shape(width, height, depth), UNSAVED, np.int32)
    table = np.frombuffer(rows, ">i4").reshape(-1, 4)
    if ((table < 0) | (table >= (width, height, depth, len(states)))).any():
        raise RefusedFileError("is damaged: a block lies outside its size or its palette")
    x, y, z, state = table.T
    cells[y, z, x] = state
    return Grid(states, cells)


def _sponge(root: Any) -> Grid:
    """An index takes seven bits of each byte, lowest first. The eighth says that more come."""
    shape = _schematic_shape(root)
    blocks = root["Blocks"] if root["Version"] >= 3 else root
    palette = {int(index): str(state) for state, index in blocks["Palette"].items()}
    _check_states(max(palette) + 1)
    packed = np.asarray(blocks["Data" if root["Version"] >= 3 else "BlockData"]).view(np.uint8)
    ends = np.flatnonzero(packed[: 2 * np.prod(shape)] < 0x80)
    starts = np.r_[0, ends[:-1] + 1]
    cells = (packed[starts] & 0x7F) + ((ends > starts) * packed[ends].astype(np.int32) << 7)
    if (ends - starts > 1).any() or not np.isin(cells, list(palette)).all():
        raise RefusedFileError("is damaged: a block lies outside its palette")
    return Grid([palette.get(n, "air") for n in range(max(palette) + 1)], cells.reshape(shape))


def _litematica(root: Any) -> Grid:
    """A region with a negative size reaches back from its position."""
    regions = list(root["Regions"].values())
    starts, sizes = (
        np.array([[int(region[key][axis]) for axis in "xyz"] for region in regions])
        for key in ("Position", "Size")
    )
    lows, spans = starts + np.minimum(0, sizes + 1), abs(sizes)
    lows -= lows.min(axis=0)
    cells = np.full(_shape(*(lows + spans).max(axis=0).tolist()), UNSAVED, np.int32)
    states: list[str] = []
    for region, (x, y, z), (width, height, depth) in zip(regions, lows, spans, strict=True):
        palette, volume = _states_of(region["BlockStatePalette"]), width * height * depth
        _check_states(len(states) + len(palette))
        bits = max(2, (len(palette) - 1).bit_length())
        longs = np.asarray(region["BlockStates"])[: volume * bits // 64 + 1].astype("<i8")
        digits = np.unpackbits(longs.view(np.uint8), bitorder="little")[: volume * bits]
        indexes = digits.reshape(height, depth, width, bits) @ (
            1 << np.arange(bits, dtype=np.int32)
        )
        if (indexes >= len(palette)).any():
            raise RefusedFileError("is damaged: a block lies outside its palette")
        cells[y : y + height, z : z + depth, x : x + width] = indexes + len(states)
        states += palette
    return Grid(states, cells)


def _mcedit(root: Any, minecraft_data: Path) -> Grid:
    """Blocks are numbers, with four bits of data. The halves of a door or a plant share theirs."""
    shape = _schematic_shape(root)
    ids, data = (np.asarray(root[key]).view(np.uint8).reshape(shape) for key in ("Blocks", "Data"))
    if np.any(root.get("AddBlocks", 0)):
        raise RefusedFileError("has the blocks of a mod")
    table = json.loads((minecraft_data / "pc/common/legacy.json").read_bytes())["blocks"]
    codes = ids.astype(np.int32) << 4 | data & 15
    halved = [int(key.partition(":")[0]) for key, state in table.items() if "half=upper" in state]
    partners = np.where(data & 8, np.roll(codes, 1, axis=0), np.roll(codes, -1, axis=0))
    partners *= np.isin(ids, halved) & (partners >> 4 == ids)
    pairs, cells = np.unique(codes << 12 | partners, return_inverse=True)

    def state_of(code: int) -> tuple[str, dict[str, str]]:
        number = code >> 4
        if not (state := table.get(f"{number}:{code & 15}") or table.get(f"{number}:0")):
            raise RefusedFileError(f"has block number {number}, which the game never had")
        return parse_state(state)

    states = []
    for pair in pairs.tolist():
        name, properties = own = state_of(pair >> 12)
        if pair & 0xFFF:
            other = state_of(pair & 0xFFF)
            (name, lower), (_, upper) = (other, own) if pair >> 12 & 8 else (own, other)
            properties = lower | {k: v for k, v in upper.items() if k == "hinge"}
            properties["half"] = own[1]["half"]
        unsaved = ["shape"] * name.endswith("_stairs") + ["type"] * name.endswith("chest")
        unsaved += ["powered"] * name.endswith("door")
        unsaved += _FROM_NEIGHBOURS if name != "vine" and "mushroom" not in name else ()
        states.append(format_state(name, {k: v for k, v in properties.items() if k not in unsaved}))
    return Grid(states, cells.reshape(shape).astype(np.int32))
