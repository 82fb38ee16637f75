"""Crafting tables and furnaces: one that stands near, or the bot's own, which it takes along."""

import itertools

from policies.protocol import TICKS_PER_S
from policies.skills.chain import Smelting, fuel_for
from policies.skills.harvest import fetch_drops, usable
from policies.skills.job import Job, SkillError
from policies.skills.lore import Recipe
from policies.skills.primitives import Approach, Cell, Craft, Dig, Place, Tend, Wait
from policies.skills.walking import middle, walk, walked

_NEAR_BLOCKS = 16
_AT_HAND_BLOCKS = 3
_SMELT_TICKS = 10 * TICKS_PER_S
_MAX_BATCH = 64
_MAX_SMELT_BATCH = 16
_SPOTS_TRIED = 8
_AROUND = sorted(
    (
        offset
        for offset in itertools.product(range(-2, 3), (0, 1, -1), range(-2, 3))
        if offset[::2] != (0, 0)
    ),
    key=lambda offset: sum(map(abs, offset)),
)


class Workshop:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._own: dict[str, Cell] = {}

    async def standing(self) -> dict[str, Cell]:
        """Another player's furnace may be in use, so only a table is borrowed."""
        tables = await usable(self._job, ["crafting_table"], _NEAR_BLOCKS)
        return {block.name: block.cell for block in tables[:1]} | self._own

    async def craft(self, recipe: Recipe, times: int) -> None:
        table = await self._reach("crafting_table") if recipe.needs_table else None
        if table or not recipe.needs_table:
            rows = [list(row) for row in recipe.rows]
            await self._job.do(Craft(rows=rows, times=min(times, _MAX_BATCH), table=table))

    async def smelt(self, item: str, way: Smelting, times: int) -> None:
        job, times = self._job, min(times, _MAX_SMELT_BATCH)
        furnace = await self._reach("furnace")
        fuel = way.fuel, fuel_for(way, times)
        if not furnace or job.count(way.load) < times or job.count(way.fuel) < fuel[1]:
            return
        target = job.count(item) + times
        await job.do(Tend(furnace=furnace, load=(way.load, times), fuel=fuel))
        # A server that lags smelts more slowly than the bot counts.
        for _ in range(2 * times + 1):
            await job.do(Wait(ticks=_SMELT_TICKS))
            await walk(job, Approach(cells=[furnace]))
            await job.do(Tend(furnace=furnace))
            job.report(f"has {job.count(item)} of {target} {item}")
            if job.count(item) >= target:
                return
        await job.do(Tend(furnace=furnace, empty=True))
        raise SkillError(f"the furnace made no {item} of {way.load}")

    async def pack_up(self) -> None:
        job = self._job
        while self._own:
            name, cell = self._own.popitem()
            tools = job.bot.lore.blocks[name].tools
            if (not tools or job.count(*tools)) and await self._walked(cell):
                await job.attempt(Dig(cell=cell))
                await fetch_drops(job, [name])

    async def _reach(self, name: str) -> Cell | None:
        """None if the one that stood near cannot be used, and the plan must change."""
        cell = (await self.standing()).get(name)
        if cell is None or (name not in self._own and self._job.count(name)):
            cell = self._own[name] = await self._set_up(name)
        if await self._walked(cell) and await self._job.bot.blocks([cell]) == [name]:
            return cell
        self._job.shunned.add(cell)
        self._own.pop(name, None)
        return None

    async def _walked(self, cell: Cell) -> bool:
        near = self._job.bot.state.distance(middle(cell)) <= _AT_HAND_BLOCKS
        return near or await walked(self._job, Approach(cells=[cell], seeing=True))

    async def _set_up(self, name: str) -> Cell:
        """On the ground beside the bot, or else against a wall, or else in a hole dug for it."""
        job = self._job
        x, y, z = job.bot.state.cell
        cells = [(x + dx, y + dy, z + dz) for dx, dy, dz in _AROUND]
        names = await job.bot.blocks(cells)
        floors = await job.bot.blocks([(x, y - 1, z) for x, y, z in cells])
        kinds = job.bot.lore.blocks
        spots = {
            cell: not (floor and kinds[floor].solid)
            for cell, there, floor in zip(cells, names, floors, strict=True)
            if there and not kinds[there].solid and there != "lava"
        }
        for cell in sorted(spots, key=spots.__getitem__)[:_SPOTS_TRIED]:
            if (await job.attempt(Place(cell=cell, item=name))).outcome == "done":
                return cell
        walls = {there for there in names if there and kinds[there].solid}
        for block in await job.bot.find_blocks(walls - {"crafting_table", "furnace"}, 3, 64):
            if block.at_hand and block.safe and block.cell[::2] != (x, z):
                await job.attempt(Dig(cell=block.cell))
                if (await job.attempt(Place(cell=block.cell, item=name))).outcome == "done":
                    return block.cell
        raise SkillError(f"found no place for a {name}")
