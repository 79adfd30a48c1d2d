"""The word join: every word with its partner and its class."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, Mask, expand, table
from attrib.matching.assignment import best_mapping, inverse
from attrib.matching.words.alignment import Alignment
from attrib.spans import SECOND, STRIDE
from attrib.text.words import Words

CLASSES = ("correct", "wrong_speaker", "misrecognized", "missed", "duplicated", "added")
CORRECT, WRONG_SPEAKER, MISRECOGNIZED, MISSED, DUPLICATED, ADDED = range(6)

_WRONG_SPEAKER_REACH = 2 * SECOND
_SAME_MOMENT = SECOND
# Bounds the work when one word is repeated thousands of times within seconds.
_MOST_CANDIDATES = 32


class WordJoin(NamedTuple):
    partner: Ints
    mapping: Ints
    reference_class: Array
    hypothesis_class: Array


def equal_to_partner(reference: Words, hypothesis: Words, partner: Ints) -> Mask:
    if not len(hypothesis):
        return np.zeros(len(reference), bool)
    equal: Mask = (partner >= 0) & (hypothesis.token[partner] == reference.token)
    return equal


def join_timed(reference: Words, hypothesis: Words, alignment: Alignment) -> WordJoin:
    correct = equal_to_partner(reference, hypothesis, alignment.partner)
    heard_right = np.zeros(len(hypothesis), bool)
    heard_right[alignment.partner[correct]] = True
    said, heard = _under_another_name(reference, hypothesis, alignment.mapping, ~correct, ~heard_right)
    partner = alignment.partner.copy()
    broken = inverse(partner, len(hypothesis))[heard]
    partner[broken[broken >= 0]] = -1
    partner[said] = heard
    join = _classify(reference, hypothesis, partner, alignment.mapping)
    spare = (join.hypothesis_class == ADDED).nonzero()[0]
    right = heard_right.nonzero()[0]
    extra, original, _ = _equal_nearby(hypothesis, spare, hypothesis, right, _SAME_MOMENT)
    join.hypothesis_class[extra[hypothesis.speaker[extra] != hypothesis.speaker[original]]] = DUPLICATED
    return join


def join_untimed(reference: Words, hypothesis: Words, alignment: Alignment) -> WordJoin:
    return _classify(reference, hypothesis, *alignment)


def words_by_pair(reference: Words, hypothesis: Words, partner: Ints, shape: tuple[int, int]) -> Ints:
    """How many of each person's words went to each label."""
    paired = partner >= 0
    return table(reference.speaker[paired], hypothesis.speaker[partner[paired]], shape)


def with_best_mapping(
    reference: Words, hypothesis: Words, partner: Ints, shape: tuple[int, int]
) -> Alignment:
    return Alignment(partner, best_mapping(words_by_pair(reference, hypothesis, partner, shape)))


def _classify(reference: Words, hypothesis: Words, partner: Ints, mapping: Ints) -> WordJoin:
    said = (partner >= 0).nonzero()[0]
    heard = partner[said]
    mapped = mapping[reference.speaker[said]] == hypothesis.speaker[heard]
    equal = reference.token[said] == hypothesis.token[heard]
    reference_class = np.full(len(reference), MISSED, np.int8)
    hypothesis_class = np.full(len(hypothesis), ADDED, np.int8)
    paired_class = np.where(equal, np.where(mapped, CORRECT, WRONG_SPEAKER), MISRECOGNIZED)
    reference_class[said] = hypothesis_class[heard] = paired_class
    return WordJoin(partner, mapping, reference_class, hypothesis_class)


def _equal_nearby(a: Words, in_a: Ints, b: Words, in_b: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
    """Pairs of equal words whose midpoints are within reach, and how far apart they are."""
    wanted = a.token[in_a] * STRIDE + a.middle[in_a]
    keys = b.token[in_b] * STRIDE + b.middle[in_b]
    order = keys.argsort(kind="stable")
    keys = keys[order]
    at = keys.searchsorted(wanted)
    low = np.maximum(keys.searchsorted(wanted - reach), at - _MOST_CANDIDATES)
    high = np.minimum(keys.searchsorted(wanted + reach, "right"), at + _MOST_CANDIDATES)
    mine, theirs = expand(low, high)
    return in_a[mine], in_b[order[theirs]], abs(wanted[mine] - keys[theirs])


def _under_another_name(
    reference: Words, hypothesis: Words, mapping: Ints, said_wrong: Mask, heard_wrong: Mask
) -> tuple[list[int], list[int]]:
    """Pair equal words whose speakers are not mapped to each other, nearest first."""
    said, heard, apart = _equal_nearby(
        reference, said_wrong.nonzero()[0], hypothesis, heard_wrong.nonzero()[0], _WRONG_SPEAKER_REACH
    )
    order = apart.argsort(kind="stable")
    order = order[(mapping[reference.speaker[said]] != hypothesis.speaker[heard])[order]]
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for mine, theirs in zip(said[order].tolist(), heard[order].tolist(), strict=True):
        if mine not in pairs and theirs not in taken:
            pairs[mine] = theirs
            taken.add(theirs)
    return list(pairs), list(pairs.values())
