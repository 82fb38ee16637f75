"""The candidate goals that `scout` chooses among, each described by the same features.

A candidate is a target, the nearest cell of a novel biome in one wedge, or one of 16 headings. No
feature names a direction, so what is learnt going north holds going south.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS, UNKNOWN
from biome.kernels import inner, kernel
from biome.names import NAMES, OCEANS
from policies.compass import DIRECTIONS, wedges
from policies.novelty import novel_bits
from policies.protocol import TICKS_PER_S, VIEW_RADIUS_CELLS, Observation
from policies.travel import WATER_LEVEL, Floats, Relief, on_foot, step_seconds

FEATURES = (
    *("target", "minutes", "at_hand", "too_late", "rarity", "ocean", "not_nearest", "way_back"),
    *("company", "wider_company", "early_company", "pull"),
    *("pace", "water_ahead", "height_ahead", "borders_ahead", "unknown_ahead", "trodden_ahead"),
    *("onward", "outward", "early_outward", "roam_onward", "roam_outward", "swim_onward"),
)
HEADINGS = 16
HEADING_BLOCKS = 56.0
AVOID_BLOCKS = 24.0
NO_BIOME = -1

_RADIUS = VIEW_RADIUS_CELLS
_BIOMES = len(NAMES)
_OCEAN_BITS = sum(1 << biome for biome in OCEANS)
_STEP_BLOCKS = 8.0
_AHEAD_STEPS = 30
_UNKNOWN_S_PER_BLOCK = 0.2
_EARLY_S = 300.0
_TRAIL_STRIDE = 10

Doubles = NDArray[np.float64]
Biomes = NDArray[np.uint8]


class Candidates(NamedTuple):
    goals: Doubles
    """Rows of (dx, dz, biome, its area in cells), in blocks from the middle of the bot's cell."""
    features: Doubles
    """Indexed [candidate, feature]."""


def candidates_of(
    observation: Observation, heading: tuple[float, float], avoid: Doubles
) -> Candidates:
    """`heading` is the last move's unit vector. No target lies near an (x, z) row of `avoid`."""
    cell_x, cell_z = observation.cell
    middle = (np.array((cell_x, cell_z)) + 0.5) * CELL_BLOCKS
    biomes, side = observation.window(), 2 * _RADIUS + 1
    heights = observation.atlas.heights(cell_x - _RADIUS, cell_z - _RADIUS, side, side)
    goals = _goals(biomes, wedges(_RADIUS), novel_bits(observation.visited), avoid - middle)
    trail = np.ascontiguousarray(observation.trail[::_TRAIL_STRIDE, 1::2] - middle)
    left_s, model = observation.ticks_left / TICKS_PER_S, on_foot()
    features = _describe(goals, biomes, heights, trail, heading, left_s, model.paces, model.relief)
    return Candidates(goals, features)


@kernel
def _goals(biomes: Biomes, wedge_of: Biomes, novel: int, avoid: Doubles) -> Doubles:
    """The headings, and then the targets in order of their biomes."""
    nearest = np.full((_BIOMES, DIRECTIONS + 1, 3), 1 << 30)
    areas = np.zeros(_BIOMES, np.int64)
    for row in range(len(biomes)):
        for column in range(len(biomes)):
            biome = biomes[row, column]
            if biome < _BIOMES and novel >> biome & 1:
                areas[biome] += 1
                dx, dz = (column - _RADIUS) * CELL_BLOCKS, (row - _RADIUS) * CELL_BLOCKS
                wedge, square = wedge_of[row, column], dx * dx + dz * dz
                if square < nearest[biome, wedge, 0] and not _is_near(avoid, dx, dz):
                    nearest[biome, wedge, 0] = square
                    nearest[biome, wedge, 1], nearest[biome, wedge, 2] = dx, dz
    goals = np.zeros((HEADINGS + _BIOMES * DIRECTIONS, 4))
    for at in range(HEADINGS):
        angle = math.tau * at / HEADINGS
        goals[at, 0] = math.sin(angle) * HEADING_BLOCKS
        goals[at, 1] = math.cos(angle) * HEADING_BLOCKS
        goals[at, 2] = NO_BIOME
    count = HEADINGS
    for kind in range(_BIOMES):
        for sector in range(DIRECTIONS):
            if nearest[kind, sector, 0] < 1 << 30:
                goals[count, 0] = nearest[kind, sector, 1]
                goals[count, 1] = nearest[kind, sector, 2]
                goals[count, 2], goals[count, 3] = kind, areas[kind]
                count += 1
    return goals[:count]


@inner
def _is_near(points: Doubles, x: float, z: float) -> bool:
    near = False
    for at in range(len(points)):
        near |= (points[at, 0] - x) ** 2 + (points[at, 1] - z) ** 2 < AVOID_BLOCKS**2
    return near


@inner
def _along(
    biomes: Biomes,
    heights: Floats,
    way: tuple[float, float],
    blocks: float,
    paces: Floats,
    relief: Relief,
) -> tuple[float, float, float, float, float]:
    """The seconds to go so far this way. And, of the ground ahead, the share under water, the mean
    height over it, the biome borders, and the share that is unknown."""
    seconds = water = height = borders = 0.0
    known, level, last = 0, heights[_RADIUS, _RADIUS], biomes[_RADIUS, _RADIUS]
    for step in range(max(_AHEAD_STEPS, math.ceil(blocks / _STEP_BLOCKS))):
        cells = (step + 1) * _STEP_BLOCKS / CELL_BLOCKS
        column = min(max(int(_RADIUS + 0.5 + way[0] * cells), 0), 2 * _RADIUS)
        row = min(max(int(_RADIUS + 0.5 + way[1] * cells), 0), 2 * _RADIUS)
        biome, ground = biomes[row, column], heights[row, column]
        step_s = _UNKNOWN_S_PER_BLOCK * _STEP_BLOCKS
        if biome != UNKNOWN and not math.isnan(ground):
            wet, end = ground <= WATER_LEVEL, max(ground, WATER_LEVEL)
            start = end if math.isnan(level) else max(level, WATER_LEVEL)
            step_s = step_seconds(paces[int(wet), biome], start, end, _STEP_BLOCKS, relief)
            if step < _AHEAD_STEPS:
                known, water, height = known + 1, water + wet, height + end - WATER_LEVEL
                borders, last = borders + (biome != last), biome
        level = ground
        seconds += step_s * min(max(blocks / _STEP_BLOCKS - step, 0.0), 1.0)
    return seconds, water / max(known, 1), height / max(known, 1), borders, 1 - known / _AHEAD_STEPS


@inner
def _neighbours(
    goals: Doubles, at: int, way: tuple[float, float]
) -> tuple[float, float, float, float]:
    """Over the other novel biomes: their closeness to the goal at two scales, and their pull on the
    bot along this way. Last, the distance from the bot to the goal's own biome."""
    company = wider = pull = own = 0.0
    from_goal = from_bot = math.inf
    along = 0.0
    for other in range(HEADINGS, len(goals)):
        dx, dz = goals[other, 0], goals[other, 1]
        from_goal = min(from_goal, (dx - goals[at, 0]) ** 2 + (dz - goals[at, 1]) ** 2)
        if dx * dx + dz * dz < from_bot:
            from_bot, along = dx * dx + dz * dz, dx * way[0] + dz * way[1]
        if other + 1 == len(goals) or goals[other + 1, 2] != goals[other, 2]:
            from_goal, from_bot = math.sqrt(from_goal), math.sqrt(from_bot)
            if goals[other, 2] == goals[at, 2]:
                own = from_bot
            else:
                company += math.exp(-from_goal / 70)
                wider += math.exp(-from_goal / 250)
                pull += along / from_bot / (1 + from_bot / 100)
            from_goal = from_bot = math.inf
    return company, wider, pull, own


@kernel
def _describe(
    goals: Doubles,
    biomes: Biomes,
    heights: Floats,
    trail: Doubles,
    heading: tuple[float, float],
    left_s: float,
    paces: Floats,
    relief: Relief,
) -> Doubles:
    """One row of `FEATURES` for each goal."""
    features = np.zeros((len(goals), len(FEATURES)))
    home_x = home_z = 0.0
    for point in range(len(trail)):
        home_x += trail[point, 0] / len(trail)
        home_z += trail[point, 1] / len(trail)
    early = min(left_s / _EARLY_S, 1.0)
    afloat = 1.0 if heights[_RADIUS, _RADIUS] <= WATER_LEVEL else 0.0
    for at in range(len(goals)):
        row, biome = features[at], int(goals[at, 2])
        blocks = math.hypot(goals[at, 0], goals[at, 1])
        way = goals[at, 0] / blocks, goals[at, 1] / blocks
        seconds, water, height, borders, unknown = _along(
            biomes, heights, way, blocks, paces, relief
        )
        company, wider, pull, own_blocks = _neighbours(goals, at, way)
        onward = way[0] * heading[0] + way[1] * heading[1]
        outward = -(way[0] * home_x + way[1] * home_z) / (math.hypot(home_x, home_z) + 50)
        trodden = 0.0
        for point in range(len(trail)):
            square = (trail[point, 0] - 150 * way[0]) ** 2 + (trail[point, 1] - 150 * way[1]) ** 2
            trodden = max(trodden, 1 / (1 + square / 100**2))
        if biome == NO_BIOME:
            row[21], row[22] = onward, outward
        else:
            row[0], row[1] = 1, seconds / 60
            row[2], row[3] = math.exp(-seconds / 15), seconds > left_s
            row[4], row[5] = 1 / (1 + goals[at, 3] / 100), _OCEAN_BITS >> biome & 1
            row[6], row[7] = (blocks - own_blocks) / 100, (1 - outward) * early * seconds / 60
        row[8], row[9], row[10], row[11] = company, wider, wider * early, pull
        row[12], row[13], row[14] = min(5 * seconds / blocks, 3), water, height / 50
        row[15], row[16], row[17] = borders / 4, unknown, trodden
        row[18], row[19], row[20], row[23] = onward, outward, outward * early, onward * afloat
    return features
