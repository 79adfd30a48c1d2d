"""From the recordings' outcomes to a system's total, and what a user should know about that total."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from attrib.engine.recordings import Outcome
from attrib.errors import InputError, TooLargeError, plural, some
from attrib.metrics.counts import pool
from attrib.metrics.measure import Needs
from attrib.metrics.registry import chosen
from attrib.metrics.scores import Scores
from attrib.result import Notice
from attrib.settings import Settings


def pool_outcomes(outcomes: Sequence[Outcome], settings: Settings) -> Scores:
    unfinished = {name: reason for each in outcomes for name, reason in each.unfinished.items()}
    headlines = {figure.name for measure in chosen(settings) for figure in measure.figures}
    if headlines & unfinished.keys() and not any(headlines & each.samples.keys() for each in outcomes):
        raise InputError(f"nothing can be scored: {next(iter(unfinished.values()))}; check the times")
    if len(outcomes) == 1:
        return outcomes[0].scores
    coverage: Any = pool([each.scores.coverage for each in outcomes])
    uncounted = {part: None for part in ("time", "words") if f"coverage.{part}" in unfinished}
    values: dict[str, Any] = {"coverage": replace(coverage, **uncounted)}
    for measure in chosen(settings):
        for name, field in measure.fields.items():
            samples = [each.samples[name] for each in outcomes if name in each.samples]
            if field.pool and samples and not unfinished.keys() & {name, measure.name}:
                try:
                    values[name] = field.pool(samples, settings)
                except TooLargeError as error:
                    unfinished[name] = str(error)
    everywhere = {
        measure: reason
        for measure, reason in outcomes[0].scores.unavailable.items()
        if all(measure in each.scores.unavailable for each in outcomes)
    }
    return Scores(unavailable=everywhere | unfinished, **values)


def partial_totals(total: Scores, recordings: Mapping[str, Scores], settings: Settings) -> Iterator[Notice]:
    pooled = {each.name for each in chosen(settings) if each.figures and each.needs is not Needs.EITHER}
    pooled -= total.unavailable.keys()
    lacking: dict[str, list[str]] = {}
    for recording, scores in recordings.items():
        for reason in {reason for measure, reason in scores.unavailable.items() if measure in pooled}:
            lacking.setdefault(reason, []).append(recording)
    for reason, ids in sorted(lacking.items()):
        yield Notice("partial_total", f"Some totals leave out recordings where {reason}: {some(ids)}.")


def wrong_names(total: Scores, recordings: Mapping[str, Scores]) -> Iterator[Notice]:
    if total.naming and total.naming.contradicted:
        where = [key for key, scores in recordings.items() if scores.naming and scores.naming.contradicted]
        example = (recordings[where[0]].name_notes or [""])[0]
        count = plural(total.naming.contradicted, "label")
        yield Notice(
            "wrong_names",
            f"WRONG NAMES: the names disagree with the evidence for {count}, in {some(where)}. {example}",
        )
