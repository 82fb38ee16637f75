"""CPU time to read a structure file of 100,000 blocks, share it out and choose a first stint.

python -m benchmarks.blueprints
"""

import itertools
import tempfile
import time
from pathlib import Path

import numpy as np
import uvloop
from nbtlib import Compound, File, Int, List, String

from orchestrator.bots.crew import lore_for
from orchestrator.fleet import Fleet
from policies.skills.building.matter import Glossary
from policies.skills.building.routes import Routes
from policies.skills.building.stints import Chooser
from policies.skills.building.structure_file import read_structure
from policies.skills.building.yard import MARGIN_BLOCKS, Yard

SIZE = (50, 40, 50)


def write_box(path: Path) -> None:
    cells = itertools.product(*map(range, SIZE))
    blocks = [Compound(pos=List[Int](at), state=Int(0)) for at in cells]
    palette = [Compound(Name=String("minecraft:stone"))]
    root = {"size": List[Int](SIZE), "blocks": List(blocks), "palette": List(palette)}
    File(root).save(path, gzipped=True)


async def measure(path: Path) -> None:
    async with Fleet() as fleet:
        lore = await lore_for(fleet)
    write_box(path)
    marks = [time.process_time()]
    File.load(path, gzipped=True)
    marks.append(time.process_time())
    blueprint = read_structure(path, lore)
    marks.append(time.process_time())
    glossary = Glossary(lore)
    yard = Yard(blueprint, (0, 64, 0), glossary)
    cells = np.arange(yard.plan.size)
    yard.record(cells, glossary.numbers["air"])
    yard.record(cells[: MARGIN_BLOCKS * yard.up], glossary.numbers["stone"])
    digging, filling = yard.openings(0)
    start = yard.cell_at((-2, 64, 0))
    assert start
    routes = Routes(yard, 0, start, int(cells[filling].max()), yard.around(start, 8))
    assert Chooser(yard, routes, {"stone": 2_304}, 0).best(digging, filling, set())
    marks.append(time.process_time())
    rival_s, read_s, plan_s = np.diff(marks)
    print(
        f"{blueprint.materials().total():,} blocks: read in {read_s:.2f} CPU-s "
        f"(nbtlib: {rival_s:.2f}), planned in {plan_s:.2f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(measure(Path(folder) / "box.nbt"))
