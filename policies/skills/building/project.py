"""A build from start to end: get the materials, find a site, build, and check the result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from policies.skills.building.block_flags import NATURAL, UNLOADED, BlockPalette
from policies.skills.building.blueprint import Blueprint, Piece
from policies.skills.building.build_site import BuildSite
from policies.skills.building.comparison import Difference, differences
from policies.skills.building.finishing import late_materials
from policies.skills.building.materials import gather, make_doors, missing, scaffolding, tools_for
from policies.skills.building.site_search import END_Y, find_site
from policies.skills.building.stock import USUAL_SCAFFOLDING, Stock
from policies.skills.building.team import Team
from policies.skills.context import SkillContext, SkillError, run_together
from policies.skills.game_data import format_counts
from policies.skills.inventory_slots import in_chests
from policies.skills.primitives import Cell, Go, Record, format_cell
from policies.skills.protocol import Bot
from policies.skills.regions import shifted
from policies.skills.walking import walk_far

_NEAR_BLOCKS = 24
_LISTED_KINDS = 8


class Built(Record):
    corner: Cell
    """The structure's lowest north-west corner."""
    dimensions: Cell
    door: Cell | None
    """The foot of its door or doorway."""
    exact: bool
    """Nothing was left out, and every block has the whole state that was asked for."""
    placed: dict[str, int]
    """The number of blocks that each bot placed."""
    cleared: int
    scaffolding: int
    """The number of scaffolding blocks that were placed and removed again."""
    lost: dict[str, str]
    left_out: dict[str, int]
    differs: dict[str, int]
    """States that no click gives, each as what is there `for` what the file has."""


def all_materials(blueprint: Blueprint, owned: Counter[str]) -> Counter[str]:
    """What a blueprint takes on an empty site, with its tools and its buckets of water."""
    late = np.array([it.late for it in blueprint.pieces])
    soaked = np.array([it.values.get("waterlogged") == "true" for it in blueprint.pieces])
    lacking = [
        Difference((x, y, z), blueprint.pieces[blueprint.cells[y, z, x]], "air", {})
        for y, z, x in np.argwhere((late | soaked)[blueprint.cells]).tolist()
    ]
    counts = np.bincount(blueprint.cells.ravel(), minlength=len(late)) * ~late
    return blueprint.materials(counts) + late_materials(lacking) + tools_for(blueprint.tools, owned)


async def build_structure(
    members: Sequence[SkillContext], blueprint: Blueprint, corner: Cell | None, *, gathering: bool
) -> Built:
    if not (members := [ctx for ctx in members if ctx.bot.state.health > 0]):
        raise SkillError("no bot is alive")
    lead, (width, height, depth) = members[0], blueprint.size
    palette, stock = BlockPalette(lead.bot.lore, lead.bot.state.inventory), Stock()

    async def read_site(corner: Cell) -> BuildSite:
        x, z = corner[0] + width // 2, corner[2] + depth // 2
        near = max(_NEAR_BLOCKS, width, depth)
        far = [ctx for ctx in members if ctx.bot.state.distance((x, ctx.bot.state.y, z)) > 2 * near]
        await run_together(far, lambda ctx: walk_far(ctx, Go(x=x, y=None, z=z, within=near)))
        return await _read_site(lead.bot, BuildSite(own_items(), corner, palette))

    def own_items() -> Blueprint:
        return replace(blueprint, pieces=_by_own_items(blueprint, stock.owned(members)))

    async def materials() -> Counter[str]:
        owned = stock.owned(members)
        if not corner:
            return all_materials(own_items(), owned)
        # Part of the structure may stand already.
        site = await read_site(corner)
        found = await differences(lead.bot, site.blueprint, corner, begun=True)
        items = site.materials() + late_materials(found)
        items.update(item for it in found if it.is_half_made for item in it.piece.extras)
        return items + tools_for(site.blueprint.tools if items or found else [], owned)

    if missing(members, stock, needed := await materials(), height):
        useful = {*needed, *USUAL_SCAFFOLDING, *(piece.name for piece in blueprint.pieces)}
        tools = tuple(blueprint.tools)
        await stock.look_in_chests(lead, lambda item: item in useful or item.endswith(tools))
        needed = await materials() if stock.chests else needed
    await _provide(members, stock, needed, height, gathering=gathering)
    corner = corner or await find_site(lead.bot, palette, blueprint.size, len(members))
    site = await read_site(corner)
    lead.report(
        f"builds at {format_cell(site.corner)} with {format_counts(needed) or 'nothing more'}"
    )
    if blueprint.left_out:
        lead.report(f"leaves out what no player can place: {format_counts(blueprint.left_out)}")
    at_hand = stock.owned(members) - Counter(lead.bot.store)
    spare = sum((at_hand - needed)[item] for item in USUAL_SCAFFOLDING)
    # Any block may need a prop.
    props = spare < needed.total() and any(map(lead.bot.store.get, USUAL_SCAFFOLDING))
    if props or needed - at_hand:
        await _unpack_store(lead, site, stock, required=bool(needed - at_hand))
    team = Team(members, site, stock)
    await team.build()
    _check_done(site, team, stock)
    differs = await _check_states(team.members[0], site, team)
    return Built(
        corner=site.corner,
        dimensions=blueprint.size,
        door=blueprint.door and shifted(site.corner, *blueprint.door),
        exact=not differs and not blueprint.left_out,
        placed={each.ctx.bot.name: each.placed for each in team.builders},
        cleared=sum(each.cleared for each in team.builders),
        scaffolding=sum(each.scaffolded for each in team.builders),
        lost=team.lost,
        left_out=dict(blueprint.left_out),
        differs=differs,
    )


async def _read_site(bot: Bot, site: BuildSite) -> BuildSite:
    blocks = await site.palette.read(bot, site.low, site.size)
    found = await differences(bot, site.blueprint, site.corner, begun=True)
    half_made = [site.cell_at(each.cell) for each in found if each.is_half_made]
    site.built[np.array(half_made, np.intp)] = True
    site.record(np.arange(blocks.size), blocks.ravel())
    _check_free(site)
    turned = np.array([site.cell_at(each.cell) for each in found if each.is_turned], np.intp)
    site.turned[turned] = True
    site.record(turned, site.blocks[turned])
    site.fit_to_ground()
    return site


def _by_own_items(blueprint: Blueprint, owned: Counter[str]) -> tuple[Piece, ...]:
    """A kit may hold farmland or a path itself, which a player has to make of dirt."""
    return tuple(
        replace(it, item=it.name, tool=None) if it.item == "dirt" and owned[it.name] else it
        for it in blueprint.pieces
    )


async def _provide(
    members: Sequence[SkillContext],
    stock: Stock,
    needed: Counter[str],
    height: int,
    *,
    gathering: bool,
) -> None:
    lead = members[0]
    if all(item.endswith("_door") for item in missing(members, stock, needed, height)):
        await make_doors(members, stock, needed)
    if gathering and (short := missing(members, stock, needed, height)):
        lead.report(f"gathers {format_counts(short)}")
        await gather(members, stock, needed, height)
    if short := missing(members, stock, needed, height):
        advice = '; add these to the kit or to a chest near by, or add "gather": true'
        raise SkillError(f"missing materials: {format_counts(short)}{'' if gathering else advice}")


async def _unpack_store(
    lead: SkillContext, site: BuildSite, stock: Stock, *, required: bool
) -> None:
    """Have the rest of the kits put in barrels at the site's edge."""
    loads = in_chests(lead.bot.store, lead.bot.lore)
    if len(cells := site.places_for_chests(lead.bot.state.cell)) < len(loads):
        if not required:
            return
        raise SkillError(f"there is no room beside the site for {len(loads)} barrels of the kit")
    barrels = dict(zip(map(site.position, cells), loads, strict=False))
    await lead.bot.unpack_store(barrels)
    site.record(cells[: len(loads)], site.palette.numbers["barrel"])
    stock.chests |= barrels
    lead.report(f"has the rest of the kit in barrels at {format_cell(site.position(cells[0]))}")


def _check_free(site: BuildSite) -> None:
    if site.corner[1] + site.blueprint.size[1] > END_Y:
        raise SkillError(f"the structure would rise above the world's top, at y {END_Y}")
    for cell in np.flatnonzero(site.obstacles() & (site.flags & NATURAL == 0))[:1].tolist():
        name, at = site.palette.names[site.blocks[cell]], format_cell(site.position(cell))
        if name == UNLOADED:
            raise SkillError(f"the bots cannot see as far as {at}; raise the view distance")
        raise SkillError(f"{name} is in the way at {at}, and only wild blocks are cleared")


def _check_done(site: BuildSite, team: Team, stock: Stock) -> None:
    kinds = site.plan[site.lacking()].tolist()
    left = Counter(f"{site.blueprint.pieces[kind].name} to place" for kind in kinds)
    left += Counter(
        {"to clear": int(site.obstacles().sum()), "of scaffolding": len(site.scaffolds)}
    )
    if not left and team.members:
        return
    if not team.members:
        cause = list(team.lost.values())[-1]
    elif short := site.materials() - stock.owned(team.members):
        cause = f"missing materials: {format_counts(short)}"
    elif not any(scaffolding(ctx, team.members, stock, site.materials()) for ctx in team.members):
        cause = team.last_error or "the scaffolding has run out; add dirt"
    else:
        cause = team.last_error or "the rest is out of reach of the scaffolding"
    raise SkillError(f"{cause}; left are {_listed(left) or 'the last checks'}; {_going_on(site)}")


async def _check_states(ctx: SkillContext, site: BuildSite, team: Team) -> dict[str, int]:
    """Gives the differences that no player could have helped. Raises SkillError for others."""
    found = await differences(ctx.bot, site.blueprint, site.corner)
    if faults := [each for each in found if each.is_builders_fault]:
        cause = team.last_error or f"a state is wrong at {format_cell(faults[0].cell)}"
        raise SkillError(
            f"{cause}; there are {_listed(Counter(map(str, faults)))}; {_going_on(site)}"
        )
    if differs := Counter(map(str, found)):
        ctx.report(f"cannot set these states: {_listed(differs)}")
    return dict(differs)


def _listed(counts: Counter[str]) -> str:
    most = Counter(dict(counts.most_common(_LISTED_KINDS)))
    return format_counts(most + Counter(more=counts.total() - most.total()))


def _going_on(site: BuildSite) -> str:
    return f"to go on, build again with x, y, z = {format_cell(site.corner)}"
