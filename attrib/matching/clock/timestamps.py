"""The timestamps that both sides really carry, paired: the evidence for every timing figure."""

from typing import Literal, NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Array, Ints
from attrib.matching.anchors import believable, trusted_partners
from attrib.matching.clock.edges import pair_edges
from attrib.matching.clock.fit import FEWEST_POINTS, Clock, fit_clock
from attrib.matching.clock.votes import make_edges
from attrib.matching.joins import Joins, kept
from attrib.spans import SECOND, depth
from attrib.transcript import Turns

Basis = Literal["words", "segments", "activity"]


class Timestamps(NamedTuple):
    basis: Basis
    clock: Clock | None
    # How many start times the hypothesis carries.
    items: int
    # Per paired start, in order of reference time. Errors are hypothesis minus reference.
    time: Ints
    error: Ints
    person: Array
    region: Array
    end_error: Ints
    # From a segment's start to each of its words, when only the reference has word times.
    wait: Ints = NO_INTS


@kept
def pair_timestamps(joins: Joins) -> Timestamps:
    if joins.has_word_times and all(map(len, joins.words)):
        found = _from_words(joins)
        if len(found.time) >= FEWEST_POINTS or (by_activity := _from_activity(joins)).clock is None:
            return found
        return by_activity
    return _from_activity(joins)


def _from_words(joins: Joins) -> Timestamps:
    said, heard = joins.words
    partner, run = trusted_partners(joins)
    mine = (partner >= 0).nonzero()[0]
    theirs = partner[mine]
    error = heard.times.take(theirs, axis=1) - said.times.take(mine, axis=1)
    measured = said.measured.take(mine, axis=1) & heard.measured.take(theirs, axis=1)

    def usable(edge: int) -> Ints:
        order = measured[edge].nonzero()[0]
        order = order[said.times[edge][mine[order]].argsort(kind="stable")]
        kept: Ints = order[believable(error[edge][order], run[mine[order]])]
        return kept

    wait = NO_INTS
    if heard.estimated and not said.estimated and heard.text.times is not None:
        row = heard.row[theirs]
        known = said.measured[0][mine] & heard.text.measured[0][row]
        wait = (said.times[0][mine] - heard.text.times[0][row])[known]
    order = usable(0)
    word = mine[order]
    time = said.times[0][word]
    return Timestamps(
        "segments" if said.estimated or heard.estimated else "words",
        fit_clock(time / SECOND, error[0][order] / SECOND),
        int(heard.measured[0].sum()),
        time,
        error[0][order],
        said.speaker[word].astype(np.int16),
        joins.at(joins.slice_region, said.middle[word]).astype(np.int8),
        error[1][usable(1)],
        wait,
    )


def _from_activity(joins: Joins) -> Timestamps:
    turns, uem = joins.turns.reference, joins.scope.uem
    if uem is not None:
        inside = depth(uem, turns.times.sum(axis=0) // 2) > 0
        turns = Turns(turns.times[:, inside], turns.speaker[inside])
    said = make_edges(turns)
    heard, found = pair_edges(said, joins.turns.hypothesis, joins.shape)
    (mine, theirs), (my_ends, their_ends) = found.pairs
    if found.clock is None:
        # Edges are paired by nearness, which means nothing unless the clock is known.
        mine = theirs = my_ends = their_ends = NO_INTS
    order = said.times[0][mine].argsort(kind="stable")
    mine, theirs = mine[order], theirs[order]
    time = said.times[0][mine]
    return Timestamps(
        "activity",
        found.clock,
        len(heard.speaker),
        time,
        heard.times[0][theirs] - time,
        said.speaker[mine].astype(np.int16),
        joins.at(joins.slice_region, time).astype(np.int8),
        heard.times[1][their_ends] - said.times[1][my_ends],
    )
