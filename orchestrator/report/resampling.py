"""Intervals and p-values. The bots of one seed share a world, so seeds are what is resampled."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

Clusters = Collection[Sequence[float]]
"""The values of each seed."""
Floats = NDArray[np.float64]

_DRAWS_PER_BATCH = 1_000_000


def interval(clusters: Clusters) -> tuple[float, float] | None:
    """95%, for the mean: Student's t times the bootstrap's standard error.

    The bootstrap's own percentiles would cover the truth only about 84% of the time on five seeds.
    """
    if (seeds := len(clusters)) < 2:
        return None
    from scipy import stats

    def mean(sums: Floats, counts: Floats, axis: int) -> Floats:
        return np.asarray(sums.sum(axis) / counts.sum(axis))

    sums = np.array([math.fsum(values) for values in clusters])
    counts = np.array([float(len(values)) for values in clusters])
    error = stats.bootstrap(
        (sums, counts),
        mean,
        paired=True,
        vectorized=True,
        method="percentile",
        n_resamples=_resamples(seeds),
        batch=_DRAWS_PER_BATCH // seeds,
        rng=0,
    ).standard_error
    half = float(stats.t.ppf(0.975, seeds - 1) * error * math.sqrt(seeds / (seeds - 1)))
    middle = float(mean(sums, counts, 0))
    return middle - half, middle + half


def p_value(differences: Clusters) -> float | None:
    """Two-sided, from flipping the sign of each seed's differences. Exact up to 13 seeds."""
    if (seeds := len(differences)) < 2:
        return None
    from scipy import stats

    test = stats.permutation_test(
        (np.array([math.fsum(values) for values in differences]),),
        np.sum,
        permutation_type="samples",
        vectorized=True,
        n_resamples=_resamples(seeds),
        batch=_DRAWS_PER_BATCH // seeds,
        rng=0,
    )
    return float(test.pvalue)


def _resamples(seeds: int) -> int:
    return min(9_999, max(999, 1_000_000 // seeds))
