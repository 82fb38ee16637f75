"""A blueprint: which block goes in each cell, and the click that places each kind of block."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from policies.skills.primitives import FACES, Cell, Face

MAX_ACROSS_BLOCKS = 64
MAX_HEIGHT_BLOCKS = 128


@dataclass(frozen=True)
class Piece:
    name: str
    item: str | None = None
    """The item to place. None for air, flowing water, and the second half of a door or a bed."""
    sides: tuple[Face, ...] = tuple(FACES)
    """The sides on which the clicked neighbour may lie, in order of preference."""
    half: Literal["top", "bottom"] | None = None
    looking: Face | float | None = None
    toward: Face | None = None
    sneaking: bool | None = None
    """These four are as in `Place`."""
    attached: bool = False
    """It breaks or falls without its neighbour, so scaffolding cannot support it."""
    properties: tuple[tuple[str, str], ...] = ()
    """Those that are left out may have any value."""
    late: bool = False
    """It is a liquid, or needs water, so it waits until all else stands."""
    extras: tuple[str, ...] = ()
    """The items that further clicks use up, such as the second half of a double slab."""
    tool: str | None = None
    """What further clicks take and do not use up: `hoe`, `shovel` or `flint_and_steel`."""

    @property
    def values(self) -> dict[str, str]:
        return dict(self.properties)


UNTOUCHED = Piece("structure_void")
EMPTY = Piece("air")


@dataclass(frozen=True, eq=False)
class Blueprint:
    pieces: tuple[Piece, ...]
    """UNTOUCHED and EMPTY come first."""
    cells: NDArray[np.int16]
    """Indexes of pieces, by (y, z, x)."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """The blocks of a file that no player can place there."""
    door: Cell | None = None
    """The foot of its door or doorway, counted from its corner."""

    @property
    def size(self) -> tuple[int, int, int]:
        height, depth, width = self.cells.shape
        return width, height, depth

    def materials(self, counts: NDArray[np.intp] | None = None) -> Counter[str]:
        """The items needed for the whole blueprint, or for `counts` of each piece."""
        counts = np.bincount(self.cells.ravel()) if counts is None else counts
        items: Counter[str] = Counter()
        for kind in np.flatnonzero(counts).tolist():
            piece = self.pieces[kind]
            for item in (piece.item, *piece.extras) if piece.item else ():
                items[item] += int(counts[kind])
        return items

    @property
    def tools(self) -> list[str]:
        return sorted({piece.tool for piece in self.pieces if piece.tool})
