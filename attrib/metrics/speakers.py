"""The headline counts, person by person."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from attrib.arrays import Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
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


def speaker_count(joins: Joins) -> SpeakerCount:
    people, labels = joins.shape
    if joins.has_times:
        people, labels = (int(np.count_nonzero(own)) for own in joins.time.own(joins.durations["annotated"]))
    return SpeakerCount(people, labels, int(labels == people), int(labels < people), int(labels > people))


def speaker_scores(joins: Joins) -> list[SpeakerScores]:
    rows = joins.shape[0] + 1
    columns: dict[str, Sequence[Any]] = dict.fromkeys(SpeakerScores.__struct_fields__, [None] * rows)
    columns["speaker"] = [*joins.reference.speakers, None]

    def labels(mapping: Ints) -> list[str | None]:
        return [joins.hypothesis.speakers[at] if at >= 0 else None for at in [*mapping.tolist(), -1]]

    def groups(mapping: Ints) -> Sides[Ints]:
        said, heard = joins.words
        return Sides(said.speaker, (inverse(mapping, joins.shape[1]) % rows)[heard.speaker])

    if joins.has_times:
        columns["label"] = labels(joins.time_mapping)
        columns["der"] = der_by_speaker(
            joins.counted_time, joins.time_mapping, mapped_errors(joins), joins.durations["scored"]
        )
    if joins.has_words:
        partner, mapping = joins.speaker_alignment
        columns["word_label"] = labels(mapping)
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
