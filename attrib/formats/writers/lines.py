"""A transcript as the plain lines that every writer starts from."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from attrib.arrays import Floats
from attrib.spans import SECOND
from attrib.transcript import NO_SPEAKER, Transcript, Turns

Transcripts = Mapping[str, Transcript]


class Line(NamedTuple):
    start: int | None
    end: int | None
    speaker: str
    text: str = ""
    confidence: float | None = None
    speaker_confidence: float | None = None


def decimal(ticks: int | None) -> str:
    return f"{(ticks or 0) / SECOND:.6f}".rstrip("0").rstrip(".")


def _numbers(values: Floats | None, size: int) -> list[float | None]:
    return (
        [None] * size if values is None else [None if math.isnan(each) else each for each in values.tolist()]
    )


def _name(transcript: Transcript, number: int) -> str:
    return "" if (name := transcript.speakers[number]) == NO_SPEAKER else name


def turn_lines(transcript: Transcript, turns: Turns) -> list[Line]:
    rows = zip(
        turns.times.T.tolist(),
        turns.speaker.tolist(),
        _numbers(turns.confidence, len(turns.speaker)),
        strict=True,
    )
    lines = [
        Line(start, end, _name(transcript, who), speaker_confidence=sure) for (start, end), who, sure in rows
    ]
    return sorted(lines, key=lambda line: line[:3])


def lines_of(transcript: Transcript, join_gap: int) -> list[Line]:
    """The rows of text, or where there are none, the turns."""
    text = transcript.text
    if text is None or not len(text.speaker):
        return turn_lines(transcript, transcript.turns(join_gap))
    size = len(text.speaker)
    starts, ends = ([None] * size,) * 2 if text.times is None else text.times.tolist()
    ends = ends if transcript.timed else [None] * size
    names = [_name(transcript, who) for who in text.speaker.tolist()]
    return list(
        map(
            Line,
            starts,
            ends,
            names,
            text.rows(),
            _numbers(text.confidence, size),
            _numbers(text.speaker_confidence, size),
        )
    )
