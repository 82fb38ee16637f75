import numpy as np
import pytest

from biome.atlas import UNKNOWN
from biome.names import NAMES
from policies.compass import DIRECTIONS, offset, toward, wedges
from policies.novelty import novel_bits, novel_cells, summarise_wedges


def test_the_compass_starts_at_plus_z_and_turns_through_plus_x():
    assert [offset(direction) for direction in (0, 2, 4, 6)] == [(0, 1), (1, 0), (0, -1), (-1, 0)]
    assert [toward(*offset(direction)) for direction in range(DIRECTIONS)] == list(range(8))


def test_wedges_follow_the_compass():
    for (row, column), wedge in np.ndenumerate(wedges(20)):
        assert wedge == (DIRECTIONS if row == column == 20 else toward(column - 20, row - 20))


@pytest.mark.parametrize("radius", [1, 2, 7, 40, 128])
@pytest.mark.parametrize("unknown_share", [0, 0.9, 0.999])
def test_the_summary_equals_a_count_cell_by_cell(radius, unknown_share):
    rng = np.random.default_rng(radius)
    biomes = rng.integers(len(NAMES), size=(300, 310), dtype=np.uint8)
    biomes[rng.random(biomes.shape) < unknown_share] = UNKNOWN
    visited = set(rng.choice(len(NAMES), 20).tolist())

    counts, distances = summarise_wedges(biomes, 140, 160, radius, novel_bits(visited))

    window = biomes[140 - radius : 141 + radius, 160 - radius : 161 + radius]
    novel = novel_cells(window, visited)
    for direction in range(DIRECTIONS):
        cells = np.argwhere(novel & (wedges(radius) == direction)) - radius
        assert counts[direction] == len(cells)
        assert distances[direction] == pytest.approx(np.hypot(*cells.T).min(initial=np.inf))


def test_a_window_beyond_the_map_is_refused():
    with pytest.raises(ValueError, match="beyond the map"):
        summarise_wedges(np.zeros((9, 9), np.uint8), 4, 5, 4, novel_bits([]))
