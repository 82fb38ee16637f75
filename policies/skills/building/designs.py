"""The built-in structures. Each fills its box exactly, and has its door to the north."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from policies.skills.building.blueprint import EMPTY, UNTOUCHED, Blueprint, Piece
from policies.skills.building.placing_clicks import piece_of

Cells = NDArray[np.int16]
Size = tuple[int, int, int]

AIR, WALL, BASE, ROOF, WINDOW, DOOR, DOOR_TOP = range(1, 8)
_GLASS = re.compile(r".*glass(_pane)?")
_ROOM_LAYERS = 4
"""A room's height: a floor, two layers to walk in, and a lintel."""


def _shell(cells: Cells, block: int = WALL) -> None:
    cells[:, [0, -1], :] = cells[:, :, [0, -1]] = block


def _walls(layer: Cells) -> Iterator[tuple[Cells, NDArray[np.intp]]]:
    """Each side of a layer, with its cells' distances from the nearer corner."""
    for wall in (layer[0], layer[-1], layer[:, 0], layer[:, -1]):
        yield wall, np.minimum(np.arange(len(wall)), np.arange(len(wall))[::-1])


def _room(cells: Cells, door_width: int = 1, door_height: int = 2) -> None:
    """A floor, walls with windows at eye level on every storey, and a doorway."""
    height, _, width = cells.shape
    _shell(cells)
    cells[0] = BASE
    for y in range(2, height - 1, _ROOM_LAYERS):
        for wall, inward in _walls(cells[y]):
            wall[inward % 3 == 2] = WINDOW
    _doorway(cells, door_width + (width - door_width) % 2, door_height)


def _doorway(cells: Cells, width: int, height: int) -> None:
    left = (cells.shape[2] - width) // 2
    cells[1 : 1 + height, 0, left - 1 : left + width + 1] = WALL
    cells[1 : 1 + height, 0, left : left + width] = AIR


def _battlements(layer: Cells, block: int) -> None:
    for wall, inward in _walls(layer):
        wall[:] = np.where(inward % 2, AIR, block)


def _house(cells: Cells) -> None:
    height, depth, width = cells.shape
    eaves = max(_ROOM_LAYERS, height - (min(width, depth) + 1) // 2)
    _room(cells[:eaves])
    cells[:eaves, :: depth - 1, :: width - 1] = BASE
    for step, layer in enumerate(cells[eaves:]):
        course = layer[step : depth - step, step : width - step]
        course[:] = ROOF
        # Each course is two wide, so that it rests on the one below.
        if eaves + step < height - 1:
            course[2:-2, 2:-2] = AIR


def _with_door(draw: Callable[[Cells], None]) -> Callable[[Cells], None]:
    def drawn(cells: Cells) -> None:
        draw(cells)
        doorway = (cells[1:3, 0] == AIR).all(axis=0)
        cells[1, 0, doorway], cells[2, 0, doorway] = DOOR, DOOR_TOP

    return drawn


def _barn(cells: Cells) -> None:
    height, _, width = cells.shape
    eaves = max(_ROOM_LAYERS + 1, height - (width + 1) // 2)
    _room(cells[:eaves], door_width=3 if width > 6 else 1, door_height=3)
    for step, layer in enumerate(cells[eaves:]):
        course = layer[:, step : width - step]
        course[:] = ROOF
        if eaves + step < height - 1:
            course[:, 2:-2] = AIR
            course[[0, -1], 2:-2] = WALL


def _tower(cells: Cells) -> None:
    _room(cells[:-2])
    cells[-2] = ROOF
    _battlements(cells[-1], WALL)


def _castle(cells: Cells) -> None:
    height, depth, width = cells.shape
    parapet = max(_ROOM_LAYERS, height * 3 // 5)
    _shell(cells[:parapet])
    _battlements(cells[parapet], WALL)
    side = 5 if min(width, depth) >= 15 else 3
    for rows in (slice(side), slice(-side, None)):
        for columns in (slice(side), slice(-side, None)):
            turret = cells[:, rows, columns]
            _shell(turret[:-2])
            turret[-4, side // 2, [0, -1]] = turret[-4, [0, -1], side // 2] = WINDOW
            turret[-2] = ROOF
            _battlements(turret[-1], WALL)
            turret[1:3, 0 if rows.start else -1, side // 2] = AIR
    cells[0] = BASE
    _doorway(cells, 2 + width % 2 if width > 9 else 1, min(3, parapet - 2))


def _modern(cells: Cells) -> None:
    """Flat roofs and bands of glass. Each storey is set back from the one below."""
    height, depth, width = cells.shape
    storeys = (height - 1) // _ROOM_LAYERS
    floors = np.linspace(0, height - 1, storeys + 1).astype(int)
    cells[0] = BASE
    for n in range(storeys):
        front = (depth - 3) * n // (storeys + 1)
        storey = cells[floors[n] + 1 : floors[n + 1] + 1, front:]
        _shell(storey)
        storey[1:-1, [0, -1], 1:-1] = storey[1:-2, 1:-1, [0, -1]] = WINDOW
        storey[-1] = ROOF
        _doorway(cells[floors[n] :, front:], 2 - width % 2, 2)


def _solid(cells: Cells) -> None:
    cells[:] = WALL


def _walled(cells: Cells) -> None:
    cells[:] = WALL
    cells[0] = BASE


class Design(NamedTuple):
    draw: Callable[[Cells], None]
    default_size: Size
    min_size: Size
    """Both are (width, height, depth)."""
    blocks: tuple[str, ...]


DESIGNS = {
    "house": Design(_with_door(_house), (9, 8, 9), (3, 5, 3), ("oak_planks", "cobblestone")),
    "tower": Design(_tower, (5, 14, 5), (3, 6, 3), ("cobblestone",)),
    "castle": Design(_castle, (15, 11, 15), (9, 6, 9), ("cobblestone",)),
    "barn": Design(_barn, (9, 9, 13), (3, 6, 3), ("oak_planks", "cobblestone")),
    "modern": Design(_modern, (11, 9, 9), (3, 5, 3), ("quartz_block", "smooth_stone", "glass")),
    "wall": Design(_walled, (9, 3, 1), (1, 1, 1), ("cobblestone",)),
    "platform": Design(_solid, (7, 1, 7), (1, 1, 1), ("oak_planks",)),
    "box": Design(_solid, (4, 4, 4), (1, 1, 1), ("oak_planks",)),
}


def draw(name: str, blocks: Sequence[str], size: Size) -> Blueprint:
    """Glass makes the windows. The other blocks are, in order, for walls, base and roof."""
    glass = [block for block in blocks if _GLASS.fullmatch(block)]
    plain = [block for block in blocks if block not in glass] or glass
    wall, base, roof = plain[0], plain[min(1, len(plain) - 1)], plain[min(2, len(plain) - 1)]
    width, height, depth = size
    cells = np.full((height, depth, width), AIR, np.int16)
    DESIGNS[name].draw(cells)
    pieces = [Piece(block, block) for block in (wall, base, roof, *(glass or plain)[:1])]
    if not glass:
        cells[cells == WINDOW] = AIR
    wood = next((it.removesuffix("_planks") for it in plain if it.endswith("_planks")), "oak")
    shut = {"facing": "south", "open": "false"}
    pieces += [piece_of(f"{wood}_door", shut | {"half": half}) for half in ("lower", "upper")]
    doorway = np.flatnonzero(np.isin(cells[1:3, 0], (AIR, DOOR, DOOR_TOP)).sum(axis=0) == 2)
    door = (int(doorway[len(doorway) // 2]), 1, 0) if len(doorway) else None
    return Blueprint((UNTOUCHED, EMPTY, *pieces), cells, door=door)
