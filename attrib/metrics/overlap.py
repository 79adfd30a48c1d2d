"""Errors inside and outside overlap, and what becomes of people who talk at once."""

import numpy as np

from attrib.arrays import Ints, running_total, table
from attrib.matching.joins import Joins
from attrib.matching.time.scope import OVERLAP, REGIONS
from attrib.metrics.attribution import Attribution, attribution_by
from attrib.metrics.counts import Counts, Share, derive, ratio
from attrib.metrics.der import Der, mapped_errors, weighed
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors_by
from attrib.spans import SECOND, STRIDE, covered, lengths, starting_inside, union

TURN_LENGTHS = ("under 0.5 s", "0.5 to 1 s", "1 to 2 s", "2 to 5 s", "5 s or more")
_TURN_BOUNDS = np.array([SECOND // 2, SECOND, 2 * SECOND, 5 * SECOND])
# Briefer overlaps are the blur of a boundary, not someone coming in.
_SHORTEST_OVERLAP = SECOND // 5
# Rounded times make turns of a one-at-a-time system overlap by a hair.
_ROUNDING_SHARE = 1e-4
_CROWD = OVERLAP + 1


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


def overlap(joins: Joins) -> Overlap:
    time, durations, errors = joins.time, joins.durations["scored"], mapped_errors(joins)
    region = joins.slice_region + (time.reference_count > OVERLAP)
    seconds = (np.bincount(region, durations, _CROWD + 1) / SECOND).tolist()
    words: list[WordErrors] | list[None] = [None] * len(seconds)
    classes: list[Attribution] | list[None] = [None] * len(seconds)
    estimated = False
    if joins.has_word_times:
        regions = joins.words.map(lambda side: joins.at(region, side.middle))
        words = word_errors_by(joins.words, joins.timed_alignment.partner, regions, len(seconds))
        classes = attribution_by(joins.word_join, regions, len(seconds))
        estimated = any(side.estimated for side in joins.words)
    silence, single, two, crowd = (
        Region(seconds[at], weighed(errors, durations * (region == at)), words[at], classes[at])
        for at in range(len(seconds))
    )
    real, claimed = region >= OVERLAP, time.hypothesis_count > 1
    masks = np.array((real, claimed, real & claimed, np.maximum(errors[0] - 1, 0), time.hypothesis_count > 0))
    *detection, floor, speech = (masks.dot(durations) / SECOND).tolist()
    turns = _ScoredTurns(joins)
    return Overlap(
        dict(zip(REGIONS, (silence, single, two + crowd), strict=True)),
        {"two": two, "three_or_more": crowd},
        Detection(*detection),
        turns.survivors(),
        turns.recall(),
        floor,
        speech,
        estimated,
    )


class _ScoredTurns:
    """Reference turns on a clock that runs only while time is scored."""

    def __init__(self, joins: Joins) -> None:
        time = joins.time
        self.clock = running_total(joins.durations["scored"])
        self.slices, self.person = time.reference.times, time.reference.speaker
        self.length = lengths(time.cuts[self.slices])
        matches = time.matches(joins.time_mapping)
        self.right = union(self.clock[matches.times] + matches.speaker * STRIDE)

    def is_kept(self, person: Ints, spans: Ints) -> Ints:
        """1 where the person's label is active for at least half of the span."""
        kept: Ints = (2 * covered(self.right, spans + person * STRIDE) >= lengths(spans)).astype(np.int64)
        return kept

    def recall(self) -> dict[str, Share]:
        spans = self.clock[self.slices]
        scored = lengths(spans) > 0
        band = _TURN_BOUNDS.searchsorted(self.length, "right")
        counts = table(band[scored], self.is_kept(self.person, spans)[scored], (len(TURN_LENGTHS), 2))
        return {
            name: Share(kept, lost + kept)
            for name, (lost, kept) in zip(TURN_LENGTHS, counts.tolist(), strict=True)
        }

    def survivors(self) -> Survivors:
        first, second = starting_inside(self.slices, self.slices[0])
        starts, ends = self.slices
        # Of two who start together, the one who goes on longer counts as first.
        rank = (starts * (len(self.clock) + 1) - ends) * len(starts) + np.arange(len(starts))
        spans = self.clock[np.array((starts[second], np.minimum(ends[first], ends[second])))]
        real = (rank[first] < rank[second]) & (lengths(spans) >= _SHORTEST_OVERLAP)
        first, second, spans = self.person[first[real]], self.person[second[real]], spans[:, real]
        outcome = 2 * self.is_kept(first, spans) + self.is_kept(second, spans)
        return Survivors(*np.bincount(outcome, minlength=4).tolist())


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
