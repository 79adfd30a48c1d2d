"""The six classes of word, which separate the wrong word from the wrong person."""

import numpy as np

from attrib.arrays import Array, Ints, table
from attrib.matching.words.join import CLASSES, DUPLICATED, WordJoin
from attrib.metrics.counts import Counts

Matrix = dict[str, dict[str, float]]


class Attribution(Counts, frozen=True):
    correct: int
    wrong_speaker: int
    misrecognized: int
    missed: int
    duplicated: int
    added: int

    @property
    def reference_words(self) -> int:
        return self.correct + self.wrong_speaker + self.misrecognized + self.missed


def attribution_by(join: WordJoin, group: tuple[Ints, Ints], groups: int) -> list[Attribution]:
    """Classes by the reference word's group; a word with no partner goes by its own."""
    shape = groups, len(CLASSES)
    counts = table(group[0], join.reference_class, shape)
    counts[:, DUPLICATED:] = table(group[1], join.hypothesis_class, shape)[:, DUPLICATED:]
    return [Attribution(*row) for row in counts.tolist()]


def attribution(join: WordJoin) -> Attribution:
    together = np.zeros(len(join.reference_class), np.int64), np.zeros(len(join.hypothesis_class), np.int64)
    return attribution_by(join, together, 1)[0]


def named_matrix(cells: Array, rows: tuple[str, ...], columns: tuple[str, ...]) -> Matrix:
    """The cells that are not zero, by name."""
    matrix: Matrix = {}
    at = cells.nonzero()
    for row, column, value in zip(at[0].tolist(), at[1].tolist(), cells[at].tolist(), strict=True):
        matrix.setdefault(rows[row], {})[columns[column]] = float(value)
    return matrix
