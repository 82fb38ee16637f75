"""The `explore` skill: the route planner, told that only one biome is still wanted."""

import asyncio
import itertools
import re
from collections.abc import Set

import numpy as np
from pydantic import Field, field_validator

from biome.atlas import Atlas
from biome.names import CAVES, IDS, NAMES
from policies.agent.mind import MindfulSkill
from policies.compass import offset
from policies.protocol import (
    TICKS_PER_S,
    Action,
    BoatStatus,
    Briefing,
    Hop,
    Observation,
    Settings,
    Waypoints,
)
from policies.skills.job import Job, SkillError
from policies.skills.lore import known_name
from policies.skills.primitives import Record, Travel, Wait
from policies.skills.protocol import Acted

_HORIZON_S = 1_200
_SPIRAL_BLOCKS = 200
_SETTINGS = Settings()
_BOAT = re.compile(r".*_(boat|raft)")


class Reached(Record):
    biome: str
    x: int
    z: int


class Explore(MindfulSkill):
    """Travel to a biome by the quickest way, such as jungle or desert."""

    action = "explore"
    biome: str | None = Field(None, description="leave it out for any other than this one")

    @field_validator("biome")
    @classmethod
    def _check_biome(cls, given: str) -> str:
        if IDS[name := known_name(given, NAMES, "biome")] in CAVES:
            raise ValueError(f"{name} is underground, and exploring keeps to the surface")
        return name

    def usual_deadline_s(self) -> float:
        return 2 * _HORIZON_S

    async def run(self, job: Job) -> Reached:
        wanted = {self.biome} if self.biome else set(NAMES) - {job.bot.state.biome or ""}
        if job.bot.state.biome not in wanted:
            atlas = self._mind.means.atlas
            await (self._by_map(job, atlas, wanted) if atlas else self._by_spiral(job, wanted))
        x, _, z = job.bot.state.cell
        reached = Reached(biome=str(job.bot.state.biome), x=x, z=z)
        await job.do(Wait(ticks=1))  # Takes the bot out of its boat.
        return reached

    async def _by_map(self, job: Job, atlas: Atlas, wanted: Set[str]) -> None:
        from policies.route.chart import Chart
        from policies.route.lattice import Surveyor
        from policies.route.policy import Route
        from policies.travel import on_foot

        state = job.bot.state
        unwanted = frozenset(IDS[name] for name in NAMES if name not in wanted)

        def set_out() -> Route:
            chart = Chart(Surveyor(atlas, on_foot()), np.array((state.x, state.z)), _HORIZON_S)
            if not chart.best_tour(unwanted):
                what = self.biome or "other biome"
                raise SkillError(f"the map has no {what} within {_HORIZON_S // 60} minutes")
            return Route(Briefing(_SETTINGS, np.random.default_rng(0), atlas))

        route = await asyncio.to_thread(set_out)
        action: Action | None = None
        stuck = False
        boat: BoatStatus = "held" if any(map(_BOAT.fullmatch, state.inventory)) else "none"
        while (state := job.bot.state).biome not in wanted:
            here = state.x, state.y, state.z
            trail, ticks = np.array([(state.tick, *here)]), _HORIZON_S * TICKS_PER_S
            seen = Observation(
                *here, state.tick, ticks, unwanted, stuck, action, trail, atlas, boat=boat
            )
            action = await asyncio.to_thread(route.act, seen)
            by_boat = isinstance(action, Waypoints) and action.boat
            for point in _waypoints(action, state.x, state.z):
                acted = await self._travel(job, point, by_boat=by_boat)
                stuck, boat = acted.outcome != "done", acted.boat if by_boat else boat
                if stuck or boat != seen.boat or job.bot.state.biome in wanted:
                    break

    async def _by_spiral(self, job: Job, wanted: Set[str]) -> None:
        x, z = job.bot.state.x, job.bot.state.z
        for side in itertools.count():
            dx, dz = offset(2 * side % 8)
            blocks = _SPIRAL_BLOCKS * (side // 2 + 1)
            x, z = x + dx * blocks, z + dz * blocks
            await self._travel(job, (x, z, _SETTINGS.goal_tolerance))
            if job.bot.state.biome in wanted:
                return

    async def _travel(
        self, job: Job, point: tuple[float, float, float], *, by_boat: bool = False
    ) -> Acted:
        job.report(f"heads for {point[0]:.0f}, {point[1]:.0f}")
        travel = Travel(waypoints=[point], until_biome=self.biome, by_boat=by_boat)
        return await job.attempt(travel, _HORIZON_S * TICKS_PER_S // 4)


def _waypoints(action: Action, x: float, z: float) -> list[tuple[float, float, float]]:
    usual, hop = _SETTINGS.goal_tolerance, _SETTINGS.hop_blocks
    if isinstance(action, Hop):
        dx, dz = offset(action.direction)
        return [(x + dx * hop, z + dz * hop, usual)]
    *passed, last = action.points
    return [*((*point, usual) for point in passed), (*last, action.tolerance or usual)]
