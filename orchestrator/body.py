"""A bot as the episode loop sees it: something that moves, and leaves a track."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from orchestrator.bot import Bot
from orchestrator.events import Logger
from orchestrator.metrics import TrailPoint
from orchestrator.wire.bridge import (
    BotState,
    Discovery,
    Move,
    Moved,
    Position,
    Progress,
    Start,
    Waypoint,
)


@dataclass
class Track:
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
    track: Track
    state: BotState
    rules_applied: bool

    async def move(self, waypoints: Sequence[Waypoint], until_biome: str | None) -> Moved: ...


class BridgeBody:
    state: BotState

    def __init__(self, bot: Bot, log: Logger, *, rules_applied: bool) -> None:
        self.bot = bot
        self.track = Track(log)
        self.rules_applied = rules_applied
        bot.listen(Progress, self.track.add)

    async def start(self, at: Position | None, budget_ticks: int) -> None:
        self.state = await self.bot.call(Start(bot=self.bot.name, at=at, budget_ticks=budget_ticks))

    async def move(self, waypoints: Sequence[Waypoint], until_biome: str | None) -> Moved:
        request = Move(bot=self.bot.name, waypoints=list(waypoints), until_biome=until_biome)
        self.state = moved = await self.bot.call(request)
        return moved
