"""Running the chosen measures on each recording."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from attrib.errors import InputError, TooLargeError
from attrib.matching.joins import Joins, Recording
from attrib.matching.time.batch import Made, in_batches
from attrib.metrics.counts import Counts
from attrib.metrics.coverage import coverage, coverage_parts
from attrib.metrics.findings import Finding
from attrib.metrics.measure import Measure, what_it_has
from attrib.metrics.registry import MEASURES, chosen
from attrib.metrics.scores import Scores
from attrib.metrics.stretches import FINDINGS
from attrib.settings import Settings
from attrib.transcript import NO_TEXT, Transcript

T = TypeVar("T")


class Outcome(NamedTuple):
    """A recording's scores, with what pooling and the views need."""

    scores: Scores
    findings: list[Finding]
    # By field of the scores.
    samples: dict[str, Any]
    kept: Made
    # What passed a limit, and why. No total can be given for it.
    unfinished: dict[str, str]
    # What the hypothesis gave too little for, and why. A total without this recording would flatter it.
    dodged: dict[str, str]


def score_recordings(recordings: Iterable[Recording], settings: Settings) -> Iterator[Outcome]:
    """Each outcome depends on its own recording alone, so any executor can score any share of them."""
    plans: dict[tuple[object, ...], _Plan] = {}
    for joins in in_batches(Joins(recording, settings) for recording in recordings):
        if (plan := plans.get(kind := what_it_has(joins))) is None:
            plan = plans[kind] = _plan(joins)
        try:
            yield _score(joins, plan)
        except InputError as error:
            raise InputError(f"recording {joins.recording.id}: {error}") from None


class _Plan(NamedTuple):
    """What to do for any recording that has the same times and words."""

    # Each chosen measure, with the reason if the recording lacks what it needs.
    measures: list[tuple[Measure, str | None]]
    idle_fields: set[str]
    finders: list[Measure]
    dodged: dict[str, str]
    coverage: dict[str, Callable[[Joins], Counts]]


def _plan(joins: Joins) -> _Plan:
    measures = chosen(joins.settings)
    # Findings are the same whichever other measures were asked for.
    finders = (each for each in MEASURES.values() if each.findings and (each.default or each in measures))
    return _Plan(
        [(each, each.needs.lacking(joins)) for each in measures],
        {name for each in measures for name, field in each.fields.items() if field.needs.lacking(joins)},
        [each for each in finders if not each.needs.lacking(joins)] if FINDINGS in measures else [],
        dict(_dodged(joins, measures)),
        coverage_parts(joins, {each.needs for each in measures}),
    )


def _dodged(joins: Joins, measures: Iterable[Measure]) -> Iterator[tuple[str, str]]:
    """The fields that this output escapes, though an empty one would have been scored."""
    silent = Transcript(text=NO_TEXT if joins.hypothesis.text else None)
    empty = Joins(joins.recording._replace(hypothesis=silent), joins.settings)
    for measure in measures:
        for name, field in measure.fields.items():
            reason, for_empty = (
                measure.needs.lacking(each) or field.needs.lacking(each) for each in (joins, empty)
            )
            if field.pool and reason and not for_empty:
                yield name, reason


def _score(joins: Joins, plan: _Plan) -> Outcome:
    samples: dict[str, Any] = {}
    values: dict[str, Any] = {}
    unavailable: dict[str, str] = {}
    unfinished: dict[str, str] = {}
    dodged = plan.dodged

    def within_limits(name: str, step: Callable[..., T], *arguments: Any) -> T | None:
        try:
            return step(*arguments)
        except TooLargeError as error:
            unfinished[name] = str(error)
            return None

    for measure, lacking in plan.measures:
        if lacking:
            unavailable[measure.name] = lacking
        elif measure.missing:
            unavailable |= within_limits(measure.name, measure.missing, joins) or {}
        if measure.name in unavailable or measure.name in unfinished:
            continue
        for name, (take, pool, _) in measure.fields.items():
            if name in plan.idle_fields:
                continue
            if (sample := within_limits(name, take, joins)) is not None:
                samples[name] = sample
                values[name] = within_limits(name, pool, [sample], joins.settings) if pool else sample
            elif measure.figures and name not in unfinished and not joins.reference.empty:
                dodged = dodged | {name: f"the hypothesis has nothing for {name}"}
    findings: list[Finding] = []
    for measure in plan.finders:
        name = FINDINGS.name if measure is FINDINGS else f"{measure.name} findings"
        findings += within_limits(name, _findings, measure, joins) or ()
    parts = {name: within_limits(f"coverage.{name}", count, joins) for name, count in plan.coverage.items()}
    scores = Scores(coverage=coverage(joins, **parts), unavailable=unavailable | unfinished, **values)
    return Outcome(scores, findings, samples, joins.kept, unfinished, dodged)


def _findings(measure: Measure, joins: Joins) -> list[Finding]:
    is_missing = measure.missing and measure.name in measure.missing(joins)
    return measure.findings(joins) if measure.findings and not is_missing else []
