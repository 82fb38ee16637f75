"""The `Skill` base class, and `perform`, which runs a skill on bots and returns their results."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar

from pydantic import Field, SerializeAsAny, ValidationInfo

from policies.protocol import TICKS_PER_S
from policies.skills.checks import BORDER_BLOCKS, NUMBER, ROUNDED_DOWN
from policies.skills.context import HaltedError, Progress, SkillContext, SkillError, run_together
from policies.skills.game_data import GameData
from policies.skills.primitives import Cell, Record
from policies.skills.protocol import Bot
from policies.skills.self_care import CaringContext

MAX_QUANTITY = 36 * 64
MAX_DEADLINE_S = 86_400

Quantity = Annotated[int, Field(ge=1, le=MAX_QUANTITY), NUMBER]
Seconds = Annotated[float, Field(gt=0, le=MAX_DEADLINE_S), NUMBER]
Horizontal = Annotated[int, Field(ge=-BORDER_BLOCKS, le=BORDER_BLOCKS), ROUNDED_DOWN]
Height = Annotated[int, Field(ge=-64, le=320), ROUNDED_DOWN]


class Skill(Record):
    """A subclass's fields are its parameters, and its docstring is shown to the language model."""

    action: ClassVar[str]
    for_team: ClassVar[bool] = False
    """If true, `run` is called once, and divides the work over `ctx.team` with `run_together`."""

    def usual_deadline_s(self) -> float:
        return 600

    @abstractmethod
    async def run(self, ctx: SkillContext) -> Record:
        """Returns what was achieved, or raises SkillError."""


def game_data_of(info: ValidationInfo) -> GameData:
    """The game data in a pydantic validator's context, for checking names."""
    assert isinstance(info.context, GameData), "make skills with policies.skills.plan.read_task"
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
    mates: Sequence[Bot] = (),
) -> list[Result]:
    """Returns a result per bot, or one for a team skill. Cancel the asyncio task to stop it."""
    limit_ticks = round((deadline_s or skill.usual_deadline_s()) * TICKS_PER_S)
    members, lost, dig_sites = list[SkillContext](), set(), dict[str, Cell]()
    for bot in bots:
        try:
            await bot.observe()
        except HaltedError:
            lost.add(bot.name)
        end = bot.state.tick + limit_ticks
        members.append(
            CaringContext(bot, end, on_progress, commander, mates=mates, dig_sites=dig_sites)
        )

    async def run(ctx: SkillContext) -> Result:
        value = reason = None
        outcome, performers = "stopped", [each.bot for each in ctx.team or [ctx]]
        for bot in performers:
            bot.log_step(skill.action, skill, "started")
        try:
            value, outcome = await skill.run(ctx), "done"
        except SkillError as error:
            reason, outcome = str(error), "failed"
        finally:
            for bot in performers:
                bot.log_step(skill.action, skill, outcome, reason)
        dig_sites.pop(ctx.bot.name, None)
        ticks = max(
            each.bot.state.tick - each.deadline_tick + limit_ticks for each in ctx.team or [ctx]
        )
        return Result(
            action=skill.action,
            bot=ctx.bot.name,
            ok=reason is None,
            reason=reason,
            ticks=ticks,
            value=value,
        )

    if not skill.for_team:
        return await run_together(members, run)
    team = [ctx for ctx in members if ctx.bot.name not in lost] or members
    team[0].team = team
    return [await run(team[0])]
