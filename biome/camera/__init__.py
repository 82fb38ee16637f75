"""A ray-cast camera over the blocks and entities round a bot, with no display or game assets."""

from biome.camera.box import BlockBox
from biome.camera.frame import Frame, Pose
from biome.camera.lens import Camera, Entity
from biome.camera.paints import type_colour

__all__ = ["BlockBox", "Camera", "Entity", "Frame", "Pose", "type_colour"]
