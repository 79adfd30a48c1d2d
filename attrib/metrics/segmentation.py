"""Speaker changes, whatever the labels (as in pyannote.metrics by default, but inside the UEM).

Each side's edges cut the reference's speech into segments. Purity and coverage compare those segments
between the hypothesis's first edge and its last. Precision and recall count the turns that end together.
"""

import numpy as np

from attrib.arrays import Ints, run_starts
from attrib.matching.joins import Joins
from attrib.metrics.counts import Counts, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND, holds, lengths, union, union_by

# A person's pause of under half a second is no change of speaker.
_LONGEST_BRIDGED_PAUSE = SECOND // 2 - 1


class Segmentation(Counts, frozen=True):
    seconds: float
    # Each hypothesis segment's seconds in its main reference segment, and the reverse.
    pure: float
    covered: float
    matched_changes: int
    reference_changes: int
    hypothesis_changes: int
    purity: float | None = None
    coverage: float | None = None
    precision: float | None = None
    recall: float | None = None

    def __post_init__(self) -> None:
        derive(self, "purity", ratio(self.pure, self.seconds))
        derive(self, "coverage", ratio(self.covered, self.seconds))
        derive(self, "precision", ratio(self.matched_changes, self.hypothesis_changes))
        derive(self, "recall", ratio(self.matched_changes, self.reference_changes))


def segmentation(joins: Joins) -> Segmentation:
    said, heard = (turns.times[:, lengths(turns.times) > 0] for turns in joins.turns)
    people = joins.turns.reference.speaker[lengths(joins.turns.reference.times) > 0]
    bridged, _ = union_by(said, people, _LONGEST_BRIDGED_PAUSE)
    speech, starts = union(bridged), joins.counted_time.cuts[:-1]
    heard_edges = _edges_passed(heard, starts)
    compared = holds(speech, starts) & (heard_edges > 0) & (heard_edges < heard.size)
    durations = joins.durations["annotated"] * compared
    said_segment, heard_segment = _edges_passed(bridged, starts), heard_edges + _edges_passed(speech, starts)
    # Both numberings only rise, so their sum changes whenever either does.
    firsts = run_starts(said_segment + heard_segment)
    shared = np.add.reduceat(durations, firsts)
    pure, covered = (
        int(np.maximum.reduceat(shared, run_starts(segment[firsts])).sum())
        for segment in (heard_segment, said_segment)
    )
    said_changes, heard_changes = _changes(joins, said), _changes(joins, heard)
    return Segmentation(
        seconds=int(shared.sum()) / SECOND,
        pure=pure / SECOND,
        covered=covered / SECOND,
        matched_changes=int(np.minimum(said_changes, heard_changes).sum()),
        reference_changes=int(said_changes.sum()),
        hypothesis_changes=int(heard_changes.sum()),
    )


def _edges_passed(spans: Ints, moments: Ints) -> Ints:
    return np.sort(spans, axis=None).searchsorted(moments, "right")


def _changes(joins: Joins, turns: Ints) -> Ints:
    """Per slice in scope, how many distinct turns end with it. The turn that starts last makes no change."""
    ordered = turns[:, np.lexsort(turns[::-1])]
    ends = ordered[1, :-1][np.diff(ordered).any(axis=0)]
    in_scope = joins.durations["annotated"] > 0
    changes: Ints = np.bincount(joins.counted_time.cuts.searchsorted(ends) - 1, minlength=len(in_scope))
    return changes * in_scope


SEGMENTATION = Measure("segmentation", Needs.TIMES, {"segmentation": Field(segmentation)}, default=False)
