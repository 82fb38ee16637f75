"""Reading the blocks round a cell, clearing cells, and getting out of water."""

import itertools
import math
from collections.abc import Iterable

from policies.skills.context import SkillContext
from policies.skills.habitats import census
from policies.skills.primitives import Approach, Cell, Dig, Go
from policies.skills.surroundings import SIGHT_BLOCKS
from policies.skills.walking import try_walk, walk

AIR = ("air", "cave_air")
LIQUIDS = ("water", "lava")
SIDES = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
EYE_BLOCKS = 1.62
_RAY_STEP_BLOCKS = 0.02
_SHORE_BLOCKS = 12


def shifted(cell: Cell, dx: int = 0, dy: int = 0, dz: int = 0) -> Cell:
    return cell[0] + dx, cell[1] + dy, cell[2] + dz


def is_air_or_weed(ctx: SkillContext, name: str | None) -> bool:
    """Whether a cell is empty but for snow or a wild plant, which nobody will miss."""
    if name is None or name in LIQUIDS:
        return False
    wild = name in census() and not ctx.bot.lore.blocks[name].solid
    return wild or name in (*AIR, "snow")


async def read_around(
    ctx: SkillContext, centre: Cell, radius: int, heights: range
) -> dict[Cell, str]:
    """The block in each cell of a square, at heights that count from its centre. A chunk that is
    not loaded reads as `barrier`."""
    across = range(-radius, radius + 1)
    cells = [shifted(centre, *offset) for offset in itertools.product(across, heights, across)]
    names = await ctx.bot.blocks(cells)
    return {cell: name or "barrier" for cell, name in zip(cells, names, strict=True)}


def holds_liquid(ctx: SkillContext, blocks: dict[Cell, str], cell: Cell) -> bool:
    """Whether a hole at the cell would have a floor and four walls."""
    around = (shifted(cell, *offset) for offset in (*SIDES, (0, -1, 0)))
    return all(each in blocks and ctx.bot.lore.blocks[blocks[each]].solid for each in around)


def line_of_sight(
    ctx: SkillContext, point: tuple[float, float, float], reach: float = math.inf
) -> list[Cell]:
    """The cells between the eyes and a point, or none if it is out of reach."""
    state = ctx.bot.state
    eyes = state.x, state.y + EYE_BLOCKS, state.z
    length = math.dist(eyes, point)
    steps = math.ceil(length / _RAY_STEP_BLOCKS) if length <= reach else 0
    cells = (
        [math.floor(a + (b - a) * step / steps) for a, b in zip(eyes, point, strict=True)]
        for step in range(steps)
    )
    return list(dict.fromkeys((x, y, z) for x, y, z in cells))


async def clear(ctx: SkillContext, cells: Iterable[Cell]) -> None:
    """Dig whatever is in the cells, in their order."""
    for cell in cells:
        if (await ctx.bot.blocks([cell]))[0] not in (*AIR, *LIQUIDS):
            await walk(ctx, Approach(cells=[cell]))
            await ctx.do(Dig(cell=cell))


async def go_ashore(ctx: SkillContext) -> None:
    """If the bot is in water, go to the nearest dry place to stand, if there is one in sight."""
    state = ctx.bot.state
    if not state.in_water:
        return
    blocks = await read_around(ctx, state.cell, _SHORE_BLOCKS, range(-2, _SHORE_BLOCKS))
    dry = [
        shifted(cell, dy=1)
        for cell, name in blocks.items()
        if ctx.bot.lore.blocks[name].solid
        if all(blocks.get(shifted(cell, dy=up)) in AIR for up in (1, 2))
    ]
    if not dry:
        land = await ctx.bot.find_blocks(["grass_block"], SIGHT_BLOCKS, 1)
        dry = [shifted(block.cell, dy=1) for block in land]
    if dry:
        x, y, z = min(dry, key=state.distance)
        await try_walk(ctx, Go(x=x, y=y, z=z))
