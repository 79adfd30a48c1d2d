"""The headline counts, person by person."""

from attrib.arrays import Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.metrics.attribution import Attribution, attribution_by
from attrib.metrics.counts import Record
from attrib.metrics.der import Der, der_by_speaker
from attrib.metrics.word_errors import WordErrors, word_errors_by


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


def speaker_scores(joins: Joins, errors: Ints | None) -> list[SpeakerScores]:
    rows = joins.shape[0] + 1
    nothing = [None] * rows

    def labels(mapping: Ints) -> list[str | None]:
        return [joins.hypothesis.speakers[at] if at >= 0 else None for at in [*mapping.tolist(), -1]]

    def groups(mapping: Ints) -> tuple[Ints, Ints]:
        return joins.words[0].speaker, (inverse(mapping, joins.shape[1]) % rows)[joins.words[1].speaker]

    alignment = joins.speaker_alignment if joins.has_words else None
    scores = list(
        map(
            SpeakerScores,
            [*joins.reference.speakers, None],
            nothing if errors is None else labels(joins.time_mapping),
            labels(alignment.mapping) if alignment else nothing,
            nothing
            if errors is None
            else der_by_speaker(joins.counted_time, joins.time_mapping, errors, joins.durations["scored"]),
            word_errors_by(joins.words, alignment.partner, groups(alignment.mapping), rows)
            if alignment
            else nothing,
            attribution_by(joins.word_join, groups(joins.word_join.mapping), rows) if alignment else nothing,
        )
    )
    spare = scores[-1]
    used = (spare.der and spare.der.errors) or (spare.words and spare.words.errors)
    return scores if used or (spare.attribution and spare.attribution.added) else scores[:-1]
