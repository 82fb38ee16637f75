"""From a seed to the Perlin octaves of the six noises, drawn in the game's order."""

import hashlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from biome.kernels import inner, kernel

# Name, first octave and amplitudes: the five climate noises, then the one that shifts them.
_NOISES = (
    ("temperature", -10, (1.5, 0, 1, 0, 0, 0)),
    ("vegetation", -8, (1, 1, 0, 0, 0, 0)),
    ("continentalness", -9, (1, 1, 2, 2, 2, 1, 1, 1, 1)),
    ("erosion", -9, (1, 1, 0, 1, 1)),
    ("ridge", -7, (1, 2, 1, 0, 0, 0)),
    ("offset", -3, (1, 1, 1, 0)),
)
TEMPERATURE, HUMIDITY, CONTINENTALNESS, EROSION, WEIRDNESS, SHIFT = range(6)

_MASK = 2**64 - 1
_State = NDArray[np.uint64]


class Octaves(NamedTuple):
    """One row per octave. A noise is the weighted sum of the rows that name it."""

    noise: NDArray[np.int64]
    frequency: NDArray[np.float64]
    weight: NDArray[np.float64]
    origin: NDArray[np.float64]
    permutation: NDArray[np.uint8]


@inner
def _rotated(word: np.uint64, bits: int) -> np.uint64:
    return word << np.uint64(bits) | word >> np.uint64(64 - bits)


@kernel
def _draw(state: _State) -> np.uint64:
    """The next word of xoroshiro128++."""
    low, high = state[0], state[1]
    mixed = low ^ high
    state[0], state[1] = _rotated(low, 49) ^ mixed ^ mixed << np.uint64(21), _rotated(mixed, 28)
    return np.uint64(_rotated(low + high, 17) + low)


@kernel
def _shuffle(order: NDArray[np.uint8], state: _State) -> None:
    """Each place is drawn by Lemire's method, which draws again to stay unbiased."""
    here = 0
    while here < len(order):
        bound = len(order) - here
        product = (np.int64(_draw(state)) & 0xFFFFFFFF) * bound
        if product & 0xFFFFFFFF >= 2**32 % bound:
            there = here + (product >> 32)
            order[here], order[there] = order[there], order[here]
            here += 1


def _fork(state: _State) -> _State:
    return np.array([_draw(state), _draw(state)], np.uint64)


def _child(fork: _State, name: str) -> _State:
    digest = hashlib.md5(name.encode(), usedforsecurity=False).digest()
    return fork ^ np.frombuffer(digest, ">u8").astype(np.uint64)


def _split_mix(word: int) -> int:
    word &= _MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & _MASK
    return word ^ word >> 31


def draw_octaves(seed: int) -> Octaves:
    state = seed ^ 0x6A09E667F3BCC909
    root = _fork(np.array([_split_mix(state), _split_mix(state + 0x9E3779B97F4A7C15)], np.uint64))
    rows = []
    for noise, (name, first, amplitudes) in enumerate(_NOISES):
        parent = _child(root, f"minecraft:{name}")
        used = [index for index, amplitude in enumerate(amplitudes) if amplitude]
        span, count = used[-1] - used[0] + 1, len(amplitudes)
        scale = 5 / 3 * span / (span + 1) / (2**count - 1)
        for stretch in (1, 337 / 331):
            stack = _fork(parent)
            for index in used:
                random = _child(stack, f"octave_{first + index}")
                origin = [(int(_draw(random)) >> 11) / 2**53 * 256 for _ in "xyz"]
                _shuffle(order := np.arange(256, dtype=np.uint8), random)
                frequency = 2.0 ** (first + index) * stretch
                weight = amplitudes[index] * 2 ** (count - 1 - index) * scale
                rows.append((noise, frequency, weight, origin, order))
    return Octaves(*(np.array(column) for column in zip(*rows, strict=True)))
