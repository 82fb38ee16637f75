"""Filling and emptying buckets, and what water makes of lava and of concrete powder."""

import math
import re

from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.inventory_room import make_room
from policies.skills.primitives import (
    FACES,
    Approach,
    Cell,
    Dig,
    EditPermissions,
    Equip,
    Look,
    Place,
    Use,
    Wait,
    format_cell,
)
from policies.skills.production_methods import FLUIDS
from policies.skills.regions import (
    AIR,
    LIQUIDS,
    SIDES,
    clear,
    holds_liquid,
    is_air_or_weed,
    line_of_sight,
    read_around,
    shifted,
)
from policies.skills.surroundings import SIGHT_BLOCKS, seconds_to
from policies.skills.walking import centre, try_walk, walk

Point = tuple[float, float, float]

_REACH_BLOCKS = 4.4
_APPROACH_REACHES = (3.5, 2.3)
_CANDIDATES = (128, 2_048)
_GOALS = 12
_MAX_TRIES = 4
_BASIN_BLOCKS = 7
_SETTLING_TICKS = 4
_GROUND = re.compile(r"stone|deepslate|tuff|granite|diorite|andesite|dirt|grass_block|sandstone")


async def open_sources(ctx: SkillContext, fluid: str) -> list[Cell]:
    """The source blocks in sight that have air beside them, the quickest to get to first."""
    for limit in _CANDIDATES:
        found = await ctx.bot.find_blocks(FLUIDS[fluid].blocks, SIGHT_BLOCKS, limit)
        cells = [each.cell for each in found if each.exposed and each.cell not in ctx.excluded]
        cells.sort(key=lambda cell: seconds_to(ctx.bot.state, cell))
        # The nearest may lie in a cave underfoot, with a pond not much further off.
        if len(found) < limit or (cells and cells[0][1] > ctx.bot.state.y - _BASIN_BLOCKS):
            break
    return cells


async def reach_source(ctx: SkillContext, fluid: str) -> list[Cell]:
    """Go to the fluid. Gives its sources that are at hand, or none if it finds no way to any."""
    for _ in range(_MAX_TRIES):
        if not (cells := (await open_sources(ctx, fluid))[:_GOALS]):
            break
        if await try_walk(ctx, Approach(cells=cells, seeing=True)):
            near = await ctx.bot.find_blocks(FLUIDS[fluid].blocks, 6, _CANDIDATES[0])
            if at_hand := [b.cell for b in near if b.at_hand and b.cell not in ctx.excluded]:
                return at_hand
        ctx.excluded.update(cells)
    return []


async def fill(ctx: SkillContext, fluid: str) -> bool:
    """Fill a bucket at a source in sight. Gives whether it did."""
    for _ in range(_MAX_TRIES):
        if not (cells := await reach_source(ctx, fluid)):
            break
        for cell in cells[:_MAX_TRIES]:
            if await scoop(ctx, fluid, cell):
                return True
            ctx.excluded.add(cell)
    return False


async def scoop(ctx: SkillContext, fluid: str, cell: Cell) -> bool:
    """Use a bucket on a source within reach. Gives whether that filled it."""
    before = ctx.count(f"{fluid}_bucket")
    x, y, z = centre(cell)
    if ctx.count("bucket") > 1:
        await make_room(ctx, f"{fluid}_bucket")
    await use_toward(ctx, "bucket", (x, y + 0.3, z))
    return ctx.count(f"{fluid}_bucket") > before


async def pour(ctx: SkillContext, fluid: str, cell: Cell) -> None:
    """Empty a bucket into a cell, which must have a solid block beside or below it."""
    kinds = ctx.bot.lore.blocks
    keep = EditPermissions(protected=[(shifted(cell, -1, -1, -1), shifted(cell, 1, 0, 1))])
    for reach in _APPROACH_REACHES:
        await walk(ctx, Approach(cells=[cell], reach=reach, seeing=True, permissions=keep))
        await ctx.do(Wait(ticks=_SETTLING_TICKS))
        blocks = await read_around(ctx, cell, 1, range(-1, 2))
        if kinds[blocks[cell]].solid:
            raise SkillError(f"{blocks[cell]} is in the way at {format_cell(cell)}")
        if not any(kinds[blocks[shifted(cell, *face)]].solid for face in FACES.values()):
            raise SkillError(f"there is nothing to pour against at {format_cell(cell)}")
        if await pour_from_here(ctx, fluid, cell, weeding=True):
            return
    raise SkillError(f"could not pour {fluid} at {format_cell(cell)}")


async def pour_from_here(
    ctx: SkillContext, fluid: str, cell: Cell, *, inside: Point | None = None, weeding: bool = False
) -> bool:
    """Aim at a face beside the cell, or at a point `inside` a block there that can hold water.
    A plant in the way would take the click, so it is dug if `weeding`. Gives whether it poured."""
    kinds, item = ctx.bot.lore.blocks, f"{fluid}_bucket"
    blocks = await read_around(ctx, cell, math.ceil(_REACH_BLOCKS) + 1, range(-6, 7))
    x, y, z = centre(cell)
    on_faces = [
        (
            x + dx / 2 + 0.35 * ax * (not dx),
            y + dy / 2 + 0.35 * ay * (not dy),
            z + dz / 2 + 0.35 * az * (not dz),
        )
        for ax, ay, az in ((0, 0, 0), *FACES.values())
        for dx, dy, dz in FACES.values()
        if (wall := kinds[blocks[shifted(cell, dx, dy, dz)]]).solid
        if "waterlogged" not in wall.properties
    ]
    for point in [inside] if inside else dict.fromkeys(on_faces):
        crossed = line_of_sight(ctx, point, _REACH_BLOCKS)
        others = [each for each in crossed if blocks[each] not in (*AIR, *LIQUIDS)]
        if "waterlogged" in kinds[blocks[cell]].properties:
            others = [each for each in others if each != cell]
        if cell in crossed and all(weeding and is_air_or_weed(ctx, blocks[it]) for it in others):
            for plant in others:
                await ctx.attempt(Dig(cell=plant))
            before = ctx.count(item)
            await use_toward(ctx, item, point)
            if ctx.count(item) < before:
                return True
    return False


async def cast_obsidian(ctx: SkillContext, count: int) -> bool:
    """Pour the water into a hole by the lava, and bucket after bucket of lava into the next hole.
    Gives whether there was lava to do it with."""
    if not (pool := await reach_source(ctx, "lava")):
        return False
    if not (basin := await _dig_basin(ctx)):
        ctx.excluded.update(pool)
        return False
    (well, mould), before = basin, ctx.count("obsidian")
    await pour(ctx, "water", well)
    try:
        await _cast_in(ctx, mould, count)
    except HaltedError:
        raise
    except SkillError as error:
        ctx.report(str(error))
    if ctx.count("bucket") and await try_walk(ctx, Approach(cells=[well], reach=2.5, seeing=True)):
        await scoop(ctx, "water", well)
    return ctx.count("obsidian") > before


async def _cast_in(ctx: SkillContext, mould: Cell, count: int) -> None:
    before, tools = ctx.count("obsidian"), ctx.bot.lore.blocks["obsidian"].tools
    for _ in range(count + _MAX_TRIES):
        if ctx.count("obsidian") >= before + count or not ctx.count(*tools):
            break
        if not await fill(ctx, "lava"):
            break
        await pour(ctx, "lava", mould)
        await ctx.do(Wait(ticks=_SETTLING_TICKS))
        await clear(ctx, [mould])
        await collect_drops(ctx, ["obsidian"])
        ctx.report(f"has {ctx.count('obsidian')} of {before + count} obsidian")


async def douse(ctx: SkillContext) -> None:
    """Pour water at the bot's own feet, and take it up again."""
    state = ctx.bot.state
    for item in ("water_bucket", "bucket"):
        if ctx.count(item):
            for action in Equip(item=item), Look(x=state.x, y=state.y - 1, z=state.z), Use():
                await ctx.act(action)
            await ctx.act(Wait(ticks=2))


async def harden(ctx: SkillContext, powder: str, count: int) -> bool:
    """Place powder in water, and dig it as concrete. Gives whether that made any."""
    concrete = powder.removesuffix("_powder")
    before, kinds = ctx.count(concrete), ctx.bot.lore.blocks
    cells = await open_sources(ctx, "water")
    floors = await ctx.bot.blocks([shifted(cell, dy=-1) for cell in cells])
    shallow = [
        cell for cell, floor in zip(cells, floors, strict=True) if floor and kinds[floor].solid
    ]
    for cell in shallow[:_MAX_TRIES]:
        made = 0
        if await try_walk(ctx, Approach(cells=[cell], reach=3, seeing=True)):
            while made < count and ctx.count(powder) and ctx.count(*kinds[concrete].tools):
                if (await ctx.attempt(Place(cell=cell, item=powder))).outcome != "done":
                    break
                await ctx.do(Wait(ticks=_SETTLING_TICKS))
                await ctx.do(Dig(cell=cell))
                made += 1
        if made:
            await collect_drops(ctx, [concrete, powder])
        if ctx.count(concrete) > before or not ctx.count(powder):
            return True
        ctx.excluded.add(cell)
    return False


async def use_toward(ctx: SkillContext, item: str, point: Point) -> None:
    await ctx.do(Equip(item=item))
    await ctx.do(Look(x=point[0], y=point[1], z=point[2]))
    await ctx.attempt(Use())


async def _dig_basin(ctx: SkillContext) -> tuple[Cell, Cell] | None:
    """Dig two holes side by side, with room above them and no liquid near."""
    state = ctx.bot.state
    blocks = await read_around(ctx, state.cell, _BASIN_BLOCKS, range(-3, 8))
    kinds = ctx.bot.lore.blocks

    def is_fit(cell: Cell) -> bool:
        near = (shifted(cell, dx, dy, dz) for dx, _, dz in (*SIDES, (0, 0, 0)) for dy in range(4))
        dry = all(blocks.get(each, "lava") not in (*LIQUIDS, "gravel", "sand") for each in near)
        if not (dry and _GROUND.fullmatch(blocks[cell]) and holds_liquid(ctx, blocks, cell)):
            return False
        cover = (blocks[shifted(cell, dy=up)] for up in (1, 2))
        return all(_GROUND.fullmatch(name) or is_air_or_weed(ctx, name) for name in cover)

    def effort(pair: tuple[Cell, Cell]) -> float:
        covered = sum(kinds[blocks[shifted(cell, dy=up)]].solid for cell in pair for up in (1, 2))
        return covered + sum(state.distance(centre(cell)) for cell in pair)

    fit = {cell for cell in blocks if cell[::2] != state.cell[::2] and is_fit(cell)}
    pairs = [(a, b) for a in sorted(fit) for side in SIDES if (b := shifted(a, *side)) in fit]
    if not pairs:
        return None
    pair = min(pairs, key=effort)
    await clear(ctx, [shifted(cell, dy=up) for up in (2, 1, 0) for cell in pair])
    return pair
