"""`queue.json`: the runs that the daemon was given, as they stood at the last change."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from orchestrator.errors import UserError
from orchestrator.store.writer import write_atomically
from orchestrator.wire.channel import first_problem

FORMAT = 1
QUEUE = "queue.json"


class Entry(BaseModel):
    id: str
    folder: Path
    state: Literal["queued", "running", "finished", "cancelled", "failed"] = "queued"
    error: str | None = None

    @property
    def pending(self) -> bool:
        return self.state in ("queued", "running")


class _Ledger(BaseModel):
    format: int = FORMAT
    runs: list[Entry]


def read_ledger(path: Path) -> list[Entry]:
    try:
        match fields := json.loads(path.read_bytes()):
            case {"format": int(version)} if version > FORMAT:
                raise UserError(f"{path} has queue format {version}; upgrade biomefleet to read it")
        return _Ledger.model_validate(fields).runs
    except FileNotFoundError:
        return []
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise UserError(
            f"{path} is damaged ({problem}); move it away, "
            "and finish the runs that it names with: biomefleet resume RUN"
        ) from error


def write_ledger(path: Path, entries: Iterable[Entry]) -> None:
    write_atomically(path, _Ledger(runs=list(entries)).model_dump_json(indent=1).encode() + b"\n")
