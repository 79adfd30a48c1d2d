"""The six classes of word, which separate the wrong word from the wrong person."""

import numpy as np

from attrib.arrays import Array, Ints, table
from attrib.matching.joins import Joins
from attrib.matching.words.join import CLASSES, DUPLICATED, WordJoin, words_by_pair
from attrib.metrics.counts import Counts
from attrib.metrics.measure import Field, Measure, Needs
from attrib.sides import Sides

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


def attribution_by(join: WordJoin, group: Sides[Ints], groups: int) -> list[Attribution]:
    """Classes by the reference word's group; a word with no partner goes by its own."""
    shape = groups, len(CLASSES)
    counts = table(group.reference, join.reference_class, shape)
    counts[:, DUPLICATED:] = table(group.hypothesis, join.hypothesis_class, shape)[:, DUPLICATED:]
    return [Attribution(*row) for row in counts.tolist()]


def attribution(joins: Joins) -> Attribution:
    return attribution_by(joins.word_join, joins.words.map(lambda side: np.zeros(len(side), np.int64)), 1)[0]


def word_matrix(joins: Joins) -> Matrix:
    return named_matrix(words_by_pair(*joins.words, joins.word_join.partner, joins.shape), *joins.speakers)


def named_matrix(cells: Array, rows: tuple[str, ...], columns: tuple[str, ...]) -> Matrix:
    """The cells that are not zero, by name."""
    matrix: Matrix = {}
    at = cells.nonzero()
    for row, column, value in zip(at[0].tolist(), at[1].tolist(), cells[at].tolist(), strict=True):
        matrix.setdefault(rows[row], {})[columns[column]] = float(value)
    return matrix


ATTRIBUTION = Measure(
    "attribution", Needs.WORDS, {"attribution": Field(attribution), "word_matrix": Field(word_matrix, None)}
)
