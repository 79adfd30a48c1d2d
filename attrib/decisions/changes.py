"""What moved between two systems. It reads only what a result stores, so either may be a saved one."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import nlargest
from itertools import accumulate

from attrib.decisions.baseline import baseline_of, unsought
from attrib.decisions.figures import WORD_FIGURES, find, first_shared, fractions, is_absent, word_figure
from attrib.metrics.counts import Share
from attrib.metrics.findings import Finding, ranked
from attrib.metrics.scores import Scores
from attrib.metrics.terms import term_of
from attrib.result import Changes, FindingChanges, Move, ResultRecord, System, TermMove

# Most telling first. Their denominators come from the reference, so two systems' errors can be subtracted.
_MEASURES = (*WORD_FIGURES, "der", "wer")
_MOST_LISTED = 10
# Seconds. A gap this small between two findings is a ragged edge of the same fault.
_NEAR = 1.0
# Without times, findings are in the same place if they quote this many of the reference's words alike.
_SHARED_WORDS = 3
# These are about what the system added, so whoever spoke then is no part of their place.
_OF_NOBODY = ("loop", "added", "false_alarm")
_ROUNDING = 1e-6

# A recording and a person in it, or None for all of it; then the errors and what they are out of.
_Errors = dict[tuple[str, str | None], tuple[float, float]]
_Subject = tuple[str, str, str | None, str]


def changes(result: ResultRecord) -> list[Changes]:
    """Each system against its baseline, or else against the best."""
    baselines = [each for each in result.systems if each.baseline]
    scored = [each for each in result.systems if not each.baseline]
    measure = first_shared(scored, _MEASURES)
    best = min(scored, key=lambda each: find(each.total, measure).rate) if measure else scored[0]
    pairs = ((system, baseline_of(system, baselines) or best) for system in scored)
    return [
        _between(before, after, {*unsought(result.settings), *before.unsought})
        for after, before in pairs
        if before is not after
    ]


def _between(before: System, after: System, skipped: Collection[str]) -> Changes:
    sides = before, after
    measure = first_shared(sides, _MEASURES)
    by_speaker = measure == "der" or all(measure == word_figure(each.total) for each in sides)
    speaker_measure = measure if by_speaker else None
    has = {
        key: [_has(each.recordings[key]) for each in sides]
        for key in before.recordings.keys() & after.recordings
    }
    alike = {key for key, (old, new) in has.items() if old == new}
    timed = {key for key in alike if after.recordings[key].coverage.time}
    old, new = (
        [each for each in side.findings if each.recording in alike and each.kind not in skipped]
        for side in sides
    )
    # Leaving a recording out mends nothing in it.
    absent = {key for key, scores in after.recordings.items() if is_absent(scores)}
    return Changes(
        system=after.name,
        against=before.name,
        measure=measure,
        speaker_measure=speaker_measure,
        recordings=_moves(*(_by_recording(each, measure) for each in sides)) if measure else [],
        speakers=_moves(*(_by_speaker(each, speaker_measure) for each in sides)) if speaker_measure else [],
        terms=_term_moves(old, new),
        new=_summary(_unmatched(new, old, timed)),
        fixed=_summary(each for each in _unmatched(old, new, timed) if each.recording not in absent),
    )


def _has(scores: Scores) -> tuple[bool, bool]:
    """Times and words, which decide what findings a recording can have."""
    return scores.coverage.time is not None, scores.coverage.words is not None


def _by_recording(system: System, measure: str) -> _Errors:
    return {(key, None): counts for key, counts in fractions(system.recordings, measure).items()}


def _by_speaker(system: System, measure: str) -> _Errors:
    return {
        (key, row.speaker): counts.fraction
        for key, scores in system.recordings.items()
        for row in scores.speakers or []
        if row.speaker is not None and find(scores, measure)
        if (counts := row.der if measure == "der" else row.words)
    }


def _moves(before: _Errors, after: _Errors) -> list[Move]:
    """By the change in errors and not in rate, which would put the shortest first."""
    sizes = {key: abs(after[key][0] - before[key][0]) for key in after if key in before}
    return [
        Move(recording=key[0], speaker=key[1], before=Share(*before[key]), after=Share(*after[key]))
        for key in nlargest(_MOST_LISTED, sizes, key=sizes.__getitem__)
        if sizes[key] > _ROUNDING
    ]


def _term_moves(old: list[Finding], new: list[Finding]) -> list[TermMove]:
    before, after = (
        Counter((term, each.kind) for each in side if (term := term_of(each))) for side in (old, new)
    )
    moves = [
        TermMove(term=term, kind=kind, before=before[term, kind], after=after[term, kind])
        for term, kind in before | after
        if before[term, kind] != after[term, kind]
    ]
    # The user's own terms come first, however often "not" is said.
    return sorted(moves, key=lambda each: (each.kind != "term", -abs(each.after - each.before), each.term))


def _summary(findings: Iterable[Finding]) -> FindingChanges:
    worst = ranked(findings)
    return FindingChanges(dict(Counter(each.kind for each in worst).most_common()), worst[:_MOST_LISTED])


def _unmatched(findings: list[Finding], others: list[Finding], timed: Collection[str]) -> Iterator[Finding]:
    """Those with none of their kind in the same place among the others."""
    spans: dict[_Subject, list[tuple[float, float]]] = defaultdict(list)
    quoted = set()
    for other in others:
        span = _span(other, timed)
        for subject in _subjects(other):
            if span:
                spans[subject].append(span)
            else:
                quoted |= {(subject, phrase) for phrase in _phrases(other)}
    covered = {subject: _Cover(each) for subject, each in spans.items()}
    for finding in findings:
        subjects = _subjects(finding)
        if span := _span(finding, timed):
            matched = any(each in covered and covered[each].touches(*span) for each in subjects)
        else:
            matched = any((each, phrase) in quoted for each in subjects for phrase in _phrases(finding))
        if not matched:
            yield finding


def _subjects(finding: Finding) -> list[_Subject]:
    people = () if finding.kind in _OF_NOBODY else finding.speakers
    return [(finding.recording, finding.kind, term_of(finding), person) for person in people or ("",)]


def _span(finding: Finding, timed: Collection[str]) -> tuple[float, float] | None:
    """None unless it is on the reference's clock: two systems' own clocks need not agree."""
    if finding.recording not in timed or finding.time is None or finding.end is None:
        return None
    return finding.time, finding.end


def _phrases(finding: Finding) -> list[tuple[str, ...]]:
    words = finding.reference.split()
    # A term's quote is always the same words, and those around it could be another mention's too.
    size = len(words) if term_of(finding) else min(_SHARED_WORDS, len(words))
    return [tuple(words[at : at + size]) for at in range(len(words) - size + 1)]


class _Cover:
    def __init__(self, spans: list[tuple[float, float]]) -> None:
        self._starts, ends = zip(*sorted(spans), strict=True)
        self._latest_ends = list(accumulate(ends, max))

    def touches(self, start: float, end: float) -> bool:
        begun = bisect_right(self._starts, end + _NEAR)
        return begun > 0 and self._latest_ends[begun - 1] >= start - _NEAR
