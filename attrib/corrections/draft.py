"""A transcript as words that can be edited, and back again with the rest as it was."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Floats
from attrib.formats.writers.lines import Line, lines_of
from attrib.text.basic import basic
from attrib.transcript import NO_SPEAKER, Text, Transcript, Turns


@dataclass(eq=False)
class Word:
    # As written, and as compared. A tag or a lone mark has no key.
    text: str
    key: str
    # Whether it follows the word before without a space.
    glued: bool = False
    speaker: str = ""
    row: int = 0
    start: int = 0
    end: int = 0


def split(text: str) -> list[Word]:
    return [word for token in text.split() for word in _token_words(token)]


def _token_words(token: str) -> list[Word]:
    keys, folded = basic(token), token.lower()
    cuts, at = [], 0
    for key in keys:
        at = folded.find(key, at)
        if at < 0 or len(folded) != len(token):
            return [Word(token, "".join(keys))]
        cuts.append(at)
        at += len(key)
    edges = pairwise([0, *cuts[1:], len(token)])
    return [Word(token[a:b], key, glued=a > 0) for (a, b), key in zip(edges, keys or [""], strict=True)]


def written(words: list[Word]) -> str:
    return "".join(word.text if word.glued else f" {word.text}" for word in words).strip()


def share_time(words: list[Word], start: int, end: int) -> None:
    total, done = sum(len(word.text) for word in words), 0
    for word in words:
        word.start = start + (end - start) * done // total
        done += len(word.text)
        word.end = start + (end - start) * done // total


class Draft:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        text = transcript.text
        self.lines = lines_of(transcript, 0) if text and len(text.speaker) else []
        self.timed = text is None or text.times is not None
        self.spans: list[list[int]] = (
            text.times.T.tolist() if text and text.times is not None else [[0, 0]] * len(self.lines)
        )
        self.words: list[Word] = []
        for row, line in enumerate(self.lines):
            words = split(line.text)
            share_time(words, *self.spans[row])
            for word in words:
                word.speaker, word.row = line.speaker or NO_SPEAKER, row
            self.words += words
        self.segments = self._turn_lines(transcript.segments)
        self.loose = self._turn_lines(transcript.loose_words)

    def _turn_lines(self, turns: Turns) -> list[Line]:
        sure = [None] * len(turns.speaker) if turns.confidence is None else turns.confidence.tolist()
        return [
            Line(start, end, self.transcript.speakers[who], speaker_confidence=confidence)
            for (start, end), who, confidence in zip(
                turns.times.T.tolist(), turns.speaker.tolist(), sure, strict=True
            )
        ]

    def is_row(self, word: Word) -> bool:
        """Whether the file times this word by itself."""
        return self.timed and [word.start, word.end] == self.spans[word.row]

    def add_rows(self, words: list[Word], start: int, end: int) -> None:
        """Give new words that span, each in a row of its own unless the file has segments."""
        share_time(words, start, end)
        by_word = sum(map(self.is_row, self.words)) * 2 >= len(self.words)
        for row in [[word] for word in words] if by_word else [words]:
            for word in row:
                word.row = len(self.lines)
            self.lines.append(Line(row[0].start, row[-1].end, row[0].speaker))
            self.spans.append([row[0].start, row[-1].end])
            self.loose.append(self.lines[-1])

    def hand_over(self, start: int, end: int, old: str, new: str | None) -> None:
        """Give one speaker's turns within a span to another, or to nobody."""
        for turns in (self.segments, self.loose):
            for turn in list(turns):
                first, last = turn.start or 0, turn.end or 0
                if turn.speaker == old and first < end and start < last:
                    turns.remove(turn)
                    turns += [turn._replace(end=start)] if first < start else []
                    turns += [Line(max(first, start), min(last, end), new)] if new else []
                    turns += [turn._replace(start=end)] if end < last else []

    def finished(self) -> Transcript:
        rows = sorted(self._rows(), key=lambda row: row[1].start or 0)
        lines = [line for _, line in rows]
        speakers = sorted({line.speaker for line in (*lines, *self.segments, *self.loose)})
        segments, loose = (_turns(each, speakers) for each in (self.segments, self.loose))
        text = self.transcript.text
        if text is not None:
            tokens = [line.text.split() for line in lines]
            flat = [token for row in tokens for token in row]
            times, speaker, _ = _turns(lines, speakers)
            # A new row's times are estimates.
            measured = np.pad(text.measured, ((0, 0), (0, len(self.lines) - len(text.speaker))))
            text = Text(
                vocabulary=flat,
                token=np.arange(len(flat)),
                row_size=np.array(list(map(len, tokens)), np.int64),
                speaker=speaker,
                times=times if self.timed else None,
                measured=measured[:, [row for row, _ in rows]],
                confidence=_column([line.confidence for line in lines]),
                speaker_confidence=_column([line.speaker_confidence for line in lines]),
            )
        return replace(
            self.transcript,
            speakers=tuple(speakers),
            segments=segments,
            loose_words=loose,
            text=text,
            choices=(),
        )

    def _rows(self) -> list[tuple[int, Line]]:
        """Each row, cut where its speaker changes."""
        by_row = defaultdict(list)
        for word in self.words:
            by_row[word.row].append(word)
        rows = []
        for row, line in enumerate(self.lines):
            start, end = self.spans[row]
            if not line.text and row not in by_row:
                rows.append((row, line._replace(start=start, end=end, speaker=line.speaker or NO_SPEAKER)))
            runs = [list(run) for _, run in groupby(by_row[row], attrgetter("speaker"))]
            edges = [start, *(run[0].start for run in runs[1:]), end]
            for run, (first, last) in zip(runs, pairwise(edges), strict=False):
                rows.append(
                    (row, line._replace(start=first, end=last, speaker=run[0].speaker, text=written(run)))
                )
        return rows


def _column(values: list[float | None]) -> Floats | None:
    return None if all(value is None for value in values) else np.array(values, np.float64)


def _turns(lines: list[Line], speakers: list[str]) -> Turns:
    number = {name: at for at, name in enumerate(speakers)}
    return Turns(
        np.array([[line.start for line in lines], [line.end for line in lines]], np.int64),
        np.array([number[line.speaker] for line in lines], np.int64),
        _column([line.speaker_confidence for line in lines]),
    )
