"""One bot at work on one skill: its deadline, its progress, and actions that succeed or raise."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from policies.skills.primitives import (
    Approach,
    Cell,
    Chase,
    Equip,
    Go,
    Primitive,
    Record,
    Travel,
    Use,
    Wait,
)
from policies.skills.protocol import Acted, Bot

T = TypeVar("T")

ACTION_TICKS = 1_200
_HUNGRY_FOOD = 14
_MEAL_TICKS = 36
"""The game's 32, and time for the server's answer."""


class SkillError(Exception):
    """The skill cannot do what was asked. The message is the reason that the user reads."""


class HaltedError(SkillError):
    """The deadline has passed, or the bot is dead or lost, so no other way is of any use."""


class Progress(Record):
    bot: str
    tick: int
    text: str


@dataclass
class Job:
    bot: Bot
    deadline_tick: int
    on_progress: Callable[[Progress], None] = lambda _: None
    commander: str | None = None
    """The player who gave the order."""
    team: Sequence["Job"] = field(default=(), repr=False)
    """For a team skill, every bot's job, this one first."""
    shunned: set[Cell] = field(default_factory=set)
    """Blocks that could not be reached or dug."""
    pitches: dict[str, Cell] = field(default_factory=dict)
    """Where each bot with this task is digging. They share the one table."""
    heading: float | None = None
    """The game's yaw along which the bot explores and tunnels."""
    uneaten: set[str] = field(default_factory=set)
    """Foods to leave alone: those that the task is to get, and those that the server refused."""

    def report(self, text: str) -> None:
        self.on_progress(Progress(bot=self.bot.name, tick=self.bot.state.tick, text=text))

    def count(self, *items: str) -> int:
        return sum(self.bot.state.inventory.get(item, 0) for item in items)

    async def attempt(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> Acted:
        """An action that may fail or run out of its own time. A hungry bot eats before a walk."""
        if isinstance(action, Go | Approach | Travel | Chase):
            await self._eat()
        left = self.deadline_tick - self.bot.state.tick
        if left <= 0:
            raise HaltedError("the deadline passed")
        acted = await self.bot.act(action, min(limit_ticks, left))
        if acted.outcome in ("died", "cancelled"):
            raise HaltedError(acted.reason)
        if acted.outcome == "late" and left <= limit_ticks:
            raise HaltedError("the deadline passed")
        return acted

    async def do(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> Acted:
        """An action that must succeed."""
        acted = await self.attempt(action, limit_ticks)
        if acted.outcome != "done":
            raise SkillError(acted.reason)
        return acted

    async def _eat(self) -> None:
        foods = self.bot.lore.foods
        while self.bot.state.food <= _HUNGRY_FOOD:
            carried = sorted(self.bot.state.inventory.keys() & foods.keys() - self.uneaten)
            if not carried:
                return
            meal = max(carried, key=foods.__getitem__)
            before = self.count(meal)
            for action in (Equip(item=meal), Use(), Wait(ticks=_MEAL_TICKS)):
                await self.attempt(action)
            if self.count(meal) < before:
                self.report(f"ate {meal}")
            else:
                self.uneaten.add(meal)


async def together(jobs: Sequence[Job], work: Callable[[Job], Awaitable[T]]) -> list[T]:
    """Run the work for each bot at once. A bot whose work has returned idles."""

    async def attended(job: Job) -> T:
        async with job.bot.attention():
            return await work(job)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(attended(job)) for job in jobs]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]
