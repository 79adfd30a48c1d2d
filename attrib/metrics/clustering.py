"""Purity and coverage (as in pyannote.metrics, but inside the UEM), and dscore's B-cubed and NMI.

For the last two, a moment's class is the set of speakers who are active in it, so silence and each kind
of overlap are classes too. Recordings share no class, which is why the sums add.
"""

import math
from hashlib import shake_128

import numpy as np

from attrib.arrays import Array, Floats, Ints
from attrib.matching.joins import Joins
from attrib.metrics.counts import Counts, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND
from attrib.transcript import Turns

# An entropy below this is what rounding leaves of a single class.
_NO_ENTROPY = 1e-12


class Clustering(Counts, frozen=True):
    # Each label's seconds with its main person, and each person's with their main label.
    pure: float
    hypothesis_seconds: float
    covered: float
    reference_seconds: float
    purity: float | None = None
    coverage: float | None = None
    # All the time, and the same weighted by each moment's B-cubed precision and recall.
    seconds: float = 0.0
    b3_precise: float = 0.0
    b3_recalled: float = 0.0
    # Sums of t ln t over the seconds t of each class, and of each pair of classes.
    reference_log_sum: float = 0.0
    hypothesis_log_sum: float = 0.0
    joint_log_sum: float = 0.0
    b3_precision: float | None = None
    b3_recall: float | None = None
    b3_f1: float | None = None
    nmi: float | None = None

    def __post_init__(self) -> None:
        derive(self, "purity", ratio(self.pure, self.hypothesis_seconds))
        derive(self, "coverage", ratio(self.covered, self.reference_seconds))
        precise, recalled = self.b3_precise, self.b3_recalled
        derive(self, "b3_precision", ratio(precise, self.seconds))
        derive(self, "b3_recall", ratio(recalled, self.seconds))
        derive(self, "b3_f1", ratio(2 * precise * recalled, (precise + recalled) * self.seconds))
        derive(self, "nmi", self._nmi() if self.seconds else None)

    def _nmi(self) -> float:
        said, heard, joint = (
            math.log(self.seconds) - log_sum / self.seconds
            for log_sum in (self.reference_log_sum, self.hypothesis_log_sum, self.joint_log_sum)
        )
        if min(said, heard) < _NO_ENTROPY:
            return float(joint < _NO_ENTROPY)
        return min(max((said + heard - joint) / math.sqrt(said * heard), 0.0), 1.0)


def clustering(joins: Joins) -> Clustering:
    time, durations = joins.time, joins.durations["annotated"]
    shared = time.shared(durations)
    people, labels = time.own(durations)
    kept = durations.nonzero()[0]
    seconds = durations[kept] / SECOND
    said, heard = (
        _class_keys(turns, speakers, len(time.cuts))[kept]
        for turns, speakers in zip((time.reference, time.hypothesis), time.shape, strict=True)
    )
    said, heard = _numbered(said), _numbered(heard)
    in_said, in_heard, in_both = (
        np.bincount(classes, seconds)[classes]
        for classes in (said, heard, _numbered(said * len(kept) + heard))
    )
    return Clustering(
        pure=float(shared.max(axis=0, initial=0).sum()) / SECOND,
        hypothesis_seconds=float(labels.sum()) / SECOND,
        covered=float(shared.max(axis=1, initial=0).sum()) / SECOND,
        reference_seconds=float(people.sum()) / SECOND,
        seconds=float(seconds.sum()),
        b3_precise=_weighted(in_both / in_heard, seconds),
        b3_recalled=_weighted(in_both / in_said, seconds),
        reference_log_sum=_weighted(np.log(in_said), seconds),
        hypothesis_log_sum=_weighted(np.log(in_heard), seconds),
        joint_log_sum=_weighted(np.log(in_both), seconds),
    )


def _weighted(values: Array, seconds: Floats) -> float:
    return float((values * seconds).sum())


def _numbered(keys: Ints) -> Ints:
    """The same small number for equal keys."""
    return np.sort(keys).searchsorted(keys)


def _class_keys(turns: Turns, speakers: int, cuts: int) -> Ints:
    """Per slice, the sum of its speakers' random 64-bit keys: a name for the set, however large it is."""
    keys = np.frombuffer(shake_128().digest(8 * speakers), "<i8")[turns.speaker]
    steps = np.zeros(cuts, np.int64)
    np.add.at(steps, turns.times[0], keys)
    np.subtract.at(steps, turns.times[1], keys)
    return steps.cumsum()


CLUSTERING = Measure(
    "clustering", Needs.TIMES, {"clustering": Field(clustering)}, shortcuts={"purity": "clustering.purity"}
)
