"""One-to-one speaker mappings. A mapping gives each person's label, or -1."""

from collections import defaultdict
from collections.abc import Callable
from heapq import heapify, heappop, heappush

import lap
import numpy as np

from attrib.arrays import Array, Ints, most_by, table

# Gives an order of the people and one of the labels, which settle ties in place of their names.
Orders = Callable[[], tuple[Ints, Ints]]
# Up to this many cells, or past this many pairs a speaker, the compiled solver on a whole table is quicker.
_SMALL_TABLE, _FEW_PAIRS_EACH = 1_000_000, 50
# More rounds leave hardly fewer recordings for the solver.
_EVIDENT_ROUNDS = 3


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
    if gain.size > _SMALL_TABLE and np.count_nonzero(gain) <= _FEW_PAIRS_EACH * (people + labels):
        rows, columns = gain.nonzero()
        return _by_shortest_paths(rows, columns, gain[rows, columns], people)
    size = max(people, labels)
    square = np.zeros((size, size))
    # lapjv is silently wrong once costs pass 1e6.
    np.divide(gain, -top, out=square[:people, :labels])
    chosen: Ints = lap.lapjv(square, return_cost=False)[0][:people].astype(np.int64)
    chosen[square[np.arange(people), chosen] == 0] = -1
    return chosen


def best_mapping_of_pairs(
    person: Ints, label: Ints, gain: Array, shape: tuple[int, int], orders: Orders | None = None
) -> Ints:
    """`best_mapping` of the table with these cells, which is not made if it is nearly empty."""
    if shape[0] * shape[1] <= _SMALL_TABLE or len(gain) > _FEW_PAIRS_EACH * sum(shape):
        return best_mapping(table(person, label, shape, gain), orders)
    rows, columns = orders() if orders else map(np.arange, shape)
    row_of, column_of = inverse(rows, shape[0]), inverse(columns, shape[1])
    found = _by_shortest_paths(row_of[person], column_of[label], gain, shape[0])
    mapping: Ints = np.append(columns, -1)[found][row_of]
    return mapping


def evident_mapping(person: Ints, label: Ints, gain: Array, shape: tuple[int, int]) -> tuple[Ints, Ints]:
    """The pairs that every best mapping has, and the people who are still in doubt.

    A pair that gains more than its person's and its label's next best together is one: taking it beats
    whatever it displaces. Without those people and labels, more pairs may be evident.
    """
    mapping, taken = np.full(shape[0], -1), np.zeros(shape[1], bool)
    open_pairs = gain > 0
    for _ in range(_EVIDENT_ROUNDS):
        person, label, gain = person[open_pairs], label[open_pairs], gain[open_pairs]
        evident = gain > _best_rival(person, gain, shape[0]) + _best_rival(label, gain, shape[1])
        mapping[person[evident]], taken[label[evident]] = label[evident], True
        if not (open_pairs := (mapping[person] < 0) & ~taken[label]).any():
            break
    return mapping, person[open_pairs]


def _best_rival(group: Ints, gain: Array, groups: int) -> Array:
    """For each pair, the most that another of its group gains."""
    best = most_by(group, gain, groups)[group]
    leads = gain == best
    leads &= np.bincount(group, leads, groups)[group] == 1
    return np.where(leads, most_by(group, gain * ~leads, groups)[group], best)


def _by_shortest_paths(rows: Ints, columns: Ints, gains: Array, people: int) -> Ints:
    """The Hungarian method on lists of pairs. Column -1 - p is person p's way of staying unmapped."""
    costs: list[dict[int, float]] = [{-1 - person: 0} for person in range(people)]
    for row, column, gain in zip(rows.tolist(), columns.tolist(), gains.tolist(), strict=True):
        if gain > 0:
            costs[row][column] = -gain
    price: dict[int, float] = defaultdict(float)
    owner: dict[int, int] = {}
    chosen = [-1 - person for person in range(people)]
    for newcomer in range(people):
        # On a tie a free column comes first, which ends the search.
        queue = [(cost - price[at], at in owner, at, newcomer) for at, cost in costs[newcomer].items()]
        heapify(queue)
        reached: dict[int, tuple[float, int]] = {}
        nearest = {at: distance for distance, _, at, _ in queue}
        way_out = min(distance for distance, taken, _, _ in queue if not taken)
        while True:
            distance, taken, column, row = heappop(queue)
            if column in reached:
                continue
            reached[column] = distance, row
            if not taken:
                break
            row = owner[column]
            base = distance - costs[row][column] + price[column]
            for at, cost in costs[row].items():
                further = base + cost - price[at]
                if further < way_out and further < nearest.get(at, way_out):
                    nearest[at] = further
                    heappush(queue, (further, at in owner, at, row))
                    if at not in owner:
                        way_out = further
        for at, (nearer, _) in reached.items():
            price[at] += nearer - distance
        row = -1
        while row != newcomer:
            row = owner[column] = reached[column][1]
            chosen[row], column = column, chosen[row]
    return np.array(chosen, np.int64).clip(-1)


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
