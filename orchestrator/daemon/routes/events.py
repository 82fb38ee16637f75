"""A run's events, past and new from the same file: as server-sent events, or a page at a time."""

import asyncio
import json
import time
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from orchestrator.base.folders import is_locked
from orchestrator.daemon.active_episodes import events_size
from orchestrator.daemon.refusal import RefusalError
from orchestrator.daemon.routes.query import filter_of, whole_number
from orchestrator.daemon.service import SERVICE, Service
from orchestrator.runs.store.files import LOCK
from orchestrator.runs.store.follow import POLL_S, Cursor

MAX_STREAMS = 200
_RECENT_BYTES = 500_000
_OTHER_PROCESS_BYTES = 10_000_000
"""Only the process that plays a run knows where its episodes began."""
_KEEPALIVE_S = 10
_PAGE_BYTES = 1_000_000
_SCANNED_BYTES = 20_000_000

routes = web.RouteTableDef()


@routes.get("/api/runs/{run}/events")
async def events(request: web.Request) -> web.StreamResponse:
    service, run_id = request.app[SERVICE], request.match_info["run"]
    folder, cursor = service.catalog.folder(run_id), _cursor(request)
    if service.streams >= MAX_STREAMS:
        raise RefusalError(
            HTTPStatus.TOO_MANY_REQUESTS, f"{MAX_STREAMS} event streams are open; close one"
        )
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    service.streams += 1
    try:
        with suppress(ConnectionError):
            await response.prepare(request)
            await _follow(request, response, cursor, folder)
            status = await service.catalog.reading(service.catalog.status, run_id)
            await response.write(f"event: end\ndata: {json.dumps(status)}\n\n".encode())
    finally:
        service.streams -= 1
    return response


@routes.get("/api/runs/{run}/log")
async def log(request: web.Request) -> web.Response:
    """For pages, since a browser has too few connections to keep a stream open in each tab."""
    text = await request.app[SERVICE].catalog.reading(_next_events, _cursor(request))
    return web.json_response(body=text)


def _cursor(request: web.Request) -> Cursor:
    service, run_id = request.app[SERVICE], request.match_info["run"]
    folder = service.catalog.folder(run_id)
    after = request.headers.get("Last-Event-ID") or request.query.get("after", "0")
    offset = _recent(service, run_id, folder) if after == "recent" else whole_number("after", after)
    return Cursor(folder, filter_of(request), offset)


def _next_events(cursor: Cursor) -> bytes:
    start, lines, size = cursor.offset, list[bytes](), 0
    while (batch := cursor.read()) is not None:
        lines += (line for _, line in batch)
        size += sum(len(line) for _, line in batch)
        if size > _PAGE_BYTES or cursor.offset - start > _SCANNED_BYTES:
            break
    more = b"false" if batch is None else b"true"
    fields = start, cursor.offset, more, b",".join(lines)
    return b'{"start":%d,"after":%d,"more":%s,"events":[%s]}' % fields


async def _follow(
    request: web.Request, response: web.StreamResponse, cursor: Cursor, folder: Path
) -> None:
    """A slow reader holds up only this task, which keeps no more than a batch for it."""
    service, run_id = request.app[SERVICE], request.match_info["run"]
    written_at, over = time.monotonic(), False
    while request.transport and not request.transport.is_closing():
        batch = cursor.read()
        if batch or time.monotonic() - written_at > _KEEPALIVE_S:
            lines = (b"id: %d\ndata: %s\n\n" % pair for pair in batch or ())
            await response.write(b"".join(lines) or b":\n\n")
            written_at = time.monotonic()
        if batch is None:
            # The file is read once more after the run is seen to be over.
            if over:
                return
            over = service.state == "closed" or not service.catalog.under_way(run_id, folder)
        await asyncio.sleep(POLL_S if batch is None and not over else 0)


def _recent(service: Service, run_id: str, folder: Path) -> int:
    """Far enough back for a page of log, and for the whole of each episode that is under way."""
    active = service.active.get(run_id)
    elsewhere = not active and is_locked(folder / LOCK)
    offset = max(0, events_size(folder) - (_OTHER_PROCESS_BYTES if elsewhere else _RECENT_BYTES))
    return min([offset, *active.offsets.values()]) if active else offset
