"""Builds structure files on flat ground, and compares the server's states with each.

python -m benchmarks.structures FILE... [--bots 2] [-v]

The kit is what the file takes, with dirt for scaffolding and tools to take it down. Random ticks
are off, so that grass does not spread and crops do not grow while the bots work.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uvloop

from orchestrator.backends.world_source import flat_source
from orchestrator.bots.crew import Crew, game_data_for, open_crew
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.wire.server import GetBox
from policies.skills.building.block_states import RENAMED, parse_state
from policies.skills.building.build_skill import Build
from policies.skills.building.project import all_materials
from policies.skills.building.structure_file import MARKERS, unpack
from policies.skills.building.structure_formats import UNSAVED, Grid, read_grid
from policies.skills.plan import PlanError, read_task
from policies.skills.primitives import Cell
from policies.skills.skill import Result, perform

CORNER = {"x": 4, "y": 64, "z": 4}
_GEAR = Counter(dirt=512, diamond_shovel=1, diamond_pickaxe=1)
_SAME_AS = {"cave_air": "air", "void_air": "air", "short_grass": "grass"}


class Outcome(NamedTuple):
    result: Result
    unequal: Counter[str]
    """By the server, each as `what is there | what the file has`."""


async def unequal_states(crew: Crew, grid: Grid, low: Cell) -> Counter[str]:
    """`low` is the corner of the file's box."""
    assert crew.world.server
    assert crew.world.name
    height, depth, width = grid.cells.shape
    high = low[0] + width - 1, low[1] + height - 1, low[2] + depth - 1
    box = GetBox(world=crew.world.name, low=low, high=high, states=True)
    found = (await crew.world.server.call(box)).names
    unequal = Counter[str]()
    for (there, index), count in Counter(zip(found, grid.cells.flat, strict=True)).items():
        (name, has), (wanted, values) = parse_state(there), parse_state(grid.states[index])
        off = {key: has[key] for key, value in values.items() if has.get(key, value) != value}
        if index != UNSAVED and wanted not in MARKERS:
            if name != (RENAMED | _SAME_AS).get(wanted, wanted):
                unequal[f"{name} | {wanted}"] += count
            elif off:
                unequal[f"{name} {off} | { ({key: values[key] for key in off}) }"] += count
    return unequal


async def build(fleet: Fleet, path: Path, bots: int = 1, *, verbose: bool = False) -> Outcome:
    game = await game_data_for(fleet)
    task = {"action": "build", "parameters": {"structure": str(path), **CORNER}}
    skill = read_task(task, game).skill
    assert isinstance(skill, Build)
    grid = read_grid(unpack(path), game.folder)
    # The empty layers under a structure are not built.
    grid = Grid(grid.states, grid.cells[-skill.blueprint.size[1] :])
    needed = all_materials(skill.blueprint, Counter())
    kit = Counter({item: int(np.ceil(count / bots)) for item, count in needed.items()}) + _GEAR
    async with open_crew(
        fleet, Setup(view_distance=6), bots, kit=kit, source=flat_source()
    ) as crew:
        await crew.command("gamerule randomTickSpeed 0")
        [result] = await perform(
            skill, crew.bots, on_progress=lambda note: print(" ", note) if verbose else None
        )
        x, y, z = CORNER.values()
        return Outcome(result, await unequal_states(crew, grid, (x, y, z)))


async def main(args: argparse.Namespace) -> None:
    equal = 0
    async with Fleet() as fleet:
        for path in args.files:
            try:
                result, unequal = await build(fleet, path, args.bots, verbose=args.verbose)
            except PlanError as error:
                print(f"{path.name}: refused: {error}")
                continue
            equal += not unequal
            claim = result.reason or ("exact" if getattr(result.value, "exact") else "not exact")  # noqa: B009
            verdict = dict(unequal.most_common(8)) or "equal"
            print(
                f"{path.name}: {result.ticks} ticks, {claim}; by the server: {verdict}", flush=True
            )
    print(f"{equal} of {len(args.files)} are equal")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--bots", type=int, default=1)
    parser.add_argument("-v", "--verbose", action="store_true", help="print the bots' progress")
    uvloop.run(main(parser.parse_args()))
