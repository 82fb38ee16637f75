"""The agent, with a scripted model, on the real server and bridge."""

import asyncio
import json

import psutil
import pytest

from biome.terrain.flat import Fill, FlatTerrain, Patch
from orchestrator.tasks.llm_host import sandbox
from orchestrator.tasks.llm_host.library import FolderLibrary
from policies.llm import prompts
from policies.llm.agent import ACTIONS
from policies.llm.brief import brief_json
from policies.llm.interfaces import Script, ScriptError
from policies.llm.order import Order
from policies.skills.primitives import Go
from tests.support.scripted_model import DONE, cut_off, hang, js, plan, task, verdict
from tests.support.stack import source_of

pytestmark = pytest.mark.asyncio(loop_scope="module")
WRITE = plan(task("write_script", name="Chore", description="does a chore", args={"n": 2}))


async def told(agent, words="Do it.", earlier=()):
    await agent.carry_out(order := Order(words=words), earlier)
    return order


async def test_one_call_then_action_then_an_answer_from_what_happened(agent_with, model):
    wood = json.dumps(plan(task("gather", resource="wood", quantity=2)))
    model.will(f"<think>{json.dumps(DONE)}</think>Sure {{ok}}:\n```json\n{wood}\n```\nBye!", DONE)
    async with agent_with({"bread": 2}) as (agent, crew):
        await crew.command("summon minecraft:cow 4.5 64 4.5 {NoAI:1b}")
        order = await told(agent, "Get wood.")

        assert (order.ok, order.reply, order.tokens) == (True, "All done.", 2_100)
        assert order.inventory == {"bread": 2, "oak_log": 2}
        for fact in ("x=0 y=64 z=0", "plains", "20/20", "2 bread", "at -6 65 -7", "cow at 4 64 4"):
            assert fact in model.prompt(0)
        assert "Time: 6:00, day" in model.prompt(0)
        assert " dirt " not in model.prompt(0).rpartition("in sight")[2], "it lies under the grass"
        assert "The order began at 0, 64, 0" in model.prompt(1)
        assert not order.verified
        assert order.tasks[0].ticks == crew.bots[0].state.tick > 100
        assert 'gather wood 2: done. {"items":{"oak_log":2}}' in model.prompt(1)

        model.will(plan(task("attack", target="pig"), task("say", text="dead")), DONE)
        order = await told(agent, earlier=[order])

        assert "Earlier order: Get wood." in model.prompt(0)
        assert [step.state for step in order.tasks] == ["failed", "skipped"]
        assert not order.ok
        assert "there is no pig" in order.reply


async def test_bad_replies_go_back_and_budgets_hold(agent_with, model):
    bad = "Hm.", plan(task("fly")), plan(task("say", text="/op me"))
    async with agent_with(max_calls=5) as (agent, _):
        model.will(*bad, plan(task("run_script", name="dance")), plan(gave_up=True))
        assert not (await told(agent)).ok
        assert "no complete JSON object" in model.prompt(1)
        assert "unknown action 'fly'" in model.prompt(2)
        assert "The actions are: pathfind, follow" in model.prompt(2)
        assert "never a slash command" in model.prompt(3)
        assert "no script is saved as dance; the nearest are: none yet" in model.prompt(4)

        model.will("", "[" * 9_000, '{"a":' * 9_000, '{"tasks": "\\ud800"}')
        assert "4 unusable replies" in (await told(agent)).error
        model.will(*[plan(task("pathfind", x=0, z=0))] * 9)
        assert "budget of 5 calls" in (await told(agent)).error
        assert len(model.requests) == 5
    async with agent_with(max_tokens=3_000) as (agent, _):
        model.will(*[plan(task("pathfind", x=0, z=0))] * 9)
        order = await told(agent)
        assert "budget of 3,000 tokens" in order.error
        assert 0 < order.tokens <= 3_000


async def test_subgoals_are_checked_against_the_world(agent_with, model):
    tree = [
        {"goal": "table"},
        {"goal": "wood", "parent": "table", "check": {"item": "logs"}},
        {"goal": "craft", "parent": "table", "check": {"item": "crafting_table"}, "done": True},
    ]
    wood = plan(task("gather", resource="wood"), subgoals=tree)
    craft = plan(task("craft", item="crafting_table"))
    async with agent_with() as (agent, _):
        model.will(wood, DONE, craft, plan(subgoals=tree))
        order = await told(agent)

        assert '"check": {"item": "log"}, "done": true' in model.prompt(1)
        assert "not reached: craft" in model.prompt(2)
        assert order.verified
        assert [subgoal.done for subgoal in order.subgoals] == [True] * 3

        go = {"goal": "go", "check": {"biome": "desert"}}
        for revised in ([], [{"goal": "go", "done": True}], [go | {"check": {"biome": "plains"}}]):
            model.will(plan(subgoals=[go]), plan(subgoals=revised))
            assert (await told(agent)).error == "not reached: go"

        x, _, z = agent.team[0].state.cell
        back = [{"goal": "come back", "check": {"x": x, "z": z}}]
        model.will(plan(task("pathfind", x=x, z=z + 20), subgoals=back, last=True), DONE)
        assert (await told(agent)).error == "not reached: come back"


async def test_a_reply_closes_the_order_with_its_last_steps_unless_one_fails(agent_with, model):
    async with agent_with({"dirt": 1}) as (agent, _):
        drop = plan(task("drop", item="dirt"), last=True, reply="Dropped.")
        model.will(drop, drop, plan(reply="I have none.", gave_up=True))
        first, second = await told(agent), await told(agent)

    assert (first.ok, first.reply, len(first.calls)) == (True, "Dropped.", 1)
    assert (second.ok, len(second.calls)) == (False, 2)


async def test_a_reply_that_runs_out_of_tokens_is_named_as_that(agent_with, model):
    async with agent_with() as (agent, _):
        model.will(cut_off(""), cut_off('{"tasks": ['))
        assert "cut off at 4,096 tokens" in (await told(agent)).error
        model.will(WRITE, cut_off("```js\nawait bot.state()"), "IMPOSSIBLE: it cannot fly", DONE)
        order = await told(agent)

    assert not order.attempts
    assert order.tasks[0].outcome == "no script can do it: it cannot fly"


async def test_a_teams_bots_work_at_once_and_hand_things_over(agent_with, model):
    def by(bot, action, **parameters):
        return task(action, **parameters) | {"bot": bot}

    steps = (
        by("bot0", "gather", resource="wood", quantity=1),
        by(1, "pathfind", x=0, z=70),
        by(2, "attack", target="pig"),
        by(2, "wait", seconds=1),
        by("bot0", "give", item="oak_log", player="bot1"),
        by("bot1", "craft", item="oak_planks"),
        task("wait", seconds=1),
    )
    ticks = []
    for _ in range(2):
        async with agent_with(bots=3) as (agent, crew):
            agent.team = crew.bots
            for bot in crew.bots:
                bot.name_team(crew.bots, ["bot0", "bot1", "bot2"])
            model.will(plan(by("bot3", "wait", seconds=1)), plan(*steps), DONE)
            order = await told(agent)
            assert crew.bots[1].state.inventory == {"oak_planks": 4}
            ticks.append([step.ticks for step in order.tasks])
            assert crew.bots[1].state.tick < sum(ticks[0]) - 50

    assert ticks[0] == ticks[1]
    assert "there is no bot 'bot3'; the bots are bot0, bot1, bot2" in model.prompt(1)
    assert "bot1: Position: x=0 y=64 z=" in model.prompt(2)
    states = ["done", "done", "failed", "skipped", "done", "done", "skipped"]
    assert [step.state for step in order.tasks] == states


@pytest.mark.parametrize("size", [0, 3, 500])
async def test_a_result_is_short_and_valid_json(size):
    nested = {f"kind{n}": {"cells": [[n, 64.25, n]] * size} for n in range(size)}
    text = brief_json({"door": [1, 2, 3], "lost": {}, "said": "{}" * size, "kinds": nested})
    assert json.loads(text)["door"] == [1, 2, 3]
    assert "lost" not in text
    assert len(text) <= 600


async def test_exploring_with_no_such_biome_and_with_no_map(agent_with, model):
    async with agent_with() as (agent, _):
        model.will(plan(task("explore", biome="swamp")), DONE)
        assert "the map has no swamp" in (await told(agent)).error
    async with agent_with(mapped=False) as (agent, crew):
        await crew.command(f"tp {crew.bots[0].name} 200.5 64 -130.5")
        model.will(plan(task("explore", biome="desert")), DONE)
        assert (await told(agent)).ok
        assert crew.bots[0].state.biome == "desert"


async def test_exploring_rows_across_a_sea_and_takes_the_boat_along(agent_with, model):
    sea = Fill("water", (8, 50, -2_000), (150, 63, 2_000))
    terrain = FlatTerrain(patches=[Patch("desert", 39, -9, 18, 18)], fills=[sea])
    async with agent_with({"oak_boat": 1}, source=source_of(terrain)) as (agent, crew):
        model.will(plan(task("explore", biome="desert")), DONE)
        order = await told(agent)

        assert (order.ok, order.inventory) == (True, {"oak_boat": 1})
        assert crew.bots[0].state.tick / 20 < 142 / 5, "quicker than a swim across"


async def test_the_prompt_lists_an_old_script_that_fits_the_order():
    scripts = [Script(name=f"chore{n}", description="does a chore", code="") for n in range(300)]
    scripts.append(Script(name="ditch", description="digs a moat", code=""))
    prompt = prompts.planner(ACTIONS, scripts, "Dig a couple of moats", ["bot0"])

    assert "- ditch: digs a moat\n- chore0:" in prompt
    assert prompt.count("- chore") == prompts.MAX_LISTED_SCRIPTS - 1


async def test_a_script_is_repaired_judged_saved_and_used_again(agent_with, model, tmp_path):
    good = "for (let x = 1; x <= args.n; x++) await bot.place({block: 'dirt', x, y: 64, z: 2})"
    good += "\nreturn bot.block_at({x: args.n, y: 64, z: 2})"
    ticks = []

    def judged(working, reasoning):
        def reply():
            ticks.append(crew.bots[0].state.tick)
            assert not list(tmp_path.iterdir())
            return verdict(working, reasoning)

        return reply

    async with agent_with({"dirt": 9}) as (agent, crew):
        model.will(
            *(WRITE, js("1\nawait bot.equip({item: 'cake'})"), js("await bot.wait({seconds: 99})")),
            *(judged(True, "early days"), judged(False, "it only waits")),
            *({"code": "return 1"}, judged(False, "nothing changed")),
            *(js(good), judged(True, "two blocks"), DONE),
        )
        start = crew.bots[0].state.tick
        order = await told(agent)

        assert order.ok, order.error
        assert ticks[0] - start in (300, 301)
        assert ticks[1] - ticks[0] == 300
        assert "no further for 15 s" in model.prompt(3)
        assert "Placed: 2 blocks, in x 1 to 2, y 64 to 64, z 2 to 2" in model.prompt(8)
        for earlier in ("bot.equip: ", "(line 2)", "seconds: 99", "only waits", "nothing changed"):
            assert earlier in model.prompt(7)
        assert await crew.bots[0].blocks([(2, 64, 2), (3, 64, 2)]) == ["dirt", "air"]
        assert "dirt" in order.tasks[0].outcome

    async with agent_with({"dirt": 9}) as (agent, crew):
        describe = task("describe_script", name="chore", description="lays n dirt")
        model.will(plan(task("run_script", name="chore", args={"n": 3}), describe), DONE)

        assert (await told(agent)).inventory == {"dirt": 6}
        assert "chore: does a chore" in model.prompt(0)
        assert "chore: lays n dirt" in model.prompt(1)
        assert json.loads((tmp_path / "chore.json").read_text())["code"] == good


async def test_only_a_repair_changes_a_saved_script(agent_with, model, tmp_path):
    def remark(words):
        async def reply():
            agent.interruptions.add_remark(order, words)
            await hang()

        return reply

    async def carry_out(*replies):
        model.will(*replies)
        await agent.carry_out(order)
        assert order.ok, order.error
        return json.loads((tmp_path / "chore.json").read_text())["code"]

    stuck, far = "for (;;) await bot.wait({seconds: 1})", "await bot.pathfind({x: 0, z: 120})"
    saved = Script(name="chore", description="goes far", code=stuck)
    (tmp_path / "chore.json").write_text(saved.model_dump_json())
    run = task("run_script", name="chore")
    async with agent_with() as (agent, _):
        order = Order(words="Do the chore.")
        checked = plan(run, subgoals=[{"goal": "far", "check": {"x": 0, "z": 120}}])
        log = plan(task("gather", resource="wood"), subgoals=[], last=True)
        assert await carry_out(checked, remark("never mind, get me a log"), log) == stuck
        assert "If it is a new wish" in model.prompt(2)

        order = Order(words="Write another.")
        assert await carry_out(WRITE | {"last": True}, js("return 1"), verdict()) == stuck
        assert json.loads(order.tasks[0].outcome) == {"returned": 1, "saved_as": "chore_2"}

        order = Order(words="Do the chore.")
        repair = plan(task("run_script", name="chore", fault="it stands still"), last=True)
        assert await carry_out(plan(run), remark("you're stuck"), repair, js(far), verdict()) == far
        assert "It was stopped: it stands still" in model.prompt(3)
        assert "goes far" in model.prompt(4)
        assert "stuck" not in model.prompt(4)
        assert len(model.requests) == 5, "a script that makes progress is judged only at its end"


async def test_runaway_scripts_fail_while_another_bot_carries_on(
    agent_with, model, tmp_path, monkeypatch
):
    monkeypatch.setattr("policies.llm.script_execution.MAX_IDLE_CALLS", 50)
    wild = {
        "for (;;) try { for (;;); } catch {}": "computed for over 1 s",
        "const a = []; for (;;) a.push(new ArrayBuffer(1e6))": "out of memory",
        "await bot.say({text: [typeof require, typeof process, typeof fetch] + ''}); fetch()": (
            "'fetch' is not defined"
        ),
        "for (;;) await bot.state()": "calls in a row without acting",
    }
    async with agent_with(bots=2) as (agent, crew):
        model.will(WRITE, *map(js, wild), DONE)
        other = crew.bots[1].act(Go(x=40, y=None, z=0), 1_000)
        order, walked = await asyncio.gather(told(agent), other)

    for attempt, fault in zip(order.attempts, wild.values(), strict=True):
        assert fault in attempt.fault
    assert "the script failed 4 times" in order.error
    assert walked.outcome == "done"
    assert not list(tmp_path.iterdir())


async def test_a_scripts_clock_and_random_numbers_follow_the_tick(fleet):
    code = "const t = Date.now(); await bot.wait()\n"
    code += "return [new Date() - t, Math.random(), Math.random()]"

    async def run(tick):
        async with sandbox.open_sandbox(fleet) as box:
            await box.begin(code, "{}", ["wait"], tick)
            return json.loads(await box.resume("{}", tick + 20))["given"]

    first, again, later = await asyncio.gather(run(7), run(7), run(8))
    assert first == again
    assert first[0] == later[0] == 1_000
    assert len({draw for draw in first[1:] + later[1:] if 0 <= draw < 1}) == 4


async def test_the_sandbox_holds_nothing_and_is_always_ended(fleet, monkeypatch):
    async with sandbox.open_sandbox(fleet) as box:
        process = psutil.Process(box.child.pid)
        assert process.environ() == {}
        for code, fault in {
            "require('fs')": "'require' is not defined",
            "bot.fly()": "there is no bot.fly; there are state",
            "process.env": "'process' is not defined",
            "bot.state.constructor('return process')()": "'process' is not defined",
            "await import('fs')": "could not load module",
            "const f = () => f() + 1; f()": "stack overflow",
            "\nlet let": r"SyntaxError.*\(line 2\)",
        }.items():
            with pytest.raises(ScriptError, match=fault):
                await box.begin(code, "{}", ["state"], 0)
        monkeypatch.setattr(sandbox, "TIMEOUT_S", 0.2)
        with pytest.raises(ScriptError, match=r"ran for over 0\.2 s"):
            await box.begin("for (;;);", "{}", [], 0)
    assert not process.is_running()


async def test_a_script_can_build_a_design_but_reads_no_file(agent_with, model, tmp_path):
    code = f"""
        await bot.build({{structure: '{tmp_path}/mine.nbt'}}).catch((e) => console.log(e.message))
        await bot.build({{structure: 'wall', blocks: ['dirt'], dimensions: [3, 1, 1]}})"""
    async with agent_with({"dirt": 9}) as (agent, _):
        model.will(WRITE, js(code), DONE, judge=verdict())
        order = await told(agent)

    assert (order.ok, order.inventory) == (True, {"dirt": 6}), order.attempts
    assert "files cannot be read" in "".join(order.notes.values())


async def test_the_library_keeps_what_it_cannot_read(fleet, tmp_path):
    script = Script(name="a", description="d", code="1")
    (tmp_path / "a.json").write_bytes(b"\xef\xbb\xbf" + script.model_dump_json().encode() + b"\r\n")
    (tmp_path / "b.json").write_text('{"format": 2}')
    library = FolderLibrary(tmp_path, fleet.log)

    assert await library.scripts() == {"a": script}
    with pytest.raises(OSError, match=r"b\.json is not a script: format"):
        await library.save(script.model_copy(update={"name": "b"}))
    assert (tmp_path / "b.json").read_text() == '{"format": 2}'

    written = (tmp_path / "a.json").read_bytes()
    await library.save(script.model_copy(update={"code": "2"}))
    assert (await library.scripts())["a"].code == "2"
    assert [file.read_bytes() for file in (tmp_path / "earlier").iterdir()] == [written]
