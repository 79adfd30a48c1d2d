"""The array types, and the few steps on arrays that numpy lacks."""

from typing import Any, TypeAlias

import numpy as np

from attrib import limits
from attrib.errors import TooLargeError

Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Mask: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

NO_INTS: Ints = np.zeros(0, np.int64)


def running_total(values: Array) -> Array:
    """Sums of the first 0, 1, ... n values."""
    total = np.zeros(len(values) + 1, np.float64 if values.dtype.kind == "f" else np.int64)
    values.cumsum(out=total[1:])
    return total


def expand(low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with low[i] <= j < high[i]."""
    count = np.maximum(high - low, 0)
    ends = count.cumsum()
    if len(ends) and ends[-1] > limits.SIMULTANEOUS_PAIRS:
        raise TooLargeError(
            f"more than {limits.SIMULTANEOUS_PAIRS:,} pairs of turns or words would have to be compared"
        )
    owner = np.arange(len(low)).repeat(count)
    return owner, np.arange(len(owner)) + (high - ends)[owner]


def nearest(ordered: Array, points: Array) -> Ints:
    """For each point, the index of the closest value of a sorted, non-empty array."""
    after = np.minimum(ordered.searchsorted(points), len(ordered) - 1)
    before = np.maximum(after - 1, 0)
    return np.where(points - ordered[before] <= ordered[after] - points, before, after)


def runs(positions: Ints, breaks: Mask) -> Ints:
    """The first and last of each run of positions; `breaks[i]` parts position i from the next."""
    if not len(positions):
        return np.zeros((2, 0), np.int64)
    cut = breaks.nonzero()[0]
    bounds = np.empty((2, len(cut) + 1), np.int64)
    bounds[0, 0], bounds[0, 1:] = 0, cut + 1
    bounds[1, :-1], bounds[1, -1] = cut, len(positions) - 1
    return positions[bounds]


def check_table(shape: tuple[int, int]) -> None:
    if shape[0] * shape[1] > limits.TABLE_CELLS:
        raise TooLargeError(
            f"a table of {shape[0]:,} by {shape[1]:,} would have more than {limits.TABLE_CELLS:,} cells"
        )


def table(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Array | None = None) -> Array:
    """Counts, or summed weights, by row and column."""
    check_table(shape)
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).reshape(shape)


def heaviest(group: Ints, choice: Ints, weights: Array, groups: int) -> Ints:
    """For each group, the choice with most weight (the lowest on a tie), or -1 if it has none."""
    width = int(choice.max(initial=0)) + 1
    cells, cell = np.unique(group * width + choice, return_inverse=True)
    cells = cells[np.lexsort((-cells, np.bincount(cell, weights, len(cells))))]
    best = np.full(groups, -1)
    # Of repeated indices the last is kept, and that is the heaviest.
    best[cells // width] = cells % width
    return best
