"""One recording to its scores, and many recordings pooled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from attrib.arrays import Ints
from attrib.errors import InputError
from attrib.matching.clock.timestamps import Timestamps, pair_timestamps
from attrib.matching.joins import Joins, Recording
from attrib.matching.time.batch import with_time_joins
from attrib.matching.voices import voices
from attrib.matching.words.join import words_by_pair
from attrib.metrics import confidence as calibration
from attrib.metrics import names, passages, terms, timing
from attrib.metrics.attribution import attribution, named_matrix
from attrib.metrics.clustering import clustering, speaker_count
from attrib.metrics.counts import pool
from attrib.metrics.coverage import coverage
from attrib.metrics.der import der, slice_errors
from attrib.metrics.findings import Finding, Quoter, time_findings
from attrib.metrics.jer import jer
from attrib.metrics.overlap import overlap
from attrib.metrics.scores import Scores
from attrib.metrics.speakers import speaker_scores
from attrib.metrics.word_errors import cer, wder, word_errors
from attrib.settings import Settings

_NEED_TIMES = frozenset(["der", "jer", "clustering", "overlap", "timing"])
_NEED_WORDS = frozenset(["wer", "cer", "cpwer", "tcpwer", "wder", "attribution", "passages", "terms"])
_ADDITIVE = (
    "der", "jer", "clustering", "speaker_count", "wer", "cer", "cpwer", "tcpwer", "wder", "attribution",
    "passages", "terms", "overlap", "naming", "identification", "word_identification", "coverage",
)  # fmt: skip


class Outcome(NamedTuple):
    """A recording's scores, with the evidence that pooling and the views need."""

    scores: Scores
    findings: list[Finding]
    kept: dict[str, object]
    timestamps: Timestamps | None
    word_claims: list[calibration.Claims]
    speaker_claims: list[calibration.Claims]


def score_recordings(recordings: Iterable[Recording], settings: Settings) -> Iterator[Outcome]:
    """Each outcome depends on its own recording alone, so any executor can score any share of them."""
    measures = settings.measures
    every: Iterable[Joins] = (Joins(recording, settings) for recording in recordings)
    for joins in with_time_joins(every) if "der" in measures else every:
        try:
            yield _Scorer(joins, measures).run()
        except InputError as error:
            raise InputError(f"recording {joins.recording.id}: {error}") from None


class _Scorer:
    def __init__(self, joins: Joins, measures: frozenset[str]) -> None:
        self.joins = joins
        self.missing = _unavailable(joins, measures)
        self.wanted = measures.difference(self.missing)
        self.fields: dict[str, Any] = {}
        self.findings: list[Finding] = []

    def run(self) -> Outcome:
        joins, wanted, fields = self.joins, self.wanted, self.fields
        errors = None
        if joins.has_times and not wanted.isdisjoint(("der", "overlap", "speakers", "findings")):
            errors = slice_errors(joins.counted_time, joins.time_mapping)
            self._count_time(errors)
        if "jer" in wanted:
            fields["jer"] = jer(joins)
        if "clustering" in wanted:
            fields["clustering"] = clustering(joins)
        if "speakers" in wanted:
            fields.update(speakers=speaker_scores(joins, errors), speaker_count=speaker_count(joins))
        if joins.has_words:
            self._count_words()
            self._explain_words()
        timestamps = self._time_stamps() if "timing" in wanted else None
        self._name()
        claims: tuple[list[calibration.Claims], list[calibration.Claims]] = [], []
        if "confidence" in wanted:
            claims = calibration.word_claims(joins), calibration.speaker_claims(joins)
            fields["confidence"] = _confidence(*claims)
            if fields["confidence"] is None:
                self.missing["confidence"] = "the hypothesis gives no confidences that the reference can test"
        made = vars(joins)
        covered = coverage(joins, time=joins.has_times and "durations" in made, words="words" in made)
        scores = Scores(coverage=covered, unavailable=self.missing, **fields)
        return Outcome(scores, self.findings, joins.kept(), timestamps, *claims)

    def _count_time(self, errors: Ints) -> None:
        if "der" in self.wanted:
            self.fields["der"] = der(errors, self.joins.durations["scored"])
        if "overlap" in self.wanted:
            self.fields["overlap"] = overlap(self.joins, errors)
        if "findings" in self.wanted and not self.joins.has_word_times:
            self.findings += time_findings(self.joins, errors)

    def _count_words(self) -> None:
        joins, wanted, fields = self.joins, self.wanted, self.fields
        if "wer" in wanted:
            fields["wer"] = word_errors(joins.words, joins.plain_alignment)
        if "cer" in wanted:
            fields["cer"] = cer(joins.words, joins.plain_alignment)
        if "wder" in wanted:
            fields["wder"] = wder(joins.words, joins.plain_alignment)
        if "cpwer" in wanted:
            fields["cpwer"] = word_errors(joins.words, joins.stream_alignment)
        if "tcpwer" in wanted:
            fields["tcpwer"] = word_errors(joins.words, joins.timed_alignment)

    def _explain_words(self) -> None:
        joins, wanted, fields = self.joins, self.wanted, self.fields
        if "attribution" in wanted:
            fields["attribution"] = attribution(joins.word_join)
            cells = words_by_pair(*joins.words, joins.word_join.partner, joins.shape)
            fields["word_matrix"] = named_matrix(cells, joins.reference.speakers, joins.hypothesis.speakers)
        if "passages" in wanted or "findings" in wanted:
            found = passages.find_passages(joins)
            if "passages" in wanted:
                fields["passages"] = passages.count_passages(found)
            if "findings" in wanted:
                self.findings += passages.passage_findings(found, Quoter(joins))
        if "terms" in wanted:
            mentions = terms.find_mentions(joins)
            fields["terms"] = terms.count_terms(mentions)
            if "findings" in wanted:
                self.findings += terms.term_findings(mentions, joins)

    def _time_stamps(self) -> Timestamps:
        joins = self.joins
        found = pair_timestamps(joins)
        result = timing.timing(found, joins)
        if found.clock is None:
            self.missing["clock"] = "too few timestamps could be paired to fit an offset or drift"
        elif result.fault:
            recording = joins.recording._replace(hypothesis=joins.hypothesis.retimed(found.clock.corrected))
            again = _Scorer(Joins(recording, joins.settings), frozenset(["der", "tcpwer"])).run().scores
            result = msgspec.structs.replace(result, corrected=timing.Corrected(again.der, again.tcpwer))
        self.fields["timing"] = result
        if "findings" in self.wanted:
            self.findings += timing.click_findings(found, joins)
        return found

    def _name(self) -> None:
        joins, fields = self.joins, self.fields
        if "names" in self.wanted:
            evidence = voices(joins)
            fields["names"] = labels = names.name_labels(evidence, joins)
            fields["naming"] = names.naming(labels, evidence)
            fields["name_notes"] = names.name_notes(labels, evidence, joins)
            if evidence.timed:
                cells = evidence.shared.T.round(6)
                fields["time_matrix"] = named_matrix(
                    cells, joins.hypothesis.speakers, joins.reference.speakers
                )
        if "identification" in self.wanted:
            if joins.has_times:
                errors = slice_errors(joins.counted_time, joins.name_mapping)
                fields["identification"] = der(errors, joins.durations["scored"])
            if joins.has_words:
                fields["word_identification"] = word_errors(joins.words, joins.named_alignment())


def _unavailable(joins: Joins, wanted: frozenset[str]) -> dict[str, str]:
    missing: dict[str, str] = {}
    reference = joins.reference
    if not joins.has_times:
        reason = f"the {'hypothesis' if reference.timed else 'reference'} has no times"
        missing |= dict.fromkeys(sorted(wanted & _NEED_TIMES), reason)
    if not joins.has_words:
        if needing := wanted & _NEED_WORDS:
            reason = f"the {'reference' if reference.text is None else 'hypothesis'} has no words"
            missing |= dict.fromkeys(sorted(needing), reason)
        if not joins.has_times:
            missing |= dict.fromkeys(
                sorted(wanted & {"names", "identification"}), "the sides share neither times nor words"
            )
    elif not joins.has_word_times and "tcpwer" in wanted:
        side = "reference" if reference.text is not None and reference.text.times is None else "hypothesis"
        missing["tcpwer"] = f"the {side}'s words have no times"
    if "identification" in wanted and not joins.recording.uses_names:
        missing["identification"] = "the hypothesis does not use the reference's names"
    return missing


def _confidence(
    words: list[calibration.Claims], speakers: list[calibration.Claims]
) -> calibration.Confidence | None:
    found = calibration.Confidence(calibration.calibration(words), calibration.calibration(speakers))
    return found if found.words or found.speakers else None


def pool_outcomes(outcomes: Sequence[Outcome], settings: Settings) -> Scores:
    if len(outcomes) == 1:
        return outcomes[0].scores
    scores = [outcome.scores for outcome in outcomes]
    fields: dict[str, Any] = {name: pool([getattr(each, name) for each in scores]) for name in _ADDITIVE}
    fields["confidence"] = _confidence(
        [claims for outcome in outcomes for claims in outcome.word_claims],
        [claims for outcome in outcomes for claims in outcome.speaker_claims],
    )
    if timestamps := [outcome.timestamps for outcome in outcomes if outcome.timestamps]:
        faults = [fault for each in scores if each.timing for fault in each.timing.clock_faults]
        corrected = pool(
            (each.timing and each.timing.corrected) or timing.Corrected(each.der, each.tcpwer)
            for each in scores
        )
        pooled = timing.pooled_timing(timestamps, settings)
        fields["timing"] = msgspec.structs.replace(
            pooled, clock_faults=faults, corrected=corrected if faults else None
        )
    everywhere = {
        measure: reason
        for measure, reason in scores[0].unavailable.items()
        if all(measure in each.unavailable for each in scores)
    }
    return Scores(unavailable=everywhere, **fields)
