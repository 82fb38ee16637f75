"""A bot that walks in straight lines, at the travel model's speed, to play policies quickly."""

import math
from dataclasses import dataclass, field

import numpy as np

from biome.atlas import CELL_BLOCKS, UNKNOWN
from policies.compass import offset
from policies.protocol import TICKS_PER_S, Briefing, Hop, Observation, Settings
from policies.travel import on_foot, profile

STEP_BLOCKS = 1.0


def biome_at(atlas, x, z):
    return int(atlas.surface(int(x // CELL_BLOCKS), int(z // CELL_BLOCKS), 1, 1)[0, 0])


@dataclass
class Walker:
    """`ground` is the true map, if the policy has a wrong one. `wall(x, z)` stops the bot."""

    policy_class: type
    atlas: object
    x: float = 2.0
    z: float = 2.0
    budget_s: float = 600
    seed: int = 0
    settings: Settings = field(default_factory=Settings)
    ground: object = None
    wall: object = None
    slowness: float = 1.0

    def __post_init__(self):
        self.ground = self.ground or self.atlas
        rng = np.random.default_rng(self.seed)
        self.policy = self.policy_class(Briefing(self.settings, rng, self.atlas))
        self.seconds, self.stuck, self.was_stuck = 0.0, 0, False
        self.visited = {biome_at(self.ground, self.x, self.z)} - {UNKNOWN}
        self.trail, self.actions = [(0, self.x, 64, self.z)], []

    def observation(self):
        tick = int(self.seconds * TICKS_PER_S)
        left = int(self.budget_s * TICKS_PER_S) - tick
        last = self.actions[-1] if self.actions else None
        visited, trail = frozenset(self.visited), np.array(self.trail, float)
        stuck = (last,) if self.was_stuck else ()
        return Observation(
            self.x, 64, self.z, tick, left, visited, self.was_stuck, last, trail, self.atlas, stuck
        )

    def play(self):
        while self.seconds < self.budget_s:
            self.step()
        return self

    def step(self):
        action = self.policy.act(self.observation())
        self.actions.append(action)
        self.seconds += 1 / TICKS_PER_S
        self.was_stuck = False
        usual = self.settings.goal_tolerance
        if isinstance(action, Hop):
            (dx, dz), blocks = offset(action.direction), self.settings.hop_blocks
            self._go((self.x + dx * blocks, self.z + dz * blocks), usual, None)
        elif all(self._go(point, usual, action.until_biome) for point in action.points[:-1]):
            self._go(action.points[-1], action.tolerance or usual, action.until_biome)
        return action

    def _go(self, goal, tolerance, until_biome):
        """Whether the move goes on after this waypoint."""
        here = self.x, self.z
        blocks = math.dist(here, goal)
        if blocks <= tolerance:
            return True
        pace = on_foot().seconds(profile(self.ground, here, goal)) / blocks * self.slowness
        along = np.arange(1, math.ceil((blocks - tolerance) / STEP_BLOCKS) + 1) * STEP_BLOCKS
        points = here + np.outer(along / blocks, np.subtract(goal, here))
        cells = (points // CELL_BLOCKS).astype(int)
        corner = cells.min(axis=0)
        window = self.ground.surface(*corner.tolist(), *(cells.max(axis=0) - corner + 1).tolist())
        biomes = window[*(cells - corner).T[::-1]].tolist()
        for (x, z), biome in zip(points.tolist(), biomes, strict=True):
            if biome == UNKNOWN or (self.wall and self.wall(x, z)):
                self.seconds += 2
                self.stuck, self.was_stuck = self.stuck + 1, True
                return False
            self.seconds += pace * STEP_BLOCKS
            if self.seconds >= self.budget_s:
                return False
            self.x, self.z = x, z
            self.visited.add(biome)
            if self.seconds * TICKS_PER_S >= self.trail[-1][0] + 20:
                self.trail.append((int(self.seconds) * 20, x, 64, z))
            if biome == until_biome:
                return False
        return True
