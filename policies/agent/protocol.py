"""How the agent reaches a language model, a script interpreter and its saved scripts."""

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


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Completion(NamedTuple):
    text: str
    tokens: tuple[int, int] | None
    """Read and written, if the server counts them."""


class Model(Protocol):
    async def complete(
        self, messages: Sequence[Message], schema: Schema | None, max_tokens: int
    ) -> Completion:
        """Raises OrderError once retries are of no more use."""
        ...


class ScriptError(Exception):
    """A script threw, passed a limit, or was sent back. The message is for whoever repairs it."""


class Interpreter(Protocol):
    """One run of one script. Each method runs it up to its next call, which it returns as JSON:
    `{"call": NAME, "given": VALUE}`, or at its end `{"given": RESULT}`. Both raise ScriptError."""

    async def begin(self, code: str, args_json: str, calls: Sequence[str]) -> str: ...

    async def resume(self, answer_json: str) -> str:
        """The answer is `{"value": VALUE}` or `{"error": TEXT}`."""
        ...


class Script(Record):
    format: Literal[1] = 1
    name: ScriptName
    description: Description
    code: str = Field(max_length=MAX_CODE_CHARACTERS)


class Library(Protocol):
    async def scripts(self) -> dict[str, Script]:
        """The most recently saved first."""
        ...

    async def save(self, script: Script) -> None:
        """Raises OSError, with the old script intact."""
        ...
