"""`BiomeFleet/Pixels-v0`: exploring by sight, with a player's controls."""

import math
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from orchestrator.base.errors import LostError, UserError
from orchestrator.bots.raw_control import MAX_STEP_TICKS
from orchestrator.chassis import Action, MinecraftChassis, Obs
from orchestrator.gym.env_episode import Info, StepResult, reset_options
from orchestrator.inputs.arguments import numbers, whole
from orchestrator.inputs.backend_table import capabilities_of
from orchestrator.inputs.seeds import expand_seeds
from policies.protocol import TICKS_PER_S

Picture = NDArray[np.uint8]

CONTROLS = ("right", "back", "turn_left", "look_up", "grasp", "jump", "sprint", "use")
MAX_TURN_RADIANS = math.radians(15)
"""In one step."""
CHUNK_REWARD = 0.01
MAX_BUDGET_S = 86_400


class PixelEnv(gymnasium.Env[Picture, NDArray[np.float32]]):
    """`options` are those of `MinecraftChassis`. Nothing starts before the first `reset`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": TICKS_PER_S}  # noqa: RUF012

    def __init__(
        self,
        width: int = 64,
        height: int = 64,
        ticks_per_step: int = 1,
        budget_s: float = 600,
        seeds: object = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise UserError(f"unknown render_mode {render_mode!r}; use 'rgb_array'")
        if not 0 < numbers("budget_s", budget_s, ())[0] <= MAX_BUDGET_S:
            raise ValueError(
                f"budget_s must be above 0 and at most {MAX_BUDGET_S:,}, not {budget_s}"
            )
        if "seed" in options:
            raise UserError("give seeds for the worlds, and reset(seed=) for the choice among them")
        self.ticks = whole("ticks_per_step", ticks_per_step, 1, MAX_STEP_TICKS)
        self._budget_ticks = math.ceil(budget_s * TICKS_PER_S)
        backend = options.get("backend", "external" if "server" in options else "embedded")
        can = capabilities_of(backend)
        if seeds is None and can.makes_worlds and not options.get("world"):
            seeds = "train"
        self._seeds = () if seeds is None else expand_seeds(seeds, Path.cwd())
        defaults = {"backend": backend, "lockstep": can.lockstep}
        self._options: Info = defaults | options | {"width": width, "height": height}
        self.chassis: MinecraftChassis | None = None
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": TICKS_PER_S / self.ticks}
        self.observation_space = spaces.Box(0, 255, (height, width, 3), np.uint8)
        self.action_space = spaces.Box(-1, 1, (len(CONTROLS),), np.float32)
        self.over = True

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Picture, Info]:
        super().reset(seed=seed)
        drawn = self._seeds[self.np_random.integers(len(self._seeds))] if self._seeds else None
        asked = reset_options(options, "world_seed").get("world_seed")
        world_seed = drawn if asked is None else asked
        if self.chassis:
            obs = self.chassis.reset(world_seed, self._options.get("start"))
        else:
            self.chassis = MinecraftChassis(seed=world_seed, **self._options)
            obs = self.chassis.read_obs()
        self._first_tick = obs.metadata["tick"]
        self._biomes: set[str] = set()
        self._chunks: set[tuple[int, int]] = set()
        self.over = False
        self._visit(obs)
        return obs.camera, self._info()

    def step(self, action: NDArray[np.float32]) -> StepResult:
        chassis, moves = self.read_action(action)
        try:
            return self.outcome(chassis.step(moves, self.ticks))
        except LostError as error:
            return self.outcome(error)

    def read_action(self, action: NDArray[np.float32]) -> tuple[MinecraftChassis, Action]:
        if self.over or not self.chassis:
            raise RuntimeError("the episode is over; call reset()")
        values = numbers("an action", action, (len(CONTROLS),))
        right, back, turn, tilt, grasp, *buttons = (min(max(each, -1), 1) for each in values)
        yaw, pitch = self._obs.joint_states[2:4].tolist()
        look = yaw + MAX_TURN_RADIANS * turn, pitch + MAX_TURN_RADIANS * tilt
        pressed = dict(zip(CONTROLS[-len(buttons) :], buttons, strict=True))
        return self.chassis, Action((right, back), look, grasp, pressed)

    def outcome(self, obs: Obs | LostError) -> StepResult:
        if isinstance(obs, LostError):
            # Hours of training should not end because one server did.
            self.over = True
            return StepResult(
                self._obs.camera.copy(), 0.0, False, True, self._info() | {"error": str(obs)}
            )
        reward = self._visit(obs)
        info = self._info()
        died = bool(obs.joint_states[4] <= 0)
        timed_out = not died and info["tick"] >= self._budget_ticks
        self.over = died or timed_out
        return StepResult(obs.camera, reward, died, timed_out, info)

    def render(self) -> Any:
        return self._obs.camera.copy() if self.render_mode else None

    def close(self) -> None:
        if self.chassis:
            self.chassis.close()
        self.chassis = None

    def _visit(self, obs: Obs) -> float:
        """Returns the reward for being where the bot is."""
        self._obs = obs
        biomes, chunks = len(self._biomes), len(self._chunks)
        x, _, z = obs.metadata["position"]
        self._chunks.add((math.floor(x / 16), math.floor(z / 16)))
        if biome := obs.metadata["biome"]:
            self._biomes.add(biome)
        return len(self._biomes) - biomes + CHUNK_REWARD * (len(self._chunks) - chunks)

    def _info(self) -> Info:
        return {
            "joint_states": self._obs.joint_states,
            "unique_biomes": len(self._biomes),
            "tick": self._obs.metadata["tick"] - self._first_tick,
        }
