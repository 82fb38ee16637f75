"""`BiomeFleet/Explore-v0`: one bot, one compass hop a step, and 1 for each new biome."""

from typing import Any

import gymnasium

from orchestrator.gym.explorer import Info
from orchestrator.gym.explorers import METADATA, Explorers
from orchestrator.gym.senses import draw


class ExploreEnv(gymnasium.Env[Any, Any]):
    """`options` are those of `biomefleet eval`, such as `backend`, `mode` and `seeds`."""

    metadata = METADATA

    def __init__(
        self, observation: str = "features", render_mode: str | None = None, **options: Any
    ) -> None:
        self._explorers = Explorers(observation, render_mode, options)
        self.render_mode = render_mode
        self.observation_space = self._explorers.observation_space()
        self.action_space = self._explorers.action_space()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        [self._explorer] = self._explorers.begin(0, self.np_random, options)
        return self._explorer.last.observation, self._explorer.last.info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        return self._explorers.hop({self._explorer: action})[0]

    def render(self) -> Any:
        return draw(self._explorer.seen) if self.render_mode else None

    def close(self) -> None:
        self._explorers.close()
