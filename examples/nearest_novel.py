"""A policy of your own: biomefleet eval --policies examples/nearest_novel.py:NearestNovel"""

import numpy as np

from biome.atlas import CELL_BLOCKS, UNKNOWN
from policies.protocol import VIEW_RADIUS_CELLS, Action, Hop, Observation, Policy, Waypoints


class NearestNovel(Policy):
    """Walks to the nearest cell of a biome that it has not visited."""

    def act(self, observation: Observation) -> Action:
        window = observation.window()
        rows, columns = np.nonzero(~np.isin(window, [UNKNOWN, *observation.visited]))
        if len(rows) == 0:
            return Hop(int(self.rng.integers(8)))
        dx, dz = columns - VIEW_RADIUS_CELLS, rows - VIEW_RADIUS_CELLS
        nearest = np.hypot(dx, dz).argmin()
        cell_x, cell_z = observation.cell
        x = (cell_x + int(dx[nearest]) + 0.5) * CELL_BLOCKS
        z = (cell_z + int(dz[nearest]) + 0.5) * CELL_BLOCKS
        return Waypoints(((x, z),), tolerance=1.5)
