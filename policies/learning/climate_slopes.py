"""Guesses which way leads to novel biomes, from the slopes of the climate that a bot has seen.

Biomes lie on smooth fields of temperature, humidity, continentalness and erosion, and each biome
stands for a range of them. So a plane through the biomes in sight tells how each field goes on.
It uses the game's table of climates, which is the same for every seed.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from biome.atlas import CELL_BLOCKS
from biome.climate_boxes import load_boxes
from biome.names import CAVES, NAMES

FEATURES = ("to_temperature", "to_humidity", "to_inland", "to_erosion", "promise")
_FIELDS = 4
_STRIDE_CELLS = 4
_AHEAD_BLOCKS = 400
_RIDGE = 0.03
_NOISE_SD = 0.4
"""About how widely each field varies over a world."""
_DOUBT = 0.15
"""About how far off a guess is."""

Doubles = NDArray[np.float64]


def climate_features(biomes: NDArray[np.uint8], visited: frozenset[int], ways: Doubles) -> Doubles:
    """A row of `FEATURES` for each unit (x, z) way from the middle of a square of biomes."""
    means, variances, shares = _biome_climates()
    sample = biomes[::_STRIDE_CELLS, ::_STRIDE_CELLS]
    rows, columns = np.nonzero(sample < len(NAMES))
    if not len(rows):
        return np.zeros((len(ways), len(FEATURES)))
    seen, scale = sample[rows, columns], _STRIDE_CELLS * CELL_BLOCKS / _AHEAD_BLOCKS
    places = np.column_stack((columns, rows)) * scale - len(sample) // 2 * scale
    weights = 1 / (variances[seen] + _DOUBT**2)
    weights /= weights.sum(axis=0)
    centres, levels = np.einsum("nf,na->fa", weights, places), (weights * means[seen]).sum(axis=0)
    offsets = places[:, None] - centres
    spread = np.einsum("nf,nfa,nfb->fab", weights, offsets, offsets) + _RIDGE * np.eye(2)
    trend = np.einsum("nf,nfa->fa", weights * (means[seen] - levels), offsets)
    slopes = np.linalg.solve(spread, trend[..., None])[..., 0]
    here, change = levels - (slopes * centres).sum(axis=1), np.einsum("wa,fa->wf", ways, slopes)

    wanted = np.sqrt(shares)
    wanted[list(visited)] = 0
    wanted /= wanted.sum() or 1
    toward = 10 * change * (np.einsum("b,bf->f", wanted, means) - here)
    guesses = np.vstack((here, here + change))[:, None]
    fits = np.exp(-((guesses - means) ** 2 / (variances + _DOUBT**2)).sum(axis=2) / 2)
    promise = np.einsum("wb,b->w", fits, wanted)
    return np.column_stack((toward.clip(-2, 2), 10 * (promise[1:] - promise[0])))


@cache
def _biome_climates() -> tuple[Doubles, Doubles, Doubles]:
    """By biome, the mean and the variance of each field, and roughly its share of a world."""
    boxes = load_boxes()
    low, high = np.clip(boxes.bounds[:5].transpose(1, 2, 0) / 10_000, -1, 1)
    middles, widths = (low + high) / 2, high - low
    chances = (widths * np.exp(-((middles / _NOISE_SD) ** 2) / 2)).prod(axis=1)
    chances[np.isin(boxes.biomes, list(CAVES))] = 0
    totals = np.bincount(boxes.biomes, chances, len(NAMES))

    def by_biome(values: Doubles) -> Doubles:
        sums = [
            np.bincount(boxes.biomes, chances * field, len(NAMES)) for field in values.T[:_FIELDS]
        ]
        return np.column_stack(sums) / np.maximum(totals, 1e-30)[:, None]

    means = by_biome(middles)
    return means, by_biome(middles**2 + widths**2 / 12) - means**2, totals / totals.sum()
