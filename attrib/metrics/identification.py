"""DER and word errors when the hypothesis's names are taken at their word, and not mapped.

Someone whom the reference leaves anonymous has no name to get right, so takes the best anonymous label.
"""

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.matching.words.alignment import Alignment, align_streams
from attrib.matching.words.timed_alignment import align_timed
from attrib.metrics.der import Der, der_under
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors
from attrib.sides import Sides
from attrib.text.labels import is_name
from attrib.text.words import Words


@batched
def identification(batch: Batch) -> list[Der]:
    time, mapping = batch.counted_time, batch.name_mapping
    people, labels = _anonymous(batch)
    if people.any() and labels.any():
        gain = time.shared(batch.durations["scored"]) * (people[time.person] & labels[time.label])
        best = batch.best_mapping(time, gain)
        mapping = np.where(people & (best >= 0), best, mapping)
    return der_under(batch, mapping)


def word_identification(joins: Joins) -> WordErrors:
    mapping, (said, heard) = joins.name_mapping, joins.words
    people, labels = _anonymous(joins)
    if people.any() and labels.any():
        best = _align(joins, said.keep(people[said.speaker]), heard.keep(labels[heard.speaker])).mapping
        mapping = np.where(people & np.append(labels, False)[best], best, mapping)
    alignment = joins.speaker_alignment
    if not np.array_equal(mapping, alignment.mapping):
        alignment = _align(joins, said, heard, mapping)
    return word_errors(joins.words, alignment)


def _anonymous(batch: Batch) -> Sides[Mask]:
    return batch.speakers.map(lambda names: np.array([not is_name(name) for name in names], bool))


def _align(joins: Joins, said: Words, heard: Words, mapping: Ints | None = None) -> Alignment:
    if joins.has_word_times:
        return align_timed(said, heard, joins.shape, joins.word_collar, mapping)
    return align_streams(said, heard, joins.shape, mapping)


def _missing(joins: Joins) -> dict[str, str]:
    if joins.recording.uses_names:
        return {}
    return {"identification": "the hypothesis does not use the reference's names"}


IDENTIFICATION = Measure(
    "identification",
    Needs.EITHER,
    {
        "identification": Field(identification, needs=Needs.TIMES),
        "word_identification": Field(word_identification, needs=Needs.WORDS),
    },
    (
        Figure(
            "identification",
            "DER with names taken as given",
            "Identification",
            "second",
            question=3,
            since=2,
            by_recording=False,
        ),
    ),
    missing=_missing,
)
