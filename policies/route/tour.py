"""The long view: which biomes to take and in what order, on a coarse chart of all within reach."""

import math
from collections.abc import Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.special import expit

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from policies.novelty import novel_bits
from policies.route.lattice import Frame, Points, survey
from policies.route.search import Effort, Labels, search, walk_to
from policies.route.setbacks import Setbacks
from policies.travel import Floats, TravelModel

LONGEST_LOOK_S = 1200.0
"""A longer budget is planned in parts, which bounds the time and the memory of a plan."""
REACH_SHARE = 0.55
"""A tour winds, so it stays within this share of the distance that a straight run would cover."""
LEAST_REACH_BLOCKS = 500
NODES_ACROSS = 110
LEAST_STRIDE = 6
OVERRUN = 1.06
"""Tours run so far past the deadline, because the bot may be early."""
DOUBT = 0.025
"""The logistic scale of the error in an arrival time, as a share of that time."""
WIDE = Effort(labels_per_node=2, slack_s=120)
CLOSE = Effort(labels_per_node=12, slack_s=120)
CORRIDOR_BLOCKS = 96
RAREST_PRICE_S = 40.0


@dataclass(frozen=True)
class Tour:
    """A walk from node to node."""

    points: Points
    seconds: Floats
    gained: NDArray[np.uint8]
    """The biome first entered at each point, or `UNKNOWN`."""

    @classmethod
    def along(cls, walk: Labels, frame: Frame) -> "Tour":
        return cls(frame.points(walk["node"]), walk["seconds"], walk["gained"])

    def gains(self, deadline_s: float = math.inf) -> list[int]:
        return list(self.gained[(self.gained != UNKNOWN) & (self.seconds <= deadline_s)].tolist())

    def expected_gains(self, deadline_s: float) -> float:
        seconds = self.seconds[self.gained != UNKNOWN].astype(np.float64)
        return float(expit((deadline_s - seconds) / (DOUBT * seconds + 1)).sum())

    def rest(self, here: Points, visited: Set[int]) -> "Tour":
        """What is left for a bot at `here`: from the nearest point up to the next gain still due."""
        due = (self.gained != UNKNOWN) & ~np.isin(self.gained, list(visited))
        end = due.argmax() + 1 if due.any() else len(due)
        first = np.hypot(*(self.points[:end] - here).T).argmin()
        gained = np.where(due, self.gained, UNKNOWN)
        return Tour(self.points[first:], self.seconds[first:] - self.seconds[first], gained[first:])


class Chart:
    """Everything within reach of one point."""

    def __init__(
        self, atlas: Atlas, model: TravelModel, here: Points, left_s: float, setbacks: Setbacks
    ) -> None:
        self.deadline_s = min(left_s, LONGEST_LOOK_S)
        straight_blocks = self.deadline_s * model.top_blocks_per_s
        reach_blocks = LEAST_REACH_BLOCKS + straight_blocks * REACH_SHARE * 0.8
        stride = max(LEAST_STRIDE, round(2 * reach_blocks / CELL_BLOCKS / NODES_ACROSS))
        self._frame = Frame.covering(here[None], reach_blocks, stride)
        self._lattice = survey(atlas, self._frame, model)
        self._tolls_s = setbacks.mark(self._lattice)
        self._starts = self._lattice.starts(here, self._tolls_s)
        counts = np.bincount(self._lattice.biomes.ravel(), minlength=UNKNOWN + 1)
        rarity = -np.log((counts + 1) / len(self._tolls_s)) / math.log(len(self._tolls_s))
        self._prices_s = (RAREST_PRICE_S * rarity).astype(np.float32)

    def best_tour(self, visited: Set[int], earlier: Tour | None = None) -> Tour | None:
        """Search the whole chart, then harder near that tour and an earlier one."""
        wanted = novel_bits(visited)
        if (rough := self._search(wanted, self._tolls_s, WIDE)) is None:
            return None
        path = rough.points if earlier is None else np.concatenate((rough.points, earlier.points))
        inside = self._frame.corridor(path, CORRIDOR_BLOCKS)
        close = self._search(wanted, np.where(inside, self._tolls_s, np.inf), CLOSE)
        return max(close or rough, rough, key=lambda tour: tour.expected_gains(self.deadline_s))

    def ramble(self, trail: Points) -> Tour | None:
        """The way to the place farthest from the trail, for when there is nothing to gain."""
        if not self._starts:
            return None
        (labels,) = search(
            self._lattice, self._tolls_s, self._starts, 0, self._prices_s, 1, Effort(1, 0)
        )
        blocks, _ = KDTree(trail).query(self._frame.points(labels["node"]))
        return Tour.along(walk_to(labels, int(np.argmax(blocks))), self._frame)

    def _search(self, wanted: int, tolls_s: Floats, effort: Effort) -> Tour | None:
        horizon_s = self.deadline_s * OVERRUN
        rounds = search(
            self._lattice, tolls_s, self._starts, wanted, self._prices_s, horizon_s, effort
        )
        if len(rounds) < 2:
            return None
        labels = np.concatenate(rounds)
        firsts = np.cumsum([0, *map(len, rounds)])
        ends = [firsts[n] + rounds[n]["seconds"].argmin() for n in range(1, len(rounds))]
        tours = [Tour.along(walk_to(labels, end), self._frame) for end in ends[-4:]]
        return max(tours, key=lambda tour: tour.expected_gains(self.deadline_s))


def count_in_budget(
    atlas: Atlas, model: TravelModel, here: Points, visited: Set[int], budget_s: float
) -> int:
    """The biomes in hand after the best tours found, end to end, if the model were exact."""
    while budget_s > 0:
        chart = Chart(atlas, model, here, budget_s, Setbacks())
        if (tour := chart.best_tour(visited)) is None:
            break
        visited = {*visited, *tour.gains(budget_s)}
        if budget_s <= LONGEST_LOOK_S:
            break
        here, budget_s = tour.points[-1], budget_s - float(tour.seconds[-1])
    return len(visited)
