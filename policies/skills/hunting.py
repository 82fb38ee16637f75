"""Getting things from the mobs in view: by killing, shearing or milking, or by waiting for eggs.
Each function gives False if it finds no such mob that it can get to."""

from functools import partial

from policies.skills.context import HaltedError, SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.fighting import SEARCH_BLOCKS, kill_nearest
from policies.skills.habitats import Target
from policies.skills.inventory_room import make_room
from policies.skills.nights import is_dangerous_night, shelter_until_morning
from policies.skills.primitives import Chase, EditPermissions, Equip, Go, Use, Wait
from policies.skills.protocol import Entity
from policies.skills.searching import cross_to
from policies.skills.surroundings import SIGHT_BLOCKS, reachable_mobs, seconds_to
from policies.skills.travelling import climb_out
from policies.skills.walking import try_walk

_NEAR_BLOCKS = SEARCH_BLOCKS - 8
_TOUCHING_BLOCKS = 2
_CHASE_TICKS = 600
_MAX_TRIES = 3
_WAITING_TICKS = 200


class Hunter:
    def __init__(self, ctx: SkillContext) -> None:
        self._ctx = ctx
        self._given_up = ctx.unreachable

    async def kill(self, target: Target, item: str) -> bool:
        ctx = self._ctx
        while mob := await self._go_near(target):
            ctx.report(f"hunts a {mob.name} for {item}")
            try:
                if await kill_nearest(ctx, partial(_is, mob), dive=target.swimmers):
                    await collect_drops(ctx, [item])
                    return True
            except HaltedError:
                raise
            except SkillError as error:
                ctx.report(str(error))
            self._given_up.add(mob.id)
        return False

    async def use_on(self, target: Target, held: str, item: str) -> bool:
        ctx = self._ctx
        while mob := await self._go_near(target, woolly=held == "shears"):
            for _ in range(_MAX_TRIES):
                ways = EditPermissions(dive=target.swimmers)
                chase = Chase(entity=mob.id, within=_TOUCHING_BLOCKS, permissions=ways)
                await ctx.attempt(chase, _CHASE_TICKS)
                if held == "shears" or ctx.count(held) > 1:
                    await make_room(ctx, item)
                await ctx.do(Equip(item=held))
                before = ctx.count(held)
                await ctx.attempt(Use(entity=mob.id))
                if ctx.count(held) < before or await self._is_shorn(mob):
                    ctx.report(f"used {held} on a {mob.name}")
                    if held == "shears":
                        await collect_drops(ctx)
                    return True
            self._given_up.add(mob.id)
        return False

    async def wait_for_laying(self, target: Target, item: str) -> bool:
        """Stay by the mobs until the bot has picked one up."""
        ctx = self._ctx
        before = ctx.count(item)
        ctx.report(f"waits for a {target.mobs[0]} to lay")
        while ctx.count(item) == before:
            if await is_dangerous_night(ctx):
                await shelter_until_morning(ctx)
            seen = await ctx.bot.entities(SIGHT_BLOCKS)
            if laid := [
                each for each in seen if each.item == item and each.id not in self._given_up
            ]:
                self._given_up.add(laid[0].id)
                x, y, z = laid[0].cell
                await try_walk(ctx, Go(x=x, y=y, z=z, within=2))
                await collect_drops(ctx, [item])
            elif await self._go_near(target):
                await ctx.attempt(Wait(ticks=_WAITING_TICKS))
            else:
                return False
        return True

    async def _is_shorn(self, mob: Entity) -> bool:
        near = await self._ctx.bot.entities(SEARCH_BLOCKS)
        return not mob.sheared and any(each.sheared for each in near if each.id == mob.id)

    async def _go_near(self, target: Target, *, woolly: bool = False) -> Entity | None:
        ctx, tries = self._ctx, 0
        while mobs := [
            mob
            for mob in await reachable_mobs(ctx.bot, self._given_up)
            if mob.name in target.mobs
            if not (mob.sheared and (woolly or target.colour))
            if target.colour in (None, mob.colour)
        ]:
            mob = min(mobs, key=lambda each: seconds_to(ctx.bot.state, each.cell))
            if ctx.bot.state.distance(mob.cell) <= _NEAR_BLOCKS:
                return mob
            tries += 1
            x, y, z = mob.cell
            if tries == 1 and not mob.hostile:
                await climb_out(ctx)
                await cross_to(ctx, x, z)
            elif tries > _MAX_TRIES or not await try_walk(ctx, Go(x=x, y=y, z=z, within=12)):
                self._given_up.add(mob.id)
                tries = 0
        return None


def _is(mob: Entity, other: Entity) -> bool:
    return other.id == mob.id
