"""Digging nearby blocks of a resource, picking up the drops, and searching for more."""

from collections.abc import Collection

from policies.skills.context import SkillContext
from policies.skills.drops import collect_drops, cover_lava
from policies.skills.inventory_room import make_room
from policies.skills.natural_sources import Source, source_named
from policies.skills.primitives import FACES, Approach, Cell, Dig, EditPermissions, Go
from policies.skills.protocol import FoundBlock
from policies.skills.regions import LIQUIDS, go_ashore
from policies.skills.surroundings import SIGHT_BLOCKS
from policies.skills.travelling import UNDERGROUND_Y
from policies.skills.walking import ahead, centre, place_torch_if_dark, try_walk

LOOK_AHEAD_BLOCKS = 20
"""How far from its tunnel a bot looks for ore."""
MAX_DIVE_BLOCKS = 10
_CANDIDATES = 192
_GOALS = 12
_DIG_SITE_BLOCKS = 3
_MAX_FAILED_APPROACHES = 6
_DIGS_BETWEEN_FETCHES = 12
_TUNNEL_STAGE_BLOCKS = 4
"""Holes this far apart uncover nearly every vein between them."""
_HOLE_BLOCKS = 4
_DESCENT_STAGE_BLOCKS = 12
_TOLERANCE_BLOCKS = 3
_DIVING_REACH_BLOCKS = 2
SEA_LEVEL = 63
_ROAMING_STAGE_BLOCKS = 80
_ROCK = ("stone", "deepslate", "tuff", "granite", "diorite", "andesite")
_WATERS = ("water", "seagrass", "tall_seagrass", "kelp", "kelp_plant")
_TUNNEL = EditPermissions(tunnel=True)


def has_tool(ctx: SkillContext, source: Source) -> bool:
    return not source.tools or ctx.count(*source.tools) > 0


async def find_diggable(
    ctx: SkillContext, blocks: Collection[str], radius: int, *, wet: bool = False
) -> list[FoundBlock]:
    """The blocks that are safe to dig, or else those in water, nearest first. None is part of a
    building. If there are none, it searches more widely."""
    for limit in (_CANDIDATES, 16 * _CANDIDATES):
        found = await ctx.bot.find_blocks(blocks, radius, limit)
        left = [
            block
            for block in found
            if (block.wet if wet else block.safe)
            if not block.built and block.cell not in ctx.excluded
        ]
        if left or len(found) < limit:
            break
    return await _submerged(ctx, left) if wet else left


async def _submerged(ctx: SkillContext, found: list[FoundBlock]) -> list[FoundBlock]:
    """The blocks with water on top, and with air no farther up than a dive allows."""
    found = found[:_CANDIDATES]
    cells = [
        (x, y + up, z) for x, y, z in (it.cell for it in found) for up in (1, MAX_DIVE_BLOCKS + 1)
    ]
    names = await ctx.bot.blocks(cells)
    return [
        block
        for block, top, sky in zip(found, names[::2], names[1::2], strict=True)
        if top in _WATERS and sky in ("air", "cave_air")
    ]


async def harvest(
    ctx: SkillContext,
    source: Source,
    count: int,
    radius: int | None = None,
    *,
    wet_only: bool = False,
) -> int:
    """Dig and pick up until there are `count` more, the tool breaks, or none is left in range.
    It dives when no dry block is left. Returns how many blocks were dug."""
    target = ctx.count(*source.items) + count
    radius = radius or (SIGHT_BLOCKS if source.depth is None else LOOK_AHEAD_BLOCKS)
    dug = uncollected = failures = 0
    while failures < _MAX_FAILED_APPROACHES:
        left = target - ctx.count(*source.items) if source.items else count - dug
        found: list[FoundBlock] = []
        for wet in (True,) if wet_only else (False, True):
            if left > 0 and not found and has_tool(ctx, source):
                found = _unclaimed(ctx, await find_diggable(ctx, source.blocks, radius, wet=wet))
        at_hand = await _first_in_reach(ctx, found)
        batch = 1 if ctx.bot.state.in_water else min(left, _DIGS_BETWEEN_FETCHES)
        if uncollected and (not at_hand or uncollected >= batch):
            await collect_drops(ctx, source.items)
            ctx.report(f"has {ctx.count(*source.items)} of {target} {source.name}")
            uncollected = 0
        elif at_hand and at_hand.lava_below and source.items:
            ctx.report(f"covers the lava under {at_hand.name}")
            if not await cover_lava(ctx, at_hand.lava_below):
                ctx.excluded.add(at_hand.cell)
        elif at_hand:
            for item in ctx.bot.lore.blocks[at_hand.name].drops[:1]:
                await make_room(ctx, item)
            ctx.dig_sites[ctx.bot.name] = at_hand.cell
            if (await ctx.attempt(Dig(cell=at_hand.cell, tool=source.dug_with))).outcome == "done":
                dug, uncollected = dug + 1, uncollected + bool(source.items)
                failures = 0
            elif at_hand.wet:
                failures += 1
            else:
                ctx.excluded.add(at_hand.cell)
        elif not found:
            break
        elif not await _approach(ctx, source, found):
            failures += 1
    return dug


def _unclaimed(ctx: SkillContext, found: list[FoundBlock]) -> list[FoundBlock]:
    """Leave out blocks near other bots, which would pick up the drops, unless no other is left."""
    others = [cell for name, cell in ctx.dig_sites.items() if name != ctx.bot.name]
    return [block for block in found if not any(_near(block.cell, at) for at in others)] or found


def _near(a: Cell, b: Cell) -> bool:
    return abs(a[0] - b[0]) <= _DIG_SITE_BLOCKS >= abs(a[2] - b[2])


def _is_at_hand(ctx: SkillContext, block: FoundBlock) -> bool:
    """A drop floats away, so a block in water is dug from near enough to catch it. Any other
    is dug from dry ground, which is five times as quick."""
    near = ctx.bot.state.distance(centre(block.cell)) <= _DIVING_REACH_BLOCKS + 0.5
    return block.at_hand and (near if block.wet else not ctx.bot.state.in_water)


async def _first_in_reach(ctx: SkillContext, found: list[FoundBlock]) -> FoundBlock | None:
    x, y, z = ctx.bot.state.cell
    for block in found:
        if _is_at_hand(ctx, block):
            if block.cell != (x, y - 1, z):
                return block
            [under] = await ctx.bot.blocks([(x, y - 2, z)])
            if under and ctx.bot.lore.blocks[under].solid:
                return block
            ctx.excluded.add(block.cell)
    return None


async def _approach(ctx: SkillContext, source: Source, found: list[FoundBlock]) -> bool:
    state = ctx.bot.state

    def effort(block: FoundBlock) -> float:
        climb = max(0, abs(block.cell[1] - state.y - 1) - 3)
        return state.distance(centre(block.cell)) + 3 * climb + 4 * (not block.exposed)

    cells = [block.cell for block in sorted(found, key=effort)[:_GOALS]]
    ctx.dig_sites[ctx.bot.name] = cells[0]
    if len(ctx.dig_sites) > 1:
        cells = [cell for cell in cells if _near(cell, cells[0])]
    wet, permissions = found[0].wet, EditPermissions(tunnel=source.depth is not None)
    approach = Approach(cells=cells, seeing=True, permissions=permissions)
    if wet:
        diving = EditPermissions(dive=True)
        approach = Approach(cells=cells, reach=_DIVING_REACH_BLOCKS + 0.5, permissions=diving)
    if await try_walk(ctx, approach):
        near = await find_diggable(ctx, source.blocks, 7, wet=wet)
        if any(_is_at_hand(ctx, block) for block in near):
            return True
        # The block was dug on the way, or is visible only from the exact centre of this cell.
        ctx.excluded.add(min(cells, key=lambda cell: ctx.bot.state.distance(centre(cell))))
        await collect_drops(ctx, source.items)
        return True
    if has_tool(ctx, source):
        ctx.excluded.update(cells)
    return False


async def search_further(ctx: SkillContext, source: Source) -> None:
    """Move one stage in search of more: over land, toward an ore's depth, or along that depth."""
    state = ctx.bot.state
    heading = ctx.heading = state.yaw // 90 * 90 if ctx.heading is None else ctx.heading
    level = False
    if source.depth is None and state.y < UNDERGROUND_Y and set(source.blocks).isdisjoint(_ROCK):
        x, z = ahead(state.cell, heading, _TOLERANCE_BLOCKS)
        stage = Go(x=x, y=SEA_LEVEL, z=z, within=_TOLERANCE_BLOCKS)
        ctx.report(f"climbs to look for {source.name}")
    elif source.depth is None:
        x, z = ahead(state.cell, heading, _ROAMING_STAGE_BLOCKS)
        stage = Go(x=x, y=None, z=z, within=_ROAMING_STAGE_BLOCKS / 8)
        ctx.report(f"looks for {source.name} toward {x}, {z}")
    else:
        # Above the sea there may be no rock to climb in.
        y = min(source.depth, max(state.cell[1], SEA_LEVEL))
        y = min(
            max(y, state.cell[1] - _DESCENT_STAGE_BLOCKS), state.cell[1] + _DESCENT_STAGE_BLOCKS
        )
        level = abs(y - state.cell[1]) <= _TOLERANCE_BLOCKS
        x, z = ahead(state.cell, heading, _TUNNEL_STAGE_BLOCKS if level else _TOLERANCE_BLOCKS)
        stage = Go(x=x, y=y, z=z, within=0 if level else 1, permissions=_TUNNEL)
        ctx.report(f"tunnels for {source.name} toward {x}, {y}, {z}")
    for slack in (0, _TOLERANCE_BLOCKS):
        if await try_walk(ctx, stage.model_copy(update={"within": stage.within + slack})):
            if level:
                await _dig_side_holes(ctx, source, heading)
                # A torch on the wall has come down with it.
                await place_torch_if_dark(ctx, on_floor=True)
            return
    ctx.heading = (heading + 90) % 360


async def swim_to_land(ctx: SkillContext) -> None:
    """Go to a shore close by, or else to grass in sight, or else one stage on."""
    await go_ashore(ctx)
    if ctx.bot.state.in_water:
        for block in (await find_diggable(ctx, ["grass_block"], SIGHT_BLOCKS))[:1]:
            await try_walk(ctx, Go(x=block.cell[0], y=None, z=block.cell[2]))
    if ctx.bot.state.in_water:
        await search_further(ctx, source_named("dirt", ctx.bot.lore))


async def _dig_side_holes(ctx: SkillContext, source: Source, heading: float) -> None:
    """Dig to the left and the right at eye level, as far as the bot reaches. A hole uncovers more
    rock for each block than a tunnel does, and takes no walk."""
    start = ctx.bot.state.cell
    for turn in (90, -90):
        if await find_diggable(ctx, source.blocks, LOOK_AHEAD_BLOCKS):
            return
        for depth in range(1, _HOLE_BLOCKS + 1):
            x, z = ahead(start, heading + turn, depth)
            y = start[1] + 1
            around = [(x + dx, y + dy, z + dz) for dx, dy, dz in FACES.values()]
            name, *beside = await ctx.bot.blocks([(x, y, z), *around])
            if name not in _ROCK or not all(each and each not in LIQUIDS for each in beside):
                break
            if (await ctx.attempt(Dig(cell=(x, y, z)))).outcome != "done":
                return
