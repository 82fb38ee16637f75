"""What a skill is, and what comes of running one."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo

from policies.protocol import TICKS_PER_S
from policies.skills.job import HaltedError, Job, Progress, SkillError, together
from policies.skills.lore import Lore
from policies.skills.primitives import Cell, Record
from policies.skills.protocol import Bot

MAX_QUANTITY = 36 * 64
MAX_DEADLINE_S = 86_400
_BORDER_BLOCKS = 29_999_984


def _number(given: object) -> object:
    if isinstance(given, bool):
        raise ValueError(f"takes a number, not {str(given).lower()}")
    return given


def _whole(given: object) -> object:
    """A position names the block that it is in."""
    return given // 1 if isinstance(given, float) else _number(given)


Quantity = Annotated[int, Field(ge=1, le=MAX_QUANTITY), BeforeValidator(_number)]
Seconds = Annotated[float, Field(gt=0, le=MAX_DEADLINE_S), BeforeValidator(_number)]
Across = Annotated[int, Field(ge=-_BORDER_BLOCKS, le=_BORDER_BLOCKS), BeforeValidator(_whole)]
Height = Annotated[int, Field(ge=-64, le=320), BeforeValidator(_whole)]


class Skill(Record):
    """Its fields are a task's parameters, and its docstring is what a language model is told."""

    action: ClassVar[str]
    for_team: ClassVar[bool] = False
    """If so, `run` is called once, and shares the work out over `job.team` with `together`."""

    def usual_deadline_s(self) -> float:
        return 600

    @abstractmethod
    async def run(self, job: Job) -> Record:
        """What was achieved, or a SkillError."""


def lore_of(info: ValidationInfo) -> Lore:
    """For a skill's validators, which check names against the game."""
    assert isinstance(info.context, Lore), "make skills with policies.skills.plan.read_task"
    return info.context


class Result(Record):
    action: str
    bot: str
    ok: bool
    reason: str | None
    ticks: int
    value: SerializeAsAny[Record] | None


async def perform(
    skill: Skill,
    bots: Sequence[Bot],
    *,
    deadline_s: float | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
    commander: str | None = None,
) -> list[Result]:
    """One result for each bot, or one in all for a team skill. Cancel the task to stop it."""
    limit_ticks = round((deadline_s or skill.usual_deadline_s()) * TICKS_PER_S)
    jobs, lost, pitches = [], set(), dict[str, Cell]()
    for bot in bots:
        try:
            await bot.observe()
        except HaltedError:
            lost.add(bot.name)
        jobs.append(Job(bot, bot.state.tick + limit_ticks, on_progress, commander, pitches=pitches))

    async def run(job: Job) -> Result:
        value = reason = None
        try:
            value = await skill.run(job)
        except SkillError as error:
            reason = str(error)
        pitches.pop(job.bot.name, None)
        ticks = max(
            each.bot.state.tick - each.deadline_tick + limit_ticks for each in job.team or [job]
        )
        return Result(
            action=skill.action,
            bot=job.bot.name,
            ok=reason is None,
            reason=reason,
            ticks=ticks,
            value=value,
        )

    if not skill.for_team:
        return await together(jobs, run)
    team = [job for job in jobs if job.bot.name not in lost] or jobs
    team[0].team = team
    return [await run(team[0])]
