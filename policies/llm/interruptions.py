"""Messages from the user that interrupt the agent's current work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from policies.llm.order import Order

_MAX_PENDING = 20


class InterruptionError(Exception):
    """The user interrupted. The message holds everything that they said."""


class Interruptions:
    def __init__(self) -> None:
        self._pending: list[str] = []
        self._scope: asyncio.Timeout | None = None
        self._control = asyncio.Lock()

    def add_remark(self, order: Order, words: str) -> None:
        """The steps under way stop, and the model plans again."""
        order.remarks.append(words)
        self._add(f"The user interrupts: {words}")

    def clear(self) -> None:
        self._pending = []

    @asynccontextmanager
    async def pausing(self, why: str) -> AsyncIterator[None]:
        """Keep the agent from the bot. If it was at work, it is told why, and plans again."""
        if self._scope:
            self._add(why)
        async with self._control:
            yield

    def _add(self, text: str) -> None:
        self._pending = [*self._pending, text][-_MAX_PENDING:]
        if self._scope and not self._scope.expired():
            self._scope.reschedule(0)

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        """Raises InterruptionError when a message arrives, or is pending at entry or exit."""
        try:
            async with self._control, asyncio.timeout(None) as scope:
                self._raise_if_pending()
                self._scope = scope
                try:
                    yield
                finally:
                    self._scope = None
        except TimeoutError:
            if not scope.expired():
                raise
        self._raise_if_pending()

    def _raise_if_pending(self) -> None:
        if self._pending:
            said, self._pending = self._pending, []
            raise InterruptionError(" ".join(said))
