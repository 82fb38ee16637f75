"""What a team has to build with: its inventories, and the chests from which it restocks."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from policies.skills.context import SkillContext, run_together
from policies.skills.inventory_slots import FILLED_SLOTS, SLOTS, pack_stacks, slots_for
from policies.skills.primitives import Approach, Cell, EditPermissions, Transfer
from policies.skills.walking import centre, try_walk

USUAL_SCAFFOLDING = EditPermissions().scaffolding
_CHESTS = (
    "barrel",
    *(f"{name}[type={half}]" for name in ("chest", "trapped_chest") for half in ("single", "left")),
)
_SEARCH_BLOCKS = 32
_MAX_CHESTS = 128
_MAX_FAILURES = 6
_GEAR_SLOTS = 12
_PILLAR_SLOTS = 4
_TOOL = re.compile(r".*_(pickaxe|axe|shovel|hoe)|flint_and_steel")


class Stock:
    def __init__(self) -> None:
        self.chests: dict[Cell, Counter[str]] = {}
        """What the team may take from each."""
        self._failures: Counter[Cell] = Counter()

    @property
    def stored(self) -> Counter[str]:
        return sum(self.chests.values(), Counter())

    def owned(self, team: Sequence[SkillContext]) -> Counter[str]:
        """The items in the bots' inventories, in the chests, and in the kits' store."""
        items = self.stored + Counter(team[0].bot.store if team else {})
        for ctx in team:
            items.update(ctx.bot.state.inventory)
        return items

    async def look_in_chests(self, lead: SkillContext, wanted: Callable[[str], bool]) -> None:
        """Open the chests near a bot, and note how much each holds of what is wanted."""

        async def look(ctx: SkillContext) -> None:
            for found in await ctx.bot.find_blocks(_CHESTS, _SEARCH_BLOCKS, _MAX_CHESTS):
                if await try_walk(ctx, Approach(cells=[found.cell], seeing=True)):
                    glance = Transfer(chest=found.cell, items=[], count=None, into="inventory")
                    held = (await ctx.attempt(glance)).contents
                    self.chests[found.cell] = Counter({i: held[i] for i in held if wanted(i)})

        await run_together([lead], look)

    def load_for(
        self, ctx: SkillContext, due: Mapping[str, int], bots: int, height: int
    ) -> Counter[str]:
        """What a bot should carry next: its tools and food, scaffolding, and its share of `due`."""
        game, owned = ctx.bot.lore, self.stored + Counter(ctx.bot.state.inventory)
        gear = [i for i in owned if i not in due and (_TOOL.fullmatch(i) or i in game.foods)]
        load = pack_stacks({i: max(1, ctx.count(i)) for i in gear}, _GEAR_SLOTS, game)
        pillar = {i: min(owned[i], 2 * height) for i in USUAL_SCAFFOLDING if not due.get(i)}
        load += pack_stacks(pillar, _PILLAR_SLOTS, game)
        # What is no block stays with the bot, since a later skill may need it.
        goods = ctx.bot.state.inventory.keys() - {*game.blocks, *due, *gear, "bucket"}
        load += Counter({item: ctx.count(item) for item in sorted(goods)})
        wanted = {item: min(math.ceil(count / bots), owned[item]) for item, count in due.items()}
        return load + pack_stacks(wanted, max(1, FILLED_SLOTS - slots_for(load, game)), game)

    def next_chest(self, ctx: SkillContext, load: Counter[str], seen: set[Cell]) -> Cell | None:
        """The nearest other chest that has something of the load that the bot lacks."""
        short = load - Counter(ctx.bot.state.inventory)
        useful = [cell for cell, held in self.chests.items() if held & short and cell not in seen]
        return min(useful, key=lambda cell: ctx.bot.state.distance(centre(cell)), default=None)

    def note_failure(self, chest: Cell) -> None:
        """A chest that keeps failing is given up, with what it holds."""
        self._failures[chest] += 1
        if self._failures[chest] >= _MAX_FAILURES:
            self.chests[chest].clear()

    async def exchange(self, ctx: SkillContext, chest: Cell, load: Counter[str]) -> bool:
        """Take from a chest within reach, and leave there what takes up room. Says whether the
        bot got anything."""
        stacks, got = ctx.bot.lore.items, False
        for item, short in (load - Counter(ctx.bot.state.inventory)).items():
            # Part of a stack moves only one item a tick.
            slots = math.ceil(min(short, self.chests[chest][item]) / stacks[item])
            for spare in ctx.bot.state.inventory if slots else ():
                if spare not in load and ctx.bot.state.free_slots < slots + SLOTS - FILLED_SLOTS:
                    await self._move(ctx, chest, spare, None, "chest")
                    if ctx.count(spare):
                        break
            if slots and ctx.bot.state.free_slots:
                got |= await self._move(ctx, chest, item, slots * stacks[item], "inventory") > 0
        if got:
            del self._failures[chest]
        return got

    async def _move(
        self,
        ctx: SkillContext,
        chest: Cell,
        item: str,
        count: int | None,
        into: Literal["chest", "inventory"],
    ) -> int:
        before = ctx.count(item)
        acted = await ctx.attempt(Transfer(chest=chest, items=[item], count=count, into=into))
        if acted.outcome == "done" or acted.contents:
            self.chests[chest][item] = acted.contents.get(item, 0)
        return ctx.count(item) - before
