"""A skill for each kind of check in a task file. Each runs until its check holds."""

from pydantic import Field, InstanceOf

from policies.expert.mining import equip_kitchen, mine_ore, pack_for_mining
from policies.skills.building.blueprint import Blueprint
from policies.skills.building.project import build_structure
from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.fighting import SEARCH_BLOCKS, kill_nearest
from policies.skills.habitats import is_widespread
from policies.skills.place import PlaceBlock
from policies.skills.primitives import Approach, Cell, Dig, Go, Record, Travel, Wait
from policies.skills.production_methods import Digging, Smelting
from policies.skills.protocol import Entity
from policies.skills.shelter import stay_sheltered, take_shelter
from policies.skills.skill import Skill
from policies.skills.supply import easiest_of, plan_from_here, produce
from policies.skills.walking import ahead, try_walk, walk, walk_far
from policies.skills.wear import put_on
from policies.skills.workstations import Workstations

_SPARE_ORE = 3
_SPIRAL_BLOCKS = 96
_ROAMING_BLOCKS = 40
_LEG_TICKS = 2_400
_LOOK_TICKS = 20


class Done(Record):
    pass


class Hold(Skill):
    """Hold a count of items, of any of these kinds."""

    action = "hold"
    items: tuple[str, ...]
    count: int = 1

    async def run(self, ctx: SkillContext) -> Done:
        if (short := self.count - ctx.count(*self.items)) > 0:
            item = await easiest_of(ctx, self.items, short) if self.items[1:] else self.items[0]
            await _get(ctx, item, ctx.count(item) + short)
        return Done()


class Wear(Skill):
    """Get a piece of armour and put it on."""

    action = "wear"
    item: str

    async def run(self, ctx: SkillContext) -> Done:
        await _get(ctx, self.item, 1)
        await put_on(ctx, self.item)
        return Done()


class Reach(Skill):
    """Go to a position."""

    action = "reach"
    x: int
    y: int | None
    z: int

    async def run(self, ctx: SkillContext) -> Done:
        await walk_far(ctx, Go(x=self.x, y=self.y, z=self.z, within=1))
        return Done()


class Visit(Skill):
    """Run in a widening square spiral until the bot stands in a biome."""

    action = "visit"
    biome: str

    async def run(self, ctx: SkillContext) -> Done:
        (x, _, z), leg = ctx.bot.state.cell, 0
        while ctx.bot.state.biome != self.biome:
            x, z = ahead((x, 0, z), 90 * leg, _SPIRAL_BLOCKS * (1 + leg // 2))
            travel = Travel(waypoints=[(x, z, 8)], until_biome=self.biome)
            if (await ctx.attempt(travel, _LEG_TICKS * (1 + leg // 2))).outcome == "failed":
                await ctx.attempt(Wait(ticks=_LOOK_TICKS))
            leg += 1
        return Done()


class Kill(Skill):
    """Kill mobs of these types: a count of them, roaming for more, or else all that are near."""

    action = "kill"
    mobs: tuple[str, ...]
    count: int | None

    async def run(self, ctx: SkillContext) -> Done:
        def matches(entity: Entity) -> bool:
            return entity.name in self.mobs

        killed = turns = 0
        # A client hears of a mob a tick after it is summoned.
        await ctx.do(Wait(ticks=2))
        while killed != self.count:
            if await kill_nearest(ctx, matches):
                killed += 1
            elif self.count is None:
                break
            else:
                far = [each for each in await ctx.bot.entities(4 * SEARCH_BLOCKS) if matches(each)]
                turns += 1
                around = ahead(ctx.bot.state.cell, 90 * turns, _ROAMING_BLOCKS * (1 + turns // 2))
                x, z = far[0].cell[::2] if far else around
                await try_walk(ctx, Go(x=x, y=None, z=z, within=8))
                await ctx.do(Wait(ticks=_LOOK_TICKS))
        return Done()


class SetBlock(Skill):
    """Make a cell hold a block, digging out what is there."""

    action = "set_block"
    block: str
    cell: Cell

    async def run(self, ctx: SkillContext) -> Done:
        x, y, z = self.cell
        if await ctx.bot.blocks([self.cell]) == [None]:
            await walk_far(ctx, Go(x=x, y=None, z=z, within=16))
        [there] = await ctx.bot.blocks([self.cell])
        if there not in (self.block, "air", "cave_air", "water", "lava"):
            await walk(ctx, Approach(cells=[self.cell]))
            await ctx.do(Dig(cell=self.cell))
        if self.block != "air":
            await PlaceBlock.model_construct(block=self.block, x=x, y=y, z=z).run(ctx)
        return Done()


class BuildBlueprint(Skill):
    """Build a blueprint as a team, gathering what is missing."""

    action = "build"
    for_team = True
    blueprint: InstanceOf[Blueprint] = Field(exclude=True)
    corner: Cell

    async def run(self, ctx: SkillContext) -> Record:
        return await build_structure(ctx.team, self.blueprint, self.corner, gathering=True)


class Survive(Skill):
    """Stay alive until a tick of the bot's clock, in a shelter if the ground allows one."""

    action = "survive"
    until_tick: int

    async def run(self, ctx: SkillContext) -> Done:
        while ctx.bot.state.tick < self.until_tick:
            try:
                await take_shelter(ctx)
                await stay_sheltered(ctx, self.until_tick)
            except HaltedError:
                raise
            except SkillError:
                await ctx.attempt(Wait(ticks=_LOOK_TICKS))
        return Done()


async def _get(ctx: SkillContext, item: str, count: int) -> None:
    """`obtain`, but with supplies for the trip if the plan takes ore, and the ore first."""
    if ctx.count(item) >= count:
        return
    steps = await plan_from_here(ctx, item, count)
    digs = [(step.method.source, step.times) for step in steps if isinstance(step.method, Digging)]
    if ores := [(source, times) for source, times in digs if source.depth is not None]:
        await pack_for_mining(ctx)
    for source, times in ores:
        # For an ore of a few biomes, `produce` travels there.
        if is_widespread(source.target):
            await mine_ore(ctx, source, ctx.count(*source.items) + times, extra=_SPARE_ORE)
    workstations = Workstations(ctx)
    if any(isinstance(step.method, Smelting) for step in steps):
        await equip_kitchen(ctx, workstations)
    await produce(ctx, item, count, workstations)
    await workstations.pick_up_own()
