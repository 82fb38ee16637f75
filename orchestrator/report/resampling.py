"""Intervals and p-values. The bots of one seed share a world, so seeds are what is resampled.

The resampling is in numpy, since `scipy.stats` takes longer to import than a short run to play.
"""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence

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
    from scipy.special import stdtrit

    sums = np.array([math.fsum(values) for values in clusters])
    counts = np.array([len(values) for values in clusters])
    means = [sums[picks].sum(1) / counts[picks].sum(1) for picks in _draws(seeds, seeds)]
    error = np.concatenate(means).std(ddof=1) * math.sqrt(seeds / (seeds - 1))
    middle, half = float(sums.sum() / counts.sum()), float(stdtrit(seeds - 1, 0.975) * error)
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


def _draws(seeds: int, choices: int) -> Iterator[NDArray[np.int64]]:
    """One of the choices for each seed, in a row for each resample, and in batches of rows."""
    rng, rows, batch = np.random.default_rng(0), _resamples(seeds), _DRAWS_PER_BATCH // seeds or 1
    for first in range(0, rows, batch):
        yield rng.integers(choices, size=(min(batch, rows - first), seeds))


def _resamples(seeds: int) -> int:
    return min(9_999, max(999, 1_000_000 // seeds))
