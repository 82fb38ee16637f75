"""A real Ray cluster of three nodes on loopback: a head that does no work, and two workers."""

import json
import socket
import subprocess

import psutil
import pytest

from orchestrator.tasks.episode_id import EpisodeId
from tests.support.processes import BIOMEFLEET, biomefleet, still_running
from tests.support.ray_cluster import ray_cluster
from tests.support.recorded import results_in

EXPERIMENT = ["--policies", "random", "--seeds", "-7,2000", "--bots", "3", "--budget-s", "30"]


@pytest.fixture
def cluster(monkeypatch):
    with ray_cluster(monkeypatch) as parts:
        yield parts


@pytest.mark.filterwarnings("ignore")  # Ray leaves its log files open.
@pytest.mark.slow
def test_a_cluster_that_loses_a_node_gives_the_results_of_one_machine(cluster, tmp_path):
    cluster, add_worker = cluster
    command = [*BIOMEFLEET, "eval", *EXPERIMENT, "--concurrency", "1", "--ray", cluster.address]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    with subprocess.Popen([*command, "--json", "--out", tmp_path / "ray"], **pipes) as run:
        assert any("waiting for ray free_cpus=0" in line for line in run.stderr)
        first = add_worker()
        assert any("[1/6]" in line for line in run.stderr)
        [raylet] = first.all_processes["raylet"]
        family = psutil.Process(raylet.process.pid).children(recursive=True)
        cluster.remove_node(first, allow_graceful=False)
        add_worker()
        scores, said = run.communicate()

    assert run.returncode == 0, said
    assert json.loads(scores)["policies"][0]["n"] == 6
    assert not still_running(family)
    assert biomefleet("eval", *EXPERIMENT, "--out", tmp_path / "one").returncode == 0
    assert results_in(tmp_path / "ray") == results_in(tmp_path / "one")


@pytest.mark.filterwarnings("ignore")
async def test_a_retry_says_which_episodes_its_node_took_with_it():
    from orchestrator.runs.cluster import ProgressActor

    progress, episode_ids = (
        ProgressActor(),
        [EpisodeId("random", -7, episode) for episode in range(2)],
    )
    await progress.claim(episode_ids)
    await progress.put([{"event": "episode_started", **episode_ids[1].fields()}])

    assert await progress.claim(episode_ids) == episode_ids
    _, lost = await progress.take()
    assert (lost["episode"], lost["reason"]) == (1, "its node was lost")


def test_an_address_with_no_cluster_is_refused_at_once(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        done = biomefleet("eval", *EXPERIMENT, "--ray", address, cwd=tmp_path)

    assert done.returncode == 1
    assert done.stderr.startswith(f"biomefleet: cannot join a Ray cluster at {address}")
    assert not list(tmp_path.iterdir())
