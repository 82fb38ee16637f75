"""What a JVM prints: kept in a log, and read for faults, since Paper exits with 0 on most."""

import asyncio
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, NamedTuple

from orchestrator.errors import LostError, UserError
from orchestrator.events import Logger
from orchestrator.home import cache_folder
from orchestrator.supervision.child import Child
from orchestrator.toolchain.java import JAVA

KEPT_LOGS = 100
MAX_LOG_BYTES = 20 * 2**20
LAST_WORDS_S = 5.0
"""How long a JVM that has met a fault gets to print its stack traces and exit."""


class Fault(NamedTuple):
    signs: str
    """A pattern for the start of a line, after its time and level."""
    cause: str
    passing: bool = False
    """Whether starting again may help."""


_THROWN = r'(Terminating due to |Caused by: |Exception in thread ".*" )?java\.lang\.'
FAULTS = (
    Fault(
        "You need to agree to the EULA",
        "Paper did not accept eula.txt; check that JAVA_TOOL_OPTIONS does not overrule it",
    ),
    Fault(r"\*+ FAILED TO BIND TO PORT", "Paper's port was taken", passing=True),
    Fault(
        _THROWN + "OutOfMemoryError",
        "Paper ran out of memory; raise --heap-mb or --instances-per-seed",
    ),
    Fault(
        "Could not reserve enough space|# There is insufficient memory",
        "the machine has no memory for Paper's heap; lower --heap-mb, or free some",
    ),
    Fault(
        _THROWN + "UnsupportedClassVersionError|Unsupported Java detected"
        r"|Minecraft \S+ requires .*Java",
        f"this jar does not run on Java {JAVA}; use one of Paper 1.20.1 or 1.21.x",
    ),
    Fault(
        "Error: (Invalid or corrupt jarfile|Unable to access jarfile|Could not find or load main)"
        "|no main manifest attribute|Failed to (apply patches|extract jar files)",
        "the jar is damaged, or is not Paper's; download it again",
    ),
    Fault(
        "Failed to download",
        "Paper could not download the game from Mojang; check the network and try again",
    ),
    Fault(
        "The server has stopped responding!",
        "Paper's watchdog ended it after a tick hung; raise --instances-per-seed",
        passing=True,
    ),
)
_PREFIX = re.compile(r"^(\[[^\]]*\]: |\s+)")
_VERSION = re.compile(r"Starting minecraft server version (\S{1,40})")
_LAG = re.compile(r"Can't keep up! .* (\d{1,9}) ticks behind")
_STALL = re.compile(r"The server has not responded for (\d{1,9}) seconds")


class Transcript:
    def __init__(self, child: Child, path: Path, file: BinaryIO, log: Logger) -> None:
        self.path = path
        self.fault: Fault | None = None
        self.version: str | None = None
        self.lag_ticks = 0
        """Ticks that the server has skipped. It makes up shorter delays, and does not tell."""
        self._child = child
        self._file = file
        self._log = log
        child.readers.append(self._read)

    def explain(self, symptom: str) -> str:
        """The first cause of whatever went wrong, and where to read more."""
        if self.fault:
            symptom = self.fault.cause
        elif self._child.lost.done():
            symptom = self._child.lost.result()
        return f"{symptom} (log: {self.path})"

    def failure_to_start(self, symptom: str) -> UserError | LostError:
        lasting = self.fault and not self.fault.passing
        return (UserError if lasting else LostError)(self.explain(symptom))

    def _read(self, line: str) -> None:
        # A full disk must not stop the output from being drained.
        with suppress(OSError, ValueError):
            if self._file.tell() < MAX_LOG_BYTES:
                self._file.write(f"{line}\n".encode())
        said = _PREFIX.sub("", line)
        if version := _VERSION.match(said):
            self.version = version[1]
        elif lag := _LAG.match(said):
            self.lag_ticks += int(lag[1])
            self._log.warning("server_lagging", skipped_ticks=int(lag[1]), log=str(self.path))
        elif stall := _STALL.match(said):
            self._log.warning("server_stalled", for_s=int(stall[1]), log=str(self.path))
        elif not self.fault:
            self.fault = next((fault for fault in FAULTS if re.match(fault.signs, said)), None)
            if self.fault:  # It may limp on, and no result from it could be trusted.
                asyncio.get_running_loop().call_later(LAST_WORDS_S, self._child.kill, "it failed")


@contextmanager
def transcribing(child: Child, topic: str, log: Logger) -> Iterator[Transcript]:
    folder = cache_folder() / "paper" / "logs"
    folder.mkdir(parents=True, exist_ok=True)
    for old in sorted(folder.glob("*.log"), reverse=True)[KEPT_LOGS - 1 :]:
        old.unlink(missing_ok=True)
    path = folder / f"{datetime.now():%Y%m%d-%H%M%S}-{topic}-{secrets.token_hex(3)}.log"
    with path.open("wb", buffering=0) as file:
        yield Transcript(child, path, file, log)
