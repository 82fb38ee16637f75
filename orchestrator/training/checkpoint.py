"""All that a training has come to, between two rounds."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from orchestrator.errors import UserError
from orchestrator.inputs.user_files import read_text
from policies.learning.weights import Weights

_MAX_FILE_BYTES = 2_000_000


class Validation(BaseModel):
    """A point of the learning curve, in mean biomes."""

    episodes: int
    training: float
    """While exploring, since the last point."""
    validation: float


class Checkpoint(BaseModel):
    format: Literal[1] = 1
    options: dict[str, Any]
    rounds: int = 0
    values: list[list[float]]
    summed_values: list[list[float]]
    """This and the next three count from the last validation."""
    summed_rounds: int = 0
    summed_episodes: int = 0
    summed_biomes: int = 0
    curve: list[Validation] = []
    best: Weights | None = None

    @property
    def best_point(self) -> Validation:
        return max(self.curve, key=lambda point: point.validation)


def read_checkpoint(path: Path, options: dict[str, Any]) -> Checkpoint:
    try:
        checkpoint = Checkpoint.model_validate_json(read_text(path, _MAX_FILE_BYTES))
    except ValidationError as error:
        raise UserError(
            f"{path} is damaged, or from another version; add --overwrite to start afresh"
        ) from error
    for name in sorted(options.keys() | checkpoint.options.keys()):
        if options.get(name) != (earlier := checkpoint.options.get(name)):
            was = "its default" if earlier is None else str(earlier)[:60]
            raise UserError(
                f"{path} was begun with another --{name.replace('_', '-')} ({was}); "
                "give the same options to go on, or add --overwrite to start afresh"
            )
    return checkpoint
