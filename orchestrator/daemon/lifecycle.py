"""Starts and stops the daemon: its lock, token, queue and HTTP server."""

import asyncio
import json
import os
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from orchestrator.agent.bot_registry import BotRegistry
from orchestrator.base.errors import UserError
from orchestrator.base.folders import state_folder
from orchestrator.base.stored_files import write_atomically
from orchestrator.daemon import address as files
from orchestrator.daemon.access import AccessControl
from orchestrator.daemon.app import build_app, serving
from orchestrator.daemon.catalog import Catalog
from orchestrator.daemon.link_file import LINK_FILE, Link, read_link
from orchestrator.daemon.queue import Queue
from orchestrator.daemon.queue_file import QUEUE_FILE
from orchestrator.daemon.service import Service
from orchestrator.daemon.settings import DaemonSettings
from orchestrator.daemon.warmup import keep_warm
from orchestrator.fleet import Fleet
from orchestrator.inputs.address import Address


async def serve(fleet: Fleet, settings: DaemonSettings, say: Callable[[str], None]) -> None:
    """Serve until cancelled, which is the ordinary way to end."""
    async with open_daemon(fleet, settings) as (service, address, access):
        say(f"Listening on {address.url}, with runs in {service.catalog.runs}")
        say(f"Dashboard: {address.url}{access.view}")
        with suppress(asyncio.CancelledError):
            await keep_warm(service)
        say(f"Stopping. Episodes under way have {settings.drain_s:g} s to end.")
    if left := sum(entry.pending for entry in service.catalog.entries.values()):
        say(f"Runs that go on at the next start: {left}")


@asynccontextmanager
async def open_daemon(
    fleet: Fleet, settings: DaemonSettings
) -> AsyncIterator[tuple[Service, Address, AccessControl]]:
    state = state_folder()
    with _daemon_lock(state):
        service = Service(fleet, Catalog(_runs_folder(settings.runs)))
        queue = Queue(service, state / QUEUE_FILE, settings.max_queued)
        link = _link_for(settings, read_link(state))
        names = (settings.allow_host or "").replace(",", " ").split()
        access = AccessControl(settings.host, link.key, names)
        app = build_app(service, access, queue)
        service.registry = registry = BotRegistry(fleet, state / "bots", settings)
        async with aclosing(registry), serving(app, settings.host, link.port) as address:
            _write_address(state, address, access.token, link)
            queue.advance()
            try:
                yield service, address, access
            finally:
                await queue.drain(settings.drain_s)


@contextmanager
def _daemon_lock(state: Path) -> Iterator[None]:
    def remove_files() -> None:
        for name in (files.ADDRESS, files.TOKEN):
            (state / name).unlink(missing_ok=True)

    try:
        # A command that looks for the daemon holds the lock for an instant.
        held = FileLock(state / files.LOCK, thread_local=False).acquire(timeout=0.5)
    except Timeout as error:
        raise UserError(
            "a daemon is already running; see biomefleet status, "
            "or set BIOMEFLEET_HOME to run a second one"
        ) from error
    with held:
        remove_files()
        try:
            yield
        finally:
            remove_files()


def _link_for(settings: DaemonSettings, last: Link) -> Link:
    """The last link if its port is free. Whoever holds that port may have been sent its key."""
    if settings.port in (0, last.port) and settings.host == last.host:
        with suppress(OSError, UnicodeError):
            family, *_ = socket.getaddrinfo(settings.host, last.port)[0]
            socket.create_server((settings.host, last.port), family=family).close()
            return last
    return Link(host=settings.host, port=settings.port)


def _runs_folder(runs: Path) -> Path:
    try:
        runs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make {runs}: {error.strerror}; give another --runs") from error
    return runs.resolve()


def _write_address(state: Path, address: Address, token: str, link: Link) -> None:
    """The secrets go into files that are created private, and never into the environment."""
    fields = {"format": files.FORMAT, "pid": os.getpid(), "url": address.url, **address._asdict()}
    try:
        (state / LINK_FILE).unlink(missing_ok=True)
        kept = link.model_copy(update={"port": address.port}).model_dump_json()
        for name, secret in ((files.TOKEN, token), (LINK_FILE, kept)):
            descriptor = os.open(state / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            with os.fdopen(descriptor, "w") as file:
                file.write(secret)
        write_atomically(state / files.ADDRESS, json.dumps(fields).encode() + b"\n")
    except OSError as error:
        raise UserError(
            f"cannot write to {state}: {error.strerror}; "
            "fix that, or set BIOMEFLEET_HOME to another folder"
        ) from error
