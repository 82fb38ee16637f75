"""Keyboard control of a persistent bot."""

import asyncio
import time
from typing import Literal

from orchestrator.bots.skill_bot import SkillBot
from orchestrator.wire.message import Message
from orchestrator.wire.raw_control import Input, InputPlan, SensorOptions
from policies.protocol import TICKS_PER_S

KEYS_HOLD_S = 1.0
"""Keys are released if the page sends nothing for this long."""
ABANDONED_S = 60.0
_STEP_TICKS = 2
_DEGREES_PER_TICK = 5

Key = Literal[
    "forward", "back", "left", "right", "turn_left", "turn_right", "look_up", "look_down",
    "jump", "sneak", "sprint", "attack", "use", "1", "2", "3", "4", "5", "6", "7", "8", "9",
]  # fmt: skip


class Keys(Message):
    held: frozenset[Key] | None
    """None says only that the page is still open."""


class Teleop:
    def __init__(self, bot: SkillBot) -> None:
        self._bot = bot
        self._held: frozenset[Key] = frozenset()
        self._tapped: set[Key] = set()
        self._heard_at = self._pressed_at = time.monotonic()
        self._released = False

    def press(self, keys: Keys) -> None:
        self._heard_at = time.monotonic()
        if keys.held is not None:
            self._held, self._pressed_at = keys.held, self._heard_at
            self._tapped |= keys.held

    def release(self) -> None:
        self._released = True

    async def run(self) -> None:
        """Follow the keys until released or abandoned, in real time even on a lockstep world."""
        from orchestrator.bots.raw_control import RawControl

        control = RawControl(connection := self._bot.body.bot)
        async with self._bot.setting_the_pace():
            await control.take_control(SensorOptions())
            while not self._released and self._bot.state.health > 0:
                started = time.monotonic()
                if started - self._heard_at > ABANDONED_S:
                    break
                quiet_s = started - self._pressed_at
                keys = self._tapped | (self._held if quiet_s < KEYS_HOLD_S else set())
                self._tapped = set()
                await control.step(
                    _STEP_TICKS, InputPlan(inputs=[_input(keys)], hold_ticks=_STEP_TICKS)
                )
                await self._bot.observe()
                if connection.world.setup.lockstep:
                    await asyncio.sleep(started + _STEP_TICKS / TICKS_PER_S - time.monotonic())
            # Taking control afresh drops the keys, and frees the body.
            await RawControl(connection).take_control(SensorOptions())


def _input(keys: set[Key]) -> Input:
    def axis(more: Key, less: Key) -> int:
        return (more in keys) - (less in keys)

    return Input(
        forward=axis("forward", "back"),
        strafe=axis("right", "left"),
        turn=_DEGREES_PER_TICK * axis("turn_right", "turn_left"),
        tilt=_DEGREES_PER_TICK * axis("look_down", "look_up"),
        jump="jump" in keys,
        sneak="sneak" in keys,
        sprint="sprint" in keys,
        attack="attack" in keys,
        use="use" in keys,
        hotbar=min((int(key) - 1 for key in keys if key.isdigit()), default=None),
    )
