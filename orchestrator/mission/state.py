"""Malmo's `WorldState`, and the observations and rewards that it holds."""

import json
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

from orchestrator.tasks.missions.handlers.frames import Timestamp, TimestampedVideoFrame


class VideoPolicy(IntEnum):
    LATEST_FRAME_ONLY = 0
    KEEP_ALL_FRAMES = 1


class RewardsPolicy(IntEnum):
    LATEST_REWARD_ONLY = 0
    SUM_REWARDS = 1
    KEEP_ALL_REWARDS = 2


class ObservationsPolicy(IntEnum):
    LATEST_OBSERVATION_ONLY = 0
    KEEP_ALL_OBSERVATIONS = 1


@dataclass
class TimestampedString:
    timestamp: Timestamp
    content: str | dict[str, Any]
    """An observation's fields, which become JSON only if `text` is read."""

    @cached_property
    def text(self) -> str:
        return (
            self.content
            if isinstance(self.content, str)
            else json.dumps(self.content, separators=(",", ":"))
        )


@dataclass(frozen=True)
class TimestampedReward:
    timestamp: Timestamp
    values: dict[int, float]
    """By dimension."""

    def getValue(self) -> float:
        return self.values.get(0, 0.0)

    def hasValueOnDimension(self, dimension: int) -> bool:
        return dimension in self.values

    def getValueOnDimension(self, dimension: int) -> float:
        return self.values[dimension]

    def getAsSimpleString(self) -> str:
        return ", ".join(f"{dimension}: {value}" for dimension, value in self.values.items())

    @property
    def reward(self) -> Self:
        """Vereya's scripts read `reward.reward.reward_values`."""
        return self

    @property
    def reward_values(self) -> dict[int, float]:
        return self.values


@dataclass
class WorldState:
    has_mission_begun: bool = False
    is_mission_running: bool = False
    tick: int = 0
    """Since the mission began."""
    end_description: str | None = None
    """That of the quit condition, once the mission has ended."""
    number_of_observations_since_last_state: int = 0
    number_of_rewards_since_last_state: int = 0
    number_of_video_frames_since_last_state: int = 0
    observations: list[TimestampedString] = field(default_factory=list)
    rewards: list[TimestampedReward] = field(default_factory=list)
    video_frames: list[TimestampedVideoFrame] = field(default_factory=list)
    video_frames_colourmap: list[TimestampedVideoFrame] = field(default_factory=list)
    video_frames_depth: list[TimestampedVideoFrame] = field(default_factory=list)
    mission_control_messages: list[TimestampedString] = field(default_factory=list)
    errors: list[TimestampedString] = field(default_factory=list)
