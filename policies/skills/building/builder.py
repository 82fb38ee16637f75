"""One building bot: it carries out work items, and records the blocks that it sees."""

import itertools
from collections import Counter
from collections.abc import Callable
from typing import cast

import numpy as np

from policies.skills.building.block_flags import CLICKABLE, FLOOR, IMPASSABLE, REPLACEABLE, WET
from policies.skills.building.blueprint import Piece
from policies.skills.building.build_site import EDGE_BLOCKS, MARGIN_BLOCKS, NOBODY, BuildSite
from policies.skills.building.comparison import state_at
from policies.skills.building.further_clicks import next_click, takes_further_clicks
from policies.skills.building.materials import carried_as
from policies.skills.building.stock import Stock
from policies.skills.building.work_planner import WorkItem
from policies.skills.context import HaltedError, SkillContext
from policies.skills.primitives import (
    FACES,
    OPPOSITE,
    Approach,
    Cell,
    Dig,
    EditPermissions,
    Equip,
    Face,
    Go,
    Look,
    Place,
    Primitive,
    Use,
    Wait,
    format_cell,
)
from policies.skills.protocol import ActionResult
from policies.skills.regions import EYE_BLOCKS, shifted
from policies.skills.walking import centre

_ON_FOOT = EditPermissions(dig=False, scaffolding=[])
_STEP_TICKS = 40
_EDIT_TICKS = 6_000
_TRAVEL_TICKS = 400
_TRAVEL_TRIES = 60
_SIGHT_BLOCKS = 5
SYNC_TICKS = 20
"""How long another bot's edit may take to reach this bot."""
_FAR_BLOCKS = 64
_BODY_BLOCKS = 2.5
_PASSING_TICKS = 4
_MAX_WAITS = 40
_MAX_CLICKS = 25
"""A note block has so many notes."""
_NEAR_BLOCKS = 3.5
"""At this distance the neighbour that is clicked is within reach too."""


class Builder:
    def __init__(
        self, ctx: SkillContext, number: int, site: BuildSite, edits: dict[int, int]
    ) -> None:
        """`edits` is the team's record of when each cell was last changed."""
        self.ctx, self.number = ctx, number
        self.placed = self.cleared = self.scaffolded = 0
        self.excluded: set[int] = set()
        self.last_error = ""
        self._patience = _MAX_WAITS
        self._site, self._edits = site, edits

    @property
    def feet(self) -> int | None:
        """The cell of the bot's feet, or None outside the part of the site that routes cover."""
        site, state = self._site, self.ctx.bot.state
        x, _, z = state.cell
        cell = site.cell_at((x, round(state.y + 0.2 * state.on_ground), z))
        if cell is None or not site.inset[cell]:
            return None
        return cell if 3 <= cell // site.up < site.shape[0] - 3 else None

    async def wait(self, ticks: int) -> None:
        await self.ctx.attempt(Wait(ticks=ticks), ticks + 1)

    async def carry_out(self, work_item: WorkItem, scaffolding: list[str]) -> None:
        site = self._site
        if await self.follow(work_item.route, scaffolding):
            site.escape_paths[self.number] = work_item.escape_path
            for cell in work_item.digs:
                await self._dig(cell)
            for cell, side in work_item.fills:
                if self.feet != work_item.route[-1]:
                    self.excluded.add(work_item.route[-1])
                    break
                if not await self._fill(cell, side, scaffolding) and await self._is_crowded(cell):
                    site.failures[cell] -= 1
                    await self.wait(_PASSING_TICKS)
                    break
        await self.rescan()

    async def follow(self, route: list[int], scaffolding: list[str]) -> bool:
        site = self._site
        moves = itertools.pairwise(route)
        for lift, leg in itertools.groupby(
            moves, lambda m: (m[1] - m[0]) * ((m[1] - m[0]) % site.up == 0)
        ):
            cells = [cell for _, cell in leg]
            if lift > 0:
                arrived = await self._go(cells[-1], len(cells), self._pillar(cells, scaffolding))
            elif lift < 0:
                arrived = True
                for cell in cells:
                    arrived = (
                        arrived and await self._dig(cell) and await self._go(cell, 1, _ON_FOOT)
                    )
            else:
                arrived = await self._go(cells[-1], len(cells), _ON_FOOT)
            if not arrived:
                self.excluded.add(route[-1])
                return False
        return True

    def has_all_for(self, piece: Piece) -> bool:
        return all(carried_as(self.ctx, it) for it in (piece.item, piece.tool, *piece.extras) if it)

    async def approach(
        self, at: Cell, scaffolding: list[str], reach: float = _NEAR_BLOCKS, *, seeing: bool = False
    ) -> bool:
        """Get within reach of a cell, digging and bridging only outside the structure."""
        permissions = EditPermissions(scaffolding=scaffolding, protected=[self._site.box])
        approach = Approach(cells=[at], reach=reach, seeing=seeing, permissions=permissions)
        return (await self._walk(approach, _TRAVEL_TRIES * _STEP_TICKS, NOBODY)).outcome == "done"

    async def step_on(self, at: Cell, scaffolding: list[str]) -> bool:
        permissions = EditPermissions(scaffolding=scaffolding, protected=[self._site.box])
        go = Go(x=at[0], y=at[1] + 1, z=at[2], permissions=permissions)
        return (await self._walk(go, _TRAVEL_TICKS, NOBODY)).outcome == "done"

    async def restock(self, stock: Stock, load: Counter[str], scaffolding: list[str]) -> None:
        """Go from chest to chest until the bot has the load, or they have no more of it."""
        seen: set[Cell] = set()
        while chest := stock.next_chest(self.ctx, load, seen):
            seen.add(chest)
            if not (
                await self.approach(chest, scaffolding)
                and await stock.exchange(self.ctx, chest, load)
            ):
                self.last_error = f"could not take from the chest at {format_cell(chest)}"
                stock.note_failure(chest)

    async def place(self, at: Cell, piece: Piece, side: Face) -> bool:
        """Place a piece within reach, and bring it to its state."""
        click = {
            key: getattr(piece, key) for key in ("item", "half", "looking", "toward", "sneaking")
        }
        cell = self._site.cell_at(at)
        assert cell is not None
        if placed := await self._edit(cell, Place(cell=at, against=side, **click), piece.name):
            self._site.built[cell] = True
            self.placed += 1
            if takes_further_clicks(piece):
                await self.adjust(at, piece)
        return placed

    async def adjust(self, at: Cell, piece: Piece) -> None:
        """Click a block within reach for as long as that brings it nearer to the piece's state."""
        ctx = self.ctx
        for _ in range(_MAX_CLICKS):
            name, has = await state_at(ctx.bot, at)
            if not (click := next_click(piece, name, has)):
                return
            wall = shifted(at, *FACES[click.side]) if click.side else at
            if click.side and not ctx.bot.lore.blocks[(await state_at(ctx.bot, wall))[0]].solid:
                return
            if click.item:
                if not (item := carried_as(ctx, click.item)):
                    self.last_error = f"missing materials: {click.item}"
                    return
                await ctx.attempt(Equip(item=item))
            if name.endswith("_gate"):
                # A gate turns to open away from the player.
                state, (dx, _, dz) = (
                    ctx.bot.state,
                    FACES[cast(Face, (has | piece.values)["facing"])],
                )
                await ctx.attempt(Look(x=state.x + dx, y=state.y + EYE_BLOCKS, z=state.z + dz))
            use = Use(cell=wall, face=OPPOSITE[click.side] if click.side else click.face)
            if (acted := await ctx.attempt(use)).outcome != "done":
                self.last_error = acted.reason
                return

    async def force(self, cell: int, scaffolding: list[str]) -> None:
        """Do the work at a cell that no route leads to."""
        site = self._site
        if await self.approach(site.position(cell), [] if cell in site.scaffolds else scaffolding):
            if not site.flags[cell] & (REPLACEABLE | WET) or site.obstacles()[cell]:
                await self._dig(cell)
            if site.lacking()[cell]:
                sides = site.sides_of(cell)
                held = (side for side in sides if site.flags[cell + site.steps[side]] & CLICKABLE)
                await self._fill(cell, next(held, None), [])
        await self.rescan(max(site.size))

    async def go_to_edge(
        self, scaffolding: list[str], is_over: Callable[[], bool], quadrant: int | None = None
    ) -> None:
        """Go to the site's edge from afar or from a trap, digging the structure only if needed."""
        site = self._site
        room = (site.flags | np.roll(site.flags, -site.up)) & IMPASSABLE == 0
        standing = room & (np.roll(site.flags, site.up) & FLOOR > 0)
        edge = np.flatnonzero(standing & (site.inset > 0) & (site.inset <= EDGE_BLOCKS))
        edge = edge[(edge >= 3 * site.up) & (edge < site.plan.size - 3 * site.up)]
        edge = edge[site.inset[edge] == site.inset[edge].max(initial=0)]
        if (site.quadrant[edge] == quadrant).any():
            edge = edge[site.quadrant[edge] == quadrant]
        spots = sorted(map(site.position, edge.tolist()), key=self.ctx.bot.state.distance)
        choices = [
            _ON_FOOT,
            EditPermissions(scaffolding=scaffolding, protected=[site.box]),
            EditPermissions(scaffolding=[]),
        ]
        for permissions, (x, y, z) in itertools.product(choices, spots[:: len(spots) // 2 + 1]):
            for _ in range(_TRAVEL_TRIES if permissions.dig else 1):
                acted = await self._walk(
                    Go(x=x, y=y, z=z, permissions=permissions), _TRAVEL_TICKS, NOBODY
                )
                if acted.outcome == "done" or is_over():
                    await self.rescan(max(site.size))
                    return
                if acted.outcome == "failed":
                    break
        raise HaltedError("found no way to the site")

    async def rescan(self, radius: int = _SIGHT_BLOCKS) -> None:
        """Read nearby blocks again, because sand falls, water flows and other players build."""
        site = self._site
        centre = np.subtract(self.ctx.bot.state.cell, site.low) + np.array([0, 1, 0])
        low, end = (np.clip(centre + reach, 0, site.size) for reach in (-radius, radius + 1))
        x, y, z = (np.arange(a, b) for a, b in zip(low, end, strict=True))
        cells = (y[:, None, None] * site.up + z[:, None] * site.size[0] + x).ravel()
        corner, size = tuple((low + site.low).tolist()), (len(x), len(y), len(z))
        blocks = (await site.palette.read(self.ctx.bot, corner, size)).ravel()
        fresh = (blocks != site.blocks[cells]) & (blocks != site.palette.numbers[None])
        fresh &= np.isin(site.claims[cells], (NOBODY, self.number))
        stale = self._now - SYNC_TICKS
        fresh[fresh] = [self._edits.get(cell, stale) <= stale for cell in cells[fresh].tolist()]
        site.record(cells[fresh], blocks[fresh])

    @property
    def _now(self) -> int:
        """A tick that all bots agree on: they count from their own logins, but share a deadline."""
        return self.ctx.bot.state.tick - self.ctx.deadline_tick

    async def _fill(self, cell: int, side: Face | None, scaffolding: list[str]) -> bool:
        """False if the click failed."""
        site = self._site
        piece = site.blueprint.pieces[site.plan[cell]]
        item = piece.item or next(filter(self.ctx.count, scaffolding), None)
        if not item or not side or not site.flags[cell + site.steps[side]] & CLICKABLE:
            return True
        at = site.position(cell)
        if piece.item:
            done = await self.place(at, piece, side)
        elif done := await self._edit(cell, Place(cell=at, item=item, against=side), item):
            self._note_scaffold(cell, NOBODY)
        site.failures[cell] += not done
        return done

    async def _is_crowded(self, cell: int) -> bool:
        """Whether a player or a mob may have been in the way, and the bot has patience left."""
        self._patience -= 1
        near = await self.ctx.bot.entities(2 * _SIGHT_BLOCKS) if self._patience > 0 else []
        at = centre(self._site.position(cell))
        return any(not it.item and it.distance(at) < _BODY_BLOCKS for it in near)

    async def _dig(self, cell: int) -> bool:
        site = self._site
        scaffold = cell in site.scaffolds
        kind, start = site.blocks[cell], self._now
        if done := await self._edit(cell, Dig(cell=site.position(cell)), "air"):
            site.dig_ticks[kind] = self._now - start
        self.cleared += done and not scaffold
        site.failures[cell] += not done
        return done

    async def _edit(self, cell: int, action: Primitive, leaves: str) -> bool:
        acted = await self.ctx.attempt(action, _EDIT_TICKS)
        if acted.outcome == "done":
            self._record(cell, leaves)
        else:
            self.last_error = acted.reason
        return acted.outcome == "done"

    async def _go(self, cell: int, steps: int, permissions: EditPermissions) -> bool:
        x, y, z = self._site.position(cell)
        go = Go(x=x, y=y, z=z, permissions=permissions)
        return (await self._walk(go, _STEP_TICKS * (steps + 1), self.number)).outcome == "done"

    async def _walk(self, go: Go | Approach, limit_ticks: int, owner: int) -> ActionResult:
        site = self._site
        acted = await self.ctx.attempt(go, limit_ticks)
        for at in acted.placed:
            # Blocks that fill a pit on the way to the site are left there, as after any walk.
            on_site = owner != NOBODY or at[1] >= site.corner[1]
            if on_site and (cell := site.cell_at(at)) is not None:
                self._record(cell, go.permissions.scaffolding[0])
                self._note_scaffold(cell, owner)
        return acted

    def _pillar(self, cells: list[int], scaffolding: list[str]) -> EditPermissions:
        """Permissions to place blocks only beneath these positions of the feet."""
        (x, y, z), far = self._site.position(cells[0]), _FAR_BLOCKS + MARGIN_BLOCKS
        low, high = (x - far, y - far, z - far), (x + far, y + len(cells) + far, z + far)
        protected: list[tuple[Cell, Cell]] = [
            (low, (x - 1, *high[1:])),
            ((x + 1, *low[1:]), high),
            (low, (*high[:2], z - 1)),
            ((*low[:2], z + 1), high),
            ((low[0], y + len(cells) - 1, low[2]), high),
        ]
        return EditPermissions(dig=False, scaffolding=scaffolding, protected=protected)

    def _record(self, cell: int, name: str) -> None:
        self._site.record([cell], self._site.palette.numbers[name])
        self._edits[cell] = self._now

    def _note_scaffold(self, cell: int, owner: int) -> None:
        self._site.scaffolds[cell] = owner
        self.scaffolded += 1
