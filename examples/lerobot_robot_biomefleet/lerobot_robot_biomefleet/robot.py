"""LeRobot's `Robot`, over a `MinecraftChassis` in real time."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lerobot.robots import Robot, RobotConfig
from lerobot.utils.decorators import check_if_already_connected, check_if_not_connected

from lerobot_robot_biomefleet.features import (
    ACTION_KEYS,
    CAMERA,
    STATE_KEYS,
    action_of,
    complete,
    flatten,
)
from orchestrator.chassis import MinecraftChassis


@RobotConfig.register_subclass("minecraft")
@dataclass(kw_only=True)
class MinecraftConfig(RobotConfig):
    """Arguments of `MinecraftChassis`."""

    width: int = 256
    height: int = 256
    seed: str | None = None
    world: Path | None = None
    server: str | None = None
    allow_editing: bool = False
    kit: dict[str, int] = field(default_factory=dict)


class Minecraft(Robot):
    config_class = MinecraftConfig
    name = "minecraft"

    def __init__(self, config: MinecraftConfig) -> None:
        super().__init__(config)
        self.config = config
        self.cameras = {CAMERA: None}
        """LeRobot counts these, to size its pool of image writers."""
        self._chassis: MinecraftChassis | None = None
        self._head: dict[str, float] = {}

    @property
    def observation_features(self) -> dict[str, Any]:
        picture = self.config.height, self.config.width, 3
        return {**dict.fromkeys(STATE_KEYS, float), CAMERA: picture}

    @property
    def action_features(self) -> dict[str, type]:
        return dict.fromkeys(ACTION_KEYS, float)

    @property
    def is_connected(self) -> bool:
        return self._chassis is not None

    @property
    def is_calibrated(self) -> bool:
        return True

    def calibrate(self) -> None:
        """A game character has nothing to calibrate."""

    def configure(self) -> None:
        """The arguments of `MinecraftConfig` take effect in `connect`."""

    @check_if_already_connected
    def connect(self, calibrate: bool = True) -> None:
        given = {key: value for key, value in asdict(self.config).items() if value}
        for key in ("id", "calibration_dir"):
            given.pop(key, None)
        self._chassis = MinecraftChassis(**given)
        self._note_head(self.get_observation())

    @check_if_not_connected
    def get_observation(self) -> dict[str, Any]:
        assert self._chassis
        return flatten(self._chassis.read_obs())

    @check_if_not_connected
    def send_action(self, action: dict[str, Any]) -> dict[str, float]:
        assert self._chassis
        motors = complete(action, self._head)
        self._chassis.apply_action(action_of(motors))
        self._note_head(motors)
        return motors

    @check_if_not_connected
    def disconnect(self) -> None:
        assert self._chassis
        self._chassis.close()
        self._chassis = None

    def _note_head(self, values: dict[str, Any]) -> None:
        self._head = {key: values[key] for key in ("yaw.pos", "pitch.pos")}
