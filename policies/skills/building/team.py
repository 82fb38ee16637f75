"""The team's main loop: each bot takes work, idles or drops out, until the build is over."""

import itertools
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

import numpy as np

from policies.skills.building.build_site import NOBODY, BuildSite
from policies.skills.building.builder import SYNC_TICKS, Builder
from policies.skills.building.finishing import Finisher
from policies.skills.building.materials import carried_as, scaffolding
from policies.skills.building.site_routes import Routes
from policies.skills.building.stock import USUAL_SCAFFOLDING, Stock
from policies.skills.building.work_assigner import WorkAssigner
from policies.skills.context import HaltedError, SkillContext, run_together

_IDLE_TICKS = 4
_REPLAN_TICKS = 16
_CELLS_PER_REPLAN = 40_000
"""An idle bot searches the whole site, so on a large one it searches less often."""
_WAITING_TURNS = 3
_MAX_FAILED_TURNS = 40
_WALK_BLOCKS = 32
_MAX_FORCED_CELLS = 256
_MAX_PASSES = 3
_REPORTS = 10


class Team:
    def __init__(self, members: Sequence[SkillContext], site: BuildSite, stock: Stock) -> None:
        edits: dict[int, int] = {}
        self.builders = [Builder(ctx, n, site, edits) for n, ctx in enumerate(members)]
        self.lost: dict[str, str] = {}
        """The reason why each bot that dropped out did so, by its name."""
        self._site, self._stock = site, stock
        self._assigner = WorkAssigner(members, site)
        self._idle: set[int] = set()
        """The bots that have found no work since the last change."""
        self._absent: set[int] = set()
        self._over = False
        self._total = int(site.lacking().sum())
        self._reported = 0
        self._left_at_last_try = -1
        self._forced: set[int] | None = None
        """The cells tried by `force`. It is None until the team is stuck in any order."""

    @property
    def members(self) -> list[SkillContext]:
        return [each.ctx for each in self._present]

    @property
    def _present(self) -> list[Builder]:
        return [each for each in self.builders if each.ctx.bot.name not in self.lost]

    @property
    def last_error(self) -> str:
        return next((each.last_error for each in self.builders if each.last_error), "")

    async def build(self) -> None:
        """Build until all is done, or no bot can do more."""
        await self._place_blocks()
        finisher = Finisher(self._site, self._stock, self._for_walks)
        for _ in range(_MAX_PASSES):
            if self._left() or not await self._finish(finisher) or not self.members:
                return
            # Water may have washed something away, and the way to a pool may have taken a pillar.
            await self._present[0].rescan(max(self._site.size))
            if not self._left():
                return
            self._over, self._left_at_last_try, self._forced = False, -1, None
            self._idle.clear()
            await self._place_blocks()

    async def _finish(self, finisher: Finisher) -> bool:
        """Each bot in turn does what it has the items for. Says whether there was anything."""
        before = None
        for _ in range(_MAX_PASSES + 1):
            faults = self.members and await finisher.faults(self._present[0])
            if not faults or faults == before:
                break
            before = faults
            for builder in self._present:
                async with builder.ctx.bot.attention():
                    await self._run_bot(builder, finisher.do_share)
        return before is not None

    async def _place_blocks(self) -> None:
        site = self._site
        for builder in self._present:
            if (feet := builder.feet) is not None:
                site.escape_paths[builder.number] = {feet - site.up, feet, feet + site.up}
        by_name = {builder.ctx.bot.name: builder for builder in self.builders}
        for _ in range(_MAX_PASSES):
            await run_together(
                self.members, lambda ctx: self._run_bot(by_name[ctx.bot.name], self._work)
            )
            # A bot that was still on its way at the end may have put up scaffolding since.
            if self._left() <= self._left_at_last_try:
                break
            self._over, self._left_at_last_try = False, -1
            self._idle.clear()

    def _left(self) -> int:
        return int(self._site.unfinished().sum()) + len(self._site.scaffolds)

    async def _run_bot(self, builder: Builder, work: Callable[[Builder], Awaitable[None]]) -> None:
        try:
            await work(builder)
        except HaltedError as error:
            self.lost[builder.ctx.bot.name] = str(error)
            self._site.remove_bot(builder.number)
            self._absent.discard(builder.number)
            self._idle.clear()
            builder.ctx.report(f"leaves the building to the others: {error}")

    async def _work(self, builder: Builder) -> None:
        failed_turns = 0
        while not self._over:
            worked = await self._take_turn(builder)
            failed_turns = failed_turns + 1 if worked is None else 0
            if failed_turns > _MAX_FAILED_TURNS:
                raise HaltedError("found no way about the site")
            if worked is None:
                # The cells that others have claimed may be all that bars the way.
                if builder.feet is not None and failed_turns <= _WAITING_TURNS:
                    await builder.wait(_REPLAN_TICKS)
                else:
                    await self._bring_in(builder)
            elif worked:
                self._idle.clear()
                self._report(builder.ctx)
            else:
                await self._wait_for_work(builder)

    async def _bring_in(self, builder: Builder) -> None:
        """Bring a bot to the site. If the work ends meanwhile, the team does not wait for it."""
        self._site.escape_paths.pop(builder.number, None)
        self._absent.add(builder.number)
        # A bot that forced its way to the last scaffolding must not place more to get out again.
        tidying = self._forced is not None and not self._site.unfinished().any()
        first = (
            None if builder.placed or builder.cleared else self._assigner.first_quadrant(builder)
        )
        materials = [] if tidying else self._for_walks(builder)
        await builder.go_to_edge(materials, lambda: self._over, first)
        self._absent.discard(builder.number)

    async def _wait_for_work(self, builder: Builder) -> None:
        """Idle until something changes. The last bot to run out of work reviews the site."""
        self._idle.add(builder.number)
        if len(self._idle | self._absent) == len(self.members):
            await self._review_site(builder)
            return
        seen = self._site.changes
        replan_ticks = _REPLAN_TICKS * (1 + self._site.plan.size // _CELLS_PER_REPLAN)
        for waited in itertools.count(0, _IDLE_TICKS):
            fresh = builder.number not in self._idle or self._site.changes != seen
            if self._over or (fresh and waited >= replan_ticks):
                break
            await builder.wait(_IDLE_TICKS)
        self._idle.discard(builder.number)

    async def _take_turn(self, builder: Builder) -> bool | None:
        """Do one piece of work, and return whether there was any. None if the bot has no route."""
        site, me, feet = self._site, builder.number, builder.feet
        if feet is None:
            return None
        spare = self._scaffolding(builder)
        working = {each.number for each in self._present} - self._idle
        routes, work_item = self._assigner.choose(builder, feet, sum(spare.values()), working)
        if not (path_out := routes.out_from([feet])):
            return None
        if not work_item and (load := self._next_load(builder)):
            if not await self._restock(builder, routes, path_out, load):
                return None
        elif work_item:
            pillar = [a for a, b in itertools.pairwise(work_item.route) if b - a == site.up]
            site.claim(me, {*work_item.cells, *pillar})
            site.escape_paths[me] = routes.swept(work_item.route) | work_item.escape_path
            await builder.carry_out(work_item, list(spare))
        elif (site.claims == NOBODY).all() and spare and site.add_props():
            return True
        elif (cell := self._to_force(builder)) is not None:
            site.claim(me, [cell])
            await builder.force(cell, self._for_walks(builder))
        else:
            site.escape_paths[me] = way = routes.swept(path_out)
            unfinished = site.unfinished()
            unfinished[[*site.scaffolds, *site.props]] = True
            hindered = {cell % site.up for cell in way if unfinished[cell]}
            if not site.in_order:
                # The team is stuck, and this bot may stand where another needs a pillar.
                hindered = {cell % site.up for cell in path_out}
            if not hindered:
                return False
            last = max(n for n, cell in enumerate(path_out) if cell % site.up in hindered)
            if len(retreat := path_out[: last + 2]) < 2:
                return False
            retreated = await builder.follow(retreat, [])
            await builder.rescan()
            if not retreated:
                return None
        site.release(me)
        return True

    def _next_load(self, builder: Builder) -> Counter[str] | None:
        """What to fetch, if the chests have something that the bot needs now and has run out of."""
        site, ctx, stored = self._site, builder.ctx, self._stock.stored
        if not stored:
            return None
        kinds = site.plan[site.supported(site.openings(builder.number)[1])].tolist()
        now = [site.blueprint.pieces[kind] for kind in dict.fromkeys(kinds)]
        wanted = [item for it in now if it.item for item in (it.item, *it.extras)]
        due = site.due()
        due = Counter({item: max(1, due[item]) for item in (*wanted, *due)})
        tools = tuple(it.tool for it in now if it.tool and not carried_as(ctx, it.tool))
        wanted += [item for item in stored if item.endswith(tools)]
        if not self._scaffolding(builder):
            wanted += [item for item in USUAL_SCAFFOLDING if site.unfinished().any()]
        load = self._stock.load_for(ctx, due, len(self.members), site.blueprint.size[1])
        return load if any(load[it] and stored[it] and not ctx.count(it) for it in wanted) else None

    async def _restock(
        self, builder: Builder, routes: Routes, path_out: list[int], load: Counter[str]
    ) -> bool:
        """False if the bot could not get out."""
        self._site.escape_paths[builder.number] = routes.swept(path_out)
        if out := await builder.follow(path_out, []):
            self._site.escape_paths.pop(builder.number)
            self._site.changes += 1
            await builder.restock(self._stock, load, self._for_walks(builder))
        await builder.rescan()
        return out

    async def _review_site(self, builder: Builder) -> None:
        """When every bot is idle, read the whole site. If work is left, try it again: first in any
        order, and then by force."""
        site = self._site
        await builder.rescan(max(site.size))
        left = self._left()
        stuck = left == self._left_at_last_try and not self._absent
        self._over = not left or (stuck and self._forced is not None)
        self._left_at_last_try = left
        if not self._over:
            if stuck:
                self._forced = set()
                site.door_posts.clear()
            site.in_order = False
            site.failures[:] = 0
            site.props.clear()
            for each in self.builders:
                each.excluded.clear()
                each.last_error = ""
            self._idle.clear()
            await builder.wait(SYNC_TICKS)

    def _scaffolding(self, builder: Builder) -> dict[str, int]:
        return scaffolding(builder.ctx, self.members, self._stock, self._site.materials())

    def _for_walks(self, builder: Builder) -> list[str]:
        """The scaffolding that is plentiful, since a walk's use of an item cannot be limited."""
        needed, shares = self._site.materials(), self._scaffolding(builder)
        return [item for item, n in shares.items() if not needed[item] or n >= _WALK_BLOCKS]

    def _to_force(self, builder: Builder) -> int | None:
        if self._forced is None or len(self._forced) == _MAX_FORCED_CELLS:
            return None
        site = self._site
        digging, filling = site.openings(builder.number)
        for cell in np.flatnonzero(digging | site.supported(filling & site.planned)).tolist():
            item = site.blueprint.pieces[site.plan[cell]].item
            if cell not in self._forced and (digging[cell] or builder.ctx.count(item or "")):
                self._forced.add(cell)
                return int(cell)
        return None

    def _report(self, ctx: SkillContext) -> None:
        placed = sum(builder.placed for builder in self.builders)
        if (tenths := placed * _REPORTS // max(1, self._total)) > self._reported:
            self._reported = tenths
            ctx.report(f"{placed:,} of {self._total:,} blocks stand")
