"""Which episodes may be averaged together: an arm is one policy under one set of conditions."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from orchestrator.errors import UserError
from orchestrator.experiment import Experiment
from orchestrator.store.provenance import DECISIVE
from orchestrator.store.reader import Manifest, Record, read_manifest, read_records
from orchestrator.store.results import Result
from policies.table import BUILT_IN

Start = tuple[int | None, float]
"""A seed and a share of the way round the start ring, which is what episodes are paired by."""

MAX_ARMS = 500
_NO_BEARING_ON_SCORES = {
    *("policies", "seeds", "bots", "concurrency", "attempts", "policy_timeout_s", "policy_folder"),
    *("policy_files", "out", "ray", "viewer", "viewer_bot", "viewer_first_person"),
    *("accept_eula", "heap_mb", "chunk_workers", "instances_per_seed"),
    *("auth", "names", "rcon_password_file", "rcon_port", "join_gap_s"),
}
"""Every other option keeps results apart, so that a new one is never pooled by oversight."""
_OF_ONE_POLICY = ("weights", "code", "boats", "build", *DECISIVE)
"""None in an arm on which they have no bearing."""
_RULES = attrgetter("mode", "budget_s", "backend", "mover")


@dataclass(eq=False)
class Source:
    """A run as it stood when it was read."""

    folder: Path
    manifest: Manifest
    results: list[Result]
    """Without their discoveries and trails."""

    @property
    def rules(self) -> dict[str, Any]:
        experiment = self.manifest.experiment
        version = self.manifest.rules
        return {"version": version, "mode": experiment.mode, "budget_s": experiment.budget_s}


@dataclass(eq=False)
class Arm:
    policy: str
    conditions: dict[str, Any]
    sources: list[Source] = field(default_factory=list)
    results: dict[Start, Result] = field(default_factory=dict)
    variant: str = ""
    """The options, beside backend and mover, that set it apart in this report."""
    label: str = ""

    @property
    def simulated(self) -> bool:
        return bool(self.conditions["backend"] == "sim")

    @property
    def setup(self) -> tuple[str, str]:
        return self.conditions["backend"], self.conditions["mover"]

    @cached_property
    def scores(self) -> dict[Start, int]:
        return {
            start: result.unique_biomes
            for start, result in self.results.items()
            if result.termination != "failed" and result.unique_biomes is not None
        }


def read_sources(folders: Sequence[Path]) -> list[Source]:
    unique = {folder.resolve(): folder for folder in folders}.values()
    sources = [Source(folder, read_manifest(folder), []) for folder in unique]
    first = sources[0]
    for source in sources:
        for rule, value in source.rules.items():
            if value != first.rules[rule]:
                raise UserError(
                    f"{first.folder} and {source.folder} were played under different rules "
                    f"({rule} {first.rules[rule]} and {value}); report each on its own"
                )
    for source in sources:
        source.results = [record.brief for record in read_records(source.folder)]
    return sources


def gather(sources: Sequence[Source]) -> list[Arm]:
    """Runs that add starts to an arm are pooled. One that repeats a start gets its own arm."""
    arms: list[Arm] = []
    for source in sources:
        for new in _arms_of(source):
            for arm in arms:
                alike = (arm.policy, arm.conditions) == (new.policy, new.conditions)
                if alike and arm.results.keys().isdisjoint(new.results):
                    arm.results |= new.results
                    arm.sources.append(source)
                    break
            else:
                arms.append(new)
        if len(arms) > MAX_ARMS:
            raise UserError(f"a report has at most {MAX_ARMS} rows of scores; give it fewer runs")
    _name(arms)
    return arms


def records_of(arms: Sequence[Arm]) -> Iterator[tuple[Arm, Record]]:
    """The arms' episodes read again, for their lists, which are too large to keep."""
    for source in {source: None for arm in arms for source in arm.sources}:
        ours = {(arm.policy, arm.conditions["build"]): arm for arm in arms if source in arm.sources}
        for record in islice(read_records(source.folder), len(source.results)):
            yield ours[record.brief.policy, record.brief.build], record


def _arms_of(source: Source) -> list[Arm]:
    """One for each policy, and for each build of biomefleet that has played it."""
    experiment = source.manifest.experiment
    options = experiment.model_dump(mode="json", exclude=_NO_BEARING_ON_SCORES)
    options |= {key: source.manifest.versions.get(key) for key in DECISIVE}
    rules = _RULES(experiment)
    played: dict[str, dict[str, list[Result]]] = {policy: {} for policy in experiment.policies}
    for result in source.results:
        if _RULES(result) != rules or result.policy not in played:
            raise UserError(
                f"{source.folder} holds episodes that are not of its experiment; "
                "keep each run in its own folder"
            )
        played[result.policy].setdefault(result.build, []).append(result)
    unplayed: dict[str, list[Result]] = {source.manifest.versions.get("build", "unknown"): []}
    return [
        Arm(
            policy,
            options
            | _own_conditions(experiment, policy)
            | {"build": build, "rules_applied": all(each.rules_applied for each in results)},
            [source],
            {(each.seed, each.episode / experiment.bots): each for each in results},
        )
        for policy, builds in played.items()
        for build, results in (builds or unplayed).items()
    ]


def _own_conditions(experiment: Experiment, policy: str) -> dict[str, Any]:
    digests = (each.digest for each in experiment.weights if each.policy == policy)
    files = "".join(sorted(experiment.policy_files.get(policy, {}).values()))
    return {
        "weights": next(digests, None),
        "code": hashlib.sha256(files.encode()).hexdigest()[:8] if files else None,
        "boats": experiment.boats if _could_row(experiment, policy) else None,
    }


def _could_row(experiment: Experiment, policy: str) -> bool:
    backend, mover = experiment.backend, experiment.mover
    may_edit = backend != "external" or experiment.allow_editing or experiment.rcon_password_file
    may_ask = policy == "route" or policy not in BUILT_IN
    return bool(may_ask and may_edit and backend != "sim" and mover == "runner")


def _name(arms: Sequence[Arm]) -> None:
    """By the policy, and then by no more than what tells the arms apart."""
    first = arms[0].conditions
    differing = [key for key in first if any(arm.conditions[key] != first[key] for arm in arms)]
    options = [key for key in differing if key not in ("backend", "mover", *_OF_ONE_POLICY)]
    kinds = Counter((arm.policy, str(arm.conditions)) for arm in arms)
    for arm in arms:
        words = [f"{key}={arm.conditions[key]}" for key in options]
        for key in _OF_ONE_POLICY:
            values = {other.conditions[key] for other in arms if other.policy == arm.policy}
            if arm.conditions[key] is not None and len(values - {None}) > 1:
                words.append(f"{key}={arm.conditions[key]}")
        if kinds[arm.policy, str(arm.conditions)] > 1:
            words.append(str(arm.sources[0].folder))
        arm.variant = ", ".join(words)
        setup = [arm.conditions[key] for key in ("backend", "mover") if key in differing]
        if arm.simulated and "backend" not in differing:
            setup.insert(0, "sim")
        arm.label = arm.policy + (f" ({', '.join(setup + words)})" if setup or words else "")
