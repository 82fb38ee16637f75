"""Searching for solid ground to build on, even if the bot is in the air, in a cave or at sea."""

import itertools
import math
from collections.abc import AsyncIterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from biome.columns import MIN_Y
from policies.skills.building.block_flags import (
    GROUND,
    NATURAL,
    SOLID,
    WET,
    BlockPalette,
)
from policies.skills.context import SkillError
from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

SEARCH_BLOCKS = 64
END_Y = 320
_STRIDE_BLOCKS = 4
_SHIFT_BLOCKS = 32
_RELIEF_BLOCKS = 8
_PLACES_TRIED = 8
_SURVEYED_PLACES = 45
# Ticks that are lost to a gap in the ground, a deeper one, water, and getting to a block to dig.
_GAP_TICKS = 2
_DROP_TICKS = 20
_WATER_TICKS = 40
_REACHING_TICKS = 2
_WALKING_TICKS = 8
"""For a block of rough ground."""


async def find_site(bot: Bot, palette: BlockPalette, size: Cell, bots: int) -> Cell:
    """The lowest corner of the place that the bots reach and clear soonest. It is on the
    surface, mostly on dry ground, and holds nothing that a player has built."""
    width, height, depth = size
    tried: list[Cell] = []
    async for x, y, z in _out_of_pits(_dry_places(bot, palette)):
        if any(math.hypot(x - other[0], z - other[2]) < _SHIFT_BLOCKS for other in tried):
            continue
        low = x - width // 2 - _SHIFT_BLOCKS, y - _RELIEF_BLOCKS, z - depth // 2 - _SHIFT_BLOCKS
        span = width + 2 * _SHIFT_BLOCKS, height + 2 * _RELIEF_BLOCKS, depth + 2 * _SHIFT_BLOCKS
        blocks = await palette.read(bot, low, span)
        shifts = np.arange(-_SHIFT_BLOCKS, _SHIFT_BLOCKS + 1)
        costs = _clearing_ticks(palette.flags[blocks], palette.dig_ticks[blocks], size) / bots
        costs += _WALKING_TICKS * np.hypot(shifts[:, None], shifts)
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


async def _out_of_pits(places: AsyncIterator[Cell]) -> AsyncIterator[Cell]:
    """The floor of a ravine or a quarry has the sky above it too."""
    first = [place for _ in range(_SURVEYED_PLACES) if (place := await anext(places, None))]
    lowest = np.median([y for _, y, _ in first] or [0]) - _RELIEF_BLOCKS
    for place in first:
        if place[1] >= lowest:
            yield place
    async for place in places:
        yield place


async def _dry_places(bot: Bot, palette: BlockPalette) -> AsyncIterator[Cell]:
    """Cells just above the topmost ground, nearest first."""
    x0, _, z0 = bot.state.cell
    steps = range(-SEARCH_BLOCKS, SEARCH_BLOCKS + 1, _STRIDE_BLOCKS)
    for dx, dz in sorted(itertools.product(steps, steps), key=lambda step: math.hypot(*step)):
        if math.hypot(dx, dz) > SEARCH_BLOCKS:
            return
        x, z = x0 + dx, z0 + dz
        column = palette.flags[await palette.read(bot, (x, MIN_Y, z), (1, END_Y - MIN_Y, 1))]
        tops = np.flatnonzero(column & (GROUND | WET))
        if len(tops) and column.flat[tops[-1]] & GROUND:
            yield x, MIN_Y + int(tops[-1]) + 1, z


def _clearing_ticks(
    flags: NDArray[np.uint8], dig_ticks: NDArray[np.int64], size: Cell
) -> NDArray[np.float64]:
    """The extra time of building at each possible corner in the box, from its second layer up."""
    width, height, depth = size

    def in_footprint(cells: NDArray[Any]) -> NDArray[np.int64]:
        sums = np.pad(cells, ((0, 0), (1, 0), (1, 0))).cumsum(axis=1).cumsum(axis=2)
        rows = sums[:, :, width:] - sums[:, :, :-width]
        return np.asarray(rows[:, depth:] - rows[:, :-depth])

    def in_box(cells: NDArray[Any]) -> NDArray[np.int64]:
        running = in_footprint(cells).cumsum(axis=0)
        return np.asarray(running[height:] - running[:-height])

    def beneath(cells: NDArray[np.bool_]) -> NDArray[np.int64]:
        return in_footprint(cells)[:-height]

    resting = beneath(flags & GROUND > 0)
    wet, hollow = flags & WET > 0, flags & SOLID == 0
    costs = (
        in_box(dig_ticks + _REACHING_TICKS * (flags & SOLID > 0))
        + _GAP_TICKS * (width * depth - resting)
        + _DROP_TICKS * beneath(hollow & np.roll(hollow, 1, axis=0))
        + _WATER_TICKS * (in_box(wet) + beneath(wet))
    )
    built = in_box(flags & NATURAL == 0) + beneath(flags & (NATURAL | GROUND) == 0)
    # A cave has ground above it.
    covered = np.maximum.accumulate((flags & GROUND > 0)[::-1], axis=0)[::-1]
    buried = in_footprint(covered)[height:] > width * depth // 2
    return np.where((built > 0) | buried | (2 * resting < width * depth), np.inf, costs)
