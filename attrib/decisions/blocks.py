"""A recording's counts in blocks of about a minute, for verdicts from too few recordings.

The cuts depend on the reference alone, so every system's blocks pair up, a saved baseline's too.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from attrib.arrays import Array, Ints, running_total
from attrib.decisions.figures import fractions
from attrib.decisions.sign_flip import FEWEST_UNITS
from attrib.errors import TooLargeError
from attrib.matching.joins import Joins, once
from attrib.matching.words.alignment import Alignment
from attrib.metrics.der import mapped_errors
from attrib.metrics.word_errors import word_errors_by
from attrib.result import System
from attrib.sides import Sides
from attrib.spans import SECOND, union

Fractions = list[tuple[float, float]]

_BLOCK = 60 * SECOND
# How far a cut may move to find a pause.
_LEEWAY = 15 * SECOND
# About a minute of talk, for a reference without times.
_WORDS_IN_BLOCK = 150


def blocks(system: System, joins_of: Callable[[str], Joins]) -> dict[str, dict[str, Fractions]]:
    """By figure and recording, for the figures that too few recordings have."""
    found: dict[str, dict[str, Fractions]] = {}
    for figure, count in _COUNTERS.items():
        recordings = fractions(system.recordings, figure)
        if 0 < sum(whole > 0 for _, whole in recordings.values()) < FEWEST_UNITS:
            with suppress(TooLargeError):
                found[figure] = {recording: count(joins_of(recording)) for recording in recordings}
    return found


@once
def _cuts(joins: Joins) -> Ints:
    """Amid the longest pause near the end of each minute, or on the minute where there is none."""
    starts, ends = union(joins.turns.reference.times)
    middles, pauses = (ends[:-1] + starts[1:]) // 2, starts[1:] - ends[:-1]
    cuts: list[int] = []
    begin = starts[0] if len(starts) else 0
    while len(ends) and ends[-1] - begin > _BLOCK * 3 // 2:
        due = begin + _BLOCK
        first, last = middles.searchsorted((due - _LEEWAY, due + _LEEWAY))
        cuts.append(middles[first + pauses[first:last].argmax()] if first < last else due)
        # A long silence makes no blocks of its own.
        begin = max(cuts[-1], starts[ends.searchsorted(cuts[-1])])
    return np.array(cuts, np.int64)


def _der(joins: Joins) -> Fractions:
    edges, errors = joins.counted_time.cuts, mapped_errors(joins)
    bounds = np.concatenate((edges[:1], _cuts(joins), edges[-1:]))

    def by_block(speakers: Ints) -> Array:
        so_far = np.interp(bounds, edges, running_total(speakers * joins.durations["scored"]))
        seconds: Array = np.diff(so_far.round()) / SECOND
        return seconds

    return list(zip(by_block(errors[1:].sum(axis=0)).tolist(), by_block(errors[0]).tolist(), strict=True))


def _word_errors(joins: Joins, alignment: Alignment) -> Fractions:
    said, heard = joins.words
    text = joins.reference.text
    timed = joins.reference.timed and (text is None or text.times is not None)
    cuts = _cuts(joins) if timed else np.arange(1, round(len(said) / _WORDS_IN_BLOCK)) * _WORDS_IN_BLOCK
    mine = cuts.searchsorted(said.middle if timed and len(said) else np.arange(len(said)), "right")
    if timed and joins.has_word_times:
        theirs = cuts.searchsorted(heard.middle, "right")
    else:
        theirs = _beside_partners(mine, alignment.partner, len(heard))
    counts = word_errors_by(joins.words, alignment.partner, Sides(mine, theirs), len(cuts) + 1)
    return [each.fraction for each in counts]


def _beside_partners(block: Ints, partner: Ints, heard: int) -> Ints:
    """Each hypothesis word's block: its partner's, or that of the last word before it that has one."""
    paired = partner >= 0
    own, latest = np.zeros((2, heard), np.int64)
    own[partner[paired]], latest[partner[paired]] = block[paired], partner[paired]
    found: Ints = own[np.maximum.accumulate(latest)]
    return found


_COUNTERS: dict[str, Callable[[Joins], Fractions]] = {
    "der": _der,
    "tcpwer": lambda joins: _word_errors(joins, joins.timed_alignment),
    "cpwer": lambda joins: _word_errors(joins, joins.stream_alignment),
    "wer": lambda joins: _word_errors(joins, joins.plain_alignment),
}
