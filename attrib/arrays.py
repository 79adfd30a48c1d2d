"""The array types, and the few steps on arrays that numpy lacks."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np

from attrib import limits
from attrib.errors import TooLargeError

Ints: TypeAlias = np.ndarray[Any, np.dtype[np.int64]]
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float64]]
Mask: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

NO_INTS: Ints = np.zeros(0, np.int64)

Sliced = TypeVar("Sliced", bound=Sequence[Any] | Array)

# With no more possible keys than this for each item, marking them in a table is quicker than sorting.
_DENSE = 8

# Until it has seen a large block freed, glibc returns memory to the system after each step, and fetching it
# again takes half of DER's time. This block is never touched, so it costs nothing.
np.empty(8 * 2**20, np.uint8)


class Groups:
    """Items that lie group after group, such as the speakers of each recording."""

    def __init__(self, bounds: list[int]) -> None:
        self.bounds, self.count = bounds, len(bounds) - 1

    @staticmethod
    def of_sizes(sizes: Iterable[int]) -> "Groups":
        return Groups([0, *accumulate(sizes)])

    @staticmethod
    def of_sorted(group: Ints, count: int) -> "Groups":
        return Groups(group.searchsorted(np.arange(count + 1)).tolist())

    @cached_property
    def firsts(self) -> Ints:
        return np.array(self.bounds[:-1], np.int64)

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = self.bounds[1:] - self.firsts
        return sizes

    @cached_property
    def group(self) -> Ints:
        """Each item's group."""
        return np.arange(self.count).repeat(self.sizes)

    @cached_property
    def place(self) -> Ints:
        """Each item's number within its group."""
        return np.arange(self.bounds[-1]) - self.firsts.repeat(self.sizes)

    def sums(self, values: Array) -> Array:
        """Along the last axis."""
        filled = self.sizes.nonzero()[0]
        found: Array = np.add.reduceat(values, self.firsts[filled], axis=-1)
        if len(filled) == self.count:
            return found
        sums = np.zeros((*values.shape[:-1], self.count), found.dtype)
        sums[..., filled] = found
        return sums

    def parts(self, items: Sliced) -> list[Sliced]:
        return [items[start:stop] for start, stop in pairwise(self.bounds)]  # type: ignore[misc]


def number_keys(keys: Ints, below: int | None = None) -> tuple[Ints, Ints]:
    """Number the distinct keys in rising order. Gives each item's number, and each number's first item."""
    if below is not None and below <= _DENSE * len(keys):
        first = np.full(below, -1)
        first[keys[::-1]] = np.arange(len(keys))[::-1]
        used = (first >= 0).nonzero()[0]
        numbers = np.empty(below, np.int64)
        numbers[used] = np.arange(len(used))
        return numbers[keys], first[used]
    order = keys.argsort()
    ordered, opens = keys[order], np.ones(len(keys), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    number = np.empty_like(order)
    number[order] = opens.cumsum() - 1
    return number, np.minimum.reduceat(order, opens.nonzero()[0])


def run_starts(values: Array) -> Ints:
    """Where each run of one value begins."""
    opens = np.ones(len(values), bool)
    opens[1:] = values[1:] != values[:-1]
    return opens.nonzero()[0]


def most_by(group: Ints, values: Array, groups: int) -> Array:
    """Each group's largest value, or 0."""
    most = np.zeros(groups, values.dtype)
    np.maximum.at(most, group, values)
    return most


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


def nearest(ordered: Ints, points: Ints) -> Ints:
    """For each point, the index of the closest value of a sorted, non-empty array."""
    halfway = ordered[:-1] + (ordered[1:] - ordered[:-1]) // 2
    return halfway.searchsorted(points)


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
    cell = group * width + choice
    if groups * width > _DENSE * len(cell):
        cell, _ = number_keys(cell)
    weight = np.bincount(cell, weights)[cell]
    leads = (weight == most_by(group, weight, groups)[group]).nonzero()[0]
    # Counted down from the width, so that the most is the lowest choice.
    lowest: Ints = width - most_by(group[leads], width - choice[leads], groups)
    lowest[lowest == width] = -1
    return lowest
