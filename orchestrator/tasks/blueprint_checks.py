"""A task's blueprint as checks of single blocks, and the share of it that is built."""

import base64
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from orchestrator.tasks.task_definition import PlacedBlueprint
from policies.skills.building.block_states import format_state
from policies.skills.building.blueprint import Blueprint
from policies.skills.building.build_skill import Build
from policies.skills.building.placing_clicks import placed_properties
from policies.skills.checks import BORDER_BLOCKS, MAX_Y, Check
from policies.skills.game_data import GameData

MAX_CELLS = 10_000


def blueprint_of(placed: PlacedBlueprint, game: GameData) -> Blueprint:
    """Raises ValueError, of which pydantic's ValidationError is one."""
    if not placed.nbt:
        return Build.model_validate(placed.parameters, context=game).blueprint
    from policies.skills.building.structure_file import read_structure

    if placed.blocks or placed.dimensions:
        raise ValueError("a file has its own blocks and dimensions; leave them out")
    return read_structure(Path(placed.structure), game, base64.b64decode(placed.nbt))


def blueprint_checks(placed: PlacedBlueprint, game: GameData) -> list[Check]:
    """One for each block, and one for each cell that must stay empty."""
    blueprint = blueprint_of(placed, game)
    if (cells := np.count_nonzero(blueprint.cells)) > MAX_CELLS:
        raise ValueError(f"it has {cells:,} cells, and the limit is {MAX_CELLS:,}")
    far_x, top, far_z = np.add(placed.corner, blueprint.size) - 1
    if top > MAX_Y or max(far_x, far_z) > BORDER_BLOCKS:
        raise ValueError(f"its far corner, {far_x} {top} {far_z}, is outside the world")
    names = [format_state(piece.name, placed_properties(piece)) for piece in blueprint.pieces]
    return [
        Check(block=names[blueprint.cells[y, z, x]], x=placed.x + x, y=placed.y + y, z=placed.z + z)
        for y, z, x in np.argwhere(blueprint.cells).tolist()
    ]


def share_held(checks: Sequence[Check], held: Sequence[bool], own: int) -> float:
    """The blueprint's checks follow the file's `own`. Its empty cells count only if they are
    filled, so that neither building nothing nor a solid lump scores well."""
    counted = [
        holds
        for index, (check, holds) in enumerate(zip(checks, held, strict=True))
        if index < own or check.block != "air" or not holds
    ]
    return sum(counted) / len(counted)
