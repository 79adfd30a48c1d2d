"""Purity and coverage (as in pyannote.metrics, but inside the UEM), and dscore's B-cubed and NMI.

For the last two, a moment's class is the set of speakers who are active in it, so silence and each kind
of overlap are classes too. Recordings share no class, which is why the sums add.
"""

import math

import numpy as np

from attrib.arrays import Floats, Groups, Ints, most_by, number_keys
from attrib.matching.joins import batched
from attrib.matching.time.batch import Batch
from attrib.metrics.counts import Counts, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND
from attrib.transcript import Turns

# An entropy below this is what rounding leaves of a single class.
_NO_ENTROPY = 1e-12
_CLASS_SUMS = (
    "seconds",
    "b3_precise",
    "b3_recalled",
    "reference_log_sum",
    "hypothesis_log_sum",
    "joint_log_sum",
)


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


@batched
def clustering(batch: Batch) -> list[Clustering]:
    time, durations = batch.time, batch.durations["annotated"]
    shared, (people, labels) = time.shared(durations), time.own(durations)
    main_parts = (
        *batch.labels.sums(np.array((most_by(time.label, shared, len(labels)), labels))),
        *batch.people.sums(np.array((most_by(time.person, shared, len(people)), people))),
    )
    return [
        Clustering(*main, **dict(zip(_CLASS_SUMS, sums, strict=True)))
        for main, sums in zip(
            (np.array(main_parts).T / SECOND).tolist(), _class_sums(batch).T.tolist(), strict=True
        )
    ]


def _class_sums(batch: Batch) -> Floats:
    """A row for each of `_CLASS_SUMS`, with a column for each recording."""
    time, durations = batch.time, batch.durations["annotated"]
    kept = durations.nonzero()[0]
    recording = batch.slices.group[kept]
    keys = _random_keys(sum(time.shape) + batch.slices.count)
    # Each recording has a key too, since no two share even their silence.
    own = keys[sum(time.shape) :][recording]
    said = _class_keys(time.reference, keys, len(time.cuts))[kept] + own
    heard = _class_keys(time.hypothesis, keys[time.shape[0] :], len(time.cuts))[kept]
    joint, first = number_keys(said + heard)
    # In order of time, so that rounding does not depend on the keys.
    order = first.argsort()
    in_both, first = np.bincount(joint, durations[kept], len(first))[order], first[order]
    in_said, in_heard = (
        np.bincount(classes, in_both)[classes]
        for classes, _ in map(number_keys, (said[first], heard[first] + own[first]))
    )
    logs = np.log(np.array((in_said, in_heard, in_both)) / SECOND)
    terms = np.vstack((np.ones(len(first)), in_both / in_heard, in_both / in_said, logs))
    return Groups.of_sorted(recording[first], batch.slices.count).sums(terms * in_both) / SECOND


def _random_keys(count: int) -> Ints:
    """The first outputs of Steele, Lea and Flood's SplitMix64. numpy's generators are slow to import."""
    keys = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        keys = (keys ^ keys >> np.uint64(shift)) * np.uint64(factor)
    return keys.view(np.int64)


def _class_keys(turns: Turns, keys: Ints, cuts: int) -> Ints:
    """Per slice, the sum of its speakers' keys: a name for the set, however large it is."""
    steps = np.zeros(cuts, np.int64)
    np.add.at(steps, turns.times[0], keys[turns.speaker])
    np.subtract.at(steps, turns.times[1], keys[turns.speaker])
    return steps.cumsum()


CLUSTERING = Measure(
    "clustering", Needs.TIMES, {"clustering": Field(clustering)}, shortcuts={"purity": "clustering.purity"}
)
