"""Planning a bot's next work item: where to stand, and what to dig and place from there."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from policies.skills.building.block_flags import CLICKABLE
from policies.skills.building.build_site import BuildSite, Mask
from policies.skills.building.site_routes import Routes
from policies.skills.primitives import Face

_REACH_BLOCKS = 4.2
"""The game's reach of 4.5, less the distance that a bot may stand from its cell's centre."""
_EYE_BLOCKS = 1.62
_REACHED = [
    (x, y, z)
    for y, z, x in itertools.product(range(-3, 6), range(-4, 5), range(-4, 5))
    if math.hypot(*(max(0, abs(gap) - 0.5) for gap in (x, y + 0.5 - _EYE_BLOCKS, z)))
    <= _REACH_BLOCKS
]
_STOP_TICKS = 6
_WORK_EXPONENT = 0.6
"""Exponent on the amount of work. Below 1, a bot finishes nearby cells before it moves on."""
_DIGGING_TICKS = 60
_DIGGING_SHARE = 0.01
"""Digging is slow, so a bot claims only `_DIGGING_TICKS` plus this share of what is left."""
_CANDIDATES = 24
_STANCES_AT_ONCE = 1_000


@dataclass(frozen=True)
class WorkItem:
    route: list[int]
    route_ticks: float
    escape_path: set[int]
    digs: list[int]
    fills: list[tuple[int, Face]]
    """The cells to fill, bottom-up, each with the side on which its support lies."""

    @property
    def cells(self) -> list[int]:
        return self.digs + [cell for cell, _ in self.fills]


class WorkPlanner:
    def __init__(
        self, site: BuildSite, routes: Routes, stock: Mapping[str, int], scaffolds: int
    ) -> None:
        clearing_ticks = site.clearing_ticks(site.obstacles()).sum()
        self._digging_ticks = _DIGGING_TICKS + _DIGGING_SHARE * clearing_ticks
        self._site, self._routes, self._stock, self._scaffolds = site, routes, stock, scaffolds
        self._reached = np.array([x + z * site.size[0] + y * site.up for x, y, z in _REACHED])
        self._in_reach = set(self._reached.tolist())
        self._beneath = site.lacking() & ~site.attached & site.in_order

    def best(self, digging: Mask, filling: Mask, excluded: set[int]) -> WorkItem | None:
        """The work item that gives the most work for its walking time."""
        site, routes = self._site, self._routes
        ready = digging | site.supported(
            filling & ~(np.roll(self._beneath, site.up) & site.planned)
        )
        near = np.zeros_like(ready)
        near.put(np.flatnonzero(ready)[:, None] - self._reached, True, mode="clip")
        useful = np.flatnonzero(near[routes.cells] & np.isfinite(routes.ticks))
        useful = useful[np.argsort(routes.ticks[useful], kind="stable")]
        for first in range(0, len(useful), _STANCES_AT_ONCE):
            nodes = useful[first : first + _STANCES_AT_ONCE]
            if work := self._best_of(nodes, digging, filling, excluded):
                return work
        return None

    def raise_pillar(self, feet: int, excluded: set[int]) -> WorkItem | None:
        """A work item that raises a pillar to the feet's level, before the way out is too deep a
        drop. Otherwise the escape path would keep a trench open through all later layers."""
        site, routes = self._site, self._routes
        level = routes.cells // site.up == feet // site.up
        nodes = np.flatnonzero(level & routes.on_new_pillar & np.isfinite(routes.ticks))
        for node in nodes[np.argsort(routes.ticks[nodes], kind="stable")[:_CANDIDATES]].tolist():
            if (stance := int(routes.cells[node])) not in excluded and (
                work := self._plan_at(stance, routes.ticks[node], [], site.planned)
            ):
                return work
        return None

    def _best_of(
        self, nodes: NDArray[np.intp], digging: Mask, filling: Mask, excluded: set[int]
    ) -> WorkItem | None:
        """Branch and bound: the open cells in reach bound a position's score, so few positions need
        a full plan."""
        stances, ticks = self._routes.cells[nodes], self._routes.ticks[nodes]
        open_cells = (digging | filling).take(stances[:, None] + self._reached, mode="clip")
        # Work that needs no walking is always done first.
        costs = np.where(ticks > 0, ticks + _STOP_TICKS, 1e-3)
        bounds = open_cells.sum(axis=1) ** _WORK_EXPONENT / costs
        best, best_score, candidates = None, 0.0, 0
        for n in np.argsort(-bounds, kind="stable").tolist():
            if bounds[n] <= best_score or candidates == _CANDIDATES:
                break
            candidates += best is not None
            if (stance := int(stances[n])) not in excluded:
                cells = (stance + self._reached[open_cells[n]]).tolist()
                work = self._plan_at(stance, float(ticks[n]), cells, digging)
                if work and (score := len(work.cells) ** _WORK_EXPONENT / costs[n]) > best_score:
                    best, best_score = work, score
        return best

    def _plan_at(
        self, stance: int, ticks: float, cells: list[int], digging: Mask
    ) -> WorkItem | None:
        site, routes = self._site, self._routes
        route = routes.to(stance)
        rises = sum(b - a == site.up for a, b in itertools.pairwise(route))
        if rises > self._scaffolds or not (path_out := routes.out_from(route)):
            return None
        escape_path = routes.swept(path_out)
        cells = [cell for cell in cells if cell not in escape_path]
        digs = [cell for cell in reversed(cells) if digging[cell] and cell not in route]
        if digs:
            ends = site.dig_ticks[site.blocks[digs]].cumsum()
            digs = digs[: max(1, int(ends.searchsorted(self._digging_ticks, "right")))]
        waiting = [cell for cell in cells if not digging[cell]]
        stock = Counter[str | None](self._stock)
        stock[None] = self._scaffolds - rises
        fills: dict[int, Face] = {}
        # Another pass takes the blocks whose support came after them.
        while True:
            count = len(fills)
            for cell in waiting:
                piece = site.blueprint.pieces[site.plan[cell]]
                if stock[piece.item] > 0 and (side := self._support(cell, stance, fills, digging)):
                    fills[cell] = side
                    for item in (piece.item, *piece.extras):
                        stock[item] -= 1
            if len(fills) == count:
                return WorkItem(route, ticks, escape_path, digs, list(fills.items()))
            waiting = [cell for cell in waiting if cell not in fills]

    def _support(
        self, cell: int, stance: int, fills: dict[int, Face], digging: Mask
    ) -> Face | None:
        site = self._site
        if self._beneath[cell - site.up] and cell - site.up not in fills and site.planned[cell]:
            return None
        piece = site.blueprint.pieces[int(site.plan[cell])]
        for side in site.sides_of(cell):
            other = cell + site.steps[side]
            if other - stance not in self._in_reach or digging[other]:
                continue
            if other in fills:
                if not site.attached[other]:
                    return side
            elif site.flags[other] & CLICKABLE and not (piece.attached and other in site.scaffolds):
                return side
        return None
