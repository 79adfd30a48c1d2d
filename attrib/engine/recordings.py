"""Running the chosen measures on each recording."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from attrib.errors import InputError, TooLargeError
from attrib.matching.joins import Joins, Made, Recording
from attrib.matching.time.batch import with_time_joins
from attrib.metrics.coverage import coverage, coverage_parts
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
    # What passed a limit, and why. No total can be given for it.
    unfinished: dict[str, str]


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
    unfinished: dict[str, str] = {}
    for measure in measures:
        with _noting_limits(measure.name, unfinished):
            unavailable |= _missing(measure, joins)
            if measure.name not in unavailable:
                for name, field in measure.fields.items():
                    with _noting_limits(name, unfinished):
                        if (sample := field.sample(joins)) is not None:
                            values[name] = field.pool([sample], joins.settings) if field.pool else sample
                            samples[name] = sample
    findings: list[Finding] = []
    for measure in finders:
        with _noting_limits(FINDINGS.name if measure is FINDINGS else f"{measure.name} findings", unfinished):
            if measure.findings and measure.name not in _missing(measure, joins):
                findings += measure.findings(joins)
    parts: dict[str, Any] = dict.fromkeys(("time", "words"))
    for name, count in coverage_parts(joins, needs).items():
        with _noting_limits(f"coverage.{name}", unfinished):
            parts[name] = count(joins)
    scores = Scores(coverage=coverage(joins, **parts), unavailable=unavailable | unfinished, **values)
    return Outcome(scores, findings, samples, joins.kept, unfinished)


@contextmanager
def _noting_limits(name: str, unfinished: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        unfinished[name] = str(error)


def _missing(measure: Measure, joins: Joins) -> dict[str, str]:
    reason = measure.needs.lacking(joins)
    return {measure.name: reason} if reason else measure.missing(joins)
