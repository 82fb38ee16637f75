"""Reason, act, observe: the loop that carries out an order."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from functools import partial

from policies.agent import prompts
from policies.agent.calls import DEEDS
from policies.agent.counsel import Counsel
from policies.agent.mind import Means, Mind, MindfulSkill
from policies.agent.order import Order, Step
from policies.agent.protocol import Message, OrderError
from policies.agent.remarks import RemarkError, Remarks
from policies.agent.replies import Decision, decision_schema, read_decision
from policies.agent.scripting import DescribeScript, RunScript, WriteScript
from policies.agent.situation import describe
from policies.agent.subgoals import review, revise
from policies.skills.plan import Task
from policies.skills.protocol import Bot
from policies.skills.skill import perform

ACTIONS = DEEDS | {kind.action: kind for kind in (WriteScript, RunScript, DescribeScript)}
_REMEMBERED_ORDERS = 5
_REMEMBERED_ROUNDS = 12
_OUTCOME_CHARACTERS = 600

Outcome = tuple[str, str | None]
"""The reply, and the error if there is one."""


class Agent:
    """One order at a time. The model sees through the first bot, and all of them take each task."""

    def __init__(self, team: Sequence[Bot], means: Means) -> None:
        self.team, self._means = team, means
        self._earlier: deque[str] = deque(maxlen=_REMEMBERED_ORDERS)
        self._hands = asyncio.Lock()
        self._remarks = Remarks()

    async def carry_out(self, order: Order) -> None:
        """The order holds its progress and its outcome. Cancel the task to stop it."""
        mind = Mind(
            self._means, Counsel(self._means.model, self._means.budget, order), self._remarks
        )
        errand = _Errand(self.team, mind, "".join(self._earlier))
        # In a team, a bot that has done its share must not hold the world for the others.
        attention = self.team[0].attention() if len(self.team) == 1 else nullcontext()
        try:
            async with attention:
                outcome = None
                while not outcome:
                    try:
                        async with self._hands, self._remarks.listening():
                            outcome = await errand.go_round()
                    except RemarkError as remark:
                        outcome = None
                        errand.hear(str(remark))
                self._close(order, *outcome)
        except OrderError as error:
            self._close(order, "", str(error))
        except BaseException as error:
            stopped = isinstance(error, asyncio.CancelledError)
            self._close(
                order, "", "the order was stopped" if stopped else str(error) or repr(error)
            )
            raise

    def interrupt(self, words: str) -> None:
        """A running script is rewritten. Any other task stops, and the planner decides again."""
        self._remarks.add(f"The user interrupts: {words}")

    @asynccontextmanager
    async def handed_over(self) -> AsyncIterator[None]:
        """Inside, the agent leaves the bot alone. Afterwards it takes its order up again."""
        if self._hands.locked():
            self._remarks.add("A person steered the bot for a while.", to_planner=True)
        async with self._hands:
            yield

    def _close(self, order: Order, reply: str, error: str | None) -> None:
        if order.ok is None:
            order.inventory = sum((Counter(bot.state.inventory) for bot in self.team), Counter())
            order.end(reply, error)
            self._earlier.append(f"Earlier order: {order.words}\nYour reply: {order.reply}\n")
            self._remarks = Remarks()


class _Errand:
    """One order's conversation with the planner."""

    def __init__(self, team: Sequence[Bot], mind: Mind, earlier: str) -> None:
        self._team, self._bot, self._mind = team, team[0], mind
        self._order, self._earlier = mind.counsel.order, earlier
        self._rounds: list[tuple[str, list[Step], list[str]]] = []
        """What the model said, the tasks that came of it, and what else it then heard."""
        self._warned = False

    def hear(self, remark: str) -> None:
        self._order.note(remark)
        if self._rounds:
            self._rounds[-1][2].append(remark)
        else:
            self._order.remarks.append(remark)

    async def go_round(self) -> Outcome | None:
        order = self._order
        messages = await self._messages()
        read = partial(read_decision, lore=self._bot.lore, skills=ACTIONS)
        decision, said = await self._mind.counsel.ask(
            "plan", messages, decision_schema(ACTIONS), read
        )
        order.reasoning, order.plan = decision.plan.reasoning, decision.plan.plan
        if decision.subgoals:
            order.subgoals = revise(order.subgoals, decision.subgoals)
        await review(order.subgoals, self._bot)
        steps = [_step(task) for task in decision.plan.tasks]
        order.tasks += steps
        self._rounds.append((said, steps, []))
        if not steps:
            return self._conclude(decision)
        order.note(f"plan: {order.plan}")
        await self._act(decision.plan.tasks, steps)
        return None

    async def _messages(self) -> list[Message]:
        """Only the last one describes the world, so a long order's prompts stay short."""
        order, now = self._order, await describe(self._bot)
        self._check_alive()
        await review(order.subgoals, self._bot)
        scripts = (await self._mind.means.library.scripts()).values()
        giver = f" from the player {order.commander}" if order.commander else ""
        team = f"You lead {len(self._team)} bots, and each takes every task.\n"
        opening = f"{team * (len(self._team) > 1)}{self._earlier}Order{giver}: {order.in_full}"
        briefing = prompts.planner(ACTIONS, scripts, order.in_full)
        messages = [Message("system", briefing), Message("user", opening)]
        for number, (said, steps, heard) in enumerate(self._rounds, -len(self._rounds)):
            lines = [f"- {step}: {step.state}. {step.outcome}".strip() for step in steps]
            messages += (
                Message(
                    "assistant", said if number >= -_REMEMBERED_ROUNDS else "(an earlier plan)"
                ),
                Message("user", "\n".join(["What happened:", *lines, *heard])),
            )
        last = messages.pop().content
        return [*messages, Message("user", f"{prompts.progress(order.subgoals)}{now}\n\n{last}")]

    async def _act(self, tasks: Sequence[Task], steps: Sequence[Step]) -> None:
        try:
            for task, step in zip(tasks, steps, strict=True):
                await self._perform(task, step)
                self._check_alive()
                await review(self._order.subgoals, self._bot)
                if step.state == "failed":
                    break
        finally:
            for step in steps:
                if step.state in ("waiting", "running"):
                    step.state = "skipped" if step.state == "waiting" else "stopped"

    async def _perform(self, task: Task, step: Step) -> None:
        order, skill, bots = self._order, task.skill, self._team
        if isinstance(skill, MindfulSkill):
            skill, bots = skill.having(self._mind), bots[:1] if skill.alone else bots
        step.state = "running"
        results = await perform(
            skill,
            bots,
            deadline_s=task.deadline_s,
            on_progress=lambda progress: order.note(progress.text),
            commander=order.commander,
        )
        reasons = [result.reason for result in results if result.reason is not None]
        values = [r.value.model_dump_json(exclude_none=True) for r in results if r.value]
        step.state = "failed" if reasons else "done"
        step.outcome = "; ".join(reasons or values).replace("{}", "")[:_OUTCOME_CHARACTERS]
        order.note(f"{step}: {step.state} {step.outcome}")

    def _conclude(self, decision: Decision) -> Outcome | None:
        """Success is what the world and the last tasks show, whatever the model claims."""
        order = self._order
        unmet = ", ".join(each.goal for each in order.subgoals if each.check and not each.done)
        if unmet and not (decision.gave_up or self._warned):
            self._warned = True
            self.hear(f"The world shows that these are not reached: {unmet}. Go on, or give up.")
            return None
        last = next((steps for _, steps, _ in reversed(self._rounds) if steps), [])
        deeds = [step for step in order.tasks if step.action != "say" and step.state != "skipped"]
        faults = [f"{s} failed: {s.outcome}" for s in (*deeds[-1:], *last) if s.state == "failed"]
        faults += [f"not reached: {unmet}"] * bool(unmet)
        faults += ["the model gave up"] * decision.gave_up
        return (decision.reply, faults[0] if faults else None)

    def _check_alive(self) -> None:
        if self._bot.state.health <= 0:
            raise OrderError("the bot died")


def _step(task: Task) -> Step:
    parameters = task.skill.model_dump(mode="json", exclude_unset=True)
    return Step(action=task.skill.action, parameters=parameters)
