"""From the recordings' outcomes to a system's total, and what a user should know about that total."""

from collections.abc import Iterator, Mapping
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


def pool_outcomes(outcomes: Mapping[str, Outcome], settings: Settings) -> Scores:
    """By recording."""
    every = list(outcomes.values())
    withheld = {name: reason for each in every for name, reason in each.unfinished.items()}
    headlines = {figure.name for measure in chosen(settings) for figure in measure.figures}
    if headlines & withheld.keys() and not any(headlines & each.samples.keys() for each in every):
        raise InputError(f"nothing can be scored: {next(iter(withheld.values()))}; check the times")
    if len(every) == 1:
        return every[0].scores
    withheld |= _dodged(outcomes)
    coverage: Any = pool([each.scores.coverage for each in every])
    uncounted = {part: None for part in ("time", "words") if f"coverage.{part}" in withheld}
    values: dict[str, Any] = {"coverage": replace(coverage, **uncounted)}
    for measure in chosen(settings):
        for name, field in measure.fields.items():
            samples = [each.samples[name] for each in every if name in each.samples]
            if field.pool and samples and not withheld.keys() & {name, measure.name}:
                try:
                    values[name] = field.pool(samples, settings)
                except TooLargeError as error:
                    withheld[name] = str(error)
    everywhere = {
        measure: reason
        for measure, reason in every[0].scores.unavailable.items()
        if all(measure in each.scores.unavailable for each in every)
    }
    return Scores(unavailable=withheld | everywhere, **values)


def _dodged(outcomes: Mapping[str, Outcome]) -> dict[str, str]:
    """What the hypothesis escapes in some recordings and not in others."""
    escapes: dict[str, dict[str, str]] = {}
    for recording, outcome in outcomes.items():
        for name, reason in outcome.dodged.items():
            escapes.setdefault(name, {})[recording] = reason
    return {
        name: f"{next(iter(where.values()))} in {some(where)}"
        for name, where in escapes.items()
        if any(name in each.samples for each in outcomes.values())
    }


def partial_totals(total: Scores, recordings: Mapping[str, Scores], settings: Settings) -> Iterator[Notice]:
    """The figures that some recordings lack, and so have no total or one of the others alone."""
    measures = [each for each in chosen(settings) if each.figures and each.needs is not Needs.EITHER]
    lacking: dict[str, dict[str, None]] = {}
    for measure in measures:
        where = {
            key: why for key, scores in recordings.items() if (why := scores.unavailable.get(measure.name))
        }
        if len(where) < len(recordings):
            for recording, reason in where.items():
                totals = "are not given, because of" if measure.name in total.unavailable else "leave out"
                lacking.setdefault(f"Some totals {totals} recordings where {reason}", {})[recording] = None
    for remark, ids in sorted(lacking.items()):
        yield Notice("partial_total", f"{remark}: {some(ids)}.")


def wrong_names(total: Scores, recordings: Mapping[str, Scores]) -> Iterator[Notice]:
    if total.naming and total.naming.contradicted:
        where = [key for key, scores in recordings.items() if scores.naming and scores.naming.contradicted]
        example = (recordings[where[0]].name_notes or [""])[0]
        count = plural(total.naming.contradicted, "label")
        yield Notice(
            "wrong_names",
            f"WRONG NAMES: the names disagree with the evidence for {count}, in {some(where)}. {example}",
        )
