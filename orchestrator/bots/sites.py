"""Where bots play outside the benchmark: the dry land nearest the origin, on any live backend."""

import asyncio
from typing import NamedTuple

from orchestrator.backends.live import LiveBackend
from orchestrator.errors import UserError
from orchestrator.fleet import Fleet
from orchestrator.inputs.seeds import DEFAULT_SEED
from orchestrator.inputs.setup import Setup
from orchestrator.landscape import Landscape, Point


class Site(NamedTuple):
    backend: LiveBackend
    landscape: Landscape | None
    start: Point
    random_seed: int


async def find_site(
    fleet: Fleet, setup: Setup, seed: int | None, landscape: Landscape | None = None
) -> Site:
    """Prepare the backend, whose children start meanwhile."""
    backend = fleet.backend(setup)
    if not isinstance(backend, LiveBackend):
        raise UserError(f"the {setup.backend} backend has no blocks to work on; use embedded")
    await backend.prepare()
    backend.warm(1)
    if seed is None and setup.backend != "external":
        seed = DEFAULT_SEED
    landscape = landscape or await backend.landscape(seed)
    start = await asyncio.to_thread(landscape.dry_land) if landscape else (0, 0)
    return Site(backend, landscape, start, seed or 0)
