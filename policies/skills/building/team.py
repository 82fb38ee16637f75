"""Bots at work on one yard: taking turns, resting, dropping out, and knowing when all is done."""

import itertools
from collections.abc import Sequence

import numpy as np

from policies.skills.building.builder import Builder
from policies.skills.building.foreman import Foreman
from policies.skills.building.supplies import restock, scaffolding
from policies.skills.building.yard import NOBODY, Yard
from policies.skills.job import HaltedError, Job, together

_IDLE_TICKS = 4
_RETHINK_TICKS = 16
_CELLS_PER_RETHINK = 40_000
"""An idle bot searches the whole yard, so in a large one it does so less often."""
_PATIENCE_TURNS = 3
_MAX_SETBACKS = 40
_WALK_BLOCKS = 32
_MAX_FORCED_CELLS = 256
_MAX_ENDINGS = 3
_REPORTS = 10
_NEWS_TICKS = 20


class Team:
    def __init__(self, jobs: Sequence[Job], yard: Yard) -> None:
        edits: dict[int, int] = {}
        self.builders = [Builder(job, n, yard, edits) for n, job in enumerate(jobs)]
        self.lost: dict[str, str] = {}
        """Why each bot that is out dropped out."""
        self._yard = yard
        self._foreman = Foreman(jobs, yard)
        self._idle: set[int] = set()
        """Those who have found nothing to do since anything last happened."""
        self._absent: set[int] = set()
        self._over = False
        self._total = int(yard.lacking().sum())
        self._reported = 0
        self._left_at_last_try = -1
        self._forced: set[int] | None = None
        """Once the team is stuck in any order, the cells that have been tried by force."""

    @property
    def jobs(self) -> list[Job]:
        return [each.job for each in self._present]

    @property
    def _present(self) -> list[Builder]:
        return [each for each in self.builders if each.job.bot.name not in self.lost]

    async def build(self) -> None:
        """Until all is done, or nobody can do more."""
        for builder in self.builders:
            if (feet := builder.feet) is not None:
                self._yard.ways[builder.number] = {feet - self._yard.up, feet, feet + self._yard.up}
        by_name = {builder.job.bot.name: builder for builder in self.builders}
        for _ in range(_MAX_ENDINGS):
            await together(self.jobs, lambda job: self._serve(by_name[job.bot.name]))
            # A bot that was still on its way at the end may have put up scaffolding since.
            if self._left() <= self._left_at_last_try:
                break
            self._over, self._left_at_last_try = False, -1
            self._idle.clear()

    def _left(self) -> int:
        return int(self._yard.unfinished().sum()) + len(self._yard.scaffolds)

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
        # One that has got at the last scaffolding by force must not need more to get out again.
        tidying = self._forced is not None and not self._yard.unfinished().any()
        await builder.come_to_edge([] if tidying else self._for_walks(builder), lambda: self._over)
        self._absent.discard(builder.number)

    async def _rest(self, builder: Builder) -> None:
        """Until something changes. The last bot to run out of work takes stock."""
        self._idle.add(builder.number)
        if len(self._idle | self._absent) == len(self.jobs):
            await self._take_stock(builder)
            return
        seen = self._yard.changes
        rethink_ticks = _RETHINK_TICKS * (1 + self._yard.plan.size // _CELLS_PER_RETHINK)
        for waited in itertools.count(0, _IDLE_TICKS):
            news = builder.number not in self._idle or self._yard.changes != seen
            if self._over or (news and waited >= rethink_ticks):
                break
            await builder.wait(_IDLE_TICKS)
        self._idle.discard(builder.number)

    async def _take_turn(self, builder: Builder) -> bool | None:
        """Whether there was something to do. None if the bot has no way about the yard."""
        yard, me, feet = self._yard, builder.number, builder.feet
        if feet is None:
            return None
        job, height = builder.job, yard.blueprint.size[1]
        if job.bot.store and await restock(job, yard.due(), len(self.jobs), height):
            # How long the console took must not decide which bot claims first.
            await builder.wait(1)
        spare = self._scaffolding(builder)
        working = {each.number for each in self._present} - self._idle
        routes, stint = self._foreman.choose(builder, feet, sum(spare.values()), working)
        if not (path_out := routes.out_from([feet])):
            return None
        if stint:
            pillar = [a for a, b in itertools.pairwise(stint.route) if b - a == yard.up]
            yard.claim(me, {*stint.cells, *pillar})
            yard.ways[me] = routes.swept(stint.route) | stint.way_out
            await builder.carry_out(stint, list(spare))
        elif (yard.claims == NOBODY).all() and spare and yard.add_props():
            return True
        elif (cell := self._to_force(builder)) is not None:
            yard.claim(me, [cell])
            await builder.force(cell, self._for_walks(builder))
        else:
            yard.ways[me] = way = routes.swept(path_out)
            unfinished = yard.unfinished()
            unfinished[[*yard.scaffolds, *yard.props]] = True
            hindered = {cell % yard.up for cell in way if unfinished[cell]}
            if not yard.staged:
                # The team is stuck, and this bot may stand where another needs a pillar.
                hindered = {cell % yard.up for cell in path_out}
            if not hindered:
                return False
            last = max(n for n, cell in enumerate(path_out) if cell % yard.up in hindered)
            if len(retreat := path_out[: last + 2]) < 2:
                return False
            await builder.follow(retreat, [])
            await builder.look_round()
        yard.release(me)
        return True

    async def _take_stock(self, builder: Builder) -> None:
        """Nobody has anything to do. Check the whole site, and if work is left try it once more:
        in any order, and then by force."""
        yard = self._yard
        await builder.look_round(max(yard.size))
        left = self._left()
        stuck = left == self._left_at_last_try and not self._absent
        self._over = not left or (stuck and self._forced is not None)
        self._left_at_last_try = left
        if not self._over:
            if stuck:
                self._forced = set()
            yard.staged = False
            yard.strikes[:] = 0
            yard.props.clear()
            for each in self.builders:
                each.shunned.clear()
                each.complaint = ""
            self._idle.clear()
            await builder.wait(_NEWS_TICKS)

    def _scaffolding(self, builder: Builder) -> dict[str, int]:
        return scaffolding(builder.job, self.jobs, self._yard.materials())

    def _for_walks(self, builder: Builder) -> list[str]:
        """A walk cannot be told how many of an item it may use up."""
        needed, shares = self._yard.materials(), self._scaffolding(builder)
        return [item for item, n in shares.items() if not needed[item] or n >= _WALK_BLOCKS]

    def _to_force(self, builder: Builder) -> int | None:
        if self._forced is None or len(self._forced) == _MAX_FORCED_CELLS:
            return None
        yard = self._yard
        digging, filling = yard.openings(builder.number)
        for cell in np.flatnonzero(digging | yard.supported(filling & yard.planned)).tolist():
            item = yard.blueprint.pieces[yard.plan[cell]].item
            if cell not in self._forced and (digging[cell] or builder.job.count(item or "")):
                self._forced.add(cell)
                return int(cell)
        return None

    def _report(self, job: Job) -> None:
        placed = sum(builder.placed for builder in self.builders)
        if (tenths := placed * _REPORTS // max(1, self._total)) > self._reported:
            self._reported = tenths
            job.report(f"{placed:,} of {self._total:,} blocks stand")
