"""What the trainer asks of a way of learning."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from policies.learning.weights import SHAPES, Weights, shipped
from policies.protocol import Briefing, Observation, Policy

Values = NDArray[np.float64]


class Recipe(BaseModel):
    """The options of training that `qlearn` reads."""

    features: Literal["wedges19", "wedges27"] = Field("wedges27", description="qlearn's features")
    alpha: float = Field(0.05, gt=0, le=1, description="qlearn's learning rate")
    gamma: float = Field(0.95, ge=0, lt=1, description="qlearn's discount")
    shaping: bool = Field(True, description="reward qlearn for nearing a novel cell")
    count_bonus: float = Field(0, ge=0, le=10, description="qlearn's β, for rarely entered bins")


class Pupil(Policy):
    """A policy in training, for one episode."""

    @abstractmethod
    def finish(self, observation: Observation, *, died: bool) -> None:
        """Learn from the last move."""


class Learner(ABC):
    """Holds the weights that all the bots share. Between rounds, `values` is its whole state."""

    policy: ClassVar[str]
    learns_while_playing: ClassVar[bool]
    """Whether the order of the bots' moves bears on what is learnt."""

    def __init__(self, recipe: Recipe) -> None:
        sets = SHAPES[self.policy]
        self.recipe = recipe
        self.features = recipe.features if recipe.features in sets else next(iter(sets))
        self.values: Values = np.zeros(sets[self.features])

    @abstractmethod
    def pupil(self, briefing: Briefing, episode: int, progress: float) -> Pupil:
        """`episode` is unique in its round, and `progress` runs from 0 to 1 over the training."""

    def end_round(self, progress: float) -> None:  # noqa: B027
        """Learn from a round's episodes together."""


def weights_of(policy: str, briefing: Briefing) -> Weights:
    """An experiment always gives them. A policy made by hand gets the shipped ones."""
    given = (weights for weights in briefing.settings.weights if weights.policy == policy)
    return next(given, None) or shipped(policy, "complete")
