"""What a synchronous caller leaves behind."""

import asyncio
import subprocess
import sys
import threading
from contextlib import asynccontextmanager

import psutil
import pytest

from orchestrator.background import Background
from tests.support.processes import still_running

QUICK_START = """
import asyncio, numpy as np, psutil
from orchestrator.chassis import Action, MinecraftChassis

async def notebook_cell():
    global chassis
    chassis = MinecraftChassis()
    obs = chassis.read_obs()
    chassis.apply_action(
        Action(delta=np.array([0.0, -0.8]), head_rotation=np.array([0.5, 0.0]), grasp=0.0)
    )
    while (turned := chassis.read_obs()).metadata["tick"] < obs.metadata["tick"] + 2:
        pass
    print(*obs.camera.shape, obs.joint_states[4], turned.metadata.get("held_item_name"))
    print(chassis.step().joint_states[2])

asyncio.run(notebook_cell())
print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)
input()
"""


def test_a_chassis_works_inside_a_running_loop_and_ends_with_the_interpreter():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-W", "error", "-c", QUICK_START], text=True, **pipes
    ) as user:
        said = [user.stdout.readline().strip() for _ in range(3)]
        children = [psutil.Process(int(pid)) for pid in said[2].split()]
        _, complaints = user.communicate("\n")

    assert (said[:2], complaints, user.returncode) == (["256 256 3 20.0 None", "0.5"], "", 0)
    assert len(children) >= 2
    assert not still_running(children)


@asynccontextmanager
async def noted(name, notes):
    async with asyncio.TaskGroup():
        try:
            yield name
        finally:
            await asyncio.to_thread(notes.append, name)


def test_backgrounds_share_a_fleet_and_the_last_takes_the_thread_with_it():
    notes = []
    first, second = Background(), Background()
    names = [first.enter(noted(name, notes)).value for name in ("outer", "inner")]
    second.enter(noted("dropped", notes))
    assert first.fleet is second.fleet

    first.close()
    assert notes == names[::-1]
    assert second.run(asyncio.sleep(0, "alive")) == "alive"
    with pytest.raises(RuntimeError, match="closed"):
        first.run(asyncio.sleep(0))

    del second
    assert notes[-1] == "dropped"
    assert "biomefleet" not in [thread.name for thread in threading.enumerate()]


def test_an_error_comes_out_of_its_task_group():
    @asynccontextmanager
    async def failing():
        async with asyncio.TaskGroup():
            raise KeyError("cause")
        yield

    with Background() as background, pytest.raises(KeyError, match="cause"):
        background.enter(failing())
