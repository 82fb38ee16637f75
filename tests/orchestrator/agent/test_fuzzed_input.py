"""Random damage to what users and models write: each input is read, or refused clearly."""

import gzip
import json
import random
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

from orchestrator.agent.bot_registry import BotRegistry
from orchestrator.agent.chat_commands import run_chat_command
from orchestrator.base.errors import UserError
from orchestrator.bots.do_options import DoOptions
from orchestrator.inputs.model_options import AgentOptions
from policies.llm.agent import ACTIONS
from policies.llm.reply_parsing import ReplyError, read_code, read_decision
from policies.llm.script_api import SCRIPT_SKILLS
from policies.skills.building.build_skill import Build
from policies.skills.building.structure_file import read_structure
from policies.skills.plan import PlanError, read_plan
from tests.support.scripted_model import plan, task
from tests.support.structures import write_structure

ROUNDS = 60
ODD = [
    *(None, True, 0, -1, 2**70, 10**400, 1.5, 1e308, float("inf"), float("nan"), "", " "),
    *("1e3", "²", "\0", "\ud800", "a\nb", "İ", "s", "a.nbt", "\0.nbt", "~x/.nbt"),
    "x" * 300 + ".nbt",
    *("9" * 5_000, "3x", "air", "water", [], [[]], [None], [1, 2, 3], ["stone", 1], {}, {"": {}}),
]  # fmt: skip
TASKS = [
    task("mine", block="iron", quantity=8, direction="west") | {"deadline_s": 5},
    task("build", structure="wall", blocks=["stone"], dimensions=[3, 3, 3], x=0, y=64, z=0),
    task("build", structure="house", gather=True),
    task("place", block="dirt", x=0, y=64, z=0),
    task("gather", resource="wood"),
    task("craft", item="torch"),
    task("attack", target="cow"),
    task("follow", player="me", seconds=3),
    task("explore", biome="jungle"),
    task("say", text="Hello"),
    task("drop", item="dirt"),
]


def with_odd_value(rng, document):
    if not isinstance(document, dict | list) or not document or rng.random() < 0.1:
        return rng.choice(ODD)
    copy = document.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = with_odd_value(rng, copy[key])
    return copy


def garbled(rng, text):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        odd = rng.randbytes(2) if isinstance(text, bytes) else str(rng.choice(ODD))
        text = (
            text[:at] + rng.choice([odd, text[other : other + 4]]) + text[at + rng.randrange(4) :]
        )
    return text


def test_plans(game):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        document = {"tasks": [with_odd_value(rng, rng.choice(TASKS))]}
        with suppress(PlanError):
            for each in read_plan(document, game, SCRIPT_SKILLS | {"build": Build}).steps:
                assert json.loads(each.skill.model_dump_json())


def test_replies(game):
    rng = random.Random(2)
    subgoals = [{"goal": "a"}, {"goal": "b", "parent": "a", "check": {"item": "log", "count": 2}}]
    script = task("write_script", name="dig", description="digs", args={"n": 1})
    for _ in range(ROUNDS):
        reply = plan(rng.choice([*TASKS, script]), subgoals=subgoals, reply="Done")
        sound = f"<think>Hm</think>```json\n{json.dumps(reply)}\n```"
        for text in (json.dumps(with_odd_value(rng, reply)), garbled(rng, sound)):
            with suppress(ReplyError):
                decision = read_decision(text, game, ACTIONS, ["bot0"])
                assert all(each.skill.model_dump_json() for each in decision.plan.steps)
            with suppress(ReplyError):
                assert read_code(text)


def test_kits(game):
    rng = random.Random(3)
    for _ in range(ROUNDS):
        with suppress(UserError):
            kit = DoOptions(kit=garbled(rng, "Stone Sword, minecraft:dirt=64,torches:3")).kit_in(
                game
            )
            assert all(item in game.items and count > 0 for item, count in kit.items())


def test_structure_files(game, tmp_path):
    rng, file = random.Random(4), tmp_path / "hut.nbt"
    blocks = {(0, 0, 0): "stone", (1, 0, 0): "oak_log[axis=x]", (0, 1, 0): "ladder[facing=east]"}
    sound = gzip.decompress(write_structure(file, blocks).read_bytes())
    for _ in range(ROUNDS):
        file.write_bytes(garbled(rng, sound))
        try:
            assert read_structure(file, game).materials()
        except ValueError as error:
            assert str(error).startswith(str(file))  # noqa: PT017


async def test_chat_commands(tmp_path):
    rng, registry = random.Random(5), BotRegistry(Mock(), tmp_path, AgentOptions())
    ada = SimpleNamespace(name="Ada", bot=Mock(), state="idle", lost=None)
    ada.tell, ada.stop = AsyncMock(), AsyncMock()
    agent_world = Mock(members=[ada], add_bot=AsyncMock(), keep=AsyncMock())
    registry.worlds[agent_world] = Mock()
    for _ in range(ROUNDS):
        line = rng.choice(["spawn Bo", "tell Ada get wood", "stop ada", "remove Ada", "list"])
        with suppress(UserError):
            await run_chat_command(registry, agent_world, "Sam", garbled(rng, f"!bot {line}"))
    assert ada.tell.called
    assert all(call.args[0].strip().encode() for call in ada.tell.call_args_list)
