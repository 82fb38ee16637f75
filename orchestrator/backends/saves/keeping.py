"""Keeps an open embedded world in its save."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from weakref import WeakKeyDictionary

from biome.terrain.anvil import SaveError
from orchestrator.backends.embedded import EmbeddedServer
from orchestrator.backends.saves.folder import Save
from orchestrator.base.errors import LostError, UserError
from orchestrator.wire.channel import CallError
from orchestrator.wire.message import Done
from orchestrator.wire.save import GetSnapshot, KeepWorld, SaveWorld

AUTOSAVE_S = 10
_SAVERS: WeakKeyDictionary[EmbeddedServer, dict[str, "_Saver"]] = WeakKeyDictionary()


@asynccontextmanager
async def keeping(
    save: Save, server: EmbeddedServer, world: str, on_failure: Callable[[str], None]
) -> AsyncIterator[Callable[[], Awaitable[object]]]:
    """Restore a world opened on `save.source`, which nobody has joined, and save it from then on.

    It is saved at once, every `AUTOSAVE_S`, at `save-all`, at `stop`, on leaving, and by the call
    that this yields. A failure raises UserError, or for an autosave goes to `on_failure`. Nothing
    is lost if a later one succeeds.
    """
    saver = _Saver(save, server, world)
    await server.call(KeepWorld(world=world, state=save.state))
    await saver.save()
    savers = _SAVERS.setdefault(server, {})
    savers[world] = saver
    server.channel.answer(SaveWorld, lambda asked: savers[asked.world].save(last=asked.last))
    autosave = asyncio.create_task(_autosave(saver, on_failure))
    try:
        yield saver.save
    finally:
        autosave.cancel()
        del savers[world]
        # A server that was lost has said why already.
        with suppress(LostError):
            await saver.save(last=True)
        if saver.failure:
            raise saver.failure


class _Saver:
    def __init__(self, save: Save, server: EmbeddedServer, world: str) -> None:
        self.failure: UserError | None = None
        """Why the latest snapshot is not on disk."""
        self._save, self._server, self._world = save, server, world
        self._ended = False
        self._turn = asyncio.Lock()

    async def save(self, *, last: bool = False) -> Done:
        # A thread cannot be cancelled, and must keep its turn until it ends.
        await asyncio.shield(self._take_and_write(last))
        return Done()

    async def _take_and_write(self, last: bool) -> None:
        writer = self._save.writer
        async with self._turn:
            if self._ended:
                return
            self._ended = last
            request = GetSnapshot(world=self._world, since=writer.revision)
            try:
                await asyncio.to_thread(writer.write, await self._server.call(request))
            except (OSError, SaveError, UserError, CallError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                self.failure = UserError(
                    f"cannot save in {self._save.folder}: {cause}; it keeps its last whole state"
                )
                raise self.failure from error
            self.failure = None


async def _autosave(saver: _Saver, on_failure: Callable[[str], None]) -> None:
    with suppress(LostError):
        while True:
            await asyncio.sleep(AUTOSAVE_S)
            try:
                await saver.save()
            except UserError as error:
                on_failure(str(error))
