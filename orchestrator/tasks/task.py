"""The contract of a task: how it is named and scored, and which class plays its episodes.

It imports no numpy and no bot, so that a command can check its options quickly.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name
from typing import cast

from orchestrator.tasks.episode_id import EpisodeId
from orchestrator.tasks.options import TaskOptions
from orchestrator.tasks.result import Result, Termination


@dataclass(frozen=True)
class Task:
    name: str
    version: int
    """Results under different versions are not comparable."""
    unit: str
    """The score's unit, in the plural. That of a share starts with "of"."""
    higher_is_better: bool
    title: str
    """What the score measures, as a heading."""
    harness: str
    """Its subclass of `Harness`, as "module:Class"."""
    result_class: str = "orchestrator.tasks.result:Result"
    """Its subclass of `Result`, named in the same way."""
    options: type[TaskOptions] = TaskOptions
    shares_worlds: bool = True
    """Whether a backend may put several episodes in one world."""
    rules: tuple[str, ...] = ("budget_s",)
    """The options that all the runs of one report must share."""
    metrics: tuple[str, ...] = ()
    """The keys of a result whose means a report gives."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The headings of those metrics that stand beside the score."""
    announced: tuple[str, ...] = ()
    """The keys of a result that its `episode_finished` event has, beside the score."""
    milestones: tuple[str, ...] = ()
    """Their names, if every episode has the same ones."""
    max_score: float | None = None
    """Set if a score lies between 0 and this."""
    flat: bool = False
    """Whether it is played on the flat world, whatever the seed."""
    has_map: bool = True
    """False if a seed's episodes are played in different worlds."""
    digest: str = ""
    """Of its task file. Runs with different ones are never in one report."""

    def score_text(self, score: float) -> str:
        """Such as "1 milestone", "3 milestones" and "75% of the blueprint"."""
        if self.unit.startswith("of "):
            return f"{math.floor(1_000 * score + 1e-9) / 10:g}% {self.unit}"
        return f"{score:g} {self.unit.removesuffix('s') if score == 1 else self.unit}"

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @cached_property
    def result(self) -> type[Result]:
        return cast(type[Result], resolve_name(self.result_class))

    def result_of(
        self, episode: EpisodeId, options: TaskOptions, termination: Termination, **outcome: object
    ) -> Result:
        """A result repeats each option that has the name of one of its keys."""
        from orchestrator.processes.toolchain.build import build_digest

        repeated = options.model_dump(include=set(self.result.model_fields) - {"policy_files"})
        repeated["parameters"] = options.parameters_in_force(episode.policy)
        ending = {"task": self.id, "termination": termination, "build": build_digest()}
        return self.result.model_validate(repeated | episode.fields() | ending | outcome)
