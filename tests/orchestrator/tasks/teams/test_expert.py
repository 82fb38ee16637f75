"""The expert on the real server and bridge, by the server's verdict."""

import json
from pathlib import Path

import pytest

from orchestrator.base.errors import UserError
from orchestrator.runs.experiment import Experiment
from orchestrator.runs.run import Run
from tests.support.recorded import results_in

ERRANDS = """
budget_s = 120
terrain = "flat"
difficulty = "normal"
kit = { iron_helmet = 1, diamond_sword = 1, glass = 1 }
setup = [
    "time set midnight",
    "fill 3 64 0 3 65 0 birch_log",
    "setblock 0 64 4 dirt",
    "summon zombie 0 64 -5",
    "summon chicken 6 64 6 {NoAI:1b}",
]
milestones = [{ item = "planks", count = 5 }, { killed = "chicken" }, { x = 9, z = 0 }]
at_end = [
    { wearing = "iron_helmet" },
    { block = "glass", x = 0, y = 64, z = 4 },
    { item = "diamond_sword" },
]
"""
NIGHT = """
budget_s = 40
terrain = "flat"
difficulty = "hard"
setup = ["time set midnight", "fill -20 63 -20 20 63 20 sand"]
at_end = [{ alive_s = 20 }]
"""
BURIED = """
budget_s = 30
terrain = "flat"
start = [0, 16, 0]
kit = { diamond_pickaxe = 1 }
setup = ["fill 0 16 0 0 17 0 air", "setblock -4 17 5 iron_ore"]
milestones = [{ item = "raw_iron" }]
"""
KINDS = """
budget_s = 30
terrain = "flat"
kit = { oak_log = 40, cobblestone = 40 }
score = "items"
"""
MINE = {"action": "mine", "parameters": {"block": "iron", "direction": "west"}}
BED = 'budget_s = 9\nat_end = [{ block = "red_bed[part=head]", x = 3, y = 64, z = 2 }]'
FILES = {
    "errands.toml": ERRANDS,
    "night.toml": NIGHT,
    "buried.toml": BURIED,
    "kinds.toml": KINDS,
    "bed.toml": BED,
    "idle.json": '{"tasks": []}',
    "mine.json": json.dumps({"tasks": [MINE]}),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


async def created(fleet, task, policies="expert"):
    options = {"task": task, "policies": policies, "seeds": "1", "view_distance": 3}
    return await Run.create(fleet, Experiment.checked(options | {"out": Path(task).stem}))


async def played(fleet, *task_and_policies):
    run = await created(fleet, *task_and_policies)
    await run.finish(fleet)
    return sorted(results_in(run.folder), key=lambda result: result.policy)


@pytest.mark.slow
async def test_the_expert_does_what_a_task_checks(fleet):
    for task in ("team-craft", "build"):
        expert, idle = await played(fleet, task, "expert,idle.json")
        assert (expert.score, expert.success, idle.score, idle.success) == (1, True, 0, False)

    [errands] = await played(fleet, "errands.toml")
    assert (errands.score, errands.at_end) == (3, [True] * 3)

    [night] = await played(fleet, "night.toml")
    assert night.success
    assert night.trail[-1][2] <= 61

    [buried] = await played(fleet, "buried.toml", "mine.json")
    assert buried.success

    [kinds] = await played(fleet, "kinds.toml")
    assert kinds.score >= 20

    with pytest.raises(UserError, match="does not set a block's state"):
        await created(fleet, "bed.toml")
