"""Walling a bot in where it stands, with the blocks that it carries."""

import math

from policies.skills.context import SkillContext
from policies.skills.falling import FALLING
from policies.skills.game_data import GameData
from policies.skills.inventory_room import JUNK
from policies.skills.primitives import NO_EDITS, Cell, Dig, Go, Place, Wait
from policies.skills.regions import is_air_or_weed

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CENTRING_TICKS = 12
_LANDING_TICKS = 4
_PLACING_TICKS = 10
_MONSTER_BLOCKS = 16


def makes_wall(name: str, game: GameData) -> bool:
    """A block without state, or a log, is nearly always a whole cube."""
    kind = game.blocks.get(name)
    cube = kind and kind.solid and kind.properties.keys() <= {"axis", "snowy"}
    return bool(cube) and not name.endswith(("_carpet", "azalea", "lily_pad"))


def wall_blocks(ctx: SkillContext, *, for_roof: bool = False) -> list[str]:
    """The items that the bot could wall itself in with, the least valuable first."""
    return sorted(
        (
            item
            for item in ctx.bot.state.inventory
            if makes_wall(item, ctx.bot.lore) and item != "crafting_table"
            if not (for_roof and FALLING.fullmatch(item))
        ),
        key=lambda item: (item not in JUNK, not FALLING.fullmatch(item), item),
    )


async def wall_in(ctx: SkillContext) -> bool:
    """Close every gap around the bot, toward the nearest monster first. Says whether it is shut
    in. It places nothing if it has too few blocks."""
    state = ctx.bot.state
    if not state.on_ground and not state.in_water:
        state = (await ctx.act(Wait(ticks=_LANDING_TICKS))).state
    x, y, z = math.floor(state.x), round(state.y), math.floor(state.z)
    monsters = [each for each in await ctx.bot.entities(_MONSTER_BLOCKS) if each.hostile]
    sides = sorted(
        SIDES,
        key=lambda side: monsters[0].distance((x + side[0], y, z + side[1])) if monsters else 0,
    )
    gaps = await _gaps(ctx, [(x + dx, y + dy, z + dz) for dx, dz in sides for dy in (0, 1)])
    roof = await _gaps(ctx, [(x, y + 2, z)])
    eaves = [(x + dx, y + 2, z + dz) for dx, dz in sides]
    if roof and len(await _gaps(ctx, eaves)) == len(eaves):
        gaps.append(eaves[0])
    gaps += roof
    if state.in_water or ctx.count(*wall_blocks(ctx)) < len(gaps):
        return False
    if gaps:
        await ctx.act(Go(x=x, y=y, z=z, permissions=NO_EDITS), _CENTRING_TICKS)
    if ctx.bot.state.in_water or ctx.bot.state.cell[::2] != (x, z):
        return False
    for cell in gaps:
        if await _fill(ctx, cell, bool(roof) and cell == roof[0]):
            continue
        # A wall on a ledge needs a footing, and a flower or a torch must give way.
        under = (cell[0], cell[1] - 1, cell[2])
        if cell[1] == y and await _gaps(ctx, [under]):
            await _fill(ctx, under, True)
        elif _gives_way(ctx, *await ctx.bot.blocks([cell])):
            await ctx.act(Dig(cell=cell), _PLACING_TICKS)
        await _fill(ctx, cell, True)
    return ctx.bot.state.cell[::2] == (x, z) and not await _gaps(ctx, gaps)


def _gives_way(ctx: SkillContext, name: str | None) -> bool:
    """A bot lights its own tunnels, so it may take a torch down."""
    return name in ("torch", "wall_torch") or is_air_or_weed(ctx, name)


async def _gaps(ctx: SkillContext, cells: list[Cell]) -> list[Cell]:
    kinds, names = ctx.bot.lore.blocks, await ctx.bot.blocks(cells)
    return [
        cell
        for cell, name in zip(cells, names, strict=True)
        if name and (not kinds[name].solid or name == "snow" or name.endswith("_carpet"))
    ]


async def _fill(ctx: SkillContext, cell: Cell, unsupported: bool) -> bool:
    for item in wall_blocks(ctx, for_roof=unsupported)[:1]:
        return (await ctx.act(Place(cell=cell, item=item), _PLACING_TICKS)).outcome == "done"
    return False
