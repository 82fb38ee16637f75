"""Links the roles of one mission that run in separate processes of one user, on loopback.

The process that has role 0 plays the mission. It names its port and two secrets in a file of the
state folder, which it keeps locked. Nothing is unpickled until both sides have shown their secret.
"""

import fcntl
import hmac
import logging
import os
import secrets
import socket
import struct
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from orchestrator.base.folders import is_locked, state_folder
from orchestrator.mission.agent_buffer import AgentBuffer
from orchestrator.mission.agent_link import MAX_WAITING_COMMANDS, AgentLink, Report

POLL_S = 0.1
_SECRET_BYTES = 32
_GREETING_S = 5
_STALL_S = 20
_LOST = "the process of role 0 has ended"


class Listener:
    def __init__(self, name: str) -> None:
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.settimeout(POLL_S)
        self._theirs, self._ours = (secrets.token_bytes(_SECRET_BYTES) for _ in range(2))
        self._notice = tempfile.NamedTemporaryFile(prefix=f"{name}-", dir=_folder())  # noqa: SIM115
        fcntl.flock(self._notice, fcntl.LOCK_EX)
        self._notice.write(self._theirs + self._ours + self._socket.getsockname()[1].to_bytes(2))
        self._notice.flush()

    def accept(self) -> tuple[int, "RemoteAgent"] | None:
        """Wait a moment for another process, and give the role that it asks for."""
        with suppress(OSError, EOFError), self._socket.accept()[0] as caller:
            caller.settimeout(_GREETING_S)
            if hmac.compare_digest(_read_secret(caller), self._theirs):
                caller.sendall(self._ours)
                connection = _connection_of(caller)
                if connection.poll(_GREETING_S):
                    role, legacy = connection.recv()
                    return role, RemoteAgent(connection, legacy=legacy)
        return None

    def close(self) -> None:
        with suppress(FileNotFoundError):
            self._notice.close()
        self._socket.close()


class RemoteAgent(AgentLink):
    """The script of another process, as the mission sees it."""

    def __init__(self, connection: Connection, *, legacy: bool) -> None:
        super().__init__(legacy=legacy)
        self._connection = connection
        self._sending = threading.Lock()

    def answer(self, *, admitted: bool) -> None:
        self._send(admitted)
        if admitted:
            threading.Thread(target=self._read_commands, daemon=True).start()

    def receive(self, report: Report) -> None:
        for frame in report.frames:
            _ = frame.image  # Whether the script reads it is not known here.
        self._send(report)

    def _send(self, message: object) -> None:
        with self._sending:
            try:
                if not self.abandoned:
                    self._connection.send(message)
            except BlockingIOError:
                logging.getLogger("biomefleet").warning(
                    "a role in another process read nothing for %d s; its mission ends", _STALL_S
                )
                self.abandoned = True
                with socket.socket(fileno=os.dup(self._connection.fileno())) as peer:
                    peer.shutdown(socket.SHUT_RDWR)
            except OSError:
                self.abandoned = True

    def _read_commands(self) -> None:
        with suppress(OSError, EOFError):
            while True:
                command = self._connection.recv()
                if len(self.commands) < MAX_WAITING_COMMANDS:
                    self.commands.append(command)
        self.abandoned = True


def join_elsewhere(name: str, role: int, buffer: AgentBuffer) -> bool:
    """Link the buffer to a mission of this name that waits for the role in another process."""
    for connection in _listening(name):
        with suppress(OSError, EOFError):
            connection.send((role, buffer.legacy))
            if connection.poll(_GREETING_S) and connection.recv():
                threading.Thread(target=_follow, args=(connection, buffer), daemon=True).start()
                return True
        connection.close()
    return False


def _follow(connection: Connection, buffer: AgentBuffer) -> None:
    sending = threading.Lock()

    def send(command: str) -> None:
        with sending, suppress(OSError):
            connection.send(command)

    buffer.send = send
    try:
        while not buffer.abandoned and buffer.state.end_description is None:
            if connection.poll(POLL_S):
                buffer.receive(connection.recv())
    except (OSError, EOFError):
        buffer.receive(Report(errors=[_LOST], end=_LOST, failed=True))
    with sending:
        connection.close()
    if not (buffer.abandoned or buffer.state.has_mission_begun):
        logging.getLogger("biomefleet").warning(
            "the mission could not start: %s", buffer.state.end_description
        )


def _listening(name: str) -> Iterator[Connection]:
    for notice in sorted(_folder().glob(f"{name}-*")):
        with suppress(OSError):
            with notice.open("rb") as file:
                if os.fstat(file.fileno()).st_uid != os.getuid():
                    continue
                content = file.read()
            if not is_locked(notice):
                if time.time() - notice.stat().st_mtime > _GREETING_S:
                    notice.unlink()  # Its process was killed.
            elif port := int.from_bytes(content[2 * _SECRET_BYTES :]):
                with socket.create_connection(("127.0.0.1", port), _GREETING_S) as host:
                    host.sendall(content[:_SECRET_BYTES])
                    if hmac.compare_digest(_read_secret(host), content[_SECRET_BYTES:-2]):
                        yield _connection_of(host)


def _read_secret(peer: socket.socket) -> bytes:
    with peer.makefile("rb", buffering=0) as stream:
        return stream.read(_SECRET_BYTES) or b""


def _connection_of(peer: socket.socket) -> Connection:
    peer.settimeout(None)
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", _STALL_S, 0))
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return Connection(peer.detach())


def _folder() -> Path:
    (folder := state_folder() / "missions").mkdir(mode=0o700, exist_ok=True)
    return folder
