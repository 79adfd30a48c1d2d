"""95% intervals for pooled rates and their differences, from a seeded bootstrap over recordings.

The interval is the symmetric bootstrap-t (Hall 1988). The plain percentile interval is too narrow
for a corpus of a few dozen recordings of unequal length.
"""

from functools import lru_cache

import numpy as np

from attrib.arrays import Floats

SEED = 0
RESAMPLES = 2000
FEWEST_RECORDINGS = 6


@lru_cache(maxsize=1)
def _draws(recordings: int) -> Floats:
    """How often each resample holds each recording."""
    picks = np.random.default_rng(SEED).integers(recordings, size=(RESAMPLES, recordings))
    return np.array([np.bincount(row, minlength=recordings) for row in picks], float)


def half_width(counts: Floats) -> float | None:
    """`counts` has a row per recording: a numerator and a denominator, and a second pair for a difference."""
    size, columns = counts.shape
    if np.count_nonzero(counts[:, 1::2], axis=0).min() < FEWEST_RECORDINGS:
        return None
    weights = np.vstack((np.ones(size), _draws(size)))
    sums = weights @ counts
    weights, sums = (each[(sums[:, 1::2] > 0).all(axis=1)] for each in (weights, sums))
    sign = np.array([1.0, -1.0])[: columns // 2]
    rates = sums[:, 0::2] / sums[:, 1::2]
    estimate = rates @ sign
    # The variance of the estimate's linear approximation, for every resample at once.
    gradient = np.empty_like(sums)
    gradient[:, 0::2] = sign / sums[:, 1::2]
    gradient[:, 1::2] = -rates * gradient[:, 0::2]
    moments = (weights @ (counts[:, :, None] * counts[:, None, :]).reshape(size, -1)).reshape(
        -1, columns, columns
    )
    error = np.sqrt(np.maximum(np.einsum("bi,bij,bj->b", gradient, moments, gradient), 0))
    if error[0] < 1e-7:
        return 0.0
    # The floor keeps the interval finite when one recording holds all the variation.
    studentized = abs(estimate[1:] - estimate[0]) / np.maximum(error[1:], error[0] / 4)
    return round(float(np.sort(studentized)[int(0.95 * len(studentized))] * error[0]), 9)
