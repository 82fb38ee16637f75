"""Libraries of saved scripts: one in a folder, and one that lasts for an episode."""

import asyncio
import threading
from hashlib import sha256
from pathlib import Path

from pydantic import ValidationError

from orchestrator.base.errors import UserError, first_problem
from orchestrator.base.events import Logger
from orchestrator.base.stored_files import write_atomically
from orchestrator.inputs.user_files import read_text
from policies.llm.interfaces import Script

MAX_FILE_BYTES = 200_000
_writing = threading.Lock()
"""A temporary file is named after its process, so two threads must not write one at once."""


class MemoryLibrary:
    def __init__(self) -> None:
        self._scripts: dict[str, Script] = {}

    async def scripts(self) -> dict[str, Script]:
        return dict(reversed(self._scripts.items()))

    async def save(self, script: Script) -> None:
        self._scripts.pop(script.name, None)
        self._scripts[script.name] = script


class FolderLibrary:
    """Each script has its own file, so that writers never collide."""

    def __init__(self, folder: Path, log: Logger) -> None:
        self._folder, self._log = folder, log
        self._reported: set[str] = set()
        self._known: dict[tuple[int, int, int, int], Script] = {}
        """Every prompt lists the scripts, so a file is read again only when it has changed."""

    async def scripts(self) -> dict[str, Script]:
        scripts, faults = await asyncio.to_thread(self._read_all)
        for fault in faults - self._reported:
            self._log.warning("script_skipped", reason=fault)
        self._reported = faults
        return scripts

    async def save(self, script: Script) -> None:
        await asyncio.to_thread(self._write, script)

    def _read_all(self) -> tuple[dict[str, Script], set[str]]:
        found, faults = {}, set()
        for file in self._folder.glob("[!.]*.json"):
            try:
                stat = file.stat()
                stamp = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino, stat.st_size
                found[stamp] = self._known.get(stamp) or _read(file)
            except (UserError, OSError) as error:
                faults.add(str(error))
        self._known = found
        return {found[stamp].name: found[stamp] for stamp in sorted(found, reverse=True)}, faults

    def _write(self, script: Script) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with _writing:
            if (file := self._folder / f"{script.name}.json").exists():
                try:
                    old = _read(file)
                except UserError as error:
                    raise FileExistsError(f"{error}; mend or move that file") from None
                if old != script:
                    self._back_up(file)
            write_atomically(file, script.model_dump_json(indent=2).encode() + b"\n")

    def _back_up(self, file: Path) -> None:
        """Copy a script that is about to be replaced, since it may be a user's own."""
        content, earlier = file.read_bytes(), self._folder / "earlier"
        earlier.mkdir(exist_ok=True)
        write_atomically(earlier / f"{file.stem}-{sha256(content).hexdigest()[:12]}.json", content)


def _read(file: Path) -> Script:
    try:
        script = Script.model_validate_json(read_text(file, MAX_FILE_BYTES))
    except ValidationError as error:
        raise UserError(f"{file} is not a script: {first_problem(error).lstrip(': ')}") from None
    if script.name != file.stem:
        raise UserError(f"{file} holds the script {script.name}, so name it {script.name}.json")
    return script
