"""The paired sign-flip test (Fisher 1935), and the range of differences that it does not reject.

If two systems are alike, each recording's difference was as likely to have the other sign. Flipping a set of
recordings gives a total at least as large as the one seen exactly when that set's own sum is not positive.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Floats, Ints

LEVEL = 0.05
# With fewer, even winning them all is no rarer than the level.
FEWEST_UNITS = 6
_MOST_EXACT = 12
_SETS = 2**_MOST_EXACT
_SEED = 0
_ROUNDING = 1e-12
_UNITS_AT_ONCE = 512


class Outcome(NamedTuple):
    # Two-sided.
    p: float
    # The least and greatest total that the test would accept.
    bounds: tuple[float, float] | None


def sign_flip_test(differences: Floats, weights: Floats, forfeits: Ints) -> Outcome:
    """What a forfeited unit would have cost is unknown, so it loses by more than all others can make up."""
    tested = np.where(forfeits, forfeits * (abs(differences).sum() + 1), differences)
    return Outcome(_p_value(tested), _likely_range(differences, weights))


@lru_cache(maxsize=2)
def _flips(units: int, block: int) -> Array:
    """A row per set of units: all the sets, or a seeded sample. The first is empty."""
    if units <= _MOST_EXACT and not block:
        return (np.arange(2**units)[:, None] >> np.arange(units) & 1).astype(float)
    flips = np.random.default_rng((_SEED, block)).integers(2, size=(_SETS, units), dtype=np.int8)
    flips[0] = 0
    return flips.astype(float)


def _sums(values: Floats) -> Floats:
    blocks = (values[at : at + _UNITS_AT_ONCE] for at in range(0, len(values), _UNITS_AT_ONCE))
    sums: Floats = np.sum([_flips(len(each), block) @ each for block, each in enumerate(blocks)], axis=0)
    return sums


def _p_value(differences: Floats) -> float:
    sums = _sums(differences)
    return min(2 * float(min((sums <= _ROUNDING).mean(), (sums >= -_ROUNDING).mean())), 1.0)


def _likely_range(differences: Floats, weights: Floats) -> tuple[float, float] | None:
    """The totals that the test would accept, were each spread over the units by their weights."""
    sums, weight = _sums(np.column_stack((differences, weights)))[1:].T
    means = np.sort(np.where(weight > 0, sums / np.maximum(weight, _ROUNDING), np.copysign(np.inf, sums)))
    tail = int(LEVEL / 2 * (len(means) + 1)) - 1
    if tail < 0 or not np.isfinite(means[[tail, -1 - tail]]).all():
        return None
    return float(means[tail]), float(means[-1 - tail])


def independent_runs(differences: Floats, weights: Floats) -> Ints:
    """Where each run of consecutive units starts, once runs are long enough to be flipped on their own.

    One slip, such as two labels changing places, spoils many minutes in a row and must not count as many.
    So runs are doubled while neighbours lean the same way, down to the fewest that the test can use.
    """
    weighty = weights.nonzero()[0]
    surprise = differences - weights * differences.sum()
    runs = len(weighty)
    while True:
        starts: Ints = np.append(0, weighty[np.arange(1, runs) * len(weighty) // runs])
        lean = np.add.reduceat(surprise, starts)
        # Taking out the mean gives independent runs a correlation of -1 / runs.
        if runs == FEWEST_UNITS or lean[1:] @ lean[:-1] <= -(lean @ lean) / runs:
            return starts
        runs = max(runs // 2, FEWEST_UNITS)
