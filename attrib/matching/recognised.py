"""Which reference words the system recognised, under any speaker, judged by the text and not by the times.

A word must not stop counting because its time is far off, or the worst timestamps would improve a score.
"""

from functools import partial

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.joins import Joins
from attrib.matching.words.join import equal_to_partner, in_step
from attrib.spans import SECOND
from attrib.text.words import Words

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
    accept(by_speaker, _in_phrase(said, heard, by_speaker))
    if not free.any() or (partner >= 0).all():
        return partner
    # Ignoring speakers finds the words that went to another label.
    in_order = joins.plain_alignment.partner
    equal_in_order = equal_to_partner(said, heard, in_order)
    accept(in_order, _in_phrase(said, heard, in_order))
    lone = np.zeros(len(heard), bool)
    lone[by_speaker[equal]] = lone[in_order[equal_in_order]] = True
    # The text cannot say which "yeah" a lone one is, so the nearest in time is asked first.
    nearby = joins.word_join.partner
    accept(nearby, equal_to_partner(said, heard, nearby) & lone[nearby])
    accept(in_order, equal_in_order)
    accept(by_speaker, equal)
    mine, theirs = _out_of_order(said, heard, partner < 0, free)
    moved = np.full(len(said), -1)
    moved[mine] = theirs
    # Amid many other errors, a lone word that turns up far away is there by chance.
    believable = _in_phrase(said, heard, moved)
    believable[mine] |= abs(heard.middle[theirs] - said.middle[mine]) <= _NEARBY
    accept(moved, believable | (2 * len(mine) >= free.sum()))
    return partner


def _in_phrase(said: Words, heard: Words, partner: Ints) -> Mask:
    """Whether each pair is in a run of three or more equal ones, which is too long for chance."""
    linked, follower = in_step(said, heard, partner), said.follower
    first = (linked & linked[follower]).nonzero()[0]
    found = np.zeros(len(said), bool)
    found[first] = found[follower[first]] = found[follower[follower[first]]] = True
    return found


def _out_of_order(said: Words, heard: Words, unpaired: Mask, free: Mask) -> tuple[Ints, Ints]:
    """A wrong time reorders words. Pair those that the two sides have equally often."""
    count = partial(np.bincount, minlength=len(said.lexicon.numbers))
    level = (count(said.token) == count(heard.token)) & (
        count(said.token[unpaired]) == count(heard.token[free])
    )
    mine, theirs = (unpaired & level[said.token]).nonzero()[0], (free & level[heard.token]).nonzero()[0]
    return mine[said.token[mine].argsort(kind="stable")], theirs[heard.token[theirs].argsort(kind="stable")]
