"""A Minecraft player as a robot: a camera and joint states in, motor commands out."""

from orchestrator.chassis.base import Action, Chassis, Obs
from orchestrator.chassis.minecraft import MinecraftChassis

__all__ = ["Action", "Chassis", "MinecraftChassis", "Obs"]
