"""Putting a chest or a bed down beside the bot, with room above it."""

import itertools

from policies.skills.context import SkillContext, SkillError
from policies.skills.primitives import FACES, Cell, Dig, Face, Go, Place
from policies.skills.regions import LIQUIDS, is_air_or_weed
from policies.skills.walking import ahead, try_walk

_SIDES: tuple[Face, ...] = ("south", "west", "north", "east")
_REACH_BLOCKS = 4
_SPOTS_TRIED = 6
_MOVE_BLOCKS = 5
_DIGGABLE = frozenset(
    [
        "stone",
        "deepslate",
        "tuff",
        "granite",
        "diorite",
        "andesite",
        "dirt",
        "grass_block",
        "sandstone",
        "snow",
    ]
)


async def place_nearby(ctx: SkillContext, item: str, length: int = 1) -> Cell:
    """Place a block that is `length` cells long. Where that fails, walk on and try again."""
    for yaw in (0, 90, 180, 270):
        if cell := await _place_here(ctx, item, length):
            return cell
        x, z = ahead(ctx.bot.state.cell, yaw, _MOVE_BLOCKS * (1 + yaw // 90))
        await try_walk(ctx, Go(x=x, y=None, z=z, within=1))
    raise SkillError(f"found no level ground for a {item}")


async def _place_here(ctx: SkillContext, item: str, length: int) -> Cell | None:
    """It digs a niche if there is no room."""
    x, y, z = ctx.bot.state.cell
    span = range(-_REACH_BLOCKS, _REACH_BLOCKS + 1)
    near = [(x + dx, y + dy, z + dz) for dx, dy, dz in itertools.product(span, range(-2, 4), span)]
    names = dict(zip(near, await ctx.bot.blocks(near), strict=True))
    kinds = ctx.bot.lore.blocks

    def is_solid(cell: Cell) -> bool:
        return bool((name := names.get(cell)) and kinds[name].solid)

    def can_clear(cell: Cell) -> bool:
        name, around = names.get(cell), (names.get(_step(cell, face)) for face in FACES)
        if name in _DIGGABLE:
            return all(each not in (*LIQUIDS, "sand", "gravel") for each in around)
        return is_air_or_weed(ctx, name)

    spots = []
    for side, away, dy in itertools.product(_SIDES, (1, 2), (0, 1, -1)):
        cells = [_step((x, y + dy, z), side, away + along) for along in range(length)]
        room = [*(_step(cell, "up") for cell in cells), *cells]
        if all(map(can_clear, room)) and all(is_solid(_step(cell, "down")) for cell in cells):
            in_the_way = [cell for cell in room if names[cell] in _DIGGABLE]
            spots.append((len(in_the_way), away + abs(dy), cells[0], side, in_the_way))
    for *_, cell, side, in_the_way in sorted(spots)[:_SPOTS_TRIED]:
        for each in in_the_way:
            await ctx.attempt(Dig(cell=each))
        placed = await ctx.attempt(Place(cell=cell, item=item, against="down", looking=side))
        if placed.outcome == "done":
            return cell
    return None


def _step(cell: Cell, face: Face, times: int = 1) -> Cell:
    dx, dy, dz = FACES[face]
    return cell[0] + times * dx, cell[1] + times * dy, cell[2] + times * dz
