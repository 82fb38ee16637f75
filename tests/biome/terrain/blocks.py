import numpy as np

from biome.terrain.sections import decode_blocks


def states_of(terrain, chunk_x, chunk_z):
    """A column's block states, as [y + 64, z, x]."""
    batch = terrain.columns([(chunk_x, chunk_z)])
    return np.array(batch.states, object)[decode_blocks(batch.columns[0].blocks)]
