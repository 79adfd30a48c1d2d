"""Labels against people, as the page's shaded tables."""

from typing import NamedTuple

from attrib.metrics.attribution import Matrix
from attrib.metrics.scores import Scores

# The smaller rows and columns are summed, so that thousands of labels still make a readable table.
_MOST = 40
_REST = "(the others)"


class Shaded(NamedTuple):
    columns: list[str]
    # Per row: its name, and each cell's amount and share of the row.
    rows: list[tuple[str, list[tuple[float, float]]]]


def name_matrix(scores: Scores) -> Shaded | None:
    return _shaded(scores.time_matrix)


def word_matrix(scores: Scores) -> Shaded | None:
    by_label: Matrix = {}
    for person, row in (scores.word_matrix or {}).items():
        for label, words in row.items():
            by_label.setdefault(label, {})[person] = words
    return _shaded(by_label)


def _shaded(matrix: Matrix | None) -> Shaded | None:
    if not matrix:
        return None
    labels = sorted(matrix, key=lambda label: -sum(matrix[label].values()))
    # People in the order of their labels, which puts a good system on the diagonal.
    mains = [max(matrix[label], key=matrix[label].__getitem__) for label in labels]
    people = list(dict.fromkeys([*mains, *(person for label in labels for person in matrix[label])]))
    column = {person: min(at, _MOST) for at, person in enumerate(people)}
    cells = [[0.0] * min(len(people), _MOST + 1) for _ in labels[: _MOST + 1]]
    for at, label in enumerate(labels):
        for person, amount in matrix[label].items():
            cells[min(at, _MOST)][column[person]] += amount
    rows = [[(amount, amount / sum(row)) for amount in row] for row in cells]
    return Shaded(
        [*people[:_MOST], _REST][: len(cells[0])], list(zip([*labels[:_MOST], _REST], rows, strict=False))
    )
