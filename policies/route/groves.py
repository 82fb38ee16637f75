"""Where to go for the wood of a boat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from biome.atlas import Atlas
from biome.names import NAMES
from policies.route.chart import Chart
from policies.route.frame import Frame, Points, blocks_between
from policies.route.lattice import Surveyor
from policies.route.tour import Tour
from policies.travel import BOAT_MAKING_S, WATER_LEVEL

LONGEST_ERRAND_S = 200.0
SHUNNED_BLOCKS = 64
_AROUND = np.array([(0, 0), (-3, 0), (3, 0), (0, -3), (0, 3)])
"""Cells that must all be wooded, since trees thin out toward a border."""
_TREES = ("forest", "taiga", "jungle", "grove", "savanna", "swamp", "wooded")
_WOODED = [biome for biome, name in enumerate(NAMES) if any(word in name for word in _TREES)]


def errand_and_tour(
    ashore: Chart, afloat: Surveyor, visited: frozenset[int], barren: Sequence[Points]
) -> tuple[Tour, Tour] | None:
    """The walk to the trees that suit a tour by boat best, and that tour, timed from now."""
    walks = ashore.walks()
    if walks is None:
        return None
    points = np.concatenate((ashore.here[None], ashore.frame.points(walks["node"])))
    seconds = np.concatenate(([0], walks["seconds"]))
    is_near = seconds <= min(LONGEST_ERRAND_S, ashore.deadline_s - BOAT_MAKING_S)
    for point in barren:
        is_near &= blocks_between(points, point) > SHUNNED_BLOCKS
    near = np.flatnonzero(is_near)
    groves = near[_is_wooded(afloat.atlas, points[near])] if len(near) else near
    if not len(groves):
        return None
    chart = Chart(afloat, ashore.here, ashore.deadline_s)
    origins = chart.set_out_from(points[groves], seconds[groves] + BOAT_MAKING_S)
    if (tour := chart.best_tour(visited)) is None:
        return None
    grove = groves[origins[chart.frame.node_at(tour.points[0])]]
    if grove == 0:
        return Tour.standing_at(ashore.here), tour
    return Tour.ending_at(grove - 1, [walks], ashore.frame), tour


def _is_wooded(atlas: Atlas, points: Points) -> NDArray[np.bool_]:
    frame = Frame.covering(points, margin_blocks=16, stride=1)
    x, z = (frame.squares(points)[:, None] + _AROUND).T
    biomes, heights = atlas.surface(*frame.window)[z, x], atlas.heights(*frame.window)[z, x]
    return np.asarray((np.isin(biomes, _WOODED) & (heights > WATER_LEVEL)).all(axis=0))
