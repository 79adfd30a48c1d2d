"""The headline counts, person by person."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from attrib.arrays import Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.metrics.attribution import Attribution, attribution_by
from attrib.metrics.counts import Counts, Record
from attrib.metrics.der import Der, der_by_speaker, mapped_errors
from attrib.metrics.measure import Field, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors_by
from attrib.sides import Sides


class SpeakerScores(Record, frozen=True):
    # None holds the errors of labels that map to nobody, so that the rows sum to the recording.
    speaker: str | None
    # The person's label under DER's mapping, and under the words' mapping.
    label: str | None
    word_label: str | None
    der: Der | None
    # tcpWER, or cpWER without times.
    words: WordErrors | None
    attribution: Attribution | None


class SpeakerCount(Counts, frozen=True):
    reference: int
    hypothesis: int
    # Recordings with the right number of labels, too few, and too many.
    right: int
    too_few: int
    too_many: int


@batched
def speaker_count(batch: Batch) -> list[SpeakerCount]:
    people, labels = batch.people.sizes, batch.labels.sizes
    if batch.members[0].has_times:
        said, heard = batch.time.own(batch.durations["annotated"])
        people, labels = batch.people.sums(said > 0), batch.labels.sums(heard > 0)
    counts = np.array((people, labels, labels == people, labels < people, labels > people))
    return list(map(SpeakerCount, *counts.tolist()))


def _mapped_labels(batch: Batch, mapping: Ints) -> list[str | None]:
    labels = (*batch.speakers.hypothesis, None)
    return [labels[at] for at in mapping.tolist()]


@batched
def _time_columns(batch: Batch) -> list[dict[str, Sequence[Any]]]:
    ders = der_by_speaker(batch, batch.time_mapping, mapped_errors(batch))
    labels = _mapped_labels(batch, batch.time_mapping)
    return [
        {"label": [*own_labels, None], "der": [*own_ders, spare]}
        for own_labels, own_ders, spare in zip(
            batch.people.parts(labels), batch.people.parts(ders), ders[batch.shape[0] :], strict=True
        )
    ]


def speaker_scores(joins: Joins) -> list[SpeakerScores]:
    rows = joins.shape[0] + 1
    columns: dict[str, Sequence[Any]] = dict.fromkeys(SpeakerScores.__struct_fields__, [None] * rows)
    columns["speaker"] = [*joins.reference.speakers, None]

    def groups(mapping: Ints) -> Sides[Ints]:
        said, heard = joins.words
        return Sides(said.speaker, (inverse(mapping, joins.shape[1]) % rows)[heard.speaker])

    if joins.has_times:
        columns |= _time_columns(joins)
    if joins.has_words:
        partner, mapping = joins.speaker_alignment
        columns["word_label"] = [*_mapped_labels(joins, mapping), None]
        columns["words"] = word_errors_by(joins.words, partner, groups(mapping), rows)
        columns["attribution"] = attribution_by(joins.word_join, groups(joins.word_join.mapping), rows)
    scores = list(map(SpeakerScores, *columns.values()))
    spare = scores[-1]
    used = (spare.der and spare.der.errors) or (spare.words and spare.words.errors)
    return scores if used or (spare.attribution and spare.attribution.added) else scores[:-1]


SPEAKERS = Measure(
    "speakers",
    Needs.NOTHING,
    {"speakers": Field(speaker_scores, None), "speaker_count": Field(speaker_count)},
)
