"""Using crafting tables and furnaces: a nearby one, or the bot's own, which it picks up again."""

import itertools

from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.harvest import find_diggable, swim_to_land
from policies.skills.hiding import wall_in
from policies.skills.inventory_room import JUNK, free_slots, make_room
from policies.skills.primitives import (
    Approach,
    Cell,
    Craft,
    Dig,
    Place,
    UseFurnace,
    Wait,
    format_cell,
)
from policies.skills.production_methods import Smelting
from policies.skills.production_planner import fuel_for
from policies.skills.recipes import Recipe
from policies.skills.smelting import SMELTING_TICKS
from policies.skills.walking import MIN_LIGHT, centre, try_walk, walk

_NEAR_BLOCKS = 16
_RETURN_BLOCKS = 64
_AT_HAND_BLOCKS = 3
_MAX_BATCH = 64
_MAX_SMELT_BATCH = 16
_FURNACES = ("furnace", "furnace 2", "furnace 3", "furnace 4")
_MONSTER_BLOCKS = 20
_SPOTS_TRIED = 8
_MAX_SWIMS = 6
_FULL = "the inventory is full"
_AROUND = sorted(
    (
        offset
        for offset in itertools.product(range(-2, 3), (0, 1, -1), range(-2, 3))
        if offset[::2] != (0, 0)
    ),
    key=lambda offset: sum(map(abs, offset)),
)


class Workstations:
    def __init__(self, ctx: SkillContext) -> None:
        self._ctx = ctx
        self._own = ctx.bot.workstations

    async def nearby(self) -> dict[str, Cell]:
        """The usable workstations near by. Another player's furnace may be busy, so is left out."""
        await return_to_furnace(self._ctx)
        tables = await find_diggable(self._ctx, ["crafting_table"], _NEAR_BLOCKS)
        return {block.name: block.cell for block in tables[:1]} | self._own

    async def craft(self, recipe: Recipe, times: int) -> None:
        table = await self._reach("crafting_table") if recipe.needs_table else None
        if table or not recipe.needs_table:
            rows = [list(row) for row in recipe.rows]
            times = min(times, _MAX_BATCH)
            craft = Craft(rows=rows, times=times, table=table)
            acted = await self._ctx.attempt(craft)
            if acted.reason == _FULL:
                # A part may have been made, so the caller plans again.
                await free_slots(self._ctx, keeping=recipe.ingredients)
            elif acted.outcome != "done":
                raise SkillError(acted.reason)

    async def smelt(self, item: str, method: Smelting, times: int) -> None:
        """Smelt in as many furnaces as the bot has, and has fuel for. If that fails, it takes
        back what is in them."""
        ctx, times = self._ctx, min(times, _MAX_SMELT_BATCH)
        if ctx.count(method.ingredient) > times:
            await make_room(ctx, item, times, keeping=(method.ingredient, method.fuel))
        shares = self._shares(method, times)
        loads = {}
        for key, share in zip(_FURNACES, shares, strict=False):
            if furnace := await self._reach(key):
                loads[furnace] = share
        fuel = sum(fuel_for(method, share) for share in shares)
        if not loads or ctx.count(method.ingredient) < times or ctx.count(method.fuel) < fuel:
            return
        try:
            await self._run_furnaces(item, method, loads)
        except HaltedError:
            raise
        except SkillError:
            await self.pick_up_own()
            raise

    async def _run_furnaces(self, item: str, method: Smelting, loads: dict[Cell, int]) -> None:
        ctx = self._ctx
        for furnace, share in loads.items():
            await walk(ctx, Approach(cells=[furnace]))
            load = method.ingredient, share
            await ctx.do(
                UseFurnace(furnace=furnace, load=load, fuel=(method.fuel, fuel_for(method, share)))
            )
        if ctx.bot.state.light < MIN_LIGHT and await _monsters_are_near(ctx):
            await wall_in(ctx)
        target = ctx.count(item) + sum(loads.values())
        # A server that lags smelts more slowly than the bot counts.
        for _ in range(2 * max(loads.values()) + 1):
            await ctx.do(Wait(ticks=SMELTING_TICKS))
            for furnace in loads:
                await walk(ctx, Approach(cells=[furnace]))
                await make_room(ctx, item)
                await ctx.do(UseFurnace(furnace=furnace))
            ctx.report(f"has {ctx.count(item)} of {target} {item}")
            if ctx.count(item) >= target:
                return
        raise SkillError(f"the furnace made no {item} of {method.ingredient}")

    def _shares(self, method: Smelting, times: int) -> list[int]:
        """How many each furnace smelts, the largest share first."""
        ctx = self._ctx
        owned = ctx.count("furnace") + sum(key in self._own for key in _FURNACES)
        spare_fuel = ctx.count(method.fuel) - times * (method.fuel == method.ingredient)
        for furnaces in range(min(owned, times, len(_FURNACES)), 1, -1):
            shares = [len(range(first, times, furnaces)) for first in range(furnaces)]
            if sum(fuel_for(method, share) for share in shares) <= spare_fuel:
                return shares
        return [times]

    async def pick_up_own(self) -> None:
        """Empty the bot's furnace, and dig up that and its table, unless they are far away."""
        ctx = self._ctx
        ctx.placed_workstations = True
        for key, cell in reversed(list(self._own.items())):
            name = key.split()[0]
            near = ctx.bot.state.distance(centre(cell)) <= _RETURN_BLOCKS
            if near and await self._try_walk(cell) and await ctx.bot.blocks([cell]) == [name]:
                await self._dig_up(name, cell)
            self._own.pop(key, None)

    async def _dig_up(self, name: str, cell: Cell) -> None:
        ctx = self._ctx
        try:
            if name == "furnace":
                empty = UseFurnace(furnace=cell, empty=True)
                if (await ctx.attempt(empty)).reason == _FULL:
                    await free_slots(ctx)
                    await ctx.do(empty)
            await make_room(ctx, name)
        except HaltedError:
            raise
        except SkillError as error:
            ctx.report(f"leaves its {name} at {format_cell(cell)}: {error}")
            return
        tools = ctx.bot.lore.blocks[name].tools
        if not tools or ctx.count(*tools):
            await ctx.attempt(Dig(cell=cell))
            await collect_drops(ctx, [name])

    async def _reach(self, key: str) -> Cell | None:
        """Go to a workstation, placing one if needed. None means that the caller must replan."""
        name, cell = key.split()[0], (await self.nearby()).get(key)
        if cell is None and not self._ctx.count(name):
            return None
        if cell is None or (key not in self._own and self._ctx.count(name)):
            cell = self._own[key] = await _place_workstation(self._ctx, name)
            self._ctx.placed_workstations = True
        if await self._try_walk(cell) and await self._ctx.bot.blocks([cell]) == [name]:
            return cell
        self._ctx.excluded.add(cell)
        self._own.pop(key, None)
        return None

    async def _try_walk(self, cell: Cell) -> bool:
        near = self._ctx.bot.state.distance(centre(cell)) <= _AT_HAND_BLOCKS
        return near or await try_walk(self._ctx, Approach(cells=[cell], seeing=True))


async def _monsters_are_near(ctx: SkillContext) -> bool:
    return any(each.hostile for each in await ctx.bot.entities(_MONSTER_BLOCKS))


async def return_to_furnace(ctx: SkillContext) -> None:
    """Take back the table and the furnace, with what is in it, that a stopped skill left near."""
    if ctx.bot.workstations and not ctx.placed_workstations:
        await Workstations(ctx).pick_up_own()


async def _place_workstation(ctx: SkillContext, name: str) -> Cell:
    """It needs no room above it, unlike furniture. The bot first swims to land if it has to."""
    for _ in range(_MAX_SWIMS):
        if cell := await _place_here(ctx, name):
            return cell
        if not ctx.bot.state.in_water:
            break
        await swim_to_land(ctx)
    raise SkillError(f"found no place for a {name}")


async def _place_here(ctx: SkillContext, name: str) -> Cell | None:
    """Place a block on the ground, or else against a wall, or else in a hole."""
    x, y, z = ctx.bot.state.cell
    cells = [(x + dx, y + dy, z + dz) for dx, dy, dz in _AROUND]
    names = await ctx.bot.blocks(cells)
    floors = await ctx.bot.blocks([(x, y - 1, z) for x, y, z in cells])
    kinds = ctx.bot.lore.blocks
    spots = {
        cell: (there == "water", not (floor and kinds[floor].solid))
        for cell, there, floor in zip(cells, names, floors, strict=True)
        if there and not kinds[there].solid and there != "lava"
    }
    for cell in sorted(spots, key=spots.__getitem__)[:_SPOTS_TRIED]:
        if (await ctx.attempt(Place(cell=cell, item=name))).outcome == "done":
            return cell
    walls = {there for there in names if there and {*kinds[there].drops} & {*JUNK}}
    for block in await find_diggable(ctx, walls - {"cobblestone"}, 3):
        if block.at_hand and block.cell[::2] != (x, z):
            await ctx.attempt(Dig(cell=block.cell))
            if (await ctx.attempt(Place(cell=block.cell, item=name))).outcome == "done":
                return block.cell
    return None
