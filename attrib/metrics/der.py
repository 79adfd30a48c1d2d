"""Diarization error rate (NIST RT-09), in seconds of speaker time.

A slice with R people, H labels and K mapped pairs adds R to the total, max(R - H, 0) to missed,
max(H - R, 0) to false alarm and min(R, H) - K to confusion, each times its length.
"""

import numpy as np

from attrib.arrays import Array, Ints, running_total
from attrib.matching.assignment import inverse
from attrib.matching.joins import batched, once
from attrib.matching.time.batch import Batch
from attrib.matching.time.join import TimeJoin, weigh
from attrib.metrics.counts import Rate
from attrib.metrics.measure import Figure, Needs, headline
from attrib.spans import SECOND, TICK_PARTS, lengths
from attrib.transcript import Turns

PARTS = ("total", "missed", "false_alarm", "confusion")
# Ticks that summing the shares can leave where there should be none.
_ROUNDING = 0.01


class Der(Rate, frozen=True):
    total: float
    missed: float
    false_alarm: float
    confusion: float
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.errors, self.total

    @property
    def errors(self) -> float:
        return self.missed + self.false_alarm + self.confusion


def _parts(people: Array, labels: Array, both: Array, matched: Array) -> Array:
    """The four PARTS from R, H, min(R, H) and K, whether those are of one slice or summed over many."""
    return np.array((people, people - both, labels - both, both - matched))


def slice_errors(join: TimeJoin, mapping: Ints) -> Ints:
    """The four PARTS, as counts of speakers in each slice."""
    people, labels = join.reference_count, join.hypothesis_count
    return _parts(people, labels, np.minimum(people, labels), join.active(join.matches(mapping).times))


@once
def mapped_errors(batch: Batch) -> Ints:
    return slice_errors(batch.counted_time, batch.time_mapping)


@batched
def der(batch: Batch) -> list[Der]:
    return der_under(batch, batch.time_mapping)


def der_under(batch: Batch, mapping: Ints) -> list[Der]:
    join, durations = batch.counted_time, batch.durations["scored"]
    people, labels, matches = join.reference_count, join.hypothesis_count, join.matches(mapping)
    said, heard, both = (
        batch.slices.sums(count * durations) for count in (people, labels, np.minimum(people, labels))
    )
    matched = np.bincount(matches.speaker, weigh(matches.times, durations), join.shape[0])
    return as_ders(_parts(said, heard, both, batch.people.sums(matched)))


def as_ders(parts: Array) -> list[Der]:
    """From a row of ticks for each of the PARTS."""
    return list(map(Der, *(parts / SECOND).tolist()))


def der_by_speaker(batch: Batch, mapping: Ints, errors: Ints) -> list[Der]:
    """A part for each person, then one for each recording's labels that map to nobody.

    In a slice, the people without their label share its missed time and confusion equally, and the
    labels without their person share its false alarm.
    """
    join, durations = batch.counted_time, batch.durations["scored"]
    _, missed, false_alarm, confusion = errors
    matches, rows = join.matches(mapping), join.shape[0] + batch.labels.count
    owner = inverse(mapping, join.shape[1])
    owner = np.where(owner < 0, join.shape[0] + batch.labels.group, owner)

    def charge(turns: Turns, so_far: Ints) -> Array:
        return np.bincount(turns.speaker, lengths(so_far[turns.times]), rows)

    def unmatched(turns: Turns, part: Ints, sharers: Ints) -> Array:
        shares = part * TICK_PARTS / np.maximum(sharers, 1) * durations
        so_far = running_total(shares.astype(np.int64))
        charged = (charge(turns, so_far) - charge(matches, so_far)) / TICK_PARTS
        return np.where(charged < _ROUNDING, 0, charged)

    parts = (
        charge(join.reference, running_total(durations)),
        unmatched(join.reference, missed, missed + confusion),
        unmatched(
            Turns(join.hypothesis.times, owner[join.hypothesis.speaker]), false_alarm, false_alarm + confusion
        ),
        unmatched(join.reference, confusion, missed + confusion),
    )
    return as_ders(np.array(parts))


DER = headline(Figure("der", "Speaker time wrong (DER)", "DER", "second"), Needs.TIMES, der)
