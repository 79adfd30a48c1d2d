"""Jaccard error rate (Ryant and others, DIHARD II): the mean over people of 1 - shared / union."""

import numpy as np

from attrib.matching.assignment import best_mapping_of_pairs
from attrib.matching.joins import Joins
from attrib.matching.time.join import weigh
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
    time = joins.time
    cells, cell = np.unique(time.person * time.shape[1] + time.label, return_inverse=True)
    person, label = np.divmod(cells, max(time.shape[1], 1))
    shared = np.bincount(cell, weigh(time.shared_slices, durations), len(cells))
    people, labels = time.own(durations)
    jaccard = shared / np.maximum(people[person] + labels[label] - shared, 1)
    mapping = joins.time_mapping if follows_der else best_mapping_of_pairs(person, label, jaccard, time.shape)
    speakers = int(np.count_nonzero(people))
    return Jer(speakers - float(jaccard[mapping[person] == label].sum()), speakers)


JER = headline(Figure("jer", "Mean error per speaker (JER)", "JER", "speaker"), Needs.TIMES, jer)
