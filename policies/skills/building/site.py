"""Finding solid ground for a structure, wherever the bot is: aloft, underground or afloat."""

import itertools
import math
from collections.abc import AsyncIterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from biome.columns import MIN_Y
from policies.skills.building.matter import GROUND, SOLID, VACANT, WET, WILD, Glossary
from policies.skills.job import SkillError
from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

SEARCH_BLOCKS = 64
END_Y = 320
_STRIDE_BLOCKS = 4
_SHIFT_BLOCKS = 12
_RELIEF_BLOCKS = 8
_PLACES_TRIED = 8
# What each is worth, in blocks of walking.
_DIGGING = 4.0
_GAP = 1.0
_WATER = 6.0


async def find_site(bot: Bot, glossary: Glossary, size: Cell) -> Cell:
    """The least corner of the place near the bot that takes the least clearing. It is on the
    surface, mostly on dry ground, and has nothing in it that anyone has built."""
    width, height, depth = size
    tried: list[Cell] = []
    async for x, y, z in _dry_places(bot, glossary):
        if any(math.hypot(x - other[0], z - other[2]) < 2 * _SHIFT_BLOCKS for other in tried):
            continue
        low = x - width // 2 - _SHIFT_BLOCKS, y - _RELIEF_BLOCKS, z - depth // 2 - _SHIFT_BLOCKS
        span = width + 2 * _SHIFT_BLOCKS, height + 2 * _RELIEF_BLOCKS, depth + 2 * _SHIFT_BLOCKS
        costs = _costs(glossary.matter[await glossary.read(bot, low, span)], size)
        costs[max(0, END_Y - height - low[1]) :] = np.inf
        if np.isfinite(costs.min()):
            dy, dz, dx = np.unravel_index(costs.argmin(), costs.shape)
            return low[0] + int(dx), low[1] + 1 + int(dy), low[2] + int(dz)
        tried.append((x, y, z))
        if len(tried) == _PLACES_TRIED:
            break
    raise SkillError(
        f"found no free, dry ground for {width}×{depth} blocks within {SEARCH_BLOCKS} blocks; "
        "go elsewhere, or give x, y and z"
    )


async def _dry_places(bot: Bot, glossary: Glossary) -> AsyncIterator[Cell]:
    """Cells just above the topmost ground, nearest first."""
    x0, _, z0 = bot.state.cell
    steps = range(-SEARCH_BLOCKS, SEARCH_BLOCKS + 1, _STRIDE_BLOCKS)
    for dx, dz in sorted(itertools.product(steps, steps), key=lambda step: math.hypot(*step)):
        if math.hypot(dx, dz) > SEARCH_BLOCKS:
            return
        x, z = x0 + dx, z0 + dz
        column = glossary.matter[await glossary.read(bot, (x, MIN_Y, z), (1, END_Y - MIN_Y, 1))]
        tops = np.flatnonzero(column & (GROUND | WET))
        if len(tops) and column.flat[tops[-1]] & GROUND:
            yield x, MIN_Y + int(tops[-1]) + 1, z


def _costs(matter: NDArray[np.uint8], size: Cell) -> NDArray[np.float64]:
    """For each corner of the box, from the second layer up."""
    width, height, depth = size

    def in_footprint(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
        rows = sliding_window_view(cells, width, axis=2).sum(axis=-1)
        return np.asarray(sliding_window_view(rows, depth, axis=1).sum(axis=-1))

    def in_box(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
        running = in_footprint(cells).cumsum(axis=0)
        return np.asarray(running[height:] - running[:-height])

    def beneath(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
        return in_footprint(cells)[:-height]

    resting = beneath(matter & GROUND > 0)
    wet = matter & WET > 0
    costs = (
        _DIGGING * in_box(matter & SOLID > 0)
        + _GAP * (in_box(matter & (SOLID | VACANT) == 0) + width * depth - resting)
        + _WATER * (in_box(wet) + beneath(wet))
    )
    shifts = np.arange(-_SHIFT_BLOCKS, _SHIFT_BLOCKS + 1)
    costs += np.hypot(shifts[:, None], shifts)
    built = in_box(matter & WILD == 0) + beneath(matter & (WILD | GROUND) == 0)
    # A cave has ground above it.
    covered = np.maximum.accumulate((matter & GROUND > 0)[::-1], axis=0)[::-1]
    buried = in_footprint(covered)[height:] > width * depth // 2
    return np.where((built > 0) | buried | (2 * resting < width * depth), np.inf, costs)
