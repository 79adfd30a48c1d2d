"""One side of one recording: turns and text as numpy columns, times in integer microseconds."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from attrib.arrays import NO_INTS, Array, Floats, Ints, Mask, running_total
from attrib.history import History
from attrib.settings import ReadOptions
from attrib.spans import NO_SPANS, STRIDE, union_by

NO_SPEAKER = "(no speaker)"

# unscored: RTTM NOSCORE and STM ignored segments. non_lexical: RTTM NON-LEX, such as laughter.
MarkKind = Literal["unscored", "non_lexical", "unintelligible", "overlap"]


class Turns(NamedTuple):
    times: Ints
    speaker: Ints
    confidence: Floats | None = None

    def by_activity(self, speakers: int = 0) -> Ints:
        """An order of speakers that depends only on when they speak."""
        starts, ends = self.times
        order: Ints = np.lexsort(
            [np.bincount(self.speaker, key, speakers) for key in (starts * ends, ends, starts)]
        )
        return order


NO_TURNS = Turns(NO_SPANS, NO_INTS)


class Text(msgspec.Struct, frozen=True):
    """Rows of text in order of their start. A row is a segment or a single word."""

    vocabulary: list[str]
    token: Ints
    row_size: Ints
    speaker: Ints
    times: Ints | None
    # Per row: whether the file itself gave the start, and the end.
    measured: Mask
    confidence: Floats | None = None
    speaker_confidence: Floats | None = None
    # In a file of start times only, the step to which they are rounded.
    rounding: int = 0
    # Per token, the punctuation that the file keeps apart from it.
    marks_apart: Array | None = None
    history: History | None = None

    def row_of(self) -> Ints:
        """Each token's row."""
        return np.arange(len(self.row_size)).repeat(self.row_size)

    def rows(self) -> list[str]:
        tokens = [self.vocabulary[token] for token in self.token.tolist()]
        bounds = running_total(self.row_size).tolist()
        return [" ".join(tokens[bounds[row] : bounds[row + 1]]) for row in range(len(self.row_size))]


NO_TEXT = Text([], NO_INTS, NO_INTS, NO_INTS, NO_SPANS, np.zeros((2, 0), bool))


class Alternative(NamedTuple):
    words: tuple[str, ...]
    # The row that each word would join.
    rows: tuple[int, ...]


class Choice(NamedTuple):
    """Other ways to write some of one speaker's tokens. The text itself holds the first way."""

    # The token before which they would stand.
    at: int
    speaker: int
    tokens: tuple[int, ...]
    others: tuple[Alternative, ...]


class Transcript(msgspec.Struct, frozen=True):
    speakers: tuple[str, ...] = ()
    # Segments that the files give as such.
    segments: Turns = NO_TURNS
    # Words that no segment accounts for; `turns` joins them.
    loose_words: Turns = NO_TURNS
    text: Text | None = None
    marks: Mapping[MarkKind, Ints] = {}
    extent: tuple[int, int] | None = None
    choices: tuple[Choice, ...] = ()

    @property
    def empty(self) -> bool:
        return not self.speakers

    @property
    def timed(self) -> bool:
        """Whether it says who speaks when, ends included."""
        return self.extent is not None or self.empty

    def turns(self, join_gap: int) -> Turns:
        if not len(self.loose_words.speaker):
            return self.segments
        times, speaker = union_by(self.loose_words.times, self.loose_words.speaker, join_gap)
        return Turns(np.hstack((self.segments.times, times)), np.hstack((self.segments.speaker, speaker)))

    def retimed(self, move: Callable[[Ints], Ints]) -> "Transcript":
        """The same speech on another clock."""
        text = self.text
        if text is not None and text.times is not None:
            text = replace(text, times=move(text.times))
        segments, loose = (
            each._replace(times=move(each.times)) for each in (self.segments, self.loose_words)
        )
        edges = np.hstack((segments.times, loose.times))
        extent = (int(edges.min()), int(edges.max())) if edges.size else self.extent
        return replace(self, segments=segments, loose_words=loose, text=text, extent=extent)


@dataclass(frozen=True)
class Corpus(Mapping[str, Transcript]):
    """One side, loaded: transcripts by recording id."""

    transcripts: dict[str, Transcript]
    name: str = "hypothesis"
    notices: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    # Ids that only a file's name suggested, and that may therefore be paired with another.
    guessed_ids: frozenset[str] = frozenset()
    read_with: ReadOptions = field(default_factory=ReadOptions)

    def __getitem__(self, recording: str) -> Transcript:
        return self.transcripts[recording]

    def __iter__(self) -> Iterator[str]:
        return iter(self.transcripts)

    def __len__(self) -> int:
        return len(self.transcripts)

    @cached_property
    def checksum(self) -> int:
        """Of the content, whatever the files' encoding or line ends."""
        checksum = 0
        for recording, transcript in self.transcripts.items():
            text, marks, (times, speaker, _) = transcript.text, transcript.marks, transcript.segments
            names = recording, *transcript.speakers, *(text.vocabulary if text else ())
            checksum = zlib.crc32("\n".join(names).encode(), checksum)
            # Sorted, since the order of turns changes no score.
            columns = [times + speaker * STRIDE, *(marks[kind] for kind in sorted(marks))]
            columns[0].sort()
            if text:
                columns += [
                    text.token,
                    text.row_size,
                    text.speaker,
                    NO_SPANS if text.times is None else text.times,
                ]
            for column in columns:
                checksum = zlib.crc32(column.tobytes(), checksum)
            if transcript.choices:
                checksum = zlib.crc32(msgspec.json.encode(transcript.choices), checksum)
        return checksum

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r} of {len(self)} recordings>"
