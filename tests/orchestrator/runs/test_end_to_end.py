"""The real command, server and bridges, on generated terrain."""

import json
import signal
import subprocess
import time

import psutil
import pytest

from biome import NAMES, World
from tests.support.processes import BIOMEFLEET, biomefleet, still_running
from tests.support.recorded import results_in

EXPERIMENT = ["--policies", "random,frontier", "--seeds", "-7,2000", "--budget-s", "40"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "first"
    done = biomefleet("eval", *EXPERIMENT, "--out", folder, "--json")
    assert done.returncode == 0, done.stderr
    return done, results_in(folder)


def test_bots_explore_the_seeds_true_biomes(undisturbed):
    done, results = undisturbed

    assert "frontier" in json.dumps(json.loads(done.stdout))
    assert "[4/4]" in done.stderr
    for result in results:
        assert (result.termination, result.ticks, result.rules_applied) == ("budget", 800, True)
        _, x, _, z = result.trail[0]
        assert abs(complex(x, z)) == pytest.approx(250, abs=16)
        assert max(abs(complex(p[1] - x, p[3] - z)) for p in result.trail) > 30
        for found in result.biomes:
            cell = World(result.seed).surface(int(found.x // 4), int(found.z // 4), 1, 1)
            assert NAMES[cell[0, 0]] == found.name


@pytest.mark.slow
def test_whatever_is_killed_no_process_stays_and_resuming_gives_the_same_trails(
    undisturbed, tmp_path
):
    def interrupt(words, strike):
        with subprocess.Popen([*BIOMEFLEET, *words], stderr=subprocess.PIPE, text=True) as daemon:
            next(line for line in daemon.stderr if "/4]" in line)
            family = psutil.Process(daemon.pid).children(recursive=True)
            strike(daemon, family)
            said = daemon.stderr.read()
        assert len(family) >= 2
        assert not still_running(family)
        assert "Traceback" not in said
        return daemon.returncode, said

    def kill_server(_, family):
        next(each for each in family if "embedded" in " ".join(each.cmdline())).kill()

    out = str(tmp_path / "run")
    start = ["eval", *EXPERIMENT, "--concurrency", "1", "--out", out]
    status, said = interrupt(start, lambda daemon, _: daemon.send_signal(signal.SIGINT))
    assert status == 130
    assert f"biomefleet resume {out}" in said
    assert interrupt(["resume", out], lambda daemon, _: daemon.kill())[0] == -signal.SIGKILL
    status, said = interrupt(["resume", out], kill_server)
    assert status == 0
    assert "the embedded server was ended by signal 9" in said
    assert results_in(tmp_path / "run") == undisturbed[1]


@pytest.mark.slow
def test_a_stall_of_the_server_counts_as_lag_and_spoils_the_episode(tmp_path):
    options = ["--policies", "straight", "--seeds", "2000", "--budget-s", "4", "--attempts", "1"]
    command = [*BIOMEFLEET, "eval", *options, "--realtime", "--out", tmp_path]
    events = tmp_path / "events.jsonl"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        while run.poll() is None and not (events.exists() and '"action"' in events.read_text()):
            time.sleep(0.02)
        family = psutil.Process(run.pid).children(recursive=True)
        [server] = [each for each in family if "embedded/main.ts" in " ".join(each.cmdline())]
        server.suspend()
        time.sleep(3.2)
        server.resume()
        said = run.stderr.read()

    [result] = results_in(tmp_path)
    assert (run.returncode, result.lost) == (1, True), said
    assert "the machine stalled" in result.error
