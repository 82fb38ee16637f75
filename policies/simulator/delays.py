"""What a live move takes beyond the travel model, as `python -m benchmarks.fit_sim` finds it."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

DELAYS_FILE = Path(__file__).with_name("delays.json")
FORMAT = 1


class Delays(NamedTuple):
    slowness: float
    """A leg's mean time, as a multiple of the travel model's."""
    spread: float
    """The standard deviation of the logarithm of that multiple."""
    start_s: float
    """Lost at the start of each leg."""
    about_turn_s: float
    """Lost in turning right round; a turn of θ loses (1 − cos θ) / 2 of it."""
    stuck_per_block: float
    stuck_s: float
    """Lost on the spot before a stuck move is given up."""


@cache
def as_measured() -> Delays:
    return Delays(**json.loads(DELAYS_FILE.read_text())["delays"])
