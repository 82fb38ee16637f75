"""Plays each order as a task file of its own, and scores it 1 if every one of its checks holds."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import cache, partial

from orchestrator.backends.live_world import WorldSpec
from orchestrator.backends.world_source import WorldSource
from orchestrator.base.errors import PolicyError
from orchestrator.bots.plan_file import perform_plan
from orchestrator.tasks.episode_id import EpisodeId
from orchestrator.tasks.harness import EpisodeContext
from orchestrator.tasks.orders.inspections import INSPECTIONS, Site
from orchestrator.tasks.orders.options import OrdersOptions
from orchestrator.tasks.orders.order_list import BUDGET_S, ORDERS, FinalState
from orchestrator.tasks.orders.solutions import SOLUTIONS
from orchestrator.tasks.orders.task import ORDERS_TASK
from orchestrator.tasks.orders.terrain import orders_source
from orchestrator.tasks.result import Result
from orchestrator.tasks.task import Task
from orchestrator.tasks.task_definition import TaskFile
from orchestrator.tasks.task_files.harness import TaskFileHarness
from orchestrator.tasks.task_files.judge import Judge
from orchestrator.tasks.teams.team import PlayTeam, Team
from orchestrator.wire.bridge import TrailPoint
from orchestrator.wire.judge import Verdict
from policies.llm.script_api import SCRIPT_SKILLS
from policies.llm.world_description import describe
from policies.skills.plan import read_plan, team_names

_ANSWER_CHARACTERS = 2_000


class OrdersHarness(TaskFileHarness):
    options: OrdersOptions  # type: ignore[assignment]

    @property
    def task(self) -> Task:
        return ORDERS_TASK

    def definition_of(self, episode: EpisodeId) -> TaskFile:
        return _definition(self.options.order_of(episode.episode))

    def check(self) -> None:
        """No file defines the orders, so none can have changed."""

    def plays_seeds_terrain(self, episode: EpisodeId) -> bool:
        return ORDERS[self.options.order_of(episode.episode)].generated

    def world_spec(self, source: WorldSource | None, episodes: Sequence[EpisodeId]) -> WorldSpec:
        return super().world_spec(source or orders_source(), episodes)

    def hosted(self, context: EpisodeContext, size: int) -> AbstractAsyncContextManager[PlayTeam]:
        if self.options.spec_of(context.id.policy).kind == "expert":
            return nullcontext(partial(_solve, self.options.order_of(context.id.episode)))
        return super().hosted(context, size)

    async def finish(self, team: Team, judge: Judge, error: PolicyError | None = None) -> Result:
        # In real time the bot's last packet, such as a change of hands, may still be on its way.
        await team.bots[0].catch_up()
        return await super().finish(team, judge, error)

    async def result(
        self, team: Team, verdict: Verdict, trail: list[TrailPoint], error: PolicyError | None
    ) -> Result:
        name, end = self.options.order_of(team.context.id.episode), _final_state(team, verdict)
        passed = all(verdict.at_end) and ORDERS[name].also(end)
        if passed and name in INSPECTIONS:
            assert team.context.world
            # The world may have ticked on after the budget.
            site = Site(team.context.world, team.bots[0].lore, trail)
            passed = verdict.ending != "budget" and await INSPECTIONS[name](site)
        marks = {"order": name, "answer": end.answer[:_ANSWER_CHARACTERS]}
        result = await super().result(team, verdict, trail, error)
        return result.model_copy(update=marks | {"score": int(passed), "success": passed})


@cache
def _definition(name: str) -> TaskFile:
    order = ORDERS[name]
    fields = {key: getattr(order, key) for key in ("kit", "difficulty", "setup", "at_end", "team")}
    world = {"living": True} if order.generated else {"start": (0, 64, 0), "xray": True}
    return TaskFile.model_validate({"goal": order.words, "budget_s": BUDGET_S} | world | fields)


def _final_state(team: Team, verdict: Verdict) -> FinalState:
    assert verdict.last_tick
    [bot, *_], [held, *_] = verdict.bots, verdict.last_tick.held
    answer = team.bots[0].said if team.answer is None else team.answer
    inventories = [each.inventory for each in verdict.bots]
    return FinalState(
        bot.x, bot.z, bot.inventory, held, verdict.last_tick.mobs, answer, inventories
    )


async def _solve(name: str, team: Team) -> None:
    order, bot = ORDERS[name], team.bots[0]
    for each in team.bots:
        each.join_team(team.bots, team.context.log)
    if name in SOLUTIONS:
        await SOLUTIONS[name](bot)
    plan = read_plan({"tasks": [*order.solution]}, bot.lore, SCRIPT_SKILLS, team_names(order.team))
    await perform_plan(plan, team.bots)
    if order.asks_for_view:
        team.answer = await describe([bot])
    if order.asks_count_of:
        team.answer = str(bot.state.inventory.get(order.asks_count_of, 0))
