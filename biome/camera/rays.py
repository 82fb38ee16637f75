"""The ray-caster.

One ray's steps each wait for the last, so a batch of rays advances together, a step at a time and
with no branches, and the processor overlaps them. Those that meet a block, or pass between air and
water, are then shaded.
"""

import math

import numpy as np
from numpy.typing import NDArray

from biome.camera.block_models import AIR, WATER
from biome.camera.lighting import Lighting, light_at
from biome.camera.shading import (
    FACE_LIGHT,
    MIN_THROUGH,
    NEAREST_BLOCKS,
    Record,
    Viewport,
    add_surface,
    add_water,
    enter_box,
    record_hit,
    shade_block,
)
from biome.camera.sky import Sky, Triple, haze, open_sky
from biome.kernels import inner, kernel

BATCH_RAYS = 128
ENTITY_BOX = np.dtype([("low", "f8", 3), ("high", "f8", 3), ("colour", "f8", 3), ("kind", "u8")])
"""An entity's box, relative to the eye."""

# A step ends this far inside the next block, and no ray is flatter than this on any axis, so each
# step gets somewhere.
_NUDGE, _LEAST_SLOPE = 1e-6, 1e-6

Records = NDArray[np.void]
Images = tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.uint32]]
"""Flat: three colours, a depth and a kind for each pixel."""


@inner
def _direction(view: Viewport, row: int, column: int) -> Triple:
    x = view.corner[0] + row * view.down[0] + column * view.right[0]
    y = view.corner[1] + row * view.down[1] + column * view.right[1]
    z = view.corner[2] + row * view.down[2] + column * view.right[2]
    return (
        math.copysign(max(abs(x), _LEAST_SLOPE), x),
        math.copysign(max(abs(y), _LEAST_SLOPE), y),
        math.copysign(max(abs(z), _LEAST_SLOPE), z),
    )


@kernel
def cast_entities(
    images: Images, width: int, view: Viewport, boxes: Records, bounds: NDArray[np.int64]
) -> None:
    """Draw entities, unlit, for `cast_blocks` to draw over. `bounds` limits their pixels."""
    rgb, depths, kinds = images
    for index in range(len(boxes)):
        entity = boxes[index]
        low = entity["low"][0], entity["low"][1], entity["low"][2]
        high = entity["high"][0], entity["high"][1], entity["high"][2]
        for row in range(bounds[index, 1], bounds[index, 3]):
            for column in range(bounds[index, 0], bounds[index, 2]):
                dx, dy, dz = _direction(view, row, column)
                t, face = enter_box((1 / dx, 1 / dy, 1 / dz), low, high)
                pixel = row * width + column
                if t < depths[pixel]:
                    depths[pixel], kinds[pixel] = t, entity["kind"]
                    for channel in range(3):
                        rgb[3 * pixel + channel] = entity["colour"][channel] * FACE_LIGHT[face]


@inner
def _start(ray: Record, view: Viewport, row: int, column: int, layers: int, limit: float) -> None:
    dx, dy, dz = _direction(view, row, column)
    ray["dx"], ray["dy"], ray["dz"] = dx, dy, dz
    ray["per_x"], ray["per_y"], ray["per_z"] = 1 / dx, 1 / dy, 1 / dz
    level = dx * dx + dz * dz
    ray["length"] = math.sqrt(level + dy * dy)
    ray["far_share"] = math.sqrt(level) * (1 / view.far_blocks)
    to_bottom, to_top = -view.eye[1] * ray["per_y"], (layers - view.eye[1]) * ray["per_y"]
    ray["t"] = max(min(to_bottom, to_top) + _NUDGE, NEAREST_BLOCKS)
    ray["end"] = ray["limit"] = min(max(to_bottom, to_top), 1 / ray["far_share"], limit)
    ray["red"] = ray["green"] = ray["blue"] = ray["hazy"] = 0.0
    ray["through"], ray["medium"], ray["depth"], ray["kind"] = 1.0, AIR, math.inf, 0


@inner
def _block_at(ray: Record, eye: Triple, t: float) -> tuple[int, int, int]:
    return int(eye[0] + t * ray["dx"]), int(eye[1] + t * ray["dy"]), int(eye[2] + t * ray["dz"])


@inner
def _leave(at: int, mask: int, eye: float, per: float) -> float:
    """The t at which a ray leaves the aligned span of `mask` + 1 blocks round `at`."""
    return ((at & ~mask) + (mask + 1) * (per > 0) - eye) * per


@kernel
def cast_blocks(
    images: Images,
    width: int,
    view: Viewport,
    sky: Sky,
    blocks: NDArray[np.uint16],
    layers: int,
    wrapped: NDArray[np.uint32],
    models: Records,
    lighting: Lighting,
    rays: Records,
    queues: NDArray[np.uint32],
) -> None:
    """`wrapped` takes an x or a z to its index in `blocks`. `rays` and `queues` are scratch."""
    rgb, depths, kinds = images
    eye, water, active, hits = view.eye, models[WATER], queues[0], queues[1]
    row = column = 0
    for first in range(0, len(depths), BATCH_RAYS):
        batch, count = min(BATCH_RAYS, len(depths) - first), 0
        for index in range(batch):
            ray = rays[index]
            _start(ray, view, row, column, layers, depths[np.uint32(first + index)])
            active[np.uint32(count)] = index
            count += ray["t"] < ray["end"]
            row, column = (row, column + 1) if column + 1 < width else (row + 1, 0)

        while count:
            active_count, hit_count = 0, 0
            for place in range(count):
                number = active[place]
                ray = rays[number]
                x, y, z = _block_at(ray, eye, ray["t"])
                block = blocks[np.uint32(y), wrapped[np.uint32(z)], wrapped[np.uint32(x)]]
                is_clear = block & -WATER == ray["medium"]
                wide = (1 << (block & 7) * is_clear) - 1
                high = (1 << (block >> 3 & 7) * is_clear) - 1
                leave = min(
                    _leave(x, wide, eye[0], ray["per_x"]),
                    _leave(y, high, eye[1], ray["per_y"]),
                    _leave(z, wide, eye[2], ray["per_z"]),
                )
                ray["block"], ray["entry"], ray["t"] = block, ray["t"], leave + _NUDGE
                active[np.uint32(active_count)] = hits[np.uint32(hit_count)] = number
                active_count += is_clear & (ray["t"] < ray["end"])
                hit_count += not is_clear
            for place in range(hit_count):
                number = hits[place]
                ray = rays[number]
                model = models[ray["block"]]
                x, y, z = _block_at(ray, eye, ray["entry"])
                submerged = model["wet"] and models[blocks[y + 1, wrapped[z], wrapped[x]]]["wet"]
                before = _block_at(ray, eye, ray["entry"] - 3 * _NUDGE)
                light = light_at(lighting, wrapped, view.light, before[0], before[1], before[2])
                shade_block(ray, model, water, view, (x, y, z), light, submerged)
                active[np.uint32(active_count)] = number
                active_count += (ray["through"] >= MIN_THROUGH) & (ray["t"] < ray["end"])
            count = active_count

        for index in range(batch):
            ray, pixel = rays[index], np.uint64(first + index)
            red = np.uint32(3 * pixel)
            green, blue = np.uint32(3 * pixel + 1), np.uint32(3 * pixel + 2)
            if ray["through"] >= MIN_THROUGH:
                add_water(ray, water, view.light, ray["end"])
            if depths[pixel] * ray["far_share"] < 1:
                entity = float(rgb[red]), float(rgb[green]), float(rgb[blue])
                x, y, z = _block_at(ray, eye, depths[pixel])
                light = light_at(lighting, wrapped, view.light, x, y, z)
                add_surface(ray, entity, light, 1.0, depths[pixel])
                record_hit(ray, kinds[pixel], depths[pixel])
            if ray["hazy"] + ray["through"] >= MIN_THROUGH:
                # The far end of a cave fades into the dark, and not into the sky.
                x, y, z = _block_at(ray, eye, max(min(ray["end"], ray["depth"]) - 3 * _NUDGE, 0))
                openness = light_at(lighting, wrapped, 1.0, x, y, z) if y > 0 else 1.0
                ray["hazy"] *= openness
                ray["through"] *= openness
            per_length = 1 / ray["length"]
            east, up = ray["dx"] * per_length, ray["dy"] * per_length
            near, behind = haze(sky, up), open_sky(sky, east, up)
            rgb[red] = ray["red"] + ray["hazy"] * near[0] + ray["through"] * behind[0]
            rgb[green] = ray["green"] + ray["hazy"] * near[1] + ray["through"] * behind[1]
            rgb[blue] = ray["blue"] + ray["hazy"] * near[2] + ray["through"] * behind[2]
            depths[pixel], kinds[pixel] = ray["depth"], ray["kind"]
