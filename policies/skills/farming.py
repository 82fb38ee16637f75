"""Choosing a field by water, tilling and sowing it, and bringing the crop in."""

from dataclasses import dataclass

from policies.skills.buckets import open_sources, pour
from policies.skills.context import SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.habitats import Target
from policies.skills.nights import is_dangerous_night, shelter_until_morning
from policies.skills.primitives import Approach, Cell, Dig, EditPermissions, Equip, Go, Use, Wait
from policies.skills.production_methods import HOES, Farming
from policies.skills.regions import (
    AIR,
    LIQUIDS,
    clear,
    holds_liquid,
    is_air_or_weed,
    read_around,
    shifted,
)
from policies.skills.surroundings import SIGHT_BLOCKS
from policies.skills.walking import ahead, try_walk

SOIL = Target(("grass_block",))
_WET_BLOCKS = 4
"""Water keeps farmland wet this far off."""
_TILLED = ("grass_block", "dirt", "farmland")
_SITES_TRIED = 24
_SITE_GRID_BLOCKS = 4
_SOIL_CANDIDATES = 1_024
_WAITING_TICKS = 300
_MAX_MISSES = 8
_MAX_BONE_MEAL = 8
"""For one plant."""
_PATIENCE_TICKS = 90 * 60 * 20


@dataclass(frozen=True)
class Field:
    centre: Cell
    """Its water, or the place for it."""
    soil: list[Cell]
    """What can be tilled within the water's reach, nearest first."""

    @property
    def rows(self) -> list[Cell]:
        """Every other row. A crop grows twice as fast with bare farmland on both sides."""
        return [cell for cell in self.soil if (cell[2] - self.centre[2]) % 2]


async def find_field(ctx: SkillContext, plots: int, *, by_water: bool) -> Field | None:
    """The nearest with room for so many plants in rows, or else the largest with half of that.
    Away from water, its centre is a block that could be dug out to hold some."""
    if by_water:
        cells = await open_sources(ctx, "water")
    else:
        found = await ctx.bot.find_blocks(SOIL.blocks, SIGHT_BLOCKS, _SOIL_CANDIDATES)
        cells = [block.cell for block in found]
    spread = {tuple(each // _SITE_GRID_BLOCKS for each in cell): cell for cell in cells[::-1]}
    fields = []
    for cell in sorted(spread.values(), key=cells.index)[:_SITES_TRIED]:
        blocks = await read_around(ctx, cell, _WET_BLOCKS, range(-1, 4))
        # Where grass grows there is light enough for a crop.
        if {"grass_block", "farmland"}.isdisjoint(blocks.values()):
            continue
        bare = is_air_or_weed(ctx, blocks[shifted(cell, dy=1)])
        if by_water or (bare and holds_liquid(ctx, blocks, cell)):
            soil = [each for each in blocks if each[1] == cell[1] and _is_soil(ctx, blocks, each)]
            soil.sort(key=lambda each: (each[0] - cell[0]) ** 2 + (each[2] - cell[2]) ** 2)
            fields.append(Field(cell, [each for each in soil if each != cell]))
            if len(fields[-1].rows) >= plots and len(soil) >= 2.5 * plots:
                return fields[-1]
    best = max(fields, key=lambda field: len(field.soil), default=None)
    return best if best and len(best.rows) >= plots / 2 else None


async def water_field(ctx: SkillContext, field: Field) -> None:
    await clear(ctx, [shifted(field.centre, dy=1), field.centre])
    await pour(ctx, "water", field.centre)


def square_of(field: Field, plots: int) -> list[Cell]:
    """So many plots, as close together as the field allows."""

    def around(first: Cell) -> list[tuple[tuple[int, int], Cell]]:
        gaps = ((abs(cell[0] - first[0]), abs(cell[2] - first[2])) for cell in field.soil)
        return sorted(zip(((max(g), sum(g)) for g in gaps), field.soil, strict=True))[:plots]

    best = min(map(around, field.soil), key=lambda near: sum(gap[0] for gap, _ in near))
    return [cell for _, cell in best]


async def sow(ctx: SkillContext, crop: Farming, plots: list[Cell]) -> list[Cell]:
    """Till and sow the plots that are bare, while the seeds last. Gives those that have a plant."""
    for cell in plots:
        bare = await ctx.bot.blocks([shifted(cell, dy=1)]) != [crop.block]
        if bare and ctx.count(crop.seed) and await _till(ctx, cell):
            await _use(ctx, crop.seed, cell)
    above = await ctx.bot.blocks([shifted(cell, dy=1) for cell in plots])
    return [cell for cell, name in zip(plots, above, strict=True) if name == crop.block]


async def grow(ctx: SkillContext, crop: Farming, field: Field, item: str, count: int) -> None:
    """Sow every seed that there is room for, and reap and sow again until the bot holds `count`."""
    plots = field.rows[: max(1, ctx.count(crop.seed))]
    ctx.report(f"sows {len(plots)} {crop.seed}")
    if not await sow(ctx, crop, plots):
        raise SkillError(f"could not sow {crop.seed}")
    if not ctx.count("bone_meal"):
        for cell in field.soil:
            if await is_dangerous_night(ctx):
                break
            if any(abs(cell[0] - x) <= 1 >= abs(cell[2] - z) for x, _, z in plots):
                await _till(ctx, cell)
    reaped_at, misses = ctx.bot.state.tick, 0
    while ctx.count(item) < count:
        if await is_dangerous_night(ctx) and not ctx.count("bone_meal"):
            await _shelter_by(ctx, field)
        planted = [shifted(cell, dy=1) for cell in await sow(ctx, crop, plots)]
        if not planted or ctx.bot.state.tick - reaped_at > _PATIENCE_TICKS:
            raise SkillError(f"the {crop.block} did not grow")
        for _ in range(_MAX_BONE_MEAL):
            if ctx.count("bone_meal") and not await _ripe(ctx, crop, planted):
                await _use(ctx, "bone_meal", planted[0])
        if not (ripe := await _ripe(ctx, crop, planted)):
            await ctx.attempt(Wait(ticks=_WAITING_TICKS))
            continue
        for cell in ripe:
            if await _reach(ctx, cell):
                await ctx.attempt(Dig(cell=cell))
        if await _ripe(ctx, crop, ripe) and (misses := misses + 1) > _MAX_MISSES:
            raise SkillError(f"found no way to the ripe {crop.block}")
        await collect_drops(ctx, [item, crop.seed])
        ctx.report(f"has {ctx.count(item)} of {count} {item}")
        reaped_at = ctx.bot.state.tick
        # Later rounds have more seeds.
        plots = field.rows[: max(len(plots), min(2 * len(plots), count - ctx.count(item)))]


async def _shelter_by(ctx: SkillContext, field: Field) -> None:
    """Far enough from the field that the shelter takes none of its plots."""
    spots = [ahead(field.centre, yaw, 2 * _WET_BLOCKS) for yaw in range(0, 360, 45)]
    level = await ctx.bot.blocks([(x, field.centre[1], z) for x, z in spots])
    dry = [spot for spot, name in zip(spots, level, strict=True) if name not in LIQUIDS]
    if dry:
        x, z = min(dry, key=lambda at: ctx.bot.state.distance((at[0], field.centre[1], at[1])))
        await try_walk(ctx, Go(x=x, y=None, z=z, within=1))
    await shelter_until_morning(ctx)


async def _ripe(ctx: SkillContext, crop: Farming, plants: list[Cell]) -> list[Cell]:
    found = await ctx.bot.find_blocks([f"{crop.block}[age={crop.ripe_age}]"], SIGHT_BLOCKS, 256)
    return [block.cell for block in found if block.cell in plants]


def _is_soil(ctx: SkillContext, blocks: dict[Cell, str], cell: Cell) -> bool:
    """Soil in the open, or under one more block of it."""
    above, *higher = (blocks[shifted(cell, dy=up)] for up in (1, 2, 3))
    taken = blocks[cell] == "farmland" and above not in AIR
    open_above = all(is_air_or_weed(ctx, name) for name in higher)
    diggable = above == "grass_block" or is_air_or_weed(ctx, above)
    return blocks[cell] in _TILLED and open_above and diggable and not taken


async def _till(ctx: SkillContext, cell: Cell) -> bool:
    above = shifted(cell, dy=1)
    soil, cover = await ctx.bot.blocks([cell, above])
    if soil == "farmland":
        return True
    hoe = next((each for each in HOES if ctx.count(each)), None)
    if not hoe or soil not in _TILLED or not await _reach(ctx, above):
        return False
    if cover not in AIR:
        await ctx.attempt(Dig(cell=above))
    return await _use(ctx, hoe, cell)


async def _use(ctx: SkillContext, item: str, cell: Cell) -> bool:
    if not await _reach(ctx, cell) or not ctx.count(item):
        return False
    await ctx.do(Equip(item=item))
    return (await ctx.attempt(Use(cell=cell))).outcome == "done"


async def _reach(ctx: SkillContext, cell: Cell) -> bool:
    """Without digging or building in the field."""
    margin = 2 * _WET_BLOCKS
    field = shifted(cell, -margin, -2, -margin), shifted(cell, margin, 1, margin)
    for permissions in (EditPermissions(protected=[field]), EditPermissions()):
        if await try_walk(ctx, Approach(cells=[cell], permissions=permissions)):
            return True
    return False
