"""Assigning work to a bot: from its own quadrants first, and then from the other bots'."""

import itertools
import math
from collections.abc import Sequence, Set

import numpy as np

from policies.skills.building.build_site import MARGIN_BLOCKS, QUADRANTS, BuildSite, Mask
from policies.skills.building.builder import Builder
from policies.skills.building.site_routes import MAX_DROP_BLOCKS, WALK_TICKS, Routes
from policies.skills.building.work_planner import WorkItem, WorkPlanner
from policies.skills.context import SkillContext

_NEAR_BLOCKS = 8, 20
_PLACING_TICKS = 2
_CYCLES = [(0, 1, 3, 2), (1, 3, 2, 0), (3, 2, 0, 1), (2, 0, 1, 3)]
"""The orders of the quadrants in which each is adjacent to the one before."""


class WorkAssigner:
    def __init__(self, members: Sequence[SkillContext], site: BuildSite) -> None:
        self._site = site
        self._quadrants = _assign_quadrants(members, site)
        self._ascended: dict[int, int] = {}
        """The layer at which each bot last checked whether to raise its pillar."""

    def first_quadrant(self, builder: Builder) -> int:
        return self._quadrants[builder.number][0]

    def choose(
        self, builder: Builder, feet: int, scaffolds: int, working: Set[int]
    ) -> tuple[Routes, WorkItem | None]:
        """Nearby work is searched first, so that choosing costs no more on a large site."""
        site, me = self._site, builder.number
        digging, filling = site.openings(me)
        if site.in_order and site.wide_layers[feet // site.up] and filling.any():
            # A pillar that is not needed at this layer will be at the next.
            digging[[cell for cell, owner in site.scaffolds.items() if owner == me]] = False
        stock = builder.ctx.bot.state.inventory
        stocked = [
            builder.has_all_for(it) if it.item else scaffolds > 0 for it in site.blueprint.pieces
        ]
        at = np.flatnonzero(filling)
        filling[at] = np.take(stocked, site.plan[at])
        work = digging | filling
        ceiling = int(np.flatnonzero(work).max(initial=0))
        own = [cells for n in self._quadrants[me] if (cells := work & (site.quadrant == n)).any()]
        if me not in site.scaffolds.values() and (backlog := self._backlog(me, digging)).any():
            own.insert(0, backlog)

        def search(within: Mask) -> tuple[Routes, WorkPlanner]:
            routes = Routes(site, me, feet, ceiling, within)
            return routes, WorkPlanner(site, routes, stock, scaffolds)

        for radius in (*_NEAR_BLOCKS, max(site.size)):
            near = site.around(feet, radius)
            whole = near.all() or not work.any()
            shares = [*own, work] if whole else own[:1] or [work]
            if not whole and not (shares[0] & near).any():
                continue
            routes, planner = search(near)
            if not (path_out := routes.out_from([feet])):
                return routes, None
            if self._needs_higher_pillar(builder, path_out):
                wide_routes, wide_planner = search(site.around(feet, max(site.size)))
                if work_item := wide_planner.raise_pillar(feet, builder.excluded):
                    return wide_routes, work_item
            for share in shares:
                wanted = share & near
                if work_item := planner.best(digging & wanted, filling & wanted, builder.excluded):
                    break
            # A cell that takes long to reach may be quicker to reach from outside this radius.
            if whole or (work_item and work_item.route_ticks <= WALK_TICKS * radius):
                break
        late = work_item and share is work and self._comes_too_late(me, work_item, working)
        return routes, None if late else work_item

    def _backlog(self, helper: int, digging: Mask) -> Mask:
        """The cells to clear in quadrants that are so far behind the bot's own that helping is
        worth the walk there and back. Helping is cheapest now, while every bot is on the ground."""
        site = self._site
        digging = digging & site.obstacles()
        ticks = site.clearing_ticks(digging)
        walk_ticks = WALK_TICKS * (site.blueprint.size[0] + site.blueprint.size[2])
        behind = ticks > ticks[self._quadrants[helper]].sum() + walk_ticks
        return (
            np.asarray(digging & behind[site.quadrant]) if behind.any() else np.zeros_like(digging)
        )

    def _needs_higher_pillar(self, builder: Builder, path_out: list[int]) -> bool:
        """Whether a bot on a wide layer, with another to come, is as high above its pillar or the
        ground as it can safely drop. It is checked once per layer."""
        site = self._site
        feet, level = path_out[0], path_out[0] // site.up
        if self._ascended.get(builder.number) == level or not (
            site.planned[feet - site.up] and site.wide_layers[level]
        ):
            return False
        off = next((cell for cell in path_out if not site.planned[cell - site.up]), feet)
        if level - off // site.up < MAX_DROP_BLOCKS:
            return False
        self._ascended[builder.number] = level
        return True

    def _comes_too_late(self, helper: int, work_item: WorkItem, working: Set[int]) -> bool:
        """Whether a quadrant's own bots will have finished it before a helper is there."""
        site = self._site
        quadrant = site.quadrant[work_item.cells[0]]
        owners = [bot for bot in working if bot != helper and quadrant in self._quadrants[bot]]
        placing_ticks = _PLACING_TICKS * (site.lacking() & (site.quadrant == quadrant)).sum()
        ticks = placing_ticks + site.clearing_ticks(site.obstacles())[quadrant]
        return bool(owners and work_item.route_ticks > ticks)


def _assign_quadrants(members: Sequence[SkillContext], site: BuildSite) -> list[list[int]]:
    """Each bot's quadrants, so that the longest first walk is short."""
    width, _, depth = site.blueprint.size
    x0, z0 = site.low[0] + MARGIN_BLOCKS, site.low[2] + MARGIN_BLOCKS
    middles = [
        (x0 + width * (1 + 2 * x) / 4, z0 + depth * (1 + 2 * z) / 4) for z in (0, 1) for x in (0, 1)
    ]
    owners = [
        members[n * min(len(members), QUADRANTS) // QUADRANTS].bot.state for n in range(QUADRANTS)
    ]
    order = min(
        itertools.permutations(range(QUADRANTS)) if len(members) >= QUADRANTS else _CYCLES,
        key=lambda order: sum(
            math.dist((at.x, at.z), middles[n]) ** 2 for at, n in zip(owners, order, strict=True)
        ),
    )
    if len(members) >= QUADRANTS:
        return [[order[n % QUADRANTS]] for n in range(len(members))]
    return [
        [q for n, q in enumerate(order) if n * len(members) // QUADRANTS == bot]
        for bot in range(len(members))
    ]
