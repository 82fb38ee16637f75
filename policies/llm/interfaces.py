"""The interfaces to a language model, a script interpreter and the library of saved scripts."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from pydantic import Field

from policies.skills.primitives import Record

MAX_CODE_CHARACTERS = 20_000
Schema = dict[str, Any]
ScriptName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,47}$")]
Description = Annotated[str, Field(min_length=1, max_length=500)]


class OrderError(Exception):
    """The order cannot go on. The message says what happened and what to do next."""


class ServerError(OrderError):
    """The model's server failed, which says nothing about the model."""

    def __init__(self, message: str, *, may_pass: bool) -> None:
        super().__init__(message)
        self.may_pass = may_pass
        """Whether the same request may succeed later, as after a 429."""


class BudgetSpentError(OrderError):
    """The order's calls or tokens are used up."""


class UnusableRepliesError(OrderError):
    """The model gave too many replies in a row that could not be used."""


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Completion(NamedTuple):
    text: str
    tokens: tuple[int, int] | None
    """Prompt and completion tokens, if the server counts them."""
    cut_off_at: int | None = None
    """The limit of tokens that the reply ran into, if it did."""


class Model(Protocol):
    async def complete(
        self, messages: Sequence[Message], schema: Schema | None, max_tokens: int
    ) -> Completion:
        """Raises ServerError when its retries have failed."""
        ...


class ScriptError(Exception):
    """A script threw, exceeded a limit, or was rejected by the judge. The model reads why."""


class Interpreter(Protocol):
    """One run of one script. Each method runs the script up to its next call, and returns JSON:
    `{"call": NAME, "given": VALUE}`, or at the end `{"given": RESULT}`. Both raise ScriptError.

    The bot's tick is the script's clock, and the first one seeds its random numbers."""

    async def begin(self, code: str, args_json: str, calls: Sequence[str], tick: int) -> str: ...

    async def resume(self, answer_json: str, tick: int) -> str:
        """The answer is `{"value": VALUE}` or `{"error": TEXT}`."""
        ...


class Script(Record):
    format: Literal[1] = 1
    name: ScriptName
    description: Description
    code: str = Field(max_length=MAX_CODE_CHARACTERS)


class Library(Protocol):
    async def scripts(self) -> dict[str, Script]:
        """The saved scripts by name, newest first."""
        ...

    async def save(self, script: Script) -> None:
        """If it raises OSError, the old script is intact."""
        ...
