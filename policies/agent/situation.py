"""What the model is told of a bot and of the world round it."""

import itertools
import math
from collections import Counter
from functools import cache

from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

SIGHT_BLOCKS = 16
_MAX_KINDS = 40
_MAX_ENTITIES = 20
_FACINGS = ("south", "west", "north", "east")


async def describe(bot: Bot) -> str:
    state = await bot.observe()
    x, y, z = state.cell
    cells = [(x + dx, y + dy, z + dz) for dx, dy, dz in _offsets()]
    names = await bot.blocks(cells)
    nearest = dict(zip(reversed(names), reversed(cells), strict=True))
    blocks = [
        f"{name} x{count} at {_at(nearest[name])}"
        for name, count in Counter(names).items()
        if name not in (None, "air", "cave_air", "void_air")
    ]
    entities = [
        " ".join(filter(None, (each.name, each.player or each.item, f"at {_at(each.cell)}")))
        for each in await bot.entities(SIGHT_BLOCKS)
    ]
    carried = [f"{count} {item}" for item, count in sorted(state.inventory.items())]
    return "\n".join(
        (
            f"Position: x={x} y={y} z={z}, facing {_FACINGS[round(state.yaw / 90) % 4]}",
            f"Biome: {state.biome or 'unknown'}",
            f"Health: {state.health:.0f}/20, food: {state.food}/20",
            f"Inventory: {', '.join(carried) or 'empty'}; in hand: {state.held or 'nothing'}",
            f"Blocks within {SIGHT_BLOCKS}, and the nearest of each: {_list(blocks, _MAX_KINDS)}",
            f"Entities within {SIGHT_BLOCKS}: {_list(entities, _MAX_ENTITIES)}",
        )
    )


@cache
def _offsets() -> list[tuple[int, ...]]:
    """Nearest first."""
    cube = itertools.product(range(-SIGHT_BLOCKS, SIGHT_BLOCKS + 1), repeat=3)
    ball = (offset for offset in cube if math.hypot(*offset) <= SIGHT_BLOCKS)
    return sorted(ball, key=lambda offset: math.hypot(*offset))


def _at(cell: Cell) -> str:
    return " ".join(map(str, cell))


def _list(entries: list[str], limit: int) -> str:
    more = [f"{len(entries) - limit} more"] if len(entries) > limit else []
    return "; ".join(entries[:limit] + more) or "none"
