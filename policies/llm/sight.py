"""The blocks that a bot can see from where it stands."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

SIGHT_BLOCKS = 16
_HALF = SIGHT_BLOCKS + 1
_SIDE = 2 * _HALF + 1
_NOTHING = (None, "air", "cave_air", "void_air")
_SAMPLES = 2 * SIGHT_BLOCKS

Indexes = NDArray[np.int32]


async def blocks_in_sight(bot: Bot) -> list[tuple[str, int, Cell]]:
    """Each kind, how many of it show a face to the bot, and the nearest of those; nearest first."""
    x, y, z = bot.state.cell
    eyes = np.array((x, y + 1, z))
    low = x - _HALF, y + 1 - _HALF, z - _HALF
    box = await bot.box(low, (_SIDE,) * 3)
    kinds = np.array([box.names.index(name) for name in box.names])[np.frombuffer(box.cells, "u2")]
    hides = np.array([not name or _is_opaque(bot, name) for name in box.names])[kinds]
    cells, offsets, lines = _sphere()
    clear = np.zeros((_SIDE,) * 3, bool)
    clear.flat[cells] = ~hides[lines].any(axis=1)
    # The box is wider than the sphere, so a roll takes nothing round its edge.
    seen = np.any([clear, *(np.roll(clear, n, axis) for axis in range(3) for n in (-1, 1))], axis=0)
    shown = np.flatnonzero(seen.flat[cells])
    found, firsts, counts = np.unique(kinds[cells[shown]], return_index=True, return_counts=True)
    return [
        (str(box.names[kind]), int(count), tuple((eyes + offsets[shown[first]]).tolist()))
        for first, kind, count in sorted(zip(firsts, found, counts, strict=True))
        if box.names[kind] not in _NOTHING
    ]


def _is_opaque(bot: Bot, name: str) -> bool:
    return name == "lava" or (bot.lore.blocks[name].solid and "glass" not in name)


@cache
def _sphere() -> tuple[Indexes, Indexes, Indexes]:
    """The box's cells within sight, nearest first: their indexes, their offsets from the eyes, and
    the indexes of the cells on the line to each, its own included."""
    offsets = np.indices((_SIDE,) * 3, np.int32).reshape(3, -1).T[:, [2, 0, 1]] - _HALF
    squares = (offsets**2).sum(axis=1)
    cells = np.argsort(squares, kind="stable")[: (squares <= SIGHT_BLOCKS**2).sum()]
    offsets = offsets[cells]
    shares = np.linspace(1 / _SAMPLES, 1, _SAMPLES, dtype=np.float32)[:, None]
    points = np.rint(offsets[:, None] * shares).astype(np.int32) + _HALF
    return cells.astype(np.int32), offsets, points @ np.array((1, _SIDE**2, _SIDE), np.int32)
