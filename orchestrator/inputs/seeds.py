"""Lists of seeds: named sets, comma-separated text, and files."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from biome.seed import TEXT_PREFIX, parse_seed
from orchestrator.errors import UserError
from orchestrator.inputs.user_files import expanded, read_text

SEED_SETS = {
    "train": (2000, 3000, 4000, 5000, 6000, 9000, 10000, 14000, 17000, 19000),
    "validation": (1111, 2222, 3333, 4444, 5555),
    "test": (11111, 22222, 33333, 44444, 55555),
}
DEFAULT_SEED = 1111
MAX_SEEDS = 100_000
_MAX_FILE_BYTES = 8_000_000
_THOUSANDS = re.compile(r"[+-]?\d{1,3}(,\d{3})+")
_CELL_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!)[,;]*")
"""It would pass for a comment."""

Seed = Annotated[
    int,
    BeforeValidator(lambda value: parse_seed(str(value))),
    PlainSerializer(str, when_used="json"),
]
"""A decimal string in JSON, whose numbers lose digits past 53 bits in most readers."""


def expand_seeds(given: object, folder: Path) -> tuple[int, ...]:
    """The seeds meant by a list, or by text: seeds and set names with commas, or a file's name."""
    if isinstance(given, str):
        seeds = _from_text(given.strip(), folder)
    else:
        items = given if isinstance(given, list | tuple | range) else [given]
        seeds = [seed for item in items[: MAX_SEEDS + 1] for seed in _from_word(str(item))]
    if len(seeds) > MAX_SEEDS:
        raise ValueError(f"more than {MAX_SEEDS:,} seeds; split them over several runs")
    seen: set[int] = set()
    for seed in seeds:
        if seed in seen:
            raise ValueError(f"seed {seed} is listed twice; list it once, and use --bots for more")
        seen.add(seed)
    return tuple(seeds)


def _from_text(text: str, folder: Path) -> list[int]:
    try:
        return _from_line(text, in_file=False) or _from_word(text)
    except ValueError as error:
        path = folder / expanded(text)
        if text and os.path.exists(path):  # noqa: PTH110 - pathlib raises on a long name.
            return _from_file(path)
        if "," in text or not re.search(r"[^\W\deE]", text):
            raise
        raise ValueError(
            f"{text!r} is not a seed, a set ({', '.join(SEED_SETS)}) or a file that exists; "
            f"to hash words like the game, write {TEXT_PREFIX}{text}"
        ) from error


def _from_file(path: Path) -> list[int]:
    seeds: list[int] = []
    try:
        lines = read_text(path, _MAX_FILE_BYTES).splitlines()
    except UserError as error:
        raise ValueError(str(error)) from error
    for number, line in enumerate(lines, 1):
        if _CELL_ERROR.fullmatch(line.strip()):
            raise ValueError(
                f"{path}, line {number}: {line.strip()} is a spreadsheet's error; "
                "put the seed there, or delete the line"
            )
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        try:
            if quoted := re.fullmatch(r'"([^"]*)"[,;]*', line):
                seeds += _from_word(quoted[1])
            elif line.startswith(TEXT_PREFIX):
                seeds += _from_word(line)
            else:
                seeds += _from_line(line, in_file=True)
        except ValueError as error:
            header = " If that line is a header, delete it or start it with #." if not seeds else ""
            raise ValueError(f"{path}, line {number}: {error}.{header}") from error
    if not seeds:
        raise ValueError(f"{path} holds no seeds; write one on each line")
    return seeds


def _from_line(line: str, *, in_file: bool) -> list[int]:
    # `--seeds 123,456,789` is a list, but 1,000 is not.
    if _THOUSANDS.fullmatch(line) and (in_file or ",0" in line):
        raise ValueError(
            f"{line!r} looks like one number with separators; "
            "write only its digits, or put a space after each comma of a list"
        )
    return [seed for word in line.split(",") if word.strip() for seed in _from_word(word)]


def _from_word(word: str) -> list[int]:
    return list(SEED_SETS.get(word.strip().lower()) or [parse_seed(word)])
