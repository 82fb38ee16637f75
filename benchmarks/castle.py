"""How much sooner four bots build the usual castle than one does, on generated terrain.

python -m benchmarks.castle --seeds 501,502

Each bot has all the cobblestone and 64 dirt, and no tools. The bots choose the site and clear it.
"""

import argparse
import statistics

import uvloop

from orchestrator.bots.crew import game_data_for, open_crew
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.runs.experiment import Experiment
from policies.skills.building.project import Built
from policies.skills.plan import read_task
from policies.skills.skill import perform

KIT = {"cobblestone": 944, "dirt": 64}


async def build(fleet: Fleet, seed: int, bots: int) -> tuple[int, Built]:
    task = {"action": "build", "parameters": {"structure": "castle"}}
    skill = read_task(task, await game_data_for(fleet)).skill
    async with open_crew(fleet, Setup(), bots, seed=seed, kit=KIT) as crew:
        [result] = await perform(skill, crew.bots)
    assert isinstance(result.value, Built), result.reason
    return result.ticks, result.value


async def main(seeds: str) -> None:
    gains = []
    async with Fleet() as fleet:
        for seed in Experiment.checked({"seeds": seeds}).seeds:
            (alone, _), (together, built) = [await build(fleet, seed, bots) for bots in (1, 4)]
            gains.append(alone / together)
            print(
                f"{seed}: {alone} and {together} ticks, {gains[-1]:.2f} times; "
                f"{built.cleared} cleared, {list(built.placed.values())} placed",
                flush=True,
            )
    print(f"mean: {statistics.fmean(gains):.2f} times")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", required=True, help="as for `biomefleet eval`")
    uvloop.run(main(parser.parse_args().seeds))
