"""How much this machine can hold, and the queue for it."""

import asyncio
import os
from collections.abc import Callable
from fractions import Fraction

import psutil

_BYTES_PER_CORE = 800 * 2**20
"""What a busy core's bridge, and its share of a server, grow to."""


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(allowed or 1, psutil.virtual_memory().available // _BYTES_PER_CORE))


class Capacity:
    """The machine, handed out in shares. First come, first served, so runs take turns."""

    def __init__(self) -> None:
        self.used = Fraction(0)
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()

    async def take(self, share: Fraction) -> Callable[[], None]:
        """Wait for room, and return what gives it back. A share over 1 gets the whole machine."""
        share = min(share, Fraction(1))
        async with self._turn:
            while self.used + share > 1:
                self._freed.clear()
                await self._freed.wait()
            self.used += share

        def give_back() -> None:
            self.used -= share
            self._freed.set()

        return give_back
