"""A mission as a task of `eval`, and as an environment."""

import json
from pathlib import Path

import gymnasium
import pytest

import orchestrator.gym  # noqa: F401
from orchestrator.cli import main
from orchestrator.gym.team import parallel_env
from tests.support.missions import agent, xml

CLIFF = str(Path(__file__).parents[3] / "examples/cliff_walking.xml")
WALK = ["movesouth 1", *["moveeast 1"] * 5, "movenorth 1"]
POLICIES = f"""
from policies.protocol import Controller

class Walker(Controller):
    width = height = 8
    fails: bool = False

    def __init__(self):
        self.moves = iter({WALK})

    def act(self, observation):
        assert self.observed and not self.fails
        return next(self.moves)
"""


def test_eval_scores_a_controller_by_its_total_reward(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(POLICIES)
    policies = f"good={tmp_path}/mine.py:Walker,bad={tmp_path}/mine.py:Walker(fails=true)"
    words = [
        "eval",
        "--task",
        CLIFF,
        "--seeds",
        "1",
        "--budget-s",
        "3",
        "--out",
        str(tmp_path / "run"),
    ]
    main([*words, "--policies", policies])
    lines = map(json.loads, (tmp_path / "run/episodes.jsonl").read_text().splitlines())
    assert {
        it["policy"]: (it["score"], it["termination"], it["ends"], it["ticks"]) for it in lines
    } == {
        "good": (93, "finished", ["goal"], 25),
        "bad": (0, "policy_failed", ["budget"], 60),
    }
    assert "93" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "flags", "complaint"),
    [
        (xml()[:-3], [], "bad XML"),
        (xml(server="<SnakeDecorator/>"), [], "SnakeDecorator is not supported"),
        (xml(), [], "give a Controller"),
        (xml(), ["--realtime"], "only in lockstep"),
    ],
    ids=lambda value: value[:1] and "",
)
def test_eval_refuses_what_it_cannot_score(tmp_path, capsys, text, flags, complaint):
    (file := tmp_path / "Mine.XML").write_text(text)
    assert main(["eval", "--task", str(file), "--out", str(tmp_path / "run"), *flags])
    assert complaint in capsys.readouterr().err


@pytest.mark.usefixtures("_warm_fleet")
def test_the_environment_plays_the_same_episode():
    with gymnasium.make("BiomeFleet/Mission-v0", mission=CLIFF, width=8, height=8) as env:
        picture, info = env.reset(seed=0)
        assert (picture.shape, bool(info["observed"])) == ((8, 8, 3), True)
        steps = [env.step(env.unwrapped.actions.index(move)) for move in WALK]
    assert [step[1:4] for step in steps] == [(-1, False, False)] * 6 + [(99, True, False)]
    assert (steps[-1][4]["result"].score, steps[-1][4]["result"].ticks) == (93, 25)


@pytest.mark.usefixtures("_warm_fleet")
def test_a_teams_keys_become_the_commands_that_each_agent_has(tmp_path):
    turns = "<TurnBasedCommands><DiscreteMovementCommands/></TurnBasedCommands>"
    held = """<ContinuousMovementCommands/><RewardForSendingCommand/>
      <AgentQuitFromTimeUp timeLimitMs="400"/>"""
    (file := tmp_path / "two.xml").write_text(xml(agent(turns) + agent(held, "Bo", x=9.5)))
    env = parallel_env(task=file, width=8, height=8)
    env.reset(seed=0)
    action = env.controls.action(forward=1, turn=30)
    steps = [env.step(dict.fromkeys(env.agents, action)) for _ in range(3)]
    env.close()
    assert [step[1] for step in steps] == [
        {"bot_0": -2, "bot_1": -2},
        {"bot_0": 0, "bot_1": 0},
        {"bot_0": 0},
    ]
    assert steps[1][4]["bot_1"]["observed"]["Yaw"] == 60
    assert steps[2][4]["bot_0"]["pose"].tolist() == pytest.approx([0.5, 4, 0.5, -90, 0]), (
        "one a turn"
    )


def scored(tmp_path, handlers, commands, **options):
    """The result of sending the commands at each step."""
    (file := tmp_path / "one.xml").write_text(xml(agent(handlers, **options)))
    with gymnasium.make(
        "BiomeFleet/Mission-v0", mission=file, actions=["move 1"], budget_s=1
    ) as env:
        info = env.reset(seed=0)[1]
        while "result" not in info:
            info = env.step(commands)[4]
    return info["result"]


@pytest.mark.usefixtures("_warm_fleet")
def test_a_score_cannot_be_raised_by_the_console_by_nonsense_or_by_idling(tmp_path):
    handlers = """<ChatCommands/><DiscreteMovementCommands/>
      <RewardForPossessingItem><Item type="diamond" reward="100" amount="1"/>
      </RewardForPossessingItem>
      <RewardForTimeTaken initialReward="0" delta="-1" density="MISSION_END"/>"""
    kit = '<InventoryItem slot="0" type="diamond"/>'
    result = scored(tmp_path, handlers, "chat /give @p diamond 64", inventory=kit)
    assert (result.score, result.ends) == (-20, ["budget"])


@pytest.mark.usefixtures("_warm_fleet")
def test_a_round_has_one_turn_and_every_ending_of_a_tick_is_paid(tmp_path):
    handlers = """<TurnBasedCommands><DiscreteMovementCommands/></TurnBasedCommands>
      <AgentQuitFromReachingCommandQuota total="2" description="quota"/>
      <AgentQuitFromReachingCommandQuota><Quota commands="turn" quota="2" description="turns"/>
      </AgentQuitFromReachingCommandQuota>
      <RewardForMissionEnd><Reward description="quota" reward="-10"/>
        <Reward description="turns" reward="100" distribution="me:0.5 Ada:1"/>
      </RewardForMissionEnd>"""
    result = scored(tmp_path, handlers, "fly 1; turn 1; turn 1; turn 1")
    assert (result.score, result.ends, result.refused_commands) == (90, ["quota;turns"], 6)
