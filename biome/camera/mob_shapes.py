"""The boxes that an entity is drawn with, so that kinds of mob differ in shape as in colour."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

Part = tuple[float, float, float, float, float, float, float]
"""From and to, across, up and ahead, as shares of the entity's width and height. Then a shade."""


def _paired(*parts: Part) -> list[Part]:
    return [each for a, b, *rest in parts for each in ((a, b, *rest), (-b, -a, *rest))]  # type: ignore[misc]


def _upright(limb: float, *, reaching: bool = False) -> list[Part]:
    arm = (0.63, 0.75, -0.2, 1.1) if reaching else (0.38, 0.75, -limb / 2, limb / 2)
    return [
        (-0.4, 0.4, 0.75, 1, -0.4, 0.4, 1.15),
        (-0.4, 0.4, 0.38, 0.75, -0.2, 0.2, 0.85),
        *_paired(
            (0.38 - limb, 0.38, 0, 0.38, -limb / 2, limb / 2, 0.6), (0.4, 0.4 + limb, *arm, 1.05)
        ),
    ]


def _on_four_legs(belly: float, back: float) -> list[Part]:
    return [
        (-0.38, 0.38, belly, back, -0.6, 0.5, 1),
        (-0.27, 0.27, 0.58, 1, 0.5, 0.92, 0.8),
        *_paired(
            (0.12, 0.38, 0, belly, -0.58, -0.32, 0.65), (0.12, 0.38, 0, belly, 0.2, 0.46, 0.65)
        ),
    ]


_SHAPES: dict[str, list[Part]] = {
    "zombie|husk|drowned": _upright(0.36, reaching=True),
    "skeleton|stray|enderman": _upright(0.18),
    "player|villager|witch|pillager|piglin": _upright(0.36),
    "creeper": [
        (-0.42, 0.42, 0.7, 1, -0.42, 0.42, 1.1),
        (-0.4, 0.4, 0.22, 0.7, -0.2, 0.2, 0.9),
        *_paired((0.02, 0.42, 0, 0.22, 0.2, 0.6, 0.6), (0.02, 0.42, 0, 0.22, -0.6, -0.2, 0.6)),
    ],
    "spider": [
        (-0.22, 0.22, 0.3, 0.9, -0.6, 0.1, 1),
        (-0.18, 0.18, 0.3, 0.8, 0.1, 0.45, 1.5),
        *_paired(*((0.22, 0.65, 0, 0.45, at, at + 0.08, 0.7) for at in (-0.4, -0.2, 0, 0.2))),
    ],
    "chicken|parrot": [
        (-0.45, 0.45, 0.35, 0.75, -0.6, 0.4, 1),
        (-0.25, 0.25, 0.7, 1.2, 0.25, 0.75, 0.9),
        *_paired((0.12, 0.26, 0, 0.35, -0.1, 0.1, 0.55)),
    ],
    "^pig$|rabbit|wolf|fox": _on_four_legs(0.35, 0.9),
    "cow|mooshroom|sheep|goat|horse|donkey|llama": _on_four_legs(0.48, 0.9),
}
_BOX: list[Part] = [(-0.5, 0.5, 0, 1, -0.5, 0.5, 1)]


@cache
def mob_shape(name: str, quarter_turns: int) -> NDArray[np.float64]:
    """Rows of a low (x, y, z), a high one and a shade, for a yaw of 90° times `quarter_turns`."""
    parts = next((shape for names, shape in _SHAPES.items() if re.search(names, name)), _BOX)
    rows = np.array(parts, float)
    x, y, z = rows[:, 0:2], rows[:, 2:4], rows[:, 4:6]
    for _ in range(quarter_turns):
        x, z = -z, x
    low, high = np.sort([x, y, z]).transpose(2, 1, 0)
    return np.hstack([low, high, rows[:, 6:]])
