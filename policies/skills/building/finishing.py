"""The work that comes after the solid blocks: liquids, what grows by water, and states that have
changed meanwhile, such as that of a door which a bot went through."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from policies.skills.buckets import pour_from_here, scoop, use_toward
from policies.skills.building.build_site import BuildSite
from policies.skills.building.builder import Builder
from policies.skills.building.comparison import Difference, differences, state_at
from policies.skills.building.further_clicks import TOOLS, next_click
from policies.skills.building.materials import carried_as, tools_for
from policies.skills.building.stock import Stock
from policies.skills.primitives import FACES, OPPOSITE, Cell, format_cell
from policies.skills.regions import SIDES, shifted
from policies.skills.walking import centre

_REACHES = (3.5, 2.4, 1.8)
_FLOW_TICKS = 12
_SETTLING_TICKS = 80
"""For water to run as far as it will."""
_SPRING_BUCKETS = 2
_LOAD_BUCKETS = 16


def late_materials(lacking: Sequence[Difference]) -> Counter[str]:
    """What these cells take once the solid blocks stand."""
    items = Counter[str]()
    for each in lacking:
        if (
            each.piece.late
            and each.piece.item
            and (each.lacks_liquid or each.name != each.piece.name)
        ):
            items.update([each.piece.item, *each.piece.extras])
        items["water_bucket"] += (
            each.piece.values.get("waterlogged") == "true" != each.has.get("waterlogged")
        )
    if _spring(lacking):
        items["water_bucket"] = _SPRING_BUCKETS
    return +items


def _spring(lacking: Sequence[Difference]) -> tuple[Cell, list[Cell]] | None:
    """A source of the lowest water that two others renew, and those two."""
    sources = {it.cell for it in lacking if it.piece.name == "water" and it.piece.item}
    lowest = min((y for _, y, _ in sources), default=0)
    for cell in sorted(each for each in sources if each[1] == lowest):
        feeders = [other for side in SIDES if (other := shifted(cell, *side)) in sources]
        if len(feeders) >= _SPRING_BUCKETS:
            return cell, feeders[:_SPRING_BUCKETS]
    return None


class Finisher:
    def __init__(
        self, site: BuildSite, stock: Stock, scaffolding: Callable[[Builder], list[str]]
    ) -> None:
        self._site, self._stock, self._scaffolding = site, stock, scaffolding
        self._spring: Cell | None = None

    async def faults(self, builder: Builder) -> list[Difference]:
        found = await differences(builder.ctx.bot, self._site.blueprint, self._site.corner)
        return [each for each in found if each.is_builders_fault]

    async def do_share(self, builder: Builder) -> None:
        faults = await self.faults(builder)
        if dry := [each for each in faults if each.lacks_liquid]:
            spring, feeders = _spring(dry) or (None, [])
            self._spring = self._spring or spring
            for each in sorted(
                dry, key=lambda it: (it.cell not in feeders, it.name == it.piece.name)
            ):
                await self._pour(builder, each)
            await builder.wait(_SETTLING_TICKS)
            faults = await self.faults(builder)
        for each in faults:
            if each.lacks_late_block and await self._fetch(builder, each.piece.item):
                await self._plant(builder, each)
        # The way to an inner door may lead through an outer one.
        middle = [
            at + span / 2
            for at, span in zip(self._site.corner, self._site.blueprint.size, strict=True)
        ]
        for each in sorted(faults, key=lambda it: math.dist(it.cell, middle)):
            click = next_click(each.piece, *await state_at(builder.ctx.bot, each.cell))
            if (
                click
                and await self._fetch(builder, click.item)
                and await self._reach(builder, each.cell)
            ):
                await builder.adjust(each.cell, each.piece)

    async def _fetch(self, builder: Builder, item: str | None) -> bool:
        """Says whether the bot carries the item now."""
        ctx = builder.ctx
        if item and not carried_as(ctx, item):
            [name] = tools_for([item], self._stock.stored) if item in TOOLS else [item]
            due = {name: _LOAD_BUCKETS}
            await builder.restock(self._stock, self._stock.load_for(ctx, due, 1, 0), [])
        return not item or bool(carried_as(ctx, item))

    async def _reach(
        self, builder: Builder, cell: Cell, reach: float = _REACHES[0], *, seeing: bool = False
    ) -> bool:
        return await builder.approach(cell, self._scaffolding(builder), reach, seeing=seeing)

    async def _plant(self, builder: Builder, lacking: Difference) -> None:
        cell, piece = lacking.cell, lacking.piece
        floats = piece.name in ("lily_pad", "frogspawn")
        if not await self._reach(builder, cell, _REACHES[floats], seeing=floats):
            return
        if floats:
            await use_toward(
                builder.ctx, piece.name, (cell[0] + 0.5, cell[1] - 0.12, cell[2] + 0.5)
            )
            return
        for side in piece.sides:
            if await builder.place(cell, piece, side):
                return

    async def _pour(self, builder: Builder, lacking: Difference) -> None:
        ctx, cell = builder.ctx, lacking.cell
        fluid = "lava" if lacking.piece.name == "lava" else "water"
        name, has = await state_at(ctx.bot, cell)
        if (name, has.get("level")) == (fluid, "0") or has.get("waterlogged") == "true":
            return
        if not ctx.count(f"{fluid}_bucket") and fluid == "water":
            await self._refill(builder)
        if not await self._fetch(builder, f"{fluid}_bucket"):
            return
        inside = _inside(cell, name, has) if ctx.bot.lore.blocks[name].solid else None
        ways = [partial(self._reach, builder, cell, reach, seeing=True) for reach in _REACHES]
        for way in (*ways, partial(builder.step_on, cell, self._scaffolding(builder))):
            if await way():
                await builder.wait(_FLOW_TICKS // 3)
                if await pour_from_here(ctx, fluid, cell, inside=inside):
                    await builder.wait(_FLOW_TICKS)
                    return
        builder.last_error = f"found no way to pour {fluid} at {format_cell(cell)}"

    async def _refill(self, builder: Builder) -> None:
        """Take water where two sources beside it will renew it."""
        ctx, spring = builder.ctx, self._spring
        if not spring or not ctx.count("bucket"):
            return
        for reach in _REACHES:
            renewed = await state_at(ctx.bot, spring) == ("water", {"level": "0"})
            reached = renewed and await self._reach(builder, spring, reach, seeing=True)
            if reached and await scoop(ctx, "water", spring):
                await builder.wait(_FLOW_TICKS)
                return


def _inside(cell: Cell, name: str, has: dict[str, str]) -> tuple[float, float, float]:
    """A point within the shape of a block that does not fill its cell."""
    x, y, z = centre(cell)
    if name == "ladder" or (name.endswith("_trapdoor") and has["open"] == "true"):
        dx, _, dz = FACES[OPPOSITE[has["facing"]]]
        return x + 0.42 * dx, y, z + 0.42 * dz
    upper = "top" in (has.get("half"), has.get("type"))
    offset = 0.42 if name.endswith("_trapdoor") else 0.2
    return x, y + (offset if upper else -offset), z
