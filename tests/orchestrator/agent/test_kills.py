"""A real daemon, or its server, is killed at random moments while a bot carries out orders."""

import asyncio
import json
import os
import random
import signal
import sys
from contextlib import suppress

import aiohttp
import pytest

from orchestrator.base.folders import cache_folder
from orchestrator.daemon.address import find_daemon
from tests.support.daemon import until
from tests.support.scripted_model import js, plan, scripted_model, task, verdict

KILLS = 20
PLACE = "await bot.place({block: 'bricks', ...args})"


@pytest.mark.slow
@pytest.mark.timeout(900)
async def test_no_finished_work_and_no_script_is_lost(tmp_path, monkeypatch):
    """Each order has a new script place one block of a kit."""

    def reply(request):
        if (prompt := request["messages"][-1]["content"]).endswith("Write the script."):
            return js(PLACE)
        if "What happened" in prompt:
            return plan(gave_up=True)
        return json.loads(prompt.rpartition("Order: ")[2].splitlines()[0])

    async def ask(path, body=None):
        address, token = find_daemon()
        options = {"json": body, "headers": {"Authorization": f"Bearer {token}"}}
        method = "GET" if body is None else "POST"
        async with http.request(method, f"{address.url}/api/{path}", **options) as answer:
            answer.raise_for_status()
            return await answer.json()

    async def start():
        flags = "--runs", tmp_path / "runs", "--llm-url", model.url, "--llm-model", "m"
        daemon = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "orchestrator", "serve", *flags, stderr=asyncio.subprocess.PIPE
        )
        assert b"Listening" in await daemon.stderr.readline()
        return daemon

    async def carry_out(*steps):
        order = await ask("bots/Ada/orders", {"words": json.dumps(plan(*steps, last=True))})
        while order["ok"] is None:
            await asyncio.sleep(0.01)
            order = await ask(f"bots/Ada/orders/{order['id']}")
        # An order that a cancelled request began takes these words as an interruption.
        return await carry_out(*steps) if order["remarks"] else order

    async def keep_ordering():
        with suppress(aiohttp.ClientError):
            for number in numbers:
                at = {"x": x + number % 8, "y": y + 3 + number // 64, "z": z + number // 8 % 8}
                script = task("write_script", name=f"s{number}", description="places", args=at)
                if (await carry_out(script))["ok"]:
                    finished[number] = at

    (tmp_path / "cache").symlink_to(cache_folder())
    monkeypatch.setenv("BIOMEFLEET_HOME", str(tmp_path))
    rng, finished, numbers = random.Random(20), {}, iter(range(1_000))
    async with scripted_model() as model, aiohttp.ClientSession() as http:
        model.will(by_request=reply, judge=verdict())
        daemon = await start()
        try:
            options = {"kit": "bricks=1000,dirt=256", "view_distance": 3, "seed": "3000"}
            x, y, z = map(int, map((await ask("bots/Ada/keep", {"options": options})).get, "xyz"))
            for kill in range(KILLS):
                await ask("bots")
                ordering = asyncio.create_task(keep_ordering())
                await until(lambda before=len(finished): len(finished) > before)  # noqa: B008
                await asyncio.sleep(rng.uniform(0, 1.5))
                if kill % 2:
                    for child in (await ask("health"))["children"]:
                        if child["kind"] == "embedded" and child["leases"]:
                            os.kill(child["pid"], signal.SIGKILL)
                    await asyncio.sleep(0.5)
                    ordering.cancel()
                    await ask("bots/Ada/stop", {})
                else:
                    daemon.kill()
                    await daemon.wait()
                    await ordering
                    daemon = await start()
            # Placing a block that is there takes no tick and no item.
            again = [task("place", block="bricks", **at) for at in finished.values()]
            for first in range(0, len(again), 10):
                order = await carry_out(*again[first : first + 10])
                assert order["ok"], order["error"]
                assert {step["ticks"] for step in order["tasks"]} == {0}
        finally:
            daemon.terminate()
            await daemon.wait()
    print(f"{len(finished)} orders finished")
    assert len(finished) >= KILLS
    assert all((tmp_path / "state" / "scripts" / f"s{n}.json").exists() for n in finished)
