"""The options of `biomefleet train`."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from orchestrator.inputs.backend_table import BackendName
from orchestrator.inputs.options import ANY_CASE, UserPath, folder_of
from orchestrator.inputs.seeds import SEED_SETS, Seed, expand_seeds
from orchestrator.inputs.setup import Setup
from orchestrator.runs.experiment import Experiment
from orchestrator.tasks.explore.options import ExploreOptions, Mode
from policies.learning.hyperparameters import Hyperparameters

RING_PLACES = 1_000
"""A training episode starts at one of so many places on the benchmark's ring."""

Size = Literal["episodes", "bots", "validations", "validation_bots"]
_SIZES: tuple[Size, ...] = get_args(Size)
_SIM_SIZES = {
    ("qlearn", "complete"): (1_000, 10, 10, 10),
    ("qlearn", "los"): (300, 10, 3, 6),
    ("scout", "complete"): (1_600, 40, 10, 6),
    ("scout", "los"): (480, 40, 3, 8),
}
_LIVE_SIZES = 200, 10, 10, 1
_NOT_RECORDED = {"out", "overwrite", "accept_eula", "rcon_password_file", "names", "join_gap_s"}


def _as_in_eval(name: str) -> Any:
    return ExploreOptions.model_fields[name]


class TrainOptions(Setup, Hyperparameters):
    policy: Annotated[Literal["qlearn", "scout"], ANY_CASE] = Field(description="what to train")
    out: UserPath = Field(description="the weights file to write, such as weights.json")
    overwrite: bool = Field(False, description="start afresh, in place of weights or a checkpoint")
    backend: Annotated[BackendName, ANY_CASE] = Field("sim", description="where to play")
    mode: Annotated[Mode, ANY_CASE] = Field("complete", description="what the policy may see")
    seeds: tuple[Seed, ...] = Field((), description="seeds to learn on (default: train)")
    validation_seeds: tuple[Seed, ...] = Field(
        (), description="seeds on which the best weights are picked (default: validation)"
    )
    episodes: int | None = Field(
        None, ge=1, le=10_000_000, description="to learn from; by default, enough to level off"
    )
    bots: int | None = Field(None, ge=1, le=RING_PLACES, description="episodes in a round")
    validations: int | None = Field(
        None, ge=1, le=1_000, description="times that the weights are tried"
    )
    validation_bots: int | None = Field(
        None, ge=1, le=1_000, description="episodes on each validation seed"
    )
    random_seed: Seed = Field(0, description="the same one gives the same weights")
    budget_s: float = Field(600, ge=1, le=3_600, description="game seconds in an episode")
    stuck_escape: int = _as_in_eval("stuck_escape")
    hop_blocks: float = _as_in_eval("hop_blocks")
    goal_tolerance: float = _as_in_eval("goal_tolerance")

    def size(self, name: Size) -> int:
        defaults = _LIVE_SIZES if self.can.runs_server else _SIM_SIZES[self.policy, self.mode]
        return getattr(self, name) or defaults[_SIZES.index(name)]

    def experiment(self, seeds: tuple[int, ...], bots: int) -> Experiment:
        shared = set(TrainOptions.model_fields) & set(ExploreOptions.model_fields)
        # `random` stands in, since the trainer makes the policies and needs no shipped weights.
        own = {"policies": ["random"], "seeds": seeds, "bots": bots}
        return Experiment.checked(self.model_dump(include=shared) | own)

    def record(self) -> dict[str, Any]:
        """The options that affect the weights."""
        sizes = {name: self.size(name) for name in _SIZES}
        chosen = self.model_dump(mode="json", exclude=_NOT_RECORDED, exclude_defaults=True)
        return {"backend": self.backend, "mode": self.mode} | chosen | sizes

    @field_validator("seeds", "validation_seeds", mode="before")
    @classmethod
    def _expand_seeds(cls, given: object, info: ValidationInfo) -> tuple[int, ...]:
        if not (seeds := expand_seeds(given, folder_of(info))):
            raise ValueError("the list names no seed")
        if taken := set(seeds) & set(SEED_SETS["test-20"]):
            raise ValueError(f"{min(taken)} is a test seed, which nothing may be tuned on")
        return seeds

    @model_validator(mode="after")
    def _default_seeds(self) -> Self:
        seeds, held_out = self.seeds, self.validation_seeds
        if not self.takes_seeds:
            if held_out or len(seeds) > 1:
                raise ValueError("there is one world, to learn and to validate on; name no others")
            if not (seeds or self.world or self.mode == "los"):
                raise ValueError(
                    f"{self.policy} reads the map; give --seeds the world's seed, or use --mode los"
                )
            seeds = held_out = seeds or ((0,) if self.world else ())
        else:
            seeds, held_out = seeds or SEED_SETS["train"], held_out or SEED_SETS["validation"]
            if both := set(seeds) & set(held_out):
                raise ValueError(f"seed {min(both)} is also a validation seed; keep the two apart")
        self.__dict__.update(seeds=seeds, validation_seeds=held_out)
        return self

    @model_validator(mode="after")
    def _check_hyperparameters(self) -> Self:
        given = self.model_fields_set & set(Hyperparameters.model_fields)
        if given and self.policy != "qlearn":
            raise ValueError(f"--{min(given).replace('_', '-')} needs --policy qlearn")
        return self
