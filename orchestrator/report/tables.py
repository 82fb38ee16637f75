"""The report's tables as rows of text, for the terminal, Markdown and HTML alike."""

from collections import Counter
from dataclasses import dataclass, field

from orchestrator.readable import printable
from orchestrator.report.summary import Summary

_BLANK = "-"
_MOST_CAUSES = 10


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    """So many columns hold words, and the rest hold numbers."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.header, self.notes, *self.rows = (
            [printable(cell) for cell in row] for row in (self.header, self.notes, *self.rows)
        )


def tables(summary: Summary, most_seeds: int | None = None) -> list[Table]:
    every = _scores(summary), _pairs(summary), _seeds(summary, most_seeds), _failures(summary)
    return [table for table in every if table.rows]


def metrics_table(summary: Summary) -> Table:
    names = [name for name in summary.policies[0].metrics if not name.endswith("_biomes")]
    return Table(
        "Other metrics, as means",
        ["policy", *(name.removeprefix("n_").replace("_", " ") for name in names)],
        [
            [score.label, *(_number(score.metrics[name], ".3f") for name in names)]
            for score in summary.policies
        ],
    )


def _scores(summary: Summary) -> Table:
    scores = summary.policies
    plans = [
        name
        for name in ("planned_biomes", "ideal_biomes")
        if any(score.metrics[name] is not None for score in scores)
    ]
    header = ["policy", "backend", "mover", "n", "mean", "sd", "max", "95% interval"]
    header += [name.removesuffix("_biomes") for name in plans] + ["died", "failed"]
    rows = [
        [
            score.policy + (f" ({score.variant})" if score.variant else ""),
            "sim (simulated)" if score.simulated else score.backend,
            score.mover,
            str(score.n),
            *map(_number, (score.mean, score.sd)),
            _number(score.max, "d"),
            _span(score.ci95),
            *(_number(score.metrics[name], ".1f") for name in plans),
            str(score.died),
            str(score.failed),
        ]
        for score in scores
    ]
    notes = [
        f"{run.folder} is unfinished: {run.finished:,} of {run.episodes:,} episodes."
        for run in summary.runs
        if run.finished < run.episodes
    ]
    if any(score.simulated for score in scores):
        notes.append("Simulated rows come from a model of travel, with no bot and no server.")
    if unruled := [score.label for score in scores if not score.rules_applied]:
        notes.append(f"The benchmark's rules were not applied to {', '.join(unruled)}.")
    if any(score.seeds == 1 for score in scores):
        notes.append("An interval needs two seeds or more.")
    title = "Biomes visited in {budget_s:g} s, mode {mode}".format_map(summary.rules)
    return Table(title, header, rows, 3, notes)


def _pairs(summary: Summary) -> Table:
    rows = [
        [
            *(pair.a, pair.b, str(pair.n), str(pair.seeds)),
            *(_number(pair.difference, "+.2f"), _span(pair.ci95), _number(pair.p, ".4f")),
        ]
        for pair in summary.pairs
    ]
    seeds = max((pair.seeds for pair in summary.pairs), default=0)
    floor = f"On {seeds} seeds p cannot fall below {2.0 ** (1 - seeds):g}; 0.05 takes six seeds."
    header = ["a", "b", "pairs", "seeds", "a - b", "95% interval", "p"]
    return Table("Paired differences", header, rows, 2, [floor] if 1 < seeds < 6 else [])


def _seeds(summary: Summary, most: int | None) -> Table:
    scores = summary.policies
    seeds = list({seed: None for score in scores for seed in score.per_seed})
    rows = [
        [seed, *(_number(score.per_seed.get(seed)) for score in scores)] for seed in seeds[:most]
    ]
    rest = f"{len(seeds) - len(rows):,} more seeds are in the JSON, CSV and Markdown reports."
    header = ["seed", *(score.label for score in scores)]
    return Table("Mean by seed", header, rows, 1, [rest] if len(rows) < len(seeds) else [])


def _failures(summary: Summary) -> Table:
    causes = Counter((failure.label, failure.error[:160]) for failure in summary.failures)
    rows = [[*cause, str(count)] for cause, count in causes.most_common(_MOST_CAUSES)]
    rest = f"{len(causes) - len(rows):,} more causes are in the JSON report."
    notes = [rest] if len(rows) < len(causes) else []
    return Table("Failed episodes, in no mean", ["policy", "cause", "episodes"], rows, 2, notes)


def _number(value: float | None, style: str = ".2f") -> str:
    return _BLANK if value is None else format(value, style)


def _span(bounds: tuple[float, float] | None) -> str:
    return "{:.2f} to {:.2f}".format(*bounds) if bounds else _BLANK
