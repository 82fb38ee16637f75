"""Persistent bots: the commands, the game's chat and the dashboard."""

import asyncio
import json
import os
import re
import shutil
import signal

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from orchestrator.agent.persistent_bot import PersistentBot
from orchestrator.base.folders import cache_folder
from orchestrator.cli import main
from orchestrator.fleet import Fleet
from orchestrator.wire.skills import Heard, Say
from tests.support.daemon import daemon_on, until
from tests.support.processes import biomefleet
from tests.support.scripted_model import DONE, hang, js, plan, task, verdict

pytestmark = pytest.mark.asyncio(loop_scope="module")
KEY = "sk-test-0123456789abcdef"
HOSTILE = "<img src=x onerror=alert(1)>"
SMALL = {"view_distance": 3, "kit": "dirt=5"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "cache").symlink_to(cache_folder())
    monkeypatch.setenv("BIOMEFLEET_HOME", str(tmp_path))
    return tmp_path


@pytest_asyncio.fixture(loop_scope="module")
async def daemon(fleet, model, tmp_path, home):
    async with daemon_on(fleet, tmp_path / "runs", **model.options) as daemon:
        yield daemon


async def states(daemon):
    return {bot["name"]: bot["state"] for bot in (await daemon.ask("GET", "/api/bots"))["bots"]}


async def ended(daemon, name, number):
    async with asyncio.timeout(60):
        while True:
            order = await daemon.ask("GET", f"/api/bots/{name}/orders/{number}")
            if order["ok"] is not None:
                return order
            await asyncio.sleep(0.02)


async def tell(daemon, name, words="Do it."):
    return (await daemon.ask("POST", f"/api/bots/{name}/orders", json={"words": words}))["id"]


async def test_tell_once(model):
    model.will(plan(task("drop", item="dirt", quantity=2)), plan(reply=f"Dropped. {KEY}"))
    flags = "--llm-url", model.url, "--llm-model", "m", "--kit", "dirt=5", "--view-distance", 3
    env = os.environ | {"BIOMEFLEET_LLM_KEY": KEY}
    done = await asyncio.to_thread(
        biomefleet, "tell", "drop some", "dirt", "--bots", 2, "--json", *flags, env=env
    )

    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["inventory"]) == (0, True, {"dirt": 6})
    assert report["reply"] == "Dropped. [key]"
    assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in done.stdout + done.stderr


async def test_a_persistent_bot_remembers_stops_and_rejoins_after_death(daemon, model, capsys):
    drop = plan(task("drop", item="dirt"))
    model.will(drop, DONE, drop, DONE, hang, DONE)
    flags = "--bot", "Ada", "--kit", "dirt=5", "--view-distance", "3"
    for left in (4, 3):
        assert await asyncio.to_thread(main, ["tell", "drop", *flags]) == 0
        printed = capsys.readouterr()
        assert printed.out == f"All done.\nInventory: {left} dirt\n"
        assert ("Ada is a new bot, in a new world with the seed 1111" in printed.err) == (left == 4)

    await daemon.ask("POST", "/api/bots/ada/orders", json={"words": "think"})
    await until(lambda: len(model.requests) == 5)
    await asyncio.to_thread(main, ["bots", "stop", "ADA"])
    assert capsys.readouterr().out.startswith("Ada              idle")
    assert (await daemon.ask("GET", "/api/bots/Ada/orders/3"))["error"] == "the order was stopped"

    (agent_world,) = daemon.service.registry.worlds
    await agent_world.crew.command(f"kill {agent_world.crew.bots[0].name}")
    assert await states(daemon) == {"Ada": "dead"}
    await daemon.ask("POST", "/api/bots/Ada/orders", json={"words": "rise"})
    assert "had died" in (await ended(daemon, "Ada", 4))["notes"]["1"]

    for path, body, complaint in (
        ("Ada/keep", {"options": {"seed": "7"}}, "another --seed"),
        ("Bo/keep", {"options": {"players": "Sam"}}, "needs --realtime"),
        ("Bo/orders", {"words": "hi"}, "the bots are: Ada"),
        ("Ada/orders", {"words": "x" * 2_001}, "at most 2,000"),
        ("Ada/keys", {"held": ["chat"]}, "not valid"),
    ):
        refused = await daemon.ask("POST", f"/api/bots/{path}", json=body, status=400)
        assert complaint in refused["error"]
    link = f"{daemon.access.view}api/bots/Bo"
    await daemon.ask("POST", f"{link}/keep", json={}, headers={}, status=404)
    await daemon.ask("POST", link, json={"options": model.options}, headers={}, status=400)
    await daemon.ask("POST", "/api/bots/Ada/remove")
    assert await states(daemon) == {}


async def test_a_world_comes_back_after_a_stop_and_after_its_servers_crash(model, tmp_path, home):
    async def holds(daemon, left):
        ada = await daemon.service.registry.ready("Ada")
        assert await ada.bot.blocks(cells) == ["bricks"] * len(cells)
        assert ada.bot.state.inventory["bricks"] == left

    async def place(daemon):
        x, y, z = daemon.service.registry.named("Ada").bot.state.cell
        cells.append((x + 1 + len(cells), y, z))
        (world,) = daemon.service.registry.worlds
        await world.crew.command("setblock {} {} {} air".format(*cells[-1]))
        model.will(
            plan(
                task("place", block="bricks", **dict(zip("xyz", cells[-1], strict=True))), last=True
            ),
            hang,
        )
        assert (await ended(daemon, "Ada", await tell(daemon, "Ada")))["ok"]

    cells, bricks = [], SMALL | {"kit": "bricks=5"}
    async with Fleet(cores=1) as fleet:
        async with daemon_on(fleet, tmp_path / "runs") as daemon:
            await daemon.ask("POST", "/api/bots/Ada/keep", json={"options": bricks})
            refused = await daemon.ask(
                "POST", "/api/bots/Ada/orders", json={"words": "Go"}, status=400
            )
            assert "name a model" in refused["error"]
            await daemon.ask("POST", "/api/bots/Ada/keep", json={"options": model.options})
            await place(daemon)
            await tell(daemon, "Ada")
            link = daemon.url + daemon.access.view
        async with daemon_on(fleet, tmp_path / "runs") as daemon:
            assert await states(daemon) == {"Ada": "idle"}
            assert daemon.url + daemon.access.view == link
            assert [(await ended(daemon, "Ada", n))["ok"] for n in (1, 2)] == [True, False]
            await holds(daemon, 4)
            await place(daemon)
            await tell(daemon, "Ada")
            await until(lambda: len(model.requests) == 2)
            (world,) = daemon.service.registry.worlds
            os.kill(world.crew.world.process.pid, signal.SIGKILL)
            assert "the embedded server" in (await ended(daemon, "Ada", 4))["error"]
            await holds(daemon, 3)
            assert "back from its world's last save" in daemon.service.registry.named("Ada").news
            await daemon.ask("POST", "/api/bots/Ada/remove")
    assert [folder.name for folder in (home / "state" / "bots").iterdir()] == ["removed"]


async def test_a_person_drives_one_bot_while_another_waits_for_its_model(daemon, model):
    await daemon.ask("POST", "/api/bots/Ada/keep", json={"options": SMALL})
    await daemon.ask("POST", "/api/bots/Bo", json={"beside": "Ada"})
    model.will(hang)
    await tell(daemon, "Ada")
    await until(lambda: model.requests)
    bo = daemon.service.registry.named("Bo").bot
    start = bo.state.tick
    await daemon.ask("POST", "/api/bots/Bo/take-over")
    await until(lambda: bo.state.tick > start + 4)
    assert (await daemon.ask("POST", "/api/bots/Bo/hand-back"))["state"] == "idle"


async def test_only_named_players_are_obeyed_in_chat(daemon, model, fleet, monkeypatch):
    monkeypatch.setattr("orchestrator.agent.world_chat.LINE_GAP_S", 0.05)
    options = SMALL | {"players": "Sam", "realtime": True, "seats": 3}
    with fleet.events.listening((for_runs := []).append):
        await daemon.ask("POST", "/api/bots/Ada/keep", json={"options": options})
    assert not [event for event in for_runs if "bot" in event]
    (agent_world,) = daemon.service.registry.worlds
    world, heard, stop = agent_world.crew.world, [], PersistentBot.stop
    world.players.append("Sam")
    start = world.spec.starts[2]

    async def says(player, text, answer=None):
        await player.body.bot.call(Say(bot=player.name, text=text))
        await until(lambda: (answer or text) in heard)

    async with (
        agent_world.crew.member(3, start, {}, fleet.log) as sam,
        agent_world.crew.member(2, start, {}, fleet.log) as stranger,
    ):
        sam.body.bot.listen(Heard, lambda line: heard.append(line.text))
        model.will(plan(reply="/op Sam"), hang)
        await says(stranger, "!bot spawn Evil")
        await says(stranger, "<Sam> !bot tell Ada hello")
        await says(sam, "!BOT Spawn Bo", f"Bo is here, as {world.players[1]}.")
        await says(sam, "!bot tell bo say hi", "Bo: /op Sam (unchecked)")
        await says(sam, "!bot tell Ada think", "Ada is on it.")
        await says(sam, "!bot stop Ada", "Ada has stopped.")
        monkeypatch.setattr(PersistentBot, "stop", None)
        await says(sam, "!bot stop Ada", "Not done: the daemon failed; its log says why.")
        monkeypatch.setattr(PersistentBot, "stop", stop)
        await says(sam, "!bot remove Ada", "Ada has left.")
        await says(sam, "!bot list", f"Bots: Bo ({world.players[1]}) is idle")

    assert "Order from the player Sam: say hi" in model.prompt(0)
    assert heard.count("Ada is on it.") == 1
    assert await states(daemon) == {"Bo": "idle"}


@pytest.mark.slow
async def test_the_panel_shows_an_order_and_allows_keyboard_control(daemon, model):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    tree = [{"goal": HOSTILE}, {"goal": "have dirt", "parent": HOSTILE, "check": {"item": "dirt"}}]
    write = plan(task("write_script", name="rest", description="rests"), subgoals=tree)
    model.will(write, js(f"await bot.wait({{seconds: 40}}) // {HOSTILE}"), verdict(), hang, DONE)
    await daemon.ask("POST", "/api/bots/Ada/keep", json={"options": SMALL})
    ada, faults = daemon.service.registry.named("Ada"), []
    expect.set_options(timeout=60_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("pageerror", lambda error: faults.append(error))
        await page.goto(f"{daemon.url}{daemon.access.view}orders.html")
        await page.get_by_label("Name of a new bot").fill("Bo")
        await page.get_by_role("button", name="Spawn").click()
        await expect(page.locator("#heading h2")).to_have_text("Bo")
        await page.get_by_role("button", name="Ada").click()
        await expect(page.locator("#heading h2")).to_have_text("Ada")
        await page.get_by_label("Order").fill(HOSTILE)
        await page.keyboard.press("Enter")

        await until(lambda: len(model.requests) == 4)
        # The call under way counts an estimate of its prompt.
        await expect(page.locator("#calls h2")).to_contain_text(
            re.compile(r"4 calls · [34],\d{3} ")
        )
        await expect(page.locator("#subgoals li li.reached")).to_contain_text("have dirt")
        await expect(page.locator("#script pre")).to_contain_text(HOSTILE)
        await expect(page.locator("#script")).to_contain_text("Judge: It looks right.")

        start = ada.bot.state
        await page.get_by_role("button", name="Take over").click()
        await expect(page.locator("canvas")).to_be_focused()
        await page.keyboard.down("w")
        await page.keyboard.down("ArrowRight")
        await until(lambda: ada.bot.state.distance((start.x, start.y, start.z)) > 1)
        assert (await daemon.ask("GET", "/api/bots/Bo/view")).startswith(b"\xff\xd8")
        assert len(model.requests) == 4
        await page.keyboard.press("Escape")

        await expect(page.locator(".reply")).to_contain_text("All done.")
        assert "A person steered the bot" in model.prompt()
        assert await page.locator("img").count() == 1
        await browser.close()
    assert not faults
