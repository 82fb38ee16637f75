"""The long view: which biomes to take and in what order, on a coarse chart of all within reach."""

import math
from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from policies.novelty import novel_bits
from policies.route.frame import Frame, Points, blocks_between
from policies.route.lattice import Surveyor
from policies.route.search import ANY_TURN, Effort, Labels, search
from policies.route.tour import Tour

LONGEST_LOOK_S = 1200.0
"""A longer budget is planned in parts, which bounds the time and the memory of a plan."""
REACH_SHARE = 0.46
"""A tour winds, so it stays within about this share of the distance of a straight run."""
LEAST_REACH_BLOCKS = 500
NODES_ACROSS = 140
DETAILED_S = 600.0
"""A chart for less time has somewhat fewer nodes."""
SKETCH = 0.7
"""The share of the nodes, each way, on a chart whose tour is only for comparison."""
OVERRUN = 1.06
"""Tours run so far past the deadline, because the bot may be early."""
WIDE = Effort(labels_per_node=6, slack_s=230, turn=1)
CLOSE = Effort(labels_per_node=20, slack_s=160, turn=1)
CORRIDOR_BLOCKS = 160
RAREST_PRICE_S = 20.0
_LAST_ROUNDS = 4
_RAMBLE_MEMORY = 64


class Chart:
    """Everything within reach of one point."""

    def __init__(self, surveyor: Surveyor, here: Points, left_s: float, detail: float = 1) -> None:
        self.here = here
        self.deadline_s = min(left_s, LONGEST_LOOK_S)
        straight_blocks = self.deadline_s * surveyor.model.brisk_blocks_per_s
        reach_blocks = LEAST_REACH_BLOCKS + straight_blocks * REACH_SHARE
        across = NODES_ACROSS * detail * math.sqrt(np.clip(left_s / DETAILED_S, 0.6, 1))
        frame = self.frame = _frame(surveyor.atlas, here, reach_blocks, across)
        self._lattice = surveyor.lattice(frame)
        self._starts = self._lattice.starts(here)
        nodes = frame.width * frame.height
        self._everywhere = np.ones(nodes, np.bool_)
        counts = np.bincount(self._lattice.biomes.ravel(), minlength=UNKNOWN + 1)
        rarity = 1 - np.log1p(counts) / math.log1p(nodes)
        self._prices_s = (RAREST_PRICE_S * rarity).astype(np.float32)

    def set_out_from(self, points: Points, seconds: NDArray[np.float64]) -> dict[int, int]:
        """Let tours begin at any of these points, at its time. Gives each first node's point."""
        nodes, step_s = self._lattice.nearest(points)
        seconds = seconds + step_s
        # Of the points at one node, the soonest is written last.
        order = np.argsort(-seconds)[np.isinf(seconds).sum() :]
        self._starts = dict(zip(nodes[order].tolist(), seconds[order].tolist(), strict=True))
        return dict(zip(nodes[order].tolist(), order.tolist(), strict=True))

    def walks(self) -> Labels | None:
        """The quickest walk to each node."""
        if not self._starts:
            return None
        lattice, effort = self._lattice, Effort(labels_per_node=1, slack_s=np.inf, turn=ANY_TURN)
        (labels,) = search(lattice, self._everywhere, self._starts, 0, self._prices_s, 1, effort)
        return labels

    def best_tour(self, visited: Set[int], earlier: Tour | None = None) -> Tour | None:
        """Search the whole chart, then harder near that tour and an earlier one."""
        wanted = novel_bits(visited)
        if not (tours := self._tours(wanted, self._everywhere, WIDE)):
            return None
        paths = [tour.points for tour in (*tours, earlier) if tour]
        near = self.frame.corridor(np.concatenate(paths), CORRIDOR_BLOCKS)
        tours += self._tours(wanted, near, CLOSE)
        return max(
            tours, key=lambda tour: (tour.expected_gains(self.deadline_s), -tour.seconds[-1])
        )

    def ramble(self, trail: Points) -> Tour | None:
        """The way to the place farthest from the trail, for when there is nothing to gain."""
        if (labels := self.walks()) is None:
            return None
        points = self.frame.points(labels["node"])
        passed = trail[:: -math.ceil(len(trail) / _RAMBLE_MEMORY)]
        blocks = np.min([blocks_between(points, point) for point in passed], axis=0)
        return Tour.ending_at(int(blocks.argmax()), [labels], self.frame)

    def _tours(self, wanted: int, is_open: NDArray[np.bool_], effort: Effort) -> list[Tour]:
        """The soonest walk with the most gains, and those with slightly fewer."""
        lattice, horizon_s = self._lattice, self.deadline_s * OVERRUN
        rounds = search(lattice, is_open, self._starts, wanted, self._prices_s, horizon_s, effort)
        return [
            Tour.ending_at(int(rounds[gains]["seconds"].argmin()), rounds[: gains + 1], self.frame)
            for gains in range(1, len(rounds))[-_LAST_ROUNDS:]
        ]


def count_in_budget(surveyor: Surveyor, here: Points, visited: Set[int], budget_s: float) -> int:
    """The biomes in hand after the best tours found, end to end, if the model were exact."""
    while budget_s > 0 and (tour := Chart(surveyor, here, budget_s).best_tour(visited)):
        visited = {*visited, *tour.gains(budget_s)}
        if budget_s <= LONGEST_LOOK_S:
            break
        here, budget_s = tour.points[-1], budget_s - float(tour.seconds[-1])
    return len(visited)


def _frame(atlas: Atlas, here: Points, reach_blocks: float, nodes_across: float) -> Frame:
    """Cropped to the known cells, so that a small world gets a fine chart."""
    cells = Frame.covering(here[None], reach_blocks, stride=1)
    is_known = atlas.surface(*cells.window) != UNKNOWN
    is_known[*cells.squares(here)[::-1]] = True
    rows, columns = (np.flatnonzero(is_known.any(axis=axis))[[0, -1]] for axis in (1, 0))
    corners = cells.points(rows * cells.width + columns)
    stride = math.ceil(math.sqrt(np.prod(np.ptp(corners, axis=0) / CELL_BLOCKS + 1)) / nodes_across)
    return Frame.covering(corners, 0, stride)
