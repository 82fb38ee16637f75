"""Reading a run folder, which may be unfinished, or still being written."""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from orchestrator.errors import UserError
from orchestrator.experiment import Experiment
from orchestrator.store.files import EPISODES, MANIFEST
from orchestrator.store.results import Result
from orchestrator.wire.channel import first_problem

FORMAT = 1


class Manifest(BaseModel):
    format: int = FORMAT
    rules: int
    created: datetime
    experiment: Experiment
    versions: dict[str, str]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        match fields := json.loads(path.read_bytes()):
            case {"format": int(version)} if version > FORMAT:
                raise UserError(f"{folder} has run format {version}; upgrade biomefleet to read it")
        return Manifest.model_validate(fields)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UserError(f"{folder} is not a run folder: it has no {MANIFEST}") from error
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        raise UserError(f"{path} is damaged ({first_problem(error)})") from error
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error})") from error


def read_results(
    folder: Path, *, trails: Callable[[Result], bool] | None = None
) -> Iterator[Result]:
    """The finished episodes. A last line that was cut short is an episode that did not finish.

    `trails` says whose trails are needed, if not everyone's.
    """
    path = folder / EPISODES
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                result = Result.model_validate_json(_without_trail(line) if trails else line)
                yield Result.model_validate_json(line) if trails and trails(result) else result
            except ValidationError as error:
                if line.endswith(b"\n"):
                    raise UserError(
                        f"{path}, line {number}, is damaged ({first_problem(error)}); "
                        "delete that line, and `biomefleet resume` will play its episode again"
                    ) from error


def _without_trail(line: bytes) -> bytes:
    """The trail is written last, and parsing it is nine tenths of the work of reading a result."""
    head, key, trail = line.rpartition(b',"trail":[[')
    return head + b"}" if key and trail.endswith(b"]]}\n") and b'"' not in trail else line
