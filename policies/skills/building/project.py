"""A build from start to end: materials, site, work, and the account of it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from policies.skills.building.blueprint import Blueprint
from policies.skills.building.matter import UNLOADED, WILD, Glossary
from policies.skills.building.site import END_Y, find_site
from policies.skills.building.supplies import carried, gather, missing
from policies.skills.building.team import Team
from policies.skills.building.yard import Yard
from policies.skills.job import Job, SkillError, together
from policies.skills.lore import listed
from policies.skills.primitives import Cell, Go, Record
from policies.skills.walking import journey

_NEAR_BLOCKS = 24


class Built(Record):
    corner: Cell
    """The lowest, to the north-west."""
    dimensions: Cell
    placed: dict[str, int]
    """By each bot."""
    cleared: int
    scaffolding: int
    """Put up and taken away again."""
    lost: dict[str, str]
    left_out: dict[str, int]


async def erect(
    jobs: Sequence[Job], blueprint: Blueprint, corner: Cell | None, *, gathering: bool
) -> Built:
    if not (jobs := [job for job in jobs if job.bot.state.health > 0]):
        raise SkillError("no bot is alive")
    lead, (width, height, depth) = jobs[0], blueprint.size
    glossary = Glossary(lead.bot.lore)

    async def survey(corner: Cell) -> Yard:
        x, z = corner[0] + width // 2, corner[2] + depth // 2
        near = max(_NEAR_BLOCKS, width, depth)
        far = [job for job in jobs if job.bot.state.distance((x, job.bot.state.y, z)) > 2 * near]
        await together(far, lambda job: journey(job, Go(x=x, y=None, z=z, within=near)))
        yard = Yard(blueprint, corner, glossary)
        blocks = await glossary.read(lead.bot, yard.low, yard.size)
        yard.record(np.arange(blocks.size), blocks.ravel())
        _check_free(yard)
        yard.fit_to_ground()
        return yard

    # At a given corner, part of the structure may stand already.
    needed = (await survey(corner)).materials() if corner else blueprint.materials()
    if gathering and (short := missing(jobs, needed, height)):
        lead.report(f"gathers {listed(short)}")
        await gather(jobs, needed, height)
    if short := missing(jobs, needed, height):
        advice = "" if gathering else '; add these to the kit, or add "gather": true'
        raise SkillError(f"missing materials: {listed(short)}{advice}")
    yard = await survey(corner or await find_site(lead.bot, glossary, blueprint.size))
    lead.report(f"builds at {_spell(yard.corner)} with {listed(needed) or 'nothing more'}")
    if blueprint.left_out:
        lead.report(f"leaves out what no item places: {listed(blueprint.left_out)}")
    team = Team(jobs, yard)
    await team.build()
    _check_done(yard, team)
    return Built(
        corner=yard.corner,
        dimensions=blueprint.size,
        placed={each.job.bot.name: each.placed for each in team.builders},
        cleared=sum(each.cleared for each in team.builders),
        scaffolding=sum(each.scaffolded for each in team.builders),
        lost=team.lost,
        left_out=dict(blueprint.left_out),
    )


def _check_free(yard: Yard) -> None:
    if yard.corner[1] + yard.blueprint.size[1] > END_Y:
        raise SkillError(f"the structure would rise above the world's top, at y {END_Y}")
    for cell in np.flatnonzero(yard.obstacles() & (yard.matter & WILD == 0))[:1].tolist():
        name, at = yard.glossary.names[yard.blocks[cell]], _spell(yard.position(cell))
        if name == UNLOADED:
            raise SkillError(f"the bots cannot see as far as {at}; raise the view distance")
        raise SkillError(f"{name} is in the way at {at}, and only wild blocks are cleared")


def _check_done(yard: Yard, team: Team) -> None:
    lacking, obstacles = yard.materials(), int(yard.obstacles().sum())
    left = {
        "to place": lacking.total(),
        "to clear": obstacles,
        "of scaffolding": len(yard.scaffolds),
    }
    if not any(left.values()):
        return
    short: Counter[str] = lacking - carried(team.jobs)
    if not team.jobs:
        cause = list(team.lost.values())[-1]
    elif short:
        cause = f"missing materials: {listed(short)}"
    else:
        complaints = [each.complaint for each in team.builders if each.complaint]
        cause = complaints[0] if complaints else "the rest is out of reach of the scaffolding"
    raise SkillError(
        f"{cause}; left are {listed({what: n for what, n in left.items() if n})}; "
        f"to go on, build again with x, y, z = {_spell(yard.corner)}"
    )


def _spell(cell: Cell) -> str:
    return ", ".join(map(str, cell))
