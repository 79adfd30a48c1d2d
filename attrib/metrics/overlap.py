"""Errors inside and outside overlap, and what becomes of people who talk at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attrib.arrays import Groups, Ints, Mask, running_total, table
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.matching.time.scope import CROWD, OVERLAP, REGIONS
from attrib.metrics.attribution import Attribution, attribution_by
from attrib.metrics.counts import Counts, Share, derive, ratio
from attrib.metrics.der import PARTS, Der, as_ders, mapped_errors
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors_by
from attrib.spans import SECOND, STRIDE, covered, lengths, starting_inside, union

TURN_LENGTHS = ("under 0.5 s", "0.5 to 1 s", "1 to 2 s", "2 to 5 s", "5 s or more")
_TURN_BOUNDS = np.array([SECOND // 2, SECOND, 2 * SECOND, 5 * SECOND])
# Briefer overlaps are the blur of a boundary, not someone coming in.
_SHORTEST_OVERLAP = SECOND // 5
# Rounded times make turns of a one-at-a-time system overlap by a hair.
_ROUNDING_SHARE = 1e-4


class Region(Counts, frozen=True):
    # The length of the region itself; `der.total` counts each of its speakers.
    seconds: float
    der: Der
    words: WordErrors | None
    attribution: Attribution | None


class Detection(Counts, frozen=True):
    reference_seconds: float
    hypothesis_seconds: float
    shared_seconds: float
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None

    def __post_init__(self) -> None:
        derive(self, "precision", ratio(self.shared_seconds, self.hypothesis_seconds))
        derive(self, "recall", ratio(self.shared_seconds, self.reference_seconds))
        derive(self, "f1", ratio(2 * self.shared_seconds, self.reference_seconds + self.hypothesis_seconds))


class Survivors(Counts, frozen=True):
    """Overlaps by who was kept: the one already speaking (first) or the one who came in (second)."""

    neither: int
    second_only: int
    first_only: int
    both: int


class Overlap(Counts, frozen=True):
    regions: dict[str, Region]
    # The overlap region again, by how many speak.
    by_speakers: dict[str, Region]
    detection: Detection
    kept: Survivors
    turn_recall: dict[str, Share]
    # Speaker time that no system with one speaker at a time can get right.
    floor_seconds: float
    hypothesis_speech_seconds: float
    estimated_word_times: bool
    floor: float | None = None
    one_at_a_time: bool = False

    def __post_init__(self) -> None:
        derive(
            self, "floor", ratio(self.floor_seconds, sum(each.der.total for each in self.regions.values()))
        )
        never = self.detection.hypothesis_seconds < _ROUNDING_SHARE * self.hypothesis_speech_seconds
        derive(self, "one_at_a_time", never)


class _InTime(NamedTuple):
    """By region, with overlap last: as two speakers, as more, and as both together."""

    seconds: list[float]
    ders: list[Der]
    # Seconds of overlap in the reference, the hypothesis and both; of the floor; and of the system's speech.
    totals: list[float]
    survivors: list[int]
    # By length of turn, how many were lost and how many kept.
    turns: list[list[int]]


@batched
def _in_time(batch: Batch) -> list[_InTime]:
    time, durations, errors = batch.time, batch.durations["scored"], mapped_errors(batch)
    count, region = batch.slices.count, batch.slice_crowd
    cell = batch.slices.group * (CROWD + 1) + region
    sums = np.array(
        [np.bincount(cell, each, count * (CROWD + 1)) for each in (durations, *errors * durations)]
    )
    sums = sums.reshape(-1, count, CROWD + 1)
    sums = np.concatenate((sums, sums[..., OVERLAP:].sum(axis=2, keepdims=True)), axis=2)
    real, claimed = region >= OVERLAP, time.hypothesis_count > 1
    masks = real, claimed, real & claimed, np.maximum(errors[0] - 1, 0), time.hypothesis_count > 0
    turns = _ScoredTurns(batch)
    return list(
        map(
            _InTime,
            (sums[0] / SECOND).tolist(),
            Groups.of_sizes([CROWD + 2] * count).parts(as_ders(sums[1:].reshape(len(PARTS), -1))),
            (np.array([batch.slices.sums(mask * durations) for mask in masks]).T / SECOND).tolist(),
            turns.survivors().tolist(),
            turns.recall().tolist(),
        )
    )


def overlap(joins: Joins) -> Overlap:
    seconds, ders, (*detection, floor, speech), survivors, turns = _in_time(joins)
    words: Sequence[WordErrors | None] = [None] * len(seconds)
    classes: Sequence[Attribution | None] = [None] * len(seconds)
    estimated = False
    if joins.has_word_times:
        regions = joins.words.map(lambda side: joins.regions_at(side.middle))
        errors = word_errors_by(joins.words, joins.timed_alignment.partner, regions, CROWD + 1)
        kinds = attribution_by(joins.word_join, regions, CROWD + 1)
        words, classes = [*errors, errors[OVERLAP] + errors[CROWD]], [*kinds, kinds[OVERLAP] + kinds[CROWD]]
        estimated = any(side.estimated for side in joins.words)
    silence, single, two, crowd, several = map(Region, seconds, ders, words, classes)
    return Overlap(
        regions=dict(zip(REGIONS, (silence, single, several), strict=True)),
        by_speakers={"two": two, "three_or_more": crowd},
        detection=Detection(*detection),
        kept=Survivors(*survivors),
        turn_recall={
            name: Share(kept, lost + kept) for name, (lost, kept) in zip(TURN_LENGTHS, turns, strict=True)
        },
        floor_seconds=floor,
        hypothesis_speech_seconds=speech,
        estimated_word_times=estimated,
    )


class _ScoredTurns:
    """Reference turns on a clock that runs only while time is scored."""

    def __init__(self, batch: Batch) -> None:
        time, self.recordings = batch.time, batch.people
        self.clock = running_total(batch.durations["scored"])
        self.slices, self.person = time.reference.times, time.reference.speaker
        self.length = lengths(time.cuts[self.slices])
        matches = time.matches(batch.time_mapping)
        self.right = union(self.clock[matches.times] + matches.speaker * STRIDE)

    def is_kept(self, person: Ints, spans: Ints) -> Mask:
        """Whether the person's label is active for at least half of the span."""
        kept: Mask = 2 * covered(self.right, spans + person * STRIDE) >= lengths(spans)
        return kept

    def by_recording(self, person: Ints, outcome: Ints, outcomes: int) -> Ints:
        return table(self.recordings.group[person], outcome, (self.recordings.count, outcomes))

    def recall(self) -> Ints:
        spans = self.clock[self.slices]
        scored = lengths(spans) > 0
        outcome = 2 * _TURN_BOUNDS.searchsorted(self.length, "right") + self.is_kept(self.person, spans)
        counts = self.by_recording(self.person[scored], outcome[scored], 2 * len(TURN_LENGTHS))
        return counts.reshape(-1, len(TURN_LENGTHS), 2)

    def survivors(self) -> Ints:
        first, second = starting_inside(self.slices, self.slices[0], below=len(self.clock))
        starts, ends = self.slices
        # Of two who start together, the one who goes on longer counts as first.
        rank = (starts * (len(self.clock) + 1) - ends) * len(starts) + np.arange(len(starts))
        in_order = rank[first] < rank[second]
        first, second = first[in_order], second[in_order]
        spans = self.clock[np.array((starts[second], np.minimum(ends[first], ends[second])))]
        real = lengths(spans) >= _SHORTEST_OVERLAP
        first, second, spans = self.person[first[real]], self.person[second[real]], spans[:, real]
        outcome = 2 * self.is_kept(first, spans) + self.is_kept(second, spans)
        return self.by_recording(first, outcome, len(Survivors.__struct_fields__))


_PARTS_OF_REGION = {"der": "der", "tcpwer": "words", "words": "words", "attribution": "attribution"}

OVERLAP_AUDIT = Measure(
    "overlap",
    Needs.TIMES,
    {"overlap": Field(overlap)},
    (
        Figure("overlap.der", "DER in overlap", "Overlap DER", "second", question=1, by_recording=False),
        Figure(
            "overlap.tcpwer", "tcpWER in overlap", "Overlap tcpWER", "word", question=1, by_recording=False
        ),
    ),
    shortcuts={
        f"{region}.{name}": f"overlap.regions.{region}.{field}"
        for region in REGIONS
        for name, field in _PARTS_OF_REGION.items()
    }
    | {f"overlap.{name}": f"overlap.detection.{name}" for name in ("precision", "recall", "f1")},
)
