"""A Minecraft bot as a LeRobot robot: `--robot.type=minecraft`."""

from lerobot_robot_biomefleet.robot import Minecraft, MinecraftConfig

__all__ = ["Minecraft", "MinecraftConfig"]
