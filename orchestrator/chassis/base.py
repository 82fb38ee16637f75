"""The interface between a robot's controller and any game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(eq=False)
class Obs:
    camera: NDArray[np.uint8]
    """RGB, as (height, width, 3)."""
    joint_states: NDArray[np.float32]
    """x, z, yaw, pitch, health, food, y."""
    gripper_state: float
    """1 with something in the hand, and otherwise 0."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Action:
    delta: ArrayLike = (0.0, 0.0)
    """To the right and backwards, from −1 to 1 each: [0, −1] walks forward at full speed."""
    head_rotation: ArrayLike | None = None
    """Absolute radians. Yaw 0 faces −z and π/2 faces −x; positive pitch looks up. None keeps it."""
    grasp: float = 0.0
    """From 0.5 up, dig or hit what is in the middle of the picture."""
    metadata: dict[str, Any] = field(default_factory=dict)


class Chassis(ABC):
    @abstractmethod
    def read_obs(self) -> Obs: ...

    @abstractmethod
    def apply_action(self, action: Action) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
