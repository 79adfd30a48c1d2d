"""Jaccard error rate (Ryant and others, DIHARD II): the mean over people of 1 - shared / union."""

import numpy as np

from attrib.matching.assignment import best_mapping
from attrib.matching.joins import Joins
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


def jer(joins: Joins) -> Jer:
    """dscore maps to minimise this error and ignores collars; pyannote keeps DER's mapping and scope."""
    follows_der = joins.settings.rules.jer_follows_der
    durations = joins.durations["scored" if follows_der else "annotated"]
    shared = joins.time.shared(durations)
    people, labels = joins.time.own(durations)
    jaccard = shared / np.maximum(people[:, None] + labels - shared, 1)
    mapping = joins.time_mapping if follows_der else best_mapping(jaccard)
    speakers = int(np.count_nonzero(people))
    return Jer(speakers - float(jaccard[mapping >= 0, mapping[mapping >= 0]].sum()), speakers)


JER = headline(Figure("jer", "Mean error per speaker (JER)", "JER", "speaker"), Needs.TIMES, jer)
