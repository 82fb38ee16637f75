"""Marks the orders that leave their place open, from the server's record of what was built."""

import itertools
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from biome.atlas import CELL_BLOCKS, Atlas
from biome.columns import MIN_Y
from biome.names import IDS
from orchestrator.backends.live_world import LiveWorld
from orchestrator.wire.bridge import TrailPoint
from orchestrator.wire.save import GetSnapshot
from orchestrator.wire.server import GetBlocks, GetBox, GetPlacements
from policies.skills.checks import MAX_Y
from policies.skills.game_data import GameData
from policies.skills.hiding import SIDES
from policies.skills.primitives import Cell

WATER_Y = 62
WET = ("water", "ice", "seagrass", "tall_seagrass", "kelp")
_MAX_ACROSS_BLOCKS = 192
_ROOM_BLOCKS = 16
_STAIRS_FOOT_Y = 30
_TORCH_BLOCKS = 13
"""A torch's light of 14 has faded to 1 here."""
_RIVERS = IDS["river"], IDS["frozen_river"]
_NEAREST_SLACK_BLOCKS = 128
_HOME_BLOCKS = 8


@dataclass(frozen=True)
class _Box:
    low: Cell
    names: NDArray[np.str_]
    """Indexed [x, y, z] from `low`, as is `solid`."""
    solid: NDArray[np.bool_]

    def index(self, cell: Cell) -> Cell:
        return cell[0] - self.low[0], cell[1] - self.low[1], cell[2] - self.low[2]

    def mask(self, cells: Sequence[Cell]) -> NDArray[np.bool_]:
        marked = np.zeros_like(self.solid)
        for index in map(self.index, cells):
            if all(0 <= at < size for at, size in zip(index, marked.shape, strict=True)):
                marked[index] = True
        return marked


@dataclass(frozen=True)
class Site:
    """The world of an order that has ended."""

    world: LiveWorld
    game: GameData
    trail: Sequence[TrailPoint]

    @property
    def atlas(self) -> Atlas:
        assert self.world.spec.source
        return self.world.spec.source.atlas

    def biome_at(self, x: float, z: float) -> int:
        return int(self.atlas.surface(int(x // CELL_BLOCKS), int(z // CELL_BLOCKS), 1, 1)[0, 0])

    async def placed(self, ending: str = "") -> list[Cell]:
        """The cells in which players put a block, and that now have one whose name ends so."""
        assert self.world.server
        server, name = self.world.server, self.world.name or ""
        cells = [each.at for each in (await server.call(GetPlacements(world=name))).placements]
        names = (await server.call(GetBlocks(world=name, at=cells))).names
        return [cell for cell, block in zip(cells, names, strict=True) if block.endswith(ending)]

    async def box_round(self, cells: Sequence[Cell], margin: int, above: int = 0) -> _Box:
        """Of cells that are too far apart, it holds those near the last."""
        assert self.world.server
        near = np.array([c for c in cells if math.dist(c, cells[-1]) < _MAX_ACROSS_BLOCKS / 2])
        x, y, z = (near.min(axis=0) - margin).tolist()
        east, top, south = (near.max(axis=0) + margin).tolist()
        low, high = (x, max(MIN_Y, y), z), (east, min(MAX_Y, top + above), south)
        request = GetBox(world=self.world.name or "", low=low, high=high)
        flat = np.array((await self.world.server.call(request)).names)
        names = flat.reshape(-1, south - z + 1, east - x + 1).transpose(2, 0, 1)
        solids = [name for name in np.unique(flat) if self.game.blocks[name].solid]
        return _Box(low, names, np.isin(names, solids))


async def _has_house(site: Site) -> bool:
    """A room with walls, a roof and a door holds the bed and the chest."""
    assert site.world.server
    snapshot = await site.world.server.call(GetSnapshot(world=site.world.name or "", since=0))
    chests = [
        each.at
        for each in snapshot.state.containers
        if sum(stack.count for stack in each.stacks if stack.item == "cobblestone") >= 10
    ]
    for bed in await site.placed("_bed"):
        box = await site.box_round([bed], _ROOM_BLOCKS)
        x, y, z = box.index(bed)
        furniture = np.char.endswith(box.names, "_bed") | (box.names == "chest")
        rooms, _ = ndimage.label((~box.solid | furniture)[:, y])
        room = rooms == rooms[x, z]
        is_walled = room[1:-1, 1:-1].sum() == room.sum()
        is_roofed = np.all(box.solid[:, y + 2 :].any(axis=1) | ~room)
        doors = np.char.endswith(box.names[:, y], "_door") & ndimage.binary_dilation(room)
        if (
            is_walled
            and is_roofed
            and doors.any()
            and np.any(box.mask(chests)[:, y : y + 2].any(axis=1) & room)
        ):
            return True
    return False


async def _has_stairs(site: Site) -> bool:
    """One can walk from under the open sky to y 30 and back, and never in the dark."""
    if not (torches := await site.placed("torch")):
        return False
    box = await site.box_round(torches, _TORCH_BLOCKS + 1, above=_ROOM_BLOCKS)
    roofs = box.solid & ~np.char.endswith(box.names, "_leaves")
    open_sky = ~np.logical_or.accumulate(roofs[:, ::-1], axis=1)[:, ::-1]
    lit = ndimage.distance_transform_cdt(~box.mask(torches), "taxicab") <= _TORCH_BLOCKS
    free = ~box.solid & (box.names != "lava")
    stands = free & np.roll(free, -1, 1) & np.roll(box.solid, 1, 1) & (lit | open_sky)
    stands[[0, -1]] = stands[:, [0, -2, -1]] = stands[..., [0, -1]] = False
    reached = {(x, y, z) for x, y, z in np.argwhere(stands & open_sky).tolist()}
    frontier = list(reached)
    while frontier:
        x, y, z = frontier.pop()
        for (dx, dz), dy in itertools.product(SIDES, (-1, 0, 1)):
            step = x + dx, y + dy, z + dz
            lower = step if dy < 0 else (x, y, z)
            headroom = not dy or free[lower[0], lower[1] + 2, lower[2]]
            if stands[step] and headroom and step not in reached:
                reached.add(step)
                frontier.append(step)
    return any(y + box.low[1] <= _STAIRS_FOOT_Y for _, y, _ in reached)


async def _has_bridge(site: Site) -> bool:
    """An unbroken row of placed blocks joins two banks that the nearest river keeps apart."""
    placed = [cell for cell in await site.placed() if cell[1] >= WATER_Y]
    (_, x, _, z), radius = site.trail[0], 256
    window = int(x // CELL_BLOCKS) - radius, int(z // CELL_BLOCKS) - radius, 2 * radius, 2 * radius
    rivers = np.argwhere(np.isin(site.atlas.surface(*window), _RIVERS)) - radius
    nearest = CELL_BLOCKS * np.hypot(*rivers.T).min(initial=radius)
    over_river = [
        cell
        for cell in placed
        if site.biome_at(cell[0], cell[2]) in _RIVERS
        and math.dist(cell[::2], (x, z)) <= nearest + _NEAREST_SLACK_BLOCKS
    ]
    if not over_river:
        return False
    box = await site.box_round([(x, WATER_Y, z) for x, _, z in over_river], _ROOM_BLOCKS)
    built = box.mask(placed) & box.solid
    level = WATER_Y - box.low[1]
    wet = np.isin(box.names[:, level], WET)
    wet |= built[:, level]
    banks, _ = ndimage.label(~wet)
    sizes = Counter(banks.ravel().tolist())
    # A step up or down is no break.
    decks, count = ndimage.label(built, np.repeat([[[0, 1, 0]], [[1, 1, 1]], [[0, 1, 0]]], 3, 1))
    for deck in range(1, count + 1):
        touched = np.unique(banks[ndimage.binary_dilation((decks == deck).any(axis=1))])
        if sum(sizes[bank] >= _ROOM_BLOCKS for bank in touched.tolist() if bank) >= 2:
            return True
    return False


async def _has_field(site: Site) -> bool:
    wheat, square = set(await site.placed("wheat")), list(itertools.product(range(3), repeat=2))
    return any(all((x + dx, y, z + dz) in wheat for dx, dz in square) for x, y, z in wheat)


async def _came_back_from_desert(site: Site) -> bool:
    places = [(x, z) for _, x, _, z in site.trail]
    went = any(site.biome_at(*place) == IDS["desert"] for place in places)
    return went and math.dist(places[0], places[-1]) <= _HOME_BLOCKS


INSPECTIONS: dict[str, Callable[[Site], Awaitable[bool]]] = {
    "house": _has_house,
    "stairs": _has_stairs,
    "bridge": _has_bridge,
    "field": _has_field,
    "desert": _came_back_from_desert,
}
