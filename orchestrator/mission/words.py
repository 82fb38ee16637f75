"""The values in an agent's commands."""

import math

from orchestrator.mission.document import WORLD_BLOCKS
from orchestrator.mission.errors import CommandError


def numbers(text: str, count: int) -> list[float]:
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) != count or not all(abs(value) <= WORLD_BLOCKS for value in values):
        raise CommandError("it takes a number" if count == 1 else f"it takes {count} numbers")
    return values


def share(text: str) -> float:
    """From −1 to 1."""
    return max(-1.0, min(1.0, numbers(text, 1)[0]))


def sign(text: str) -> int:
    value = numbers(text, 1)[0]
    return int(math.copysign(1, value)) if value else 0
