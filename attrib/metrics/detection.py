"""Speech against silence, whoever speaks (as in pyannote.metrics), over the time that DER scores."""

import numpy as np

from attrib.matching.joins import batched
from attrib.matching.time.batch import Batch
from attrib.metrics.counts import Rate, derive, ratio
from attrib.metrics.measure import Figure, Needs, headline
from attrib.spans import SECOND, difference, lengths

# The weights of NIST's OpenSAT detection cost.
_MISS_WEIGHT, _FALSE_ALARM_WEIGHT = 0.75, 0.25


class Detection(Rate, frozen=True):
    # Seconds in which anyone speaks in the reference.
    total: float
    missed: float
    false_alarm: float
    silence: float
    rate: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    cost: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.missed + self.false_alarm, self.total

    def __post_init__(self) -> None:
        super().__post_init__()
        found = self.total - self.missed
        derive(self, "precision", ratio(found, found + self.false_alarm))
        derive(self, "recall", ratio(found, self.total))
        derive(self, "f1", ratio(2 * found, found + self.false_alarm + self.total))
        miss_rate = ratio(self.missed, self.total) or 0.0
        false_alarm_rate = ratio(self.false_alarm, self.silence) or 0.0
        cost = _MISS_WEIGHT * miss_rate + _FALSE_ALARM_WEIGHT * false_alarm_rate
        derive(self, "cost", cost if self.total or self.silence else None)


@batched
def detection(batch: Batch) -> list[Detection]:
    time, durations, scope = batch.counted_time, batch.durations["scored"], batch.scope
    if not len(durations) and scope.uem is not None:
        # With no turn on either side there are no slices, and all is silence.
        return [Detection(0.0, 0.0, 0.0, int(lengths(difference(scope.uem, scope.marked)).sum()) / SECOND)]
    said, heard = time.reference_count > 0, time.hypothesis_count > 0
    states = np.array((said, said & ~heard, heard & ~said, ~said))
    return list(map(Detection, *(batch.slices.sums(states * durations) / SECOND).tolist()))


DETECTION = headline(
    Figure("detection", "Speech or silence wrong", "Detection", "second", by_recording=False),
    Needs.TIMES,
    detection,
)
