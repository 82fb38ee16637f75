"""Malmo and Vereya missions, with no game client: `import orchestrator.mission as MalmoPython`."""

from orchestrator.mission.arguments import ArgumentParser
from orchestrator.mission.clients import ClientInfo, ClientPool
from orchestrator.mission.errors import MissionErrorCode, MissionException
from orchestrator.mission.host import AgentHost
from orchestrator.mission.record import MissionRecordSpec
from orchestrator.mission.spec import MissionSpec
from orchestrator.mission.state import (
    FrameType,
    ObservationsPolicy,
    RewardsPolicy,
    TimestampedReward,
    TimestampedString,
    TimestampedVideoFrame,
    VideoPolicy,
    WorldState,
)

__all__ = [
    "AgentHost",
    "ArgumentParser",
    "ClientInfo",
    "ClientPool",
    "FrameType",
    "MissionErrorCode",
    "MissionException",
    "MissionRecordSpec",
    "MissionSpec",
    "ObservationsPolicy",
    "RewardsPolicy",
    "TimestampedReward",
    "TimestampedString",
    "TimestampedVideoFrame",
    "VideoPolicy",
    "WorldState",
]
