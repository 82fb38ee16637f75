"""The `build` skill's parameters. The work, with its heavy imports, is in `project.py`."""

import os
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from policies.skills.building.blueprint import (
    MAX_ACROSS_BLOCKS,
    MAX_HEIGHT_BLOCKS,
    Blueprint,
)
from policies.skills.building.designs import DESIGNS, draw
from policies.skills.building.file_names import FILE_SUFFIXES, is_structure_file
from policies.skills.building.placing_clicks import holder_side
from policies.skills.context import SkillContext
from policies.skills.falling import FALLING
from policies.skills.game_data import known_name, normalise_name
from policies.skills.primitives import Record
from policies.skills.skill import MAX_DEADLINE_S, Height, Horizontal, Quantity, Skill, game_data_of

_SHORT_NAMES = {"wood": "oak_planks", "planks": "oak_planks", "cobble": "cobblestone"}
_OTHER_NAMES = {"home": "house", "fort": "castle", "modern_house": "modern", "cube": "box"}
_SECONDS_PER_BLOCK = {False: 2, True: 12}
"""The time allowed per block, by whether the bots gather the materials."""


class Build(Skill):
    """Build a structure on the nearest free ground, with all the bots sharing the work. It lists
    missing materials and stops, unless gather is true. A house is 9x8x9, with floor and door."""

    action = "build"
    for_team = True
    structure: str = Field(max_length=4096, description=f"{', '.join(DESIGNS)}, or a file")
    blocks: Annotated[list[str], Field(max_length=8)] | None = Field(
        None, description="for the walls, the base and the roof; glass makes the windows"
    )
    dimensions: Annotated[list[Quantity], Field(min_length=3, max_length=3)] | None = Field(
        None, description="width, height and depth"
    )
    gather: bool | None = Field(None, description="get the missing materials first")
    x: Horizontal | None = Field(None, description="with y and z, the lowest north-west corner")
    y: Height | None = None
    z: Horizontal | None = None
    _blueprint: Blueprint = PrivateAttr()

    @property
    def blueprint(self) -> Blueprint:
        return self._blueprint

    @field_validator("structure")
    @classmethod
    def _check_structure(cls, given: str) -> str:
        if is_structure_file(given):
            return given.strip()
        if re.search(r"\.\w+$", given.strip()):
            raise ValueError(f"a structure file ends in {' or '.join(FILE_SUFFIXES)}")
        return known_name(_OTHER_NAMES.get(normalise_name(given), given), DESIGNS, "structure")

    @field_validator("blocks", "dimensions", mode="before")
    @classmethod
    def _split(cls, given: object, info: ValidationInfo) -> object:
        """Accept strings such as `"stone, glass"` and `"9x6x9"` as lists."""
        if not isinstance(given, str):
            return given
        return re.split("," if info.field_name == "blocks" else r"\s*[x×X, ]\s*", given.strip())

    @field_validator("blocks")
    @classmethod
    def _check_blocks(cls, given: list[str] | None, info: ValidationInfo) -> list[str] | None:
        game = game_data_of(info)
        known = game.blocks.keys() & game.items.keys()
        names = [
            known_name(_SHORT_NAMES.get(normalise_name(n), n), known, "block") for n in given or ()
        ]
        for name in names:
            if holder_side(name, {}) or not game.blocks[name].solid:
                fault = "falls" if FALLING.fullmatch(name) else "makes no wall"
                raise ValueError(f"{name} {fault}; choose a block such as cobblestone")
        return names or None

    @model_validator(mode="after")
    def _draw(self, info: ValidationInfo) -> Self:
        if (self.x, self.y, self.z).count(None) not in (0, 3):
            raise ValueError("give all of x, y and z, or none")
        if design := DESIGNS.get(self.structure):
            width, height, depth = size = self.dimensions or design.default_size
            limits = design.min_size, (MAX_ACROSS_BLOCKS, MAX_HEIGHT_BLOCKS, MAX_ACROSS_BLOCKS)
            if not all(a <= n <= b for n, a, b in zip(size, *limits, strict=True)):
                least, most = map(list, limits)
                raise ValueError(f"a {self.structure}'s dimensions go from {least} to {most}")
            blocks = self.blocks or design.blocks
            self._blueprint = draw(self.structure, blocks, (width, height, depth))
        elif self.blocks or self.dimensions:
            raise ValueError("a file has its own blocks and dimensions; leave them out")
        else:
            from policies.skills.building.structure_file import read_structure

            path = Path(os.path.expanduser(self.structure))  # noqa: PTH111
            self._blueprint = read_structure(path, game_data_of(info))
        return self

    def usual_deadline_s(self) -> float:
        blocks = self._blueprint.materials().total()
        return min(MAX_DEADLINE_S, 1_800 + blocks * _SECONDS_PER_BLOCK[bool(self.gather)])

    async def run(self, ctx: SkillContext) -> Record:
        from policies.skills.building.project import build_structure

        corner = None
        if self.x is not None and self.y is not None and self.z is not None:
            corner = self.x, self.y, self.z
        return await build_structure(ctx.team, self._blueprint, corner, gathering=bool(self.gather))
