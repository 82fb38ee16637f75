"""The report as CSV, one table to a file, with numbers at full precision."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from biome.seed import TEXT_PREFIX
from orchestrator.readable import printable
from orchestrator.report.arms import Arm
from orchestrator.report.summary import UNKNOWN_SEED, Pair, Summary

_NOT_IN_A_CELL = {"figures", "biomes", "trail"}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")  # noqa: RUF001
_WHOLE_NUMBER = re.compile(r"-[0-9]+")


def spreadsheet(summary: Summary, arms: Sequence[Arm], table: str) -> str:
    rows = [_flat(row) for row in _rows(summary, arms, table)]
    text = io.StringIO()
    header = rows[0] if rows else _flat(dict.fromkeys(_header_when_empty(table)))
    # Quoted, so that a spreadsheet that splits at semicolons finds no new cell inside a text.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    csv.writer(text, lineterminator="\n").writerow(header)
    writer.writerows([_inert(cell) for cell in row.values()] for row in rows)
    return text.getvalue()


def _rows(summary: Summary, arms: Sequence[Arm], table: str) -> Iterator[dict[str, Any]]:
    match table:
        case "scores":
            for score in summary.policies:
                yield score.model_dump(exclude={"metrics", "per_seed"}) | score.metrics
        case "pairs":
            yield from (pair.model_dump() for pair in summary.pairs)
        case "seeds":
            for score in summary.policies:
                for seed, mean in score.per_seed.items():
                    known = None if seed == UNKNOWN_SEED else seed
                    yield {"label": score.label, "seed": known, "mean": mean}
        case "episodes":
            for arm in arms:
                for result in arm.results.values():
                    fields = result.model_dump(mode="json", exclude=_NOT_IN_A_CELL)
                    yield {"label": arm.label} | fields


def _header_when_empty(table: str) -> list[str]:
    return list(Pair.model_fields) if table == "pairs" else ["label", "seed"]


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in row.items():
        if name == "ci95":
            flat["ci95_low"], flat["ci95_high"] = value or (None, None)
        elif name == "seed":
            # A spreadsheet keeps 15 digits of a number, and all of a text. `--seeds` reads both.
            flat["seed"], flat["seed_text"] = value, value and f"{TEXT_PREFIX}{value}"
        else:
            flat[name] = value
    return flat


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe. A seed may be negative."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if _FORMULA.match(text) and not _WHOLE_NUMBER.fullmatch(text) else text
