"""Stretches of time: in overlap, with each kind of diarization error, and long enough for a listen."""

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.joins import Joins
from attrib.matching.time.scope import OVERLAP
from attrib.metrics.der import PARTS, mapped_errors
from attrib.metrics.findings import Finding, given_to
from attrib.metrics.measure import Measure, Needs
from attrib.sides import Side
from attrib.spans import SECOND, lengths, union, union_by

# Severity is in words; this converts findings that are measured in time.
_WORDS_PER_SECOND = 2.5
_SHORTEST_STRETCH = 2 * SECOND
_BRIDGED_GAP = SECOND // 5


def spans_where(joins: Joins, mask: Mask) -> Ints:
    cuts, slices = joins.time.cuts, (mask & (joins.durations["all"] > 0)).nonzero()[0]
    return union(np.array((cuts[slices], cuts[slices + 1])))


def overlap_spans(joins: Joins) -> Ints:
    return spans_where(joins, joins.slice_region == OVERLAP)


def error_spans(joins: Joins) -> dict[str, Ints]:
    """The scored time that has each kind of diarization error."""
    scored = joins.durations["scored"] > 0
    return {
        kind: spans_where(joins, scored & (count > 0))
        for kind, count in zip(PARTS[1:], mapped_errors(joins)[1:], strict=True)
    }


def time_findings(joins: Joins) -> list[Finding]:
    """Long stretches of diarization error, for recordings that have no words to show them."""
    if not joins.has_times or joins.has_word_times:
        return []
    kinds = {"missed": "missed_speech", "false_alarm": "false_alarm", "confusion": "wrong_speaker"}
    names, by_kind = list(kinds.values()), error_spans(joins)
    group = np.repeat(np.arange(len(kinds)), [each.shape[1] for each in by_kind.values()])
    spans, group = union_by(np.hstack(list(by_kind.values())), group, _BRIDGED_GAP)
    long = lengths(spans) >= _SHORTEST_STRETCH
    spans, group = spans[:, long], group[long]
    people, labels = (joins.speakers_during(side, spans) for side in Side)
    return [
        Finding(
            recording=joins.recording.id,
            time=start,
            end=end,
            kind=names[kind],
            severity=round((end - start) * _WORDS_PER_SECOND, 1),
            speakers=said,
            labels=heard,
            given_to=given_to(joins, joins.time_mapping, said, heard)
            if names[kind] == "wrong_speaker"
            else (),
            detail=f"{end - start:.1f} s",
        )
        for (start, end), kind, said, heard in zip(
            (spans.T / SECOND).tolist(), group.tolist(), people, labels, strict=True
        )
    ]


# It fills no field: asking for it gathers every measure's findings, these among them.
FINDINGS = Measure(
    "findings",
    Needs.NOTHING,
    {},
    findings=time_findings,
    finding_titles={"missed_speech": "Missed speech", "false_alarm": "Speech where there is none"},
)
