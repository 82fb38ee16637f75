"""The options that every task is given. A task adds its own in a subclass."""

import hashlib
from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from orchestrator.inputs.backend_table import capabilities_of
from orchestrator.inputs.model_options import ModelOptions
from orchestrator.inputs.options import folder_of
from orchestrator.inputs.seeds import SEED_SETS, Seed, expand_seeds
from orchestrator.inputs.setup import Setup
from orchestrator.tasks.policy_host.options import PolicyOptions
from orchestrator.tasks.policy_host.spec_syntax import written
from policies.settings import TICKS_PER_S

_MAX_RECORDED_S = 3600


class TaskOptions(PolicyOptions, Setup):
    viewer: bool = Field(False, description="open a 3D view of one bot; implies --realtime")
    viewer_bot: int = Field(0, ge=0, description="which bot of each policy and seed it shows")
    viewer_first_person: bool = Field(False, description="see through the bot's eyes")
    record: bool = Field(False, description="keep every tick of each bot, for numpy and `video`")
    task: str = Field(
        "explore", description="a name from `biomefleet tasks`, FILE.toml, or a mission as FILE.xml"
    )
    seeds: tuple[Seed, ...] = Field(
        (),
        description="numbers, text:WORDS, a file, or the sets train, validation, test (the "
        "default), validation-20 and test-20",
    )
    bots: int = Field(1, ge=1, le=1_000, description="episodes for each policy and seed")
    budget_s: float = Field(600, ge=0.05, le=86_400, description="game seconds in an episode")

    @property
    def budget_ticks(self) -> int:
        return round(self.budget_s * TICKS_PER_S)

    @property
    def one_planner(self) -> bool:
        """Whether one conversation with a language model leads a whole team."""
        return False

    @property
    def team(self) -> int:
        """How many bots play one episode."""
        return 1

    @property
    def episode_numbers(self) -> Sequence[int]:
        """The episodes that each policy plays on each seed."""
        return range(self.bots)

    def is_program(self, policy: str) -> bool:
        return self.spec_of(policy).kind == "program"

    def changed_options(self) -> dict[str, Any]:
        """Each option that a user has changed, as JSON."""
        typed = {name for name, field in type(self).model_fields.items() if field.description}
        return self.model_dump(mode="json", include=typed, exclude_defaults=True)

    def options_affecting(self, policy: str) -> dict[str, Any]:
        """The options that affect only some policies, with None where they do not affect this."""
        spec = self.spec_of(policy)
        plan = hashlib.sha256((spec.content or "").encode()).hexdigest()[:8]
        # A model's options count only as the parameters of `llm`.
        return dict.fromkeys(ModelOptions.model_fields) | {
            "plays": spec.name,
            "parameters": written(dict(sorted(spec.parameters.items()))) or None,
            "plan": plan if spec.kind == "plan" else None,
            # A user's policy that runs out of time keeps only its score so far.
            "policy_timeout_s": self.policy_timeout_s if spec.is_users_code else None,
            "program_env": self.program_env if spec.kind == "program" else None,
        }

    @field_validator("seeds", mode="before")
    @classmethod
    def _expand_seeds(cls, given: object, info: ValidationInfo) -> tuple[int, ...]:
        seeds = expand_seeds(given, folder_of(info))
        takes_seeds = capabilities_of(info.data.get("backend")).makes_worlds
        if takes_seeds and not (seeds or info.data.get("world")):
            raise ValueError("the list names no seed")
        return seeds

    @model_validator(mode="after")
    def _default_to_test_seeds(self) -> Self:
        if self.takes_seeds and not self.seeds:
            self.__dict__["seeds"] = SEED_SETS["test"]
        return self

    @model_validator(mode="after")
    def _check_record(self) -> Self:
        if self.record and not self.can.runs_server:
            raise ValueError(f"--record needs a live bot, which --backend {self.backend} lacks")
        if self.record and self.budget_s > _MAX_RECORDED_S:
            raise ValueError(f"--record takes episodes of up to {_MAX_RECORDED_S} s")
        return self

    @model_validator(mode="after")
    def _check_viewer(self) -> Self:
        if self.viewer or self.viewer_bot or self.viewer_first_person:
            if not self.can.runs_server:
                raise ValueError("--viewer needs a live bot on this machine")
            if self.viewer_bot >= self.bots:
                raise ValueError(f"--viewer-bot counts from 0, so it is below --bots ({self.bots})")
            self.__dict__.update(viewer=True, realtime=self.realtime or self.can.lockstep)
        return self
