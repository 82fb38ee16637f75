"""The team's shared model of the build site: its blocks, the work left, and each bot's claims.

A cell is an index into flat arrays that run through x, then z, then y, so sorting goes bottom-up.
No method here awaits, which makes a claim atomic.
"""

import math
from collections import Counter, deque
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from policies.skills.building.block_flags import (
    CLICKABLE,
    FLOOR,
    IMPASSABLE,
    NATURAL,
    REPLACEABLE,
    SOLID,
    WET,
    BlockPalette,
)
from policies.skills.building.blueprint import Blueprint, Piece
from policies.skills.building.placing_clicks import spoils_click
from policies.skills.primitives import FACES, Cell, Face

Mask = NDArray[np.bool_]

MARGIN_BLOCKS = 6
EDGE_BLOCKS = 3
"""A bot on the ground this near to the site's edge is out of the structure's way."""
NOBODY = -1
QUADRANTS = 4
MAX_FAILURES = 6
_FEW_CELLS = 3
_WIDE_BLOCKS = 7
_DUE_CELLS = 16_384
_MAX_PROP_CELLS = 20_000
_WEEDS = ("grass", "short_grass", "fern", "dead_bush", "vine")
_CHEST_LAYERS = 3


class BuildSite:
    def __init__(self, blueprint: Blueprint, corner: Cell, palette: BlockPalette) -> None:
        self.blueprint, self.corner, self.palette = blueprint, corner, palette
        plan = np.pad(blueprint.cells, MARGIN_BLOCKS)
        height, depth, width = (span + 2 * MARGIN_BLOCKS for span in blueprint.cells.shape)
        self.shape = height, depth, width
        self.size = width, height, depth
        self.low = corner[0] - MARGIN_BLOCKS, corner[1] - MARGIN_BLOCKS, corner[2] - MARGIN_BLOCKS
        x1, y1, z1 = (at + span - 1 for at, span in zip(corner, blueprint.size, strict=True))
        self.box = (corner[0], corner[1] - 1, corner[2]), (x1, y1, z1)
        """The box of the structure and of the ground beneath it."""
        self.up = depth * width
        self.steps = {face: x + z * width + y * self.up for face, (x, y, z) in FACES.items()}
        pieces = blueprint.pieces
        self.plan = plan.ravel()
        self.planned: Mask = self.plan > 1
        self._wanted = np.array([palette.numbers[each.name] for each in pieces])[self.plan]
        self._placed = np.array([bool(it.item) and not it.late for it in pieces])[self.plan]
        self._flat_topped = np.array([_is_flat_slab(each) for each in pieces])[self.plan]
        self._usable = {side: self._where_usable(side) for side in FACES}
        self.built: Mask = np.zeros(plan.size, np.bool_)
        """The cells that the team has filled. Their blocks may then change, as grass does."""
        self.turned: Mask = np.zeros(plan.size, np.bool_)
        """The cells that hold the right block the wrong way round, from an earlier build."""
        self.door_posts = self._door_posts()
        """For each door, the cells that wait for it, since their blocks would decide its hinge."""
        self.attached: Mask = np.array([each.attached for each in pieces])[self.plan]
        _, z, x = np.indices(self.shape, sparse=True)
        self.quadrant = self._spread((x >= width // 2) + 2 * (z >= depth // 2)).astype(np.int8)
        inset = np.minimum(np.minimum(x, width - 1 - x), np.minimum(z, depth - 1 - z))
        self.inset = self._spread(inset).astype(np.int8)
        """Each cell's distance from the site's edge, in blocks."""
        self._set_stages(_wide_layers(plan > 1))
        self._floors = self.wide_layers & ~np.roll(self.wide_layers, -1)

        self.blocks = np.full(plan.size, palette.numbers[None], np.int16)
        self.flags = palette.flags[self.blocks]
        self._weeds = [n for n, name in enumerate(palette.names) if name in _WEEDS]
        self._lacking = self._placed.copy()
        self._blocked = self.plan > 0
        self._kinds_lacking = np.bincount(self.plan[self._lacking], minlength=len(pieces))
        """`record` updates these three incrementally, since a site may have 800,000 cells."""
        self.claims = np.full(plan.size, NOBODY, np.int8)
        self.failures = np.zeros(plan.size, np.int8)
        self.scaffolds: dict[int, int] = {}
        """Each scaffolding block's owner, who alone stands on it. Any bot removes NOBODY's."""
        self.props: dict[int, int] = {}
        """Maps each cell of scaffolding to the block with no neighbour that it is to support."""
        self.escape_paths: dict[int, set[int]] = {}
        """For each bot, the cells that must stay as they are if it is to get out."""
        self.dig_ticks = palette.dig_ticks.copy()
        """The time that the last block of each kind took to dig."""
        self.in_order = True
        self.changes = 0

    def cell_at(self, at: Cell) -> int | None:
        x, y, z = (a - b for a, b in zip(at, self.low, strict=True))
        inside = all(0 <= a < b for a, b in zip((x, y, z), self.size, strict=True))
        return x + z * self.size[0] + y * self.up if inside else None

    def position(self, cell: int) -> Cell:
        y, rest = divmod(cell, self.up)
        z, x = divmod(rest, self.size[0])
        return self.low[0] + x, self.low[1] + y, self.low[2] + z

    def around(self, cell: int, radius: int) -> Mask:
        near = np.zeros(self.shape, np.bool_)
        centre = np.unravel_index(cell, self.shape)
        near[tuple(slice(max(0, at - radius), at + radius + 1) for at in centre)] = True
        return near.ravel()

    def record(self, cells: NDArray[np.intp] | list[int], blocks: NDArray[np.int16] | int) -> None:
        cells = np.asarray(cells)
        self.changes += bool((self.blocks[cells] != blocks).any())
        self.blocks[cells] = blocks
        kinds, wrong = self.plan[cells], self._wanted[cells] != blocks
        flags = self.palette.flags[blocks] | FLOOR * (self._flat_topped[cells] & ~wrong)
        self.flags[cells] = flags
        self.turned[cells] &= ~wrong
        wrong = self.turned[cells] | wrong & (~self.built[cells] | (flags & REPLACEABLE > 0))
        lacking = self._placed[cells] & wrong
        np.add.at(self._kinds_lacking, kinds, lacking.astype(np.intp) - self._lacking[cells])
        self._lacking[cells] = lacking
        self._blocked[cells] = (kinds > 0) & wrong & (flags & (REPLACEABLE | WET) == 0)
        self._blocked[cells] |= (kinds == 1) & np.isin(blocks, self._weeds)
        for cell in self.scaffolds.keys() & cells.tolist() if self.scaffolds else ():
            if not self.flags[cell] & SOLID:
                del self.scaffolds[cell]
        for prop, held in list(self.props.items()):
            if self.blocks[held] == self._wanted[held]:
                del self.props[prop]

    def fit_to_ground(self) -> None:
        """Bots lay wide layers, and a base that overhangs a drop, by walking on them. So the
        natural blocks just above those are cleared too."""
        solid = (self.flags & SOLID > 0).reshape(-1, self.up)
        base = self.planned.reshape(-1, self.up)[MARGIN_BLOCKS]
        if (base & ~solid[EDGE_BLOCKS : MARGIN_BLOCKS + 1].any(axis=0)).any():
            self.wide_layers[MARGIN_BLOCKS] = True
            self._set_stages(self.wide_layers)
        laid = self.planned & np.repeat(self.wide_layers, self.up)
        over = (np.roll(laid, self.up) | np.roll(laid, 2 * self.up)) & (self.plan == 0)
        cells = over & (self.flags & (SOLID | NATURAL) == SOLID | NATURAL)
        self.plan[cells], self._wanted[cells] = 1, self.palette.numbers["air"]
        self._blocked |= cells

    def lacking(self) -> Mask:
        return self._lacking.copy()

    def materials(self) -> Counter[str]:
        return self.blueprint.materials(self._kinds_lacking)

    def due(self) -> Counter[str]:
        """The materials of the lowest unfilled cells, lowest first."""
        kinds = self.plan[np.flatnonzero(self._lacking)[:_DUE_CELLS]]
        counts = self.blueprint.materials(np.bincount(kinds))
        firsts = np.sort(np.unique(kinds, return_index=True)[1])
        pieces = (self.blueprint.pieces[kind] for kind in kinds[firsts])
        items = (str(item) for piece in pieces for item in (piece.item, *piece.extras))
        return Counter({item: counts[item] for item in items})

    def obstacles(self) -> Mask:
        """The cells that hold a wrong block. Water is not one: blocks are placed into it."""
        wrong = self._blocked.copy()
        wrong[list(self.scaffolds)] = False
        return wrong

    def clearing_ticks(self, cells: Mask) -> NDArray[np.float64]:
        """The time to dig these cells, per quadrant."""
        at = np.flatnonzero(cells)
        ticks = self.dig_ticks[self.blocks[at]]
        return np.asarray(np.bincount(self.quadrant[at], ticks, QUADRANTS), np.float64)

    def unfinished(self) -> Mask:
        return np.asarray(self._lacking | self.obstacles())

    def openings(self, bot: int) -> tuple[Mask, Mask]:
        """The unclaimed cells that a bot may now dig, and those that it may fill."""
        digging, filling = self.obstacles(), self.lacking()
        live = self.failures < MAX_FAILURES
        waiting = [it for door, posts in self.door_posts.items() if filling[door] for it in posts]
        if self.in_order:
            filling &= self._due_cells(digging & live, filling & live & ~self.attached)
        filling[list(self.props)] = True
        filling &= ~digging & (self.flags & SOLID == 0)
        for cell, owner in self.scaffolds.items():
            digging[cell] = owner in (bot, NOBODY) and cell not in self.props
        filling[waiting] = False
        free = live & (self.claims == NOBODY) & ~self.in_escape_paths(bot)
        return digging & free, filling & free

    def in_escape_paths(self, bot: int) -> Mask:
        kept = np.zeros(self.plan.size, np.bool_)
        for other, cells in self.escape_paths.items():
            if other != bot:
                kept[list(cells)] = True
        return kept

    def claim(self, bot: int, cells: Iterable[int]) -> None:
        cells = list(cells)
        assert (self.claims[cells] == NOBODY).all(), "a cell was claimed twice"
        self.claims[cells] = bot

    def release(self, bot: int) -> None:
        self.claims[self.claims == bot] = NOBODY
        self.changes += 1

    def remove_bot(self, bot: int) -> None:
        """Leave a bot's claims and scaffolding to the others."""
        self.release(bot)
        self.escape_paths.pop(bot, None)
        self.scaffolds |= {cell: NOBODY for cell, owner in self.scaffolds.items() if owner == bot}

    def sides_of(self, cell: int) -> list[Face]:
        """The sides on which a neighbour may be clicked to fill a cell, the best first."""
        return [it for it in self.blueprint.pieces[self.plan[cell]].sides if self._usable[it][cell]]

    def supported(self, cells: Mask) -> Mask:
        """Those of the cells that have a neighbour to be placed against."""
        held = np.zeros_like(cells)
        at = np.flatnonzero(cells)
        for side, step in self.steps.items():
            held[at] |= self._usable[side][at] & (self.flags[at + step] & CLICKABLE > 0)
        return held

    def add_props(self) -> bool:
        """In a quadrant where no due block has a neighbour, plan scaffolding that leads to one."""
        filling = self.openings(NOBODY)[1] & ~self.attached
        held = self.supported(filling)
        before = len(self.props)
        for quadrant in range(QUADRANTS):
            here = self.quadrant == quadrant
            if not (held & here).any():
                for cell in np.flatnonzero(filling & here & self.planned).tolist():
                    if chain := self._chain_to(cell):
                        self.props |= dict.fromkeys(chain, cell)
                        break
        self.changes += len(self.props) > before
        return len(self.props) > before

    def _chain_to(self, block: int) -> list[int]:
        """The fewest free cells that join a block to something solid."""
        queue = deque((block + self.steps[side], list[int]()) for side in self.sides_of(block))
        seen: set[int] = set()
        while queue and len(seen) < _MAX_PROP_CELLS:
            cell, chain = queue.popleft()
            if self.flags[cell] & CLICKABLE:
                return chain
            inside = self.inset[cell] and self.up <= cell < self.plan.size - self.up
            if (
                inside
                and cell not in seen
                and self.flags[cell] & REPLACEABLE
                and not self.planned[cell]
            ):
                seen.add(cell)
                queue.extend((cell + step, [*chain, cell]) for step in self.steps.values())
        return []

    def places_for_chests(self, near: Cell) -> list[int]:
        """Empty cells of the site's very edge that a bot reaches from the ground, nearest first."""
        room = (self.flags | np.roll(self.flags, -self.up)) & (IMPASSABLE | WET) == 0
        standing = room & (np.roll(self.flags, self.up) & FLOOR > 0) & (self.inset == 1)
        sideways = [step for step in self.steps.values() if abs(step) < self.up]
        beside = np.any([np.roll(standing, step) for step in sideways], axis=0)
        reached = np.any([np.roll(beside, n * self.up) for n in range(_CHEST_LAYERS)], axis=0)
        free = (self.inset == 0) & (self.flags & (REPLACEABLE | WET) == REPLACEABLE)
        cells = [
            it
            for it in np.flatnonzero(reached & free).tolist()
            if self.position(it)[::2] != near[::2]
        ]
        return sorted(
            cells, key=lambda cell: (math.dist(self.position(cell)[::2], near[::2]), cell)
        )

    def _where_usable(self, side: Face) -> Mask:
        pieces = self.blueprint.pieces
        usable: Mask = np.array([side in it.sides for it in pieces])[self.plan]
        shy = [it.name.endswith(("_slab", "end_rod")) for it in pieces]
        for cell in np.flatnonzero(np.take(shy, self.plan)).tolist() if any(shy) else ():
            own, other = (pieces[self.plan[at]] for at in (cell, cell + self.steps[side]))
            usable[cell] &= not spoils_click(own, side, other)
        return usable

    def _door_posts(self) -> dict[int, list[int]]:
        hinges = [self.steps[it.toward] if it.toward else 0 for it in self.blueprint.pieces]
        steps = np.take(hinges, self.plan)
        return {
            door: [
                post
                for up in (0, self.up)
                for post in (door + up - int(steps[door]), door + up + int(steps[door]))
                if not steps[post]
            ]
            for door in np.flatnonzero(steps).tolist()
        }

    def _due_cells(self, digging: Mask, filling: Mask) -> Mask:
        """The cells of each quadrant that may be filled before the rest of this work is done."""
        quadrants = self.quadrant[: self.up]
        # Walls could enclose what is to be cleared, so clearing comes first. A wide layer encloses
        # nothing, and may be the only step out of a pit.
        turns = 2 * self._stage + self.wide_layers, 2 * self._stage + 1
        first = np.full(QUADRANTS, turns[1][-1])
        for cells, turn in zip((digging, filling), turns, strict=True):
            layers = cells.reshape(-1, self.up)
            for y in np.flatnonzero(layers.any(axis=1)).tolist():
                if turn[y] >= first.max():
                    break
                # The last few cells of a floor do not delay its walls, which bury nothing.
                few = _FEW_CELLS * self._floors[y]
                found = np.bincount(quadrants[layers[y]], minlength=QUADRANTS) > few
                first[found] = np.minimum(first[found], turn[y])
        return np.asarray(turns[1][:, None] <= first[quadrants]).ravel()

    def _set_stages(self, wide_layers: Mask) -> None:
        """Thin walls rise together in one stage, since all their blocks stay within reach. A wide
        layer is a stage by itself, so that it buries no unfinished work."""
        self.wide_layers = wide_layers
        self._stage = np.cumsum(wide_layers | np.roll(wide_layers, 1), dtype=np.int16)

    def _spread(self, layer: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.broadcast_to(layer, self.shape).ravel()


def _is_flat_slab(piece: Piece) -> bool:
    return piece.name.endswith("_slab") and piece.values.get("type") in ("top", "double")


def _wide_layers(planned: Mask) -> Mask:
    """Which layers have blocks that are too far in to be reached from a side."""
    broad = planned
    for axis in (1, 2):
        broad = np.asarray(sliding_window_view(broad, _WIDE_BLOCKS, axis).all(axis=-1))
    return np.asarray(broad.any(axis=(1, 2)))
