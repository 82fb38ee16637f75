"""How `expert` carries out the orders whose steps depend on the terrain."""

from collections.abc import Awaitable, Callable
from typing import Any

from orchestrator.tasks.orders.inspections import WATER_Y, WET
from policies.llm.script_api import SCRIPT_SKILLS
from policies.skills.hiding import SIDES
from policies.skills.plan import read_task
from policies.skills.protocol import Bot
from policies.skills.skill import perform

_STEPS_PER_TORCH = 5
_BRIDGE_BLOCKS = 48


async def _do(bot: Bot, action: str, **parameters: object) -> Any:
    """The skill's value, or None if it failed."""
    step = read_task({"action": action, "parameters": parameters}, bot.lore, SCRIPT_SKILLS)
    return (await perform(step.skill, [bot]))[0].value


async def _is_solid(bot: Bot, x: int, y: int, z: int) -> bool:
    [name] = await bot.blocks([(x, y, z)])
    return bool(name and bot.lore.blocks[name].solid)


async def _house(bot: Bot) -> None:
    for item in ("white_bed", "chest"):
        await _do(bot, "craft", item=item)
    if built := await _do(bot, "build", structure="house", dimensions=[7, 5, 7], gather=True):
        await _do(bot, "gather", resource="cobblestone", quantity=24)
        x, y, z = built.corner[0] + 3, built.door[1], built.corner[2] + 3
        await _do(bot, "pathfind", x=x, y=y, z=z)
        await _do(bot, "place", block="chest", x=x - 2, y=y, z=z - 2)
        await _do(bot, "store", item="cobblestone", quantity=10, x=x - 2, y=y, z=z - 2)
        await _do(bot, "place", block="white_bed", x=x + 1, y=y, z=z)


async def _stairs(bot: Bot) -> None:
    x, top, z = bot.state.cell
    await _do(bot, "craft", item="torch", quantity=(top - 20) // _STEPS_PER_TORCH)
    await _do(bot, "craft", item="stone_pickaxe", quantity=3)
    await _do(bot, "pathfind", x=x, y=top, z=z)
    for step, y in enumerate(range(top - 1, 29, -1), 1):
        for level in (y + 2, y + 1, y):
            while await _is_solid(bot, x + step, level, z):
                if not await _do(bot, "dig", x=x + step, y=level, z=z):
                    return
        if not await _is_solid(bot, x + step, y - 1, z):
            await _do(bot, "place", block="cobblestone", x=x + step, y=y - 1, z=z)
        if step % _STEPS_PER_TORCH == 0:
            await _do(bot, "place", block="torch", x=x + step, y=y, z=z)


async def _bridge(bot: Bot) -> None:
    """Lay the shortest crossing that passes near the bot, in the water's top layer."""
    await _do(bot, "gather", resource="dirt", quantity=_BRIDGE_BLOCKS)
    await _do(bot, "explore", biome="river")
    x, _, z = bot.state.cell
    span = range(-_BRIDGE_BLOCKS, _BRIDGE_BLOCKS + 1)
    cells = [(x + dx, WATER_Y, z + dz) for dx in span for dz in span]
    names = dict(zip(cells, await bot.blocks(cells), strict=True))
    crossings = []
    for (x0, y, z0), name in names.items():
        for dx, dz in SIDES if name and name not in WET and abs(x0 - x) + abs(z0 - z) < 24 else ():
            row = [(x0 + n * dx, y, z0 + n * dz) for n in range(1, _BRIDGE_BLOCKS)]
            row = row[: next((n for n, c in enumerate(row) if names.get(c) not in WET), 0)]
            beside = [
                (a + n * dz, y, b + n * dx)
                for a, _, b in row[len(row) // 2 :][:1]
                for n in range(-16, 17)
            ]
            if len(row) > 2 and sum(names.get(cell) in WET for cell in beside) > 24:
                crossings.append(row)
    for x, y, z in min(crossings, key=len, default=()):
        await _do(bot, "place", block="dirt", x=x, y=y, z=z)


async def _desert(bot: Bot) -> None:
    x, y, z = bot.state.cell
    await _do(bot, "explore", biome="desert")
    await _do(bot, "gather", resource="sand", quantity=20)
    await _do(bot, "pathfind", x=x, y=y, z=z)
    await _do(bot, "wait", seconds=1)


SOLUTIONS: dict[str, Callable[[Bot], Awaitable[None]]] = {
    "house": _house,
    "stairs": _stairs,
    "bridge": _bridge,
    "desert": _desert,
}
