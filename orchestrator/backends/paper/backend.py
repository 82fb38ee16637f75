"""The real game: a Paper server with a new world for each policy on each seed."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import psutil

from orchestrator.backends.backend import Heat
from orchestrator.backends.door import LOOPBACK_GAP_S, Door
from orchestrator.backends.foreign import ForeignVenue, console_for
from orchestrator.backends.live import LiveBackend
from orchestrator.backends.paper.install import Installation, install_paper
from orchestrator.backends.paper.server import PaperServer, launch_paper
from orchestrator.backends.venue import Venue
from orchestrator.bots.bot import Bot
from orchestrator.errors import LostError, UserError
from orchestrator.events import Logger
from orchestrator.experiment import Ticket
from orchestrator.fleet import Fleet
from orchestrator.inputs.setup import Setup
from orchestrator.landscape import Landscape, Point
from orchestrator.supervision.capacity import usable_memory_bytes
from orchestrator.supervision.child import Child
from orchestrator.supervision.pool import Pool

_MB = 2**20
_BESIDE_HEAP_MB = 1_024
"""The JVM's own memory, and Paper's network and chunk buffers."""
_MAX_DEFAULT_CHUNK_WORKERS = 4
_EXIT_S = 1


@dataclass(kw_only=True)
class PaperVenue(ForeignVenue):
    paper: PaperServer

    @property
    def process(self) -> Child:
        return self.paper.child

    def server_lag_ticks(self) -> int:
        return self.paper.transcript.lag_ticks

    @asynccontextmanager
    async def bot(self, index: int, log: Logger) -> AsyncIterator[Bot]:
        try:
            async with super().bot(index, log) as bot:
                yield bot
        except LostError as error:
            # A bot notices that its server is going before we do, and cannot say why.
            await asyncio.wait([self.paper.child.lost], timeout=_EXIT_S)
            raise LostError(self.paper.transcript.explain(str(error))) from error
        if fault := self.paper.transcript.fault:
            raise LostError(self.paper.transcript.explain(fault.cause))


class Paper(LiveBackend):
    def __init__(self, fleet: Fleet, setup: Setup) -> None:
        super().__init__(fleet, setup)
        self._installation: Installation | None = None
        self._memory_mb = usable_memory_bytes() // _MB
        spare_cores = max(1, min(fleet.cores // 2, _MAX_DEFAULT_CHUNK_WORKERS))
        self._chunk_workers = setup.chunk_workers or spare_cores

    async def prepare(self) -> dict[str, str]:
        paper = await self._installed()
        versions = {"java": paper.java.version, "paper": paper.label, "paper_sha256": paper.sha256}
        return await super().prepare() | versions

    def heats(self, tickets: Sequence[Ticket]) -> list[Heat]:
        worlds: defaultdict[object, list[Ticket]] = defaultdict(list)
        for ticket in tickets:
            instance = ticket.episode % self.setup.instances_per_seed
            worlds[ticket.seed, ticket.policy, instance].append(ticket)
        return list(worlds.values())

    def share(self, bots: int) -> Fraction:
        memory = Fraction(self.setup.heap_mb + _BESIDE_HEAP_MB, max(1, self._memory_mb))
        cores = Fraction(1 + self._chunk_workers, self.fleet.cores) + super().share(bots)
        return max(memory, cores)

    @asynccontextmanager
    async def arena(
        self, landscape: Landscape | None, starts: Sequence[Point], random_seed: int
    ) -> AsyncIterator[Venue]:
        assert landscape, "Paper is always given a seed"
        setup, log = self.setup, self.fleet.log
        players = [f"bot{next(self.fleet.serials)}" for _ in starts]
        values: dict[str, object] = {
            "seed": landscape.seed,
            "view_distance": setup.view_distance,
            "chunk_workers": self._chunk_workers,
        }
        welcome = [*players, *setup.guests]
        if landscape.flat_settings:
            values |= {"level_type": "minecraft:flat", "flat_settings": landscape.flat_settings}
        launch = partial(launch_paper, await self._installed(), setup.heap_mb, values, welcome, log)
        async with aclosing(Pool(launch, 1, log)) as pool, pool.lease() as server:
            version = server.transcript.version or setup.paper_version
            venue = PaperVenue(
                setup,
                self.bridges,
                players,
                server.port,
                version=version,
                console=console_for(version, server.console),
                door=Door(LOOPBACK_GAP_S),
                landscape=landscape,
                paper=server,
            )
            try:
                await venue.apply_rules()
            except LostError as error:
                raise LostError(server.transcript.explain(str(error))) from error
            yield venue

    async def _installed(self) -> Installation:
        if self.setup.heap_mb > (total_mb := psutil.virtual_memory().total // _MB):
            raise UserError(f"this machine has {total_mb:,} MB of memory; lower --heap-mb")
        self._installation = self._installation or await install_paper(self.setup, self.fleet.log)
        return self._installation
