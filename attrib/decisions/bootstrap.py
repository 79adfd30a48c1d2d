"""95% intervals for pooled rates, from a seeded bootstrap over recordings.

The interval is the symmetric bootstrap-t (Hall 1988). The plain percentile interval is too narrow
for a corpus of a few dozen recordings of unequal length.
"""

from functools import lru_cache

import numpy as np

from attrib.arrays import Floats
from attrib.metrics.measure import Figure
from attrib.result import Interval

SEED = 0
RESAMPLES = 2000
FEWEST_RECORDINGS = 6
# Few enough to stay in the processor's cache.
_RESAMPLES_AT_ONCE = 100


@lru_cache(maxsize=1)
def _draws(recordings: int) -> Floats:
    """How often each resample holds each recording. The first row is the corpus itself."""
    generator, draws = np.random.default_rng(SEED), np.ones((RESAMPLES + 1, recordings))
    offsets = np.arange(_RESAMPLES_AT_ONCE)[:, None] * recordings
    for batch in draws[1:].reshape(-1, _RESAMPLES_AT_ONCE * recordings):
        picks = generator.integers(recordings, size=(_RESAMPLES_AT_ONCE, recordings))
        batch[:] = np.bincount((picks + offsets).ravel(), minlength=len(batch))
    return draws


def half_width(counts: Floats) -> float | None:
    """`counts` has a row per recording: a numerator and a denominator."""
    if np.count_nonzero(counts[:, 1]) < FEWEST_RECORDINGS:
        return None
    errors, whole = counts.T
    sums = _draws(len(counts)) @ np.column_stack((errors, whole, errors**2, errors * whole, whole**2))
    errors, whole, errors_squared, product, whole_squared = sums[sums[:, 1] > 0].T
    rate = errors / whole
    # The standard error of the rate's linear approximation, for every resample at once.
    error = np.sqrt(np.maximum(errors_squared - 2 * rate * product + rate**2 * whole_squared, 0)) / whole
    if error[0] < 1e-7:
        return 0.0
    # The floor keeps the interval finite when one recording holds all the variation.
    studentized = abs(rate[1:] - rate[0]) / np.maximum(error[1:], error[0] / 4)
    return round(float(np.sort(studentized)[int(0.95 * len(studentized))] * error[0]), 9)


def around(rate: float, width: float, figure: Figure) -> Interval:
    """A share of what is right ends at 1, but errors can outnumber the reference."""
    return Interval(max(rate - width, 0.0), min(rate + width, 1.0 if figure.higher_is_better else np.inf))
