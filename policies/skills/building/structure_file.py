"""A structure file as a blueprint."""

import gzip
import io
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from biome.terrain.anvil import MALFORMED
from policies.skills.building.block_states import RENAMED, parse_state
from policies.skills.building.blueprint import EMPTY, UNTOUCHED, Blueprint, Piece
from policies.skills.building.placing_clicks import can_hold, piece_of
from policies.skills.building.structure_formats import UNSAVED, RefusedFileError, read_grid
from policies.skills.game_data import GameData, known_name
from policies.skills.primitives import FACES, Cell

MAX_BYTES = 24_000_000
"""The limit after decompression. The largest structure takes 19 MB."""
MARKERS = ("structure_void", "structure_block", "jigsaw")
_OTHER_NAMES = RENAMED | {"grass": "short_grass", "short_grass": "grass"}


def read_structure(path: Path, game: GameData, stored: bytes | None = None) -> Blueprint:
    """Raises a ValueError with a one-line message if the file is unusable. If the file's bytes
    were `stored`, the path only names it."""
    data = unpack(path, stored)
    try:
        states, grid = read_grid(data, game.folder)
    except RefusedFileError as error:
        raise ValueError(f"{path} {error}") from None
    except MALFORMED:
        raise ValueError(f"{path} is not a whole structure file of Java Edition") from None
    first = {UNTOUCHED: 0, EMPTY: 1}
    numbers = np.zeros(len(states) + 1, np.int16)
    for state in np.unique(grid[grid != UNSAVED]).tolist():
        numbers[state] = first.setdefault(_piece(path, states[state], game), len(first))
    pieces, cells = tuple(first), numbers[grid]
    # A structure that was saved with air beneath it must still stand on the ground.
    cells = cells[np.argmax(cells.max(axis=(1, 2)) > 1) :]
    left_out = _leave_out(pieces, cells, game)
    if not any(pieces[kind].item for kind in np.unique(cells)):
        raise ValueError(f"{path} has no blocks to place")
    return Blueprint(pieces, cells, left_out, _lowest_door(pieces, cells))


def unpack(path: Path, stored: bytes | None = None) -> bytes:
    try:
        if stored is None and not path.is_file():
            raise ValueError(f"there is no file {path}")
        with path.open("rb") if stored is None else io.BufferedReader(io.BytesIO(stored)) as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise ValueError(f"{path} is damaged or cut short; save it again") from None
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes")
    return data


def _piece(path: Path, state: str, game: GameData) -> Piece:
    name, properties = parse_state(state)
    if name not in game.blocks:
        try:
            name = known_name(_OTHER_NAMES.get(name, name), game.blocks, "block")
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    if name == "cauldron" and properties.get("level", "0") != "0":
        name = "water_cauldron"
    if name in MARKERS:
        return UNTOUCHED
    if name in ("air", "cave_air", "void_air"):
        return EMPTY
    # Another version of the game may have had other properties.
    known = game.blocks[name].properties
    return piece_of(name, {k: v for k, v in properties.items() if v in known.get(k, ())})


def _leave_out(pieces: tuple[Piece, ...], cells: NDArray[np.int16], game: GameData) -> Counter[str]:
    """Empty the cells of blocks that no item places, and of those that nothing would hold."""
    padded = np.pad(cells, 1)
    kinds, (_, depth, width) = padded.ravel(), padded.shape
    steps = [
        (width * depth, width, 1) @ np.take(FACES[it.sides[0]], (1, 2, 0)) * it.attached
        for it in pieces
    ]
    holders = np.arange(kinds.size) + np.take(steps, kinds)
    pairs, at = np.unique(
        kinds.astype(np.int32) * len(pieces) + kinds[holders], return_inverse=True
    )
    placeable = [
        (not own.item or own.item in game.items)
        and (not own.attached or can_hold(holder.name, own))
        for own, holder in ((pieces[n // len(pieces)], pieces[n % len(pieces)]) for n in pairs)
    ]
    hopeless = ~np.take(placeable, at)
    # Each round doubles the length of the chains of blocks that it follows.
    for _ in range(kinds.size.bit_length() if hopeless.any() else 0):
        hopeless, holders = hopeless | hopeless[holders], holders[holders]
    hopeless = hopeless.reshape(padded.shape)[1:-1, 1:-1, 1:-1]
    left_out = Counter[str]()
    for kind, count in enumerate(np.bincount(cells[hopeless]).tolist()):
        left_out[pieces[kind].name] += count
    cells[hopeless] = 1
    return +left_out


def _lowest_door(pieces: tuple[Piece, ...], cells: NDArray[np.int16]) -> Cell | None:
    doors = np.take([each.name.endswith("_door") for each in pieces], cells)
    return next(((x, y, z) for y, z, x in np.argwhere(doors)[:1].tolist()), None)
