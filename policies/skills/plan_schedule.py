"""When each step of a plan runs: steps for single bots overlap, and the others take turns."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from itertools import groupby

from policies.skills.give import Give
from policies.skills.plan import PlanStep
from policies.skills.protocol import Bot

RunStep = Callable[[int, Sequence[Bot]], Awaitable[bool]]
"""Has these bots take the step of this index, and returns whether it succeeded."""


async def run_steps(steps: Sequence[PlanStep], bots: Sequence[Bot], run: RunStep) -> bool:
    """Returns whether all succeeded. A step for every bot waits for all that come before it. One
    for a single bot waits only for that bot's. A step that waits for a failed one is never run."""
    for single, group in groupby(range(len(steps)), lambda index: steps[index].bot is not None):
        if single:
            if not await _run_side_by_side({index: steps[index] for index in group}, bots, run):
                return False
        else:
            for index in group:
                if not await run(index, bots):
                    return False
    return True


async def _run_side_by_side(steps: dict[int, PlanStep], bots: Sequence[Bot], run: RunStep) -> bool:
    """A bot keeps its attention until the steps that waited for it have theirs, so each starts on
    the same tick at any load."""
    unfinished = {index: _bots_in(step, bots) for index, step in steps.items()}
    started: set[int] = set()

    async def start_those_due() -> None:
        due, busy = [], set[int]()
        for index, needed in unfinished.items():
            if index not in started and busy.isdisjoint(needed):
                due.append(index)
            busy.update(needed)
        started.update(due)
        attending = {index: await everything.enter_async_context(AsyncExitStack()) for index in due}
        for index, stack in attending.items():
            await stack.enter_async_context(bots[unfinished[index][0]].attention())
        for index, stack in attending.items():
            tasks.create_task(take(index, stack))

    async def take(index: int, attention: AsyncExitStack) -> None:
        async with attention:
            if await run(index, [bots[unfinished[index][0]]]):
                del unfinished[index]
                await start_those_due()

    try:
        async with AsyncExitStack() as everything, asyncio.TaskGroup() as tasks:
            await start_those_due()
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return not unfinished


def _bots_in(step: PlanStep, bots: Sequence[Bot]) -> list[int]:
    """The bot that takes the step, and any mate that must stand still to be given something."""
    assert step.bot is not None
    receiver = step.skill.mate_among(bots) if isinstance(step.skill, Give) else None
    return [step.bot, *([bots.index(receiver)] if receiver else [])]
