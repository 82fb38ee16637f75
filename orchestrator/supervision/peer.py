"""A child that speaks the wire protocol, and the heartbeat that finds it hung."""

import asyncio
import math
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from orchestrator.errors import LostError
from orchestrator.supervision.child import Child
from orchestrator.wire.channel import HUNG_UP, CallError, Channel
from orchestrator.wire.message import Call, Done, Ping, ReplyT

START_TIMEOUT_S = 120
_BEAT_S = 0.5
_CLEAN_UP_S = 2


class Peer:
    def __init__(self, child: Child) -> None:
        self.child = child
        self.channel = Channel()

    async def call(self, request: Call[ReplyT]) -> ReplyT:
        try:
            return await self.channel.call(request)
        except CallError:
            raise
        except LostError:
            # The link knows only that it closed; the process will say why.
            raise LostError(await asyncio.shield(self.child.lost)) from None

    async def tell(self, request: Call[Done]) -> None:
        """For cleaning up: a child that is gone or hung has nothing left to clean."""
        with suppress(LostError, TimeoutError):
            async with asyncio.timeout(_CLEAN_UP_S):
                await self.channel.call(request)

    @asynccontextmanager
    async def linked(self, *, heartbeat: bool = True) -> AsyncIterator[None]:
        """Connect, and wait for the child's greeting."""
        async with self.channel.connected(self.child.link):
            watch = asyncio.create_task(self._watch(heartbeat))
            try:
                await self.child.guard(asyncio.shield(self.channel.greeted))
                yield
            finally:
                watch.cancel()

    async def _watch(self, heartbeat: bool) -> None:
        self.child.kill(await self._fault(heartbeat))

    async def _fault(self, heartbeat: bool) -> str:
        """Wait until something is wrong with the child, and say what."""
        patience_s = float(os.environ.get("BIOMEFLEET_HEARTBEAT_S", 20))
        if not await self._within(self.channel.greeted, START_TIMEOUT_S):
            return f"it did not start in {START_TIMEOUT_S} s"
        while heartbeat and not self.channel.closed.done():
            reads = self.channel.reads
            answered = await self._within(asyncio.ensure_future(self._ping()), patience_s)
            # When we are the slow one, the answer waits behind the child's other messages.
            if not answered and self.channel.reads == reads:
                return f"it did not answer for {patience_s:g} s"
            await asyncio.wait([self.channel.closed], timeout=2 * _BEAT_S)
        reason = await asyncio.shield(self.channel.closed)
        if reason == HUNG_UP:  # It is most likely exiting, and its last words say more.
            await asyncio.wait([self.child.lost], timeout=4 * _BEAT_S)
        return reason

    async def _ping(self) -> None:
        with suppress(LostError):
            await self.channel.call(Ping())

    async def _within(self, answer: asyncio.Future[None], patience_s: float) -> bool:
        """Counted in short beats, so that time when we were suspended is not held against it."""
        ends: list[asyncio.Future[Any]] = [answer, self.channel.closed]
        for _ in range(math.ceil(patience_s / _BEAT_S)):
            done, _ = await asyncio.wait(ends, timeout=_BEAT_S, return_when=asyncio.FIRST_COMPLETED)
            if done:
                return True
        return False
