"""What the routes share, in the daemon and under `eval --watch` alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from aiohttp import web

from orchestrator.agent.bot_registry import BotRegistry
from orchestrator.daemon.active_episodes import ActiveEpisodes
from orchestrator.daemon.catalog import Catalog
from orchestrator.daemon.metrics import ServiceMetrics
from orchestrator.fleet import Fleet
from orchestrator.runs.run import Run


@dataclass
class Service:
    fleet: Fleet
    catalog: Catalog
    active: dict[str, ActiveEpisodes] = field(default_factory=dict)
    """By the id of the run."""
    state: str = "ready"
    """Or `warming`, `draining` or, at the very end, `closed`."""
    streams: int = 0
    pages_behind: dict[str, float] = field(default_factory=dict)
    """The open pages that lack a run's final scores, and when each last said so."""
    registry: BotRegistry | None = None
    """Only the daemon keeps bots."""

    def __post_init__(self) -> None:
        self.metrics = ServiceMetrics(self)

    @property
    def bots(self) -> int:
        return sum(len(each.offsets) for each in self.active.values())

    @contextmanager
    def showing(self, run_id: str, run: Run) -> Iterator[None]:
        self.active[run_id] = active = ActiveEpisodes(run.folder)
        try:
            with run.events.listening(active), run.events.listening(self.metrics.count):
                yield
        finally:
            del self.active[run_id]


SERVICE = web.AppKey("service", Service)
