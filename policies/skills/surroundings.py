"""How far a bot is from each block and mob that it may want, and which its world cannot give."""

import asyncio
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN, Atlas
from biome.names import NAMES
from policies.skills.habitats import CLIMBING_S, Target, describe, habitats
from policies.skills.natural_sources import ore_depth
from policies.skills.protocol import Bot, Entity, State
from policies.skills.world_facts import WorldFacts

SIGHT_BLOCKS = 96
BLOCKS_PER_S = 5
SAMPLE_CELLS = 4
_MAP_BLOCKS = 1_024
_BEYOND_THE_MAP_S = 400
_UNKNOWN_BIOME_S = 300
_UNSEEN_S = 30
"""To get out of sight of here."""
_SURFACE_Y = 60
_TUNNEL_S = 1.5
"""For each block."""
_TUNNELLING_S = 30
_MAX_DROP_BLOCKS = 12
"""A mob further below than this is in a cave, unless it is in sight."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    near_s: Mapping[str, float] = field(default_factory=dict)
    """The seconds to the nearest block or mob of each name that is in sight."""
    biome_s: Mapping[str, float] = field(default_factory=dict)
    other_biome_s: float = _UNKNOWN_BIOME_S
    y: float = _SURFACE_Y
    facts: WorldFacts = field(default_factory=WorldFacts)
    searched_s: Mapping[Target, float] = field(default_factory=dict)
    """The time that has been spent on each in vain."""

    def sees(self, target: Target) -> bool:
        return any(name in self.near_s for name in target.names)

    def trip_s(self, target: Target) -> float:
        """Roughly how long it takes to get to one. Infinite if there is a `refusal`."""
        wasted_s = self.searched_s.get(target, 0) / 2
        seen_s = min(self.near_s.get(name, math.inf) for name in target.names)
        if self._lack(target):
            return seen_s + wasted_s
        depth = ore_depth(target.blocks[0]) if target.blocks else None
        trips_s = (
            self.biome_s.get(biome, self.other_biome_s) + (habitat.seconds if depth is None else 0)
            for biome, habitat in habitats(target).items()
        )
        climb = max(0, _SURFACE_Y - self.y) if depth is None else abs(self.y - depth)
        search_s = (
            min(trips_s) + CLIMBING_S * climb + (_UNSEEN_S if depth is None else _TUNNELLING_S)
        )
        return min(seen_s, search_s) + wasted_s

    def refusal(self, target: Target) -> str | None:
        """Why there is no point in searching, as the rest of a sentence about what is wanted."""
        lack = not self.sees(target) and self._lack(target)
        return f"comes from {describe(target)}; none is in sight, and {lack}" if lack else None

    def _lack(self, target: Target) -> str | None:
        facts = self.facts
        if not habitats(target):
            return "a bot knows of no biome that has it"
        if target.blocks and facts.flat:
            return "a flat world has none"
        if target.monsters and facts.peaceful:
            return "no monsters appear on peaceful"
        if target.mobs and not (facts.spawning if target.monsters else facts.animals):
            return "no mobs appear in a world that is not living"
        if facts.flat and self.biome_s.keys().isdisjoint(habitats(target)):
            return "a flat world has no other biome"
        return None


async def survey(
    bot: Bot,
    targets: Collection[Target],
    facts: WorldFacts,
    searched_s: Mapping[Target, float],
    given_up: Collection[int] = (),
) -> Surroundings:
    state, near_s = bot.state, {}
    blocks = sorted({block for target in targets for block in target.blocks})
    for name, cell in (await bot.find_each_block(blocks, SIGHT_BLOCKS)).items():
        tunnel_s = _TUNNEL_S * state.distance(cell) if name.endswith("_ore") else 0
        near_s[name] = max(seconds_to(state, cell), tunnel_s)
    for mob in await reachable_mobs(bot, given_up):
        for name in (mob.name, *([] if mob.sheared else [f"{mob.colour} {mob.name}"])):
            near_s.setdefault(name, seconds_to(state, mob.cell))
    biome_s, other_s = {}, _UNKNOWN_BIOME_S
    if facts.atlas:
        biome_s = await asyncio.to_thread(_biome_distances_s, facts.atlas, state.x, state.z)
        other_s = _BEYOND_THE_MAP_S
    biome_s[state.biome or ""] = 0
    return Surroundings(near_s, biome_s, other_s, state.y, facts, dict(searched_s))


async def reachable_mobs(bot: Bot, given_up: Collection[int] = ()) -> list[Entity]:
    """The grown mobs in view that are not deep in a cave, nearest first."""
    state = bot.state
    return [
        mob
        for mob in await bot.entities(SIGHT_BLOCKS)
        if mob.name in bot.lore.mobs and not mob.baby and mob.id not in given_up
        if mob.in_sight or not mob.hostile or state.y - mob.y <= _MAX_DROP_BLOCKS
    ]


def seconds_to(state: State, cell: tuple[int, int, int]) -> float:
    across = math.hypot(cell[0] - state.x, cell[2] - state.z)
    # Ground that slopes gently costs no digging.
    return across / BLOCKS_PER_S + CLIMBING_S * max(0, abs(cell[1] - state.y) - across / 4 - 2)


def sampled_map(
    atlas: Atlas, x: float, z: float, radius: int
) -> tuple[NDArray[np.uint8], NDArray[np.float64], NDArray[np.float64]]:
    """The biome, x and z of points on a grid round a position, as three flat arrays."""
    cells = radius // CELL_BLOCKS
    left, top = int(x) // CELL_BLOCKS - cells, int(z) // CELL_BLOCKS - cells
    biomes = atlas.surface(left, top, 2 * cells, 2 * cells)[::SAMPLE_CELLS, ::SAMPLE_CELLS]
    rows, columns = SAMPLE_CELLS * np.indices(biomes.shape).reshape(2, -1) + 0.5
    return biomes.ravel(), CELL_BLOCKS * (left + columns), CELL_BLOCKS * (top + rows)


def _biome_distances_s(atlas: Atlas, x: float, z: float) -> dict[str, float]:
    biomes, xs, zs = sampled_map(atlas, x, z, _MAP_BLOCKS)
    nearest = np.full(UNKNOWN + 1, np.inf)
    np.minimum.at(nearest, biomes, np.hypot(xs - x, zs - z) / BLOCKS_PER_S)
    return {name: float(s) for name, s in zip(NAMES, nearest, strict=False) if s < np.inf}
