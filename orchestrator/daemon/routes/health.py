"""Routes for the service's health and its Prometheus metrics."""

import os
import time

import prometheus_client
from aiohttp import web

from orchestrator.daemon.access import ACCESS
from orchestrator.daemon.metrics import process_use
from orchestrator.daemon.queue import QUEUE
from orchestrator.daemon.service import SERVICE

API = 1
routes = web.RouteTableDef()


@routes.get("/api/health")
async def health(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    if QUEUE not in request.app and (page := request.query.get("page", "")[:40]):
        service.pages_behind[page] = time.monotonic() if "behind" in request.query else 0
    lags_s = sorted(service.metrics.lags_s) or [0]
    return web.json_response(
        {
            "api": API,
            "state": service.state,
            "has_queue": QUEUE in request.app,
            "dashboard": request.app[ACCESS].view,
            "bots": service.bots,
            "capacity_used": float(service.fleet.capacity.used),
            "events": service.metrics.events,
            "lag_p99_s": lags_s[len(lags_s) * 99 // 100],
            **process_use(os.getpid()),
            "children": list(service.metrics.children()),
        }
    )


@routes.get("/metrics")
async def prometheus_metrics(request: web.Request) -> web.Response:
    return web.Response(
        body=prometheus_client.generate_latest(request.app[SERVICE].metrics.registry),
        headers={"Content-Type": prometheus_client.CONTENT_TYPE_LATEST},
    )
