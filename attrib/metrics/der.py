"""Diarization error rate (NIST RT-09), in seconds of speaker time.

A slice with R people, H labels and K mapped pairs adds R to the total, max(R - H, 0) to missed,
max(H - R, 0) to false alarm and min(R, H) - K to confusion, each times its length.
"""

import numpy as np

from attrib.arrays import Array, Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, once
from attrib.matching.time.join import TimeJoin, weigh
from attrib.metrics.counts import Rate
from attrib.metrics.measure import Figure, Needs, headline
from attrib.spans import SECOND

PARTS = ("total", "missed", "false_alarm", "confusion")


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


def slice_errors(join: TimeJoin, mapping: Ints) -> Ints:
    """The four PARTS, as counts of speakers in each slice."""
    people, labels = join.reference_count, join.hypothesis_count
    both = np.minimum(people, labels)
    return np.array((people, people - both, labels - both, both - join.active(join.matches(mapping).times)))


@once
def mapped_errors(joins: Joins) -> Ints:
    return slice_errors(joins.counted_time, joins.time_mapping)


def der(joins: Joins) -> Der:
    return weighed(mapped_errors(joins), joins.durations["scored"])


def weighed(errors: Ints, durations: Ints) -> Der:
    return Der(*(errors.dot(durations) / SECOND).tolist())


def der_by_speaker(join: TimeJoin, mapping: Ints, errors: Ints, durations: Ints) -> list[Der]:
    """A part for each person, then one for the labels that map to nobody.

    In a slice, the people without their label share its missed time and confusion equally, and the
    labels without their person share its false alarm.
    """
    _, missed, false_alarm, confusion = errors
    matches = join.matches(mapping)
    people = join.shape[0]
    owner = inverse(mapping, join.shape[1]) % (people + 1)

    def charge(speaker: Ints, slices: Ints, weights: Array) -> Array:
        return np.bincount(speaker, weigh(slices, weights), people + 1)

    def unmatched(speaker: Ints, slices: Ints, part: Ints, sharers: Ints) -> Array:
        weights = durations * part / np.maximum(sharers, 1)
        whole = charge(speaker, slices, weights) - charge(matches.speaker, matches.times, weights)
        return np.where(whole < 0.01, 0, whole)

    said = join.reference.speaker, join.reference.times
    parts = (
        charge(*said, durations),
        unmatched(*said, missed, missed + confusion),
        unmatched(
            owner[join.hypothesis.speaker], join.hypothesis.times, false_alarm, false_alarm + confusion
        ),
        unmatched(*said, confusion, missed + confusion),
    )
    return [Der(*row) for row in (np.array(parts).T / SECOND).tolist()]


DER = headline(Figure("der", "Speaker time wrong (DER)", "DER", "second"), Needs.TIMES, der)
