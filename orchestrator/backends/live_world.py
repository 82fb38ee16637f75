"""`WorldSpec` describes a world to open, and `LiveWorld` is the open world."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import KW_ONLY, dataclass

from orchestrator.backends.console import Console
from orchestrator.backends.login_throttle import LoginThrottle, T
from orchestrator.backends.world_source import Point, WorldSource
from orchestrator.fleet import Fleet
from orchestrator.inputs.external_options import Auth
from orchestrator.inputs.setup import Setup
from orchestrator.processes.child import Child
from orchestrator.processes.wire_child import WireChild

GAME_VERSION = "1.20.1"
SKY_Y = 320
GAME_RULES = {
    "doMobSpawning": "false",
    "doDaylightCycle": "false",
    "doWeatherCycle": "false",
    "fallDamage": "false",
    "spawnRadius": "0",
}
RULE_COMMANDS = (
    "difficulty peaceful",
    *(f"gamerule {name} {value}" for name, value in GAME_RULES.items()),
)
"""Every world opens with these. A caller that wants mobs or nights then turns them on."""


@dataclass(frozen=True)
class WorldSpec:
    source: WorldSource | None
    """None on an outside server whose seed was not given."""
    starts: Sequence[Point]
    """One for each player."""
    random_seed: int = 0
    creatures: bool = True
    """Whether animals and villagers may exist in it."""
    hides_ore: bool = False
    """Whether buried ore reaches no client until it is uncovered."""
    for_programs: bool = False
    """Whether users' programs take its players over. They need light in their chunks, and to find
    a player as it was left."""
    players: Sequence[str] = ()
    """Their names on the embedded server, if a save knows them. By default they are new."""


@dataclass
class LiveWorld:
    """A world on a running server. A backend overrides the methods that its server needs."""

    fleet: Fleet
    setup: Setup
    spec: WorldSpec
    players: list[str]
    """The names that may log in."""
    port: int
    _: KW_ONLY
    host: str = "127.0.0.1"
    version: str | None = GAME_VERSION
    auth: Auth = "offline"
    console: Console | None = None
    """Without one, players start where they spawn and the rules are not applied."""
    server: WireChild | None = None
    """The embedded server, which answers queries about the world of this `name`."""
    name: str | None = None
    throttle: LoginThrottle | None = None

    @property
    def process(self) -> Child | None:
        """The server, if we started it."""
        return self.server.child if self.server else None

    def wrap_login(
        self, player: str, login: AbstractAsyncContextManager[T]
    ) -> AbstractAsyncContextManager[T]:
        """Wrap a player's time online in whatever this server needs before and after it."""
        return self.throttle.wrap(login) if self.throttle else login

    async def send_to_column(self, player: str, x: float, z: float) -> None:
        """Move a player so that the server sends it the chunks round a point."""
        assert self.console
        # A spectator neither falls nor is kicked for flying while its chunks are made.
        await self.console.run(f"gamemode spectator {player}", f"tp {player} {x} {SKY_Y} {z}")

    async def clear_commands(self, player: str) -> list[str]:
        """The commands that remove the items that we may take from a player."""
        return [f"clear {player}"]

    def keeps_own_items(self, player: str) -> bool:
        """Whether the player came with items that `clear_commands` must leave."""
        return False

    def lag_ticks(self) -> int:
        """Ticks that the server is known to have skipped since it started."""
        return 0

    async def check_not_stalled(self) -> None:
        """Raise LostError if the server is in a stall that `lag_ticks` does not count yet."""
