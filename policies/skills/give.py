"""The `give` skill: throw items to another player, and see that they arrive."""

import itertools
from collections.abc import Sequence

from pydantic import Field, ValidationInfo, field_validator

from policies.skills.context import SkillContext, SkillError
from policies.skills.drops import collect_drops
from policies.skills.game_data import known_name
from policies.skills.movement_skills import find_player
from policies.skills.primitives import (
    NO_EDITS,
    Chase,
    EditPermissions,
    Go,
    HandOver,
    Look,
    Record,
    Wait,
)
from policies.skills.protocol import Bot, Entity, State
from policies.skills.skill import Quantity, Skill, game_data_of
from policies.skills.throwing import Throws
from policies.skills.walking import ahead, walk_far

_THROWS = 5
_FARTHEST_BLOCKS = 3
_NEAR_BLOCKS = 16
_CLEAR_BLOCKS = 4
_PLACES_TRIED = 4
_CHASE_TICKS = 600
_STEP_TICKS = 60


class Given(Record):
    player: str
    item: str
    quantity: int


class Give(Skill):
    """Walk to another player and hand over items from the inventory. That player must keep still
    for a few seconds."""

    action = "give"
    item: str
    quantity: Quantity = 1
    player: str = Field(min_length=1, max_length=32, description="a name, or me")

    @field_validator("item")
    @classmethod
    def _check_item(cls, given: str, info: ValidationInfo) -> str:
        return known_name(given, game_data_of(info).items, "item")

    def usual_deadline_s(self) -> float:
        return 600

    def mate_among(self, bots: Sequence[Bot]) -> Bot | None:
        return next((bot for bot in bots if bot.name.lower() == self.player.strip().lower()), None)

    async def run(self, ctx: SkillContext) -> Given:
        item, left = self.item, self.quantity
        if ctx.count(item) < left:
            raise SkillError(f"has {ctx.count(item)} {item}, not {left}")
        kept = ctx.count(item) - left
        ctx.reserved_foods.add(item)
        if mate := self.mate_among(ctx.mates):
            x, y, z = (await mate.observe()).cell
            if ctx.bot.state.distance((x, y, z)) > _NEAR_BLOCKS:
                await walk_far(
                    ctx, Go(x=x, y=y, z=z, within=_NEAR_BLOCKS / 2, permissions=self._permissions)
                )
        for throw in range(_THROWS):
            receiver = await self._approach(ctx)
            await ctx.do(await _take_aim(ctx, receiver, throw))
            thrown = await ctx.attempt(HandOver(entity=receiver.id, item=item, count=left))
            if thrown.outcome == "done":
                if mate:  # An idle bot beside it would pick up whatever it drops or digs.
                    x, z = ahead(ctx.bot.state.cell, ctx.bot.state.yaw + 180, _CLEAR_BLOCKS)
                    await ctx.attempt(
                        Go(x=x, y=None, z=z, within=1, permissions=NO_EDITS), _STEP_TICKS
                    )
                return Given(player=receiver.player or "", item=item, quantity=self.quantity)
            await collect_drops(ctx, [item])
            if ctx.count(item) - kept < left:
                raise SkillError(f"{receiver.player} {thrown.reason}")
        raise SkillError(f"{receiver.player} did not pick up the {item}; is there room for it?")

    @property
    def _permissions(self) -> EditPermissions:
        """What is to be given is not used as scaffolding on the way."""
        usual = EditPermissions().scaffolding
        return EditPermissions(scaffolding=[item for item in usual if item != self.item])

    async def _approach(self, ctx: SkillContext) -> Entity:
        receiver = await self._find(ctx)
        if _blocks_apart(ctx.bot.state, receiver) > _FARTHEST_BLOCKS:
            chase = Chase(
                entity=receiver.id, within=_FARTHEST_BLOCKS - 0.3, permissions=self._permissions
            )
            while (chased := await ctx.attempt(chase, _CHASE_TICKS)).outcome == "late":
                pass
            if chased.outcome == "failed":
                raise SkillError(f"cannot get to {receiver.player}: {chased.reason}")
            await ctx.do(Wait(ticks=5))  # Both may still be sliding.
            receiver = await self._find(ctx)
        return receiver

    async def _find(self, ctx: SkillContext) -> Entity:
        name = self.player.strip()
        if not (found := await find_player(ctx, ctx.commander if name.lower() == "me" else name)):
            raise SkillError(f"no other player called {name} is in sight")
        return found


def _blocks_apart(state: State, other: Entity) -> float:
    return state.distance((other.x, other.y, other.z))


async def _take_aim(ctx: SkillContext, receiver: Entity, misses: int) -> Look:
    """Go to a place from which a throw arrives. After a miss, go to another."""
    throws, state = await Throws.around(ctx, receiver), ctx.bot.state
    look, arrives = throws.aim((state.x, state.y, state.z))
    if arrives and not misses:
        return look
    for x, y, z in itertools.islice(throws.places(state), misses, misses + _PLACES_TRIED):
        step = Go(x=x, y=y, z=z, permissions=NO_EDITS)
        if (await ctx.attempt(step, _STEP_TICKS)).outcome == "done":
            break
    state = ctx.bot.state
    return throws.aim((state.x, state.y, state.z))[0]
