"""Jaccard error rate (Ryant and others, DIHARD II): the mean over people of 1 - shared / union."""

import numpy as np

from attrib.matching.joins import batched
from attrib.matching.time.batch import Batch
from attrib.metrics.counts import Rate
from attrib.metrics.measure import Figure, Needs, headline


class Jer(Rate, frozen=True):
    # The sum of the people's Jaccard errors.
    errors: float
    speakers: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.errors, self.speakers


@batched
def jer(batch: Batch) -> list[Jer]:
    """dscore maps to minimise this error and ignores collars; pyannote keeps DER's mapping and scope."""
    follows_der = batch.settings.rules.jer_follows_der
    time, durations = batch.time, batch.durations["scored" if follows_der else "annotated"]
    shared, (people, labels) = time.shared(durations), time.own(durations)
    jaccard = shared / np.maximum(people[time.person] + labels[time.label] - shared, 1)
    mapping = batch.time_mapping if follows_der else batch.best_mapping(time, jaccard)
    mapped = mapping[time.person] == time.label
    right = np.bincount(time.person[mapped], jaccard[mapped], len(people))
    speakers = batch.people.sums(people > 0)
    return list(map(Jer, (speakers - batch.people.sums(right)).astype(float).tolist(), speakers.tolist()))


JER = headline(Figure("jer", "Mean error per speaker (JER)", "JER", "speaker"), Needs.TIMES, jer)
