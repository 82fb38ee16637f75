"""The short view: the way to the tour's next biome, cell by cell, as a few waypoints."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from biome.atlas import CELL_BLOCKS, UNKNOWN
from policies.route.frame import Frame, Points, blocks_between
from policies.route.lattice import Surveyor
from policies.route.search import Effort, search
from policies.route.tour import Tour
from policies.travel import SAMPLE_BLOCKS, walk_seconds

LOOK_BLOCKS = 600
LOOK_GAINS = 3
CORRIDOR_BLOCKS = 56
WORTH_A_WAYPOINT_S = 1.0
"""The runner finds its own way, so a bend that saves less than this is left to it."""
OFF_COURSE_S_PER_BLOCK = 0.4
_EXACT = Effort(labels_per_node=LOOK_GAINS, slack_s=np.inf)
_NO_PRICES = np.zeros(UNKNOWN, np.float32)


class Leg(NamedTuple):
    waypoints: Points
    biome: int | None
    """What the last waypoint is in, if the leg is to end on entering it."""


def plan_leg(surveyor: Surveyor, here: Points, tour: Tour) -> Leg | None:
    """Enter the next biome where it best suits those after it. None if the tour no longer holds."""
    blocks = np.cumsum(np.hypot(*np.diff(tour.points, axis=0, prepend=here[None]).T))
    count = max(1, int((blocks <= LOOK_BLOCKS).sum()))
    part = tour[: tour.stops[LOOK_GAINS - 1 :].min(initial=count - 1) + 1]
    path = np.concatenate((here[None], part.points))
    lattice = surveyor.lattice(frame := Frame.covering(path, CORRIDOR_BLOCKS, stride=1))
    dense = np.concatenate([np.linspace(*ends, 4) for ends in pairwise(path)])
    is_open = frame.corridor(dense, CORRIDOR_BLOCKS)
    wanted = sum(1 << biome for biome in part.gains())
    rounds = search(lattice, is_open, lattice.starts(here), wanted, _NO_PRICES, np.inf, _EXACT)
    if len(rounds) < (2 if wanted else 1):
        return None
    last, labels = rounds[-1], np.concatenate(rounds)
    seconds = last["seconds"].astype(np.float64)
    if not wanted or len(part.points) < len(tour.points):
        aside_blocks = blocks_between(frame.points(last["node"]), path[-1])
        seconds += aside_blocks * (OFF_COURSE_S_PER_BLOCK if wanted else CORRIDOR_BLOCKS)
    walk = Tour.ending_at(len(labels) - len(last) + int(seconds.argmin()), labels, frame)
    if not wanted:
        return Leg(_corners(walk, surveyor, frame), None)
    walk = walk[: walk.stops[0] + 1]
    return Leg(_corners(walk, surveyor, frame), int(walk.gained[-1]))


def _corners(walk: Tour, surveyor: Surveyor, frame: Frame) -> Points:
    """Douglas and Peucker's simplification, by time lost and not by distance."""
    points = walk.points
    _, (paces, levels) = surveyor.cells(*frame.window)

    def line_s(start: Points, end: Points) -> float:
        steps = math.ceil(math.dist(start, end) / SAMPLE_BLOCKS)
        x, z = frame.squares(np.linspace(start, end, steps + 1)).T
        step_blocks = math.dist(start, end) / steps
        return walk_seconds(paces[z, x], levels[z, x], step_blocks, surveyor.model.relief)

    def between(first: int, last: int) -> list[int]:
        dx, dz = points[last] - points[first]
        aside = np.abs((points[first : last + 1] - points[first]) @ (dz, -dx))
        if aside.max() <= CELL_BLOCKS * math.hypot(dx, dz):
            return []
        walk_s = walk.seconds[last] - walk.seconds[first]
        if line_s(points[first], points[last]) <= walk_s + WORTH_A_WAYPOINT_S:
            return []
        corner = first + int(aside.argmax())
        return [*between(first, corner), corner, *between(corner, last)]

    return points[[*between(0, len(points) - 1), len(points) - 1]]
