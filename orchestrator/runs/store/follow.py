"""Following `events.jsonl`. All readers read the file, so none can slow the run or miss a line."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from biome.seed import parse_seed
from orchestrator.base.errors import UserError
from orchestrator.base.terminal import LEVELS
from orchestrator.runs.store.files import EVENTS
from policies.table import BUILT_IN_NAMES

POLL_S = 0.02
_BATCH_BYTES = 65_536
_RANKS = {level: rank for rank, level in enumerate(LEVELS)}
_TIME_BYTES = len('2000-01-01T00:00:00.000Z"}\n')
_ENDING = slice(-_TIME_BYTES - 24, -_TIME_BYTES)
_LEVEL_BY_ENDING = {f'","level":"{level}","time":"'.encode()[-24:]: level for level in LEVELS}


@dataclass(frozen=True)
class Filter:
    """Chooses the events to show. An empty tuple matches everything."""

    level: str = LEVELS[0]
    policies: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()
    bots: tuple[str, ...] = ()
    """Episode numbers, or bots' names."""

    @classmethod
    def typed(
        cls, level: str, policies: Iterable[str], seeds: Iterable[str], bots: Iterable[str]
    ) -> Self:
        """Make a filter from policies and seeds as a user types them for `eval`."""
        try:
            numbers = tuple(str(parse_seed(word)) for word in seeds)
        except ValueError as error:
            raise UserError(str(error)) from error
        names = tuple(name.lower() if name.lower() in BUILT_IN_NAMES else name for name in policies)
        return cls(level, names, numbers, tuple(bots))

    def matches(self, fields: Mapping[str, Any]) -> bool:
        return (
            (not self.policies or fields.get("policy") in self.policies)
            and (not self.seeds or fields.get("seed") in self.seeds)
            and (not self.bots or str(fields.get("episode", fields.get("bot"))) in self.bots)
        )

    def may_admit(self, lines: bytes) -> bool:
        """A quick test of a block of lines. A run goes seed by seed, so most blocks fail it."""
        return not self.seeds or any(f'"{seed}"'.encode() in lines for seed in self.seeds)

    def admits(self, line: bytes) -> bool:
        # Parsing is slow, and a line that ends as ours do can nearly always be judged without it.
        if level := _LEVEL_BY_ENDING.get(line[_ENDING]):
            if _RANKS[level] < _RANKS[self.level]:
                return False
            if not (self.policies or self.seeds or self.bots):
                return True
        try:
            event = json.loads(line)
            severe = _RANKS[event.get("level", "info")] >= _RANKS[self.level]
            return severe and "event" in event and self.matches(event)
        except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
            return False


class Cursor:
    """A place in a run's events: the offset of a byte. A line that it cuts is passed over."""

    def __init__(self, folder: Path, wanted: Filter, offset: int = 0) -> None:
        self._path = folder / EVENTS
        self._wanted = wanted
        self.offset = offset

    def read(self) -> list[tuple[int, bytes]] | None:
        """The next wanted lines, each with the offset after it. None if no whole line is left."""
        try:
            with self._path.open("rb") as file:
                if self.offset:
                    file.seek(self.offset - 1)
                    file.readline()
                offset, block = file.tell(), file.read(_BATCH_BYTES) + file.readline()
        except FileNotFoundError:
            return None
        if not (block := block[: block.rfind(b"\n") + 1]):
            return None
        self.offset, batch = offset + len(block), []
        for line in io.BytesIO(block) if self._wanted.may_admit(block) else ():
            offset += len(line)
            if self._wanted.admits(line):
                batch.append((offset, line.strip()))
        return batch
