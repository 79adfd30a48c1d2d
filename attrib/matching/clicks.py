"""A click: a user chooses an item of the reference, and the player starts where the system's file says."""

from itertools import repeat
from typing import Literal, NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Array, Ints, Mask, nearest
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, batched, kept
from attrib.matching.recognised import recognised_as
from attrib.matching.time.batch import Batch
from attrib.matching.time.scope import SILENCE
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


@batched
def _on_turns(batch: Batch) -> list[Clicked]:
    # A system that flickers has a start near every moment, so brief pauses part no turns.
    gap = ticks(batch.settings.join_gap)
    (spans, person), (heard, label) = batch.turns.map(lambda side: union_by(side.times, side.speaker, gap))
    owner = inverse(batch.time_mapping, batch.shape[1])[label]
    # On one axis, a person's label's turns stand beside the person's.
    mine = spans + person * STRIDE
    theirs = np.sort((heard + owner * STRIDE).compress(owner >= 0, axis=1))
    in_scope = batch.scope.holds_words(spans[0])
    spoken_in = covered(theirs, mine) > 0
    strays = theirs[0][covered(mine, theirs) == 0]
    if len(strays) and not spoken_in.all():
        spoken_in[_displaced(mine[0], ~spoken_in, strays)] = True
    turn = (spoken_in & in_scope).nonzero()[0]
    order = spans[0][turn].argsort(kind="stable")
    start_error, end_error = (
        (given[nearest(given, wanted)] - wanted)[order] if len(turn) else NO_INTS
        for given, wanted in zip(theirs, mine.take(turn, axis=1), strict=True)
    )
    time, person, items = spans[0][turn[order]], person[turn[order]], batch.people.group[person[in_scope]]
    recordings = batch.by_time(time)
    columns = (
        time - batch.origins[recordings.group],
        start_error,
        batch.people.place[person].astype(np.int16),
        np.append(batch.slice_region, SILENCE)[batch.time.cuts.searchsorted(time, "right") - 1].astype(
            np.int8
        ),
        np.ones(len(turn), bool),
        end_error,
    )
    counts = np.bincount(items, minlength=recordings.count).tolist()
    return list(map(Clicked, repeat("activity"), counts, *map(recordings.parts, columns)))


def _displaced(onsets: Ints, unmet: Mask, strays: Ints) -> Ints:
    """A label's turn that meets none of its person's stands for the nearest one that it left empty.

    Otherwise a turn would stop counting once it was late enough.
    """
    empty = unmet.nonzero()[0]
    closest = empty[nearest(onsets[empty], strays)]
    found: Ints = closest[abs(onsets[closest] - strays) < STRIDE // 2]
    return found
