"""One bot carrying out stints, and keeping the yard true to what it sees."""

import itertools
from collections.abc import Callable

import numpy as np

from policies.skills.building.matter import BARRED, FLOOR, SOLID, VACANT, WET
from policies.skills.building.stints import Stint
from policies.skills.building.yard import EDGE_BLOCKS, MARGIN_BLOCKS, NOBODY, Yard
from policies.skills.job import HaltedError, Job
from policies.skills.primitives import (
    Approach,
    Cell,
    Dig,
    Face,
    Go,
    Licence,
    Place,
    Primitive,
    Wait,
)
from policies.skills.protocol import Acted

_ON_FOOT = Licence(dig=False, scaffolding=[])
_STEP_TICKS = 40
_EDIT_TICKS = 6_000
_TRAVEL_TICKS = 400
_TRAVEL_STINTS = 60
_SIGHT_BLOCKS = 5
_NEWS_TICKS = 20
"""How long another bot's edit may take to show."""
_FAR_BLOCKS = 64
_NEAR_BLOCKS = 3.5
"""From here the neighbour that is clicked is in reach too."""


class Builder:
    def __init__(self, job: Job, number: int, yard: Yard, edits: dict[int, int]) -> None:
        """`edits` is the team's record of when each cell was last changed."""
        self.job, self.number = job, number
        self.placed = self.cleared = self.scaffolded = 0
        self.shunned: set[int] = set()
        self.complaint = ""
        self._yard, self._edits = yard, edits

    @property
    def feet(self) -> int | None:
        """None outside the part of the yard that routes cover."""
        yard, state = self._yard, self.job.bot.state
        x, _, z = state.cell
        cell = yard.cell_at((x, round(state.y + 0.2 * state.on_ground), z))
        if cell is None or not yard.inset[cell]:
            return None
        return cell if 3 <= cell // yard.up < yard.shape[0] - 3 else None

    async def wait(self, ticks: int) -> None:
        await self.job.attempt(Wait(ticks=ticks), ticks + 1)

    async def carry_out(self, stint: Stint, scaffolding: list[str]) -> None:
        yard = self._yard
        if await self.follow(stint.route, scaffolding):
            yard.ways[self.number] = stint.way_out
            for cell in stint.digs:
                await self._dig(cell)
            for cell, side in stint.fills:
                if self.feet != stint.route[-1]:
                    self.shunned.add(stint.route[-1])
                    break
                await self._fill(cell, side, scaffolding)
        await self.look_round()

    async def follow(self, route: list[int], scaffolding: list[str]) -> bool:
        yard = self._yard
        moves = itertools.pairwise(route)
        for lift, leg in itertools.groupby(
            moves, lambda m: (m[1] - m[0]) * ((m[1] - m[0]) % yard.up == 0)
        ):
            cells = [cell for _, cell in leg]
            if lift > 0:
                arrived = await self._go(cells[-1], len(cells), self._shaft(cells, scaffolding))
            elif lift < 0:
                arrived = True
                for cell in cells:
                    arrived = (
                        arrived and await self._dig(cell) and await self._go(cell, 1, _ON_FOOT)
                    )
            else:
                arrived = await self._go(cells[-1], len(cells), _ON_FOOT)
            if not arrived:
                self.shunned.add(route[-1])
                return False
        return True

    async def force(self, cell: int, scaffolding: list[str]) -> None:
        """Get at a cell that no route leads to, digging and bridging outside the structure."""
        yard = self._yard
        licence = Licence(
            scaffolding=[] if cell in yard.scaffolds else scaffolding, spare=[yard.box]
        )
        approach = Approach(cells=[yard.position(cell)], reach=_NEAR_BLOCKS, licence=licence)
        if (await self._walk(approach, _TRAVEL_STINTS * _STEP_TICKS, NOBODY)).outcome == "done":
            if not yard.matter[cell] & (VACANT | WET):
                await self._dig(cell)
            if yard.lacking()[cell]:
                sides = yard.blueprint.pieces[yard.plan[cell]].sides
                held = (side for side in sides if yard.matter[cell + yard.steps[side]] & SOLID)
                await self._fill(cell, next(held, None), [])
        await self.look_round(max(yard.size))

    async def come_to_edge(self, scaffolding: list[str], needless: Callable[[], bool]) -> None:
        """From afar, or from where no route leads out. Digging the structure is a last resort."""
        yard = self._yard
        room = (yard.matter | np.roll(yard.matter, -yard.up)) & BARRED == 0
        standing = room & (np.roll(yard.matter, yard.up) & FLOOR > 0)
        edge = np.flatnonzero(standing & (yard.inset > 0) & (yard.inset <= EDGE_BLOCKS))
        edge = edge[(edge >= 3 * yard.up) & (edge < yard.plan.size - 3 * yard.up)]
        edge = edge[yard.inset[edge] == yard.inset[edge].max(initial=0)]
        spots = sorted(map(yard.position, edge.tolist()), key=self.job.bot.state.distance)
        licences = [
            _ON_FOOT,
            Licence(scaffolding=scaffolding, spare=[yard.box]),
            Licence(scaffolding=[]),
        ]
        for licence, (x, y, z) in itertools.product(licences, spots[:: len(spots) // 2 + 1]):
            for _ in range(_TRAVEL_STINTS if licence.dig else 1):
                acted = await self._walk(Go(x=x, y=y, z=z, licence=licence), _TRAVEL_TICKS, NOBODY)
                if acted.outcome == "done" or needless():
                    await self.look_round(max(yard.size))
                    return
                if acted.outcome == "failed":
                    break
        raise HaltedError("found no way to the site")

    async def look_round(self, radius: int = _SIGHT_BLOCKS) -> None:
        """Sand falls, water flows, and other players come by."""
        yard = self._yard
        middle = np.subtract(self.job.bot.state.cell, yard.low) + np.array([0, 1, 0])
        low, end = (np.clip(middle + reach, 0, yard.size) for reach in (-radius, radius + 1))
        x, y, z = (np.arange(a, b) for a, b in zip(low, end, strict=True))
        cells = (y[:, None, None] * yard.up + z[:, None] * yard.size[0] + x).ravel()
        corner, size = tuple((low + yard.low).tolist()), (len(x), len(y), len(z))
        blocks = (await yard.glossary.read(self.job.bot, corner, size)).ravel()
        news = (blocks != yard.blocks[cells]) & (blocks != yard.glossary.numbers[None])
        news &= np.isin(yard.claims[cells], (NOBODY, self.number))
        stale = self._now - _NEWS_TICKS
        news[news] = [self._edits.get(cell, stale) <= stale for cell in cells[news].tolist()]
        yard.record(cells[news], blocks[news])

    @property
    def _now(self) -> int:
        """Bots count ticks from their own joining, but share a deadline."""
        return self.job.bot.state.tick - self.job.deadline_tick

    async def _fill(self, cell: int, side: Face | None, scaffolding: list[str]) -> None:
        yard = self._yard
        piece = yard.blueprint.pieces[yard.plan[cell]]
        item = piece.item or next(filter(self.job.count, scaffolding), None)
        if not item or not side or not yard.matter[cell + yard.steps[side]] & SOLID:
            return
        at = yard.position(cell)
        place = Place(cell=at, item=item, against=side, half=piece.half, looking=piece.looking)
        if await self._edit(cell, place, piece.name if piece.item else item):
            self.placed += bool(piece.item)
            if not piece.item:
                self._note_scaffold(cell, NOBODY)
        else:
            yard.strikes[cell] += 1

    async def _dig(self, cell: int) -> bool:
        yard = self._yard
        scaffold = cell in yard.scaffolds
        kind, start = yard.blocks[cell], self._now
        if done := await self._edit(cell, Dig(cell=yard.position(cell)), "air"):
            yard.dig_ticks[kind] = self._now - start
        self.cleared += done and not scaffold
        yard.strikes[cell] += not done
        return done

    async def _edit(self, cell: int, action: Primitive, leaves: str) -> bool:
        acted = await self.job.attempt(action, _EDIT_TICKS)
        if acted.outcome == "done":
            self._record(cell, leaves)
        else:
            self.complaint = acted.reason
        return acted.outcome == "done"

    async def _go(self, cell: int, steps: int, licence: Licence) -> bool:
        x, y, z = self._yard.position(cell)
        go = Go(x=x, y=y, z=z, licence=licence)
        return (await self._walk(go, _STEP_TICKS * (steps + 1), self.number)).outcome == "done"

    async def _walk(self, go: Go | Approach, limit_ticks: int, owner: int) -> Acted:
        yard = self._yard
        acted = await self.job.attempt(go, limit_ticks)
        for at in acted.placed:
            # What fills a pit on the way to the site stays, as after any walk.
            on_site = owner != NOBODY or at[1] >= yard.corner[1]
            if on_site and (cell := yard.cell_at(at)) is not None:
                self._record(cell, go.licence.scaffolding[0])
                self._note_scaffold(cell, owner)
        return acted

    def _shaft(self, cells: list[int], scaffolding: list[str]) -> Licence:
        """Leave to place blocks only beneath these cells of the feet."""
        (x, y, z), far = self._yard.position(cells[0]), _FAR_BLOCKS + MARGIN_BLOCKS
        low, high = (x - far, y - far, z - far), (x + far, y + len(cells) + far, z + far)
        spare: list[tuple[Cell, Cell]] = [
            (low, (x - 1, *high[1:])),
            ((x + 1, *low[1:]), high),
            (low, (*high[:2], z - 1)),
            ((*low[:2], z + 1), high),
            ((low[0], y + len(cells) - 1, low[2]), high),
        ]
        return Licence(dig=False, scaffolding=scaffolding, spare=spare)

    def _record(self, cell: int, name: str) -> None:
        self._yard.record([cell], self._yard.glossary.numbers[name])
        self._edits[cell] = self._now

    def _note_scaffold(self, cell: int, owner: int) -> None:
        self._yard.scaffolds[cell] = owner
        self.scaffolded += 1
