"""From a seed to the Perlin octaves of the six noises, drawn in the game's order."""

import hashlib
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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


class Octaves(NamedTuple):
    """One row per octave. A noise is the weighted sum of the rows that name it."""

    noise: NDArray[np.int64]
    frequency: NDArray[np.float64]
    weight: NDArray[np.float64]
    origin: NDArray[np.float64]
    permutation: NDArray[np.uint8]


class _Xoroshiro:
    """xoroshiro128++."""

    def __init__(self, low: int, high: int) -> None:
        self._low, self._high = low, high

    def word(self) -> int:
        low, high = self._low, self._high
        total = (low + high) & _MASK
        high ^= low
        self._low = ((low << 49 | low >> 15) ^ high ^ high << 21) & _MASK
        self._high = (high << 28 | high >> 36) & _MASK
        return ((total << 17 | total >> 47) + low) & _MASK

    def double(self) -> float:
        return (self.word() >> 11) / 2**53

    def below(self, bound: int) -> int:
        """Lemire's method, which draws again to stay unbiased."""
        while True:
            product = (self.word() & 0xFFFFFFFF) * bound
            if product & 0xFFFFFFFF >= 2**32 % bound:
                return product >> 32

    def fork(self) -> tuple[int, int]:
        return self.word(), self.word()


def _child(fork: tuple[int, int], name: str) -> _Xoroshiro:
    low, high = struct.unpack(">QQ", hashlib.md5(name.encode(), usedforsecurity=False).digest())
    return _Xoroshiro(fork[0] ^ low, fork[1] ^ high)


def _split_mix(word: int) -> int:
    word &= _MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & _MASK
    return word ^ word >> 31


def _shuffled(random: _Xoroshiro) -> list[int]:
    order = list(range(256))
    for here in range(256):
        there = here + random.below(256 - here)
        order[here], order[there] = order[there], order[here]
    return order


def draw_octaves(seed: int) -> Octaves:
    state = seed ^ 0x6A09E667F3BCC909
    root = _Xoroshiro(_split_mix(state), _split_mix(state + 0x9E3779B97F4A7C15)).fork()
    rows = []
    for noise, (name, first, amplitudes) in enumerate(_NOISES):
        parent = _child(root, f"minecraft:{name}")
        used = [index for index, amplitude in enumerate(amplitudes) if amplitude]
        span, count = used[-1] - used[0] + 1, len(amplitudes)
        scale = 5 / 3 * span / (span + 1) / (2**count - 1)
        for stretch in (1, 337 / 331):
            stack = parent.fork()
            for index in used:
                random = _child(stack, f"octave_{first + index}")
                origin = [random.double() * 256 for _ in "xyz"]
                frequency = 2.0 ** (first + index) * stretch
                weight = amplitudes[index] * 2 ** (count - 1 - index) * scale
                rows.append((noise, frequency, weight, origin, bytearray(_shuffled(random))))
    return Octaves(*(np.array(column) for column in zip(*rows, strict=True)))
