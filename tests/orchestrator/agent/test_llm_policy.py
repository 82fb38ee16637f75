"""The `llm` policy and the `orders` task, through whole runs against a scripted model."""

import asyncio
import json
import sys

import pytest

from orchestrator.base.errors import UserError
from orchestrator.inputs.llm_parameters import model_options_of
from orchestrator.report.formats import Report
from orchestrator.runs.experiment import Experiment
from orchestrator.runs.run import Run
from orchestrator.tasks.orders.order_list import ORDERS, FinalState
from orchestrator.tasks.task_files.judge import Judge
from tests.support.scripted_model import DONE, hang, js, plan, refusal, task, verdict

pytestmark = pytest.mark.asyncio(loop_scope="module")

KEY = "sk-not-a-real-key-123456"
TORCH = """
goal = "Make a torch"
budget_s = 60
terrain = "flat"
milestones = [{ name = "stick", item = "stick" }, { name = "torch", item = "torch" }]
"""
AGENT = """
from policies.protocol import Agent

class Counts(Agent):
    aloud: bool = False

    async def play(self, bot):
        if not self.aloud:
            return bot.state.inventory["apple"]
        await bot.say(f"I have {bot.state.inventory['apple']}")
"""


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


@pytest.fixture
def experiment(model, tmp_path):
    def checked(policies, file=None, **options):
        if file:
            (tmp_path / "torch.toml").write_text(file)
        usual = {"task": str(tmp_path / "torch.toml") if file else "orders", "seeds": "1"}
        usual |= {"policies": policies, "view_distance": 3, "policy_folder": tmp_path}
        return Experiment.checked(usual | model.options | options)

    return checked


@pytest.fixture
def play(fleet, experiment, tmp_path):
    async def played(*args, **options):
        run = await Run.create(fleet, experiment(*args, **options), tmp_path / "runs")
        await run.finish(fleet)
        return run, lines(run.folder / "episodes.jsonl")

    return played


async def test_models_are_compared_in_one_run_by_what_the_server_saw(play, model, monkeypatch):
    monkeypatch.setenv("BIOMEFLEET_LLM_KEY", KEY)
    stick, torch = (task("craft_step", item=item) for item in ("stick", "torch"))
    script = [
        plan(task("craft", item="torch")),
        plan(torch),
        plan(task("write_script", name="torch", description="makes a torch")),
        js("await bot.state(); await bot.craft({item: 'torch'})"),
        js("for (const item of ['stick', 'torch']) await bot.craft_step({item})"),
    ]

    async def slowly():
        await asyncio.sleep(0.05)
        return plan(task("craft", item="torch"))

    def reply(request):
        if request["model"] == "limited":
            return script.pop(0)
        boast = plan(reply=f"I made it, with {KEY}")
        return {"able": slowly, "boasts": boast, "short": plan(stick), "babbles": "?"}[
            request["model"]
        ]

    model.will(by_request=reply, judge=verdict())
    policies = [
        "llm",
        "boasts=llm(model=boasts)",
        "babbles=llm(model=babbles)",
        "short=llm(model=short, skills=craft_step, max_calls=1)",
        "limited=llm(model=limited, skills=write_script+craft_step)",
    ]
    kit = "kit = { oak_planks = 2, coal = 1 }"
    run, results = await play(policies, TORCH + kit, llm_model="able", policy_timeout_s=0.01)
    assert {r["policy"]: (r["score"], r["termination"], r["tokens"]) for r in results} == {
        "llm": (2, "finished", 1_050),
        "boasts": (0, "returned", 1_050),
        "babbles": (0, "policy_failed", 4_200),
        "short": (1, "returned", 1_050),
        "limited": (2, "finished", 5_250),
    }
    assert [r["policy"] for r in results if r["figures"]["out_of_budget"]] == ["short"]
    assert [r["parameters"]["model"] for r in results if r["policy"] == "llm"] == ["able"]
    assert "able" in Report([run.folder]).render("table")
    assert not [file for file in run.folder.iterdir() if KEY in file.read_text()]

    events = lines(run.folder / "events.jsonl")
    calls = [e for e in events if e["event"] == "model_call" and e["policy"] == "limited"]
    assert [call["purpose"] for call in calls] == ["plan"] * 3 + ["write"] * 2
    assert "craft_step" in calls[0]["fault"]
    assert all(call["prompt_tokens"] == 1_000 and call["seconds"] >= 0 for call in calls)
    assert "bot.craft_step" in calls[-1]["reply"]
    asked = [request for request in model.requests if request["model"] == "limited"]
    assert "one recipe makes no 1 torch" in text_of(asked[2])
    assert "there is no bot.craft;" in text_of(asked[4])
    assert not [request for request in (asked[0], asked[3]) if "gather" in json.dumps(request)]


async def test_team_mates_talk_and_hand_things_over(play, model):
    def reply(request):
        prompt = text_of(request)
        if "You are bot0" in prompt:
            steps = task("say", text="catch"), task("give", item="coal", player="bot1")
            return DONE if "What happened" in prompt else plan(*steps)
        carried = prompt.rpartition("Inventory:")[2].splitlines()[0]
        ready = "bot0: catch" in prompt and "coal" in carried
        return plan(task("craft", item="torch") if ready else task("wait", seconds=5))

    model.will(by_request=reply)
    _, [result] = await play("llm", TORCH + "team = 2\nkit = [{ coal = 1 }, { stick = 1 }]")
    assert result["success"]
    assert result["tokens"] == 1_050 * len(model.requests)


async def test_team_mates_share_a_build(play, model):
    wall = task("build", structure="wall", blocks=["dirt"], dimensions=[4, 1, 1], x=0, y=64, z=4)
    model.will(by_request=lambda r: DONE if "What happened" in text_of(r) else plan(wall))
    checks = ", ".join(f'{{ block = "dirt", x = {x}, y = 64, z = 4 }}' for x in range(4))
    file = f'budget_s = 60\nterrain = "flat"\nteam = 2\nkit = {{ dirt = 2 }}\nat_end = [{checks}]'
    _, [result] = await play("llm", file)
    assert result["success"]


async def test_a_call_that_the_episodes_end_cuts_short_is_counted(play, model):
    model.will(hang)
    run, [result] = await play("llm", TORCH, realtime=True, budget_s=1)
    [call] = [e for e in lines(run.folder / "events.jsonl") if e["event"] == "model_call"]
    assert (result["termination"], result["score"]) == ("budget", 0)
    assert result["tokens"] == call["prompt_tokens"] > 500


async def test_a_failure_of_the_models_server_is_never_a_score(play, model, fleet, tmp_path):
    for replies, models, cause in [
        ([refusal(401)], refusal(401), "check the key"),
        ([refusal(404, "no such model")], ["other"], "no such model"),
    ]:
        model.will(*replies, models=models)
        with pytest.raises(UserError, match=cause):
            await play("llm", orders="arm")
    with pytest.raises(UserError, match="no action is 'crafting'; did you mean craft"):
        await play("llm(skills=crafting)", orders="arm")
    assert not (tmp_path / "runs").exists()

    model.will(refusal(401))
    with pytest.raises(UserError, match="check the key"):
        await play("llm", orders="arm", out=tmp_path / "stopped")
    assert not lines(tmp_path / "stopped" / "episodes.jsonl")

    equip = plan(task("equip", item="diamond_sword"))
    # A key that may not list the models can still be good for chat.
    model.will("OK", equip, *[refusal(503)] * 5, models=refusal(403))
    run, [result] = await play("llm", orders="arm", attempts=1)
    assert (result["score"], result["lost"]) == (None, True)
    model.will(equip, DONE, models=["scripted"])
    await Run(run.folder).finish(fleet)
    assert [result["score"] for result in lines(run.folder / "episodes.jsonl")] == [1]


async def test_a_providers_key_does_not_follow_another_url(experiment, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("BIOMEFLEET_LLM_KEY", raising=False)
    options = experiment(["llm", f"own=llm(url={model.url})"], llm_provider="openai")
    keys = [model_options_of(options.spec_of(p).parameters).endpoint().key for p in ("llm", "own")]
    assert keys == [KEY, ""]


@pytest.mark.slow
async def test_the_expert_passes_each_order_and_a_claim_passes_none(play, model):
    model.will(by_request=lambda _: DONE)
    _, results = await play("expert,llm", seeds="0")
    passed = {
        p: {r["order"]: r["score"] for r in results if r["policy"] == p} for p in ("expert", "llm")
    }
    assert len(passed["expert"]) == 28
    assert passed == {p: dict.fromkeys(passed["expert"], p == "expert") for p in passed}


async def test_an_order_is_marked_at_its_last_tick(play, monkeypatch):
    async def never_told(*_):
        await asyncio.Future()

    # The bot then arrives, long after the budget, as it may on a busy machine.
    monkeypatch.setattr(Judge, "wait_for_end", never_told)
    monkeypatch.setattr(Judge, "is_over", lambda _: asyncio.sleep(0, False))
    _, [result] = await play("expert", orders="south", budget_s=1)
    assert (result["termination"], result["score"]) == ("budget", 0)


async def test_an_agent_answers_by_returning_or_saying(play, tmp_path):
    (tmp_path / "counts.py").write_text(AGENT)
    _, results = await play("counts.py:Counts(aloud=[true, false])", orders="count")
    assert {(r["episode"], r["answer"], r["score"]) for r in results} == {
        (16, "37", 1),
        (16, "I have 37", 1),
    }
    for wrong in ("137", "370", "37.5", "36, 37 or 38"):
        assert not ORDERS["count"].also(FinalState(0, 0, {"apple": 37}, "apple", {}, wrong))


async def test_orders_are_chosen_repeated_and_refused(experiment):
    chosen = experiment("expert", orders="Wood, walk", bots=2)
    numbered = {e.episode: chosen.order_of(e.episode) for e in chosen.episode_ids()}
    assert numbered == {0: "walk", 1: "walk", 4: "wood", 5: "wood"}
    for options, cause in [({"orders": "wod"}, "mean wood"), ({"backend": "sim"}, "own world")]:
        with pytest.raises(UserError, match=cause):
            experiment("expert", **options)


async def test_score_keeps_its_output_and_names_its_run(model, tmp_path):
    model.will(plan(task("equip", item="diamond_sword")), DONE, plan(reply="36"))
    flags = "--llm-url", model.url, "--llm-model", "m", "--orders", "count,arm", "--json"
    command = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "orchestrator", "score", *flags, "--out", tmp_path / "run"),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    printed, progress = await command.communicate()
    assert f"Writing to {tmp_path / 'run'}" in progress.decode()
    assert "passed  arm        2 calls  All done." in progress.decode()
    count, arm = (totals := json.loads(printed)).pop("orders")
    counts = {"passed": 1, "of": 2, "calls": 3, "tokens": 3_150}
    assert totals == {"version": 3, "model": "m", **counts, "run": str(tmp_path / "run")}
    assert (count["name"], count["passed"], count["order"]["reply"]) == ("count", False, "36")
    assert [call["completion_tokens"] for call in arm["order"]["calls"]] == [50, 50]
    assert arm["order"]["tasks"][0]["state"] == "done"
