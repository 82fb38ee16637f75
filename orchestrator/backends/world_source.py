"""What a world is made from: the map and the blocks of a seed, a save or a flat world."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from biome.columns import Terrain
from biome.names import WATERS
from biome.terrain.flat import GRASSLAND, FlatTerrain
from biome.terrain.layered import LayeredTerrain
from orchestrator.backends.served_save import ServedSave, blaming_the_save
from orchestrator.base.errors import UserError
from orchestrator.base.events import Logger

if TYPE_CHECKING:
    from biome.terrain.level import Level

Point = tuple[int, int]
_SEA_LEVEL = 63
_SEARCH_RADII_CELLS = (16, 128, 1_024)


@dataclass(frozen=True, eq=False)
class WorldSource:
    key: str
    """Equal only for equal terrain."""
    seed: int
    atlas: Atlas
    terrain: Terrain
    centre: Point = (0, 0)
    nearest_inside: Callable[[int, int], Point] = lambda x, z: (x, z)
    flat_settings: str | None = None
    """For a flat world, the JSON with which the game's own generator makes it."""
    is_save: bool = False
    """Whether the world ends where a save's chunks do."""
    saves: tuple[ServedSave, ...] = ()
    """The saves that the terrain comes from."""

    def log_replaced(self, log: Logger) -> None:
        for save in self.saves:
            save.log_replaced(log)

    @contextmanager
    def raising_faults(self) -> Iterator[None]:
        """Raise any fault of a save that was met meanwhile, even by a policy or by the server."""
        counts = [save.fault_count for save in self.saves]

        def check() -> None:
            for save, count in zip(self.saves, counts, strict=True):
                if save.fault_count > count:
                    raise UserError(save.fault)

        try:
            yield
        except Exception:  # A cancellation is left as it is.
            check()
            raise
        check()

    def dry_land(self) -> Point:
        """The dry land nearest the centre, which is where players start by default."""
        x, z = self.nearest_inside(*self.centre)
        for radius in _SEARCH_RADII_CELLS:
            left, top = x // CELL_BLOCKS - radius, z // CELL_BLOCKS - radius
            window = left, top, 2 * radius + 1, 2 * radius + 1
            dry = ~np.isin(self.atlas.surface(*window), [*WATERS, UNKNOWN])
            if (high := dry & (self.atlas.heights(*window) > _SEA_LEVEL)).any():
                dry = high
            # Heights are approximate, so keep away from the shore.
            if len(cells := np.argwhere(_eroded(_eroded(dry)))):
                row, column = map(int, cells[np.argmin(((cells - radius) ** 2).sum(axis=1))])
                if (row, column) == (radius, radius):
                    break
                return self.nearest_inside((left + column) * CELL_BLOCKS, (top + row) * CELL_BLOCKS)
        return x, z


def _eroded(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Binary erosion. scipy has this, but takes a third of a second to load."""
    framed = np.pad(cells, 1)
    return cells & framed[:-2, 1:-1] & framed[2:, 1:-1] & framed[1:-1, :-2] & framed[1:-1, 2:]


def flat_source(
    layers: Sequence[tuple[str, int]] = GRASSLAND, biome: str = "plains"
) -> WorldSource:
    """A flat world of (block, thickness) layers. On the default ones, feet are at y 64."""
    listed = [{"block": block, "height": height} for block, height in layers]
    settings = json.dumps({"layers": listed, "biome": biome, "structure_overrides": []})
    terrain = FlatTerrain(layers, biome)
    return WorldSource(settings, 0, terrain, terrain, flat_settings=settings)


def load_source(seed: int, save: Path | None = None) -> WorldSource:
    """The source of a save, or else of the seed. Slow at first: call it in a thread."""
    if save is None:
        return _generated(seed)
    with blaming_the_save():
        # A daemon outlives edits to a save, which must not be served from its caches.
        return _saved(save, hash(tuple(file.stat().st_mtime_ns for file in source_files(save))))


def source_files(save: Path) -> list[Path]:
    """The files that decide a save's terrain, with those of the saves that it goes on from."""
    from biome.terrain.level import read_level, terrain_files

    chain = [save]
    with blaming_the_save():
        while (origin := read_level(chain[-1]).origin) and origin.base:
            if origin.base in chain or not origin.base.exists():
                raise UserError(
                    f"{chain[-1]} goes on from the save {origin.base}, which is no longer there; "
                    f"put it back, or run: biomefleet server --save {chain[-1]} --world NEW_PLACE"
                )
            chain.append(origin.base)
    return [file for folder in chain for file in terrain_files(folder)]


def continued_source(folder: Path, level: "Level", key: str) -> WorldSource:
    """One of our own saves: its chunks, and beyond them what it began with."""
    assert level.origin
    base, flat = level.origin.base, level.origin.flat
    rest = flat_source(*flat) if flat else load_source(level.seed, base)
    if rest.seed != level.seed:
        raise UserError(f"{folder} goes on from {base}, which now holds another world; put it back")
    own, centre = ServedSave(folder), (level.spawn[0], level.spawn[-1])
    terrain = LayeredTerrain(own, rest.terrain)
    return replace(rest, key=key, terrain=terrain, centre=centre, saves=(*rest.saves, own))


@lru_cache(maxsize=16)
def _generated(seed: int) -> WorldSource:
    from biome import World
    from biome.terrain.generated import GeneratedTerrain

    world = World(seed)
    return WorldSource(f"seed {seed}", seed, world, GeneratedTerrain(world))


@lru_cache(maxsize=2)
def _saved(folder: Path, stamp: int) -> WorldSource:
    from biome.terrain.level import read_level

    key = f"save {folder} {stamp}"
    if (level := read_level(folder)).origin:
        return continued_source(folder, level, key)
    save, centre = ServedSave(folder), (level.spawn[0], level.spawn[-1])
    return WorldSource(
        key, level.seed, save, save, centre, save.nearest_saved, is_save=True, saves=(save,)
    )
