"""Choosing a bot's next stint: where to stand, and what to dig and place from there."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from policies.skills.building.matter import SOLID
from policies.skills.building.routes import Routes
from policies.skills.building.yard import Mask, Yard
from policies.skills.primitives import Face

_REACH_BLOCKS = 4.2
"""The game's 4.5, less what a bot may stand off the middle of its cell."""
_EYE_BLOCKS = 1.62
_REACHED = [
    (x, y, z)
    for y, z, x in itertools.product(range(-3, 6), range(-4, 5), range(-4, 5))
    if math.hypot(*(max(0, abs(gap) - 0.5) for gap in (x, y + 0.5 - _EYE_BLOCKS, z)))
    <= _REACH_BLOCKS
]
_HALT_TICKS = 6
_GREED = 0.6
"""Below 1, a bot clears up near by before it leaves for richer places, and need not come back."""
_DIGGING_TICKS = 60
_DIGGING_SHARE = 0.01
"""Digging is slow, so a bot claims only this much more of it, and leaves the rest to others."""
_RIVALS = 24
_STANCES_AT_ONCE = 1_000


@dataclass(frozen=True)
class Stint:
    route: list[int]
    route_ticks: float
    way_out: set[int]
    digs: list[int]
    fills: list[tuple[int, Face]]
    """Bottom-up, each with the side on which its support lies."""

    @property
    def cells(self) -> list[int]:
        return self.digs + [cell for cell, _ in self.fills]


class Chooser:
    def __init__(
        self, yard: Yard, routes: Routes, stock: Mapping[str, int], scaffolds: int
    ) -> None:
        clearing_ticks = yard.clearing_ticks(yard.obstacles()).sum()
        self._digging_ticks = _DIGGING_TICKS + _DIGGING_SHARE * clearing_ticks
        self._yard, self._routes, self._stock, self._scaffolds = yard, routes, stock, scaffolds
        self._reached = np.array([x + z * yard.size[0] + y * yard.up for x, y, z in _REACHED])
        self._in_reach = set(self._reached.tolist())
        self._beneath = yard.lacking() & ~yard.attached & yard.staged

    def best(self, digging: Mask, filling: Mask, shunned: set[int]) -> Stint | None:
        """The most work for the walk."""
        yard, routes = self._yard, self._routes
        ready = digging | yard.supported(
            filling & ~(np.roll(self._beneath, yard.up) & yard.planned)
        )
        near = np.zeros_like(ready)
        near.put(np.flatnonzero(ready)[:, None] - self._reached, True, mode="clip")
        useful = np.flatnonzero(near[routes.cells] & np.isfinite(routes.ticks))
        useful = useful[np.argsort(routes.ticks[useful], kind="stable")]
        for first in range(0, len(useful), _STANCES_AT_ONCE):
            nodes = useful[first : first + _STANCES_AT_ONCE]
            if stint := self._best_of(nodes, digging, filling, shunned):
                return stint
        return None

    def ascent(self, feet: int, shunned: set[int]) -> Stint | None:
        """Raise a pillar to the level of the feet, if the way out is about to be too deep a drop.
        Otherwise it would hold a trench open through all the layers to come."""
        yard, routes = self._yard, self._routes
        level = routes.cells // yard.up == feet // yard.up
        nodes = np.flatnonzero(level & routes.aloft & np.isfinite(routes.ticks))
        for node in nodes[np.argsort(routes.ticks[nodes], kind="stable")[:_RIVALS]].tolist():
            if (stance := int(routes.cells[node])) not in shunned and (
                stint := self._work_out(stance, routes.ticks[node], [], yard.planned)
            ):
                return stint
        return None

    def _best_of(
        self, nodes: NDArray[np.intp], digging: Mask, filling: Mask, shunned: set[int]
    ) -> Stint | None:
        """Counting the open cells in reach bounds what a stance is worth, so few stances need to be
        worked out in full."""
        stances, ticks = self._routes.cells[nodes], self._routes.ticks[nodes]
        open_cells = (digging | filling).take(stances[:, None] + self._reached, mode="clip")
        # Work that takes no step is always done first.
        costs = np.where(ticks > 0, ticks + _HALT_TICKS, 1e-3)
        bounds = open_cells.sum(axis=1) ** _GREED / costs
        best, best_worth, rivals = None, 0.0, 0
        for n in np.argsort(-bounds, kind="stable").tolist():
            if bounds[n] <= best_worth or rivals == _RIVALS:
                break
            rivals += best is not None
            if (stance := int(stances[n])) not in shunned:
                cells = (stance + self._reached[open_cells[n]]).tolist()
                stint = self._work_out(stance, float(ticks[n]), cells, digging)
                if stint and (worth := len(stint.cells) ** _GREED / costs[n]) > best_worth:
                    best, best_worth = stint, worth
        return best

    def _work_out(self, stance: int, ticks: float, cells: list[int], digging: Mask) -> Stint | None:
        yard, routes = self._yard, self._routes
        route = routes.to(stance)
        rises = sum(b - a == yard.up for a, b in itertools.pairwise(route))
        if rises > self._scaffolds or not (path_out := routes.out_from(route)):
            return None
        way_out = routes.swept(path_out)
        cells = [cell for cell in cells if cell not in way_out]
        digs = [cell for cell in reversed(cells) if digging[cell] and cell not in route]
        if digs:
            ends = yard.dig_ticks[yard.blocks[digs]].cumsum()
            digs = digs[: max(1, int(ends.searchsorted(self._digging_ticks, "right")))]
        waiting = [cell for cell in cells if not digging[cell]]
        stock = Counter[str | None](self._stock)
        stock[None] = self._scaffolds - rises
        fills: dict[int, Face] = {}
        # Another pass takes the blocks whose support came after them.
        while True:
            count = len(fills)
            for cell in waiting:
                item = yard.blueprint.pieces[yard.plan[cell]].item
                if stock[item] > 0 and (side := self._support(cell, stance, fills, digging)):
                    fills[cell] = side
                    stock[item] -= 1
            if len(fills) == count:
                return Stint(route, ticks, way_out, digs, list(fills.items()))
            waiting = [cell for cell in waiting if cell not in fills]

    def _support(
        self, cell: int, stance: int, fills: dict[int, Face], digging: Mask
    ) -> Face | None:
        yard = self._yard
        if self._beneath[cell - yard.up] and cell - yard.up not in fills and yard.planned[cell]:
            return None
        piece = yard.blueprint.pieces[int(yard.plan[cell])]
        for side in piece.sides:
            other = cell + yard.steps[side]
            if other - stance not in self._in_reach or digging[other]:
                continue
            if other in fills:
                if not yard.attached[other]:
                    return side
            elif yard.matter[other] & SOLID and not (piece.attached and other in yard.scaffolds):
                return side
        return None
