"""Running the chosen measures on each recording."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from attrib.errors import InputError
from attrib.matching.joins import Joins, Made, Recording
from attrib.matching.time.batch import with_time_joins
from attrib.metrics.coverage import coverage
from attrib.metrics.findings import Finding
from attrib.metrics.measure import Measure, Needs
from attrib.metrics.registry import MEASURES, chosen
from attrib.metrics.scores import Scores
from attrib.metrics.stretches import FINDINGS
from attrib.settings import Settings


class Outcome(NamedTuple):
    """A recording's scores, with what pooling and the views need."""

    scores: Scores
    findings: list[Finding]
    # By field of the scores.
    samples: dict[str, Any]
    kept: Made


def score_recordings(recordings: Iterable[Recording], settings: Settings) -> Iterator[Outcome]:
    """Each outcome depends on its own recording alone, so any executor can score any share of them."""
    measures = chosen(settings)
    needs = {measure.needs for measure in measures}
    # Findings are the same whichever other measures were asked for.
    finders = (
        [each for each in MEASURES.values() if each.default or each in measures]
        if FINDINGS in measures
        else []
    )
    every: Iterable[Joins] = (Joins(recording, settings) for recording in recordings)
    for joins in with_time_joins(every) if Needs.TIMES in needs else every:
        try:
            yield _score(joins, measures, needs, finders)
        except InputError as error:
            raise InputError(f"recording {joins.recording.id}: {error}") from None


def _score(joins: Joins, measures: Iterable[Measure], needs: set[Needs], finders: list[Measure]) -> Outcome:
    samples: dict[str, Any] = {}
    values: dict[str, Any] = {}
    unavailable: dict[str, str] = {}
    for measure in measures:
        unavailable |= _missing(measure, joins)
        if measure.name not in unavailable:
            for name, field in measure.fields.items():
                if (sample := field.sample(joins)) is not None:
                    samples[name] = sample
                    values[name] = field.pool([sample], joins.settings) if field.pool else sample
    findings = [
        finding
        for measure in finders
        if measure.findings and measure.name not in _missing(measure, joins)
        for finding in measure.findings(joins)
    ]
    scores = Scores(coverage=coverage(joins, needs), unavailable=unavailable, **values)
    return Outcome(scores, findings, samples, joins.kept)


def _missing(measure: Measure, joins: Joins) -> dict[str, str]:
    reason = measure.needs.lacking(joins)
    return {measure.name: reason} if reason else measure.missing(joins)
