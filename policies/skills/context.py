"""The context in which one bot runs one skill: its deadline, progress reports and actions."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from policies.skills.primitives import Cell, Primitive, Record
from policies.skills.protocol import ActionResult, Bot

T = TypeVar("T")

ACTION_TICKS = 1_200
_HUNGRY_FOOD = 14
HEALING_FOOD = 18
_WOUNDED_HEALTH = 17


class SkillError(Exception):
    """The skill cannot do what was asked. The message is the reason that the user reads."""


class HaltedError(SkillError):
    """The deadline has passed, or the bot is dead or disconnected, so the skill must not retry."""


class Progress(Record):
    bot: str
    tick: int
    text: str


@dataclass
class SkillContext:
    bot: Bot
    deadline_tick: int
    on_progress: Callable[[Progress], None] = lambda _: None
    commander: str | None = None
    """The player who gave the order."""
    team: Sequence["SkillContext"] = field(default=(), repr=False)
    """For a team skill, every bot's context, this one first."""
    mates: Sequence[Bot] = field(default=(), repr=False)
    """All the bots of the plan, whose places it knows even where it cannot see them."""
    excluded: set[Cell] = field(default_factory=set)
    """Blocks that could not be reached or dug."""
    unreachable: set[int] = field(default_factory=set)
    """Mobs and drops that it has given up on."""
    dig_sites: dict[str, Cell] = field(default_factory=dict)
    """Where each bot is digging. All the bots that run the skill share this dict."""
    heading: float | None = None
    """The game's yaw along which the bot explores and tunnels."""
    reserved_foods: set[str] = field(default_factory=set)
    """Items not to eat or throw away: what the skill needs, and foods that the server refused."""
    unwanted: Sequence[str] = ()
    """Items that the skill has no use for. To make room, they are thrown away before any junk."""
    placed_workstations: bool = False
    """Whether the bot's table and furnace, if they stand somewhere, are this skill's."""

    @property
    def hungry(self) -> bool:
        """The food bar is low, or too low for a wounded bot to heal."""
        food, health = self.bot.state.food, self.bot.state.health
        return food <= _HUNGRY_FOOD or (food < HEALING_FOOD and health <= _WOUNDED_HEALTH)

    def report(self, text: str) -> None:
        self.on_progress(Progress(bot=self.bot.name, tick=self.bot.state.tick, text=text))

    def count(self, *items: str) -> int:
        return sum(self.bot.state.inventory.get(item, 0) for item in items)

    async def attempt(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> ActionResult:
        """Run an action, and return even if it fails or times out. In the context that `perform`
        makes, the bot looks after itself meanwhile."""
        return await self.act(action, limit_ticks)

    async def do(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> ActionResult:
        """Run an action, and raise SkillError unless it succeeds."""
        acted = await self.attempt(action, limit_ticks)
        if acted.outcome != "done":
            raise SkillError(acted.reason)
        return acted

    async def act(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> ActionResult:
        """Run an action and nothing else."""
        left = self.deadline_tick - self.bot.state.tick
        if left <= 0:
            raise HaltedError("the deadline passed")
        acted = await self.bot.act(action, min(limit_ticks, left))
        if acted.outcome in ("died", "cancelled"):
            raise HaltedError(acted.reason)
        if acted.outcome == "late" and left <= limit_ticks:
            raise HaltedError("the deadline passed")
        return acted


async def run_together(
    members: Sequence[SkillContext], work: Callable[[SkillContext], Awaitable[T]]
) -> list[T]:
    """Run `work` for all the bots concurrently. A bot idles once its own call has returned."""

    async def attended(ctx: SkillContext) -> T:
        async with ctx.bot.attention():
            return await work(ctx)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(attended(ctx)) for ctx in members]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
