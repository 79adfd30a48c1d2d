"""How much work a correction would be: the separate fixes, per hour of audio.

A run of wrong words is one fix, and so is a relabelled turn. No run goes past the end of its turn. Without
words, a fix is a stretch of a person's turn that lacks their label, or a stretch of false alarm.

More errors can join two runs into one, so this is no headline: it ranks no systems.
"""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, Mask, running_total, runs
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.matching.time.join import weigh
from attrib.matching.words.join import CORRECT, WRONG_SPEAKER
from attrib.metrics.counts import Counts, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND, STRIDE, difference, extent, lengths, union
from attrib.text.words import Words

_HOUR = 3600
# A turn is taken to go on across a pause this long.
_PAUSE_IN_TURN = SECOND
# About a sentence. A longer run is typed in several goes, so a lost monologue is not one fix.
_MOST_WORDS_TYPED = 20
# NIST's collar: nobody would move an edge by less.
_LEAST_STRETCH = SECOND // 4


class Effort(Counts, frozen=True):
    # Fixes to the words, and to who spoke when.
    text: int
    speaker: int
    # The length of the UEM, or else from the reference's first time to its last.
    seconds: float
    # Whether a recording has neither, which leaves no rate.
    untimed: bool = False
    fixes: int = 0
    per_hour: float | None = None

    def __post_init__(self) -> None:
        derive(self, "fixes", self.text + self.speaker)
        derive(self, "per_hour", None if self.untimed else ratio(self.fixes * _HOUR, self.seconds))


class _Reading(NamedTuple):
    """One side's words turn by turn, and the turn at each place in that order."""

    order: Ints
    turn: Ints

    def runs(self, chosen: Mask) -> Ints:
        """The first and last place of each run of chosen words within a turn."""
        places = chosen[self.order].nonzero()[0]
        return runs(places, (np.diff(places) > 1) | (np.diff(self.turn[places]) != 0))

    def neighbour(self, step: int) -> Ints:
        """For each word, the one `step` places on in its turn, or -1."""
        place = np.arange(len(self.order)) + step
        inside = place.clip(0, len(place) - 1)
        found = np.empty_like(self.order)
        found[self.order] = np.where(
            (place == inside) & (self.turn[inside] == self.turn), self.order[inside], -1
        )
        return found


def effort(joins: Joins) -> Effort:
    text, speaker = _word_fixes(joins) if joins.has_words else (0, _time_fixes(joins))
    audio, marked = _audio(joins), joins.scope.marked
    if audio is None:
        return Effort(text, speaker, 0.0, untimed=True)
    starts, ends = (difference(audio, marked) if marked.size else audio).tolist()
    return Effort(text, speaker, (sum(ends) - sum(starts)) / SECOND)


def _audio(joins: Joins) -> Ints | None:
    if joins.scope.uem is not None:
        return union(joins.scope.uem)
    text = joins.reference.text
    times = joins.turns.reference.times if text is None or joins.reference.timed else text.times
    return None if times is None else extent(times)


def _reading(words: Words) -> _Reading:
    order = words.streams if words.timed else np.arange(len(words))
    return _Reading(order, running_total(words.breaks(order, _PAUSE_IN_TURN))[: len(order)])


def _word_fixes(joins: Joins) -> tuple[int, int]:
    said, heard = joins.words.map(_reading)
    classes = joins.word_join.reference_class
    wrong = (classes != CORRECT) & (classes != WRONG_SPEAKER)
    typed = int((lengths(said.runs(wrong)) // _MOST_WORDS_TYPED + 1).sum())
    return typed + _removals(said, heard, joins.word_join.partner, wrong), _relabellings(joins, said)


def _removals(said: _Reading, heard: _Reading, partner: Ints, wrong: Mask) -> int:
    """The runs of extra words, but for those that stand where something has to be typed anyway."""
    source = inverse(partner, len(heard.order))
    first, last = heard.order[heard.runs(source < 0)]
    # Index -1, for no neighbour, finds what is appended.
    source, wrong = np.append(source, -1), np.append(wrong, False)
    typed_over = np.zeros(len(first), bool)
    for edge, step in ((first, -1), (last, 1)):
        beside = source[heard.neighbour(step)[edge]]
        typed_over |= wrong[beside] | wrong[np.append(said.neighbour(-step), -1)[beside]]
    return int((~typed_over).sum())


def _relabellings(joins: Joins, said: _Reading) -> int:
    """The runs of a turn under one wrong label. Words that the system lacks do not part them."""
    (people, labels), join = (side.speaker for side in joins.words), joins.word_join
    paired = join.partner[said.order] >= 0
    words, turn = said.order[paired], said.turn[paired]
    label = labels[join.partner[words]]
    opens = (np.diff(turn, prepend=-1) != 0) | (np.diff(label, prepend=-1) != 0)
    return int((opens & (label != join.mapping[people[words]])).sum())


@batched
def _time_fixes(batch: Batch) -> list[int]:
    time, scored = batch.time, batch.durations["scored"]
    turns, right = (
        each.times + each.speaker * STRIDE for each in (time.reference, time.matches(batch.time_mapping))
    )
    wrong = difference(turns, right)
    length = weigh(wrong % STRIDE, scored)
    whole_turn = weigh(time.reference.times, scored)[turns[0].searchsorted(wrong[0], "right") - 1]
    worth_fixing = (length >= _LEAST_STRETCH) | ((length == whole_turn) & (length > 0))
    extra = (time.hypothesis_count > time.reference_count).nonzero()[0]
    false_alarms = union(np.array((extra, extra + 1)))
    starts = wrong[0][worth_fixing] % STRIDE, false_alarms[0][weigh(false_alarms, scored) >= _LEAST_STRETCH]
    fixes: list[int] = np.bincount(
        batch.slices.group[np.concatenate(starts)], minlength=batch.slices.count
    ).tolist()
    return fixes


EFFORT = Measure("effort", Needs.EITHER, {"effort": Field(effort)})
