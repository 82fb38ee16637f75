"""Every block in every state that a player can give it is built, and compared by the server."""

import itertools
import random
import re

import pytest

from benchmarks.structures import build
from orchestrator.fleet import Fleet
from policies.skills.building.block_states import format_state, matches, rule_of
from policies.skills.building.placing_clicks import holder_side
from policies.skills.primitives import FACES
from tests.support.structures import write_structure

CHOSEN = {
    ".*": "facing axis face hanging rotation vertical_direction",
    ".*_(stairs|trapdoor)": "half",
    ".*_slab": "type",
    "(?!iron_).*_(door|trapdoor|gate)": "open",
    ".*_door": "hinge",
    "(.*_)?candle(_cake)?|.*campfire": "candles lit",
    "sea_pickle|turtle_egg|pink_petals|snow": "pickles eggs flower_amount layers",
    "repeater|comparator|note_block|daylight_detector": "delay mode note inverted",
    "lever": "powered",
    "bell": "attachment",
    "cocoa": "age",
}
"""By block, the properties that a player sets in a block that stands alone."""
NO_CLICK = re.compile(
    r"(cave_|void_)?air|water|lava|bubble_column|.*fire|.*_portal|end_gateway|piston_head|jigsaw"
    r"|moving_piston|frosted_ice|structure_.*|attached_.*|.*_plant|big_dripleaf_stem|tall_seagrass"
    r"|bamboo|pitcher_crop|chorus_flower|vine|glow_lichen|sculk_vein"
)
"""They come of something else, or need a neighbour of their kind. The garden has some."""
NEEDS_WATER = re.compile(r"(?!dead_).*_coral.*|lily_pad|frogspawn|seagrass|kelp|sugar_cane")
SOILS = "stone dirt farmland sand soul_sand clay jungle_log mangrove_leaves"
SPACING, ROW = 4, 12


def placeable_states(game):
    for name, kind in game.blocks.items():
        if (NO_CLICK.fullmatch(name) and name != "campfire") or NEEDS_WATER.fullmatch(name):
            continue
        keys = " ".join(words for blocks, words in CHOSEN.items() if re.fullmatch(blocks, name))
        chosen = {key: values for key, values in kind.properties.items() if key in keys.split()}
        for values in itertools.product(*chosen.values()):
            state = dict(zip(chosen, values, strict=True))
            if name.endswith("_hanging_sign") and "rotation" in state:
                state["attached"] = str(int(state["rotation"]) % 4 > 0).lower()
            if not (name == "mangrove_propagule" and state["hanging"] == "true"):
                yield name, state


def with_holders(game, name, state, at):
    """The block, its other half, and what holds it."""

    def beside(side):
        return tuple(a + b for a, b in zip(at, FACES[side], strict=True))

    blocks = {}
    if "upper" in game.blocks[name].properties.get("half", ()):
        blocks[beside("up")] = format_state(name, state | {"half": "upper"})
        state = state | {"half": "lower"}
    if name.endswith("_bed"):
        blocks[beside(state["facing"])] = format_state(name, state | {"part": "head"})
        state = state | {"part": "foot"}
    if side := holder_side(name, state):
        rule = rule_of("supports", name) or {}
        soils = [
            each for each in SOILS.split() if "face" in rule or matches(rule.get("on", ".*"), each)
        ]
        special = {"small_dripleaf": "clay", "soul_fire": "soul_sand"}.get(name)
        blocks[beside(side)] = special or ("podzol" if name.endswith("mushroom") else soils[0])
    if name == "scaffolding":  # It falls in mid-air.
        blocks[beside("down")] = "stone"
    if state.get("attachment") == "double_wall":
        blocks[tuple(2 * a - b for a, b in zip(at, beside(side), strict=True))] = "stone"
    return blocks | {at: format_state(name, state)}


async def check(fleet, game, states, folder):
    blocks = {(0, 0, 0): "stone"}
    for index, (name, state) in enumerate(states):
        at = 2 + SPACING * (index % ROW), 1, 2 + SPACING * (index // ROW)
        blocks |= with_holders(game, name, state, at)
    result, unequal = await build(fleet, write_structure(folder / "states.nbt", blocks))
    assert (result.reason, dict(unequal)) == (None, {})
    assert result.value.exact


async def test_a_sample_of_states(game, tmp_path):
    by_block = {}
    states = list(placeable_states(game))
    random.Random(1).shuffle(states)
    for name, state in states:
        by_block.setdefault((rule_of("clicks", name), *state), (name, state))
    async with Fleet() as fleet:
        await check(fleet, game, list(by_block.values()), tmp_path)


@pytest.mark.slow
@pytest.mark.timeout(1_800)
async def test_every_state(game, tmp_path):
    states = list(placeable_states(game))
    assert len(states) > 3_000
    async with Fleet() as fleet:
        for first in range(0, len(states), ROW**2):
            await check(fleet, game, states[first : first + ROW**2], tmp_path)


async def test_a_garden_with_a_pool(tmp_path):
    ground = {(x, 0, z): "dirt" for x in range(9) for z in range(7)}
    pool = {(x, 0, z): "water[level=0]" for x in range(1, 5) for z in (1, 2, 3)}
    garden = {
        (6, 0, 2): "stone_slab[type=bottom,waterlogged=true]",
        (2, 1, 2): "lily_pad",
        (0, 1, 1): "sugar_cane",
        (2, 0, 4): "farmland",
        (2, 1, 4): "wheat[age=7]",
        (3, 0, 4): "farmland",
        (3, 1, 4): "beetroots[age=3]",
        (8, 0, 0): "dirt_path",
        (7, 1, 5): "stone",
        (6, 1, 6): "stone",
        (7, 1, 6): "vine[north=true,west=true,east=false]",
        (5, 1, 0): "chest[facing=north,type=left]",
        (6, 1, 0): "chest[facing=north,type=right]",
        (7, 1, 0): "chest[facing=north,type=single]",
    }
    path = write_structure(tmp_path / "garden.nbt", ground | pool | garden)
    async with Fleet() as fleet:
        result, unequal = await build(fleet, path)
    assert (result.reason, dict(unequal)) == (None, {})


async def test_what_no_player_can_build_is_listed(tmp_path):
    blocks = {
        (0, 0, 0): "oak_leaves[persistent=false]",
        (1, 0, 0): "nether_portal",
        (2, 0, 0): "air",
        (2, 1, 0): "torch",
    }
    async with Fleet() as fleet:
        result, _ = await build(fleet, write_structure(tmp_path / "odd.nbt", blocks))
    assert not result.value.exact
    assert result.value.left_out == {"nether_portal": 1, "torch": 1}
    assert result.value.differs == {"oak_leaves[persistent=true] for [persistent=false]": 1}
