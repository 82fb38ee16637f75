"""What a user says while the bot is at work, which cuts that work short."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_KEPT = 20


class RemarkError(Exception):
    """The message is all that was said."""


class Remarks:
    def __init__(self) -> None:
        self._said: list[str] = []
        self._scopes: list[asyncio.Timeout] = []

    def add(self, text: str, *, to_planner: bool = False) -> None:
        """The innermost listener takes it, which is the writer of a script if one is running."""
        self._said = [*self._said, text][-_KEPT:]
        if self._scopes and not (scope := self._scopes[0 if to_planner else -1]).expired():
            scope.reschedule(0)

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        """Raises RemarkError as soon as something is said, and at either end if it already was."""
        self._raise_if_said()
        try:
            async with asyncio.timeout(None) as scope:
                self._scopes.append(scope)
                try:
                    yield
                finally:
                    self._scopes.pop()
        except TimeoutError:
            if not scope.expired():
                raise
        self._raise_if_said()

    def _raise_if_said(self) -> None:
        if self._said:
            said, self._said = self._said, []
            raise RemarkError(" ".join(said))
