"""The `route` policy: follow the tour leg by leg, and plan again as the episode unfolds."""

import math

import numpy as np

from policies.compass import DIRECTIONS
from policies.protocol import TICKS_PER_S, Action, Briefing, Hop, Observation, Policy, Waypoints
from policies.route.lattice import Points
from policies.route.leg import Leg, plan_leg
from policies.route.setbacks import OBSTACLE_BLOCKS, Setbacks
from policies.route.tour import LONGEST_LOOK_S, Chart, Tour, count_in_budget
from policies.travel import at_top_speed, on_foot

REPLAN_SHARE = 0.4
"""The tour is searched again once this share of the time that it was planned for has gone."""
TRUSTED_S = 150.0
"""The model's speed counts for as much as this much of the bot's own travel."""
INSIDE_CELL_BLOCKS = 1.5
NO_PROGRESS_BLOCKS = 8
TRIES_ON_THE_SPOT = 4


class Route(Policy):
    """Orienteering over everything within reach."""

    needs_whole_map = True
    escapes_when_stuck = False

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._atlas = briefing.atlas
        self._model = on_foot()
        self._setbacks = Setbacks()
        self._first: Observation | None = None
        self._planned_biomes = 0
        self._tour: Tour | None = None
        self._replan_tick = 0.0
        self._under_way: tuple[Leg, Observation] | None = None
        self._planned_s = self._taken_s = TRUSTED_S
        self._spot = np.full(2, np.inf)
        self._tries_on_spot = 0

    def act(self, observation: Observation) -> Action:
        here = _place(observation)
        self._review(observation)
        leg = self._next_leg(observation) if self._worth_planning(here) else None
        self._first = self._first or observation
        if leg is None:
            return Hop(int(self.rng.integers(DIRECTIONS)))
        self._under_way = leg, observation
        points = tuple((x, z) for x, z in leg.waypoints.tolist())
        return Waypoints(points, None if leg.biome is None else INSIDE_CELL_BLOCKS, leg.biome)

    def report(self) -> dict[str, float]:
        if (first := self._first) is None:
            return {}
        episode = _place(first), first.visited, first.ticks_left / TICKS_PER_S
        planned = self._planned_biomes
        if episode[2] > LONGEST_LOOK_S:
            planned = count_in_budget(self._atlas, self._model, *episode)
        ideal = max(planned, count_in_budget(self._atlas, at_top_speed(), *episode))
        return {"planned_biomes": planned, "ideal_biomes": ideal}

    def _review(self, now: Observation) -> None:
        """Learn from the leg that has just ended."""
        if self._under_way is None:
            return
        (leg, before), self._under_way = self._under_way, None
        here, goal = _place(now), leg.waypoints[-1]
        if now.was_stuck:
            self._setbacks.stuck_at(_just_ahead(here, _place(before), leg.waypoints))
        else:
            self._planned_s += leg.seconds
            self._taken_s += (now.tick - before.tick) / TICKS_PER_S
        is_close = math.dist(here, goal) <= 2 * OBSTACLE_BLOCKS
        if leg.biome is not None and leg.biome not in now.visited and is_close:
            self._setbacks.missed(leg.biome, goal)

    def _worth_planning(self, here: Points) -> bool:
        """A bot that gets nowhere tries random hops, with ever fewer plans between them."""
        if math.dist(here, self._spot) > NO_PROGRESS_BLOCKS:
            self._spot, self._tries_on_spot = here, 0
        self._tries_on_spot += 1
        return self._tries_on_spot <= TRIES_ON_THE_SPOT or self._tries_on_spot.bit_count() == 1

    def _next_leg(self, now: Observation) -> Leg | None:
        here = _place(now)
        rest = self._tour.rest(here, now.visited) if self._tour else None
        if rest and now.tick < self._replan_tick and not self._is_over(rest):
            self._tour = rest
            if leg := plan_leg(self._atlas, self._model, here, rest, self._setbacks):
                return leg
        left_s = now.ticks_left / TICKS_PER_S
        paced_s = left_s * self._planned_s / self._taken_s
        chart = Chart(self._atlas, self._model, here, paced_s, self._setbacks)
        trail = np.concatenate((now.trail[::8, (1, 3)], here[None]))
        self._tour = chart.best_tour(now.visited, rest) or chart.ramble(trail)
        self._replan_tick = now.tick + min(left_s, LONGEST_LOOK_S) * REPLAN_SHARE * TICKS_PER_S
        if self._first is None:
            gains = self._tour.gains(left_s) if self._tour else []
            self._planned_biomes = len(now.visited) + len(gains)
        if self._tour is None:
            return None
        return plan_leg(self._atlas, self._model, here, self._tour, self._setbacks)

    def _is_over(self, rest: Tour) -> bool:
        return not rest.gains() and len(rest.points) < 3


def _place(observation: Observation) -> Points:
    return np.array((observation.x, observation.z))


def _just_ahead(here: Points, start: Points, waypoints: Points) -> Points:
    """A little way on from `here`, toward the waypoint that ends the nearest part of the leg."""
    starts = np.concatenate((start[None], waypoints[:-1]))
    to_go = np.hypot(*(waypoints - here).T)
    detours = np.hypot(*(starts - here).T) + to_go - np.hypot(*(waypoints - starts).T)
    part = detours.argmin()
    return np.asarray(here + (waypoints[part] - here) * OBSTACLE_BLOCKS / max(to_go[part], 1))
