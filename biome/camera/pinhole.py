"""A pinhole camera: from a pose and a box of blocks to a frame."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biome.camera.block_box import BlockBox
from biome.camera.block_colours import Colour, family_colour
from biome.camera.block_models import kind_of
from biome.camera.frame import Frame, Matrix, Pose
from biome.camera.mob_shapes import mob_shape
from biome.camera.rays import BATCH_RAYS, ENTITY_BOX, Records, cast_blocks, cast_entities
from biome.camera.shading import RAY, Viewport
from biome.camera.sky import sky_at
from biome.columns import MIN_Y

MAX_SIDE_PIXELS = 4096
NEAR_BLOCKS, FAR_BLOCKS = 0.05, 1024.0
"""The clipping planes of the projection matrix."""
# Further out than this, float64 is too coarse for a ray's steps.
_MAX_ALTITUDE = 1e6
_CORNERS = np.array(list(product((False, True), repeat=3)))


class Entity(NamedTuple):
    """The position is that of its feet. A mob is drawn facing the nearest compass point."""

    name: str
    x: float
    y: float
    z: float
    width: float = 0.6
    height: float = 1.8
    yaw_degrees: float = 0


@cache
def _wrapped(side_blocks: int) -> NDArray[np.uint32]:
    return np.arange(3 * side_blocks, dtype=np.uint32) % side_blocks


@lru_cache(1024)
def _entity_style(name: str) -> tuple[Colour, int]:
    return family_colour("entity", name), kind_of(name)


class Camera:
    """`fov_degrees` is the vertical field of view, as in the game."""

    def __init__(self, width: int, height: int, fov_degrees: float = 70) -> None:
        if not (1 <= width <= MAX_SIDE_PIXELS and 1 <= height <= MAX_SIDE_PIXELS):
            raise ValueError(
                f"a camera cannot be {width}×{height} pixels; give 1 to {MAX_SIDE_PIXELS} each way"
            )
        if not 1 <= fov_degrees <= 170:
            raise ValueError(f"a camera cannot see {fov_degrees}° at once; give 1 to 170")
        self.width, self.height = width, height
        self._pixel_blocks = 2 * math.tan(math.radians(fov_degrees) / 2) / height
        span = NEAR_BLOCKS - FAR_BLOCKS
        self.projection: Matrix = np.array(
            [
                (2 / (self._pixel_blocks * width), 0, 0, 0),
                (0, 2 / (self._pixel_blocks * height), 0, 0),
                (0, 0, (NEAR_BLOCKS + FAR_BLOCKS) / span, 2 * NEAR_BLOCKS * FAR_BLOCKS / span),
                (0, 0, -1, 0),
            ]
        )
        self.projection.flags.writeable = False

    def render(
        self,
        box: BlockBox,
        pose: Pose,
        entities: Sequence[Entity] = (),
        time_of_day: float = 6000,
        raining: bool = False,
    ) -> Frame:
        """An entity round the eye, such as the bot's own body, is not drawn."""
        if not all(map(math.isfinite, (*pose, time_of_day))) or abs(pose.y) > _MAX_ALTITUDE:
            raise ValueError(
                f"cannot render from {pose} at time {time_of_day}; "
                f"give finite numbers, with y within ±{_MAX_ALTITUDE:,.0f}"
            )
        far_blocks = box.reach_blocks(pose.x, pose.z)
        if far_blocks <= 0:
            raise ValueError(f"{pose} is outside the box of blocks; call its move_to first")
        model_view, sky = pose.model_view(), sky_at(time_of_day, raining)
        axes = model_view[:3, :3]
        right, down = axes[0] * self._pixel_blocks, axes[1] * -self._pixel_blocks
        corner = -axes[2] - right * ((self.width - 1) / 2) - down * ((self.height - 1) / 2)
        # One side further along, every x and z that a ray reaches is positive.
        side = box.side_blocks
        eye = float(pose.x % side + side), float(pose.y - MIN_Y), float(pose.z % side + side)
        steps = (tuple(step.tolist()) for step in (corner, right, down))
        view = Viewport._make((eye, *steps, self._pixel_blocks, far_blocks, sky.light))

        shape = self.height, self.width
        rgb, depth = np.empty((*shape, 3), np.uint8), np.full(shape, np.inf, np.float32)
        kinds = np.empty(shape, np.uint32)
        images = rgb.ravel(), depth.ravel(), kinds.ravel()
        names = box.models.names
        if entities:
            boxes = _entity_boxes(entities, pose)
            names.update((_entity_style(each.name)[1], each.name) for each in entities)
            cast_entities(images, self.width, view, boxes, self._pixel_bounds(boxes, axes))
        scene = box.blocks, box.layers, _wrapped(side), box.models.table, box.lighting(*pose[:3])
        scratch = np.empty(BATCH_RAYS, RAY), np.empty((2, BATCH_RAYS + 1), np.uint32)
        cast_blocks(images, self.width, view, sky, *scene, *scratch)
        return Frame(rgb, depth, kinds, names, pose, time_of_day, model_view, self.projection)

    def _pixel_bounds(self, boxes: Records, axes: Matrix) -> NDArray[np.int64]:
        """The left, top, right and bottom of the pixels that each entity may cover."""
        corners = np.where(_CORNERS, boxes["high"][:, None], boxes["low"][:, None]) @ axes.T
        size, ahead = np.array([self.width, self.height]), -corners[..., 2:]
        # A corner behind the eye is pulled just ahead of it, which throws it off its own side.
        pixels = corners[..., :2] * (1, -1) / (np.maximum(ahead, 1e-9) * self._pixel_blocks)
        low = (pixels.min(1) + size / 2).clip(0, size)
        high = (pixels.max(1) + size / 2).clip(0, size)
        return np.hstack([low, np.ceil(high) * (ahead.max(1) > 0)]).astype(np.int64)


def _entity_boxes(entities: Sequence[Entity], pose: Pose) -> Records:
    rows = [np.empty(0, ENTITY_BOX)]
    for entity in entities:
        name, x, y, z, width, height, yaw = entity
        if not math.isfinite(x + y + z + width + height + yaw):
            raise ValueError(f"cannot draw {entity}; give finite numbers")
        x, y, z = x - pose.x, y - pose.y, z - pose.z
        if max(abs(x), abs(z)) <= width / 2 and y <= 0 <= y + height:
            continue
        rows.append(parts := _parts(name, round(yaw / 90) % 4, width, height).copy())
        parts["low"] += x, y, z
        parts["high"] += x, y, z
    return np.concatenate(rows)


@lru_cache(1024)
def _parts(name: str, quarter_turns: int, width: float, height: float) -> Records:
    shape, (colour, kind) = mob_shape(name, quarter_turns), _entity_style(name)
    parts, size = np.empty(len(shape), ENTITY_BOX), (width, height, width)
    parts["low"], parts["high"] = shape[:, :3] * size, shape[:, 3:6] * size
    parts["colour"], parts["kind"] = (shape[:, 6:] * colour).clip(0, 255), kind
    return parts
