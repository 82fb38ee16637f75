"""The `route` policy: follow the tour leg by leg, and plan again as the episode unfolds."""

import math
from functools import cache

import numpy as np

from biome.names import NAMES
from biome.terrain.flat import FlatTerrain
from policies.compass import DIRECTIONS
from policies.protocol import TICKS_PER_S, Action, Briefing, Hop, Observation, Policy, Waypoints
from policies.route.chart import LONGEST_LOOK_S, OVERRUN, SKETCH, Chart, count_in_budget
from policies.route.frame import Points, blocks_between
from policies.route.groves import errand_and_tour
from policies.route.lattice import Surveyor
from policies.route.leg import Leg, plan_leg
from policies.route.tour import Tour
from policies.travel import at_top_speed, by_boat, on_foot, profile

REPLAN_SHARE = 0.4
"""The tour is searched again once this share of the time that it was planned for has gone."""
REPLAN_SETBACKS = 3
TRUSTED_S = 100.0
"""The model's speed counts for as much as this much of the bot's own travel."""
OPTIMISM = 1.06
"""The pace that is assumed at first, since later tours, on finer charts, beat the first."""
INSIDE_CELL_BLOCKS = 1.5
AT_GOAL_BLOCKS = 20
NO_PROGRESS_BLOCKS = 8
TRIES_ON_THE_SPOT = 4
WORTH_A_BOAT_BIOMES = 0.25
PLAINLY_BETTER_BIOMES = 1.5


class Route(Policy):
    """Orienteering over everything within reach."""

    needs_whole_map = True
    escapes_when_stuck = False

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        _compile_kernels()
        self._surveyor = self._ashore = Surveyor(briefing.atlas, on_foot())
        self._afloat = Surveyor(briefing.atlas, by_boat(), self._ashore.setbacks)
        self._boat_tour: Tour | None = None
        """What follows, while the tour is only an errand for wood."""
        self._barren: list[Points] = []
        self._figures: dict[str, float] = {}
        self._first: Observation | None = None
        self._planned_biomes = 0
        self._tour: Tour | None = None
        self._replan_tick = 0.0
        self._setbacks_on_tour = 0
        self._under_way: tuple[Leg, Observation] | None = None
        self._planned_s, self._taken_s = TRUSTED_S * OPTIMISM, TRUSTED_S
        self._spot = np.full(2, np.inf)
        self._tries_on_spot = 0

    @property
    def _at_goal_blocks(self) -> float:
        return self.settings.goal_tolerance + AT_GOAL_BLOCKS

    def act(self, observation: Observation) -> Action:
        surveyor = self._afloat if observation.boat == "held" else self._ashore
        if observation.boat == "held":
            self._figures.setdefault("boat_made_s", observation.tick / TICKS_PER_S)
        if surveyor is not self._surveyor or (self._boat_tour and observation.boat == "barred"):
            self._change_to(surveyor)
        elif self._under_way:
            self._review(*self._under_way, observation)
        leg = self._next_leg(observation) if self._is_worth_planning(observation) else None
        self._first = self._first or observation
        self._under_way = leg and (leg, observation)
        if leg is None:
            return Hop(int(self.rng.integers(DIRECTIONS)))
        points = tuple((x, z) for x, z in leg.waypoints.tolist())
        tolerance = None if leg.biome is None else INSIDE_CELL_BLOCKS
        boat = observation.boat == "held" or self._boat_tour is not None
        return Waypoints(points, tolerance, leg.biome, boat)

    def report(self) -> dict[str, float]:
        if (first := self._first) is None:
            return {}
        atlas, budget_s = self._surveyor.atlas, first.ticks_left / TICKS_PER_S
        episode = _place(first), first.visited, budget_s
        planned = self._planned_biomes
        if budget_s > LONGEST_LOOK_S:
            planned = count_in_budget(Surveyor(atlas, self._surveyor.model), *episode)
        ideal = max(planned, count_in_budget(Surveyor(atlas, at_top_speed()), *episode))
        return {"planned_biomes": planned, "ideal_biomes": ideal} | self._figures

    def _change_to(self, surveyor: Surveyor) -> None:
        """A boat has been made, lost or refused. Only the first was planned for."""
        self._tour = self._boat_tour if surveyor is self._afloat else None
        self._surveyor, self._boat_tour = surveyor, None

    def _review(self, leg: Leg, before: Observation, now: Observation) -> None:
        """Learn from the leg that has just ended: what was in the way, and how fast the bot is."""
        assert self._tour
        here, goal = _place(now), leg.waypoints[-1]
        if now.was_stuck:
            self._surveyor.setbacks.stuck(here, _headed_for(here, _place(before), leg.waypoints))
        if self._boat_tour and math.dist(here, self._tour.points[-1]) <= self._at_goal_blocks:
            self._barren.append(here)
            self._replan_tick = now.tick
        missed = None if leg.biome in now.visited else leg.biome
        if missed is not None and (not now.was_stuck or math.dist(here, goal) <= AT_GOAL_BLOCKS):
            self._surveyor.setbacks.missed(missed, goal)
        self._setbacks_on_tour += now.was_stuck or missed is not None
        rest = self._tour.rest(here, now.visited)
        planned_s = float(rest.seconds[0] - self._tour.seconds[0])
        self._planned_s += planned_s
        # One long trap says little about the rest of the way.
        self._taken_s += min((now.tick - before.tick) / TICKS_PER_S, 3 * planned_s + 5)
        self._tour = rest

    def _is_worth_planning(self, now: Observation) -> bool:
        """A bot that gets nowhere tries random hops, with ever fewer plans between them."""
        if math.dist(_place(now), self._spot) > NO_PROGRESS_BLOCKS:
            self._spot, self._tries_on_spot = _place(now), 0
        self._tries_on_spot += 1
        return self._tries_on_spot <= TRIES_ON_THE_SPOT or self._tries_on_spot.bit_count() == 1

    def _next_leg(self, now: Observation) -> Leg | None:
        left_s = max(now.ticks_left, 1) / TICKS_PER_S
        paced_s = left_s * self._planned_s / self._taken_s
        is_due = now.tick >= self._replan_tick or self._setbacks_on_tour >= REPLAN_SETBACKS
        if not is_due and (leg := self._follow(now, paced_s)):
            return leg
        # The search is not exact, and may not find again what it found before.
        self._plan_tour(now, paced_s, may_keep=is_due and not self._setbacks_on_tour)
        self._replan_tick = now.tick + min(left_s, LONGEST_LOOK_S) * REPLAN_SHARE * TICKS_PER_S
        self._setbacks_on_tour = 0
        if self._first is None:
            tour = self._boat_tour or self._tour
            gains = tour.gains(left_s) if tour else []
            self._planned_biomes = len(now.visited) + len(gains)
        leg = self._follow(now, paced_s)
        if self._tour and not leg:
            for stop in self._tour.stops[:1]:
                self._surveyor.setbacks.missed(self._tour.gained[stop], self._tour.points[stop])
        return leg

    def _plan_tour(self, now: Observation, left_s: float, *, may_keep: bool) -> None:
        """Go for wood, if the tour by boat that follows beats the tour as the bot is."""
        here, earlier, errand = _place(now), self._tour, None

        def gains(tour: Tour | None) -> float:
            return tour.expected_gains(min(left_s, LONGEST_LOOK_S)) if tour else 0

        if now.boat == "none":
            sketch = Chart(self._surveyor, here, left_s, SKETCH)
            errand = errand_and_tour(sketch, self._afloat, now.visited, self._barren)
            to_beat = gains(sketch.best_tour(now.visited, earlier)) if errand else math.inf
            if errand and gains(errand[1]) >= to_beat + PLAINLY_BETTER_BIOMES:
                self._tour, self._boat_tour = errand
                return
        chart = Chart(self._surveyor, here, left_s)
        tour = chart.best_tour(now.visited, earlier)
        if may_keep and earlier and tour:
            tour = max(tour, earlier.from_now(), key=gains)
        if errand and gains(errand[1]) >= gains(tour) + WORTH_A_BOAT_BIOMES:
            self._tour, self._boat_tour = errand
        else:
            trail = np.concatenate((now.trail[:, (1, 3)], here[None]))
            self._tour, self._boat_tour = tour or chart.ramble(trail), None

    def _follow(self, now: Observation, left_s: float) -> Leg | None:
        """The next leg of the tour, unless that is over or no longer holds."""
        if self._tour is None:
            return None
        here = _place(now)
        tour = self._tour = self._tour.rest(here, now.visited)
        if len(stops := tour.stops):
            # A biome that will come too late should not bend the way to one that may not.
            in_time = len(tour.gains(tour.seconds[0] + left_s * OVERRUN))
            tour = tour[: stops[max(in_time, 1) - 1] + 1]
        elif math.dist(here, tour.points[-1]) <= self._at_goal_blocks:
            return Leg(tour.points[-1:], None) if self._boat_tour else None
        return plan_leg(self._surveyor, here, tour)


@cache
def _compile_kernels() -> None:
    """Now, because a real-time clock would run while the first `act` compiled them."""
    flat, origin = FlatTerrain(biome=NAMES[0]), np.zeros(2)
    tour = Tour(origin[None], np.zeros(1, np.float32), np.zeros(1, np.uint8))
    plan_leg(Surveyor(flat, on_foot()), origin, tour)
    on_foot().seconds(profile(flat, (0, 0), (1, 0)))


def _place(observation: Observation) -> Points:
    return np.array((observation.x, observation.z))


def _headed_for(here: Points, start: Points, waypoints: Points) -> Points:
    """The waypoint that ends the part of the leg which `here` is on."""
    starts = np.concatenate((start[None], waypoints[:-1]))
    via_blocks = blocks_between(starts, here) + blocks_between(waypoints, here)
    return np.asarray(waypoints[(via_blocks - blocks_between(starts, waypoints)).argmin()])
