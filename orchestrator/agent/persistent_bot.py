"""A bot that stays online in the daemon between orders, and that a person may take over."""

import asyncio
from collections import deque
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress
from typing import Any, Protocol

from orchestrator.agent.teleop import Teleop
from orchestrator.agent.tell_options import TellOptions
from orchestrator.agent.world_chat import WorldChat
from orchestrator.agent.world_record import BotRecord, LastSeen
from orchestrator.base.errors import LostError, UserError
from orchestrator.base.events import Logger
from orchestrator.bots.eyes import Eyes
from orchestrator.bots.skill_bot import SkillBot
from orchestrator.fleet import Fleet
from orchestrator.tasks.llm_host.deps import open_agent_deps
from policies.llm.agent import LlmAgent
from policies.llm.interruptions import Interruptions
from policies.llm.order import Order

_KEPT_ORDERS = 20


class Home(Protocol):
    """The world that a persistent bot lives in."""

    fleet: Fleet
    chat: WorldChat
    log: Logger

    @property
    def options(self) -> TellOptions: ...

    def join(self, seat: int, *, as_saved: bool) -> AbstractAsyncContextManager[SkillBot]: ...

    async def keep(self) -> None: ...


class PersistentBot:
    bot: SkillBot
    eyes: Eyes

    def __init__(self, record: BotRecord, home: Home) -> None:
        self.name, self.seat = record.name, record.seat
        self.orders = deque(record.orders, maxlen=_KEPT_ORDERS)
        self.teleop: Teleop | None = None
        self.lost: str | None = "its world is not open"
        self.news: str | None = None
        """What the user should know before the next order, such as that it is back from a save."""
        self._home, self._last_seen = home, record.last_seen
        self._workstations = record.workstations
        self._interruptions = Interruptions()
        self._stack, self._lock = AsyncExitStack(), asyncio.Lock()
        self._order_task: asyncio.Task[None] | None = None
        self._teleop_task: asyncio.Task[None] | None = None
        for order in self.orders:
            if order.ok is None:
                order.end("", "the daemon stopped before the order ended")

    @property
    def state(self) -> str:
        if self.lost:
            return "lost"
        if self.bot.state.health <= 0:
            return "dead"
        return "manual" if self.teleop else "working" if self._is_busy else "idle"

    @property
    def _is_busy(self) -> bool:
        return bool(self._order_task and not self._order_task.done())

    def record(self) -> BotRecord:
        return BotRecord(
            name=self.name,
            seat=self.seat,
            last_seen=self._see(),
            workstations=self._workstations,
            orders=list(self.orders),
        )

    def summary(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "state": self.state,
            "error": self.lost,
            "news": self.news,
            "order": self.orders[-1].words if self.orders else None,
            "orders": [order.id for order in self.orders],
            **self._see().model_dump(),
        }

    def shown(self, order: Order) -> Order:
        """Nobody hears that an order has ended until its work is saved."""
        if self._is_busy and order is self.orders[-1]:
            return order.model_copy(
                update={"ok": None, "verified": False, "reply": "", "error": None}
            )
        return order

    async def enter(self, *, as_saved: bool = False) -> None:
        self.bot = await self._stack.enter_async_context(
            self._home.join(self.seat, as_saved=as_saved)
        )
        self.bot.workstations = self._workstations
        self.eyes, self.lost = Eyes(self.bot.body.bot), None

    async def leave(self, why: str) -> None:
        await self.stop()
        await _wait_for(self._teleop_task, cancel=True)
        self._last_seen, self.lost = self._see(), why
        await self._stack.aclose()

    async def refresh(self) -> None:
        """Read the bot's state. The reply also shows that a bot in a paused world is not hung."""
        async with self._lock:
            if not self.lost:
                try:
                    await self.bot.observe()
                except LostError as error:
                    self._lose(error)

    async def tell(self, words: str, commander: str | None = None) -> Order:
        """Start an order, or interrupt the one that is under way."""
        async with self._lock:
            if self._is_busy and (order := self.orders[-1]).ok is None:
                self._interruptions.add_remark(order, words)
                return order
            self._home.options.endpoint()
            await _wait_for(self._order_task)
            await self._rejoin_if_dead()
            earlier, number = list(self.orders), self.orders[-1].id + 1 if self.orders else 1
            self.orders.append(order := Order(id=number, words=words, commander=commander))
            for note in filter(None, (self.news, self.teleop and "waits to be handed back")):
                order.note(str(note))
            self.news = None
            self._order_task = asyncio.create_task(self._run_order(order, earlier))
            # A task that is cancelled before it starts would leave its order open for ever.
            await asyncio.sleep(0)
            return order

    async def stop(self) -> None:
        async with self._lock:
            await _wait_for(self._order_task, cancel=self._is_busy and self.orders[-1].ok is None)

    async def take_over(self) -> None:
        async with self._lock:
            if not self.teleop:
                await self._rejoin_if_dead()
                self.teleop = Teleop(self.bot)
                self._teleop_task = asyncio.create_task(self._run_teleop(self.teleop))

    async def hand_back(self) -> None:
        if self.teleop:
            self.teleop.release()
        await _wait_for(self._teleop_task)

    def _see(self) -> LastSeen:
        if self.lost:
            return self._last_seen
        world = self.bot.body.bot.world
        place = {"player": self.bot.name, "server": f"{world.host}:{world.port}"}
        return LastSeen.model_validate(self.bot.state.model_dump() | place)

    def _lose(self, error: LostError) -> None:
        self._last_seen, self.lost = self._see(), self.lost or str(error)

    async def _rejoin_if_dead(self) -> None:
        if not self.lost and (await self.bot.observe()).health <= 0:
            await self.hand_back()
            self._last_seen, self.lost = self._see(), "it died, and could not join again"
            await self._stack.aclose()
            await self.enter()
            self.news = f"{self.name} had died, and starts again with only its kit."
        if self.lost:
            raise UserError(f"{self.name} is lost ({self.lost}); remove it and spawn it again")

    async def _run_order(self, order: Order, earlier: list[Order]) -> None:
        home = self._home
        try:
            async with open_agent_deps(home.fleet, home.options) as deps, self.bot.attention():
                await home.keep()
                await LlmAgent([self.bot], deps, self._interruptions).carry_out(order, earlier)
        except asyncio.CancelledError:
            order.end("", self.lost or "the order was stopped")
        except (LostError, UserError) as error:
            order.end("", str(error))
        except Exception as error:
            order.end("", str(error) or repr(error))
            home.log.error("order_crashed", bot=self.name, error=repr(error))
        self._interruptions.clear()
        try:
            await home.keep()
        except (LostError, UserError) as error:
            order.end("", order.error or f"its work could not be saved: {error}")
        if order.commander:
            unchecked = " (unchecked)" * bool(order.ok and not order.verified)
            home.chat.announce(f"{self.name}: {order.reply or 'Done.'}{unchecked}")

    async def _run_teleop(self, teleop: Teleop) -> None:
        # The next refresh finds a bot that is lost.
        with suppress(LostError):
            try:
                async with self._interruptions.pausing("A person steered the bot for a while."):
                    await teleop.run()
            finally:
                self.teleop = None


async def _wait_for(task: asyncio.Task[None] | None, *, cancel: bool = False) -> None:
    if task:
        if cancel:
            task.cancel()
        await asyncio.wait([task])
