"""Which reference words the system recognised, under any speaker, judged by the text and not by the times.

A word must not stop counting because its time is far off, or the worst timestamps would improve a score.
"""

import numpy as np

from attrib.arrays import Ints, Mask, running_total
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.words.join import equal_to_partner
from attrib.spans import SECOND
from attrib.text.words import Words

_SHORTEST_PHRASE = 3
_NEARBY = 30 * SECOND


def recognised_as(joins: Joins) -> Ints:
    """Per reference word, the hypothesis word that is it, or -1."""
    said, heard = joins.words
    partner, free = np.full(len(said), -1), np.ones(len(heard), bool)

    def accept(offered: Ints, wanted: Mask) -> None:
        mine = (wanted & (partner < 0) & (offered >= 0)).nonzero()[0]
        mine = mine[free[offered[mine]]]
        partner[mine], free[offered[mine]] = offered[mine], False

    by_speaker = joins.stream_alignment.partner
    equal = equal_to_partner(said, heard, by_speaker)
    accept(by_speaker, _in_phrase(by_speaker, equal, said, heard))
    if not free.any() or (partner >= 0).all():
        return partner
    # Ignoring speakers finds the words that went to another label.
    in_order = joins.plain_alignment.partner
    equal_in_order = equal_to_partner(said, heard, in_order)
    accept(in_order, _in_phrase(in_order, equal_in_order, said, heard))
    lone = np.zeros(len(heard), bool)
    lone[by_speaker[equal]] = lone[in_order[equal_in_order]] = True
    # The text cannot say which "yeah" a lone one is, so the nearest in time is asked first.
    nearby = joins.word_join.partner
    accept(nearby, equal_to_partner(said, heard, nearby) & lone[nearby])
    accept(in_order, equal_in_order)
    accept(by_speaker, equal)
    mine, theirs = _out_of_order(said.token, heard.token, partner < 0, free)
    moved = np.full(len(said), -1)
    moved[mine] = theirs
    # Amid many other errors, a lone word that turns up far away is there by chance.
    believable = _in_phrase(moved, moved >= 0, said, heard)
    believable[mine] |= abs(heard.middle[theirs] - said.middle[mine]) <= _NEARBY
    accept(moved, believable | (2 * len(mine) >= free.sum()))
    return partner


def _in_phrase(partner: Ints, equal: Mask, said: Words, heard: Words) -> Mask:
    """Whether each pair is in a run of equal ones, in both speakers' own order, too long for chance."""
    order = said.streams
    place = np.append(inverse(heard.streams, len(heard)), -1)[partner[order]]
    linked = equal[order[1:]] & equal[order[:-1]] & (place[1:] - place[:-1] == 1)
    speakers = np.array((said.speaker, np.append(heard.speaker, -1)[partner]))[:, order]
    linked &= (speakers[:, 1:] == speakers[:, :-1]).all(axis=0)
    run = running_total(~linked)[: len(order)]
    found = np.zeros(len(order), bool)
    found[order] = np.bincount(run)[run] >= _SHORTEST_PHRASE
    return found


def _out_of_order(said: Ints, heard: Ints, unpaired: Mask, free: Mask) -> tuple[Ints, Ints]:
    """A wrong time reorders words. Pair those that the two sides have equally often."""
    mine, theirs = unpaired.nonzero()[0], free.nonzero()[0]

    def equally_often(tokens: Ints) -> Mask:
        pools = (said, heard), (said[mine], heard[theirs])
        equal: Mask = np.all([_count(a, tokens) == _count(b, tokens) for a, b in pools], axis=0)
        return equal

    left = mine[equally_often(said[mine])], theirs[equally_often(heard[theirs])]
    return left[0][said[left[0]].argsort(kind="stable")], left[1][heard[left[1]].argsort(kind="stable")]


def _count(pool: Ints, tokens: Ints) -> Ints:
    ordered = np.sort(pool)
    count: Ints = ordered.searchsorted(tokens, "right") - ordered.searchsorted(tokens)
    return count
