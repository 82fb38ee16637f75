"""How Paper's servers are sized, and how long a run in real time is said to take."""

import re
import shlex
from pathlib import Path

import pytest

from orchestrator import cli
from orchestrator.backends.paper import backend as paper
from orchestrator.bots.joining import backend_for
from orchestrator.cli import submit
from orchestrator.fleet import Fleet
from orchestrator.runs.experiment import Experiment
from orchestrator.runs.forecast import expected_s, forecast
from orchestrator.runs.grouping import split_into_groups

MANUAL = Path(__file__).parents[3] / "docs" / "backends.md"


@pytest.fixture(autouse=True)
def _ample_memory(monkeypatch):
    monkeypatch.setattr(paper, "usable_memory_bytes", lambda: 256 * 2**30)


def on_paper(**options):
    return Experiment.checked({"backend": "paper", "policies": "route", "seeds": "1"} | options)


def groups(cores, **options):
    experiment = on_paper(**options)
    return split_into_groups(
        experiment, backend_for(Fleet(cores), experiment), experiment.episode_ids()
    )


@pytest.mark.parametrize(
    ("cores", "options", "sizes"),
    [
        (1, {"bots": 2}, [1, 1]),
        (2, {"bots": 5}, [2, 2, 1]),
        (4, {"bots": 5}, [5]),
        (32, {"bots": 20}, [7, 7, 6]),
        (32, {"bots": 5, "chunk_workers": 1}, [2, 2, 1]),
        (2, {"bots": 4, "chunk_workers": 8}, [2, 2]),
        (4, {"bots": 5, "view_distance": 12}, [3, 2]),
        (2, {"bots": 2, "view_distance": 32}, [1, 1]),
        (2, {"bots": 5, "concurrency": 5}, [5]),
    ],
)
def test_no_server_gets_more_bots_than_it_can_make_chunks_for(cores, options, sizes):
    assert [len(group) for group in groups(cores, **options)] == sizes


def test_a_seeds_bots_share_a_world_but_policies_never_do():
    found = groups(8, policies="random,straight", seeds="1,2", bots=5, instances_per_seed=2)

    assert [[episode_id.episode for episode_id in group] for group in found] == [
        [0, 2, 4],
        [1, 3],
    ] * 4
    assert all(len({episode_id[:2] for episode_id in group}) == 1 for group in found)


def test_as_many_servers_run_at_once_as_memory_and_cores_allow(monkeypatch):
    def at_once(cores, bots, **options):
        return int(1 / backend_for(Fleet(cores), on_paper(**options)).share(bots))

    assert [at_once(cores, bots=1) for cores in (2, 4, 32)] == [1, 2, 16]
    assert at_once(32, bots=5) == 8
    assert at_once(32, bots=5, chunk_workers=7) == 4
    monkeypatch.setattr(paper, "usable_memory_bytes", lambda: 9_000 * 2**20)
    assert at_once(32, bots=5) == 2
    assert at_once(32, bots=5, heap_mb=6_000) == 1


@pytest.mark.parametrize(
    ("cores", "options", "words"),
    [
        (2, {"backend": "paper"}, "20 episodes of 600 s in real time will take about 3.6 hours."),
        (16, {"backend": "paper"}, "about 32 minutes."),
        (2, {"realtime": True}, "about 10 minutes."),
        (2, {"realtime": True, "concurrency": 5, "budget_s": 10}, "about 55 seconds."),
        (2, {"backend": "external", "server": "127.0.0.1:1", "names": "Ada,Bob"}, "20 minutes."),
    ],
)
def test_the_forecast_counts_what_can_play_at_once(cores, options, words):
    experiment = Experiment.checked(options)
    assert forecast(Fleet(cores), experiment, experiment.episode_ids()).endswith(words)


@pytest.mark.parametrize("cores", [2, 16])
def test_the_manuals_first_paper_command_takes_about_two_minutes(cores):
    words = shlex.split(
        re.search(r"biomefleet eval (--backend paper[^#`\n]*)", MANUAL.read_text())[1]
    )
    words.remove("--accept-eula")
    flags = zip(words[::2], words[1::2], strict=True)
    experiment = Experiment.checked({flag[2:].replace("-", "_"): value for flag, value in flags})
    assert 90 < expected_s(Fleet(cores), experiment, experiment.episode_ids()) < 150


@pytest.mark.slow
def test_eval_resume_and_submit_say_how_long_before_they_play(tmp_path, capfd, monkeypatch):
    flags = ["--policies", "straight", "--seeds", "2000", "--bots", "2", "--budget-s", "0.2"]
    flags += ["--view-distance", "3", "--realtime"]
    assert cli.main(["eval", *flags, "--out", str(tmp_path / "run")]) == 0
    said = capfd.readouterr().err
    assert said.index("2 episodes of 0.2 s in real time will take about") < said.index("[1/2]")

    results = tmp_path / "run" / "episodes.jsonl"
    results.write_text(results.read_text().splitlines(keepends=True)[0])
    assert cli.main(["resume", str(tmp_path / "run")]) == 0
    assert "1 episode of 0.2 s in real time" in capfd.readouterr().err

    class Daemon:
        def post(self, path, body):
            return {"id": "run", "folder": "runs/run"}

    monkeypatch.setattr(submit, "Client", Daemon)
    assert cli.main(["submit", *flags]) == 0
    assert "2 episodes of 0.2 s in real time" in capfd.readouterr().err
