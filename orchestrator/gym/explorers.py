"""Episodes stepped by a synchronous caller: what the three environments are made of."""

import asyncio
import operator
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from orchestrator.backends.backend import Backend
from orchestrator.background import Background, Held
from orchestrator.episode import Episode
from orchestrator.errors import LostError, UserError
from orchestrator.experiment import Experiment, Ticket
from orchestrator.gym.senses import SENSES
from orchestrator.heats import ring_starts
from orchestrator.inputs.options import suggest
from orchestrator.inputs.seeds import expand_seeds
from orchestrator.run import with_seed_of_save
from policies.compass import DIRECTIONS
from policies.protocol import Hop, Observation

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 4}
Info = dict[str, Any]


class Step(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: Info


class Explorer:
    """One episode, and its latest step."""

    seen: Observation
    last: Step

    def __init__(self, episode: Episode, observation: str) -> None:
        self._episode = episode
        self._sense = SENSES[observation]()
        self._score = len(episode.body.track.biomes)

    @property
    def over(self) -> bool:
        return self.last.terminated or self.last.truncated

    async def hop(self, direction: int) -> Step:
        episode = self._episode
        try:
            await episode.step(Hop(direction))
            while not episode.over and (escape := episode.escape()):
                await episode.step(escape)
        except LostError as error:
            # Hours of training should not end because one server did.
            info = self.last.info | {"error": str(error)}
            self.last = Step(deepcopy(self.last.observation), 0.0, False, True, info)
            return self.last
        return await self.look()

    async def look(self) -> Step:
        episode = self._episode
        self.seen = seen = await episode.observe()
        before, self._score = self._score, len(episode.body.track.biomes)
        info: Info = {"unique_biomes": self._score, "tick": seen.tick, "was_stuck": seen.was_stuck}
        if episode.over:
            info["result"] = episode.result({})
        self.last = Step(
            observation=await asyncio.to_thread(self._sense, seen),
            reward=float(self._score - before),
            terminated=episode.outcome == "died",
            truncated=episode.outcome == "budget",
            info=info,
        )
        return self.last


class Explorers:
    """An environment's options and its bots. Nothing starts before the first `begin`."""

    def __init__(self, observation: str, render_mode: str | None, options: Info) -> None:
        if observation not in SENSES:
            raise UserError(f"unknown observation {observation!r}; {suggest(observation, SENSES)}")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UserError(f"unknown render_mode {render_mode!r}; use 'rgb_array'")
        seeded = not options.get("world") and options.get("backend") != "external"
        defaults = {"bots": 5} | ({"seeds": "train"} if seeded else {})
        self.experiment = Experiment.checked(defaults | options)
        self._observation = observation
        self._background: Background | None = None
        self._held: dict[int, Held[list[Explorer]]] = {}

    def observation_space(self) -> spaces.Space[Any]:
        return SENSES[self._observation].space()

    def action_space(self) -> spaces.Space[Any]:
        return spaces.Discrete(DIRECTIONS)

    def begin(
        self, slot: int, rng: np.random.Generator, options: Info | None, *, whole_ring: bool = False
    ) -> list[Explorer]:
        """End the slot's episodes, and start one bot, or all of the ring, in a new world."""
        options = options or {}
        background = self._started()
        seeds = self.experiment.seeds or (None,)
        if "world_seed" in options and not self.experiment.world:
            seeds = expand_seeds([options["world_seed"]], self.experiment.policy_folder)
        seed, ring = seeds[rng.integers(len(seeds))], range(self.experiment.bots)
        if not whole_ring:
            bot = options.get("bot", int(rng.integers(len(ring))))
            if bot not in ring:
                raise UserError(
                    f"the option `bot` must be from 0 and below {len(ring)}, not {bot!r:.60}"
                )
            ring = ring[int(bot) :][:1]
        if held := self._held.pop(slot, None):
            held.close()
        # The name seeds the episodes' own random numbers.
        name = f"gym {rng.integers(2**63)}"
        tickets = [Ticket(name, seed, index) for index in ring]
        self._held[slot] = background.enter(self._playing(tickets))
        return self._held[slot].value

    def hop(self, actions: Mapping[Explorer, Any]) -> list[Step]:
        """All the hops at once."""
        directions = {explorer: _direction(action) for explorer, action in actions.items()}
        if not self._background or any(explorer.over for explorer in actions):
            raise RuntimeError("the episode is over; call reset()")

        async def together() -> list[Step]:
            return await asyncio.gather(*(each.hop(to) for each, to in directions.items()))

        return self._background.run(together())

    def close(self) -> None:
        if self._background:
            self._background.close()
        self._background, self._held = None, {}

    def _started(self) -> Background:
        if not self._background:
            background = Background()
            try:
                self.experiment = background.run(with_seed_of_save(self.experiment))
                self._backend: Backend = background.fleet.backend(self.experiment)
                background.run(self._backend.prepare())
            except BaseException:
                background.close()
                raise
            self._background = background
        return self._background

    @asynccontextmanager
    async def _playing(self, tickets: Sequence[Ticket]) -> AsyncIterator[list[Explorer]]:
        experiment, backend, log = self.experiment, self._backend, self._backend.fleet.log
        landscape = await backend.landscape(tickets[0].seed)
        explorers: dict[Ticket, Explorer] = {}
        async with AsyncExitStack() as stack:
            for heat in backend.heats(tickets):
                starts = await asyncio.to_thread(ring_starts, landscape, heat, experiment.bots)
                dice = heat[0].random_seed("world")
                arena = await stack.enter_async_context(backend.arena(landscape, starts, dice))
                for index, (ticket, start) in enumerate(zip(heat, starts, strict=True)):
                    view = await backend.view(ticket, experiment.mode, landscape, start)
                    placing = arena.body(index, start, experiment.budget_ticks, log)
                    body = await stack.enter_async_context(placing)
                    episode = Episode(ticket, experiment, body, view, log)
                    explorers[ticket] = Explorer(episode, self._observation)
                    await explorers[ticket].look()
            yield [explorers[ticket] for ticket in tickets]


def _direction(action: Any) -> int:
    if not 0 <= operator.index(action) < DIRECTIONS:
        raise ValueError(f"an action is a direction from 0 to {DIRECTIONS - 1}, not {action}")
    return int(action)
