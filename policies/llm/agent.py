"""The language-model agent's loop: ask for a plan, run its steps, report what happened, repeat."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import partial

from policies.llm import prompts
from policies.llm.brief import brief_json
from policies.llm.deps import AgentDeps, LlmSkill, OrderContext
from policies.llm.interfaces import Message, OrderError
from policies.llm.interruptions import InterruptionError, Interruptions
from policies.llm.model_session import ModelSession
from policies.llm.order import Order, StepRecord
from policies.llm.reply_parsing import Decision, decision_schema, read_decision
from policies.llm.script_api import EVERY_CALL, PLAN_SKILLS, QUERIES
from policies.llm.script_skills import DescribeScript, RunScript, WriteScript
from policies.llm.subgoals import revise_subgoals, update_subgoals
from policies.llm.world_description import describe
from policies.skills.plan import PlanStep, SkillTable
from policies.skills.plan_schedule import run_steps
from policies.skills.primitives import format_cell
from policies.skills.protocol import Bot
from policies.skills.skill import Result, perform

ACTIONS = PLAN_SKILLS | {kind.action: kind for kind in (WriteScript, RunScript, DescribeScript)}
"""What a plan may name, unless the model's actions are limited."""
EVERY_ACTION = {name: kind for name, kind in (ACTIONS | EVERY_CALL).items() if name not in QUERIES}
"""What the model's actions may be limited to."""
_RUNS_SCRIPT = WriteScript.action, RunScript.action
_REMEMBERED_ORDERS = 5
_REMEMBERED_ROUNDS = 12
_REASON_CHARACTERS = 600

Outcome = tuple[str, str | None]
"""An order's reply, and its error if it failed."""


class LlmAgent:
    """Runs one order at a time, for one bot or a team."""

    def __init__(
        self, team: Sequence[Bot], deps: AgentDeps, interruptions: Interruptions | None = None
    ) -> None:
        self.team, self._deps = team, deps
        self.interruptions = interruptions or Interruptions()

    async def carry_out(self, order: Order, earlier: Sequence[Order] = ()) -> OrderError | None:
        """Writes the progress and outcome into `order`, and returns what cut it short, if anything
        did. Cancel the asyncio task to stop it."""
        session = ModelSession(self._deps.model, self._deps.budget, order, self._deps.on_call)
        conversation = _Conversation(self.team, OrderContext(self._deps, session), earlier)
        try:
            outcome = None
            while not outcome:
                try:
                    async with self.interruptions.listening():
                        outcome = await conversation.run_round()
                except InterruptionError as interruption:
                    outcome = None
                    conversation.take_interruption(str(interruption))
            self._close(order, *outcome)
        except OrderError as error:
            self._close(order, "", str(error))
            return error
        except BaseException as error:
            stopped = isinstance(error, asyncio.CancelledError)
            self._close(
                order, "", "the order was stopped" if stopped else str(error) or repr(error)
            )
            raise
        return None

    def _close(self, order: Order, reply: str, error: str | None) -> None:
        if order.ok is None:
            order.inventory = sum((Counter(bot.state.inventory) for bot in self.team), Counter())
            order.end(reply, error)


class _Conversation:
    """The conversation with the model that plans one order."""

    def __init__(
        self, team: Sequence[Bot], order_ctx: OrderContext, earlier: Sequence[Order]
    ) -> None:
        self._team, self._order_ctx, self._order = team, order_ctx, order_ctx.session.order
        self._names = [bot.name for bot in team]
        self._earlier = "".join(
            f"Earlier order: {each.words}\nYour reply: {each.reply}\n"
            for each in earlier[-_REMEMBERED_ORDERS:]
        )
        self._rounds: list[tuple[str, list[StepRecord], list[str]]] = []
        """Per round: the model's reply, the steps that it planned, and any other feedback."""
        self._warned = False
        self._remarks_read = 0
        self._actions = _plan_actions(order_ctx.deps.skills)

    def take_interruption(self, text: str) -> None:
        self._order.note(text)
        if self._rounds:
            _, records, feedback = self._rounds[-1]
            feedback.append(text)
            if any(each.state == "stopped" and each.action in _RUNS_SCRIPT for each in records):
                feedback.append(prompts.AFTER_A_SCRIPT)
            if self._order.subgoals and len(self._order.remarks) > self._remarks_read:
                feedback.append(prompts.MAY_DROP_CHECKS)

    async def run_round(self) -> Outcome | None:
        order, messages = self._order, await self._messages()
        read = partial(
            read_decision, game=self._team[0].lore, skills=self._actions, bots=self._names
        )
        decision, said = await self._order_ctx.session.ask(
            "plan", messages, decision_schema(self._actions, self._names), read
        )
        order.reasoning, order.plan = decision.plan.reasoning, decision.plan.plan
        # Only the user's change of mind frees the model from its checks.
        may_drop, self._remarks_read = len(order.remarks) > self._remarks_read, len(order.remarks)
        if decision.subgoals is not None:
            order.subgoals = revise_subgoals(order.subgoals, decision.subgoals, may_drop=may_drop)
        await update_subgoals(order.subgoals, self._team)
        records = [self._record_of(step) for step in decision.plan.steps]
        order.tasks += records
        self._rounds.append((said, records, []))
        if records:
            order.note(f"plan: {order.plan}")
            if not (await self._act(decision.plan.steps, records) and decision.last):
                return None
        return self._conclude(decision)

    async def _messages(self) -> list[Message]:
        """Only the last message describes the world, so a long order's prompts stay short."""
        order, now = self._order, await describe(self._team)
        self._check_alive()
        order.began_at = order.began_at or self._team[0].state.cell
        now = f"{now}\nThe order began at {format_cell(order.began_at)}."
        if circumstances := self._order_ctx.deps.circumstances:
            now = f"{now}\n{await circumstances()}"
        await update_subgoals(order.subgoals, self._team)
        scripts = (await self._order_ctx.deps.library.scripts()).values()
        sender = f" from the player {order.commander}" if order.commander else ""
        system_prompt = prompts.planner(self._actions, scripts, order.full_text, self._names)
        opening = f"{self._earlier}Order{sender}: {order.full_text}"
        messages = [Message("system", system_prompt), Message("user", opening)]
        for number, (said, records, feedback) in enumerate(self._rounds, -len(self._rounds)):
            lines = [f"- {record}: {record.state}. {record.outcome}".strip() for record in records]
            messages += (
                Message(
                    "assistant", said if number >= -_REMEMBERED_ROUNDS else "(an earlier plan)"
                ),
                Message("user", "\n".join(["What happened:", *lines, *feedback])),
            )
        last = messages.pop().content
        return [*messages, Message("user", f"{prompts.progress(order.subgoals)}{now}\n\n{last}")]

    async def _act(self, steps: Sequence[PlanStep], records: Sequence[StepRecord]) -> bool:
        async def run(index: int, bots: Sequence[Bot]) -> bool:
            await self._perform(steps[index], records[index], bots)
            self._check_alive()
            await update_subgoals(self._order.subgoals, self._team)
            return records[index].state == "done"

        try:
            return await run_steps(steps, self._team, run)
        finally:
            for record in records:
                if record.state in ("waiting", "running"):
                    record.state = "skipped" if record.state == "waiting" else "stopped"

    async def _perform(self, step: PlanStep, record: StepRecord, bots: Sequence[Bot]) -> None:
        order, skill = self._order, step.skill
        if isinstance(skill, LlmSkill):
            skill, bots = skill.bind(self._order_ctx), bots[:1] if skill.leader_only else bots
        record.state, start_tick = "running", bots[0].state.tick
        try:
            if skill.for_team and (join := self._order_ctx.deps.join_team_step):
                results = [await join(step)]
            else:
                results = await perform(
                    skill,
                    bots,
                    deadline_s=step.deadline_s,
                    on_progress=lambda progress: order.note(progress.text),
                    commander=order.commander,
                    mates=self._team,
                )
        except asyncio.CancelledError:
            record.ticks = bots[0].state.tick - start_tick
            raise
        record.ticks = max(result.ticks for result in results)
        record.state = "done" if all(result.ok for result in results) else "failed"
        record.outcome = _outcome_of(results)
        order.note(f"{record}: {record.state} {record.outcome}")

    def _record_of(self, step: PlanStep) -> StepRecord:
        parameters = step.skill.model_dump(mode="json", exclude_unset=True)
        bot = None if step.bot is None else self._names[step.bot]
        return StepRecord(action=step.skill.action, parameters=parameters, bot=bot)

    def _conclude(self, decision: Decision) -> Outcome | None:
        """Success is judged by the world and the last steps, whatever the model claims."""
        order = self._order
        unmet = ", ".join(each.goal for each in order.subgoals if each.check and not each.done)
        if unmet and not (decision.gave_up or self._warned):
            self._warned = True
            self._rounds[-1][2].append(
                f"The world shows that these are not reached: {unmet}. Go on, or give up."
            )
            return None
        last: list[StepRecord] = []
        for _, records, _ in reversed(self._rounds):
            last += records
            if any(each.action != "say" and each.state != "skipped" for each in records):
                break
        faults = [f"{each} failed: {each.outcome}" for each in last if each.state == "failed"]
        faults += [f"not reached: {unmet}"] * bool(unmet)
        faults += ["the model gave up"] * decision.gave_up
        return (decision.reply, faults[0] if faults else None)

    def _check_alive(self) -> None:
        if all(bot.state.health <= 0 for bot in self._team):
            raise OrderError("the bots died" if len(self._team) > 1 else "the bot died")


def _plan_actions(allowed: frozenset[str] | None) -> SkillTable:
    if allowed is None:
        return ACTIONS
    return {name: kind for name, kind in EVERY_ACTION.items() if name in allowed}


def _outcome_of(results: Sequence[Result]) -> str:
    """The reasons of the bots that failed, or else their values as JSON."""
    several = len(results) > 1
    if reasons := [f"{r.bot}: " * several + r.reason for r in results if r.reason is not None]:
        return "; ".join(reasons)[:_REASON_CHARACTERS]
    values = {r.bot: r.value.model_dump(mode="json") for r in results if r.value}
    text = brief_json(values if several else next(iter(values.values()), {}))
    return "" if text == "{}" else text
