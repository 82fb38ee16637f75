"""Crossing country to a biome: by the `route` policy where there is a map, or else in a spiral."""

import asyncio
import itertools
import re
from collections.abc import Awaitable, Callable, Set

import numpy as np

from biome.atlas import Atlas
from biome.names import IDS, NAMES
from policies.compass import offset
from policies.protocol import (
    TICKS_PER_S,
    Action,
    BoatStatus,
    Briefing,
    Hop,
    Observation,
    Settings,
    Waypoints,
)
from policies.skills.context import SkillContext, SkillError
from policies.skills.primitives import Go, Travel, format_cell
from policies.skills.protocol import ActionResult
from policies.skills.walking import ahead, try_walk

HORIZON_S = 1_200
_SPIRAL_BLOCKS = 200
_SETTINGS = Settings()
_BOAT = re.compile(r".*_(boat|raft)")
_ROOF_BLOCKS = 3
_SKY_BLOCKS = 192
_SLACK_BLOCKS = 2
_CLEAR_BLOCKS = 12
UNDERGROUND_Y = 48
_ASIDE = ((0, 3), (12, 0), (0, -12), (-12, 0))
"""Where to come up, in turn, since water may lie overhead."""
_CANOPY = re.compile(r".*_(leaves|log|mushroom_block|roots)")

Look = Callable[[], Awaitable[bool]]
"""Says whether there is no need to go on."""


class NotFoundError(SkillError):
    """The world has none, or none that the bot can find, so there is no point in trying again."""


async def _never() -> bool:
    return False


async def go_to_biome(
    ctx: SkillContext, atlas: Atlas | None, wanted: Set[str], what: str, until: Look = _never
) -> None:
    """`what` names the biomes in the error for a map that has none."""
    if ctx.bot.state.biome in wanted:
        return
    await climb_out(ctx)
    if atlas:
        await _by_map(ctx, atlas, wanted, what, until)
    else:
        await _by_spiral(ctx, wanted, until)


async def climb_out(ctx: SkillContext) -> None:
    """Go up to the open air, if there is rock overhead."""
    x, y, z = ctx.bot.state.cell

    async def column(dx: int, dz: int) -> list[bool]:
        names = await ctx.bot.blocks([(x + dx, y + up, z + dz) for up in range(_SKY_BLOCKS)])
        return [_is_roof(ctx, name) for name in names]

    if sum(await column(0, 0)) < _ROOF_BLOCKS and ctx.bot.state.y >= UNDERGROUND_Y:
        return
    ctx.report("climbs to the surface")
    for dx, dz in _ASIDE:
        top = max((up + 1 for up, roof in enumerate(await column(dx, dz)) if roof), default=0)
        if await try_walk(ctx, Go(x=x + dx, y=y + top, z=z + dz, within=_SLACK_BLOCKS)):
            return


def _is_roof(ctx: SkillContext, name: str | None) -> bool:
    return bool(name and ctx.bot.lore.blocks[name].solid and not _CANOPY.fullmatch(name))


async def travel(
    ctx: SkillContext,
    point: tuple[float, float, float],
    until_biome: str | None = None,
    *,
    by_boat: bool = False,
) -> ActionResult:
    """Cross country to (x, z, tolerance)."""
    ctx.report(f"heads for {point[0]:.0f}, {point[1]:.0f}")
    action = Travel(waypoints=[point], until_biome=until_biome, by_boat=by_boat)
    return await ctx.attempt(action, HORIZON_S * TICKS_PER_S // 4)


async def _travel_or_dig_out(
    ctx: SkillContext, point: tuple[float, float, float], wanted: Set[str], *, by_boat: bool = False
) -> ActionResult:
    """The runner cannot leave every pit that the walker has dug. Raises NotFoundError if the
    walker cannot either."""
    start = ctx.bot.state
    acted = await travel(ctx, point, _only(wanted), by_boat=by_boat)
    if acted.outcome == "failed" and acted.state.cell == start.cell and not start.in_water:
        for yaw in range(0, 360, 90):
            x, z = ahead(start.cell, start.yaw + yaw, _CLEAR_BLOCKS)
            if await try_walk(ctx, Go(x=x, y=None, z=z, within=_SLACK_BLOCKS)):
                await climb_out(ctx)
                return acted
        raise NotFoundError(f"found no way out of {format_cell(start.cell)}")
    return acted


async def _by_map(
    ctx: SkillContext, atlas: Atlas, wanted: Set[str], what: str, until: Look
) -> None:
    from policies.route.lattice import TravelCosts
    from policies.route.policy import Route
    from policies.route.tour_planner import TourPlanner
    from policies.travel import on_foot

    state = ctx.bot.state
    unwanted = frozenset(IDS[name] for name in NAMES if name not in wanted)

    def make_route() -> Route:
        here = np.array((state.x, state.z))
        if not TourPlanner(TravelCosts(atlas, on_foot()), here, HORIZON_S).best_tour(unwanted):
            raise NotFoundError(f"the map has no {what} within {HORIZON_S // 60} minutes")
        return Route(Briefing(_SETTINGS, np.random.default_rng(0), atlas))

    route = await asyncio.to_thread(make_route)
    action: Action | None = None
    stuck = False
    boat: BoatStatus = "held" if any(map(_BOAT.fullmatch, state.inventory)) else "none"
    while (state := ctx.bot.state).biome not in wanted:
        here = state.x, state.y, state.z
        trail, ticks = np.array([(state.tick, *here)]), HORIZON_S * TICKS_PER_S
        seen = Observation(
            *here, state.tick, ticks, unwanted, stuck, action, trail, atlas, boat=boat
        )
        action = await asyncio.to_thread(route.act, seen)
        by_boat = isinstance(action, Waypoints) and action.boat
        for point in _waypoints(action, state.x, state.z):
            acted = await _travel_or_dig_out(ctx, point, wanted, by_boat=by_boat)
            stuck, boat = acted.outcome != "done", acted.boat if by_boat else boat
            if await until():
                return
            if stuck or boat != seen.boat or ctx.bot.state.biome in wanted:
                break


async def _by_spiral(ctx: SkillContext, wanted: Set[str], until: Look) -> None:
    x, z = ctx.bot.state.x, ctx.bot.state.z
    for side in itertools.count():
        dx, dz = offset(2 * side % 8)
        for _ in range(side // 2 + 1):
            x, z = x + dx * _SPIRAL_BLOCKS, z + dz * _SPIRAL_BLOCKS
            await _travel_or_dig_out(ctx, (x, z, _SETTINGS.goal_tolerance), wanted)
            if ctx.bot.state.biome in wanted or await until():
                return


def _only(biomes: Set[str]) -> str | None:
    return next(iter(biomes)) if len(biomes) == 1 else None


def _waypoints(action: Action, x: float, z: float) -> list[tuple[float, float, float]]:
    usual, hop = _SETTINGS.goal_tolerance, _SETTINGS.hop_blocks
    if isinstance(action, Hop):
        dx, dz = offset(action.direction)
        return [(x + dx * hop, z + dz * hop, usual)]
    *passed, last = action.points
    return [*((*point, usual) for point in passed), (*last, action.tolerance or usual)]
