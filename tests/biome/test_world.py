import csv
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from biome import NAMES, World
from biome.names import CAVES
from biome.terrain.saved import SavedTerrain
from biome.tiling import MAX_CELL


@pytest.fixture(params=["shipped", "full"])
def samples(request):
    folder = Path(__file__).with_name("samples")
    if request.param == "full" and not (folder := os.environ.get("BIOMEFLEET_TEST_DATA")):
        pytest.skip("BIOMEFLEET_TEST_DATA names no folder of samples")

    def read(name):
        lines = Path(folder, name).read_text().splitlines()
        _, *rows = csv.reader(line for line in lines if not line.startswith("#"))
        assert len(rows) > 100
        # In this order, neighbours find their tile still cached.
        rows = [(*map(int, row[:-1]), row[-1]) for row in rows]
        return sorted(rows, key=lambda row: (row[0], row[1] // 64, row[-2]))

    return read


def test_biomes_match_cubiomes(samples):
    rows = samples("biome_samples.csv")
    wrong = [row for row in rows if NAMES[World(row[0]).biome_at(*row[1:4])] != row[4]]
    assert wrong == []


def test_heights_match_cubiomes(samples):
    for seed, x, z, height in samples("height_samples.csv"):
        assert World(seed).heights(x, z, 1, 1)[0, 0] == pytest.approx(float(height), abs=0.05)


def test_biomes_match_what_real_servers_saved(worlds):
    same = []
    for name in ("forest-coast", "jungle", "plains-river", "snowy-mountains"):
        save = SavedTerrain(worlds / name)
        x, z = (at // 16 for at in save.nearest_saved(*save.spawn[::2]))
        chunks = [(x + i, z + j) for i in range(-12, 13, 3) for j in range(-12, 13, 3)]
        for column in save.columns(chunks).columns:
            ours = World(save.seed).biome_volume(4 * column.chunk_x, 4 * column.chunk_z, 4, 4)
            same.append(ours.ravel() == np.frombuffer(column.biomes, np.uint8))
    assert len(same) > 150
    assert np.mean(same) >= 0.999


@pytest.mark.parametrize("seed", [0, -1, 2**63 - 1, -(2**63)])
@pytest.mark.parametrize("corner", [-MAX_CELL, -70, MAX_CELL - 130])
def test_the_surface_is_the_volume_at_cell_y_63_for_any_seed_and_place(seed, corner):
    world = World(seed)
    surface = world.surface(corner, corner, 130, 70)
    assert surface.shape == (70, 130)
    assert np.array_equal(surface, world.biome_volume(corner, corner, 130, 70)[63 + 16])
    assert not CAVES & set(np.unique(surface).tolist())
    # A wrong lattice square would show as a cliff in the noise.
    climate = np.array(world.climate(corner, corner, 130, 70))
    assert max(np.abs(np.diff(climate, axis=axis)).max() for axis in (1, 2)) < 0.25


def test_a_window_is_the_same_however_it_is_cut():
    world, random = World(7), np.random.default_rng(0)
    whole = world.surface(-100, -90, 300, 200), world.heights(-100, -90, 300, 200)
    for x, z, width, height in random.integers(0, 100, (20, 4)):
        part = np.s_[z : z + height, x : x + width]
        assert np.array_equal(world.surface(x - 100, z - 90, width, height), whole[0][part])
        assert np.array_equal(world.heights(x - 100, z - 90, width, height), whole[1][part])


def test_a_grid_is_the_callers_to_change():
    World(7).surface(0, 0, 64, 64)[:] = 255
    assert World(7).surface(0, 0, 64, 64).max() < len(NAMES)


def test_threads_get_what_one_thread_gets():
    windows = [(37 * index, -50 * index, 200, 200) for index in range(12)]
    with ThreadPoolExecutor(6) as pool:
        maps = list(pool.map(lambda window: World(8).surface(*window), windows))
    for window, surface in zip(windows, maps, strict=True):
        assert np.array_equal(surface[:, :8], World(8).biome_volume(*window[:2], 8, 200)[79])


def test_memory_levels_off_on_a_long_journey():
    World(9).climate(0, 0, 1, 1)
    tracemalloc.start()
    try:
        for step in range(800):
            World(9).climate(64 * step, 0, 1, 1)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 55e6  # All 800 tiles would take 79 MB.


@pytest.mark.parametrize(
    ("window", "message"),
    [
        ((0, 0, -1, 4), "sizes of 0 or more"),
        ((MAX_CELL, 0, 1, 1), "world border"),
        ((0, -(10**30), 1, 1), "world border"),
        ((0, 0, 10**5, 10**5), "in parts"),
    ],
)
def test_a_bad_window_is_refused(window, message):
    with pytest.raises(ValueError, match=message):
        World(1).surface(*window)


def test_a_seed_must_be_a_whole_number_of_64_bits():
    with pytest.raises(ValueError, match="64 bits"):
        World(2**63)
    with pytest.raises(TypeError):
        World(1.5)
    assert World(np.int64(-5)) == World(-5)
