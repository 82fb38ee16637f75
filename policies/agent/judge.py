"""The judge, who looks at a running script every 15 s of game time, and once more at its end."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager

from policies.agent import prompts
from policies.agent.counsel import Counsel
from policies.agent.order import Attempt
from policies.agent.protocol import Message, ScriptError
from policies.agent.replies import ReplyError, find_object, object_schema
from policies.agent.situation import describe
from policies.protocol import TICKS_PER_S
from policies.skills.primitives import Approach, Cell, Chase, Fight, Go, Primitive, Travel, Wait
from policies.skills.protocol import Acted, Bot, Box, Entity, Found, State

EVERY_TICKS = 15 * TICKS_PER_S
_KEYS = "working", "isworking", "is_working"
_SCHEMA = object_schema(
    {"reasoning": {"type": "string"}, "working": {"type": "boolean"}}, "reasoning", "working"
)


class Judge:
    def __init__(self, bot: Bot, counsel: Counsel, purpose: str, attempt: Attempt) -> None:
        self.log: deque[str] = deque(maxlen=30)
        """The script's latest calls."""
        self._bot, self._counsel, self._purpose, self._attempt = bot, counsel, purpose, attempt

    async def begin(self) -> None:
        self._first = self._last = await describe(self._bot)
        self.due_tick = self._bot.state.tick + EVERY_TICKS

    async def look_if_due(self) -> None:
        if self._bot.state.tick >= self.due_tick:
            question = "It is still running, and 15 s lie between. Is it making progress?"
            await self._rule(self._last, question)

    async def look_at_end(self, result: str) -> None:
        await self._rule(self._first, f"It has ended, and returned {result}. Did it do its job?")

    async def _rule(self, before: str, question: str) -> None:
        self._last = await describe(self._bot)
        calls = "\n".join(self.log) or "none"
        case = (
            f"{self._purpose}\n```js\n{self._attempt.code}\n```\n\nIts latest calls:\n{calls}\n\n"
            f"Before:\n{before}\n\nNow:\n{self._last}\n\n{question}"
        )
        messages = Message("system", prompts.JUDGE), Message("user", case)
        (working, reasoning), _ = await self._counsel.ask("judge", messages, _SCHEMA, _read)
        self._attempt.verdicts.append(reasoning)
        if not working:
            raise ScriptError(f"the judge sent it back: {reasoning}")
        self.due_tick = (await self._bot.observe()).tick + EVERY_TICKS


class JudgedBot:
    """A bot that stops for the judge, even in the middle of a long walk or wait."""

    def __init__(self, bot: Bot, judge: Judge) -> None:
        self.name, self.lore = bot.name, bot.lore
        self.actions = 0
        self._bot, self._judge = bot, judge

    @property
    def state(self) -> State:
        return self._bot.state

    async def act(self, action: Primitive, limit_ticks: int) -> Acted:
        self.actions += 1
        dug: list[Cell] = []
        placed: list[Cell] = []
        while True:
            await self._judge.look_if_due()
            start = self.state.tick
            stint = min(limit_ticks, self._judge.due_tick - start)
            acted = await self._bot.act(action, stint if _resumable(action) else limit_ticks)
            dug, placed, spent = dug + acted.dug, placed + acted.placed, acted.state.tick - start
            limit_ticks -= spent
            if acted.outcome != "late" or limit_ticks <= 0 or not _resumable(action):
                return acted.model_copy(update={"dug": dug, "placed": placed})
            if isinstance(action, Wait):
                action = Wait(ticks=max(1, action.ticks - spent))

    @property
    def store(self) -> Mapping[str, int]:
        return self._bot.store

    async def restock(self, changes: Mapping[str, int]) -> None:
        await self._bot.restock(changes)

    def attention(self) -> AbstractAsyncContextManager[None]:
        return self._bot.attention()

    async def observe(self) -> State:
        return await self._bot.observe()

    async def blocks(self, cells: Sequence[Cell]) -> list[str | None]:
        return await self._bot.blocks(cells)

    async def box(self, low: Cell, size: Cell) -> Box:
        return await self._bot.box(low, size)

    async def find_blocks(self, names: Collection[str], radius: int, limit: int) -> list[Found]:
        return await self._bot.find_blocks(names, radius, limit)

    async def entities(self, radius: float) -> list[Entity]:
        return await self._bot.entities(radius)


def _resumable(action: Primitive) -> bool:
    if isinstance(action, Travel):
        return len(action.waypoints) == 1
    return isinstance(action, Go | Approach | Chase | Fight | Wait)


def _read(text: str) -> tuple[bool, str]:
    fields = find_object(text, *_KEYS)
    working = next(fields[key] for key in _KEYS if key in fields)
    if not isinstance(working, bool):
        raise ReplyError('"working" must be true or false')
    return working, str(fields.get("reasoning") or "no reason given")[:1_000]
