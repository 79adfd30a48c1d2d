"""The word join: every word with its partner and its class."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, Mask, expand, table
from attrib.matching.assignment import best_mapping, inverse
from attrib.matching.words.alignment import Alignment, speaking_orders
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


def marked(words: Ints | list[int], size: int) -> Mask:
    """Whether each of a side's words is among these. One more entry, for "no partner", is never marked."""
    among = np.zeros(size + 1, bool)
    among[words] = True
    among[-1] = False
    return among


def gain_of(reference: Words, hypothesis: Words, partner: Ints) -> int:
    """The words of both sides, less the errors."""
    return int(
        np.count_nonzero(partner >= 0) + np.count_nonzero(equal_to_partner(reference, hypothesis, partner))
    )


def in_step(reference: Words, hypothesis: Words, partner: Ints) -> Mask:
    """The matches that another follows, in both speakers' own order."""
    equal, follower = equal_to_partner(reference, hypothesis, partner), reference.follower
    if not len(hypothesis):
        return equal
    linked: Mask = (
        equal & equal[follower] & (follower >= 0) & (partner[follower] == hypothesis.follower[partner])
    )
    return linked


def amid_matches(reference: Words, hypothesis: Words, partner: Ints) -> Mask:
    """The matches whose speaker's words before and after them, if any, match their partner's too."""
    broken = ~in_step(reference, hypothesis, partner) & (reference.follower >= 0)
    amid = equal_to_partner(reference, hypothesis, partner) & ~broken
    amid[reference.follower[broken]] = False
    return amid


def gaps(a: Ints, b: Ints) -> Ints:
    """The time between each span and its counterpart, or 0 where they meet."""
    between: Ints = np.maximum(np.maximum(a[0], b[0]) - np.minimum(a[1], b[1]), 0)
    return between


def despite_estimates(reference: Words, hypothesis: Words, timed: Alignment, untimed: Ints) -> Alignment:
    """tcpWER's alignment, with the sure matches that it lost by guessing times inside long rows."""
    sure = amid_matches(reference, hypothesis, untimed).nonzero()[0]
    theirs = untimed[sure]
    sure = sure[
        (gaps(reference.row_times.take(sure, axis=1), hypothesis.row_times.take(theirs, axis=1)) == 0)
        & (timed.mapping[reference.speaker[sure]] == hypothesis.speaker[theirs])
    ]
    partner = np.where(marked(untimed[sure], len(hypothesis))[timed.partner], -1, timed.partner)
    partner[sure] = untimed[sure]
    return Alignment(partner, timed.mapping)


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
    timed = hypothesis.token, hypothesis.middle
    extra, original, _ = equal_nearby(timed, spare, timed, right, _SAME_MOMENT)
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
    shared = words_by_pair(reference, hypothesis, partner, shape)
    return Alignment(partner, best_mapping(shared, speaking_orders(reference, hypothesis, shape)))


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


def equal_nearby(
    a: tuple[Ints, Ints], in_a: Ints, b: tuple[Ints, Ints], in_b: Ints, reach: int
) -> tuple[Ints, Ints, Ints]:
    """Pairs of equal words whose midpoints are within reach, and how far apart they are.

    `a` and `b` are each tokens and midpoints.
    """
    wanted, keys = (token[at] * STRIDE + middle[at] for (token, middle), at in ((a, in_a), (b, in_b)))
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
    said, heard, apart = equal_nearby(
        (reference.token, reference.middle),
        said_wrong.nonzero()[0],
        (hypothesis.token, hypothesis.middle),
        heard_wrong.nonzero()[0],
        _WRONG_SPEAKER_REACH,
    )
    order = apart.argsort(kind="stable")
    order = order[(mapping[reference.speaker[said]] != hypothesis.speaker[heard])[order]]
    return first_come(said[order], heard[order])


def first_come(said: Ints, heard: Ints) -> tuple[list[int], list[int]]:
    """Of pairs in order of merit, those whose words no earlier pair has taken."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for mine, theirs in zip(said.tolist(), heard.tolist(), strict=True):
        if mine not in pairs and theirs not in taken:
            pairs[mine] = theirs
            taken.add(theirs)
    return list(pairs), list(pairs.values())
