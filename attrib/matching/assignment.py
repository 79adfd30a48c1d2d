"""One-to-one speaker mappings. A mapping gives each person's label, or -1."""

from collections.abc import Callable

import lap
import numpy as np

from attrib.arrays import Array, Ints


def best_mapping(gain: Array) -> Ints:
    """The mapping with most gain. A pair that gains nothing is left unmapped."""
    people, labels = gain.shape
    if not gain.size:
        return np.full(people, -1)
    favourite: Ints = gain.argmax(axis=1)
    best = gain[np.arange(people), favourite].tolist()
    if min(best) > 0 and len(set(favourite.tolist())) == people:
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


def best_mapping_in_order(gain: Array, orders: tuple[Ints, Ints]) -> Ints:
    """The best mapping, with ties settled by an order of the people and of the labels and not by name."""
    people, labels = orders
    mapping = np.empty(len(people), np.int64)
    mapping[people] = np.append(labels, -1)[best_mapping(gain[people][:, labels])]
    return mapping


def best_mapping_within(
    bounds: Array, exact_gains: Callable[[Ints, Ints], Array], orders: tuple[Ints, Ints] | None = None
) -> Ints:
    """The best mapping, given upper bounds on the gains and a costly way to make some of them exact.

    Once every chosen cell is exact no other mapping can do better, so most cells never need to be.
    """
    orders = orders or (np.arange(bounds.shape[0]), np.arange(bounds.shape[1]))
    gain = bounds.copy()
    exact = gain <= 0
    rivals = 0
    while True:
        mapping = best_mapping_in_order(gain, orders)
        people = (mapping >= 0).nonzero()[0]
        people = people[~exact[people, mapping[people]]]
        if not len(people):
            return mapping
        wanted = np.zeros_like(exact)
        wanted[people, mapping[people]] = True
        if rivals > 1:
            # The bounds are proving loose: settle more cells a round, so that rounds stay few.
            labels = orders[1]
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
