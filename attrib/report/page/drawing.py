"""What the page's script draws for one recording, as columns. Times are in milliseconds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from attrib.arrays import Array, Groups, Ints
from attrib.engine.evidence import ResultWithEvidence
from attrib.matching.assignment import inverse
from attrib.matching.clicks import clicked
from attrib.matching.clock.timestamps import pair_timestamps
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch, in_batches
from attrib.metrics.findings import Finding
from attrib.metrics.streaming import live_sample
from attrib.metrics.stretches import error_spans, overlap_spans, spans_where
from attrib.report.gaps import unless_too_large
from attrib.result import System
from attrib.spans import SECOND
from attrib.text.as_written import as_written
from attrib.text.words import Words
from attrib.transcript import Turns

_PAUSE_BETWEEN_TURNS = SECOND
# A long monologue is cut, so that the two sides stay level on the page.
_MOST_WORDS_IN_TURN = 48
# How far from a paired neighbour a spare word of the hypothesis still joins that neighbour's turn.
_REACH = 2 * SECOND


def drawings(result: ResultWithEvidence, system: System) -> Iterator[dict[str, Any]]:
    findings: dict[str, list[Finding]] = {}
    for finding in system.findings:
        findings.setdefault(finding.recording, []).append(finding)
    for joins in in_batches(result.joins(recording, system.name) for recording in system.recordings):
        scores = system.recordings[joins.recording.id]
        yield {
            "people": joins.reference.speakers,
            "labels": joins.hypothesis.speakers,
            "wrongNames": [each.label for each in scores.names or [] if each.contradicted],
            "activity": unless_too_large(_activity, joins) if joins.has_times else None,
            "words": unless_too_large(_words, joins) if joins.has_words else None,
            "timing": _timing(joins) if scores.timing and scores.timing.measured else None,
            "live": _live(joins) if scores.streaming else None,
            "findings": findings.get(joins.recording.id, []),
        }


def _rounded(ticks: Ints) -> Ints:
    return (ticks + 500) // 1000


def _milliseconds(ticks: Ints) -> Any:
    return _rounded(ticks).tolist()


def _steps(values: Ints) -> Any:
    """Each value less the one before, which takes a third of the digits."""
    return np.diff(values, prepend=0).tolist()


def _digits(values: Array) -> str:
    return (values + ord("0")).astype(np.uint8).tobytes().decode()


@batched
def _activity(batch: Batch) -> list[dict[str, Any]]:
    time, mapping = batch.time, batch.time_mapping
    errors = {kind: _own_spans(batch, spans) for kind, spans in error_spans(batch).items()}
    cuts = batch.by_time(time.cuts).parts(time.cuts)
    by_recording = {
        "extent": [
            _milliseconds(own[[0, -1]] - origin) for own, origin in zip(cuts, batch.origins, strict=True)
        ],
        "said": _own_turns(batch, time.reference, batch.people),
        "heard": _own_turns(batch, time.hypothesis, batch.labels),
        "mapping": batch.people.parts(np.append(batch.labels.place, -1)[mapping].tolist()),
        "overlap": _own_spans(batch, overlap_spans(batch)),
        "unscored": _own_spans(batch, spans_where(batch, batch.durations["annotated"] == 0)),
        "errors": _records(errors),
    }
    return _records(by_recording)


def _records(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _own_spans(batch: Batch, spans: Ints, recordings: Groups | None = None) -> list[tuple[Any, Any]]:
    """Each recording's starts and ends, on its own clock."""
    recordings = recordings or batch.by_time(spans[0])
    starts, ends = _milliseconds(spans - batch.origins[recordings.group])
    return list(zip(recordings.parts(starts), recordings.parts(ends), strict=True))


def _own_turns(batch: Batch, turns: Turns, speakers: Groups) -> list[dict[str, Any]]:
    """`turns` are ranges of slices."""
    recording = speakers.group[turns.speaker]
    order = recording.argsort(kind="stable")
    recordings = Groups.of_sorted(recording[order], speakers.count)
    return _records(
        {
            "spans": _own_spans(batch, batch.time.cuts[turns.times[:, order]], recordings),
            "speaker": recordings.parts(speakers.place[turns.speaker[order]].tolist()),
        }
    )


def _timing(joins: Joins) -> dict[str, Any]:
    found, clock = clicked(joins), pair_timestamps(joins).clock
    return {
        "time": _milliseconds(found.time),
        "error": _milliseconds(found.error),
        "clock": clock and clock._asdict(),
    }


def _live(joins: Joins) -> dict[str, Any]:
    """Each word's delay until it is right for good, and the updates that have a time of receipt."""
    sample, text = live_sample(joins), joins.hypothesis.text
    assert sample and text and text.history
    _, stable, _, _ = sample.delays.seconds
    delays = None
    if (known := ~np.isnan(stable)).any():
        ends = joins.words.reference.times[1][known]
        order = ends.argsort()
        delays = {
            "time": _milliseconds(ends[order]),
            "error": _milliseconds((stable[known][order] * SECOND).astype(np.int64)),
        }
    updates = [
        (round(each.received * 1000), each.line, each.kept, each.words, each.speakers, each.final)
        for each in text.history.updates
        if not math.isnan(each.received)
    ]
    return {"delays": delays, "updates": updates}


def _words(joins: Joins) -> dict[str, Any]:
    join = joins.word_join
    sides = []
    for number, (words, classes, turn) in enumerate(
        zip(joins.words, (join.reference_class, join.hypothesis_class), _turns(joins), strict=True)
    ):
        written = as_written(words)
        sides.append(
            {
                "text": " ".join(written.pieces),
                "joined": written.joined,
                "before": written.before,
                "after": written.after,
                "speaker": words.speaker.tolist(),
                "class": _digits(classes),
                "region": _digits(joins.word_regions[number]) if joins.has_word_times else None,
                "turn": _steps(turn),
                "start": _steps(_rounded(words.times[0])) if words.timed else None,
                "measured": _digits(words.measured[0]),
            }
        )
    return {"sides": sides, "partner": _steps(join.partner), "mapping": join.mapping.tolist()}


def _turns(joins: Joins) -> tuple[Ints, Ints]:
    """Each word's turn on the page. A turn is one person's, with the hypothesis's words that answer to it."""
    said, heard = joins.words
    partner = inverse(joins.word_join.partner, len(heard))
    mine = _group(said, said.streams if said.timed else np.arange(len(said)))
    theirs = np.append(mine, -1)[partner]
    order = heard.streams if joins.has_word_times else np.arange(len(heard))
    for direction in (order, order[::-1]):
        _adopt(heard, theirs, direction, partner >= 0, _REACH if joins.has_word_times else None)
    alone = order[theirs[order] < 0]
    theirs[alone] = len(said) + _group(heard, alone)[alone]
    start = [side.times[0] if joins.has_word_times else np.arange(len(side)) for side in (said, heard)]
    used, turn = np.unique(np.concatenate((mine, theirs)), return_inverse=True)
    begins = np.full(len(used), np.iinfo(np.int64).max)
    own = np.concatenate((np.arange(len(said)), len(said) + alone))
    np.minimum.at(begins, turn[own], np.concatenate(start)[own])
    numbered = inverse(begins.argsort(kind="stable"), len(used))[turn]
    return numbered[: len(said)], numbered[len(said) :]


def _group(words: Words, order: Ints) -> Ints:
    """Number the runs of one speaker's words, taken in the given order."""
    opens = np.ones(len(order), bool)
    opens[1:] = words.breaks(order, _PAUSE_BETWEEN_TURNS)
    run = opens.cumsum() - 1
    size, place = np.bincount(run)[run], np.arange(len(order)) - opens.nonzero()[0][run]
    piece = place * -(-size // _MOST_WORDS_IN_TURN) // size
    opens[1:] |= piece[1:] != piece[:-1]
    group = np.zeros(len(words), np.int64)
    group[order] = opens.cumsum() - 1
    return group


def _adopt(heard: Words, turn: Ints, order: Ints, paired: Array, reach: int | None) -> None:
    """Give words that have no turn that of the last paired word before them in the order."""
    donor = order[np.maximum.accumulate(np.where(paired[order], np.arange(len(order)), 0))]
    takes = (turn[order] < 0) & paired[donor]
    if reach is not None:
        takes &= heard.speaker[order] == heard.speaker[donor]
        takes &= abs(heard.middle[order] - heard.middle[donor]) <= reach
    turn[order[takes]] = turn[donor[takes]]
