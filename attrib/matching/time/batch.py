"""The time joins of several short recordings in one pass.

On a short recording numpy spends more on starting each step than on the step. Laid end to end, with
their speakers kept apart, many recordings are one long one, whose join is then cut up again.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from attrib.arrays import Ints, running_total
from attrib.errors import TooLargeError
from attrib.matching.joins import Joins
from attrib.matching.time.join import TimeJoin, join_times
from attrib.sides import Side
from attrib.spans import STRIDE
from attrib.transcript import Turns

_TURNS_AT_ONCE = 8000
# What else a recording costs, counted in turns.
_TURNS_FOR_RECORDING, _TURNS_FOR_WORDS = 50, 1000


def with_time_joins(recordings: Iterable[Joins]) -> Iterator[Joins]:
    """The same recordings in the same order, the short ones with their `counted_time` made."""
    waiting: list[Joins] = []
    turns = 0
    for joins in recordings:
        waiting.append(joins)
        # Words count too, so that a batch never holds up the progress bar or the move to more cores.
        turns += sum(len(each.speaker) for each in joins.turns) + (
            _TURNS_FOR_WORDS if joins.has_words else _TURNS_FOR_RECORDING
        )
        if turns >= _TURNS_AT_ONCE:
            yield from _released(waiting)
            turns = 0
    yield from _released(waiting)


def _released(waiting: list[Joins]) -> Iterator[Joins]:
    batch = [each for each in waiting if len(each.turns[0].speaker) + len(each.turns[1].speaker)]
    if len(batch) > 2:
        # If they are too much together, each makes its own.
        with suppress(TooLargeError):
            for joins, time in zip(batch, _join_together(batch), strict=False):
                joins.counted_time = time
        batch.clear()
    # Each is let go once it is scored, with all that scoring hung on it.
    while waiting:
        yield waiting.pop(0)


def _join_together(batch: list[Joins]) -> Iterator[TimeJoin]:
    extras = [joins.scope.edges() for joins in batch]
    edges = [
        (joins.turns.reference.times, joins.turns.hypothesis.times, *extra)
        for joins, extra in zip(batch, extras, strict=True)
    ]
    cut_count = np.array([sum([spans.size for spans in each]) for each in edges])
    first_cut = running_total(cut_count)
    every_edge = np.concatenate([spans for each in edges for spans in each], axis=None)
    low, high = (extreme.reduceat(every_edge, first_cut[:-1]) for extreme in (np.minimum, np.maximum))
    reached = running_total(high - low + 1)
    if reached[-1] >= STRIDE:
        return
    shift = reached[:-1] - low
    first_speaker = [running_total(sizes) for sizes in np.array([joins.shape for joins in batch]).T]
    sides = (_end_to_end([joins.turns[side] for joins in batch], shift, first_speaker[side]) for side in Side)
    whole = join_times(
        next(sides),
        next(sides),
        (first_speaker[0][-1], first_speaker[1][-1]),
        [spans + by for each, by in zip(extras, shift.tolist(), strict=True) for spans in each],
        stack=batch[0].settings.rules.counts_each_turn,
    )
    cuts = whole.cuts - shift.repeat(cut_count)
    people, labels = (
        _taken_apart(turns, first, first_cut)
        for turns, first in zip((whole.reference, whole.hypothesis), first_speaker, strict=True)
    )
    recording = np.arange(len(batch), dtype=np.int16).repeat(np.diff(first_speaker[0]))[whole.person]
    order = recording.argsort(kind="stable")
    recording = recording[order]
    person, label = (
        whole.person[order] - first_speaker[0][recording],
        whole.label[order] - first_speaker[1][recording],
    )
    shared = whole.shared_slices.take(order, axis=1) - first_cut[recording]
    layers = None if isinstance(whole.same_layer, bool) else whole.same_layer[order]
    pair_bounds = pairwise(running_total(np.bincount(recording, minlength=len(batch))).tolist())
    for joins, (start, stop), (first, last) in zip(
        batch, pairwise(first_cut.tolist()), pair_bounds, strict=True
    ):
        yield TimeJoin(
            cuts[start:stop],
            joins.shape,
            next(people),
            next(labels),
            whole.reference_count[start : stop - 1],
            whole.hypothesis_count[start : stop - 1],
            person[first:last],
            label[first:last],
            shared[:, first:last],
            True if layers is None else layers[first:last],
        )


def _end_to_end(sides: list[Turns], shift: Ints, first_speaker: Ints) -> Turns:
    sizes = [len(each.speaker) for each in sides]
    return Turns(
        np.concatenate([each.times for each in sides], axis=1) + shift.repeat(sizes),
        np.concatenate([each.speaker for each in sides]) + first_speaker[:-1].repeat(sizes),
    )


def _taken_apart(turns: Turns, first_speaker: Ints, first_cut: Ints) -> Iterator[Turns]:
    bounds = turns.speaker.searchsorted(first_speaker)
    sizes = np.diff(bounds)
    slices, speaker = (
        turns.times - first_cut[:-1].repeat(sizes),
        turns.speaker - first_speaker[:-1].repeat(sizes),
    )
    return (Turns(slices[:, start:stop], speaker[start:stop]) for start, stop in pairwise(bounds.tolist()))
