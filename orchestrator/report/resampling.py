"""Intervals and p-values. The bots of one seed share a world, so seeds are what is resampled.

In numpy alone, since importing `scipy.stats` takes longer than a short run does to play.
"""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Clusters = Collection[Sequence[float]]
"""The values of each seed."""

_DRAWS_PER_BATCH = 1_000_000


def interval(clusters: Clusters) -> tuple[float, float] | None:
    """95%, for the mean: Student's t times the bootstrap's standard error.

    The bootstrap's own percentiles would cover the truth only about 84% of the time on five seeds.
    """
    if (seeds := len(clusters)) < 2:
        return None
    sums = np.array([math.fsum(values) for values in clusters])
    counts = np.array([len(values) for values in clusters])
    means = [sums[picks].sum(1) / counts[picks].sum(1) for picks in _draws(seeds, seeds)]
    error = np.concatenate(means).std(ddof=1) * math.sqrt(seeds / (seeds - 1))
    middle, half = float(sums.sum() / counts.sum()), float(student_t_975(seeds - 1) * error)
    return middle - half, middle + half


def p_value(differences: Clusters) -> float | None:
    """Two-sided, from flipping the sign of each seed's differences. Exact up to 13 seeds."""
    if (seeds := len(differences)) < 2:
        return None
    sums = np.array([math.fsum(values) for values in differences])
    flips: Iterable[NDArray[np.int64]]
    if 2**seeds <= _resamples(seeds):
        flips = [np.arange(2**seeds)[:, None] >> np.arange(seeds) & 1]
    else:
        flips = itertools.chain([np.zeros((1, seeds), np.int64)], _draws(seeds, 2))
    totals = np.concatenate([(1 - 2 * batch) @ sums for batch in flips])
    return float(np.mean(np.abs(totals) >= abs(totals[0])))  # The first flips nothing.


@cache
def student_t_975(freedom: int) -> float:
    """The 97.5th percentile, by integrating the density. It is 12.71 at the most."""
    t, step = np.linspace(0, 13, 26_001, retstep=True)
    peak = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    density = peak / math.sqrt(freedom * math.pi) * (1 + t**2 / freedom) ** (-(freedom + 1) / 2)
    area = (np.cumsum(density) - (density + density[0]) / 2) * step
    return float(np.interp(0.475, area, t))


def _draws(seeds: int, choices: int) -> Iterator[NDArray[np.int64]]:
    """One of the choices for each seed, in a row for each resample, and in batches of rows."""
    rng, rows, batch = np.random.default_rng(0), _resamples(seeds), _DRAWS_PER_BATCH // seeds or 1
    for first in range(0, rows, batch):
        yield rng.integers(choices, size=(min(batch, rows - first), seeds))


def _resamples(seeds: int) -> int:
    return min(9_999, max(999, 1_000_000 // seeds))
