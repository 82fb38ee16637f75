"""A server or a LAN world that someone else runs."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from mcstatus import JavaServer
from mcstatus.responses import JavaStatusResponse

from orchestrator.backends.backend import UNSEEN_WORLD
from orchestrator.backends.door import LOOPBACK_GAP_S, THROTTLED_GAP_S, Door
from orchestrator.backends.foreign import ForeignVenue
from orchestrator.backends.live import LiveBackend
from orchestrator.backends.rcon import RconConsole, read_password, tried
from orchestrator.backends.venue import Venue
from orchestrator.bots.bot import Bot
from orchestrator.errors import UserError
from orchestrator.events import Logger
from orchestrator.experiment import Experiment
from orchestrator.fleet import Fleet
from orchestrator.home import state_folder
from orchestrator.inputs.address import Address, parse_address
from orchestrator.inputs.setup import Setup
from orchestrator.landscape import Landscape, Point
from orchestrator.readable import printable
from orchestrator.supervision.console import Console
from orchestrator.wire.bridge import Position
from orchestrator.wire.channel import CallError
from policies.table import BUILT_IN

PROTOCOLS = range(763, 775)
"""1.20.1 to 1.21.11."""
STATUS_TIMEOUT_S = 10.0
RESTART_S = 120.0
"""How long a run waits for a server that has stopped answering."""
LOGOUT_S = 6.0
"""A server's list of players is up to 5 s old."""
_POLL_S = 1.0
_TAG = "biomefleet"


@dataclass
class _Lobby:
    """What the runs of one fleet share, so that they neither crowd a server nor share a name."""

    doors: dict[Address, Door] = field(default_factory=dict)
    playing: set[str] = field(default_factory=set)
    changed: asyncio.Event = field(default_factory=asyncio.Event)


_LOBBIES: WeakKeyDictionary[Fleet, _Lobby] = WeakKeyDictionary()


@dataclass(kw_only=True)
class ExternalVenue(ForeignVenue):
    rcon: RconConsole | None
    joined: set[str]
    """The names with which this run has got in."""

    @asynccontextmanager
    async def bot(self, index: int, log: Logger) -> AsyncIterator[Bot]:
        name, inside = self.players[index], False
        try:
            async with super().bot(index, log) as bot:
                inside = True
                self.joined.add(name)
                yield bot
        except CallError as error:
            # A refusal of a login like one that has worked may pass. Any other would only recur.
            if inside or name in self.joined or (self.joined and not self.setup.names):
                raise
            advice = "see --names, --auth and --join-gap-s"
            where = Address(self.host, self.port)
            raise UserError(printable(f"{name} cannot join {where}: {error}; {advice}")) from error

    async def place(
        self, bot: Bot, at: Point | Position, kit: Mapping[str, int]
    ) -> Position | None:
        if self.rcon and self.setup.names:
            # The name may be a person's, and the kit takes the place of all that they carry.
            laden = f"@a[name={bot.name},tag=!{_TAG},nbt={{Inventory:[{{}}]}}]"
            if "Test passed" in " ".join(await self.rcon.ask(f"execute if entity {laden}")):
                raise UserError(
                    f"{bot.name} carries items, which the set-up would destroy; "
                    "put them in a chest, or give --names another player"
                )
            await self.rcon.run(f"tag {bot.name} add {_TAG}")
        return await super().place(bot, at, kit)


class External(LiveBackend):
    def __init__(self, fleet: Fleet, setup: Setup) -> None:
        super().__init__(fleet, setup)
        assert setup.server
        self._address = parse_address(setup.server)
        self._lobby = _LOBBIES.setdefault(fleet, _Lobby())
        self._rcon: RconConsole | None = None
        self._console: Console | None = None
        self._seats = 0
        self._seated = 0
        self._joined: set[str] = set()

    async def prepare(self) -> dict[str, str]:
        if isinstance(self.setup, Experiment):
            _check_seeds(self.setup)
        status = await self._survey()
        return await super().prepare() | {"server": printable(status.version.name)[:100]}

    @asynccontextmanager
    async def arena(
        self, landscape: Landscape | None, starts: Sequence[Point], random_seed: int
    ) -> AsyncIterator[Venue]:
        setup, (host, port) = self.setup, self._address
        await (self._status(RESTART_S) if self._seats else self._survey())
        door = self._lobby.doors.setdefault(self._address, Door(0))
        gap_s = LOOPBACK_GAP_S if host == "127.0.0.1" else THROTTLED_GAP_S
        door.gap_s = gap_s if setup.join_gap_s is None else setup.join_gap_s
        async with self._names(len(starts)) as players:
            venue = ExternalVenue(
                setup,
                self.bridges,
                players,
                port,
                host=host,
                version=None,
                auth=setup.auth,
                profiles_folder=str(state_folder() / "logins"),
                may_edit=setup.allow_editing or self._console is not None,
                console=self._console,
                rcon=self._rcon,
                door=door,
                landscape=landscape,
                joined=self._joined,
            )
            await venue.apply_rules()
            yield venue

    async def _survey(self) -> JavaStatusResponse:
        """Check that bots can play there, and learn how many."""
        file = self.setup.rcon_password_file
        password = file and read_password(file)
        status = await self._status(0)
        if status.version.protocol not in PROTOCOLS:
            version = printable(status.version.name)[:100]
            raise UserError(f"{self._address} runs {version}; bots play 1.20.1 to 1.21.11")
        deadline = asyncio.get_running_loop().time() + LOGOUT_S
        while taken := self._taken_names(status):
            if asyncio.get_running_loop().time() >= deadline:
                raise UserError(
                    f"{taken[0]} is playing on {self._address}, and a second login would kick "
                    "them; give --names another name"
                )
            await asyncio.sleep(_POLL_S)
            status = await self._status(0)
        if password:
            self._rcon = RconConsole(Address(self._address.host, self.setup.rcon_port), password)
            self._console = await tried(self._rcon)
        # A full server may still let a bot in, and if not it says so itself.
        self._seats = len(self.setup.names) or max(1, status.players.max - status.players.online)
        return status

    def _taken_names(self, status: JavaStatusResponse) -> list[str]:
        online = {player.name.lower() for player in status.players.sample or ()}
        return [name for name in self.setup.names if name.lower() in online - self._lobby.playing]

    async def _status(self, patience_s: float) -> JavaStatusResponse:
        """Stop the run if the server stays away, rather than use up its episodes' attempts."""
        deadline = asyncio.get_running_loop().time() + patience_s
        while True:
            try:
                async with asyncio.timeout(STATUS_TIMEOUT_S):
                    server = JavaServer(*self._address, timeout=STATUS_TIMEOUT_S)
                    # A proxy answers with the version that it is asked for.
                    return await server.async_status(tries=1, version=PROTOCOLS[-1])
            except Exception as error:  # mcstatus raises whatever a strange answer causes.
                if asyncio.get_running_loop().time() >= deadline:
                    cause = printable(str(error))[:200] or "timed out"
                    raise UserError(
                        f"no Minecraft server answers at {self._address} ({cause}); check that "
                        "it is running, and --server (a LAN world has a new port each time)"
                    ) from error
            await asyncio.sleep(_POLL_S)

    @asynccontextmanager
    async def _names(self, count: int) -> AsyncIterator[list[str]]:
        """Wait for seats on the server, and for names that no other bot has."""
        lobby, given = self._lobby, self.setup.names
        if count > self._seats:
            limit = "--names has" if given else f"{self._address} has room for"
            raise UserError(f"{count} bots must play at once, and {limit} only {self._seats}")
        while True:
            # A new name starts at the spawn, and is neither a player's nor another run's.
            names = given or [f"bot_{secrets.token_hex(4)}" for _ in range(count)]
            free = [name for name in names if name.lower() not in lobby.playing][:count]
            if len(free) == count and self._seated + count <= self._seats:
                break
            lobby.changed.clear()
            await lobby.changed.wait()
        keys = {name.lower() for name in free}
        lobby.playing |= keys
        self._seated += count
        try:
            yield free
        finally:
            lobby.playing -= keys
            self._seated -= count
            lobby.changed.set()


def _check_seeds(experiment: Experiment) -> None:
    if len(experiment.seeds) > 1:
        raise UserError("an outside server has one world; give --seeds only that world's seed")
    blind = [name for name, kind in BUILT_IN.items() if kind.startswith("policies.blind:")]
    if not experiment.seeds:
        if experiment.mode == "los":
            raise UserError(UNSEEN_WORLD)
        for name in experiment.policies:
            if name not in blind:
                raise UserError(
                    f"{name} reads the map, which needs the world's seed; give --seeds what the "
                    f"game's /seed prints, or use --policies {','.join(blind)}"
                )
