"""One-to-one speaker mappings. A mapping gives each person's label, or -1."""

from collections.abc import Callable

import lap
import numpy as np

from attrib.arrays import Array, Ints

# Gives an order of the people and one of the labels, which settle ties in place of their names.
Orders = Callable[[], tuple[Ints, Ints]]


def best_mapping(gain: Array, orders: Orders | None = None) -> Ints:
    """The mapping with most gain. A pair that gains nothing is left unmapped."""
    people, labels = gain.shape
    if not gain.size:
        return np.full(people, -1)
    favourite: Ints = gain.argmax(axis=1)
    most = gain[np.arange(people), favourite]
    best = most.tolist()
    distinct = min(best) > 0 and len(set(favourite.tolist())) == people
    if distinct and (orders is None or np.count_nonzero(most == gain.T) == people):
        return favourite
    if orders is not None:
        rows, columns = orders()
        ordered = gain.take(rows, axis=0).take(columns, axis=1).astype(np.float64)
        # First goes with first on a tie. Gains are whole numbers, and all the nudges add up to less than one.
        level = (ordered.diagonal() > 0).nonzero()[0]
        ordered[level, level] += 1 / (len(level) + 1)
        found = best_mapping(ordered)
        favourite[rows] = np.where(found < 0, -1, columns[found])
        return favourite
    if (top := max(best)) <= 0:
        return np.full(people, -1)
    if people > 2 * labels + 16:
        return inverse(best_mapping(gain.T), people)
    if labels > 2 * people + 16:
        # A person's label is always among their `people` best, so the rest need not enter the solver.
        useful = np.unique(np.argpartition(-gain, people, axis=1)[:, :people])
        if len(useful) < labels:
            return np.append(useful, -1)[best_mapping(gain[:, useful])]
    size = max(people, labels)
    square = np.zeros((size, size))
    # lapjv is silently wrong once costs pass 1e6.
    np.divide(gain, -top, out=square[:people, :labels])
    chosen: Ints = lap.lapjv(square, return_cost=False)[0][:people].astype(np.int64)
    chosen[square[np.arange(people), chosen] == 0] = -1
    return chosen


def best_mapping_within(
    bounds: Array, exact_gains: Callable[[Ints, Ints], Array], orders: Orders | None = None
) -> Ints:
    """The best mapping, given upper bounds on the gains and a costly way to make some of them exact.

    Once every chosen cell is exact no other mapping can do better, so most cells never need to be.
    """
    gain = bounds.copy()
    exact = gain <= 0
    rivals = 0
    while True:
        mapping = best_mapping(gain, orders)
        people = (mapping >= 0).nonzero()[0]
        people = people[~exact[people, mapping[people]]]
        if not len(people):
            return mapping
        wanted = np.zeros_like(exact)
        wanted[people, mapping[people]] = True
        if rivals > 1:
            # The bounds are proving loose: settle more cells a round, so that rounds stay few.
            labels = orders()[1] if orders else np.arange(gain.shape[1])
            ranked = np.where(exact[people], 1, -gain[people])[:, labels].argsort(axis=1, kind="stable")
            wanted[people[:, None], labels[ranked[:, :rivals]]] = True
        cells = (wanted & ~exact).nonzero()
        gain[cells], exact[cells] = exact_gains(*cells), True
        rivals = 2 * rivals or 1


def inverse(mapping: Ints, size: int) -> Ints:
    """The same pairs, looked up from the other side."""
    inverted = np.full(size + 1, -1)
    inverted[mapping] = np.arange(len(mapping))
    return inverted[:size]
