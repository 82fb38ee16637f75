"""Comparing the states of a site's blocks with its blueprint."""

import re
from typing import NamedTuple

import numpy as np

from policies.skills.building.block_states import format_state, parse_state
from policies.skills.building.blueprint import EMPTY, Blueprint, Piece
from policies.skills.building.further_clicks import next_click
from policies.skills.building.placing_clicks import placed_properties
from policies.skills.primitives import Cell
from policies.skills.protocol import Bot

_CHANGING = re.compile(
    r"^(dirt|grass_block|mycelium|farmland|dirt_path)$|^(dead|attached)_"
    r"|_(powder|plant)$|(?<=dripleaf)_stem$|(?<=bamboo)_sapling$"
)
"""The parts of a block's name that may change as it grows, dies, sets or is covered."""


class Difference(NamedTuple):
    cell: Cell
    piece: Piece
    name: str
    """The block that is there."""
    has: dict[str, str]

    @property
    def off(self) -> dict[str, str]:
        """The piece's properties that have another value there."""
        return {k: v for k, v in self.piece.properties if self.has.get(k, v) != v}

    @property
    def lacks_liquid(self) -> bool:
        if self.piece.name in ("water", "lava"):
            return self.piece.item is not None and self.name != "bubble_column"
        return self.name == self.piece.name and self.off.get("waterlogged") == "true"

    @property
    def lacks_late_block(self) -> bool:
        """It is not one that has since grown or died."""
        unplaced = self.name in ("air", "cave_air", "water")
        return self.piece.late and bool(self.piece.item) and unplaced and not self.lacks_liquid

    @property
    def is_half_made(self) -> bool:
        return self.name not in ("dirt", "grass_block") and bool(
            next_click(self.piece, self.name, self.has)
        )

    @property
    def is_turned(self) -> bool:
        """It has to be dug and placed again."""
        turned = self.name == self.piece.name and self.off.keys() & placed_properties(self.piece)
        return bool(turned) and not next_click(self.piece, self.name, self.has)

    @property
    def is_another_block(self) -> bool:
        """Not one that the piece's block becomes by itself."""
        if self.piece == EMPTY or self.piece.name in ("water", "lava"):
            return False
        return (
            not self.piece.name.endswith("_sapling")
            and len({_CHANGING.sub("", name) for name in (self.name, self.piece.name)}) > 1
        )

    @property
    def is_builders_fault(self) -> bool:
        """A player could have got this state, where other states come of time, power or the
        neighbours."""
        clickable = next_click(self.piece, self.name, self.has)
        return bool(self.is_turned or self.is_another_block or clickable or self.lacks_liquid)

    def __str__(self) -> str:
        if self.name != self.piece.name:
            return f"{self.name} for {self.piece.name}"
        found = {key: self.has[key] for key in self.off}
        return f"{format_state(self.name, found)} for {format_state('', self.off)}"


async def state_at(bot: Bot, cell: Cell) -> tuple[str, dict[str, str]]:
    box = await bot.box(cell, (1, 1, 1), states=True)
    return parse_state(box.names[0] or "void_air")


async def differences(
    bot: Bot, blueprint: Blueprint, corner: Cell, *, begun: bool = False
) -> list[Difference]:
    """The cells whose state is not the blueprint's, from the bottom up. `begun` leaves out the
    plain ones that have yet to be placed or cleared, of which there may be very many."""
    box = await bot.box(corner, blueprint.size, states=True)
    states = [parse_state(name or "void_air") for name in box.names]
    found = np.frombuffer(box.cells, np.uint16).reshape(blueprint.cells.shape)
    pairs = blueprint.cells.astype(np.int32) * len(states) + found
    unequal = []
    for pair in np.unique(pairs[blueprint.cells > 0]).tolist():
        piece, (name, has) = blueprint.pieces[pair // len(states)], states[pair % len(states)]
        same = name == piece.name or (piece == EMPTY and name == "cave_air")
        each = Difference(corner, piece, name, has)
        wet = piece.late or piece.values.get("waterlogged") == "true"
        if each.off if same else not begun or wet or each.is_half_made:
            unequal.append(pair)
    return [
        Difference(
            (corner[0] + x, corner[1] + y, corner[2] + z),
            blueprint.pieces[blueprint.cells[y, z, x]],
            *states[found[y, z, x]],
        )
        for y, z, x in np.argwhere(np.isin(pairs, unequal)).tolist()
    ]
