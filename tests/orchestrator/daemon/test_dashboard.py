import asyncio
import json
import re
import shutil
import sys

import pytest
from playwright.async_api import async_playwright, expect

from orchestrator.runs.store.files import EVENTS
from tests.support.daemon import daemon_on, until
from tests.support.ray_cluster import ray_cluster
from tests.support.recorded import record_run, record_task
from tests.support.standalone import server_with

HOSTILE = "<img src=x onerror=alert(1)>"
EASTMOST = """colour => {
    const canvas = document.querySelector('canvas')
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
    const pixels = new Uint32Array(data.buffer)
    const wanted = pixel => (colour ? pixel === colour : pixel >>> 24 < 255)
    const column = (most, pixel, at) => (wanted(pixel) ? Math.max(most, at % canvas.width) : most)
    return pixels.reduce(column, -1)
}"""
NOT_COVERED_BY_THE_MAP = None
FIRST_POLICY = 0xFF_FFC24C


@pytest.fixture
async def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        yield await browser.new_page(viewport={"width": 1100, "height": 700})
        await browser.close()


async def test_a_replay_a_live_run_and_a_lost_daemon(daemon, page, runs, fake_fleet):
    async def until_drawn(colour, wanted):
        for _ in range(300):
            if wanted(column := await page.evaluate(EASTMOST, colour)):
                return column
            await page.wait_for_timeout(100)
        raise AssertionError(f"colour {colour} reaches column {column}")

    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    record_run(runs / HOSTILE, {"<img>:A": {7: [60, HOSTILE]}}, budget_s=60)
    await page.goto(daemon.url + daemon.access.view)

    await expect(page.locator("#heading h2")).to_have_text(HOSTILE)
    await expect(page.locator(".score")).to_contain_text("An 1 · best 60 · 1 failed60.0")
    await page.locator(".bot").last.click()
    await expect(page.locator("#bots .empty")).to_have_text(HOSTILE)
    await page.locator(".bot").first.click()
    await until_drawn(NOT_COVERED_BY_THE_MAP, lambda column: column == -1)
    whole = await until_drawn(FIRST_POLICY, lambda column: column > 0)
    await page.get_by_label("Game time").fill("200")
    await expect(page.locator(".clock")).to_have_text("0:10 / 1:00")
    await expect(page.locator(".gains li")).to_have_count(11)
    await until_drawn(FIRST_POLICY, lambda column: 0 < column < whole - 50)
    await page.get_by_role("button", name="Replay").click()
    await expect(page.locator(".gains li")).to_have_count(60)

    fake_fleet.plant("silence")
    run = await daemon.submit(bots=2)
    await until(lambda: daemon.service.bots)
    fake_fleet.log.warning("notice", text=HOSTILE)
    await page.locator(".run.running").click()
    await expect(page.locator("#heading")).to_contain_text("1 of 2 episodes")
    await expect(page.locator(".bot", has_text="0:00")).to_contain_text("plains")
    await expect(page.locator(".bot", has_text="done")).to_have_count(1)
    await expect(page.locator("#health")).to_contain_text(re.compile(r"Bridge ×1.* MB"))
    await page.get_by_label("problems only").check()
    await expect(page.locator("#log p")).to_contain_text([f"notice text={HOSTILE}"])
    page.on("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#heading .state")).to_have_text("cancelled")
    assert daemon.service.catalog.entries[run].state == "cancelled"

    assert await page.locator("img").count() == 1
    assert not faults
    assert all(url.startswith(daemon.url + daemon.access.view) for url in requests)
    await page.context.set_offline(True)
    await expect(page.get_by_role("alert")).to_contain_text("biomefleet is not answering.")


async def test_a_teams_milestones_inventories_and_steps_are_shown_and_replayed(daemon, page, runs):
    task = """
        budget_s = 60
        terrain = "flat"
        team = 2
        milestones = [{ name = "log", item = "oak_log" }, { name = "axe", item = "wooden_axe" }]
    """
    run = record_task(runs / "team", task, {"expert": {7: [("returned", [20])]}})
    state = {"event": "bot_state", "health": 20, "food": 20, "x": 0, "y": 64, "z": 0}
    step = {"event": "step", "bot": 1, "action": "gather", "parameters": {"resource": HOSTILE}}
    events = [
        state | {"bot": 0, "tick": 0, "inventory": {"of_a_lost_try": 1}},
        {"event": "episode_started"},
        state | {"bot": 1, "tick": 0, "inventory": {}},
        step | {"tick": 10, "outcome": "started", "inventory": {}},
        step | {"tick": 400, "outcome": "done", "inventory": {"oak_log": 3}},
        {"event": "episode_finished", "termination": "returned", "score": 1, "ticks": 400},
    ]
    episode = {"policy": "expert", "seed": "7", "episode": 0, "level": "debug"}
    (run / EVENTS).write_text("".join(f"{json.dumps(episode | each)}\n" for each in events))
    history = await daemon.ask("GET", "/api/runs/team/history?policy=expert&seed=7&bot=0")
    assert [event["tick"] for event in history["events"]] == [0, 10, 400]
    await daemon.ask("GET", "/api/runs/team/history", status=400)
    assert (await daemon.ask("GET", "/api/runs/team/report?format=pdf")).startswith(b"%PDF")
    assert b"\\toprule" in await daemon.ask("GET", "/api/runs/team/report?format=latex")
    assert b'{termination="returned"} 0' in await daemon.ask("GET", "/metrics")
    await page.goto(daemon.url + daemon.access.view)

    await expect(page.locator(".success")).to_have_text("success0%")
    await expect(page.locator(".milestone")).to_have_text(["logmedian 0:20100%", "axe0%"])
    await expect(page.locator(".gains li")).to_have_text(["log0:20", "axe–"])
    await expect(page.locator(".member")).to_contain_text(f"gather resource={HOSTILE}doneoak log 3")
    await page.get_by_label("Game time").fill("200")
    await expect(page.locator(".member")).to_contain_text("under wayholds nothing")
    await expect(page.locator(".gains .open")).to_have_count(2)


async def test_a_page_outlasts_a_restart_and_keeps_its_place(page, runs, fake_fleet):
    failing = {seed: ["it broke"] * 120 for seed in (7, 8)}
    record_run(runs / "old", {"examples/a.py:One": failing, "examples/a.py:Two": failing})
    async with daemon_on(fake_fleet, runs) as daemon:
        fake_fleet.plant("silence")
        run = await daemon.submit(bots=2)
        await page.goto(link := daemon.url + daemon.access.view)
        await expect(page.locator("#heading")).to_contain_text("running")
    await expect(page.locator("body.old #outage")).to_contain_text("as it was at")
    async with daemon_on(fake_fleet, runs) as daemon:
        await expect(page.locator("#heading")).to_contain_text(re.compile(f"{run}finished.*2 of 2"))
        await expect(page.locator(".score")).to_contain_text("n 2")
        await expect(page.locator("body.old")).to_have_count(0)

        await page.locator(".run", has_text="One, Two").click()
        await page.get_by_label("Seed", exact=True).select_option("8")
        await expect(page).to_have_url(re.compile("seed=8"))
        await page.reload()
        await expect(page.get_by_label("Seed", exact=True)).to_have_value("8")
        await page.get_by_role("button", name="Show more").click()
        await expect(page.locator(".bot")).to_have_count(240)

        shutil.rmtree(runs / "old")
        await expect(page.locator("#heading")).to_contain_text("there is no run 'old'")
        await expect(page.locator("#map")).to_be_hidden()
        await page.goto(link.replace("/view/", "/view/0"))
        await expect(page.locator("h1")).to_have_text("This link does not open the dashboard")


async def test_problems_are_found_however_long_ago_they_were(daemon, page, runs):
    run = record_run(runs / "long", {"random": {7: [3]}})
    event = {"event": "notice", "level": "info", "text": "x" * 1_000, "time": "2027-01-01T00:00Z"}
    events = [event | {"level": "warning", "text": "early"}, *[event] * 1_000]
    (run / EVENTS).write_text("".join(f"{json.dumps(each)}\n" for each in events))
    await page.goto(daemon.url + daemon.access.view)
    await expect(page.locator("#log h2")).to_contain_text("latest 150")
    await page.get_by_label("problems only").check()
    await expect(page.locator("#log p")).to_contain_text(["text=early"])
    await expect(page.get_by_role("button", name="Cancel")).to_have_count(0)


async def watch(page, runs, *flags):
    """Follow `eval --watch`, whose output is redirected, until it has exited."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    command = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "orchestrator", "eval", "--watch", "--json", "--out", runs),
        *map(str, flags),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    while not (line := (await command.stderr.readline()).decode()).startswith("Dashboard: "):
        assert line
    await page.goto(line.split()[1])
    printed, _ = await command.communicate()
    [score] = json.loads(printed)["policies"]
    await expect(page.locator("#outage")).to_be_visible()
    await expect(page.locator("#heading .state")).to_have_text("finished")
    await expect(page.locator(".score")).to_contain_text(f"n {score['n']}")
    await expect(page.locator(".score strong")).to_have_text(f"{score['mean']:.1f}")
    await expect(page.locator(".bot")).not_to_have_count(0)
    assert await page.get_by_role("alert").count() == 1
    assert not faults


SHORT = "--policies", "random", "--bots", 3, "--budget-s", 4


@pytest.mark.slow
async def test_a_watched_run_ends_on_its_final_scores(page, runs):
    await watch(page, runs, *SHORT, "--seeds", 7, "--realtime", "--view-distance", 3)


@pytest.mark.slow
async def test_runs_on_an_outside_server_with_no_seed_and_on_its_save(page, runs, tmp_path):
    with server_with("--seed", "7", "--save", tmp_path / "save") as server:
        outside = "--backend", "external", "--server", f"127.0.0.1:{server.port}"
        await watch(page, runs / "outside", *SHORT, *outside, "--mode", "los")
    await expect(page.locator("#map")).to_contain_text("No map: the seed is not known")
    await watch(page, runs / "save", *SHORT, "--world", tmp_path / "save", "--realtime")
    assert await page.evaluate(EASTMOST, NOT_COVERED_BY_THE_MAP) == -1


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # Ray leaves its log files open.
async def test_a_run_on_ray(page, runs, monkeypatch):
    with ray_cluster(monkeypatch) as (cluster, add_worker):
        add_worker()
        await watch(page, runs, *SHORT, "--seeds", 7, "--ray", cluster.address)
