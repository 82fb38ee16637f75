"""The short view: the way to the tour's next biome, cell by cell, as a few waypoints."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from policies.route.lattice import Frame, Lattice, Points, survey
from policies.route.search import Effort, search, walk_to
from policies.route.setbacks import Setbacks
from policies.route.tour import Tour
from policies.travel import Floats, TravelModel

LOOK_BLOCKS = 600
LOOK_GAINS = 3
CORRIDOR_BLOCKS = 56
WORTH_A_WAYPOINT_S = 0.7
"""The runner finds its own way, so a bend that saves less than this is left to it."""
_EXACT = Effort(labels_per_node=LOOK_GAINS, slack_s=np.inf)


class Leg(NamedTuple):
    waypoints: Points
    biome: int | None
    """What the last waypoint is in, if the leg is to end on entering it."""
    seconds: float


def plan_leg(
    atlas: Atlas, model: TravelModel, here: Points, tour: Tour, setbacks: Setbacks
) -> Leg | None:
    """Enter the next biome where it best suits those after it. None if the tour no longer holds."""
    blocks = np.cumsum(np.hypot(*np.diff(tour.points, axis=0, prepend=here[None]).T))
    gains_before = np.cumsum(tour.gained != UNKNOWN) - (tour.gained != UNKNOWN)
    count = max(1, int(((blocks <= LOOK_BLOCKS) & (gains_before < LOOK_GAINS)).sum()))
    biomes = [biome for biome in tour.gained[:count].tolist() if biome != UNKNOWN]
    path = np.concatenate((here[None], tour.points[:count]))
    frame = Frame.covering(path, CORRIDOR_BLOCKS, stride=1)
    lattice = survey(atlas, frame, model)
    tolls_s = setbacks.mark(lattice)
    dense = np.concatenate([np.linspace(*ends, 3) for ends in pairwise(path)])
    fenced_s = np.where(frame.corridor(dense, CORRIDOR_BLOCKS), tolls_s, np.inf)
    wanted = sum(1 << biome for biome in biomes)
    starts = lattice.starts(here, fenced_s)
    rounds = search(
        lattice, fenced_s, starts, wanted, np.zeros(UNKNOWN, np.float32), np.inf, _EXACT
    )
    if len(rounds) <= len(biomes):
        return None
    last = rounds[-1]
    seconds = last["seconds"].astype(np.float64)
    if not biomes or count < len(tour.points):
        seconds += np.hypot(*(frame.points(last["node"]) - path[-1]).T)
    labels = np.concatenate(rounds)
    walk = Tour.along(walk_to(labels, len(labels) - len(last) + int(seconds.argmin())), frame)
    end = int((walk.gained != UNKNOWN).argmax()) if biomes else len(walk.points) - 1
    corners = _corners(walk.points[: end + 1], walk.seconds, lattice, tolls_s)
    return Leg(corners, int(walk.gained[end]) if biomes else None, float(walk.seconds[end]))


def _corners(points: Points, seconds: Floats, lattice: Lattice, tolls_s: Floats) -> Points:
    """Douglas and Peucker's simplification, by time lost and not by distance."""

    def between(first: int, last: int) -> list[int]:
        if last - first < 2:
            return []
        straight_s = lattice.line_s(points[first], points[last], tolls_s)
        if straight_s <= (seconds[last] - seconds[first]) * 1.03 + WORTH_A_WAYPOINT_S:
            return []
        dx, dz = points[last] - points[first]
        aside = np.abs((points[first + 1 : last] - points[first]) @ (dz, -dx))
        if aside.max() <= CELL_BLOCKS * np.hypot(dx, dz):
            return []
        corner = first + 1 + int(aside.argmax())
        return [*between(first, corner), corner, *between(corner, last)]

    return points[[*between(0, len(points) - 1), len(points) - 1]]
