"""Bots at work on one yard: each takes its own quadrants first, and then helps with the rest."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from policies.skills.building.builder import Builder
from policies.skills.building.routes import MAX_DROP_BLOCKS, WALK_TICKS, Routes
from policies.skills.building.stints import Chooser, Stint
from policies.skills.building.supplies import restock, scaffolding
from policies.skills.building.yard import MARGIN_BLOCKS, NOBODY, QUADRANTS, Mask, Yard
from policies.skills.job import HaltedError, Job, together

_NEAR_BLOCKS = 8, 20
_IDLE_TICKS = 4
_RETHINK_TICKS = 16
_PLACING_TICKS = 2
_PATIENCE_TURNS = 3
_MAX_SETBACKS = 40
_ROUNDS = [(0, 1, 3, 2), (1, 3, 2, 0), (3, 2, 0, 1), (2, 0, 1, 3)]
"""Orders in which each quadrant lies beside the one before."""
_REPORTS = 10
_NEWS_TICKS = 20


class Team:
    def __init__(self, jobs: Sequence[Job], yard: Yard) -> None:
        edits: dict[int, int] = {}
        self.builders = [Builder(job, n, yard, edits) for n, job in enumerate(jobs)]
        self.lost: dict[str, str] = {}
        """Why each bot that is out dropped out."""
        self._yard = yard
        self._quadrants = _share_out(jobs, yard)
        self._idle: set[int] = set()
        """Those who have found nothing to do since anything last happened."""
        self._absent: set[int] = set()
        self._over = False
        self._total = int(yard.lacking().sum())
        self._reported = 0
        self._left_at_last_try = -1

    @property
    def jobs(self) -> list[Job]:
        return [each.job for each in self.builders if each.job.bot.name not in self.lost]

    async def build(self) -> None:
        """Until all is done, or nobody can do more."""
        for builder in self.builders:
            if (feet := builder.feet) is not None:
                self._yard.ways[builder.number] = {feet - self._yard.up, feet, feet + self._yard.up}
        by_name = {builder.job.bot.name: builder for builder in self.builders}
        await together(self.jobs, lambda job: self._serve(by_name[job.bot.name]))

    async def _serve(self, builder: Builder) -> None:
        try:
            await self._work(builder)
        except HaltedError as error:
            self.lost[builder.job.bot.name] = str(error)
            self._yard.dismiss(builder.number)
            self._absent.discard(builder.number)
            self._idle.clear()
            builder.job.report(f"leaves the building to the others: {error}")

    async def _work(self, builder: Builder) -> None:
        setbacks = 0
        while not self._over:
            worked = await self._take_turn(builder)
            setbacks = setbacks + 1 if worked is None else 0
            if setbacks > _MAX_SETBACKS:
                raise HaltedError("found no way about the site")
            if worked is None:
                # The cells that others have claimed may be all that bars the way.
                if builder.feet is not None and setbacks <= _PATIENCE_TURNS:
                    await builder.wait(_RETHINK_TICKS)
                else:
                    await self._bring_in(builder)
            elif worked:
                self._idle.clear()
                self._report(builder.job)
            else:
                await self._rest(builder)

    async def _bring_in(self, builder: Builder) -> None:
        """A bot that is still on its way when the work is done holds nobody up."""
        self._yard.ways.pop(builder.number, None)
        self._absent.add(builder.number)
        await builder.come_to_edge(list(self._scaffolding(builder)), lambda: self._over)
        self._absent.discard(builder.number)

    async def _rest(self, builder: Builder) -> None:
        """Until something changes. The last bot to run out of work takes stock."""
        self._idle.add(builder.number)
        if len(self._idle | self._absent) == len(self.jobs):
            await self._take_stock(builder)
            return
        seen = self._yard.changes
        for waited in itertools.count(0, _IDLE_TICKS):
            news = builder.number not in self._idle or self._yard.changes != seen
            if self._over or (news and waited >= _RETHINK_TICKS):
                break
            await builder.wait(_IDLE_TICKS)
        self._idle.discard(builder.number)

    async def _take_turn(self, builder: Builder) -> bool | None:
        """Whether there was something to do. None if the bot has no way about the yard."""
        yard, me, feet = self._yard, builder.number, builder.feet
        if feet is None:
            return None
        if builder.job.bot.store and await restock(builder.job, yard.due(), yard.blueprint.size[1]):
            # How long the console took must not decide which bot claims first.
            await builder.wait(1)
        spare = self._scaffolding(builder)
        routes, stint = self._choose(builder, feet, sum(spare.values()))
        if not (path_out := routes.out_from([feet])):
            return None
        if stint:
            pillar = [a for a, b in itertools.pairwise(stint.route) if b - a == yard.up]
            yard.claim(me, {*stint.cells, *pillar})
            yard.ways[me] = routes.swept(stint.route) | stint.way_out
            await builder.carry_out(stint, list(spare))
        elif (yard.claims == NOBODY).all() and spare and yard.add_props():
            return True
        else:
            yard.ways[me] = way = routes.swept(path_out)
            unfinished = yard.unfinished()
            unfinished[[*yard.scaffolds, *yard.props]] = True
            hindered = {cell % yard.up for cell in way if unfinished[cell]}
            if not hindered:
                return False
            last = max(n for n, cell in enumerate(path_out) if cell % yard.up in hindered)
            if len(retreat := path_out[: last + 2]) < 2:
                return False
            await builder.follow(retreat, [])
            await builder.look_round()
        yard.release(me)
        return True

    def _choose(self, builder: Builder, feet: int, scaffolds: int) -> tuple[Routes, Stint | None]:
        """Work is looked for near by first, so that a turn costs no more in a large yard."""
        yard, me = self._yard, builder.number
        digging, filling = yard.openings(me)
        if yard.staged and yard.slabs[feet // yard.up] and filling.any():
            # A pillar that is not needed at this layer will be at the next.
            digging[[cell for cell, owner in yard.scaffolds.items() if owner == me]] = False
        work = digging | filling
        ceiling = int(np.flatnonzero(work).max(initial=0))
        own = [cells for n in self._quadrants[me] if (cells := work & (yard.quadrant == n)).any()]
        if me not in yard.scaffolds.values() and (arrears := self._arrears(me, digging)).any():
            own.insert(0, arrears)

        def survey(within: Mask) -> tuple[Routes, Chooser]:
            routes = Routes(yard, me, feet, ceiling, within)
            return routes, Chooser(yard, routes, builder.job.bot.state.inventory, scaffolds)

        for radius in (*_NEAR_BLOCKS, max(yard.size)):
            near = yard.around(feet, radius)
            whole = near.all() or not work.any()
            shares = [*own, work] if whole else own[:1] or [work]
            if not whole and not (shares[0] & near).any():
                continue
            routes, chooser = survey(near)
            if not (path_out := routes.out_from([feet])):
                return routes, None
            if self._is_outgrown(builder, path_out):
                farther, climber = survey(yard.around(feet, max(yard.size)))
                if stint := climber.ascent(feet, builder.shunned):
                    return farther, stint
            for share in shares:
                wanted = share & near
                if stint := chooser.best(digging & wanted, filling & wanted, builder.shunned):
                    break
            # What takes long to get to may be easier to get to from farther off.
            if whole or (stint and stint.route_ticks <= WALK_TICKS * radius):
                break
        late = stint and share is work and self._comes_too_late(me, stint)
        return routes, None if late else stint

    def _arrears(self, helper: int, digging: Mask) -> Mask:
        """The clearing in quadrants that have so much more of it than a bot's own as to be worth
        the walk there and back. Help comes cheapest now, while everyone is on the ground."""
        yard = self._yard
        digging = digging & yard.obstacles()
        ticks = yard.clearing_ticks(digging)
        walk_ticks = WALK_TICKS * (yard.blueprint.size[0] + yard.blueprint.size[2])
        behind = ticks > ticks[self._quadrants[helper]].sum() + walk_ticks
        return (
            np.asarray(digging & behind[yard.quadrant]) if behind.any() else np.zeros_like(digging)
        )

    def _is_outgrown(self, builder: Builder, path_out: list[int]) -> bool:
        """Whether a bot on a broad slab, with more to come, is as far above its pillar or the
        ground as it can drop. It is asked once for each layer."""
        yard = self._yard
        feet, level = path_out[0], path_out[0] // yard.up
        if builder.ascended == level or not (yard.planned[feet - yard.up] and yard.slabs[level]):
            return False
        off = next((cell for cell in path_out if not yard.planned[cell - yard.up]), feet)
        if level - off // yard.up < MAX_DROP_BLOCKS:
            return False
        builder.ascended = level
        return True

    def _comes_too_late(self, helper: int, stint: Stint) -> bool:
        """Whether a quadrant's own bots will have finished it before a helper is there."""
        yard = self._yard
        quadrant = yard.quadrant[stint.cells[0]]
        owners = [
            each
            for each in self.builders
            if quadrant in self._quadrants[each.number] and each.job.bot.name not in self.lost
            if each.number != helper and each.number not in self._idle
        ]
        placing_ticks = _PLACING_TICKS * (yard.lacking() & (yard.quadrant == quadrant)).sum()
        ticks = placing_ticks + yard.clearing_ticks(yard.obstacles())[quadrant]
        return bool(owners and stint.route_ticks > ticks)

    async def _take_stock(self, builder: Builder) -> None:
        """Nobody has anything to do. Check the whole site, and if work is left try it once more,
        in any order."""
        yard = self._yard
        await builder.look_round(max(yard.size))
        left = int(yard.unfinished().sum()) + len(yard.scaffolds)
        self._over = not left or (left == self._left_at_last_try and not self._absent)
        if not self._over:
            self._left_at_last_try = left
            yard.staged = False
            yard.strikes[:] = 0
            yard.props.clear()
            for each in self.builders:
                each.shunned.clear()
            self._idle.clear()
            await builder.wait(_NEWS_TICKS)

    def _scaffolding(self, builder: Builder) -> dict[str, int]:
        return scaffolding(builder.job, self.jobs, self._yard.materials())

    def _report(self, job: Job) -> None:
        placed = sum(builder.placed for builder in self.builders)
        if (tenths := placed * _REPORTS // max(1, self._total)) > self._reported:
            self._reported = tenths
            job.report(f"{placed:,} of {self._total:,} blocks stand")


def _share_out(jobs: Sequence[Job], yard: Yard) -> list[list[int]]:
    """Each bot's quadrants, so that the longest first walk is short."""
    width, _, depth = yard.blueprint.size
    x0, z0 = yard.low[0] + MARGIN_BLOCKS, yard.low[2] + MARGIN_BLOCKS
    middles = [
        (x0 + width * (1 + 2 * x) / 4, z0 + depth * (1 + 2 * z) / 4) for z in (0, 1) for x in (0, 1)
    ]
    owners = [jobs[n * min(len(jobs), QUADRANTS) // QUADRANTS].bot.state for n in range(QUADRANTS)]
    order = min(
        itertools.permutations(range(QUADRANTS)) if len(jobs) >= QUADRANTS else _ROUNDS,
        key=lambda order: sum(
            math.dist((at.x, at.z), middles[n]) ** 2 for at, n in zip(owners, order, strict=True)
        ),
    )
    if len(jobs) >= QUADRANTS:
        return [[order[n % QUADRANTS]] for n in range(len(jobs))]
    return [
        [q for n, q in enumerate(order) if n * len(jobs) // QUADRANTS == bot]
        for bot in range(len(jobs))
    ]
