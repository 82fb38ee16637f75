import numpy as np
import pytest

from biome.names import IDS
from biome.terrain.flat import Fill, FlatTerrain, Patch
from tests.biome.terrain.blocks import states_of


def test_the_default_is_endless_grass_under_y_64():
    flat = FlatTerrain()
    stack = states_of(flat, -1_000_000, 5)[:, 3, 9].tolist()
    assert stack == ["bedrock", *["stone"] * 123, *["dirt"] * 3, "grass_block", *["air"] * 256]
    assert (flat.heights(-3, 2, 5, 4) == np.full((4, 5), 64)).all()


def test_a_fill_spans_chunks_and_a_later_one_covers_it():
    wall = Fill("glass", (1, 65, -1), (-2, 64, -1))
    flat = FlatTerrain(fills=[wall, Fill("water", (0, 64, -1), (0, 64, -1))])
    west, east = states_of(flat, -1, -1), states_of(flat, 0, -1)
    row = np.concatenate((west, east), axis=2)[128, 15, 13:19]
    assert row.tolist() == ["air", "glass", "glass", "water", "glass", "air"]
    assert (west == "glass").sum() + (east == "glass").sum() == 7


def test_heights_follow_fills_but_not_water_or_leaves():
    fills = [
        Fill("stone", (-4, 64, 0), (3, 69, 3)),
        Fill("water", (0, 60, 0), (7, 69, 3)),
        Fill("oak_leaves", (-8, 80, 0), (20, 80, 3)),
    ]
    assert FlatTerrain(fills=fills).heights(-2, 0, 5, 2).tolist() == [
        [64, 70, 60, 60, 64],
        [64] * 5,
    ]


def test_patches_show_in_the_atlas_and_at_every_height_of_the_columns():
    flat = FlatTerrain(biome="taiga", patches=[Patch("desert", -1, 1, 3, 1)])
    surface = flat.surface(0, 0, 4, 4)
    assert np.argwhere(surface == IDS["desert"]).tolist() == [[1, 0], [1, 1]]
    assert (surface == IDS["taiga"]).sum() == 14
    assert flat.columns([(0, 0)]).columns[0].biomes == surface.tobytes() * 96


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"biome": "moon"}, "Unknown biome 'moon'"),
        ({"patches": [Patch("moon", 0, 0, 1, 1)]}, "Unknown biome 'moon'"),
        ({"layers": [("stone", 385)]}, "384 at most"),
        ({"layers": [("stone", 0)]}, "1 block thick"),
        ({"fills": [Fill("stone", (0, 0, 0), (0, 320, 0))]}, "leaves the world"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        FlatTerrain(**settings)
