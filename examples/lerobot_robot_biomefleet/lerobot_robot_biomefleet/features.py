"""The chassis's observations and actions under LeRobot's flat names.

LeRobot hands a policy only the scalars whose names end in `.pos` or `.vel`, so all of these do.
"""

from collections.abc import Mapping
from typing import Any

from orchestrator.chassis import Action, Obs
from orchestrator.chassis.joints import JOINTS
from orchestrator.inputs.arguments import numbers
from orchestrator.inputs.options import suggest

CAMERA = "eyes"
STATE_KEYS = (*(f"{joint}.pos" for joint in JOINTS), "gripper.pos")
ACTION_KEYS = (
    "right.vel",
    "back.vel",
    "yaw.pos",
    "pitch.pos",
    "grasp.pos",
    "jump.pos",
    "sprint.pos",
)


def flatten(obs: Obs) -> dict[str, Any]:
    state = *obs.joint_states.tolist(), obs.gripper_state
    return {**dict(zip(STATE_KEYS, state, strict=True)), CAMERA: obs.camera}


def complete(given: Mapping[str, Any], resting: Mapping[str, float]) -> dict[str, float]:
    """Every action key, with the resting value, or else 0, for one that is left out."""
    for key in given:
        # At the end of a rollout LeRobot sends back the state that it first read.
        if key not in ACTION_KEYS and key not in STATE_KEYS:
            raise ValueError(f"the robot has no motor {key!r}; {suggest(key, ACTION_KEYS)}")
    return {key: numbers(key, given.get(key, resting.get(key, 0)), ())[0] for key in ACTION_KEYS}


def action_of(motors: Mapping[str, float]) -> Action:
    right, back, yaw, pitch, grasp, jump, sprint = (motors[key] for key in ACTION_KEYS)
    return Action((right, back), (yaw, pitch), grasp, {"jump": jump, "sprint": sprint})
