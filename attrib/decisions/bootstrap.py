"""95% intervals for pooled rates, from a seeded bootstrap over recordings.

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
    """`counts` has a row per recording: a numerator and a denominator."""
    if np.count_nonzero(counts[:, 1]) < FEWEST_RECORDINGS:
        return None
    errors, whole = counts.T
    weights = np.vstack((np.ones(len(counts)), _draws(len(counts))))
    sums = weights @ np.column_stack((errors, whole, errors**2, errors * whole, whole**2))
    errors, whole, errors_squared, product, whole_squared = sums[sums[:, 1] > 0].T
    rate = errors / whole
    # The standard error of the rate's linear approximation, for every resample at once.
    error = np.sqrt(np.maximum(errors_squared - 2 * rate * product + rate**2 * whole_squared, 0)) / whole
    if error[0] < 1e-7:
        return 0.0
    # The floor keeps the interval finite when one recording holds all the variation.
    studentized = abs(rate[1:] - rate[0]) / np.maximum(error[1:], error[0] / 4)
    return round(float(np.sort(studentized)[int(0.95 * len(studentized))] * error[0]), 9)
