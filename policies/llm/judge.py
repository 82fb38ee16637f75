"""A model call that judges a script when it stalls, and at its end."""

from typing import Any

from policies.llm import prompts
from policies.llm.interfaces import Message, ScriptError
from policies.llm.model_session import ModelSession
from policies.llm.order import ScriptAttempt
from policies.llm.reply_parsing import ReplyError, find_object, object_schema
from policies.llm.script_summary import ScriptSummary
from policies.protocol import TICKS_PER_S
from policies.skills.primitives import (
    Approach,
    Cell,
    Chase,
    Fight,
    Go,
    Guarded,
    Primitive,
    Travel,
    Wait,
)
from policies.skills.protocol import ActionResult, Bot

STALL_TICKS = 15 * TICKS_PER_S
_KEYS = "working", "isworking", "is_working"
_SCHEMA = object_schema(
    {"reasoning": {"type": "string"}, "working": {"type": "boolean"}}, "reasoning", "working"
)


class Judge:
    def __init__(
        self, bot: Bot, session: ModelSession, purpose: str, attempt: ScriptAttempt
    ) -> None:
        self.summary = ScriptSummary(bot.state)
        self._bot, self._session, self._purpose, self._attempt = bot, session, purpose, attempt
        self._patience_ticks = STALL_TICKS
        """It doubles whenever the judge lets a stalled script go on, as one that waits."""

    @property
    def due_tick(self) -> int:
        return self.summary.progress_tick + self._patience_ticks

    async def check_if_stalled(self) -> None:
        if (tick := self._bot.state.tick) >= self.due_tick:
            idle_s = (tick - self.summary.progress_tick) // TICKS_PER_S
            await self._ask(f"It has got no further for {idle_s} s. Should it go on?")
            self._patience_ticks = 2 * (tick - self.summary.progress_tick)

    async def check_result(self, result: str) -> None:
        await self._ask(f"It has ended, and returned {result}. Did it do its job?")

    async def _ask(self, question: str) -> None:
        case = f"{self._purpose}\n```js\n{self._attempt.code}\n```\n\n{self.summary}\n\n{question}"
        messages = Message("system", prompts.JUDGE), Message("user", case)
        (working, reasoning), _ = await self._session.ask("judge", messages, _SCHEMA, _read)
        self._attempt.verdicts.append(reasoning)
        if not working:
            raise ScriptError(f"the judge sent it back: {reasoning}")


class JudgedBot:
    """Wraps a bot so that the judge hears of each action, and can interrupt a long one."""

    def __init__(self, bot: Bot, judge: Judge) -> None:
        self.actions = 0
        self._bot, self._judge = bot, judge

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bot, name)

    async def act(self, action: Primitive, limit_ticks: int) -> ActionResult:
        self.actions += 1
        dug: list[Cell] = []
        placed: list[Cell] = []
        while True:
            await self._judge.check_if_stalled()
            start = self.state.tick
            slice_ticks = min(limit_ticks, max(1, self._judge.due_tick - start))
            acted = await self._bot.act(action, slice_ticks if _resumable(action) else limit_ticks)
            self._judge.summary.add_action(acted)
            dug, placed, spent = dug + acted.dug, placed + acted.placed, acted.state.tick - start
            limit_ticks -= spent
            if acted.outcome != "late" or limit_ticks <= 0 or not _resumable(action):
                return acted.model_copy(update={"dug": dug, "placed": placed})
            action = _rest_of(action, spent)


def _rest_of(action: Primitive, spent_ticks: int) -> Primitive:
    if isinstance(action, Guarded):
        return action.model_copy(update={"action": _rest_of(action.action, spent_ticks)})
    return Wait(ticks=max(1, action.ticks - spent_ticks)) if isinstance(action, Wait) else action


def _resumable(action: Primitive) -> bool:
    if isinstance(action, Guarded):
        return _resumable(action.action)
    if isinstance(action, Travel):
        return len(action.waypoints) == 1
    return isinstance(action, Go | Approach | Chase | Fight | Wait)


def _read(text: str) -> tuple[bool, str]:
    fields = find_object(text, *_KEYS)
    working = next(fields[key] for key in _KEYS if key in fields)
    if not isinstance(working, bool):
        raise ReplyError('"working" must be true or false')
    return working, str(fields.get("reasoning") or "no reason given")[:1_000]
