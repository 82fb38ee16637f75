"""What vector environments share, and many `Explore-v0` episodes that step at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array

from orchestrator.gym.env_core import METADATA, EnvCore
from orchestrator.gym.env_episode import EnvEpisode, Info, StepResult
from orchestrator.gym.observations import draw
from orchestrator.inputs.arguments import whole

MAX_ENVS = 4_096


class BatchingVectorEnv(VectorEnv[Any, Any, Any]):
    def _set_spaces(self, num_envs: int, observations: Space[Any], actions: Space[Any]) -> None:
        self.num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        self.single_observation_space, self.single_action_space = observations, actions
        self.observation_space = batch_space(observations, num_envs)
        self.action_space = batch_space(actions, num_envs)

    def _check_count(self, actions: Any) -> None:
        if len(actions) != self.num_envs:
            raise ValueError(f"give {self.num_envs} actions, one for each bot, not {len(actions)}")

    def _batch(self, steps: Sequence[StepResult]) -> tuple[Any, Any, Any, Any, Info]:
        observations, rewards, terminated, truncated, each_info = zip(*steps, strict=True)
        infos: Info = {}
        for slot, info in enumerate(each_info):
            infos = self._add_info(infos, info, slot)
        space = self.single_observation_space
        empty: Any = create_empty_array(space, self.num_envs)
        batch = concatenate(space, observations, empty)
        return batch, np.array(rewards), np.array(terminated), np.array(truncated), infos


class ExploreVectorEnv(BatchingVectorEnv):
    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        observation: str = "features",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._core = EnvCore(observation, render_mode, options)
        self._playing: list[EnvEpisode] = []
        self.render_mode = render_mode
        self._set_spaces(num_envs, self._core.observation_space(), self._core.action_space())

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if seed is not None or not self._playing:
            # As in Gymnasium's own vector environments, the i-th plays as one seeded with seed + i.
            seeds = [None if seed is None else seed + slot for slot in range(self.num_envs)]
            self._rngs = list(map(np.random.default_rng, seeds))
        self._playing = [self._begin(slot, options) for slot in range(self.num_envs)]
        observations, *_, infos = self._batch([each.last for each in self._playing])
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        self._check_count(actions)
        ended = [slot for slot, each in enumerate(self._playing) if each.over]
        pairs = zip(self._playing, actions, strict=True)
        self._core.hop({each: action for each, action in pairs if not each.over})
        for slot in ended:
            self._playing[slot] = self._begin(slot, None)
        return self._batch([each.last for each in self._playing])

    def render(self) -> tuple[Any, ...] | None:
        return tuple(draw(each.seen) for each in self._playing) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._core.close()

    def _begin(self, slot: int, options: Info | None) -> EnvEpisode:
        return self._core.begin(slot, self._rngs[slot], options)[0]
