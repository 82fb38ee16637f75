"""Finding water, and casting into it until the bot holds what it wants."""

import itertools
import json
import math
from collections.abc import Collection
from pathlib import Path

from policies.skills.context import SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.inventory_room import free_slots
from policies.skills.primitives import Approach, Cast, Cell, Go, Look
from policies.skills.protocol import State
from policies.skills.regions import AIR, EYE_BLOCKS, line_of_sight, shifted
from policies.skills.surroundings import SIGHT_BLOCKS
from policies.skills.walking import ahead, centre, try_walk

_GROUPS = json.loads(Path(__file__).with_suffix(".json").read_bytes())["groups"]
CATCHES: dict[str, float] = {}
"""The chance of each item in one catch, in open water outside a jungle."""
for _group in _GROUPS:
    for _item, _weight in _group["items"].items():
        _share = _group["weight"] / 100 * _weight / sum(_group["items"].values())
        CATCHES[_item] = CATCHES.get(_item, 0) + _share
FISH: tuple[str, ...] = tuple(_GROUPS[0]["items"])

_CAST_BLOCKS = 7
_CAST_TICKS = 2_400
_MAX_MISSES = 12
_MISSES_FROM_ONE_PLACE = 3
_CANDIDATES = (256, 4_096)
_SHORE_CELLS = 24
_SEARCH_STAGES = 10
_STAGE_BLOCKS = 120
_MAX_DESCENT_BLOCKS = 24
_WATER = ("water", "seagrass", "tall_seagrass", "kelp", "kelp_plant")


async def fish_for(ctx: SkillContext, items: Collection[str], count: int) -> None:
    """Fish until the inventory holds `count` of these in all, or has no rod."""
    ctx.reserved_foods.update(items)
    misses = 0
    while ctx.count(*items) < count and ctx.count("fishing_rod"):
        if not ctx.bot.state.free_slots:
            await free_slots(ctx)
        target = await _best_target(ctx) or await _find_water(ctx)
        before = ctx.bot.state.inventory
        await ctx.do(_aim(ctx.bot.state, target))
        cast = await ctx.attempt(Cast(), _CAST_TICKS)
        if cast.outcome == "done" and not _has_more(ctx, before):
            await collect_drops(ctx, [*CATCHES, "bamboo"])
        if _has_more(ctx, before):
            misses = 0
            ctx.report(f"has {ctx.count(*items)} of {count} {' or '.join(items)}")
            continue
        misses += 1
        if misses == _MAX_MISSES:
            raise SkillError(f"caught nothing: {cast.reason or 'the catch fell out of reach'}")
        ctx.excluded.add(target)
        if misses % _MISSES_FROM_ONE_PLACE == 0:
            await try_walk(ctx, Approach(cells=[target], reach=2.5, seeing=True))


def _has_more(ctx: SkillContext, before: dict[str, int]) -> bool:
    return any(count > before.get(item, 0) for item, count in ctx.bot.state.inventory.items())


async def _best_target(ctx: SkillContext) -> Cell | None:
    """The cell of a water's surface within a cast that has the most water around and under it."""
    state, span = ctx.bot.state, range(-_CAST_BLOCKS - 2, _CAST_BLOCKS + 3)
    x, y, z = state.cell
    near = [(x + dx, y + dy, z + dz) for dx, dy, dz in itertools.product(span, range(-4, 2), span)]
    names = dict(zip(near, await ctx.bot.blocks(near), strict=True))
    water = {cell for cell, name in names.items() if name in _WATER}

    def is_in_view(cell: Cell) -> bool:
        passed = map(names.get, line_of_sight(ctx, centre(shifted(cell, dy=1))))
        return not any(name and ctx.bot.lore.blocks[name].solid for name in passed)

    def merit(cell: Cell) -> tuple[int, float]:
        around = itertools.product(range(-2, 3), (0, -1), range(-2, 3))
        wet = sum((cell[0] + dx, cell[1] + dy, cell[2] + dz) in water for dx, dy, dz in around)
        return wet, -state.distance(centre(cell))

    surface = [
        cell
        for cell in sorted(water - ctx.excluded)
        if names.get(shifted(cell, dy=1)) in AIR
        and 2 <= state.distance(centre(cell)) <= _CAST_BLOCKS
    ]
    return next(filter(is_in_view, sorted(surface, key=merit, reverse=True)), None)


async def _find_water(ctx: SkillContext) -> Cell:
    """Go to the nearest shore, roaming if none is in sight. Returns where to cast."""
    for _ in range(_SEARCH_STAGES):
        if cells := await _surface_in_sight(ctx):
            for reach in (4, 2.5):
                arrived = await try_walk(ctx, Approach(cells=cells, reach=reach, seeing=True))
                if arrived and (target := await _best_target(ctx)):
                    return target
            ctx.excluded.update(cells)
            continue
        if (await ctx.bot.world_facts()).flat:
            break
        heading = ctx.heading = ctx.bot.state.yaw if ctx.heading is None else ctx.heading
        x, z = ahead(ctx.bot.state.cell, heading, _STAGE_BLOCKS)
        ctx.report(f"looks for water toward {x}, {z}")
        if not await try_walk(ctx, Go(x=x, y=None, z=z, within=_STAGE_BLOCKS / 8)):
            ctx.heading = (heading + 90) % 360
    raise SkillError("found no open water to fish in")


async def _surface_in_sight(ctx: SkillContext) -> list[Cell]:
    lowest = ctx.bot.state.y - _MAX_DESCENT_BLOCKS
    for limit in _CANDIDATES:
        found = await ctx.bot.find_blocks(["water[level=0]"], SIGHT_BLOCKS, limit)
        cells = [each.cell for each in found if each.exposed and each.cell[1] >= lowest]
        above = await ctx.bot.blocks([shifted(cell, dy=1) for cell in cells])
        open_cells = [
            cell
            for cell, name in zip(cells, above, strict=True)
            if name in AIR and cell not in ctx.excluded
        ]
        if open_cells or len(found) < limit:
            break
    return open_cells[:_SHORE_CELLS]


def _aim(state: State, target: Cell) -> Look:
    """The look with which the bobber comes to rest nearest the target."""
    x, _, z = centre(target)
    blocks, eyes = math.hypot(x - state.x, z - state.z), state.y + EYE_BLOCKS
    slopes = [math.tan(math.radians(degrees)) for degrees in range(-78, 21, 2)]
    slope = min(slopes, key=lambda each: abs(_range(each, eyes - target[1] - 1) - blocks))
    return Look(x=x, y=eyes + slope * blocks, z=z)


def _range(slope: float, drop: float) -> float:
    """How far a bobber flies and drifts, by the game's figures for a cast, gravity and drag."""
    forward = 0.6 / math.hypot(1, slope) + 0.5
    blocks, up = 0.3, slope * forward
    while drop > 0 or up > 0:
        up -= 0.03
        blocks, drop = blocks + forward, drop + up
        forward, up = 0.92 * forward, 0.92 * up
    return blocks + 0.3 * 0.9 * forward / (1 - 0.9 * 0.92)
