"""A world of persistent bots. On the embedded server it is saved, and opened again from there."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from orchestrator.agent.persistent_bot import PersistentBot
from orchestrator.agent.tell_options import TellOptions, with_default_model
from orchestrator.agent.world_chat import WorldChat
from orchestrator.agent.world_record import SAVE_FOLDER, WORLD_FILE, BotRecord, WorldRecord
from orchestrator.backends.embedded import EmbeddedServer
from orchestrator.backends.saves.folder import Save, open_save
from orchestrator.backends.saves.keeping import keeping
from orchestrator.base.errors import LostError, UserError
from orchestrator.base.events import Event, Events
from orchestrator.base.stored_files import write_atomically
from orchestrator.bots.crew import Crew, game_data_for, open_crew
from orchestrator.bots.skill_bot import SkillBot
from orchestrator.fleet import Fleet
from orchestrator.wire.skills import Heard


class AgentWorld:
    crew: Crew

    def __init__(
        self, fleet: Fleet, folder: Path, record: WorldRecord, model: Mapping[str, Any]
    ) -> None:
        self.fleet, self.folder, self.given = fleet, folder, record.options
        self._events = Events()
        self.log = self._events.log
        self.chat = WorldChat(lambda: next((m.bot for m in self.members if not m.lost), None))
        self.members = [PersistentBot(each, self) for each in record.bots]
        self.is_open = False
        self._model, self._store = model, record.store
        self._stack, self._writing = AsyncExitStack(), asyncio.Lock()
        self._save: Callable[[], Awaitable[object]] | None = None

    @property
    def options(self) -> TellOptions:
        return with_default_model(self.given, self._model)

    @property
    def is_saved(self) -> bool:
        return (self.folder / SAVE_FOLDER).exists()

    async def open(self, cause: str = "") -> None:
        """Open it with each of its bots as the save has it, or else new and empty."""
        options, fleet = self.options, self.fleet
        if self.members and options.can.makes_worlds and not self.is_saved:
            raise UserError(f"a world on the {options.backend} backend is not saved")
        seats, save = len(options.names) or options.seats, None
        async with AsyncExitStack() as stack:
            stack.enter_context(self._events.listening(self._forward))
            if options.can.extended_console:
                save = await self._open_save(options, stack.enter_context(ExitStack()))
            # The save knows players by name, and no two worlds of a server may share one.
            players = [f"bot{self.folder.name}_{seat}" for seat in range(seats)] if save else []
            source = save.source if save else None
            self.crew = await stack.enter_async_context(
                open_crew(
                    fleet,
                    options,
                    0,
                    seats=seats,
                    seed=options.seed,
                    source=source,
                    players=players,
                )
            )
            self.crew.overflow.store.update(self._store)
            server, name = self.crew.world.server, self.crew.world.name or ""
            if save and isinstance(server, EmbeddedServer):
                self._save = await stack.enter_async_context(
                    keeping(save, server, name, self._warn)
                )
            stack.push_async_callback(self._send_members_out)
            saved = save.state.players if save and save.state else []
            alive = {player.name for player in saved if player.health > 0}
            for member in self.members:
                as_saved = self.crew.world.players[member.seat] in alive
                await member.enter(as_saved=as_saved)
                how = (
                    "from its world's last save" if as_saved else "at its start, with only its kit"
                )
                member.news = f"{member.name} is back {how}, since {cause}"
            self.chat.obeyed, self.is_open, self._stack = options.players, True, stack.pop_all()

    async def close(self) -> None:
        """Stop its orders and save it, as far as its server still allows."""
        if self.is_open:
            # An order that ends from now on must still fail if its work cannot be saved.
            for member in self.members:
                await member.stop()
            self.is_open, self._save = False, None
            self._store = dict(self.crew.overflow.store)
            await self._stack.aclose()
            if self.members:
                await self.keep()

    async def keep(self) -> None:
        """Once this returns, all that has happened is on disk."""
        # A thread cannot be cancelled, and must keep its turn until it ends.
        await asyncio.shield(self._write())

    async def add_bot(self, name: str) -> PersistentBot:
        seats, taken = len(self.crew.world.spec.starts), [each.seat for each in self.members]
        if not (free := [seat for seat in range(seats) if seat not in taken]):
            raise UserError(f"that world has seats for {seats} bots; remove one first")
        member = PersistentBot(BotRecord(name=name, seat=free[0]), self)
        await member.enter()
        self.members.append(member)
        return member

    async def remove_bot(self, member: PersistentBot) -> None:
        self.members.remove(member)
        await member.stop()
        if self._save and self.members and not member.lost:
            # The next bot in this seat then starts a life of its own.
            with suppress(LostError):
                await self.crew.command(f"clear {member.bot.name}", f"kill {member.bot.name}")
        await member.leave("it was removed")

    @asynccontextmanager
    async def join(self, seat: int, *, as_saved: bool) -> AsyncIterator[SkillBot]:
        kit = {} if as_saved else self.options.kit_in(await game_data_for(self.fleet))
        start = None if as_saved else self.crew.world.spec.starts[seat]
        async with self.crew.member(seat, start, kit, self.log) as bot:
            bot.body.bot.listen(Heard, self.chat.hear)
            yield bot

    async def _open_save(self, options: TellOptions, stack: ExitStack) -> Save:
        opening = open_save(self.folder / SAVE_FOLDER, seed=options.seed, world=options.world)
        return await asyncio.to_thread(stack.enter_context, opening)

    async def _send_members_out(self) -> None:
        for member in self.members:
            await member.leave(member.lost or "its world is closed")

    async def _write(self) -> None:
        async with self._writing:
            # The record comes first, so the save holds the work of each order that has ended.
            store = self.crew.overflow.store if self.is_open else self._store
            bots = [member.record() for member in self.members]
            text = WorldRecord(options=self.given, bots=bots, store=store).model_dump_json()
            if self._save:
                await self._save()
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                await asyncio.to_thread(write_atomically, self.folder / WORLD_FILE, text.encode())
            except OSError as error:
                raise UserError(f"cannot write in {self.folder}: {error.strerror}") from error

    def _warn(self, text: str) -> None:
        self.log.warning("save_failed", reason=text)

    def _forward(self, event: Event) -> None:
        """Only warnings and errors, since the fleet's events are written into every run."""
        if event["level"] in ("warning", "error"):
            self.fleet.events.publish(event)
