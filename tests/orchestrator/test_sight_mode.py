"""`--mode los`: what a policy is shown, and what it cannot get at."""

import gc
import types

import numpy as np
import pytest

from biome import World
from biome.atlas import UNKNOWN
from biome.names import IDS
from biome.terrain.flat import Fill, FlatTerrain, Patch
from orchestrator.episode import Episode
from orchestrator.errors import UserError
from orchestrator.experiment import Experiment, Ticket
from orchestrator.hosting.roster import hosted
from orchestrator.run import Run
from orchestrator.store.reader import read_results
from policies.protocol import Waypoints
from tests.support.stack import body_on, landscape_of

SEED = 8_675_309_123_456
SPY = """
import gc, os, sys
import numpy as np
from policies.protocol import Hop, Policy

class Spy(Policy):
    def act(self, observation):
        self.observation = observation
        return Hop(2)

    def report(self):
        # In two halves, so that the number which it looks for is not itself in the process.
        def is_seed(thing):
            if type(thing) is int:
                return divmod(thing, 10**6) == (8_675_309, 123_456)
            return type(thing) is str and "8675309" in thing and "123456" in thing

        things = [thing for holder in gc.get_objects() for thing in gc.get_referents(holder)]
        things += [*sys.argv, *os.environ.values()]
        self.observation.window()
        x, z = self.observation.cell
        known = self.observation.atlas.surface(x - 200, z - 200, 401, 401) != 255
        return {
            "seeds": sum(map(is_seed, things)),
            "worlds": sum(type(thing).__name__ == "World" for thing in things),
            "known": known.sum(),
            "farthest_z": np.abs(np.nonzero(known)[0] - 200).max(),
        }
"""


def reachable(root):
    """Every object that attributes, items, closures and bound methods lead to."""
    found, waiting = {}, [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) not in found and not isinstance(thing, type | types.ModuleType):
            found[id(thing)] = thing
            is_function = isinstance(thing, types.FunctionType)
            waiting += (thing.__closure__ or ()) if is_function else gc.get_referents(thing)
    return list(found.values())


async def test_a_hill_hides_a_desert_until_the_bot_has_gone_round_it(fleet):
    hill = Fill("stone", (12, -64, -12), (15, 100, 12))
    terrain = FlatTerrain(patches=[Patch("desert", 8, -2, 4, 4)], fills=[hill])
    experiment, ticket = Experiment(mode="los", budget_s=60), Ticket("random", 0, 0)
    view = await fleet.backend(experiment).view(ticket, "los", landscape_of(terrain), (0, 0))

    async with body_on(fleet, terrain) as (_, body):
        episode = Episode(ticket, experiment, body, view, fleet.log)
        before = (await episode.observe()).window(20)
        await episode.step(Waypoints(((10, 30), (24, 30))))
        await episode.step(Waypoints(((10, 30), (0, 0)), tolerance=2))
        after = await episode.observe()

    assert before[20, 20 - 10] == IDS["plains"]
    assert before[20, 20 + 10] == UNKNOWN
    assert IDS["desert"] not in before
    assert IDS["desert"] in after.window(20), "seen on the way, and remembered"
    assert IDS["desert"] not in after.visited


@pytest.mark.parametrize(("mode", "leaks"), [("los", False), ("complete", True)])
async def test_nothing_that_a_policy_is_given_leads_to_the_seed(fleet, mode, leaks):
    experiment = Experiment(backend="sim", mode=mode, seeds=(SEED,), budget_s=20)
    ticket, backend = Ticket("frontier", SEED, 0), fleet.backend(experiment)
    landscape = await backend.landscape(SEED)
    view = await backend.view(ticket, mode, landscape, (0, 0))

    async with (
        hosted(fleet, ticket, experiment, view, fleet.log) as host,
        backend.arena(landscape, [(0, 0)], 1) as arena,
        arena.body(0, (0, 0), experiment.budget_ticks, fleet.log) as body,
    ):
        episode = Episode(ticket, experiment, body, view, fleet.log)
        await episode.play(host)
        things = reachable([host, await episode.observe()])

    assert any(isinstance(thing, World) for thing in things) == leaks
    assert any(type(thing) is int and thing == SEED for thing in things) == leaks


async def test_random_numbers_depend_on_how_the_world_looks_and_not_on_its_seed(fleet):
    backend = fleet.backend(Experiment())

    async def drawn(seed, biome):
        landscape = landscape_of(FlatTerrain(biome=biome))
        view = await backend.view(Ticket("random", seed, 0), "los", landscape, (0, 0))
        return np.array([view.random_seed("policy"), view.random_seed("escapes")], object)

    assert (await drawn(1, "plains") == await drawn(2, "plains")).all()
    assert (await drawn(1, "plains") != await drawn(1, "desert")).all()


async def test_a_users_policy_sees_only_near_its_trail_and_its_process_has_no_seed(fleet, tmp_path):
    (tmp_path / "spy.py").write_text(SPY)
    options = {"policies": "spy.py:Spy", "seeds": [SEED], "backend": "sim", "mode": "los"}
    experiment = Experiment.checked(options | {"budget_s": 30, "policy_folder": tmp_path})
    run = await Run.create(fleet, experiment, tmp_path)
    await run.finish(fleet)

    [result] = read_results(run.folder)
    assert (result.figures["seeds"], result.figures["worlds"]) == (0, 0)
    assert result.figures["known"] > 100
    assert result.figures["farthest_z"] <= 7 * 4


async def test_an_outside_server_needs_its_seed(fleet):
    experiment = Experiment(backend="external", server="127.0.0.1:1", mode="los")

    with pytest.raises(UserError, match=r"sight lines .* needs its seed"):
        await fleet.backend(experiment).prepare()
