"""WER, CER, cpWER and tcpWER (von Neumann and others, MeetEval), and WDER (El Shafey and others)."""

from itertools import pairwise

import numpy as np

from attrib.arrays import Ints, Mask, heaviest, runs, table
from attrib.matching.assignment import inverse
from attrib.matching.words.alignment import Alignment
from attrib.matching.words.edits import edit_distance
from attrib.matching.words.join import equal_to_partner, gain_of
from attrib.matching.words.whoever import Ordered
from attrib.metrics.counts import Rate, derive, ratio
from attrib.metrics.measure import Figure, Needs, headline
from attrib.sides import Sides
from attrib.text.basic import join_words
from attrib.text.words import Words

_MOST_WORDS_UNCUT = 25_000
_WORDS_IN_PIECE = 4000
_SHORTEST_RUN = 12


class WordErrors(Rate, frozen=True):
    length: int
    substitutions: int
    deletions: int
    insertions: int
    errors: int = 0
    rate: float | None = None

    def __post_init__(self) -> None:
        derive(self, "errors", self.substitutions + self.deletions + self.insertions)
        derive(self, "rate", ratio(*self.fraction))

    @property
    def fraction(self) -> tuple[float, float]:
        return self.errors, self.length


class ErrorRate(Rate, frozen=True):
    errors: int
    length: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.errors, self.length


def word_errors_by(words: Sides[Words], partner: Ints, group: Sides[Ints], groups: int) -> list[WordErrors]:
    """Errors by the reference word's group; an inserted word goes by its own."""
    fate = (partner >= 0).astype(np.int64) + equal_to_partner(*words, partner)
    inserted = np.ones(len(words.hypothesis) + 1, bool)
    inserted[partner] = False
    insertions = np.bincount(group.hypothesis[inserted[:-1]], minlength=groups).tolist()
    return [
        WordErrors(deleted + substituted + correct, substituted, deleted, extra)
        for (deleted, substituted, correct), extra in zip(
            table(group.reference, fate, (groups, 3)).tolist(), insertions, strict=True
        )
    ]


def word_errors(words: Sides[Words], alignment: Alignment) -> WordErrors:
    paired = int(np.count_nonzero(alignment.partner >= 0))
    correct = int(np.count_nonzero(equal_to_partner(*words, alignment.partner)))
    return _errors(words, paired, correct)


def _errors(words: Sides[Words], paired: int, correct: int) -> WordErrors:
    said, heard = words.map(len)
    return WordErrors(said, paired - correct, said - paired, heard - paired)


def cer(words: Sides[Words], aligned: Ordered) -> ErrorRate:
    spellings = words.reference.lexicon.array()
    said, heard = (
        spellings[words.reference.token].tolist(),
        spellings[words.hypothesis.token[aligned.order]].tolist(),
    )
    equal = equal_to_partner(*words, aligned.partner)
    partner = np.append(inverse(aligned.order, len(heard)), -1)[aligned.partner]
    # Characters fare no worse than words as a rule, so this band seldom needs widening.
    band = ratio(len(said) + len(heard) - gain_of(*words, aligned.partner), len(said)) or 0
    errors = 0
    for (start, other_start), (stop, other_stop) in pairwise(_cuts(words, partner, equal)):
        a, b = join_words(said[start:stop]), join_words(heard[other_start:other_stop])
        errors += edit_distance(a, b, int(len(a) * band))
    return ErrorRate(errors, len(join_words(said)))


def _cuts(words: Sides[Words], partner: Ints, equal: Mask) -> list[tuple[int, int]]:
    """The work grows with the square of the length, so hours of text are cut amid long correct runs."""
    cuts = [(0, 0)]
    if len(partner) > _MOST_WORDS_UNCUT:
        right = equal.nonzero()[0]
        first, last = runs(right, (np.diff(right) > 1) | (np.diff(partner[right]) > 1))
        long = last - first >= _SHORTEST_RUN
        middle, size = (first + last)[long] // 2, (last - first)[long]
        best = heaviest(middle // _WORDS_IN_PIECE, middle, size, len(partner) // _WORDS_IN_PIECE + 1)
        cuts += [(at, int(partner[at])) for at in best[best >= 0].tolist()]
    return [*cuts, (len(words.reference), len(words.hypothesis))]


def wder(words: Sides[Words], alignment: Alignment) -> ErrorRate:
    paired = alignment.partner >= 0
    wrong = (
        alignment.mapping[words.reference.speaker[paired]]
        != words.hypothesis.speaker[alignment.partner[paired]]
    )
    return ErrorRate(int(wrong.sum()), len(wrong))


TCPWER = headline(
    Figure("tcpwer", "Words wrong by speaker and time (tcpWER)", "tcpWER", "word"),
    Needs.WORD_TIMES,
    lambda joins: word_errors(joins.words, joins.timed_alignment),
)
CPWER = headline(
    Figure("cpwer", "Words wrong by speaker (cpWER)", "cpWER", "word"),
    Needs.WORDS,
    lambda joins: _errors(joins.words, *joins.stream_edits.paired_and_equal()),
)
WER = headline(
    Figure("wer", "Words wrong, whoever spoke (WER)", "WER", "word", since=2),
    Needs.WORDS,
    lambda joins: word_errors(joins.words, joins.plain_alignment),
)
WDER = headline(
    Figure(
        "wder",
        "Words under the wrong speaker (WDER)",
        "WDER",
        "word",
        by_recording=False,
        of_matches=True,
        since=2,
    ),
    Needs.WORDS,
    lambda joins: wder(joins.words, joins.plain_alignment),
)
CER = headline(
    Figure("cer", "Characters wrong (CER)", "CER", "character", by_recording=False, since=2),
    Needs.WORDS,
    lambda joins: cer(joins.words, joins.whoever_spoke),
)
