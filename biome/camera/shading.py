"""Shades a ray inside one block, from the block's outline, texture and water.

A ray gathers colour from front to back, and `through` is the share of the light still to come.
Its direction is one block long along the view axis, so `t` is depth.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from biome.camera.block_models import AIR, WATER
from biome.camera.sky import Triple
from biome.camera.textures import BOTTOM, FACE_X, FACE_Z, TEXELS, TOP
from biome.kernels import inner

RAY = np.dtype(
    [(name, "f8") for name in ("dx", "dy", "dz", "per_x", "per_y", "per_z", "t", "end", "entry")]
    + [(name, "f8") for name in ("red", "green", "blue", "through", "hazy", "length", "far_share")]
    + [(name, "f8") for name in ("depth", "limit", "wet_from", "wet_end")]
    + [("kind", "u4"), ("block", "u2"), ("medium", "u1"), ("at_surface", "?")]
)
FACE_LIGHT = (0.62, 1.0, 0.8, 0.5)
MIN_THROUGH = 0.06
NEAREST_BLOCKS = 0.01

_FOG_START = 0.7
_WATER_LEVEL = 8 / 9
# How many blocks of water a ray gets through, from outside and from within.
_SIGHT_INTO_WATER, _SIGHT_IN_WATER = 12.0, 28.0
_PLANT_LIGHT = 0.9

Record = Any


class Viewport(NamedTuple):
    """In the box's coordinates. `right` and `down` span one pixel, a block from the eye."""

    eye: Triple
    corner: Triple
    right: Triple
    down: Triple
    pixel_blocks: float
    far_blocks: float
    light: float


@inner
def add_surface(ray: Record, colour: Triple, light: float, opacity: float, t: float) -> None:
    """Add a surface, less what the distance hides in haze."""
    fog = min(max((t * ray["far_share"] - _FOG_START) * (1 / (1 - _FOG_START)), 0.0), 1.0)
    share = ray["through"] * opacity
    lit = share * (1 - fog) * light
    ray["red"] += lit * colour[0]
    ray["green"] += lit * colour[1]
    ray["blue"] += lit * colour[2]
    ray["hazy"] += share * fog
    ray["through"] -= share


@inner
def record_hit(ray: Record, kind: int, t: float) -> None:
    """The nearest surface gives the pixel its depth and its type."""
    if t < ray["depth"]:
        ray["depth"], ray["kind"] = t, kind


@inner
def enter_box(per: Triple, low: Triple, high: Triple) -> tuple[float, int]:
    """Where a ray, given by 1/direction, enters a box that is relative to the eye, and the face.

    It is infinity for a miss, and for a box round the eye.
    """
    x0, x1, y0, y1 = low[0] * per[0], high[0] * per[0], low[1] * per[1], high[1] * per[1]
    z0, z1 = low[2] * per[2], high[2] * per[2]
    near_x, near_y = min(x0, x1), min(y0, y1)
    t = max(near_x, near_y, min(z0, z1))
    face = FACE_X if t == near_x else FACE_Z
    face = (TOP if per[1] < 0 else BOTTOM) if t == near_y else face
    return (t if 0 < t <= min(max(x0, x1), max(y0, y1), max(z0, z1)) else math.inf), face


@inner
def _texel(u: float) -> np.uint32:
    return np.uint32(min(max(int(u * TEXELS), 0), TEXELS - 1))


@inner
def _nearest_texel(ray: Record, model: Record, eye: Triple) -> tuple[float, int, int, int]:
    """The t, face, row and column of the first texel that is no hole. `eye` is block-relative."""
    texels, boxes = model["texels"], model["boxes"]
    dx, dy, dz = ray["dx"], ray["dy"], ray["dz"]
    found = ray["end"], np.uint32(0), np.uint32(0), np.uint32(0)
    for part in range(model["box_count"]):
        low = boxes[part, 0] - eye[0], boxes[part, 1] - eye[1], boxes[part, 2] - eye[2]
        high = boxes[part, 3] - eye[0], boxes[part, 4] - eye[1], boxes[part, 5] - eye[2]
        t, face = enter_box((ray["per_x"], ray["per_y"], ray["per_z"]), low, high)
        if t < found[0]:
            x, y, z = eye[0] + t * dx, eye[1] + t * dy, eye[2] + t * dz
            row, column = _texel(z if face & 1 else y), _texel(z if face == FACE_X else x)
            if texels[np.uint32(face), row, column, 3]:
                found = t, np.uint32(face), row, column
    if model["crossed"]:
        for t in ((eye[2] - eye[0]) / (dx - dz), (1 - eye[0] - eye[2]) / (dx + dz)):
            if ray["entry"] <= t < min(ray["t"], found[0]):
                row, column = _texel(eye[1] + t * dy), _texel(eye[0] + t * dx)
                if texels[FACE_X, row, column, 3]:
                    found = t, np.uint32(FACE_X), row, column
    return found  # type: ignore[return-value]


@inner
def _enter_water(ray: Record, level: float) -> None:
    """Enter a block of water whose surface is `level` above the eye."""
    start = ray["entry"]
    if start * ray["dy"] > level:
        start = level * ray["per_y"] if ray["dy"] < 0 else ray["limit"]
    ray["medium"], ray["at_surface"], ray["wet_from"] = WATER, start > NEAREST_BLOCKS, start
    sight = _SIGHT_INTO_WATER if ray["at_surface"] else _SIGHT_IN_WATER
    ray["wet_end"] = start + sight / ray["length"]
    ray["end"] = min(ray["limit"], ray["wet_end"])


@inner
def add_water(ray: Record, water: Record, light: float, until: float) -> None:
    """Add the water that the ray has crossed since it last met something."""
    start = ray["wet_from"]
    if ray["medium"] == AIR or until <= start:
        return
    mean = water["means"]
    colour = float(mean[TOP, 0]), float(mean[TOP, 1]), float(mean[TOP, 2])
    if ray["at_surface"]:
        record_hit(ray, water["kind"], start)
        # The flatter the angle, the more of the sky it mirrors.
        flatness = 1 - abs(ray["dy"]) / ray["length"]
        mirrored = 0.35 * flatness**4 * ray["through"]
        ray["hazy"] += mirrored
        ray["through"] -= mirrored
        add_surface(ray, colour, light, 0.35 + 0.35 * flatness, start)
    add_surface(
        ray, colour, 0.7 * light, min((until - start) / (ray["wet_end"] - start), 1.0), start
    )
    if until >= ray["wet_end"]:
        record_hit(ray, water["kind"], until)
    ray["at_surface"], ray["wet_from"] = False, until


@inner
def shade_block(
    ray: Record,
    model: Record,
    water: Record,
    view: Viewport,
    cell: tuple[int, int, int],
    light: float,
    submerged: bool,
) -> None:
    """Take the ray through the block in a cell, which is `submerged` if water lies on it."""
    x, y, z = cell
    eye = view.eye[0] - x, view.eye[1] - y, view.eye[2] - z
    if model["wet"] and ray["medium"] == AIR:
        _enter_water(ray, (1.0 if submerged else _WATER_LEVEL) - eye[1])
    t, face, row, column = _nearest_texel(ray, model, eye)
    surfacing = ray["medium"] == WATER and not model["wet"]
    if surfacing or t < ray["end"]:
        add_water(ray, water, light, ray["entry"] if surfacing else t)
    missed = t == ray["end"]
    if surfacing:
        ray["medium"], ray["end"] = AIR, ray["limit"]
    if missed:
        return
    texels, means = model["texels"], model["means"]
    # Texels smaller than a pixel would shimmer, so they fade into the face's mean.
    detail = min(max(1.5 - 0.5 * TEXELS * view.pixel_blocks * t, 0.0), 1.0)
    colour = (
        means[face, 0] + detail * (texels[face, row, column, 0] - means[face, 0]),
        means[face, 1] + detail * (texels[face, row, column, 1] - means[face, 1]),
        means[face, 2] + detail * (texels[face, row, column, 2] - means[face, 2]),
    )
    light *= _PLANT_LIGHT if model["crossed"] else FACE_LIGHT[face]
    # Each block is a shade off its neighbours, or distant ground would be one flat colour.
    light *= 0.93 + 0.01 * (((x & 15) * 7919 ^ y * 4583 ^ (z & 15) * 6151) * 2654435761 >> 20 & 7)
    record_hit(ray, model["kind"], t)
    add_surface(
        ray, colour, 1.0 if model["glows"] else light, texels[face, row, column, 3] / 255, t
    )
