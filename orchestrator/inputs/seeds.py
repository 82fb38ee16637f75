"""Lists of seeds: named sets, comma-separated text, and files."""

import os
import re
from collections.abc import Iterable, Iterator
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
_DECIMAL_COMMA = re.compile(r"[+-]?\d,\d+[eE][+-]?\d+")
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"[,;\s]*+(?:#.*)?')
_FIRST_OF_SEVERAL = re.compile(r"^([0-9]{1,6})[,;\t] *[^\s,;#]", re.MULTILINE)
_NOT_PROSE = re.compile(r"\s#|[;\t]|,(?! +(?!text:)[^\W\d])")
"""Any separator but a comma that a space and a word follow."""
_SPREADSHEET_DIGITS = 15
_SHOWN = 200

Seed = Annotated[
    int,
    BeforeValidator(lambda value: parse_seed(str(value))),
    PlainSerializer(str, when_used="json"),
]
"""A decimal string in JSON, whose numbers lose digits past 53 bits in most readers."""


def expand_seeds(given: object, folder: Path) -> tuple[int, ...]:
    """The seeds meant by a list, or by text: seeds and set names with commas, or a file's name."""
    if isinstance(given, str):
        return _from_text(given.strip(), folder)
    if isinstance(given, Path):
        return _from_file(folder / expanded(given))
    given = given.tolist() if hasattr(given, "tolist") else given  # An array or a tensor.
    items = given if isinstance(given, list | tuple | range) else [given]
    return _distinct(seed for item in items for seed in _from_word(str(item)))


def _distinct(seeds: Iterable[int]) -> tuple[int, ...]:
    seen: dict[int, None] = {}
    for seed in seeds:
        if seed in seen:
            raise ValueError(f"seed {seed} is listed twice; list it once, and use --bots for more")
        if len(seen) == MAX_SEEDS:
            raise ValueError(f"more than {MAX_SEEDS:,} seeds; split them over several runs")
        seen[seed] = None
    return tuple(seen)


def _from_text(text: str, folder: Path) -> tuple[int, ...]:
    try:
        return _distinct(_from_line(text, in_file=False)) or _distinct(_from_word(text))
    except ValueError as error:
        path = folder / expanded(text)
        if text and os.path.exists(path):  # noqa: PTH110 - pathlib raises on a long name.
            return _from_file(path)
        if "," in text or not re.search(r"[^\W\deE]", text):
            raise
        raise ValueError(
            f"{text[:_SHOWN]!r} is not a seed, a set ({', '.join(SEED_SETS)}) or a file that "
            f"exists; to hash words like the game, write {TEXT_PREFIX}WORDS"
        ) from error


def _from_file(path: Path) -> tuple[int, ...]:
    try:
        text = read_text(path, _MAX_FILE_BYTES)
    except UserError as error:
        raise ValueError(str(error)) from error
    number = found = 0

    def seeds() -> Iterator[int]:
        nonlocal number, found
        for number, line in enumerate(text.split("\n"), 1):  # noqa: B007
            # Files that were joined each keep their byte-order mark.
            for seed in _from_row(line.strip().lstrip("\ufeff")):
                found += 1
                yield seed

    try:
        listed = _distinct(seeds())
    except ValueError as error:
        header = " If that line is a header, delete it or start it with #." if not found else ""
        raise ValueError(f"{path}, line {number}: {error}.{header}") from error
    if not listed:
        raise ValueError(f"{path} holds no seeds; write one on each line")
    firsts = [int(first) for first in _FIRST_OF_SEVERAL.findall(text)]
    if len(firsts) > 1 and firsts[0] < 2 and firsts == [*range(firsts[0], firsts[0] + len(firsts))]:
        raise ValueError(
            f"{path}: its first column counts the rows; delete that column, "
            "or if those are seeds write one seed on each line"
        )
    if (rounded := _rounded_by_a_spreadsheet(listed)) and f"{TEXT_PREFIX}{rounded}" not in text:
        raise ValueError(
            f"{path}: {rounded} has only zeros after its 15th digit, as when a spreadsheet has "
            f"rounded it; copy the seeds again, or if it is right write {TEXT_PREFIX}{rounded}"
        )
    return listed


def _from_row(line: str) -> Iterable[int]:
    if line.removeprefix("-").isdecimal():  # As nearly every row is.
        return (parse_seed(line),)
    if _CELL_ERROR.fullmatch(line):
        raise ValueError(f"{line} is a spreadsheet's error; put the seed there, or delete the line")
    if quoted := _QUOTED_CELL.fullmatch(line):
        return _from_word(quoted[1].replace('""', '"')) if quoted[1] else ()
    if line.startswith(TEXT_PREFIX):
        if _NOT_PROSE.search(line):
            raise ValueError(
                f"it is not clear where the words of {line[:_SHOWN]!r} end; put text: and the "
                "words between double quotes, on a line of their own"
            )
        return _from_word(line)
    cells = re.finditer(r"[^;\t]+", re.split(r"(?:^|\s)#", line, maxsplit=1)[0])
    return (seed for cell in cells for seed in _from_line(cell[0].strip(", "), in_file=True))


def _from_line(line: str, *, in_file: bool) -> Iterator[int]:
    # `--seeds 123,456,789` is a list, but 1,000 is not.
    if _THOUSANDS.fullmatch(line) and (in_file or ",0" in line):
        raise ValueError(
            f"{line[:_SHOWN]!r} looks like one number with separators; "
            "write only its digits, or put a space after each comma of a list"
        )
    if _DECIMAL_COMMA.fullmatch(line):
        yield parse_seed(line)  # Which says what is wrong with it.
    for cell in re.finditer("[^,]+", line):
        if word := cell[0].strip():
            yield from _from_word(word)


def _from_word(word: str) -> Iterable[int]:
    return SEED_SETS.get(word.strip().lower()) or (parse_seed(word),)


def _rounded_by_a_spreadsheet(seeds: Iterable[int]) -> int | None:
    """The first long seed, if all of them end in more zeros than chance would give."""
    tails = {seed: tail for seed in seeds if (tail := str(abs(seed))[_SPREADSHEET_DIGITS:])}
    digits = "".join(tails.values())
    return next(iter(tails)) if len(digits) >= 3 and not digits.strip("0") else None
