"""Cheap limits on what each person and label can gain from being aligned, so that few pairs need to be.

Edit distance is n + m - gain. Each pair of words gains 1, and 1 more if they are equal.
"""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, check_table, expand, table
from attrib.spans import SECOND, lengths
from attrib.text.words import Words

# A longer period loosens the bounds, and a shorter one has each word counted in more of them.
_REACHES_IN_PERIOD = 3
# Up to this many cells a word, a table of every person, label and thing is quicker than lists.
_CELLS_A_WORD = 60
_SPEAKER_BITS = 16


class Bags(NamedTuple):
    """Numbered things, such as words, and who has each."""

    thing: Ints
    speaker: Ints


def words_in_common(reference: Words, hypothesis: Words, shape: tuple[int, int]) -> Ints:
    said, heard = Bags(reference.token, reference.speaker), Bags(hypothesis.token, hypothesis.speaker)
    return in_common(said, heard, shape, len(reference.lexicon.numbers))


def timed_gain_bounds(reference: Words, hypothesis: Words, shape: tuple[int, int], reach: Ints) -> Ints:
    """Period by period, the words that could pair and those that could match.

    A reference word counts in every period that it reaches.
    """
    if not len(reference) or not len(hypothesis):
        check_table(shape)
        return np.zeros(shape, np.int64)
    period = SECOND + _REACHES_IN_PERIOD * int(lengths(reach).mean())
    origin = min(reach[0].min(), hypothesis.middle.min())
    first, last = (reach - origin) // period
    word, reached = expand(first, last + 1)
    said = Bags(reached, reference.speaker[word])
    heard = Bags((hypothesis.middle - origin) // period, hypothesis.speaker)
    periods, spellings = int(max(last.max(), heard.thing.max())) + 1, len(reference.lexicon.numbers)
    return in_common(said, heard, shape, periods) + in_common(
        Bags(said.thing * spellings + reference.token[word], said.speaker),
        Bags(heard.thing * spellings + hypothesis.token, heard.speaker),
        shape,
        periods * spellings,
    )


def in_common(said: Bags, heard: Bags, shape: tuple[int, int], things: int) -> Ints:
    """The size of the intersection of each person's bag with each label's."""
    check_table(shape)
    if shape[0] * shape[1] * things <= _CELLS_A_WORD * len(said.thing):
        people = table(said.speaker, said.thing, (shape[0], things)).astype(np.int32)
        labels = table(heard.speaker, heard.thing, (shape[1], things)).astype(np.int32)
        common: Ints = np.minimum(people[:, None], labels).sum(axis=2, dtype=np.int32).astype(np.int64)
        return common
    (said, said_times), (heard, heard_times) = _tally(said), _tally(heard)
    mine, theirs = expand(heard.thing.searchsorted(said.thing), heard.thing.searchsorted(said.thing, "right"))
    shared = np.minimum(said_times[mine], heard_times[theirs])
    return table(said.speaker[mine], heard.speaker[theirs], shape, shared).astype(np.int64)


def _tally(bags: Bags) -> tuple[Bags, Ints]:
    """The distinct entries in order of the things, and how often each occurs."""
    keys = bags.thing << _SPEAKER_BITS | bags.speaker
    keys.sort()
    edge = np.ones(len(keys) + 1, bool)
    edge[1:-1] = keys[1:] != keys[:-1]
    bounds = edge.nonzero()[0]
    distinct = keys[bounds[:-1]]
    return Bags(distinct >> _SPEAKER_BITS, distinct & (1 << _SPEAKER_BITS) - 1), bounds[1:] - bounds[:-1]
