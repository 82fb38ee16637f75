"""Bots that share a world and take orders, on any live backend."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

from orchestrator.backends.console import Console
from orchestrator.backends.live_world import GAME_VERSION, LiveWorld
from orchestrator.backends.world_source import Point, WorldSource
from orchestrator.base.errors import LostError, UserError
from orchestrator.base.events import Logger
from orchestrator.bots.body import BridgeBody
from orchestrator.bots.joining import join, open_world
from orchestrator.bots.skill_bot import KitOverflow, SkillBot
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.wire import skills as wire
from orchestrator.wire.bridge import Position
from policies.skills.game_data import GameData, load_game_data

_ENDLESS_TICKS = 2**31 - 1
_NEWEST_VERSION = "1.21.11"
_SPACING_BLOCKS = 2
_ROW_BOTS = 4
_KIT_NEEDS = "a kit needs the server's console; give --rcon-password-file and --allow-editing"


@dataclass
class Crew:
    world: LiveWorld
    bots: list[SkillBot] = field(default_factory=list)

    def __post_init__(self) -> None:
        fleet, setup = self.world.fleet, self.world.setup
        # Bots that tick as one must be in one process.
        self._bridges = fleet.bridges(lockstep=setup.lockstep).pinned()
        self.overflow = KitOverflow(self.world.console)
        self._name = f"crew{next(fleet.serials)}"

    @asynccontextmanager
    async def member(
        self, index: int, start: Point | Position | None, kit: Mapping[str, int], log: Logger
    ) -> AsyncIterator[SkillBot]:
        """Join as one of the world's players, with as much of the kit as it can carry. With no
        start, it stays as the server has it."""
        async with AsyncExitStack() as session:
            async with self._paused():
                bot = await session.enter_async_context(join(self.world, index, log, self._bridges))
                if kit and not self.world.console:
                    raise UserError(_KIT_NEEDS)
                body = BridgeBody(bot, log)
                await body.start(start, {}, _ENDLESS_TICKS)
                member = await enable_skills(body, self._name, self.overflow)
                if kit:
                    await member.take_kit(kit)
            self.bots.append(member)
            session.callback(self.bots.remove, member)
            yield member

    async def command(self, *commands: str) -> None:
        """Run console commands between two ticks, and let every bot hear what they did."""
        async with self.commanding() as console:
            await console.run(*commands)

    @asynccontextmanager
    async def commanding(self) -> AsyncIterator[Console]:
        """The console, for several batches of commands with no lockstep tick between them."""
        assert self.world.console, "this server has no console"
        async with self._paused():
            yield self.world.console
            for bot in self.bots:
                # One that was kicked finds that out with its own next call.
                with suppress(LostError):
                    await bot.catch_up()

    @asynccontextmanager
    async def _paused(self) -> AsyncIterator[None]:
        async with self._bridges.lease() as bridge:
            try:
                await bridge.call(wire.HoldCrew(crew=self._name, held=True))
                yield
            finally:
                await bridge.tell(wire.HoldCrew(crew=self._name, held=False))


async def enable_skills(
    body: BridgeBody, crew: str, overflow: KitOverflow | None = None
) -> SkillBot:
    """Let a started body take orders. In lockstep, no tick of its world may be under way."""
    bot = body.bot
    version = (await bot.call(wire.EnableSkills(bot=bot.name, crew=crew))).version
    state = (await bot.call(wire.CatchUp(bot=bot.name))).state
    game = await game_data_for(bot.world.fleet, version)
    return SkillBot(body, game, state, overflow or KitOverflow())


async def game_data_for(fleet: Fleet, version: str = GAME_VERSION) -> GameData:
    data = (await fleet.node()).minecraft_data
    return await asyncio.to_thread(load_game_data, data, version)


async def game_data_before_login(fleet: Fleet, setup: Setup) -> GameData:
    """Every name that the server may have. Only a login tells which version another one runs."""
    game = await game_data_for(fleet)
    if setup.can.fixed_version:
        return game
    return game.joined(await game_data_for(fleet, _NEWEST_VERSION))


def in_rows(first: Point, bots: int) -> list[Point]:
    """Starts for so many bots, side by side."""
    places = (divmod(index, _ROW_BOTS) for index in range(bots))
    return [(first[0] + _SPACING_BLOCKS * x, first[1] + _SPACING_BLOCKS * z) for z, x in places]


@asynccontextmanager
async def open_crew(
    fleet: Fleet,
    setup: Setup,
    bots: int = 1,
    *,
    seats: int = 0,
    seed: int | None = None,
    kit: Mapping[str, int] | None = None,
    source: WorldSource | None = None,
    log: Logger | None = None,
    hides_ore: bool = False,
    players: Sequence[str] = (),
) -> AsyncIterator[Crew]:
    """Open a world with bots side by side on the dry land nearest its centre, each with the kit.
    With more seats than bots, others can join later."""
    async with (
        open_world(
            fleet,
            setup,
            seed,
            lambda _, land: in_rows(land, max(bots, seats)),
            source,
            hides_ore=hides_ore,
            players=players,
        ) as world,
        AsyncExitStack() as members,
    ):
        crew = Crew(world)
        for index, start in enumerate(world.spec.starts[:bots]):
            await members.enter_async_context(
                crew.member(index, start, kit or {}, log or fleet.log)
            )
        yield crew
