import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import binary_dilation, distance_transform_cdt

from benchmarks.terrain_match import compare, total
from biome import World
from biome.columns import MIN_Y
from biome.names import CAVES, IDS
from biome.terrain.generated import BORDER_CHUNKS, GeneratedTerrain
from biome.terrain.generation import bare_terrain, sources
from biome.terrain.generation.bare_terrain import BareTerrain
from biome.terrain.generation.block_states import AIR, LAVA, NUMBERS, WATER
from biome.terrain.materials import Material, materials
from biome.terrain.saved import SavedTerrain
from biome.terrain.sections import HEIGHT, decode_blocks, encode_blocks
from tests.biome.terrain.blocks import states_of

WORLD = World(2000)
TERRAIN = GeneratedTerrain(WORLD)
STATES = TERRAIN.columns([]).states
KINDS = materials(STATES)
NAMES = np.array([state.partition("[")[0] for state in STATES])
CORNERS = np.random.default_rng(0).integers(-96, 96, (20, 2)).tolist()
SCATTERED = [(x + east, z + south) for x, z in CORNERS for east in range(4) for south in range(4)]
SAVES = "forest-coast", "jungle", "plains-river", "snowy-mountains"


@cache
def chunk_biomes():
    return WORLD.surface(-1024, -1024, 2048, 2048)[2::4, 2::4].copy()


def chunks_of(biome, count):
    places = np.argwhere(chunk_biomes() == IDS[biome]) - 256
    return [(x, z) for z, x in np.random.default_rng(0).choice(places, count).tolist()]


def blocks_of(chunks):
    return [decode_blocks(column.blocks) for column in TERRAIN.columns(chunks).columns]


def bare_of(chunks):
    parts = (chunk.blocks for chunk in BareTerrain(WORLD).chunks(chunks))
    return [np.pad(part, ((0, HEIGHT - len(part)), (0, 0), (0, 0))) for part in parts]


def area(chunk_x, chunk_z, side, source=blocks_of):
    rows = (source([(chunk_x + x, chunk_z + z) for x in range(side)]) for z in range(side))
    return np.block(list(rows))


def test_a_column_depends_on_neither_order_nor_thread():
    chunks = [*SCATTERED[:48], *chunks_of("frozen_ocean", 8), *chunks_of("jungle", 8)]
    expected = TERRAIN.columns(chunks).columns
    bare_terrain._chunk.cache_clear()
    sources._kept.clear()
    again = GeneratedTerrain(World(2000))
    with ThreadPoolExecutor(4) as pool:
        singly = list(pool.map(lambda chunk: again.columns([chunk]).columns[0], chunks[::-1]))
    assert singly[::-1] == expected
    assert GeneratedTerrain(World(2001)).columns(chunks[:1]).columns[0].blocks != expected[0].blocks


def test_columns_are_packed_like_any_other_and_carry_the_true_biomes():
    seen = set()
    for column in TERRAIN.columns(SCATTERED[::8]).columns:
        assert encode_blocks(decode_blocks(column.blocks)) == column.blocks
        volume = WORLD.biome_volume(column.chunk_x * 4, column.chunk_z * 4, 4, 4)
        assert column.biomes == volume.tobytes()
        seen |= set(column.biomes)
    assert seen & CAVES


@pytest.mark.parametrize("seed", [-(2**63), 0, 2**63 - 1])
def test_any_seed_reaches_the_world_border(seed):
    inside = [(BORDER_CHUNKS - 1, -BORDER_CHUNKS), (-BORDER_CHUNKS, BORDER_CHUNKS - 1)]
    columns = GeneratedTerrain(World(seed)).columns([*inside, (BORDER_CHUNKS, 0), (0, -(10**30))])
    assert [(column.chunk_x, column.chunk_z) for column in columns.columns] == inside
    assert (decode_blocks(columns.columns[0].blocks)[0] == NUMBERS["bedrock"]).all()


def test_the_game_knows_every_block_state():
    data = Path(__file__).parents[3] / "node_modules/minecraft-data/minecraft-data/data"
    known = {
        block["name"]: block for block in json.loads((data / "pc/1.20/blocks.json").read_text())
    }
    assert len(set(STATES)) == len(STATES)
    assert len(NUMBERS) <= 256
    for state, kind in zip(STATES, KINDS, strict=True):
        name, _, settings = state.rstrip("]").partition("[")
        allowed = {
            f"{entry['name']}={value}"
            for entry in known[name]["states"]
            for value in entry.get("values", ("true", "false"))
        }
        assert set(settings.split(",")) <= {"", *allowed}
        assert kind < Material.LEAVES or known[name]["boundingBox"] == "block", state


COUNT_KERNELS = """
import gc, json, sys
from numba.core.dispatcher import Dispatcher
from biome import World
from biome.terrain.generated import GeneratedTerrain

def loaded():
    kernels = [each for each in gc.get_objects() if isinstance(each, Dispatcher)]
    return {(each.py_func.__name__, str(types)) for each in kernels for types in each.signatures}

GeneratedTerrain(World(1)).columns([])
before = loaded()
GeneratedTerrain(World(2000)).columns(json.load(sys.stdin))
GeneratedTerrain(World(-(2**63))).columns([(-1_875_000, 1_874_999)])
print(sorted(loaded() - before))
"""


@pytest.mark.slow
def test_no_kernel_is_left_to_compile_after_the_first_call():
    present = [name for name, biome in IDS.items() if (chunk_biomes() == biome).any()]
    chunks = [chunk for name in present for chunk in chunks_of(name, 3)]
    chunks += chunks_of("frozen_ocean", 20)
    command = [sys.executable, "-c", COUNT_KERNELS]
    assert subprocess.check_output(command, input=json.dumps(chunks), text=True) == "[]\n"


@pytest.mark.parametrize(("biome", "reach_blocks"), [("birch_forest", 3), ("taiga", 4)])
def test_trees_are_whole_across_chunk_borders(biome, reach_blocks):
    names = area(*chunks_of(biome, 1)[0], 5)[120:260]
    leaves, logs = KINDS[names] == Material.LEAVES, np.char.endswith(NAMES, "_log")[names]
    inside = np.s_[:, 6:-6, 6:-6]
    assert distance_transform_cdt(~logs)[inside][leaves[inside]].max() <= reach_blocks
    shaded = leaves.any(axis=0)
    for border in shaded[:, 15::16], shaded[:, ::16], shaded[15::16], shaded[::16]:
        assert border.mean() == pytest.approx(shaded.mean(), rel=0.3)


@pytest.mark.parametrize("biome", ["dark_forest", "jungle", "taiga", "mangrove_swamp"])
def test_a_leaf_has_its_distance_from_a_log_and_does_not_decay(biome):
    blocks = area(*chunks_of(biome, 1)[0], 4)[120:260]
    leaves, reached = KINDS[blocks] == Material.LEAVES, np.char.endswith(NAMES, "_log")[blocks]
    steps = np.full(blocks.shape, 7)
    for _ in range(6):
        reached = binary_dilation(reached, mask=leaves)
        steps -= reached
    inside = np.s_[:, 6:-6, 6:-6]
    numbers, steps = blocks[inside][leaves[inside]], steps[inside][leaves[inside]]
    found = (re.fullmatch(r".*distance=([1-6])(,waterlogged=true)?]", state) for state in STATES)
    distances = np.array([int(each[1]) if each else 0 for each in found])[numbers]
    assert len(distances) > 1000
    assert distances.all()
    assert (distances == steps.clip(max=6)).mean() > 0.995
    assert (steps < 7).mean() > 0.99


@pytest.mark.parametrize(
    ("biome", "expected"),
    [
        ("desert", "sand sandstone cactus dead_bush"),
        ("taiga", "spruce_log fern large_fern"),
        ("flower_forest", "oak_log birch_log allium"),
        ("snowy_slopes", "snow_block powder_snow"),
        ("snowy_plains", "snow grass_block"),
        ("frozen_river", "ice water"),
        ("frozen_ocean", "packed_ice blue_ice"),
        ("ice_spikes", "packed_ice"),
        ("jungle", "jungle_log vine cocoa melon"),
        ("bamboo_jungle", "bamboo podzol"),
        ("swamp", "lily_pad vine seagrass"),
        ("mangrove_swamp", "mud mangrove_roots mangrove_log"),
        ("dark_forest", "dark_oak_log red_mushroom_block brown_mushroom_block"),
        ("badlands", "red_sand terracotta orange_terracotta gold_ore"),
        ("savanna", "acacia_log tall_grass"),
        ("cherry_grove", "cherry_leaves pink_petals"),
        ("jagged_peaks", "emerald_ore"),
        ("cold_ocean", "gravel kelp seagrass"),
        ("warm_ocean", "tube_coral_block sea_pickle"),
        ("river", "sand gravel clay sugar_cane"),
    ],
)
def test_each_biome_has_its_blocks(biome, expected):
    counts = np.bincount(np.ravel([blocks[90:] for blocks in blocks_of(chunks_of(biome, 24))]))
    assert set(expected.split()) <= set(NAMES[np.flatnonzero(counts)])


# What Paper saved in 10×10 chunks, for each 16-block band from y -64 up.
ORE_SEED, ORE_CORNER = -640074097040031353, -11
SAVED_ORES = {
    "coal": [0, 0, 0, 0, 529, 1690, 2545, 2860],
    "copper": [0, 0, 8, 939, 2127, 1987, 2376, 1968],
    "iron": [201, 266, 783, 1189, 1917, 1730, 1124, 260],
    "gold": [518, 429, 617, 600, 294, 104, 0, 0],
    "redstone": [1549, 961, 389, 375, 340, 0, 0, 0],
    "lapis": [164, 289, 369, 493, 485, 237, 172, 195],
    "diamond": [528, 518, 292, 212, 34, 0, 0, 0],
}
# The share, or else the blocks, by which a band may differ. The later veins of these ores move.
TOLERANCES = {"coal": (0.05, 150), "gold": (0.1, 0), "diamond": (0.1, 0)}


@cache
def blocks_with_known_ores():
    chunks = list(product(range(ORE_CORNER, ORE_CORNER + 10), repeat=2))
    columns = GeneratedTerrain(World(ORE_SEED)).columns(chunks).columns
    return np.array([decode_blocks(column.blocks, 8) for column in columns])


@pytest.mark.parametrize("ore", SAVED_ORES)
def test_each_band_has_the_ore_that_a_real_server_saved(ore):
    in_stone, in_deepslate = (
        (blocks_with_known_ores() == NUMBERS[f"{rock}{ore}_ore"]).sum(axis=(0, 2, 3))
        for rock in ("", "deepslate_")
    )
    bands = (in_stone + in_deepslate).reshape(-1, 16).sum(axis=1)
    assert bands == pytest.approx(SAVED_ORES[ore], *TOLERANCES.get(ore, (0.03, 0)))
    assert bands.sum() == pytest.approx(sum(SAVED_ORES[ore]), rel=0.04)
    assert not in_deepslate[8 - MIN_Y :].any()


def test_buried_diamonds_are_seldom_beside_air_and_redstone_is_as_often_as_rock():
    blocks = area(*CORNERS[0], 10)[8:64]
    exposed = binary_dilation(blocks == AIR)
    rock, redstone, diamond = (
        exposed[blocks == NUMBERS[f"deepslate{name}"]].mean()
        for name in ("", "_redstone_ore", "_diamond_ore")
    )
    assert diamond < 0.6 * rock < redstone


@cache
def with_and_without_features():
    return area(*CORNERS[1], 10), area(*CORNERS[1], 10, bare_of)


def neighbours_of(blocks, place):
    """The blocks above and below, and then those on the four sides."""
    steps = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
    return blocks[tuple((place + steps).T)]


def test_a_spring_is_one_source_in_a_wall_with_one_open_side():
    springs, inner = 0, np.s_[1:-1, 1:-1, 1:-1]
    for blocks, bare in zip(blocks_of(SCATTERED), bare_of(SCATTERED), strict=True):
        if (blocks[:120] == NUMBERS["moss_block"]).any():
            continue  # Lush caves have pools.
        for place in np.argwhere((blocks[inner] == WATER) & (bare[inner] != WATER)) + 1:
            sides = neighbours_of(bare, place)
            springs += 1
            assert (sides[:2] > LAVA).all()
            assert (sides == AIR).sum() == 1
    assert springs >= 5


def test_lava_lakes_lie_in_rock_that_holds_them():
    lakes = 0
    for x, z in [(0, 17), (1, 8), (3, 14), (14, 15)]:
        for layer, _ in sources.sources_at(WORLD.seed, [(x, z)])[x, z].lakes:
            blocks = area(x, z, 2)[layer : layer + 8]
            lava = (blocks == LAVA) & (area(x, z, 2, bare_of)[layer : layer + 8] != LAVA)
            lakes += 1
            assert lava[:4].sum() > 20
            lava[3:] = False
            assert not np.isin(blocks[binary_dilation(lava)], [AIR, WATER]).any()
    assert lakes == 4


@pytest.mark.parametrize(
    ("name", "low_y", "high_y"),
    [("granite", -8, 136), ("diorite", -8, 136), ("andesite", -8, 136), ("tuff", -64, 8)],
)
def test_patches_of_stone_replace_only_rock_at_their_heights(name, low_y, high_y):
    blocks, bare = with_and_without_features()
    added = (blocks == NUMBERS[name]) & (bare != NUMBERS[name])
    layers = np.flatnonzero(added.any(axis=(1, 2))) + MIN_Y
    assert low_y <= layers.min() < layers.max() < high_y
    assert 500 < added.sum() / 100 < 1500
    assert set(NAMES[np.unique(bare[added])]) <= {"stone", "deepslate", "granite", "tuff"}


def test_disks_replace_the_dirt_of_a_river_bed():
    chunks = chunks_of("river", 24)
    blocks, bare = np.array(blocks_of(chunks)), np.array(bare_of(chunks))
    for name in "sand", "clay":
        disks = ((blocks == NUMBERS[name]) & (bare != NUMBERS[name]))[:, 56 - MIN_Y :]
        replaced = NAMES[bare[:, 56 - MIN_Y :][disks]]
        assert len(replaced) > 50
        assert np.isin(replaced, ["dirt", "grass_block"]).mean() > 0.9


def test_real_saves_have_the_same_ground_hollows_ores_and_shade(worlds):
    matches = [compare(SavedTerrain(worlds / name), 60) for name in SAVES]
    whole = total(matches)
    assert whole.same_ground / whole.columns > 0.98
    assert whole.same_top_block / whole.columns > 0.92
    assert np.mean([match.same_hollows / match.hollows for match in matches]) > 0.9
    saved, made = whole.ores
    # In so few chunks, a few veins decide a band with less.
    assert made[saved > 1000] == pytest.approx(saved[saved > 1000], rel=0.15)
    assert made[:-1].sum(axis=1) == pytest.approx(saved[:-1].sum(axis=1), rel=0.05)
    for match in matches:
        assert np.ptp(match.under_leaves) / match.columns < 0.05


def test_veins_are_at_the_very_places_of_a_real_save(worlds):
    saved = SavedTerrain(worlds / "jungle")
    terrains = saved, GeneratedTerrain(World(saved.seed))
    chunks = sorted(saved.full_chunks())[::40]
    real, ours = (
        np.array([states_of(each, *chunk)[:128] for chunk in chunks]) for each in terrains
    )
    for name in "granite", "tuff", "copper_ore", "deepslate_iron_ore", "deepslate_lapis_ore":
        assert (ours[real == name] == name).mean() > 0.9, name
