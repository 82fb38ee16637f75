"""The daemon's persistent bots by name, and the worlds that it keeps open for them."""

import asyncio
import secrets
import shutil
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from orchestrator.agent.agent_world import AgentWorld
from orchestrator.agent.chat_commands import run_chat_command
from orchestrator.agent.persistent_bot import PersistentBot
from orchestrator.agent.tell_options import (
    MODEL_CHOICE,
    TellOptions,
    checked_name,
    overridden,
    with_default_model,
)
from orchestrator.agent.world_record import SAVE_FOLDER, WORLD_FILE, WorldRecord, read_world_record
from orchestrator.base.errors import LostError, UserError
from orchestrator.bots.crew import game_data_for
from orchestrator.fleet import Fleet
from orchestrator.inputs.model_options import AgentOptions
from orchestrator.inputs.options import normalise_keys

MAX_WORLDS = 16
_REMOVED = "removed"
_REFRESH_S = 1.0


class BotRegistry:
    """Each world has a folder in `folder`. Raises UserError if one of those cannot be read."""

    def __init__(self, fleet: Fleet, folder: Path, defaults: AgentOptions) -> None:
        self._fleet, self._folder = fleet, folder
        self._model = defaults.model_dump(
            include=set(AgentOptions.model_fields), exclude_defaults=True
        )
        self.worlds: dict[AgentWorld, list[asyncio.Task[None]]] = {}
        """With the tasks that look after each."""
        self._lock = asyncio.Lock()
        kept = [file.parent for file in sorted(folder.glob(f"[0-9]*/{WORLD_FILE}"))]
        for world in [
            AgentWorld(fleet, each, read_world_record(each), self._model) for each in kept
        ]:
            self._look_after(world)
        self._restoring = asyncio.create_task(self._restore())

    @property
    def bots(self) -> list[PersistentBot]:
        return [bot for world in self.worlds for bot in world.members]

    @property
    def has_model(self) -> bool:
        return "llm_model" in self._model

    def summary(self, bot: PersistentBot) -> dict[str, Any]:
        world = self._world_of(bot)
        save = str(world.folder / SAVE_FOLDER) if world.is_saved else None
        model = with_default_model(
            {k: v for k, v in world.given.items() if k in MODEL_CHOICE}, self._model
        )
        return bot.summary() | {"save": save, "model": model.llm_model}

    async def restored(self) -> None:
        """Wait until the worlds of an earlier start are open, or known not to open."""
        await asyncio.shield(self._restoring)

    async def ready(self, name: str) -> PersistentBot:
        """The bot, once its world is open again if it had crashed."""
        await (bot := self.named(name)).refresh()
        if bot.lost:
            await self._reopen(self._world_of(bot), bot.lost)
        return bot

    def named(self, name: str, within: AgentWorld | None = None) -> PersistentBot:
        known = within.members if within else self.bots
        for bot in known:
            if bot.name.lower() == name.strip().lower():
                return bot
        names = ", ".join(bot.name for bot in known) or "none"
        raise UserError(f"there is no bot called {name[:40]!r}; the bots are: {names}")

    async def find_or_spawn(
        self, name: str, given: Mapping[str, Any], beside: str | None, folder: Path = Path()
    ) -> tuple[PersistentBot, str | None]:
        """Spawn a missing bot in the world of `beside`, or else in a new world, and say so."""
        name, given = checked_name(name), normalise_keys(given)
        folders = dict.fromkeys(given, folder)
        if name.lower() in (bot.name.lower() for bot in self.bots):
            await self.ready(name)
        async with self._lock:
            known = name.lower() in (bot.name.lower() for bot in self.bots)
            if not known and beside is None:
                others = ", ".join(bot.name for bot in self.bots)
                bot = await self._open_world(name, _stored(dict(given), folders))
                source = self._world_of(bot).crew.world.spec.source
                where = (
                    f"a new world with the seed {source.seed}" if source else "the server's world"
                )
                return (
                    bot,
                    f"{name} is a new bot, in {where}."
                    + f" The others are {others}." * bool(others),
                )
            other = self.named(name if known else str(beside))
            world = self._world_of(other)
            if beside is not None and world is not self._world_of(self.named(beside)):
                raise UserError(f"{other.name} is in another world than {beside}; remove it first")
            if other.lost:
                raise UserError(
                    f"{other.name} is lost ({other.lost}); remove it and spawn it again"
                )
            if given:
                await self._apply(world, other.name, given, folders)
            if known:
                return other, None
            bot = await world.add_bot(name)
            await world.keep()
            return bot, f"{name} is a new bot, in the world of {other.name}."

    async def remove(self, name: str) -> None:
        """A world closes with its last bot. The latest to close stays on disk."""
        async with self._lock:
            world = self._world_of(bot := self.named(name))
            await world.remove_bot(bot)
            if world.members:
                await world.keep()
                return
            await self._close(world)
            await asyncio.to_thread(shutil.rmtree, self._folder / _REMOVED, ignore_errors=True)
            world.folder.replace(self._folder / _REMOVED)

    async def aclose(self) -> None:
        self._restoring.cancel()
        async with self._lock:
            for world in list(self.worlds):
                await self._close(world)

    async def _apply(
        self, world: AgentWorld, name: str, given: Mapping[str, Any], folders: Mapping[str, Path]
    ) -> None:
        """A world may be given another model. Its other options must stay as they are."""
        stored = _stored(overridden(world.given, given), folders)
        asked, present = with_default_model(stored, self._model), world.options
        for option in given.keys() - set(MODEL_CHOICE):
            if getattr(asked, option) != getattr(present, option):
                raise UserError(
                    f"{name}'s world was opened with another --{option.replace('_', '-')}"
                    "; leave that option out, or remove its bots first"
                )
        if any(getattr(asked, option) != getattr(present, option) for option in MODEL_CHOICE):
            asked.endpoint()
            world.given = stored
            for bot in world.members:
                bot.news = f"The bots of this world now use the model {asked.llm_model}."
            await world.keep()

    async def _open_world(self, name: str, given: dict[str, Any]) -> PersistentBot:
        if len(self.worlds) >= MAX_WORLDS:
            raise UserError(f"the daemon keeps at most {MAX_WORLDS} worlds; remove some bots")
        folder = self._folder / f"{secrets.randbelow(10**9):09}"
        world = AgentWorld(self._fleet, folder, WorldRecord(options=given), self._model)
        options, game = world.options, await game_data_for(self._fleet)
        if given.keys() & MODEL_CHOICE:
            options.endpoint()
        mobs = options.mobs_in(game)
        try:
            await world.open()
            bot = await world.add_bot(name)
            await options.set_scene(world.crew, mobs)
            await world.keep()
        except BaseException:
            await self._close(world)
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            raise
        self._look_after(world)
        return bot

    async def _close(self, world: AgentWorld) -> None:
        for task in self.worlds.pop(world, ()):
            task.cancel()
        try:
            await world.close()
        except (LostError, UserError) as error:
            self._fleet.log.warning("save_failed", reason=str(error))

    async def _restore(self) -> None:
        for world in list(self.worlds):
            await self._reopen(world, "the daemon stopped")

    async def _reopen(self, world: AgentWorld, cause: str) -> None:
        """Open a world from its save, unless that has just been done."""
        async with self._lock:
            if world not in self.worlds or not any(bot.lost for bot in world.members):
                return
            if world.is_open and not world.is_saved:
                return
            with suppress(LostError, UserError):
                await world.close()
            try:
                await world.open(cause)
            except (LostError, UserError) as error:
                for bot in world.members:
                    bot.lost = str(error)

    def _look_after(self, world: AgentWorld) -> None:
        async def refresh() -> None:
            await asyncio.sleep(_REFRESH_S)
            for bot in list(world.members):
                await bot.refresh()
                if bot.lost and world.is_open:
                    await self._reopen(world, bot.lost)

        async def repeat(job: Callable[[], Awaitable[None]]) -> None:
            while True:
                try:
                    await job()
                except Exception as error:
                    self._fleet.log.error("chore_crashed", error=repr(error))

        obey = partial(world.chat.handle_line, partial(run_chat_command, self, world))
        jobs = refresh, world.chat.send_line, obey
        self.worlds[world] = [asyncio.create_task(repeat(job)) for job in jobs]

    def _world_of(self, bot: PersistentBot) -> AgentWorld:
        return next(world for world in self.worlds if bot in world.members)


def _stored(given: dict[str, Any], folders: Mapping[str, Path]) -> dict[str, Any]:
    """The options as JSON, with whole paths."""
    options = TellOptions.checked(given, folders)
    if options.bots > 1:
        raise UserError("kept bots are spawned one by one; leave --bots out, and use --beside")
    return options.model_dump(mode="json", include=set(given))
