"""What every reader yields: columns of rows, with times in seconds."""

import math
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from attrib.arrays import Array, Floats, Ints, Mask
from attrib.history import History

UNKNOWN = math.nan
# In a row's text, what follows this is the punctuation of the token before, and no part of that token.
APART = "\U000f0000"
# A file lists single words if this share of so many of its rows are that.
_SINGLE_WORDS, _SAMPLE = 0.95, 500


class Row(NamedTuple):
    # Where the row is, for `Source.locate`.
    place: int
    start: float
    end: float
    speaker: str = ""
    text: str = ""
    measured: bool = True


class Rows(NamedTuple):
    """Each column has its rows along the last axis."""

    place: Ints
    times: Floats
    speaker: Array
    text: Array
    recording: Array
    confidence: Floats
    speaker_confidence: Floats
    measured: Mask

    @property
    def size(self) -> int:
        return len(self.place)

    def take(self, which: Array | slice) -> "Rows":
        if isinstance(which, slice):
            return Rows._make([column[..., which] for column in self])
        index = which.nonzero()[0] if which.dtype == bool else which
        return Rows._make([column.take(index, -1) for column in self])

    def compact(self) -> "Rows":
        """Smaller, to wait while other files are read. The places and the recording are gone."""
        speaker, text = (
            objects(list(map(sys.intern, column.tolist()))) for column in (self.speaker, self.text)
        )
        place, recording = (np.broadcast_to(np.array(blank), self.size) for blank in (0, None))
        sure, sure_of_speaker = (
            np.broadcast_to(UNKNOWN, self.size) if np.isnan(column).all() else column
            for column in (self.confidence, self.speaker_confidence)
        )
        return Rows(place, self.times, speaker, text, recording, sure, sure_of_speaker, self.measured)


def make_rows(
    place: Sequence[int] | Ints,
    start: Sequence[float] | Floats,
    end: Sequence[float] | Floats,
    speaker: Sequence[str] | Array | str = "",
    text: Sequence[str] | Array | str = "",
    recording: Sequence[str] | Array | str = "",
    confidence: Sequence[float] | Floats | float = UNKNOWN,
    speaker_confidence: Sequence[float] | Floats | float = UNKNOWN,
    measured: Sequence[bool] | bool = True,
) -> Rows:
    size = len(place)
    times = np.array((start, end), float).reshape(2, size)
    known = ~np.isnan(times)
    return Rows(
        np.arange(place.start, place.stop, place.step)
        if isinstance(place, range)
        else _column(place, np.int64, size),
        times,
        _column(speaker, object, size),
        _column(text, object, size),
        _column(recording, object, size),
        _column(confidence, float, size),
        _column(speaker_confidence, float, size),
        known if measured is True else known & _column(measured, bool, size),
    )


def _column(values: Any, kind: type, size: int) -> Array:
    """An array of its own, from a value for each row or one for all."""
    if isinstance(values, list | tuple):
        return np.fromiter(values, kind, size)
    filled: Array = np.empty(size, kind)
    filled[:] = values
    return filled


def objects(cells: Sequence[Any]) -> Array:
    """Unlike `np.array`, this does not look inside the cells."""
    return np.fromiter(cells, object, len(cells))


NO_ROWS = make_rows([], [], [])


def from_list(rows: Sequence[Row]) -> Rows:
    if not rows:
        return NO_ROWS
    place, start, end, speaker, text, measured = zip(*rows, strict=True)
    return make_rows(place, start, end, speaker, text, measured=measured)


def concatenate(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    parts = [part for part in parts if len(part.place)]
    if len(parts) < 2:
        return parts[0] if parts else NO_ROWS
    return Rows._make([np.concatenate(columns, axis=-1) for columns in zip(*parts, strict=True)])


class Document(msgspec.Struct):
    format: str
    # Who speaks when, with no text.
    turns: Rows = NO_ROWS
    # Text whose rows are turns as well.
    segments: Rows = NO_ROWS
    # Text whose rows are not turns: they get turns from elsewhere, or by joining.
    words: Rows = NO_ROWS
    # Spans whose text is a `transcript.MarkKind`.
    marks: Rows = NO_ROWS
    # Whether the format has text, even if this file has none.
    transcribes: bool = True
    # Services write the odd backwards word, which their users cannot fix.
    from_service: bool = False
    # The accepted scorers tell these labels apart by letter case, so attrib does too.
    exact_labels: bool = False
    # Whether the file says what its times count, so that no option or audit need.
    unit_known: bool = False
    # Of a live log. A row's place is then the number of its first word.
    history: History | None = None
    # Recordings that the file names although it has no rows for them.
    silent_recordings: list[str] = []

    @property
    def text(self) -> Rows:
        return concatenate([self.segments, self.words])

    def without_rows(self) -> "Document":
        return Document(self.format, transcribes=self.transcribes, history=self.history)

    def filled(self) -> list[tuple[str, Rows]]:
        """Each kind of rows that it has, by the name of its field."""
        kinds = (
            ("turns", self.turns),
            ("segments", self.segments),
            ("words", self.words),
            ("marks", self.marks),
        )
        return [(kind, rows) for kind, rows in kinds if len(rows.place)]


def share_during(times: Floats, others: Floats) -> float:
    """The share of the spans whose middle lies in one of the others."""
    starts, ends = np.sort(others)
    middles = times.mean(axis=0)
    return float((starts.searchsorted(middles) > ends.searchsorted(middles)).mean())


def by_level(format: str, rows: Rows) -> Document:
    """For formats that hold either segments or single words, and do not say which."""
    return Document(format, words=rows) if is_word_level(rows) else Document(format, segments=rows)


def is_word_level(rows: Rows) -> bool:
    every = slice(None, None, rows.size // _SAMPLE + 1)
    texts, times = rows.text[every].tolist(), rows.times[:, every]
    single = [len(text.split(None, 1)) for text in texts].count(1)
    if single < _SINGLE_WORDS * len(texts) or len(set(texts)) < 2:
        return False
    # One-word labels on long spans, such as "speech", are segments.
    return bool(2 * np.count_nonzero(times[1] > times[0] + 1) <= len(texts))
