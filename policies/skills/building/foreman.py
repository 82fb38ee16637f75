"""Which work a bot takes next: that of its own quadrants first, and then the others'."""

import itertools
import math
from collections.abc import Sequence, Set

import numpy as np

from policies.skills.building.builder import Builder
from policies.skills.building.routes import MAX_DROP_BLOCKS, WALK_TICKS, Routes
from policies.skills.building.stints import Chooser, Stint
from policies.skills.building.yard import MARGIN_BLOCKS, QUADRANTS, Mask, Yard
from policies.skills.job import Job

_NEAR_BLOCKS = 8, 20
_PLACING_TICKS = 2
_ROUNDS = [(0, 1, 3, 2), (1, 3, 2, 0), (3, 2, 0, 1), (2, 0, 1, 3)]
"""Orders in which each quadrant lies beside the one before."""


class Foreman:
    def __init__(self, jobs: Sequence[Job], yard: Yard) -> None:
        self._yard = yard
        self._quadrants = _share_out(jobs, yard)
        self._ascended: dict[int, int] = {}
        """The layer at which each bot last saw to its pillar."""

    def choose(
        self, builder: Builder, feet: int, scaffolds: int, working: Set[int]
    ) -> tuple[Routes, Stint | None]:
        """Work is looked for near by first, so that a turn costs no more in a large yard."""
        yard, me = self._yard, builder.number
        digging, filling = yard.openings(me)
        if yard.staged and yard.slabs[feet // yard.up] and filling.any():
            # A pillar that is not needed at this layer will be at the next.
            digging[[cell for cell, owner in yard.scaffolds.items() if owner == me]] = False
        stock = builder.job.bot.state.inventory
        stocked = [
            each.item in stock if each.item else scaffolds > 0 for each in yard.blueprint.pieces
        ]
        at = np.flatnonzero(filling)
        filling[at] = np.take(stocked, yard.plan[at])
        work = digging | filling
        ceiling = int(np.flatnonzero(work).max(initial=0))
        own = [cells for n in self._quadrants[me] if (cells := work & (yard.quadrant == n)).any()]
        if me not in yard.scaffolds.values() and (arrears := self._arrears(me, digging)).any():
            own.insert(0, arrears)

        def survey(within: Mask) -> tuple[Routes, Chooser]:
            routes = Routes(yard, me, feet, ceiling, within)
            return routes, Chooser(yard, routes, stock, scaffolds)

        for radius in (*_NEAR_BLOCKS, max(yard.size)):
            near = yard.around(feet, radius)
            whole = near.all() or not work.any()
            shares = [*own, work] if whole else own[:1] or [work]
            if not whole and not (shares[0] & near).any():
                continue
            routes, chooser = survey(near)
            if not (path_out := routes.out_from([feet])):
                return routes, None
            if self._is_outgrown(builder, path_out):
                farther, climber = survey(yard.around(feet, max(yard.size)))
                if stint := climber.ascent(feet, builder.shunned):
                    return farther, stint
            for share in shares:
                wanted = share & near
                if stint := chooser.best(digging & wanted, filling & wanted, builder.shunned):
                    break
            # What takes long to get to may be easier to get to from farther off.
            if whole or (stint and stint.route_ticks <= WALK_TICKS * radius):
                break
        late = stint and share is work and self._comes_too_late(me, stint, working)
        return routes, None if late else stint

    def _arrears(self, helper: int, digging: Mask) -> Mask:
        """The clearing in quadrants that have so much more of it than a bot's own as to be worth
        the walk there and back. Help comes cheapest now, while everyone is on the ground."""
        yard = self._yard
        digging = digging & yard.obstacles()
        ticks = yard.clearing_ticks(digging)
        walk_ticks = WALK_TICKS * (yard.blueprint.size[0] + yard.blueprint.size[2])
        behind = ticks > ticks[self._quadrants[helper]].sum() + walk_ticks
        return (
            np.asarray(digging & behind[yard.quadrant]) if behind.any() else np.zeros_like(digging)
        )

    def _is_outgrown(self, builder: Builder, path_out: list[int]) -> bool:
        """Whether a bot on a broad slab, with more to come, is as far above its pillar or the
        ground as it can drop. It is asked once for each layer."""
        yard = self._yard
        feet, level = path_out[0], path_out[0] // yard.up
        if self._ascended.get(builder.number) == level or not (
            yard.planned[feet - yard.up] and yard.slabs[level]
        ):
            return False
        off = next((cell for cell in path_out if not yard.planned[cell - yard.up]), feet)
        if level - off // yard.up < MAX_DROP_BLOCKS:
            return False
        self._ascended[builder.number] = level
        return True

    def _comes_too_late(self, helper: int, stint: Stint, working: Set[int]) -> bool:
        """Whether a quadrant's own bots will have finished it before a helper is there."""
        yard = self._yard
        quadrant = yard.quadrant[stint.cells[0]]
        owners = [bot for bot in working if bot != helper and quadrant in self._quadrants[bot]]
        placing_ticks = _PLACING_TICKS * (yard.lacking() & (yard.quadrant == quadrant)).sum()
        ticks = placing_ticks + yard.clearing_ticks(yard.obstacles())[quadrant]
        return bool(owners and stint.route_ticks > ticks)


def _share_out(jobs: Sequence[Job], yard: Yard) -> list[list[int]]:
    """Each bot's quadrants, so that the longest first walk is short."""
    width, _, depth = yard.blueprint.size
    x0, z0 = yard.low[0] + MARGIN_BLOCKS, yard.low[2] + MARGIN_BLOCKS
    middles = [
        (x0 + width * (1 + 2 * x) / 4, z0 + depth * (1 + 2 * z) / 4) for z in (0, 1) for x in (0, 1)
    ]
    owners = [jobs[n * min(len(jobs), QUADRANTS) // QUADRANTS].bot.state for n in range(QUADRANTS)]
    order = min(
        itertools.permutations(range(QUADRANTS)) if len(jobs) >= QUADRANTS else _ROUNDS,
        key=lambda order: sum(
            math.dist((at.x, at.z), middles[n]) ** 2 for at, n in zip(owners, order, strict=True)
        ),
    )
    if len(jobs) >= QUADRANTS:
        return [[order[n % QUADRANTS]] for n in range(len(jobs))]
    return [
        [q for n, q in enumerate(order) if n * len(jobs) // QUADRANTS == bot]
        for bot in range(len(jobs))
    ]
