"""Checks of what a caller gives, with messages that name the argument."""

import math
import re
from numbers import Integral

import numpy as np


def whole(name: str, given: object, least: int, most: int) -> int:
    if isinstance(given, Integral) and not isinstance(given, bool) and least <= int(given) <= most:
        return int(given)
    raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {given!r:.60}")


def numbers(name: str, given: object, shape: tuple[int, ...]) -> list[float]:
    """The finite numbers in an array, a list or a tensor of this shape."""
    wanted = f"{name} must be {f'numbers of shape {shape}' if shape else 'one number'}"
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{wanted}: {error}") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{wanted}, not {repr(given)[:60]}")
    if array.shape != shape and (shape or array.shape != (1,)):
        raise ValueError(f"{wanted}, not of shape {array.shape}")
    values = [float(value) for value in array.ravel().tolist()]
    if not all(map(math.isfinite, values)):
        raise ValueError(f"{name} must be finite, not {values}")
    return values


def item_name(given: object) -> str:
    """The game's name for an item. It cannot change the meaning of a command."""
    name = given.strip().lower().removeprefix("minecraft:") if isinstance(given, str) else ""
    if not re.fullmatch(r"[a-z0-9_]{1,64}", name):
        raise ValueError(f"an item has a name such as 'oak_log', not {given!r:.60}")
    return name
