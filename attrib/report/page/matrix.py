"""Labels against people, as the page's shaded tables."""

from msgspec import Struct

from attrib.metrics.attribution import Matrix
from attrib.metrics.scores import Scores

# The smaller rows and columns are summed, so that thousands of labels still make a readable table.
_MOST = 40
_REST = "(the others)"


class Shaded(Struct):
    people: list[str]
    labels: list[str]
    # A row for each label.
    amounts: list[list[float]]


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
    return Shaded([*people[:_MOST], _REST][: len(cells[0])], [*labels[:_MOST], _REST][: len(cells)], cells)
