"""The game's chat in a world of persistent bots: whom it obeys, and what it says."""

import asyncio
import textwrap
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from orchestrator.base.errors import LostError, UserError
from orchestrator.base.terminal import printable
from orchestrator.bots.skill_bot import SkillBot
from orchestrator.wire.skills import Heard, Say

LINE_GAP_S = 1.0
"""A server kicks a player who keeps up more than a line a second."""
_LINE_CHARACTERS = 120
"""The game allows 256 UTF-16 units, and a character may take two."""
_MAX_LINES = 4
_BACKLOG = 32


class WorldChat:
    """`speaker` gives the one bot that chats. All hear each line, which must be handled once."""

    def __init__(self, speaker: Callable[[], SkillBot | None]) -> None:
        self.obeyed: Collection[str] = ()
        self._speaker = speaker
        self._incoming: asyncio.Queue[Heard] = asyncio.Queue(_BACKLOG)
        self._outgoing: asyncio.Queue[str] = asyncio.Queue(_BACKLOG)

    def announce(self, text: str) -> None:
        """Queue text for the chat. No line may start with a slash, which would be a command."""
        plain = printable(text).replace("§", "")
        lines = textwrap.wrap(plain, _LINE_CHARACTERS, max_lines=_MAX_LINES, subsequent_indent="> ")
        with suppress(asyncio.QueueFull):
            for line in lines:
                self._outgoing.put_nowait(line.lstrip("/ "))

    def hear(self, heard: Heard) -> None:
        bot = self._speaker()
        if bot and heard.bot == bot.name and heard.player.lower() in map(str.lower, self.obeyed):
            with suppress(asyncio.QueueFull):
                self._incoming.put_nowait(heard)

    async def send_line(self) -> None:
        line = await self._outgoing.get()
        if bot := self._speaker():
            with suppress(LostError):
                await bot.body.bot.call(Say(bot=bot.name, text=line))
        await asyncio.sleep(LINE_GAP_S)

    async def handle_line(self, handle: Callable[[str, str], Awaitable[None]]) -> None:
        """`handle` is called with an obeyed player's name and next line."""
        heard = await self._incoming.get()
        try:
            await handle(heard.player, heard.text)
        except (UserError, LostError) as error:
            self.announce(f"Not done: {error}")
        except Exception:
            self.announce("Not done: the daemon failed; its log says why.")
            raise
