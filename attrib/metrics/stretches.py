"""Stretches of time: in overlap, with each kind of diarization error, and long enough for a listen."""

import numpy as np

from attrib.arrays import Groups, Ints, Mask, number_keys
from attrib.matching.joins import batched
from attrib.matching.time.batch import Batch
from attrib.matching.time.scope import OVERLAP
from attrib.metrics.der import PARTS, mapped_errors
from attrib.metrics.findings import Finding, given_to, label_owners
from attrib.metrics.measure import Measure, Needs
from attrib.sides import Side
from attrib.spans import SECOND, crossings, lengths, union

# Severity is in words; this converts findings that are measured in time.
_WORDS_PER_SECOND = 2.5
_SHORTEST_STRETCH = 2 * SECOND
_BRIDGED_GAP = SECOND // 5
# The finding for each part of the errors.
_KINDS = "missed_speech", "false_alarm", "wrong_speaker"


def spans_where(batch: Batch, mask: Mask) -> Ints:
    slices = (mask & (batch.durations["all"] > 0)).nonzero()[0]
    return union(batch.time.cuts[np.array((slices, slices + 1))])


def overlap_spans(batch: Batch) -> Ints:
    return spans_where(batch, batch.slice_region == OVERLAP)


def error_spans(batch: Batch) -> dict[str, Ints]:
    """The scored time that has each kind of diarization error."""
    scored = batch.durations["scored"] > 0
    return {
        kind: spans_where(batch, scored & (count > 0))
        for kind, count in zip(PARTS[1:], mapped_errors(batch)[1:], strict=True)
    }


def _speakers_during(batch: Batch, side: Side, spans: Ints) -> list[tuple[str, ...]]:
    """For each span, who is active in it on one side."""
    names, turns = batch.speakers[side], batch.turns[side]
    span, turn, _ = crossings(spans, turns.times)
    _, first = number_keys(span * len(names) + turns.speaker[turn])
    active = [names[speaker] for speaker in turns.speaker[turn[first]].tolist()]
    return [tuple(sorted(each)) for each in Groups.of_sorted(span[first], spans.shape[1]).parts(active)]


@batched
def time_findings(batch: Batch) -> list[list[Finding]]:
    """Long stretches of diarization error, for recordings that have no words to show them."""
    found: list[list[Finding]] = [[] for _ in batch.members]
    if not batch.members[0].has_times or batch.members[0].has_word_times:
        return found
    bridged = [union(spans, _BRIDGED_GAP) for spans in error_spans(batch).values()]
    long = [spans[:, lengths(spans) >= _SHORTEST_STRETCH] for spans in bridged]
    kinds = [kind for kind, spans in zip(_KINDS, long, strict=True) for _ in range(spans.shape[1])]
    spans = np.hstack(long)
    recording = batch.slices.group[batch.time.cuts.searchsorted(spans[0])]
    owners = label_owners(batch, batch.time_mapping)
    for at, kind, (start, end), said, heard in zip(
        recording.tolist(),
        kinds,
        ((spans - batch.origins[recording]).T / SECOND).tolist(),
        *(_speakers_during(batch, side, spans) for side in Side),
        strict=True,
    ):
        found[at].append(
            Finding(
                recording=batch.members[at].recording.id,
                time=start,
                end=end,
                kind=kind,
                severity=round((end - start) * _WORDS_PER_SECOND, 1),
                speakers=said,
                labels=heard,
                given_to=given_to(owners[at], said, heard) if kind == "wrong_speaker" else (),
                detail=f"{end - start:.1f} s",
            )
        )
    return found


# It fills no field: asking for it gathers every measure's findings, these among them.
FINDINGS = Measure(
    "findings",
    Needs.NOTHING,
    {},
    findings=time_findings,
    finding_titles={"missed_speech": "Missed speech", "false_alarm": "Speech where there is none"},
)
