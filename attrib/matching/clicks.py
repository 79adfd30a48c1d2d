"""A click: a user chooses an item of the reference, and the player starts where the system's file says."""

from typing import Literal, NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Array, Ints, Mask, nearest
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, kept
from attrib.matching.recognised import recognised_as
from attrib.spans import STRIDE, beyond, covered, ticks, union_by

# What the reference offers to click on: its words, its segments' first words, or its turns.
Basis = Literal["words", "segments", "activity"]


class Clicked(NamedTuple):
    basis: Basis
    # How many items the reference has, clicked or not.
    items: int
    # Per click, in order of reference time. Errors are hypothesis minus reference.
    time: Ints
    error: Ints
    person: Array
    region: Array
    # Whether the system's time is the item's own, and not that of a segment round it.
    own_time: Mask
    end_error: Ints
    # From a segment's start to each of its words, when only the reference has word times.
    wait: Ints = NO_INTS


@kept
def clicked(joins: Joins) -> Clicked:
    return (
        _on_words(joins)
        if joins.has_word_times and (len(joins.words.reference) or not joins.has_times)
        else _on_turns(joins)
    )


def _on_words(joins: Joins) -> Clicked:
    said, heard = joins.words
    partner = recognised_as(joins)
    mine = (said.measured[0] & (partner >= 0)).nonzero()[0]
    mine = mine[said.times[0][mine].argsort(kind="stable")]
    time, theirs = said.times[0][mine], partner[mine]
    assert heard.text.times is not None
    starts = heard.text.times[0]
    # A row with no start of its own is a piece of the last segment that has one.
    given = np.maximum.accumulate(np.where(heard.text.measured[0], starts, starts[:1]))
    error = np.where(heard.text.measured[0], starts, given)[heard.row[theirs]] - time
    error = beyond(error, joins.rounding)
    ended = (said.measured[1] & (partner >= 0)).nonzero()[0]
    ended = ended[heard.measured[1][partner[ended]]]
    return Clicked(
        basis="segments" if said.estimated else "words",
        items=int(said.measured[0].sum()),
        time=time,
        error=error,
        person=said.speaker[mine].astype(np.int16),
        region=joins.word_regions.reference[mine].astype(np.int8),
        own_time=heard.measured[0][theirs],
        end_error=heard.times[1][partner[ended]] - said.times[1][ended],
        wait=-error if heard.estimated and not said.estimated else NO_INTS,
    )


def _on_turns(joins: Joins) -> Clicked:
    # A system that flickers has a start near every moment, so brief pauses part no turns.
    gap = ticks(joins.settings.join_gap)
    (spans, person), (heard, label) = joins.turns.map(lambda side: union_by(side.times, side.speaker, gap))
    owner = inverse(joins.time_mapping, joins.shape[1])[label]
    # On one axis, a person's label's turns stand beside the person's.
    mine = spans + person * STRIDE
    theirs = np.sort((heard + owner * STRIDE)[:, owner >= 0])
    in_scope = joins.scope.holds_words(spans[0])
    spoken_in = covered(theirs, mine) > 0
    strays = theirs[0][covered(mine, theirs) == 0]
    if len(strays) and not spoken_in.all():
        spoken_in[_displaced(mine[0], ~spoken_in, strays)] = True
    turn = (spoken_in & in_scope).nonzero()[0]
    turn = turn[spans[0][turn].argsort(kind="stable")]
    start_error, end_error = (
        given[nearest(given, wanted)] - wanted if len(turn) else NO_INTS
        for given, wanted in zip(theirs, mine.take(turn, axis=1), strict=True)
    )
    return Clicked(
        basis="activity",
        items=int(in_scope.sum()),
        time=spans[0][turn],
        error=start_error,
        person=person[turn].astype(np.int16),
        region=joins.at(joins.slice_region, spans[0][turn]).astype(np.int8),
        own_time=np.ones(len(turn), bool),
        end_error=end_error,
    )


def _displaced(onsets: Ints, unmet: Mask, strays: Ints) -> Ints:
    """A label's turn that meets none of its person's stands for the nearest one that it left empty.

    Otherwise a turn would stop counting once it was late enough.
    """
    empty = unmet.nonzero()[0]
    closest = empty[nearest(onsets[empty], strays)]
    found: Ints = closest[abs(onsets[closest] - strays) < STRIDE // 2]
    return found
