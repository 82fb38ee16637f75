"""The one way into a world: choosing a backend, logging a bot in, and putting it in place."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pkgutil import resolve_name

from orchestrator.backends.backend import Backend
from orchestrator.backends.console import Console
from orchestrator.backends.live_world import LiveWorld, WorldSpec
from orchestrator.backends.player_data import is_online
from orchestrator.backends.world_source import Point, WorldSource
from orchestrator.base.errors import LostError, UserError
from orchestrator.base.events import Logger
from orchestrator.base.folders import state_folder
from orchestrator.bots.connection import BotConnection
from orchestrator.fleet import Fleet
from orchestrator.inputs.backend_table import BACKENDS
from orchestrator.inputs.seeds import DEFAULT_SEED
from orchestrator.inputs.setup import Setup
from orchestrator.processes.bridge import Bridge
from orchestrator.processes.pool import Pool
from orchestrator.wire.bridge import FindGround, Join, Leave, Notice, Position

_POLL_S = 0.05
_LOGOUT_S = 30

StartsRule = Callable[[WorldSource | None, Point], Sequence[Point]]
"""Gives the players' starts, from the world's source and the dry land nearest its centre."""


def backend_for(fleet: Fleet, setup: Setup) -> Backend:
    backend: Backend = resolve_name(BACKENDS[setup.backend].backend)(fleet, setup, join)
    return backend


@asynccontextmanager
async def open_world(
    fleet: Fleet,
    setup: Setup,
    seed: int | None = None,
    starts: StartsRule = lambda _, land: [land],
    source: WorldSource | None = None,
    *,
    hides_ore: bool = False,
    players: Sequence[str] = (),
) -> AsyncIterator[LiveWorld]:
    """Prepare a backend and open one world on it, for a caller that plays no run."""
    if not setup.can.runs_server:
        raise UserError(f"the {setup.backend} backend has no blocks to work on; use embedded")
    backend = backend_for(fleet, setup)
    await backend.prepare()
    backend.warm(1)
    if seed is None and setup.can.makes_worlds:
        seed = DEFAULT_SEED
    source = source or await backend.source(seed)
    land = await asyncio.to_thread(source.dry_land) if source else (0, 0)
    spec = WorldSpec(source, starts(source, land), seed or 0, hides_ore=hides_ore, players=players)
    try:
        with source.raising_faults() if source else nullcontext():
            async with backend.open(spec) as world:
                assert world
                yield world
    finally:
        if source:
            source.log_replaced(fleet.log)


def join(
    world: LiveWorld, player: int, log: Logger, bridges: Pool[Bridge] | None = None
) -> AbstractAsyncContextManager[BotConnection]:
    """Log in as the world's player of this index, on one of `bridges` or else on any."""
    name = world.players[player]
    bridges = bridges or world.fleet.bridges(lockstep=world.setup.lockstep)
    return world.wrap_login(name, _connected(world, name, log, bridges))


async def step_aside(bot: BotConnection) -> None:
    """Log out ahead of the end of `join`, so that another client can take the player over."""
    assert bot.world.console
    await bot.bridge.tell(Leave(bot=bot.name))
    try:
        async with asyncio.timeout(_LOGOUT_S):
            await wait_until_online(bot.world.console, [bot.name], online=False)
    except TimeoutError:
        raise LostError(f"{bot.name} was still online {_LOGOUT_S} s after it left") from None


def join_again(world: LiveWorld, name: str) -> AbstractAsyncContextManager[BotConnection]:
    """Log in as a player that has stepped aside, while its `join` lasts."""
    bridges = world.fleet.bridges(lockstep=world.setup.lockstep)
    login = _connected(world, name, world.fleet.log, bridges)
    return world.throttle.wrap(login) if world.throttle else login


async def wait_until_online(console: Console, names: Sequence[str], *, online: bool = True) -> None:
    for name in names:
        while await is_online(console, name) != online:  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)


async def place(
    bot: BotConnection, at: Point | Position, kit: Mapping[str, int]
) -> Position | None:
    """Put the bot at a position, or on the ground at a point, with nothing but the kit.

    Does nothing, and gives None, in a world with no console.
    """
    world, name = bot.world, bot.name
    if not world.console:
        return None
    if not isinstance(at, Position):
        x, z = at[0] + 0.5, at[1] + 0.5
        await world.send_to_column(name, x, z)
        at = await bot.call(FindGround(bot=name, x=x, z=z))
    await world.console.run(
        f"tp {name} {at.x:.4f} {at.y:.4f} {at.z:.4f}",
        f"gamemode survival {name}",
        *await world.clear_commands(name),
        *(f"give {name} minecraft:{item} {count}" for item, count in kit.items()),
    )
    return at


@asynccontextmanager
async def _connected(
    world: LiveWorld, name: str, log: Logger, bridges: Pool[Bridge]
) -> AsyncIterator[BotConnection]:
    setup = world.setup
    request = Join(
        bot=name,
        host=world.host,
        port=world.port,
        version=world.version,
        auth=world.auth,
        profiles_folder=str(state_folder() / "logins") if world.auth == "microsoft" else None,
        lockstep=setup.lockstep,
        view_distance=setup.view_distance,
        mover=setup.mover,
        may_edit=setup.may_edit,
    )
    async with bridges.lease() as bridge:
        bot = BotConnection(name, bridge, world)
        bridge.add_bot(name)
        try:
            bot.listen(Notice, lambda notice: log.warning("notice", text=notice.text))
            await bot.call(request)
            yield bot
        finally:
            bridge.remove_bot(name)
            await bridge.tell(Leave(bot=name))
