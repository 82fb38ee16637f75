"""Building, and comparing what the embedded server then holds with the plan."""

import asyncio
from typing import NamedTuple

import numpy as np

from orchestrator.bots.crew import Crew
from orchestrator.wire.server import GetBox, GetPlacements
from policies.skills.building.blueprint import Blueprint
from policies.skills.building.build_skill import Build
from policies.skills.building.project import Built
from policies.skills.context import Progress
from policies.skills.skill import perform


class Audit(NamedTuple):
    built: Built
    wrong: int
    """Cells of the box that differ from the plan."""
    twice: int
    """Blocks of the plan that were placed more than once."""
    litter: int
    """Placed blocks that are no part of the plan, and still stand above its ground."""


async def audit(crew: Crew, skill: Build, *, killing: bool = False) -> Audit:
    """Build, and compare the server's blocks with the plan."""
    half = asyncio.Event()

    def watch(note: Progress) -> None:
        count, _, rest = note.text.replace(",", "").partition(" of ")
        if rest.endswith("stand") and 2 * int(count) >= skill.blueprint.materials().total():
            half.set()

    async def kill() -> None:
        await half.wait()
        await crew.command(f"kill {crew.bots[0].name}")

    killer = asyncio.create_task(kill()) if killing else None
    [result] = await perform(skill, crew.bots, on_progress=watch)
    if killer:
        killer.cancel()
    assert isinstance(result.value, Built), result.reason
    return await compare(crew, skill.blueprint, result.value)


async def compare(crew: Crew, blueprint: Blueprint, built: Built) -> Audit:
    server, world = crew.world.server, crew.world.name
    assert server
    assert world

    async def box(low: tuple[int, int, int], size: tuple[int, int, int]) -> list[str]:
        high = low[0] + size[0] - 1, low[1] + size[1] - 1, low[2] + size[2] - 1
        return (await server.call(GetBox(world=world, low=low, high=high))).names

    names = np.array(await box(built.corner, built.dimensions)).reshape(blueprint.cells.shape)
    wanted = np.array([piece.name for piece in blueprint.pieces])[blueprint.cells]
    game = crew.bots[0].lore
    solid = np.vectorize(lambda name: game.blocks[name].solid)(names)
    wrong = np.where(blueprint.cells > 1, names != wanted, solid & (blueprint.cells == 1))
    planned = {tuple(at) for at in np.argwhere(blueprint.cells > 1)[:, [2, 0, 1]] + built.corner}
    placements = (await server.call(GetPlacements(world=world))).placements
    above = [each for each in placements if each.at[1] >= built.corner[1]]
    others = [(await box(each.at, (1, 1, 1)))[0] for each in above if each.at not in planned]
    return Audit(
        built,
        int(wrong.sum()),
        sum(each.count > 1 for each in placements if each.at in planned),
        sum(game.blocks[name].solid for name in others),
    )
