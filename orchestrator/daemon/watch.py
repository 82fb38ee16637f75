"""`eval --watch`: the dashboard for one run, with no queue."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from orchestrator.daemon.access import AccessControl
from orchestrator.daemon.app import build_app, serving
from orchestrator.daemon.catalog import Catalog
from orchestrator.daemon.link_file import Link
from orchestrator.daemon.service import Service
from orchestrator.fleet import Fleet
from orchestrator.runs.run import Run

_HOST = "127.0.0.1"
_PAGE_GONE_S = 3
_LINGER_S = 30


@asynccontextmanager
async def watching(fleet: Fleet, run: Run) -> AsyncIterator[str]:
    """Yields the link. The token is written nowhere, so the link is the only way in."""
    service, access = Service(fleet, Catalog(None)), AccessControl(_HOST, Link().key)
    entry = service.catalog.enter(run.folder)
    # Not pending: the lock on the run's folder tells whether it is being played.
    entry.state = "finished"
    with service.showing(entry.id, run):
        async with serving(build_app(service, access, None), _HOST, 0) as address:
            yield address.url + access.view
            with suppress(TimeoutError):
                async with asyncio.timeout(_LINGER_S):
                    await _until_pages_have_scores(service)


async def _until_pages_have_scores(service: Service) -> None:
    while max(service.pages_behind.values(), default=0) > time.monotonic() - _PAGE_GONE_S:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
