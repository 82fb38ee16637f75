"""Looking for blocks or mobs that are out of sight, in the biomes that have them."""

import asyncio
import math
from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np

from biome.atlas import UNKNOWN, Atlas
from biome.names import IDS
from policies.protocol import TICKS_PER_S
from policies.skills.context import SkillContext
from policies.skills.distant_origins import distant_origin
from policies.skills.habitats import Target, describe, habitats, is_widespread
from policies.skills.harvest import SEA_LEVEL, search_further
from policies.skills.natural_sources import Source
from policies.skills.primitives import Go, Wait
from policies.skills.surroundings import BLOCKS_PER_S, Surroundings, sampled_map, survey
from policies.skills.travelling import NotFoundError, climb_out, go_to_biome, travel
from policies.skills.walking import ahead, try_walk
from policies.skills.world_facts import WorldFacts

_MAX_STAGES = {"ore": 200, "monsters": 50, "other": 24}
_MAX_STUCK_STAGES = 4
_STAGE_BLOCKS = 112
_SEEN_BLOCKS = 72
"""There is no point in looking again from nearer than this to an earlier lookout."""
_TOLERANCE_BLOCKS = 8
_MAP_BLOCKS = (512, 2_048)
_STRAIGHT_BIAS = 0.4
_AS_GOOD_S = 60
"""Biomes in which the search takes this much longer than in the best are worth a journey too."""
_DEEP_BLOCKS = 48
_TUNNEL_BLOCKS = 12
_SPAWNING_TICKS = 300

Point = tuple[float, float]


class Search:
    """Remembers where one bot has looked for each thing, and for how long."""

    def __init__(self, ctx: SkillContext) -> None:
        self._ctx = ctx
        self._facts: WorldFacts | None = None
        self._stages: Counter[Target] = Counter()
        self._stuck_stages = 0
        self._searched_s: dict[Target, float] = defaultdict(float)
        self._lookouts: dict[Target, list[Point]] = defaultdict(list)
        self._travelled_for: set[Target] = set()
        self.promised: set[Target] = set()
        """What the bot has been told the way to, and so looks for even where nature has none."""

    async def survey(self, targets: Collection[Target]) -> Surroundings:
        ctx = self._ctx
        self._facts = self._facts or await ctx.bot.world_facts()
        return await survey(ctx.bot, targets, self._facts, self._searched_s, ctx.unreachable)

    async def check_findable(self, target: Target, name: str) -> None:
        if target in self.promised:
            return
        if refusal := (await self.survey([target])).refusal(target):
            origin = None if habitats(target) else distant_origin(name)
            raise NotFoundError(f"{name} {origin or refusal}")

    def found(self, target: Target) -> None:
        self._stages[target] = self._stuck_stages = 0
        self._searched_s[target] = 0

    async def further(self, target: Target, name: str, ore: Source | None = None) -> None:
        """Search one stage further. Raises NotFoundError when there is no point in going on."""
        ctx, before = self._ctx, self._ctx.bot.state
        if not self._stages[target]:
            await self.check_findable(target, name)
        self._stages[target] += 1
        kind = "ore" if ore else "monsters" if target.monsters else "other"
        if self._stages[target] > _MAX_STAGES[kind] or self._stuck_stages >= _MAX_STUCK_STAGES:
            origin = "" if describe(target) == name or not habitats(target) else describe(target)
            note = f"; it comes from {origin}" if origin else ""
            raise NotFoundError(f"found no {name} that it could get{note}")
        homes = habitats(target)
        if ore and (is_widespread(target) or not homes or target in self._travelled_for):
            await search_further(ctx, ore)
            return
        if is_widespread(target) and (depth := next(iter(homes.values())).depth) > _DEEP_BLOCKS:
            await self._tunnel(name, SEA_LEVEL - depth + _DEEP_BLOCKS)
        elif ore:
            self._travelled_for.add(target)
            await go_to_biome(ctx, self._atlas, homes.keys(), describe(target))
        else:
            await self._roam(target, name)
        after = ctx.bot.state
        moved = after.distance((before.x, before.y, before.z)) > _TOLERANCE_BLOCKS
        self._stuck_stages = 0 if moved else self._stuck_stages + 1
        self._searched_s[target] += (
            (after.tick - before.tick) / TICKS_PER_S * (before.biome in homes)
        )

    @property
    def _atlas(self) -> Atlas | None:
        return self._facts.atlas if self._facts else None

    @property
    def _heading(self) -> float:
        ctx = self._ctx
        ctx.heading = ctx.bot.state.yaw // 90 * 90 if ctx.heading is None else ctx.heading
        return ctx.heading

    async def _tunnel(self, name: str, level: int) -> None:
        ctx, cell = self._ctx, self._ctx.bot.state.cell
        down = cell[1] > level
        x, z = ahead(cell, self._heading, _TUNNEL_BLOCKS / (4 if down else 0.5))
        y = cell[1] - _TUNNEL_BLOCKS * down
        ctx.report(f"tunnels for {name} toward {x}, {y}, {z}")
        if not await try_walk(ctx, Go(x=x, y=y, z=z, within=2)):
            ctx.heading = (self._heading + 90) % 360

    async def _roam(self, target: Target, name: str) -> None:
        ctx, homes, lookouts = self._ctx, habitats(target), self._lookouts[target]
        ctx.heading = self._heading  # Before the climb turns the bot.
        await climb_out(ctx)
        state, atlas = ctx.bot.state, self._atlas
        ctx.report(f"looks for {name}")
        if target.monsters:
            # They keep appearing, most of all at night, so the same places are worth a new look.
            del lookouts[:-2]
            await self._wait_for_monsters(target)
            if await self._sees(target):
                return
        lookouts.append((state.x, state.z))
        goal = await self._next_lookout(target, _MAP_BLOCKS[0])
        least_s = min((home.seconds for home in homes.values()), default=0)
        best = {biome for biome, home in homes.items() if home.seconds <= least_s + _AS_GOOD_S}
        if best and not goal and state.biome not in best and target not in self._travelled_for:
            self._travelled_for.add(target)
            what = f"{' or '.join(list(homes)[: min(3, len(best))])}, where {name} is found,"
            await go_to_biome(ctx, atlas, best, what, lambda: self._sees(target))
            return
        goal = goal or await self._next_lookout(target, _MAP_BLOCKS[1])
        if not await self._stage_toward(goal or ahead(state.cell, self._heading, _STAGE_BLOCKS)):
            lookouts += [goal] if goal else []
            ctx.heading = (self._heading + 90) % 360

    async def _wait_for_monsters(self, target: Target) -> None:
        """By day there are none in the open, so walking would only make the bot hungry."""
        ctx = self._ctx
        while True:
            await ctx.attempt(Wait(ticks=_SPAWNING_TICKS))
            if ctx.bot.state.night or not ctx.bot.state.days_pass or await self._sees(target):
                return

    async def _sees(self, target: Target) -> bool:
        ctx = self._ctx
        return (await survey(ctx.bot, [target], WorldFacts(), {}, ctx.unreachable)).sees(target)

    async def _next_lookout(self, target: Target, radius: int) -> Point | None:
        """The place on the map where it is quickest to go and search, of those not yet seen."""
        state, atlas, heading = self._ctx.bot.state, self._atlas, self._heading
        if not atlas:
            return None
        biomes, xs, zs = await asyncio.to_thread(sampled_map, atlas, state.x, state.z, radius)
        search_s = np.full(UNKNOWN + 1, np.inf)
        for biome, home in habitats(target).items():
            search_s[IDS[biome]] = home.seconds
        east, south = xs - state.x, zs - state.z
        forward = south * math.cos(math.radians(heading)) - east * math.sin(math.radians(heading))
        seconds = (
            search_s[biomes] + (np.hypot(east, south) - _STRAIGHT_BIAS * forward) / BLOCKS_PER_S
        )
        for x, z in self._lookouts[target]:
            seconds[np.hypot(xs - x, zs - z) < _SEEN_BLOCKS] = np.inf
        best = int(np.argmin(seconds))
        # A better biome further off may be quicker than a poor one here.
        worth_s = search_s.min() + _AS_GOOD_S + 2 * radius / BLOCKS_PER_S
        return (xs[best], zs[best]) if seconds[best] < worth_s else None

    async def _stage_toward(self, goal: Point) -> bool:
        ctx, state = self._ctx, self._ctx.bot.state
        east, south = goal[0] - state.x, goal[1] - state.z
        # Going on past a lookout that is near shows more new ground.
        scale = _STAGE_BLOCKS / math.hypot(east, south)
        x, z = state.x + east * scale, state.z + south * scale
        ctx.heading = round(math.degrees(math.atan2(-east, south)) / 90) % 4 * 90
        return await cross_to(ctx, x, z)


async def cross_to(ctx: SkillContext, x: float, z: float) -> bool:
    """Get near a point over land, and dig through if the way is blocked."""
    if (await travel(ctx, (x, z, _TOLERANCE_BLOCKS))).outcome == "done":
        return True
    return await try_walk(ctx, Go(x=round(x), y=None, z=round(z), within=_TOLERANCE_BLOCKS))
