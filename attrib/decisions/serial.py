"""A test of the total of differences in a row, where neighbours lean the same way (Müller and Watson 2022).

One slip, such as two labels changing places, spoils many minutes on end and must not count as many. So the
total is held against only the slowest waves in the differences, which show how far such spells move it. A
meeting is too short to tell how long its spells are, so the ratio is judged as if they were long.
"""

from functools import lru_cache

import numpy as np

from attrib.arrays import Floats
from attrib.decisions.sign_flip import LEVEL, Outcome

# More waves would find a steady gap less often, and fewer would give too rough a standard error.
_WAVES = 6
# Between neighbouring minutes, when spells last five minutes on average.
_CORRELATION = 0.8
# Units further apart than this are as good as independent.
_REACH = 60
_SEED = 0
# One short of a round number, since the ratio that was seen counts as a draw.
_DRAWS = 19_999
_LEAST_ERROR = 1e-12


def serial_test(differences: Floats, weights: Floats) -> Outcome:
    """The weights sum to 1."""
    total, by_chance = float(differences.sum()), _chance_ratios(len(differences))
    swings = _waves(len(differences)) @ (differences - weights * total)
    error = max(float(np.sqrt(np.mean(swings**2))), _LEAST_ERROR)
    p = (1 + int((by_chance >= abs(total) / error).sum())) / (1 + _DRAWS)
    width = error * float(by_chance[-round(LEVEL * (1 + _DRAWS))])
    return Outcome(p, (total - width, total + width))


def _waves(units: int) -> Floats:
    """A row for each cosine, of half a period, a whole one, and so on."""
    halves = np.arange(1, min(_WAVES + 1, units))
    waves: Floats = np.sqrt(2) * np.cos(np.pi * np.outer(halves, np.arange(units) + 0.5) / units)
    return waves


@lru_cache(maxsize=4)
def _chance_ratios(units: int) -> Floats:
    """Totals over their standard errors, in order, for two systems that are alike but for their spells."""
    sums = np.vstack((np.ones(units), _waves(units)))
    fading = _CORRELATION ** abs(np.arange(-_REACH, _REACH + 1))
    covariance = sums @ np.array([np.convolve(row, fading)[_REACH:-_REACH] for row in sums]).T
    draws = np.linalg.cholesky(covariance) @ np.random.default_rng(_SEED).standard_normal((len(sums), _DRAWS))
    return np.sort(abs(draws[0]) / np.sqrt(np.mean(draws[1:] ** 2, axis=0)))
