"""On the real server and bridge, which all of these tests share."""

import math
import runpy
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from orchestrator.background import Background
from orchestrator.base.errors import LostError, UserError
from orchestrator.chassis import Action, MinecraftChassis
from tests.support.borrowed_world import borrowed_world

EXAMPLES = Path(__file__).parents[3] / "examples"
FLOOR = "fill -20 199 -20 20 199 20 stone", "tp @a 0.5 200 0.5 180 0"
FORWARD = (0, -1)
WALK_BLOCKS_PER_TICK = 4.317 / 20


@pytest.fixture(scope="module", autouse=True)
def background():
    with Background() as background:
        yield background


def small(**options):
    return MinecraftChassis(**{"width": 64, "height": 48, "view_chunks": 2} | options)


@pytest.fixture
def chassis():
    """On a floor in the sky, facing north."""
    with small(lockstep=True) as chassis:
        chassis.command(*FLOOR)
        chassis.step(ticks=2)
        yield chassis


def position(obs):
    return np.array(obs.metadata["position"])


def speed(chassis, action):
    """Blocks a tick along x and z, once it is steady."""
    chassis.command(FLOOR[1])
    before = position(chassis.step(action, ticks=20))
    return (position(chassis.step(action)) - before)[::2] / WALK_BLOCKS_PER_TICK


def test_delta_is_analog_and_in_the_frame_of_the_body(chassis):
    cases = [
        (Action(FORWARD, (0, 0), metadata={"sprint": True}), (0, -1.3)),
        (Action(FORWARD, (0, 0)), (0, -1)),
        (Action((0, -0.4), (math.pi / 2, 0.5)), (-0.4, 0)),
        (Action((1, 0), (0, 0)), (1, 0)),
        (Action((-0.3, 0.6), (math.pi, 0)), (0.3, -0.6)),
        (Action((1, -1), (0, 0)), (0.7215, -0.7215)),
        (Action(FORWARD, (0, 0), metadata={"sneak": True}), (0, -0.3)),
    ]
    for action, expected in cases:
        assert speed(chassis, action) == pytest.approx(expected, abs=0.005)


def test_an_observation_has_the_documented_fields(chassis):
    assert chassis.read_obs().gripper_state == 0
    chassis.command("give @a dirt 3", "summon cow 0.5 200 -2.5 {NoAI:1b}")
    obs = chassis.step(Action(head_rotation=(0.1, -0.2)))

    assert (obs.camera.shape, obs.camera.dtype) == ((48, 64, 3), np.uint8)
    assert obs.joint_states.dtype == np.float32
    assert obs.joint_states == pytest.approx([0.5, 0.5, 0.1, -0.2, 20, 20, 200])
    assert obs.gripper_state == 1
    expected = {"held_item_name": "dirt", "block_at_feet": "air", "block_below": "stone"}
    expected |= {"nearby_entity_count": 1, "looking_at": "cow", "time_of_day": 6000}
    assert obs.metadata.items() >= expected.items()
    assert chassis.frame.name_at(24, 32) == "cow"
    assert chassis.read_obs() is obs


def test_a_known_block_is_at_the_pixel_that_the_matrices_give(chassis):
    # Far from the start, so that its chunk streams in, and is then changed.
    chassis.command("fill 60 199 60 90 199 90 stone", "tp @a 70.5 200 70.5")
    for block, (x, y, z) in {"gold_block": (75, 203, 64), "lapis_block": (71, 200, 65)}.items():
        chassis.step(Action(head_rotation=(-0.4, 0.1)))
        chassis.command(f"setblock {x} {y} {z} {block}")
        chassis.read_obs()
        frame = chassis.frame
        clip = frame.projection @ frame.model_view @ (x + 0.5, y + 0.5, z + 0.5, 1)
        row, column = int((1 - clip[1] / clip[3]) * 24), int((1 + clip[0] / clip[3]) * 32)

        assert frame.name_at(row, column) == block
        assert frame.depth[row, column] == pytest.approx(clip[3] - 0.5, abs=0.4)
    chassis.command("fill 60 200 60 90 210 66 bricks")
    chassis.read_obs()
    assert chassis.frame.name_at(24, 32) == "bricks"


def test_grasp_digs_with_the_held_item_and_use_places(chassis):
    chassis.command("give @a stick 576", "give @a iron_shovel", "give @a oak_planks 2")

    def ticks_to_dig(item):
        chassis.command("setblock 0 201 -2 dirt")
        chassis.step(Action())
        dig = Action(grasp=1, metadata={"item": item})
        return next(n for n in range(1, 40) if not chassis.step(dig).metadata["looking_at"])

    assert [ticks_to_dig("stick"), ticks_to_dig("iron_shovel")] == [16, 4]
    obs = chassis.step(Action(head_rotation=(0, -0.7), metadata={"item": "oak_planks", "use": 1}))
    assert obs.metadata["looking_at"] == chassis.frame.name_at(24, 32) == "oak_planks"
    assert obs.metadata["inventory"]["oak_planks"] == 1
    with pytest.raises(ValueError, match="no stik; did you mean stick"):
        chassis.apply_action(Action(metadata={"item": "stik"}))


def test_grasp_hits_a_mob_and_never_what_it_drops(chassis):
    chassis.command("give @a iron_sword", "summon chicken 0.5 200 -2.1 {NoAI:1b}")
    obs = chassis.step(Action(head_rotation=(0, -0.48), grasp=1), ticks=60)

    assert {each["type"] for each in obs.metadata["nearby_entities"]} == {"item"}
    assert "chicken" in [each["name"] for each in obs.metadata["nearby_entities"]]


def test_a_click_on_a_chest_does_not_jam_the_inventory(chassis):
    chassis.command("setblock 0 201 -2 chest", "give @a stick 576", "give @a apple")
    chassis.step(Action(metadata={"use": True}), ticks=2)
    chassis.step(Action())

    assert chassis.step(Action(metadata={"item": "apple"}), 2).metadata["held_item_name"] == "apple"


def test_the_bot_stops_when_its_controller_goes_quiet(chassis):
    chassis.apply_action(Action(FORWARD))
    speeds = [-chassis.step().metadata["velocity"][2] for _ in range(20)]

    assert np.argmax(speeds) == 9
    assert speeds[-1] == 0


def test_presses_between_two_ticks_all_count(chassis):
    chassis.apply_action(Action(head_rotation=(1, 0), metadata={"jump": 1, "chat": "one"}))
    chassis.apply_action(Action(metadata={"hotbar": 4, "chat": "two"}))
    chassis.apply_action(Action())
    obs = chassis.step(ticks=3)

    assert obs.joint_states[2] == pytest.approx(1)
    assert obs.joint_states[6] > 200.5
    assert obs.metadata["hotbar"] == 4
    assert [line.split()[-1] for line in obs.metadata["chat"]] == ["one", "two"]
    assert chassis.step().metadata["chat"] == []


def test_a_talkative_controller_is_not_kicked(chassis):
    heard = [chassis.step(Action(metadata={"chat": str(n)})).metadata["chat"] for n in range(15)]
    heard.append(chassis.step(ticks=200).metadata["chat"])

    assert [line.split()[-1] for lines in heard for line in lines] == list(map(str, range(15)))


def test_a_chunk_is_smooth_and_a_late_one_joins_in_step(chassis):
    def turning(start):
        return [Action(head_rotation=(start + 0.2 * n, 0)) for n in range(8)]

    chassis.apply_chunk(turning(0), rate_hz=5)
    yaws = [chassis.step().joint_states[2] for _ in range(4)]
    observed = chassis.read_obs()
    yaws += [chassis.step().joint_states[2] for _ in range(8)]
    chassis.apply_chunk(turning(0.4), rate_hz=5, observed=observed)
    yaws += [chassis.step().joint_states[2] for _ in range(8)]

    assert all(0 < after - before < 0.11 for before, after in pairwise(yaws))
    assert yaws[-1] == pytest.approx(0.4 + 0.05 * 15)


def test_a_death_is_seen_once_and_then_the_bot_is_back(chassis):
    chassis.command("kill @a")

    assert [chassis.step(Action(FORWARD)).joint_states[4] for _ in range(2)] == [0, 20]


def test_a_refused_command_leaves_the_chassis_usable_and_a_closed_one_says_so(chassis):
    with pytest.raises(LostError, match="refused"):
        chassis.command("fly")
    chassis.step()
    chassis.close()
    chassis.close()
    for call in (chassis.read_obs, chassis.step, chassis.reset):
        with pytest.raises(RuntimeError, match="closed"):
            call()


def test_the_pixel_environment_keeps_gymnasiums_contract_and_repeats():
    options = {"width": 32, "height": 24, "view_chunks": 1, "ticks_per_step": 10, "seeds": [2000]}
    with gymnasium.make("orchestrator.gym:BiomeFleet/Pixels-v0", budget_s=8, **options) as env:
        check_env(env.unwrapped, skip_render_check=True, skip_close_check=True)
        runs = []
        for _ in range(2):
            env.reset(seed=1)
            env.unwrapped.chassis.command(*FLOOR)
            runs.append([env.step(np.float32([0, -1, 0.2, 0, 0, 1, 1, 0])) for _ in range(16)])
        with pytest.raises(RuntimeError, match="reset"):
            env.step(env.action_space.sample())

    pictures, rewards, _, truncated, _ = zip(*runs[0], strict=True)
    assert np.array_equal(pictures, [step[0] for step in runs[1]])
    assert truncated == (False,) * 15 + (True,)
    assert sum(rewards) >= 0.01


def test_a_vector_of_pixels_plays_as_gymnasiums_own_does():
    options = {"width": 16, "height": 12, "view_chunks": 1, "budget_s": 0.15, "seeds": [2000]}
    actions, played = np.random.default_rng(0).uniform(-1, 1, (6, 2, 8)), []
    for mode in (None, "sync"):
        env = gymnasium.make_vec("orchestrator.gym:BiomeFleet/Pixels-v0", 2, mode, **options)
        with closing(env):
            env.reset(seed=1)
            played.append([env.step(action)[:4] for action in actions])

    np.testing.assert_equal(*played)
    assert [step[3][0] for step in played[0]] == [False, False, True, False, False, False]


def test_the_variables_select_a_lan_world_which_is_left_undug(background, monkeypatch, caplog):
    port, _ = background.enter(borrowed_world(background.fleet, 2000, ["Robot"])).value
    for name, value in {"MC_HOST": "127.0.0.1", "MC_PORT": port, "BOT_USERNAME": "Robot"}.items():
        monkeypatch.setenv(name, str(value))
    with small() as chassis:
        before = chassis.step(Action(head_rotation=(0, -1.5)), ticks=2).metadata
        after = chassis.step(Action(grasp=1, metadata={"chat": "hello"}), ticks=20).metadata
        with pytest.raises(UserError, match="console"):
            chassis.command("say hello")

    assert after["chat"][-1] == "<Robot> hello"
    assert after["looking_at_distance"] == before["looking_at_distance"]
    assert "allow_editing" in caplog.text


def test_the_openvla_example_walks_with_a_slow_stand_in():
    def model(picture):
        time.sleep(0.2)
        return np.array([0.03, 0, 0, 0, 0, 0.1, 1])

    with small() as chassis:
        chassis.command(*FLOOR)
        runpy.run_path(EXAMPLES / "openvla.py")["drive"](chassis, model, seconds=0.5)
        x, z, yaw = chassis.step(ticks=10).joint_states[:3]

    assert (x < 0.5, z < -0.5, yaw > 0.05) == (True, True, True)
