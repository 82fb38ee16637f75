"""The handle for moves: a bot's body follows waypoints, and keeps a history of its moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from orchestrator.backends.world_source import Point
from orchestrator.base.events import Logger
from orchestrator.bots.connection import BotConnection
from orchestrator.bots.joining import place
from orchestrator.bots.seed_check import SeedCheck
from orchestrator.wire.boats import MoveByBoat
from orchestrator.wire.bridge import (
    BotState,
    Discovery,
    Move,
    Moved,
    Position,
    Progress,
    Start,
    TrailPoint,
    Waypoint,
)
from policies.protocol import BoatStatus


@dataclass
class MoveHistory:
    """Where a bot has been. What is added also goes to the live stream."""

    log: Logger
    trail: list[TrailPoint] = field(default_factory=list)
    trail_biomes: list[str | None] = field(default_factory=list)
    biomes: list[Discovery] = field(default_factory=list)

    def add(self, progress: Progress) -> None:
        self.trail += progress.trail
        self.trail_biomes += progress.trail_biomes
        if progress.trail:
            self.log.debug("trail", trail=progress.trail)
        for discovery in progress.biomes:
            self.biomes.append(discovery)
            self.log.info("discovery", **discovery.model_dump(), count=len(self.biomes))


class Body(Protocol):
    history: MoveHistory
    state: BotState
    rules_applied: bool
    boat: BoatStatus

    async def move(
        self, waypoints: Sequence[Waypoint], until_biome: str | None, *, by_boat: bool = False
    ) -> Moved: ...


class BridgeBody:
    """The body of a real bot. Its `state` counts the server's skipped ticks as lag."""

    state: BotState

    def __init__(self, bot: BotConnection, log: Logger) -> None:
        world, source = bot.world, bot.world.spec.source
        self.bot = bot
        self.history = MoveHistory(log)
        self.rules_applied = bool(world.console) and not world.keeps_own_items(bot.name)
        self.boat: BoatStatus = "none" if world.setup.may_row else "barred"
        self._may_be_afloat = False
        self._lag_at_start = 0
        self._seed = SeedCheck(source) if source and not world.setup.can.plays_our_terrain else None
        bot.listen(Progress, self.history.add)

    async def start(
        self, at: Point | Position | None, kit: Mapping[str, int], budget_ticks: int
    ) -> None:
        """Put the bot in place with the kit, if a place is given, and start its clock."""
        await self._start_clock(
            None if at is None else await place(self.bot, at, kit), budget_ticks
        )
        self._lag_at_start = self.bot.world.lag_ticks()
        self._check_seed()

    async def move(
        self, waypoints: Sequence[Waypoint], until_biome: str | None, *, by_boat: bool = False
    ) -> Moved:
        name, way = self.bot.name, list(waypoints)
        by_boat = by_boat and self.boat != "barred"
        self._may_be_afloat |= by_boat
        if not self._may_be_afloat:
            moved = await self.bot.call(Move(bot=name, waypoints=way, until_biome=until_biome))
        else:
            voyage = MoveByBoat(bot=name, waypoints=way, until_biome=until_biome, by_boat=by_boat)
            moved = voyaged = await self.bot.call(voyage)
            self.boat = voyaged.boat
        self._check_seed()
        if (lag_ticks := self.bot.world.lag_ticks() - self._lag_at_start) > moved.lag_ticks:
            moved = moved.model_copy(update={"lag_ticks": lag_ticks})
        self.state = moved
        return moved

    async def _start_clock(self, at: Position | None, budget_ticks: int) -> None:
        self.state = await self.bot.call(Start(bot=self.bot.name, at=at, budget_ticks=budget_ticks))

    def _check_seed(self) -> None:
        if self._seed:
            self._seed.check(self.history.trail, self.history.trail_biomes)
