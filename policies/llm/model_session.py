"""One order's calls to the model, with a budget, and retries after an unusable reply."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from policies.llm.interfaces import (
    BudgetSpentError,
    Completion,
    Message,
    Model,
    Schema,
    ServerError,
    UnusableRepliesError,
)
from policies.llm.order import ModelCall, Order, Purpose
from policies.llm.reply_parsing import ReplyError

T = TypeVar("T")
MAX_BAD_REPLIES = 4
_CUT_OFF = "it was cut off at its limit of tokens; think and write less"
_CHARACTERS_PER_TOKEN = 3
"""Estimate for a server that counts no tokens. JSON and names need more tokens than prose."""
_KEPT_CHARACTERS = 4_000


class Budget(NamedTuple):
    calls: int
    tokens: int


@dataclass
class ModelSession:
    model: Model
    budget: Budget
    order: Order
    on_call: Callable[[ModelCall], None]
    """Is given each call once it has ended, in whatever way."""

    async def ask(
        self,
        purpose: Purpose,
        messages: Sequence[Message],
        schema: Schema | None,
        read: Callable[[str], T],
    ) -> tuple[T, str]:
        """Ask until `read` accepts a reply. Returns the parsed value and the reply's text."""
        was_cut_off = False
        for _ in range(MAX_BAD_REPLIES):
            call, tokens_left = self._begin(purpose, messages)
            try:
                text, _, cut_off_at = await self._complete(call, messages, schema, tokens_left)
                if cut_off_at:  # A draft or half a script may still be valid.
                    raise ReplyError(_CUT_OFF)
                return read(text), text
            except ReplyError as error:
                call.fault = _CUT_OFF if cut_off_at else str(error)[:_KEPT_CHARACTERS]
                if cut_off_at and was_cut_off:
                    raise BudgetSpentError(
                        f"two replies were cut off at {cut_off_at:,} tokens, which count hidden "
                        "reasoning; raise --llm-reply-tokens"
                    ) from None
                was_cut_off = was_cut_off or bool(cut_off_at)
                self.order.note(f"sent a reply back: {call.fault}")
                complaint = f"That reply was not used: {call.fault}. Send it again, corrected."
                answer = Message("assistant", call.reply or "(nothing)")
                messages = [*messages, answer, Message("user", complaint)]
            finally:
                self.on_call(call)
        raise UnusableRepliesError(
            f"the model gave {MAX_BAD_REPLIES} unusable replies in a row, the last because "
            f"{call.fault}; try a larger model"
        )

    def _begin(self, purpose: Purpose, messages: Sequence[Message]) -> tuple[ModelCall, int]:
        """Record a new call if the budget allows it. Also returns the tokens left for its reply."""
        order, (calls, tokens) = self.order, self.budget
        guess = sum(len(message.content) for message in messages) // _CHARACTERS_PER_TOKEN
        if len(order.calls) >= calls:
            raise BudgetSpentError(f"the budget of {calls:,} calls is spent; raise --max-calls")
        if (left := tokens - order.tokens - guess) <= 0:
            raise BudgetSpentError(f"the budget of {tokens:,} tokens is spent; raise --max-tokens")
        # If the call is cancelled, the server has read its prompt all the same.
        order.calls.append(call := ModelCall(purpose=purpose, prompt_tokens=guess))
        return call, left

    async def _complete(
        self, call: ModelCall, messages: Sequence[Message], schema: Schema | None, max_tokens: int
    ) -> Completion:
        started = time.monotonic()
        try:
            completion = await self.model.complete(messages, schema, max_tokens)
        except ServerError as error:
            call.prompt_tokens, call.fault = 0, str(error)
            raise
        except asyncio.CancelledError:
            call.fault = "it was stopped before the reply came"
            raise
        finally:
            call.seconds = round(time.monotonic() - started, 3)
        text, tokens, _ = completion
        call.reply = text[:_KEPT_CHARACTERS]
        guessed = call.prompt_tokens, len(text) // _CHARACTERS_PER_TOKEN
        call.prompt_tokens, call.completion_tokens = tokens or guessed
        return completion
