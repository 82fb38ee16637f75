"""Labels, parameters and sweeps: from what is typed to what a result records."""

import json
import math
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
import pytest
from pydantic import TypeAdapter

from orchestrator.base.errors import PolicyError, UserError
from orchestrator.inputs.seeds import SEED_SETS
from orchestrator.report.result_groups import group_results
from orchestrator.report.run_data import read_runs
from orchestrator.runs.experiment import Experiment, StoredExperiment
from orchestrator.runs.run import Run
from orchestrator.tasks.policy_host.parameters import parameters_of
from orchestrator.training.options import TrainOptions
from policies.weights import SHIPPED_FOLDER
from tests.support.recorded import record_run, results_in

HEADING = """
from __future__ import annotations
from typing import Literal
from policies.protocol import Hop, Policy

class Heading(Policy):
    way: Literal[0, 2] = 0
    mask: int = 2**100

    def __init__(self, briefing):
        super().__init__(briefing)
        self.hop = Hop(self.way)

    def act(self, observation):
        return self.hop
"""


def specs(policies, **options):
    experiment = Experiment.checked({"policies": policies} | options)
    # As `submit`, and then run.json, pass it on.
    posted = Experiment.checked(json.loads(experiment.model_dump_json(exclude_unset=True)))
    assert TypeAdapter(StoredExperiment).validate_json(posted.model_dump_json()) == experiment
    return {
        label: (it.name, it.parameters)
        for label in experiment.policies
        if (it := experiment.spec_of(label))
    }


def test_values_are_read_as_a_person_types_them():
    typed = (
        r"""m:C(a=gpt-4o, b="x, (y)", c='it\'s', d=-2, e=0.5, f=1.10, g=True, h=a+b, i=(1, x),)"""
    )
    values = {"a": "gpt-4o", "b": "x, (y)", "c": "it's", "d": -2, "e": 0.5, "f": "1.10", "g": True}

    assert specs(f"Route, My Wide = frontier( radius = 256 ), {typed}, a (1).py:C,") == {
        "route": ("route", {}),
        "My Wide": ("frontier", {"radius": 256}),
        typed: ("m:C", values | {"h": "a+b", "i": [1, "x"]}),
        "a (1).py:C": ("a (1).py:C", {}),
    }


def test_a_list_is_a_sweep_in_text_and_in_a_table():
    table = {"name": "m:C", "label": "t", "one": [[1, 2]], "parameters": {"s": ["a b", "1"]}}

    assert specs(["oracle(radius=[8, 16], interior=[0, 1], hop_blocks=20)", table]) == {
        f"oracle(radius={r}, interior={i}, hop_blocks=20)": (
            "oracle",
            {"radius": r, "interior": i, "hop_blocks": 20},
        )
        for r in (8, 16)
        for i in (0, 1)
    } | {f't(one=(1, 2), s="{s}")': ("m:C", {"one": [1, 2], "s": s}) for s in ("a b", "1")}


def test_a_file_with_an_equals_sign_in_its_path_has_no_label_even_once_it_is_gone(tmp_path):
    (tmp_path / "lr=0.1").mkdir()
    (tmp_path / "lr=0.1/p.py").touch()
    stored = Experiment.checked({"policies": "lr=0.1/p.py:P", "policy_folder": tmp_path})
    shutil.rmtree(tmp_path / "lr=0.1")
    released = stored.model_dump(mode="json", exclude={"policy_specs"})

    opened = TypeAdapter(StoredExperiment).validate_python(released)
    assert [opened.spec_of(label).name for label in opened.policies] == ["lr=0.1/p.py:P"]


@pytest.mark.parametrize(
    ("policies", "cause"),
    [
        ("frontier(radios=3)", "unknown parameter 'radios'; its parameters are radius=128, pen"),
        ("frontier(radius=0)", "radius=0: input should be greater than or equal to 1; its"),
        ("frontier(radius=true)", "radius=true: it takes a number"),
        ("frontier(penalty=nan)", "finite number"),
        ("frontier(256)", "write each parameter as name=value"),
        ("frontier(radius=1", "expected a comma or a closing )"),
        ("frontier(radius=)", "expected a value"),
        ("frontier(radius=1,radius=2)", "given twice"),
        ("frontier(radius=1) route", "expected a comma before the next policy"),
        ("m:C(a='b)", "expected a closing quote"),
        ("m:C(a=[])", "for an empty list write [[]]"),
        (f"m:C(a={'[' * 99})", "nested"),
        (f"m:C(a={[*range(11)]}, b={[*range(11)]})", "121 combinations, so more than 100"),
        ("a=route,a=random", "a is listed twice"),
        ("route=random", "route is a built-in policy; give random another label"),
        ("=random", "label of random is empty"),
        ("bot.mjs(x=1)", "is a program, which has no parameters"),
        ("gone.json", "cannot read"),
        ("gone.json(a=1)", "a plan, which has no parameters"),
        ("llm(modle=x)", "did you mean model"),
        (f"scout(weights='{SHIPPED_FOLDER}/qlearn-los.json')", "holds weights for qlearn"),
        (f"qlearn(weights='{SHIPPED_FOLDER}/qlearn-los.json')", "trained with --mode los"),
        ([{"radius": 1}], "write a table as"),
    ],
)
def test_a_wrong_policy_gets_one_line(policies, cause):
    with pytest.raises(UserError, match=re.escape(cause)) as refusal:
        Experiment.checked({"policies": policies})
    assert "\n" not in str(refusal.value)


class Base:
    fixed: ClassVar[int] = 1
    count: int = 3


class Declares(Base):
    fixed: int = 2
    version: str = "1"
    names: list[str] | None = None
    style: Literal["none", "some"] = "some"
    _state: int = 0
    no_default: int
    goal: tuple = None
    best: float = math.inf
    table: np.ndarray = np.zeros(3)
    home: Path = Path(__file__).parent
    api_key: str = "short"
    login: str = "read-from-the-environment"

    def __init__(self):
        self.seen = self.count


def test_a_class_gets_typed_values_before_its_init_and_records_only_plain_defaults(monkeypatch):
    monkeypatch.setenv("MY_LOGIN", Declares.login)
    given = {"count": "7", "version": 4, "names": "a+1", "style": None}
    parameters = parameters_of(Declares, given)
    made = parameters.applied_to(Declares)()

    typed = {"count": 7, "version": "4", "names": ["a", "1"], "style": "none"}
    assert vars(made) == typed | {"seen": 7}
    assert parameters.in_force == typed | {"goal": None}
    assert parameters_of(Declares, parameters.in_force) == parameters
    for wrong in ({"fixed": 1}, {"_state": 1}, {"no_default": 1}, {"count": 1.5}, {"table": 1}):
        with pytest.raises(PolicyError, match="its parameters are count=3, version=") as refusal:
            parameters_of(Declares, wrong)
        assert Declares.login not in str(refusal.value)


def test_a_secret_is_refused_as_a_parameter():
    class Calls:
        api_key: str = ""

    assert parameters_of(Calls, {"api_key": "none"}).changed == {"api_key": "none"}
    with pytest.raises(PolicyError, match="api_key would be recorded") as refusal:
        parameters_of(Calls, {"api_key": "sk-0123456789abcdef"})
    assert "sk-" not in str(refusal.value)


def test_a_dataclass_does_not_put_its_default_back():
    @dataclass(frozen=True)
    class Frozen:
        count: int = 3

    assert parameters_of(Frozen, {"count": 4}).applied_to(Frozen)().count == 4


async def test_labels_change_no_trail_and_parameters_outlive_their_files(fleet, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "p.py").write_text(HEADING)
    weights = json.loads((SHIPPED_FOLDER / "qlearn-complete.json").read_text())
    weights["values"] = [[-value for value in row] for row in weights["values"]]
    (project / "w.json").write_text(json.dumps(weights))
    (project / "e.toml").write_text(
        'backend = "sim"\nseeds = 1111\nbudget_s = 30\nhop_blocks = 50\nout = "run"\n'
        'policies = ["random", "same=random", "r=random(hop_blocks=[50, 20])", "qlearn",'
        '"q=qlearn(weights=w.json)", "p.py:Heading", "<east>=p.py:Heading(way=2)"]'
    )
    await Run.create(fleet, Experiment.load(project / "e.toml", {}))
    (project / "w.json").unlink()
    moved = project.rename(tmp_path / "moved")

    await Run(moved / "run").finish(fleet)

    results = {result.policy: result for result in results_in(moved / "run")}
    trails = {label: result.trail for label, result in results.items()}
    assert trails["random"] == trails["same"] == trails["r(hop_blocks=50)"]
    assert trails["random"] != trails["r(hop_blocks=20)"]
    assert trails["qlearn"] != trails["q"]
    hops = {"hop_blocks": 20, "goal_tolerance": 8, "stuck_escape": 1}
    assert results["r(hop_blocks=20)"].parameters == hops
    assert results["q"].parameters["weights"] == "w.json"
    for label, way, axis in (("p.py:Heading", 0, 3), ("<east>", 2, 1)):
        assert results[label].parameters == {"way": way, "mask": 2**100}
        assert "p.py" in results[label].policy_files
        assert trails[label][-1][axis] - trails[label][0][axis] > 50

    wrong = Experiment.checked({"policies": "p.py:Heading(way=1)", "policy_folder": moved})
    with pytest.raises(UserError, match="way=1: input should be 0 or 2; its parameters are way=0"):
        await Run.create(fleet, wrong, tmp_path / "runs")


def test_a_report_pools_a_label_only_with_the_same_policy_and_parameters(tmp_path):
    typed = ("frontier(radius=8)", "frontier(radius='8')", "frontier(radius=9)", "oracle(radius=8)")
    for seed, policy in enumerate(typed):
        record_run(tmp_path / str(seed), {"x": {seed: [1]}}, policies=f"x={policy}")

    groups = group_results(read_runs([tmp_path / str(seed) for seed in range(len(typed))]))

    assert [len(group.results) for group in groups] == [2, 1, 1]
    assert len({group.label for group in groups}) == 3


def test_the_sets_of_twenty_extend_those_of_five_and_training_refuses_the_test_one(tmp_path):
    train, validation, test = (SEED_SETS[name] for name in ("train", "validation-20", "test-20"))

    assert (validation[:5], test[:5]) == (SEED_SETS["validation"], SEED_SETS["test"])
    assert len({*train, *validation, *test}) == 50
    with pytest.raises(UserError, match="222220 is a test seed"):
        TrainOptions.checked({"policy": "qlearn", "out": tmp_path / "w", "seeds": test[-1]})
