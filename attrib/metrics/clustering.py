"""Purity and coverage (as in pyannote.metrics, but inside the UEM)."""

from attrib.matching.joins import Joins
from attrib.metrics.counts import Counts, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND


class Clustering(Counts, frozen=True):
    # Each label's seconds with its main person, and each person's with their main label.
    pure: float
    hypothesis_seconds: float
    covered: float
    reference_seconds: float
    purity: float | None = None
    coverage: float | None = None

    def __post_init__(self) -> None:
        derive(self, "purity", ratio(self.pure, self.hypothesis_seconds))
        derive(self, "coverage", ratio(self.covered, self.reference_seconds))


def clustering(joins: Joins) -> Clustering:
    durations = joins.durations["annotated"]
    shared = joins.time.shared(durations)
    people, labels = joins.time.own(durations)
    sums = shared.max(axis=0, initial=0), labels, shared.max(axis=1, initial=0), people
    return Clustering(*(float(each.sum()) / SECOND for each in sums))


CLUSTERING = Measure(
    "clustering", Needs.TIMES, {"clustering": Field(clustering)}, shortcuts={"purity": "clustering.purity"}
)
