"""The `!bot` commands of the game's chat. Players reach only the bots of their own world."""

from collections.abc import Mapping
from typing import Any, Protocol

from orchestrator.agent.agent_world import AgentWorld
from orchestrator.agent.persistent_bot import PersistentBot
from orchestrator.agent.tell_options import checked_words
from orchestrator.base.errors import UserError

_PREFIX = "!bot"
_HELP = f"Say {_PREFIX} and: spawn NAME, tell NAME WORDS, stop NAME, remove NAME or list."


class Registry(Protocol):
    def named(self, name: str, within: AgentWorld | None = None) -> PersistentBot: ...

    async def find_or_spawn(
        self, name: str, given: Mapping[str, Any], beside: str | None
    ) -> tuple[PersistentBot, str | None]: ...

    async def remove(self, name: str) -> None: ...


async def run_chat_command(registry: Registry, world: AgentWorld, player: str, line: str) -> None:
    prefix, *words = line.split(maxsplit=3) or [""]
    if prefix.lower() == _PREFIX:
        world.chat.announce(await _answer(registry, world, player, words))


async def _answer(registry: Registry, world: AgentWorld, player: str, words: list[str]) -> str:
    here = list(world.members)
    match [word.lower() for word in words[:1]] + words[1:]:
        case ["list"]:
            return "Bots: " + ", ".join(f"{b.name} ({b.bot.name}) is {b.state}" for b in here)
        case ["spawn", name]:
            bot, _ = await registry.find_or_spawn(name, {}, here[0].name)
            return f"{bot.name} is here, as {bot.bot.name}."
        case ["tell", name, order]:
            await registry.named(name, world).tell(checked_words(order), player)
            return f"{name} is on it."
        case ["stop", name]:
            await registry.named(name, world).stop()
            return f"{name} has stopped."
        case ["remove", name]:
            if here == [registry.named(name, world)]:
                raise UserError("the last bot is the one that listens; use biomefleet bots remove")
            await registry.remove(name)
            return f"{name} has left."
    return _HELP
