"""Rows as a transcript's speakers, turns and marks, within the limits."""

import numpy as np

from attrib import limits
from attrib.arrays import Floats, Ints
from attrib.errors import InputError, plural
from attrib.formats.parsing.rows import Document, Rows
from attrib.spans import SECOND
from attrib.transcript import NO_SPEAKER, NO_TURNS, MarkKind, Transcript, Turns


def transcript_of_turns(where: str, document: Document) -> Transcript:
    turns, marks = document.turns, document.marks
    extent = extent_of(where, [turns], marks)
    speakers, (speaker,) = number_speakers(where, turns)
    return Transcript(speakers, turns_of(turns, speaker), marks=marks_of(marks), extent=extent)


def number_speakers(where: str, *kinds: Rows) -> tuple[tuple[str, ...], list[Ints]]:
    """The speakers in order of their names, and each row's."""
    columns = [rows.speaker.tolist() for rows in kinds]
    labels = sorted(set().union(*columns))
    check_size(where, len(labels), limits.SPEAKERS, "speakers")
    check_size(where, max(map(len, columns)), limits.TURNS, "turns")
    number = dict(zip(labels, range(len(labels)), strict=True)).__getitem__
    numbered = [np.fromiter(map(number, column), np.int64, len(column)) for column in columns]
    return tuple([label or NO_SPEAKER for label in labels]), numbered


def turns_of(rows: Rows, speaker: Ints) -> Turns:
    return Turns(to_ticks(rows.times), speaker, given(rows.speaker_confidence)) if len(speaker) else NO_TURNS


def marks_of(rows: Rows) -> dict[MarkKind, Ints]:
    return {kind: to_ticks(rows.times[:, rows.text == kind]) for kind in set(rows.text.tolist())}


def check_size(where: str, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{where} has {size:,} {what}, and the limit is {limit:,}; check the file, or split the recording"
        )


def extent_of(where: str, speech: list[Rows], marks: Rows) -> tuple[int, int] | None:
    spoken = [rows.times for rows in speech if rows.size]
    times = [*spoken, marks.times] if marks.size else spoken
    if not times:
        return None
    edges = times[0] if len(times) == 1 else np.concatenate(times, axis=1)
    starts, ends = edges[0], edges[1]
    first, last = starts.item(starts.argmin()), ends.item(ends.argmax())
    if last - first > limits.HOURS * 3600:
        raise InputError(
            f"{where} lasts {plural(round((last - first) / 3600), 'hour')}, "
            f"and the limit is {limits.HOURS:,}; "
            "if its times are not seconds, give --time-unit"
        )
    return (round(first * SECOND), round(last * SECOND)) if spoken else None


def to_ticks(times: Floats) -> Ints:
    return np.rint(times * SECOND).astype(np.int64, order="C")


def given(confidence: Floats) -> Floats | None:
    return None if np.count_nonzero(np.isnan(confidence)) == len(confidence) else confidence.copy()
