import json
import math
from pathlib import Path

import numpy as np
import pytest

from biome.camera import BlockBox, Camera, Entity, Pose, type_colour
from biome.camera.block_colours import paint
from biome.camera.block_models import BlockModels
from biome.camera.shapes import is_invisible
from biome.terrain.flat import GRASSLAND, Fill, FlatTerrain

CAMERA = Camera(65, 49)
MIDDLE = 24, 32
SOUTH = Pose(0.5, 65.5, 0.5, 0, 0)
SEA = (("sand", 120), ("water", 8))


def scene(blocks=None, layers=GRASSLAND, at=(0, 0)):
    box = BlockBox(view_chunks=2)
    box.load(FlatTerrain(layers).columns(box.move_to(*at)))
    for position, state in (blocks or {}).items():
        box.set_block(*position, state)
    return box


def pixel_of(frame, point):
    clip = frame.projection @ frame.model_view @ (*point, 1)
    height, width = frame.depth.shape
    return int((1 - clip[1] / clip[3]) / 2 * height), int((1 + clip[0] / clip[3]) / 2 * width)


@pytest.mark.parametrize(("x", "z"), [(0, 0), (-29_999_000, 12_345_678)])
@pytest.mark.parametrize(
    ("yaw", "pitch", "offset"),
    [(0, 0, (3, 2, 9)), (90, -20, (-9, 6, 2)), (200, 25, (6, -3, -7)), (-90, 90, (1, -6, 2))],
)
def test_a_known_block_projects_to_its_pixel(x, z, yaw, pitch, offset):
    block = np.add((x, 80, z), offset)
    box = scene({tuple(block.tolist()): "gold_block"}, at=(x, z))
    frame = Camera(160, 90).render(box, Pose(x + 0.3, 80.6, z + 0.8, yaw, pitch))
    pixel = pixel_of(frame, block + 0.5)
    gold = np.argwhere((frame.colour_map == type_colour("gold_block")).all(axis=2))
    assert frame.name_at(*pixel) == "gold_block"
    assert gold.mean(axis=0) == pytest.approx(pixel, abs=1.5)
    assert -(frame.model_view @ (*block + 0.5, 1))[2] - frame.depth[pixel] == pytest.approx(
        0.7, abs=0.3
    )


def test_facing_south_east_is_on_the_left_and_the_sky_on_top():
    frame = CAMERA.render(scene({(3, 65, 5): "gold_block"}), SOUTH)
    assert "gold_block" in [frame.name_at(24, column) for column in range(32)]
    assert (frame.name_at(0, 0), frame.name_at(48, 0)) == (None, "grass_block")
    assert frame.depth[0, 0] == math.inf
    assert frame.colour_map[0, 0].tolist() == [0, 0, 0]
    assert (frame.rgb[0, 0].argmax(), frame.rgb[48, 0].argmax()) == (2, 1)
    assert np.abs(frame.luminance - frame.rgb @ (0.2126, 0.7152, 0.0722)).max() < 0.51


@pytest.mark.parametrize("seed", range(4))
def test_depth_equals_testing_every_ray_against_every_block_and_entity(seed):
    random = np.random.default_rng(seed)
    blocks = np.unique(random.integers((-15, 60, -15), (15, 90, 15), (300, 3)), axis=0)
    box = scene({tuple(block): "stone" for block in blocks.tolist()}, layers=())
    for block in blocks[::2].tolist():
        box.set_block(*block, "air")
    eye = random.uniform((-3, 70, -3), (3, 80, 3))
    feet = eye + random.uniform(-4, 4, (12, 3))
    pose = Pose(*eye, random.uniform(-180, 180), random.uniform(-90, 90))
    frame = CAMERA.render(box, pose, [Entity("slime", *at, 1, 1) for at in feet])

    rows, columns = np.indices(frame.depth.shape)
    across = ((columns + 0.5) / 65 * 2 - 1) / frame.projection[0, 0]
    up = (1 - (rows + 0.5) / 49 * 2) / frame.projection[1, 1]
    rays = np.stack([across, up, -np.ones_like(up)], -1) @ frame.model_view[:3, :3]
    lows = np.vstack([blocks[1::2], feet - (0.5, 0, 0.5)]) - eye
    ts = np.stack([lows, lows + 1])[:, None, None] / rays[:, :, None]
    near, far = ts.min(0).max(-1), ts.max(0).min(-1)
    expected = np.where((near > 0) & (near <= far), near, np.inf).min(-1)
    assert np.isfinite(expected).mean() > 0.02
    assert frame.depth == pytest.approx(expected, rel=1e-3)


def test_a_box_that_moved_shows_what_a_new_one_shows():
    pillars = [Fill("oak_log", (x, 64, x % 7 - 20), (x, 70, x % 7 - 20)) for x in range(-99, 99, 5)]
    terrain, moved = FlatTerrain(fills=pillars), BlockBox(view_chunks=2)
    for x in (-60, -44, -10, 5, 20):
        lacking = moved.move_to(x, -3)
        moved.load(terrain.columns(lacking))
    assert lacking == [(3, z) for z in range(-3, 2)]
    assert moved.move_to(21, -3) == []
    new = BlockBox(view_chunks=2)
    new.load(terrain.columns([*new.move_to(20, -3), (50, 50)]))
    pose = Pose(20.5, 66, -3, 170, 5)
    assert np.array_equal(CAMERA.render(moved, pose).rgb, CAMERA.render(new, pose).rgb)


def test_an_unloaded_chunk_is_air_and_takes_no_changes():
    box = scene()
    box.unload(0, 0)
    box.set_block(8, 60, 8, "stone")
    assert CAMERA.render(box, Pose(8.5, 70, 8.5, 0, 90)).name_at(*MIDDLE) is None
    assert box.move_to(0, 0) == [(0, 0)]


@pytest.mark.parametrize(
    ("state", "x", "z", "top"),
    [
        ("oak_slab", 0.5, 0.5, 0.5),
        ("minecraft:oak_slab[type=top]", 0.5, 0.5, 1),
        ("snow[layers=3]", 0.5, 0.5, 0.375),
        ("oak_stairs[facing=east]", 0.75, 0.25, 1),
        ("oak_stairs[facing=east]", 0.25, 0.25, 0.5),
        ("oak_stairs[facing=east,shape=outer_right]", 0.75, 0.25, 0.5),
        ("oak_stairs[facing=east,shape=inner_left]", 0.25, 0.25, 1),
        ("oak_fence[west=true]", 0.1, 0.5, 15 / 16),
        ("oak_fence[west=true]", 0.9, 0.5, 0),
        ("oak_door[facing=east]", 0.1, 0.5, 1),
        ("oak_door[facing=east,open=true]", 0.5, 0.1, 1),
        ("barrier", 0.5, 0.5, 0),
    ],
)
def test_partial_blocks_have_their_outlines(state, x, z, top):
    frame = CAMERA.render(scene({(0, 64, 0): state}), Pose(x, 70, z, 0, 90))
    assert 70 - frame.depth[MIDDLE] == pytest.approx(64 + top, abs=1e-4)


def test_a_plant_covers_part_of_what_is_behind_it_and_glass_tints_it():
    wall = {(0, 65, 3): "gold_block"}
    plant = CAMERA.render(scene({**wall, (0, 65, 2): "poppy"}), SOUTH)
    assert {plant.name_at(row, 33) for row in range(19, 30)} == {"poppy", "gold_block"}
    glass = {(0, 65, 2): "blue_stained_glass"}
    gold, tinted, sky = (
        CAMERA.render(scene(blocks), SOUTH).rgb[MIDDLE][2] for blocks in (wall, wall | glass, glass)
    )
    assert gold < tinted < sky


def test_water_has_a_surface_and_hides_a_deep_bed():
    down = Pose(0.5, 70, 0.5, 0, 90)
    shallow, middling, deep, deeper = (
        CAMERA.render(scene(layers=[("sand", 128 - depth), ("water", depth)]), down)
        for depth in (1, 6, 20, 40)
    )
    assert shallow.name_at(*MIDDLE) == deep.name_at(*MIDDLE) == "water"
    assert deep.depth[MIDDLE] == pytest.approx(70 - 63 - 8 / 9)
    assert shallow.rgb[MIDDLE][0] > middling.rgb[MIDDLE][0] > deep.rgb[MIDDLE][0]
    assert np.array_equal(deep.rgb, deeper.rgb)


def test_a_diver_sees_the_bed_and_an_entity_through_the_water():
    box, pose = scene(layers=SEA), Pose(0.5, 59, 0.5, 0, 0)
    frame = CAMERA.render(box, pose, [Entity("player", 0.5, 57.4, 0.5), Entity("cod", 0.5, 58, 6)])
    assert [frame.name_at(row, 32) for row in (24, 48)] == ["cod", "sand"]
    assert frame.name_at(24, 0) == "water"
    assert frame.rgb[24, 0].argmax() == 2


def test_a_cave_is_dark_until_a_torch_lights_it():
    box = scene({(x, y, z): "air" for x in range(-2, 3) for y in (40, 41, 42) for z in range(8)})

    def brightness():
        return CAMERA.render(box, Pose(0.5, 41.6, 0.5, 0, 0)).luminance.mean()

    dark = brightness()
    box.set_block(1, 40, 4, "torch")
    assert brightness() > 2 * dark > 0
    box.set_block(1, 40, 4, "air")
    assert brightness() == dark < 30


def test_mobs_of_one_size_differ_in_outline():
    def outline(name, yaw=180):
        frame = CAMERA.render(scene(), SOUTH, [Entity(name, 0.5, 64, 3.5, 0.8, 1.8, yaw)])
        return (frame.colour_map == type_colour(name)).all(axis=2).tobytes()

    names = "zombie", "skeleton", "creeper", "spider", "cow", "chicken", "slime"
    assert len({*map(outline, names), outline("cow", 90)}) == len(names) + 1


def test_the_light_and_the_sun_follow_the_time_of_day():
    box = scene()
    noon, dusk, night = (
        CAMERA.render(box, SOUTH, time_of_day=time).luminance.mean()
        for time in (6000, 12500, 18000)
    )
    assert noon > CAMERA.render(box, SOUTH, raining=True).luminance.mean()
    assert noon > dusk > night > 5
    east = Pose(0.5, 66, 0.5, -90, -15)
    assert CAMERA.render(box, east, time_of_day=1000).luminance[MIDDLE] > 240
    assert CAMERA.render(box, east, time_of_day=11000).luminance[MIDDLE] < 200


@pytest.mark.parametrize("y", [-1e6, -64.0, -20, 64, 320.0, 1e6])
def test_an_eye_may_be_anywhere_and_look_along_any_axis(y):
    box = scene({(0, 319, 0): "water"})
    for yaw, pitch in [(0, 0), (45, 0), (90, 0), (0, 90), (0, -90)]:
        assert (CAMERA.render(box, Pose(0, y, 0, yaw, pitch)).depth > 0).all()


def test_bad_input_is_refused():
    box = scene()
    for call, message in [
        (lambda: Camera(0, 64), "1 to 4096"),
        (lambda: Camera(64, 64, math.nan), "1 to 170"),
        (lambda: BlockBox(100), "1 to 16"),
        (lambda: CAMERA.render(box, SOUTH._replace(yaw_degrees=math.nan)), "finite"),
        (lambda: CAMERA.render(box, SOUTH._replace(x=500)), "move_to"),
        (lambda: CAMERA.render(box, SOUTH, [Entity("pig", math.inf, 0, 0)]), "finite"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_every_block_of_1_20_and_1_21_has_a_paint_an_outline_and_a_type_colour_of_its_own():
    data = Path(__file__).parents[2] / "node_modules/minecraft-data/minecraft-data/data/pc"
    if not data.is_dir():
        pytest.skip("the npm packages are not installed in the checkout")
    lists = (json.loads((data / v / "blocks.json").read_text()) for v in ("1.20", "1.21.11"))
    names = {block["name"] for blocks in lists for block in blocks}
    visible = sorted(name for name in names if not is_invisible(name))
    assert [name for name in visible if paint(name).colour == type_colour(name)] == []
    assert len({(0, 0, 0), *map(type_colour, names)}) == len(names) + 1
    models = BlockModels()
    ids = [models.id_of(name) for name in visible]
    table = models.table[ids]
    assert (table["wet"] | table["crossed"] | (table["box_count"] > 0)).all()
    assert table["texels"][..., 3].any(axis=(1, 2, 3)).all()
