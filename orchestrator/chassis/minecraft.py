"""A bot on any live backend, as a chassis."""

import logging
import math
import threading
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any

from biome.camera import Camera, Frame
from biome.camera.block_box import MAX_VIEW_CHUNKS
from biome.camera.pinhole import MAX_SIDE_PIXELS
from orchestrator.backends.world_source import Point
from orchestrator.background import Background, OpenContext
from orchestrator.base.errors import LostError, UserError
from orchestrator.bots.raw_control import MAX_STEP_TICKS, RawControl
from orchestrator.chassis.action_inputs import input_of, resample
from orchestrator.chassis.base import Action, Chassis, Obs
from orchestrator.chassis.joints import obs_of
from orchestrator.chassis.world_config import WorldConfig
from orchestrator.inputs.arguments import numbers, whole
from orchestrator.inputs.options import suggest
from orchestrator.wire.raw_control import Input, InputPlan, Sensed
from policies.protocol import TICKS_PER_S

MAX_QUIET_S = 60
_BLEND_TICKS = 3
_COMMAND_TICKS = 3
"""A real-time server has sent what a command did by then."""


class MinecraftChassis(Chassis):
    """With no arguments, a bot in a new embedded world, in real time.

    `options` are those of `biomefleet eval` that choose a server: `backend`, `world`, `server`...
    """

    frame: Frame
    """The latest observation's frame, with its depth, colour map, pose and matrices."""

    def __init__(
        self,
        *,
        width: int = 256,
        height: int = 256,
        fov_degrees: float = 70,
        view_chunks: int = 4,
        lockstep: bool = False,
        quiet_s: float = 0.5,
        seed: int | str | None = None,
        start: Point | None = None,
        kit: Mapping[str, int] | None = None,
        **options: Any,
    ) -> None:
        self._camera = Camera(
            whole("width", width, 1, MAX_SIDE_PIXELS),
            whole("height", height, 1, MAX_SIDE_PIXELS),
            numbers("fov_degrees", fov_degrees, ())[0],
        )
        if not 0 < numbers("quiet_s", quiet_s, ())[0] <= MAX_QUIET_S:
            raise ValueError(f"quiet_s must be above 0 and at most {MAX_QUIET_S}, not {quiet_s}")
        self._quiet_ticks = math.ceil(quiet_s * TICKS_PER_S)
        self._lockstep = lockstep
        view_chunks = whole("view_chunks", view_chunks, 1, MAX_VIEW_CHUNKS)
        self._world_config = WorldConfig(options, kit or {}, view_chunks, lockstep=lockstep)
        self._held: OpenContext[RawControl] | None = None
        self._warned = False
        self._lock = threading.RLock()
        self._background = Background()
        try:
            self.reset(seed, start)
        except BaseException:
            self._background.close()
            raise

    def read_obs(self) -> Obs:
        with self._lock:
            # A lockstep world has stood still since the last look.
            if self._lockstep and self._control.sensed is self._observed:
                return self._obs
            return self.finish_step(self._background.run(self._run_ticks(0)))

    def apply_action(self, action: Action) -> None:
        """Start the action on the next tick. It lasts until the next action, or for `quiet_s`."""
        self._steer(InputPlan(inputs=[input_of(action)], hold_ticks=self._quiet_ticks - 1))

    def apply_chunk(
        self, actions: Sequence[Action], rate_hz: float = TICKS_PER_S, observed: Obs | None = None
    ) -> None:
        """Play actions at a rate, in place of the rest of the last chunk, and return at once.

        With the observation that the chunk was made from, those whose time has passed are skipped.
        """
        plan = InputPlan(
            inputs=resample(actions, rate_hz),
            hold_ticks=self._quiet_ticks,
            from_tick=observed.metadata["tick"] if observed else None,
            blend_ticks=_BLEND_TICKS,
        )
        self._steer(plan)

    def step(self, action: Action | None = None, ticks: int = 1) -> Obs:
        """Run so many ticks in lockstep, or wait for them in real time, and then observe."""
        with self._lock:
            return self.finish_step(self._background.run(self.begin_step(action, ticks)))

    def begin_step(self, action: Action | None, ticks: int) -> Coroutine[Any, Any, Sensed]:
        """The part of `step` that runs on the fleet's loop, for a caller that steps many."""
        ticks = whole("ticks", ticks, 1, MAX_STEP_TICKS)
        if action is not None:
            hold_ticks = max(ticks, self._quiet_ticks) - 1
            self._steer(InputPlan(inputs=[input_of(action)], hold_ticks=hold_ticks))
        return self._run_ticks(ticks)

    def finish_step(self, sensed: Sensed) -> Obs:
        self._chat += sensed.chat
        return self._render()

    def command(self, *commands: str) -> None:
        """Run console commands, such as `fill` or `give @a dirt`, and wait for their effects."""
        with self._lock:
            if not (console := self._control.world.console):
                raise UserError(
                    "commands need the server's console; give rcon_password_file and allow_editing"
                )
            lines = (command.strip().removeprefix("/") for command in commands)
            self._background.run(console.run(*lines))
            self._sense(self._control.step(0 if self._lockstep else _COMMAND_TICKS))

    def reset(self, seed: int | str | None = None, start: Point | None = None) -> Obs:
        """Log in again, to an untouched world if the server is ours. A new seed drops `start`."""
        with self._lock:
            self._world_config.set_start(seed, start)
            leaving, self._held = self._held, None
            if leaving:
                leaving.close()
            self._pending: InputPlan | None = None
            self._chat: list[str] = []
            self._held = self._world_config.log_in(self._background)
            return self._render()

    def close(self) -> None:
        if self._held and not self._lockstep and self._lock.acquire(blocking=False):
            # The last action may be waiting for its tick.
            with suppress(LostError, RuntimeError):
                self._sense(self._control.step(1))
            self._lock.release()
        self._held = None
        self._background.close()

    @property
    def _control(self) -> RawControl:
        if not self._held:
            raise RuntimeError("this chassis is closed, or its last reset failed")
        return self._held.value

    def _steer(self, plan: InputPlan) -> None:
        self._respawn_if_dead()
        self._check(plan.inputs)
        waiting: InputPlan | None = plan
        if self._lockstep:
            # The newest plan travels with the next step.
            with self._lock:
                waiting, self._pending = self._pending, plan
        if waiting:
            self._background.run(self._control.steer(waiting))

    def _check(self, inputs: Sequence[Input]) -> None:
        control = self._control
        for item in {each.item for each in inputs if each.item}:
            if item not in self._carried():  # It may have been picked up since.
                self._sense(control.step(0))
            if item not in (carried := self._carried()):
                advice = suggest(item, carried) if carried else "it carries nothing"
                raise ValueError(f"the bot has no {item}; {advice}")
        clicks = any(each.attack or each.use for each in inputs)
        if clicks and not control.world.setup.may_edit and not self._warned:
            self._warned = True
            logging.getLogger("biomefleet").warning(
                "the bot leaves this world's blocks alone unless it is given allow_editing=True"
            )

    def _carried(self) -> list[str]:
        return sorted({stack.name for stack in self._control.sensed.inventory})

    def _respawn_if_dead(self) -> None:
        """Respawn only after one observation has shown the death."""
        if self._observed.health <= 0 and self._control.sensed.health <= 0:
            self._sense(self._control.respawn())

    def _run_ticks(self, ticks: int) -> Coroutine[Any, Any, Sensed]:
        self._respawn_if_dead()
        plan, self._pending = self._pending, None
        return self._control.step(ticks, plan)

    def _sense(self, call: Coroutine[Any, Any, Sensed]) -> None:
        with self._lock:
            self._chat += self._background.run(call).chat

    def _render(self) -> Obs:
        self.frame = self._control.see(self._camera)
        self._observed = self._control.sensed
        self._obs = obs_of(self._observed, self.frame, self._chat)
        self._chat = []
        return self._obs
