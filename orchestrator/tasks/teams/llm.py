"""Hosts the built-in `llm`: a language-model agent for each bot, whose order is the task's goal."""

import dataclasses
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from orchestrator.base.errors import LostError, PolicyError, UserError
from orchestrator.fleet import Fleet
from orchestrator.inputs.llm_parameters import model_options_of, skill_names
from orchestrator.inputs.options import suggest
from orchestrator.tasks.harness import EpisodeContext
from orchestrator.tasks.llm_host.deps import open_agent_deps, open_model
from orchestrator.tasks.llm_host.library import MemoryLibrary
from orchestrator.tasks.options import TaskOptions
from orchestrator.tasks.teams.team import PlayTeam, Team
from orchestrator.tasks.teams.team_steps import TeamSteps
from orchestrator.tasks.teams.turns import play_each
from policies.llm.agent import EVERY_ACTION, LlmAgent
from policies.llm.deps import AgentDeps
from policies.llm.interfaces import BudgetSpentError, OrderError, ServerError, UnusableRepliesError
from policies.llm.order import ModelCall, Order
from policies.llm.script_api import QUERIES
from policies.settings import TICKS_PER_S

_CHAT_LINES = 30
_BUILDING_TOGETHER = (
    "build waits until each team mate has asked for a build too, or has stopped playing. "
    "Those who asked for the same one share the work."
)


async def check_llm(fleet: Fleet, options: TaskOptions, label: str) -> None:
    """Refuse unknown actions, and a server or a key that does not work."""
    parameters = options.spec_of(label).parameters
    names = skill_names(parameters)
    for name in names:
        if name not in EVERY_ACTION and name not in QUERIES:
            raise UserError(f"{label}: no action is {name[:60]!r}; {suggest(name, EVERY_ACTION)}")
    if names and QUERIES.issuperset(names):
        raise UserError(f"{label}: skills names no action; choose from {', '.join(EVERY_ACTION)}")
    try:
        async with open_model(model_options_of(parameters)) as model:
            await model.check()
    except ServerError as error:
        raise UserError(f"{label}: {error}") from None


@asynccontextmanager
async def hosted_llm(
    context: EpisodeContext, options: TaskOptions, _size: int
) -> AsyncIterator[PlayTeam]:
    assert context.world
    parameters = options.spec_of(context.id.policy).parameters
    async with open_agent_deps(context.world.fleet, model_options_of(parameters)) as deps:
        limited = dataclasses.replace(deps, skills=frozenset(skill_names(parameters)) or None)
        yield partial(_play, limited)


async def _play(deps: AgentDeps, team: Team) -> None:
    steps = None if team.options.one_planner else TeamSteps(team.bots)
    players = [_Player(team, n, deps, steps) for n in range(len(team.bots) if steps else 1)]
    try:
        await (play_each(team, lambda n: players[n].play()) if steps else players[0].play())
    finally:
        first = players[0].order
        team.answer = first.reply if first.ok else ""
        team.tokens = sum(player.order.tokens for player in players)
        team.figures["calls"] = sum(len(player.order.calls) for player in players)
        team.figures["out_of_budget"] = int(
            any(isinstance(player.cut_short, BudgetSpentError) for player in players)
        )
    # Only now, so that one bot's nonsense does not stop its team mates.
    for player in players:
        if isinstance(player.cut_short, UnusableRepliesError):
            raise PolicyError(str(player.cut_short))


class _Player:
    """One bot's agent, with its own conversation, limits and library of scripts. Without `steps`
    it leads the whole team."""

    def __init__(self, team: Team, index: int, deps: AgentDeps, steps: TeamSteps | None) -> None:
        self.order = Order(words=team.goal)
        self.cut_short: OrderError | None = None
        self._team, self._index, self._steps = team, index, steps
        self._bot = bot = team.bots[index]
        self._led = [bot] if steps else team.bots
        self._log = team.context.log.bind(bot=index)
        self._end_tick = bot.state.tick + team.options.budget_ticks
        self._deps = dataclasses.replace(
            deps,
            library=MemoryLibrary(),
            on_call=self._log_call,
            circumstances=self._circumstances,
            join_team_step=partial(steps.join, index) if steps else None,
        )

    async def play(self) -> None:
        try:
            self.cut_short = await LlmAgent(self._led, self._deps).carry_out(self.order)
        finally:
            record = self.order.model_dump(mode="json", exclude={"calls"})
            self._log.debug("order_record", order=record)
        if isinstance(error := self.cut_short, BudgetSpentError):
            self._log.warning("model_budget_spent", reason=str(error))
        elif isinstance(error, ServerError):
            # Once a call has been answered, the URL and the key are known to be right.
            if error.may_pass or len(self.order.calls) > 1:
                raise LostError(f"the model's server failed: {error}")
            raise UserError(f"{self._team.context.id.policy}: {error}")
        if self._steps:
            await self._steps.leave(self._index)

    def _log_call(self, call: ModelCall) -> None:
        self._log.info("model_call", **call.model_dump())

    async def _circumstances(self) -> str:
        bot = self._bot
        left_s = max(0, self._end_tick - bot.state.tick) // TICKS_PER_S
        lines = [f"Game time left: {left_s} s. You stop playing when you end the order."]
        if mates := [other.name for other in self._team.bots if other not in self._led]:
            chat = [f"{line.player}: {line.text}" for line in bot.heard[-_CHAT_LINES:]]
            if "build" in (self._deps.skills or EVERY_ACTION):
                lines.append(_BUILDING_TOGETHER)
            lines += [
                f"You are {bot.name}. Your team mates have the same order, and decide for "
                f"themselves: {', '.join(mates)}.",
                "What they have said:" if chat else "They have said nothing.",
                *chat,
            ]
        return "\n".join(lines)
