import gzip
import random
import re
from functools import partial

import numpy as np
import pytest
from scipy import ndimage

from policies.skills.building.block_flags import BlockPalette
from policies.skills.building.build_site import NOBODY, BuildSite
from policies.skills.building.designs import DESIGNS
from policies.skills.building.structure_file import MAX_BYTES
from policies.skills.plan import PlanError, read_task
from tests.support.structures import write_litematic, write_mcedit, write_sponge, write_structure


def blueprint(game, structure, **parameters):
    task = {"action": "build", "parameters": {"structure": str(structure), **parameters}}
    return read_task(task, game).skill.blueprint


@pytest.mark.parametrize("name", DESIGNS)
def test_a_design_fills_its_box_and_is_all_of_one_piece(game, name):
    rng, least = random.Random(1), DESIGNS[name].min_size
    for size in [least, *([n + rng.randrange(16) for n in least] for _ in range(40))]:
        plan = blueprint(game, name, dimensions=list(size), blocks=["stone", "bricks", "glass"])
        solid = plan.cells > 1
        assert plan.size == tuple(size)
        assert solid[0].all()
        assert solid[-1].any(), size
        assert ndimage.label(solid)[1] == 1, size
        assert plan.materials().keys() <= {"stone", "bricks", "glass", "oak_door"}
        if name not in ("wall", "platform", "box"):
            x, y, z = plan.door
            way_in = {plan.pieces[kind].name for kind in plan.cells[y : y + 2, z, x]}
            assert way_in == {"oak_door" if name == "house" else "air"}, size


def test_parameters_as_people_write_them(game):
    plan = blueprint(game, " Wall", blocks="Minecraft:Stone Bricks, wood", dimensions="5 x 3 x 2")
    assert plan.materials() == {"stone_bricks": 20, "oak_planks": 10}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"structure": "casle"}, "the nearest are castle"),
        ({"structure": "a.mcstructure"}, "a structure file ends in .nbt or .schem"),
        ({"structure": "nowhere.nbt"}, "there is no file nowhere.nbt"),
        ({"structure": "a.nbt", "blocks": ["stone"]}, "its own blocks"),
        ({"structure": "box", "blocks": ["coblestone"]}, "the nearest are cobblestone"),
        ({"structure": "box", "blocks": ["sand"]}, "sand falls"),
        ({"structure": "box", "blocks": ["torch"]}, "torch makes no wall"),
        ({"structure": "box", "dimensions": [65, 1, 1]}, "to [64, 128, 64]"),
        ({"structure": "castle", "dimensions": [4, 4, 4]}, "from [9, 6, 9]"),
        ({"structure": "box", "dimensions": [4, 4]}, "at least 3 items"),
        ({"structure": "box", "x": 3}, "all of x, y and z"),
    ],
)
def test_bad_parameters_are_refused(game, parameters, message):
    with pytest.raises(PlanError, match=re.escape(message)):
        blueprint(game, **parameters)


BLOCKS = {
    (0, 1, 0): "oak_door[half=lower,facing=east]",
    (0, 2, 0): "oak_door[half=upper,facing=east]",
    (1, 1, 0): "chest[facing=north,type=single]",
    (1, 2, 1): "wall_torch[facing=south]",
    (1, 2, 0): "stone",
    (2, 1, 1): "nether_portal",
    (2, 2, 1): "cobblestone_wall",
}


WRITERS = {
    "my café.NBT": write_structure,
    "plain.nbt": partial(write_structure, gzipped=False),
    "reordered.nbt": partial(write_structure, order=("state", "pos")),
    "two.schem": partial(write_sponge, version=2),
    "three.schem": partial(write_sponge, version=3),
    "misnamed.schematic": partial(write_sponge, version=2),
    "a.litematic": write_litematic,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_gives_its_blocks(game, tmp_path, name):
    blocks = BLOCKS | {(0, 0, 0): "structure_void"}
    plan = blueprint(game, WRITERS[name](tmp_path / name, blocks))
    assert (plan.size, plan.door) == ((3, 2, 2), (0, 0, 0))
    assert plan.materials() == dict.fromkeys(
        ("oak_door", "chest", "torch", "stone", "cobblestone_wall"), 1
    )
    assert plan.left_out == {"nether_portal": 1}
    assert plan.pieces[plan.cells[1, 1, 1]].sides == ("north",)
    assert plan.pieces[plan.cells[0, 0, 0]].looking == "east"


def test_the_halves_of_an_old_door_share_their_data(game, tmp_path):
    path = write_mcedit(tmp_path / "a.schematic", {(0, 0, 0): (64, 5), (0, 1, 0): (64, 9)})
    plan = blueprint(game, path)
    lower, upper = (plan.pieces[kind].values for kind in plan.cells[:, 0, 0])
    assert lower == {"facing": "south", "half": "lower", "hinge": "right", "open": "true"}
    assert upper == lower | {"half": "upper"}


def test_old_blocks_get_their_present_names(game, tmp_path):
    path = write_mcedit(tmp_path / "a.schematic", {(0, 0, 0): (44, 0), (1, 0, 0): (118, 3)})
    assert blueprint(game, path).materials() == dict.fromkeys(
        ("smooth_stone_slab", "cauldron", "water_bucket"), 1
    )


@pytest.mark.parametrize("name", ["plain.nbt", "two.schem", "three.schem", "a.litematic"])
def test_a_damaged_file_is_read_or_refused_in_one_line(game, tmp_path, name):
    path = WRITERS[name](tmp_path / name, BLOCKS)
    whole = path.read_bytes() if name == "plain.nbt" else gzip.decompress(path.read_bytes())
    rng, refusals = random.Random(1), []
    for _ in range(150):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.choice((0, 1, 127, 128, 255))
        path.write_bytes(data)
        try:
            blueprint(game, path)
        except PlanError as error:
            refusals.append(str(error))
    assert len(refusals) > 50
    assert all(name in line and "\n" not in line for line in refusals)
    with pytest.raises(PlanError, match="the limit is 64×128×64"):
        blueprint(game, WRITERS[name](path, {(64, 0, 0): "stone"}))


def test_bad_files_are_refused(game, tmp_path):
    path = tmp_path / "a.nbt"
    for blocks, size, message in [
        ({(0, 0, 0): "stone"}, (65, 1, 1), "the limit is 64×128×64"),
        ({(3, 0, 0): "stone"}, (1, 1, 1), "outside its size"),
        ({(0, 0, 0): "stoen"}, None, "the nearest are stone"),
        ({(0, 0, 0): "air"}, None, "no blocks to place"),
    ]:
        with pytest.raises(PlanError, match=message):
            blueprint(game, write_structure(path, blocks, size))
    path.write_bytes(gzip.compress(bytes(MAX_BYTES + 1), 1))
    with pytest.raises(PlanError, match="over the limit"):
        blueprint(game, path)
    for gzipped in (True, False):
        whole = write_structure(path, BLOCKS, gzipped=gzipped).read_bytes()
        for length in range(0, len(whole), 7):
            path.write_bytes(whole[:length])
            with pytest.raises(PlanError, match=r"a\.nbt is"):
                blueprint(game, path)


def test_an_endless_list_of_nothing_is_refused(game, tmp_path):
    (path := tmp_path / "a.nbt").write_bytes(b"\x0a\0\0\x09\0\x01a\0\x7f\xff\xff\xff\0")
    with pytest.raises(PlanError, match="not a whole structure file"):
        blueprint(game, path)


def test_a_claim_is_exclusive_until_its_bot_is_lost(game):
    palette = BlockPalette(game)
    site = BuildSite(blueprint(game, "box", dimensions=[16, 3, 16]), (0, 64, 0), palette)
    site.record(np.arange(site.plan.size), palette.numbers["air"])
    cells = np.flatnonzero(site.openings(0)[1])
    assert {site.position(cell)[1] for cell in cells} == {64}
    assert np.bincount(site.quadrant[cells]).tolist() == [64] * 4
    site.claim(0, cells[:10])
    assert np.flatnonzero(site.openings(1)[1]).tolist() == cells[10:].tolist()
    site.remove_bot(0)
    assert (site.claims == NOBODY).all()
    assert site.openings(1)[1].sum() == len(cells)
