"""Many `Pixels-v0` episodes: their worlds tick together, and threads draw their pictures."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gymnasium.vector import AutoresetMode

from orchestrator.background import Background
from orchestrator.base.errors import LostError
from orchestrator.gym.env_episode import Info, StepResult
from orchestrator.gym.pixels import PixelEnv
from orchestrator.gym.vector import BatchingVectorEnv
from orchestrator.wire.raw_control import Sensed


class PixelVectorEnv(BatchingVectorEnv):
    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        first = PixelEnv(**options)
        self._set_spaces(num_envs, first.observation_space, first.action_space)
        self.envs = [first, *(PixelEnv(**options) for _ in range(num_envs - 1))]
        self.metadata = first.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.render_mode = first.render_mode
        self._background = Background()
        self._threads = ThreadPoolExecutor(self._background.fleet.cores, "camera")

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        """As in Gymnasium's own vector environments, the i-th plays as one seeded with seed + i."""
        slots = range(self.num_envs)
        seeds = (
            seed
            if isinstance(seed, Sequence)
            else [seed if seed is None else seed + n for n in slots]
        )
        begun = self._threads.map(lambda slot: self._begin(slot, seeds[slot], options), slots)
        observations, *_, infos = self._batch(list(begun))
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        self._check_count(actions)
        playing = [slot for slot, env in enumerate(self.envs) if not env.over]
        moves = [self.envs[slot].read_action(actions[slot]) for slot in playing]
        calls = [chassis.begin_step(action, self.envs[0].ticks) for chassis, action in moves]
        answers = dict(zip(playing, self._background.run(_together(calls)), strict=True))

        def finish(slot: int) -> StepResult:
            env, answer = self.envs[slot], answers.get(slot)
            if answer is None or not env.chassis:
                return self._begin(slot, None, None)
            return env.outcome(
                answer if isinstance(answer, LostError) else env.chassis.finish_step(answer)
            )

        return self._batch(list(self._threads.map(finish, range(self.num_envs))))

    def render(self) -> tuple[Any, ...] | None:
        return tuple(env.render() for env in self.envs) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._threads.shutdown()
        for env in self.envs:
            env.close()
        self._background.close()

    def _begin(self, slot: int, seed: int | None, options: Info | None) -> StepResult:
        picture, info = self.envs[slot].reset(seed=seed, options=options)
        return StepResult(picture, 0.0, False, False, info)


async def _together(calls: list[Coroutine[Any, Any, Sensed]]) -> list[Sensed | LostError]:
    async def surviving(call: Coroutine[Any, Any, Sensed]) -> Sensed | LostError:
        try:
            return await call
        except LostError as error:
            return error

    return await asyncio.gather(*map(surviving, calls))
