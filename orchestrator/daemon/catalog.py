"""Lists the runs that the service can show, and reads their progress from disk."""

import asyncio
import itertools
import os
import re
from array import array
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from orchestrator.base.errors import UserError
from orchestrator.base.folders import is_locked
from orchestrator.daemon.queue_file import Entry
from orchestrator.daemon.refusal import RefusalError
from orchestrator.runs.store.files import EPISODES, LOCK, MANIFEST
from orchestrator.runs.store.reader import read_manifest
from orchestrator.tasks.table import task_of

T = TypeVar("T")
Status = dict[str, Any]
UNDER_WAY = ("queued", "running")
_FAILED = re.compile(rb'"termination":"(policy_)?failed"')
_END_OF_ID = re.compile(rb'"episode": ?\d+, ?"(?:task|backend)"')
_HEAD_BYTES = 5_000


class _EpisodeCounts(NamedTuple):
    """What has been counted in `episodes.jsonl`, up to `offset`."""

    file: tuple[int, int] = (0, 0)
    """Its inode, and when the run's manifest was written."""
    modified_ns: int = 0
    offset: int = 0
    episode_ids: NDArray[np.int64] = np.empty(0, np.int64)
    """A hash of each finished episode's name, so that a repeated line counts once."""
    failed: int = 0


class Catalog:
    """The runs in one folder, which go by their folders' names, and those in `entries`.

    Methods that read the disk are called through `reading`.
    """

    def __init__(self, runs: Path | None) -> None:
        self.runs = runs
        self.entries: dict[str, Entry] = {}
        self._facts: dict[str, tuple[int, Status]] = {}
        self._counts: dict[str, _EpisodeCounts] = {}
        # A pool of its own, so that a request does not queue behind a thousand policies.
        self._threads = ThreadPoolExecutor(4, "catalog")

    async def reading(self, work: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def enter(self, folder: Path) -> Entry:
        """List a run under the name of its folder, with a number if another run has that name."""
        folder = folder.resolve()
        for old in [each for each in self.entries.values() if each.folder == folder]:
            del self.entries[old.id]
        names = itertools.chain([folder.name], (f"{folder.name}-{n}" for n in itertools.count(2)))
        run_id = next(name for name in names if self._find(name) in (None, folder))
        self.entries[run_id] = Entry(id=run_id, folder=folder)
        return self.entries[run_id]

    def folder(self, run_id: str) -> Path:
        if folder := self._find(run_id):
            return folder
        raise RefusalError(
            HTTPStatus.NOT_FOUND, f"there is no run {run_id[:100]!r}; see biomefleet status"
        )

    def under_way(self, run_id: str, folder: Path) -> bool:
        entry = self.entries.get(run_id)
        return bool(entry and entry.pending) or is_locked(folder / LOCK)

    def statuses(self, limit: int | None = None, folder: str | None = None) -> tuple[int, Any]:
        """How many runs there are, and the statuses of the queue's and then of the newest."""
        runs = [run for run in self._scan() if folder in (None, run[-1])]
        runs.sort(reverse=True)
        queued = sum(pending for pending, *_ in runs)
        shown = runs if limit is None else runs[: max(limit, queued)]
        return len(runs), [
            self._status(run_id, path, created_ns) for _, created_ns, run_id, path in shown
        ]

    def status(self, run_id: str) -> Status:
        folder = str(self.folder(run_id))
        return self._status(run_id, folder, _created_ns(folder))

    def _find(self, run_id: str) -> Path | None:
        if entry := self.entries.get(run_id):
            return entry.folder
        plain = run_id not in ("", ".", "..") and "/" not in run_id
        if self.runs and plain and _created_ns(f"{self.runs}/{run_id}"):
            return self.runs / run_id
        return None

    def _scan(self) -> Iterator[tuple[bool, int, str, str]]:
        # Paths are plain strings here: pathlib would take most of the time with a thousand runs.
        entries = dict(self.entries)
        folders = {run_id: str(entry.folder) for run_id, entry in entries.items()}
        if self.runs and self.runs.is_dir():
            known = set(folders.values())
            with os.scandir(self.runs) as listing:
                folders = {it.name: it.path for it in listing if it.path not in known} | folders
        for run_id, folder in folders.items():
            if created_ns := _created_ns(folder):
                yield run_id in entries and entries[run_id].pending, created_ns, run_id, folder

    def _status(self, run_id: str, folder: str, created_ns: int) -> Status:
        # The state is taken before the counts, so a finished run never shows too few episodes.
        entry = self.entries.get(run_id)
        state, error = (entry.state, entry.error) if entry else ("stopped", None)
        status: Status = {"id": run_id, "folder": folder}
        try:
            facts, counted = self._describe(folder, created_ns), self._count(folder, created_ns)
            if state not in UNDER_WAY:
                if len(counted.episode_ids) >= facts["episodes"]:
                    state, error = "finished", None
                elif is_locked(Path(folder, LOCK)):
                    state, error = "running", None
                elif state == "finished":
                    state = "stopped"
        except (UserError, OSError) as problem:
            return status | {"state": "unreadable", "error": str(problem)}
        cancellable = bool(entry and entry.pending)
        counts = {"finished": len(counted.episode_ids), "failed": counted.failed}
        return (
            status | {"state": state, "error": error, "cancellable": cancellable} | facts | counts
        )

    def _describe(self, folder: str, created_ns: int) -> Status:
        known = self._facts.get(folder)
        if not known or known[0] != created_ns:
            manifest = read_manifest(Path(folder))
            experiment = manifest.experiment
            task = task_of(experiment)
            shown = {"policies", "backend", "mover", "bots", "task", "budget_s", *task.rules}
            facts = experiment.model_dump(mode="json", include=shown) | {
                "rules": task.rules,
                "simulated": not experiment.can.runs_server,
                "team": experiment.team,
                "flat": task.flat,
                "has_map": task.has_map,
                "score": {
                    "max_score": task.max_score,
                    "milestones": task.milestones,
                    "unit": task.unit,
                    "higher_is_better": task.higher_is_better,
                    "gains_key": task.result.gains_key,
                },
                "created": manifest.created.isoformat(),
                "episodes": experiment.episodes,
            }
            self._facts[folder] = known = created_ns, facts
        return known[1]

    def _count(self, folder: str, created_ns: int) -> _EpisodeCounts:
        """Only what was added since the last time is read."""
        path = f"{folder}/{EPISODES}"
        try:
            stat = os.stat(path)  # noqa: PTH116
        except FileNotFoundError:
            return _EpisodeCounts()
        counted = self._counts.get(folder)
        # Only a run's writer is known only to append.
        edited = (
            counted
            and counted.modified_ns != stat.st_mtime_ns
            and not is_locked(Path(folder, LOCK))
        )
        if (
            not counted
            or edited
            or counted.file != (stat.st_ino, created_ns)
            or counted.offset > stat.st_size
        ):
            counted = _EpisodeCounts((stat.st_ino, created_ns))
        if counted.offset < stat.st_size:
            offset, failed, episode_ids = counted.offset, counted.failed, array("q")
            with Path(path).open("rb", buffering=2**18) as file:
                file.seek(offset)
                for line in file:
                    if line.endswith(b"\n"):
                        offset += len(line)
                        if not line.isspace():
                            end = found.end() if (found := _END_OF_ID.search(line)) else 0
                            episode_ids.append(hash(line[:end] or line))
                            failed += bool(_FAILED.search(line, end, end + _HEAD_BYTES))
            distinct = np.union1d(counted.episode_ids, episode_ids)
            counted = _EpisodeCounts(counted.file, stat.st_mtime_ns, offset, distinct, failed)
            self._counts[folder] = counted
        return counted


def _created_ns(folder: str) -> int:
    """When the run in a folder was made, or 0 if there is none."""
    try:
        return os.stat(f"{folder}/{MANIFEST}").st_mtime_ns or 1  # noqa: PTH116
    except (OSError, ValueError):
        return 0
