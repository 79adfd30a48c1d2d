"""Sentences about the run: what was left out, how errors spread, and what an option asked for."""

from collections.abc import Iterator

from attrib.errors import plural
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.report.layout import duration, percent
from attrib.report.phrases import share
from attrib.result import ResultRecord, System


def spread(system: System) -> Iterator[str]:
    for measure, rates in system.speaker_spread.items() if len(system.recordings) > 1 else ():
        yield (
            f"Over {plural(rates.speakers, 'speaker')}, {'DER' if measure == 'der' else 'word error'} "
            f"runs from {percent(rates.p10, 0)} to {percent(rates.p90, 0)} (10th to 90th percentile); "
            f"the worst is {rates.worst_speaker} in {rates.worst_recording}, at {percent(rates.worst, 0)}."
        )


def macro(system: System) -> Iterator[str]:
    if found := system.macro:
        rates = (f"{FIGURES[name].short} {percent(rate, 2)}" for name, rate in found.rates.items())
        yield f"Macro average, each {found.column} counting equally: {', '.join(rates)}."


def left_out(scores: Scores) -> Iterator[str]:
    coverage = scores.coverage
    if time := coverage.time:
        reasons = {
            "outside the UEM": time.outside_uem,
            "marked as unscored or unintelligible": time.marked,
            "around non-lexical sounds": time.non_lexical,
            "in collars": time.collar,
            "in skipped overlap": time.skipped_overlap,
        }
        lost = ", ".join(f"{duration(seconds)} {reason}" for reason, seconds in reasons.items() if seconds)
        whole = f"{duration(time.total)} of reference speech"
        yield (
            f"Of {whole}, {share(time.scored, time.total)} was scored. Left out: {lost}."
            if lost
            else f"All {whole} was scored."
        )
    if (words := coverage.words) and (words.reference_left_out or words.hypothesis_left_out):
        yield (
            "Outside the scored region: "
            f"{words.reference_left_out:,} of {words.reference_words:,} reference words, "
            f"and {words.hypothesis_left_out:,} of {words.hypothesis_words:,} hypothesis words."
        )
    if words and words.unintelligible_marks:
        yield f"The reference has {plural(words.unintelligible_marks, 'mark')} for unintelligible speech."
    by_reason: dict[str, list[str]] = {}
    for measure, reason in scores.unavailable.items():
        # A missing clock is told with the timing.
        if measure != "clock":
            by_reason.setdefault(reason, []).append(measure)
    yield from (f"Not measured ({', '.join(measures)}): {reason}." for reason, measures in by_reason.items())


def briefly_left_out(scores: Scores) -> Iterator[str]:
    time, words = scores.coverage.time, scores.coverage.words
    if time and (scored := share(time.scored, time.total)) not in ("-", "100.0%"):
        yield f"{scored} of the reference's speech was scored."
    if words and (outside := words.reference_left_out + words.hypothesis_left_out):
        yield f"Outside the scored region: {plural(outside, 'word')}."


def verification(system: System) -> Iterator[str]:
    if found := system.verification:
        yield f"{'Verified: the two agree' if found.agrees else 'The two differ'}. {found.explanation}"


def references(result: ResultRecord) -> Iterator[str]:
    if found := result.reference_disagreement:
        yield (
            f"The other references differ from the first by {percent(found.rate)} of "
            f"{plural(found.words, 'word')} compared, in {plural(found.recordings, 'recording')}: "
            "about the least error to expect of a system that is scored on one reference."
        )


def requirements(result: ResultRecord) -> Iterator[str]:
    for each in result.requirements:
        yield f"{'ok' if each.passed else 'FAILED'}: {each.requirement} for {each.system} ({each.detail})"
