"""A round of episodes on the simulator, with no event loop and one kernel call for all the bots."""

import asyncio
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from biome.names import NAMES
from biome.sight import AtlasLookout
from orchestrator.bots.actions import waypoints_of
from orchestrator.bots.view import SightView, View
from orchestrator.experiment import Experiment, Ticket
from orchestrator.landscape import open_landscape
from policies.compass import DIRECTIONS
from policies.learning.learner import Pupil
from policies.protocol import Action, Briefing, Hop, Observation, Policy
from policies.simulator.herd import Herd, Move, Whereabouts
from policies.simulator.sheet import Sheet

_SHEET_TILES = 32
_KEPT_SHEETS = 16
"""Of up to 21 MB each."""
LOOK_EVERY_S = 3

Casting = Callable[[Ticket, Briefing], Policy]
"""Makes the policy that plays a ticket."""


@lru_cache(maxsize=4096)
def _biomes_in(bits: int) -> frozenset[int]:
    return frozenset(biome for biome in range(len(NAMES)) if bits >> biome & 1)


class _Leg(NamedTuple):
    x: float
    z: float
    tolerance: float
    limit_ticks: int


class _Player:
    """What `Episode` does for a bot, less the events and the metrics."""

    def __init__(
        self, experiment: Experiment, hops: list[_Leg], view: View, policy: Policy
    ) -> None:
        self._experiment = experiment
        self._budget_ticks = experiment.budget_ticks
        self._hops = hops
        self._view = view
        self._policy = policy
        self._escapes = np.random.default_rng(view.random_seed("escapes"))
        self._last_action: Action | None = None
        self._stuck_actions: tuple[Action, ...] = ()
        self._stuck_streak = self._next_look = 0

    def next_move(self, herd: Herd, index: int, now: Whereabouts) -> Move | None:
        """None once the episode is over."""
        if now.outcome == "stuck":
            assert self._last_action
            self._stuck_actions += (self._last_action,)
            self._stuck_streak += 1
        else:
            self._stuck_streak = 0
        if now.outcome == "budget":
            if isinstance(self._policy, Pupil):
                self._policy.finish(self._observe(herd, index, now), died=False)
            return None
        action: Action
        limit = self._stuck_streak and self._experiment.stuck_escape
        if 0 < limit <= self._stuck_streak and self._policy.escapes_when_stuck:
            action, self._stuck_streak = Hop(int(self._escapes.integers(DIRECTIONS))), 0
        else:
            action = self._policy.act(self._observe(herd, index, now))
        self._last_action = action
        if isinstance(action, Hop):
            dx, dz, tolerance, limit_ticks = self._hops[action.direction]
            return [_Leg(now.x + dx, now.z + dz, tolerance, limit_ticks)], None
        return waypoints_of(action, now.x, now.z, self._experiment), action.until_biome

    def _observe(self, herd: Herd, index: int, now: Whereabouts) -> Observation:
        trail = herd.trail(index)[:, :4]
        if isinstance(self._view, SightView):
            points = trail[self._next_look :: LOOK_EVERY_S].tolist()
            self._view.look_from(points)
            self._next_look += LOOK_EVERY_S * len(points)
        stuck_actions, self._stuck_actions = self._stuck_actions, ()
        return Observation(
            now.x,
            now.y,
            now.z,
            now.tick,
            self._budget_ticks - now.tick,
            _biomes_in(now.visited),
            now.outcome == "stuck",
            self._last_action,
            trail,
            self._view.atlas,
            stuck_actions,
        )


class SimulatedGround:
    def __init__(self) -> None:
        self.moves = 0
        self._sheet = lru_cache(_KEPT_SHEETS)(
            lambda seed: Sheet(open_landscape(seed).atlas, _SHEET_TILES)
        )

    async def play(
        self, experiment: Experiment, tickets: Sequence[Ticket], cast: Casting
    ) -> list[int]:
        """The scores, seed by seed."""
        scores = []
        for seed in dict.fromkeys(ticket.seed for ticket in tickets):
            assert seed is not None, "the simulator is always given a seed"
            heat = [ticket for ticket in tickets if ticket.seed == seed]
            herd, players = self._line_up(experiment, seed, heat, cast)
            while players:
                moves, places = {}, herd.whereabouts()
                for index, player in players.items():
                    if move := player.next_move(herd, index, places[index]):
                        moves[index] = move
                herd.move(moves)
                self.moves += len(moves)
                players = {index: players[index] for index in moves}
                # Lets a Ctrl-C in.
                await asyncio.sleep(0)
            scores += [place.visited.bit_count() for place in herd.whereabouts()]
        return scores

    def _line_up(
        self, experiment: Experiment, seed: int, heat: Sequence[Ticket], cast: Casting
    ) -> tuple[Herd, dict[int, _Player]]:
        sheet, settings, players = self._sheet(seed), experiment.settings(), {}
        starts = [open_landscape(seed).ring_start(each.episode, experiment.bots) for each in heat]
        hops = [_Leg(**dict(*waypoints_of(Hop(way), 0, 0, settings))) for way in range(DIRECTIONS)]
        for index, (ticket, start) in enumerate(zip(heat, starts, strict=True)):
            view = View(ticket, sheet)
            if experiment.mode == "los":
                lookout = AtlasLookout(sheet, experiment.view_distance)
                view = SightView(ticket, lookout, start, exact=False)
            rng = np.random.default_rng(view.random_seed("policy"))
            policy = cast(ticket, Briefing(settings, rng, view.atlas))
            players[index] = _Player(experiment, hops, view, policy)
        dice = [ticket.random_seed("world") for ticket in heat]
        places = [(x + 0.5, z + 0.5) for x, z in starts]
        return Herd(sheet, places, dice, experiment.budget_ticks), players
