"""The shape and texture of each block id, in a table that grows as new states appear."""

import numpy as np
from numpy.typing import NDArray

from biome.camera.block_colours import type_colour
from biome.camera.shapes import MOST_BOXES, is_crossed, is_invisible, outline
from biome.camera.textures import TEXELS, draw_faces
from biome.terrain.materials import Material, material

AIR, WATER, FIRST_BLOCK = 0, 64, 128
"""Air and plain water have 64 ids each, which say how much more of the same lies round them."""
NO_ID = 2**16 - 1

_MODEL = np.dtype(
    [
        ("wet", "?"),
        ("crossed", "?"),
        ("glows", "?"),
        ("is_lamp", "?"),
        ("is_roof", "?"),
        ("box_count", "u1"),
        ("kind", "u4"),
        ("boxes", "f4", (MOST_BOXES, 6)),
        ("means", "f4", (4, 3)),
        ("texels", "u1", (4, TEXELS, TEXELS, 4)),
    ],
    align=True,
)
_GLOWING = ("lava", "fire", "torch", "lantern", "glowstone", "light", "magma_block", "portal")


def kind_of(name: str) -> int:
    """`type_colour` as one little-endian number."""
    return int.from_bytes(type_colour(name), "little")


class BlockModels:
    def __init__(self) -> None:
        self.table: NDArray[np.void] = np.zeros(2 * FIRST_BLOCK, _MODEL)
        self.names: dict[int, str] = {}
        """Block and entity names, by their `kind_of`."""
        self._ids: dict[str, int] = {}
        self._next_id = WATER
        self._add("water", {})
        self.table[WATER:FIRST_BLOCK] = self.table[WATER]
        self._next_id = FIRST_BLOCK

    def id_of(self, state: str) -> int:
        """For a state such as `oak_log[axis=x]`, with or without `minecraft:`."""
        if state not in self._ids:
            name, _, listed = state.removeprefix("minecraft:").removesuffix("]").partition("[")
            properties = dict(pair.partition("=")[::2] for pair in listed.split(","))
            if name == "water" or is_invisible(name):
                self._ids[state] = WATER if name == "water" else AIR
            else:
                self._ids[state] = self._add(name, properties)
        return self._ids[state]

    def _add(self, name: str, properties: dict[str, str]) -> int:
        if self._next_id == NO_ID:
            raise ValueError("the camera has met over 65,000 block states; make a new BlockBox")
        if self._next_id == len(self.table):
            self.table = np.concatenate([self.table, np.zeros_like(self.table)])
        model = self.table[self._next_id]
        waterlogged = properties.get("waterlogged")
        model["wet"] = waterlogged == "true" if waterlogged else material(name) == Material.WATER
        model["crossed"] = is_crossed(name)
        model["glows"] = name.endswith(_GLOWING)
        model["kind"] = kind_of(name)
        boxes = [] if model["crossed"] else outline(name, properties)
        model["is_lamp"] = model["glows"] and name != "lava"
        model["is_roof"] = bool(boxes) and not name.endswith(("leaves", "glass", "ice", "water"))
        model["box_count"] = len(boxes)
        model["boxes"][: len(boxes)] = np.reshape(boxes, (-1, 6)) / 16
        model["texels"] = texels = draw_faces(name, properties)
        opacity = texels[..., 3:] + 1e-6
        model["means"] = (texels[..., :3] * opacity).sum((1, 2)) / opacity.sum((1, 2))
        self.names[kind_of(name)] = name
        self._next_id += 1
        return self._next_id - 1
