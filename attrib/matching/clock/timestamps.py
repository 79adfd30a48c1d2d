"""The hypothesis's clock, from the timestamps that both sides really carry."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Ints, nearest
from attrib.matching.anchors import believable, trusted_partners
from attrib.matching.clock.evidence import judge_as_given
from attrib.matching.clock.fit import FEWEST_POINTS, SMALLEST_JUMP, Clock, fit_clock
from attrib.matching.clock.search import clock_from_edges
from attrib.matching.joins import Joins, batched, kept
from attrib.spans import SECOND, STRIDE, beyond

# The share of trusted pairs that must lie within this many seconds of a faulty clock.
_AGREEING, _NEAR = 0.6, 2


class Timestamps(NamedTuple):
    clock: Clock | None
    # The reference's times of the pairs that the clock rests on, in order.
    time: Ints


@kept
def pair_timestamps(joins: Joins) -> Timestamps:
    if joins.has_word_times and all(map(len, joins.words)) and (found := _from_words(joins)).clock:
        return found
    given = _as_given(joins)
    return Timestamps(*clock_from_edges(*given)) if given else Timestamps(None, NO_INTS)


_as_given = batched(judge_as_given)


def _from_words(joins: Joins) -> Timestamps:
    said, heard = joins.words
    partner, run = trusted_partners(joins)
    mine = ((partner >= 0) & said.measured[0] & heard.measured[0][partner]).nonzero()[0]
    mine = mine[said.times[0][mine].argsort(kind="stable")]
    time = said.times[0][mine]
    error = heard.times[0][partner[mine]] - time
    trusted = believable(error, run[mine])
    time, error = time[trusted], error[trusted]
    for errors in (beyond(error, joins.rounding), error) if joins.rounding else (error,):
        clock = fit_clock(time / SECOND, errors / SECOND)
        if clock is None or not clock.is_faulty(time):
            return Timestamps(clock, time)
    assert clock
    # Repeated text aligns as well with its repeat, so a fault must explain more words than no fault does.
    given_time, given_error = _coinciding(joins, Clock())
    if len(_coinciding(joins, clock)[0]) < len(given_time) + FEWEST_POINTS:
        steady = fit_clock(given_time / SECOND, given_error / SECOND)
        return Timestamps(steady, given_time)
    agrees = abs(error / SECOND - clock.error_at(time / SECOND)) <= _NEAR * max(1 + (clock.slope or 0), 1)
    return Timestamps(clock, time) if agrees.mean() >= _AGREEING else Timestamps(None, NO_INTS)


def _coinciding(joins: Joins, clock: Clock) -> tuple[Ints, Ints]:
    """The times and errors of the measured starts at which, on this clock, both sides have the same word."""
    said, heard = joins.words
    time = said.times[0][said.measured[0]]
    mine = time + said.token[said.measured[0]] * STRIDE
    time, mine = time[mine.argsort()], np.sort(mine)
    theirs = np.sort((clock.corrected(heard.times)[0] + heard.token * STRIDE)[heard.measured[0]])
    match = theirs[nearest(theirs, mine)]
    mutual = mine[nearest(mine, match)] == mine
    paired = (mutual & (abs(match - mine) < SMALLEST_JUMP * SECOND)).nonzero()[0]
    paired = paired[np.lexsort(((match - mine)[paired], time[paired]))]
    return time[paired], (match - mine)[paired]
