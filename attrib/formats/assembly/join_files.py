"""The rows that one side has for one recording, from however many files, joined into a transcript."""

import sys
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from attrib import limits
from attrib.arrays import Array, Floats, Ints, Mask
from attrib.errors import InputError, plural, quote
from attrib.formats.assembly.speakers import rename_turns, speakers_from_turns
from attrib.formats.assembly.start_times import rounding_of
from attrib.formats.parsing.choices import has_choices, unpack
from attrib.formats.parsing.rows import APART, NO_ROWS, Rows, concatenate
from attrib.history import History
from attrib.spans import NO_SPANS, SECOND, difference
from attrib.text.basic import is_unintelligible
from attrib.transcript import NO_SPEAKER, NO_TURNS, Choice, MarkKind, Text, Transcript, Turns


class Part(NamedTuple):
    """One file's rows for one recording. The fields are those of `Document`."""

    file: str
    transcribes: bool
    turns: Rows = NO_ROWS
    segments: Rows = NO_ROWS
    words: Rows = NO_ROWS
    marks: Rows = NO_ROWS
    history: History | None = None


def assemble(recording: str, parts: list[Part], notices: list[str]) -> Transcript:
    others = f" and {plural(len(parts) - 1, 'more file')}" if len(parts) > 1 else ""
    where = f"{parts[0].file}{others}: recording {recording}"
    if len(parts) > 1:
        _refuse_rivals(recording, parts)
    diarization = concatenate([part.turns for part in parts if not part.transcribes])
    turns = diarization if diarization.size else concatenate([part.turns for part in parts])
    segments, words = (concatenate([getattr(part, kind) for part in parts]) for kind in ("segments", "words"))
    marks = concatenate([part.marks for part in parts])
    text, loose = concatenate([segments, words]), np.zeros(0, bool)
    timed = not np.isnan(text.times).any() if text.size else True
    if not timed and not np.isnan(text.times).all():
        raise InputError(f"{where} has words with times and words without; give times to all or none")
    # Estimated ends are no evidence of who spoke when.
    ended = timed and bool(text.measured[1].any())
    extent = _extent(where, [turns, text if timed else NO_ROWS], marks)
    extent = extent if ended or turns.size else None
    if timed and text.size:
        if any(turns.speaker):
            text = speakers_from_turns(text, turns)
        text = text.take(text.times[0].argsort(kind="stable"))
        if diarization.size:
            turns = rename_turns(turns, text, notices)
        elif ended:
            turns = concatenate([turns, segments])
            # Whoever has no turn gets theirs from their words.
            owners = set(turns.speaker)
            loose = np.array([speaker not in owners for speaker in text.speaker.tolist()])
    labels = sorted({*turns.speaker.tolist(), *text.speaker.tolist()})
    _check_size(where, len(labels), limits.SPEAKERS, "speakers")
    _check_size(where, max(turns.size, text.size), limits.TURNS, "turns")
    number = {label: at for at, label in enumerate(labels)}
    speakers = tuple([label or NO_SPEAKER for label in labels])
    transcribes = any(part.transcribes for part in parts)
    written, choices = _text(where, text, number, timed) if transcribes else (None, ())
    if written and (history := _history(parts, text, written)):
        written = replace(written, history=history)
    transcript = Transcript(
        speakers,
        _turns(turns, number),
        _loose_words(written, loose),
        written,
        _marks(marks, text if timed else NO_ROWS),
        extent,
        choices,
    )
    try:
        "".join((recording, *speakers, *(transcript.text.vocabulary if transcript.text else ()))).encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"{where} holds {quote(error.object[error.start])}, which is no character; remove it"
        ) from None
    return transcript


def _history(parts: list[Part], rows: Rows, text: Text) -> History | None:
    """A log's history, if its words are the whole text."""
    logs = [part.history for part in parts if part.transcribes]
    if len(logs) != 1 or not logs[0]:
        return None
    sizes = {each.line: each.kept + len(each.words) for each in logs[0].updates}
    token = rows.place.repeat(text.row_size).argsort(kind="stable")
    return logs[0]._replace(token=token) if sum(sizes.values()) == len(token) else None


def _refuse_rivals(recording: str, parts: list[Part]) -> None:
    """Files join when they add different things. Two versions of one thing would count it twice."""
    summaries = []
    for part in parts:
        rows = concatenate([part.segments, part.words]) if part.transcribes else part.turns
        if rows.size:
            summaries.append((part, set(rows.speaker), rows.times[0].min(), rows.times[1].max()))
    for (a, a_speakers, a_start, a_end), (b, b_speakers, b_start, b_end) in combinations(summaries, 2):
        apart = min(a_end, b_end) - max(a_start, b_start) <= 0
        several = min(len(a_speakers), len(b_speakers)) > 1
        clash = several or a_speakers & b_speakers or {""} in (a_speakers, b_speakers)
        if a.transcribes == b.transcribes and clash and not apart:
            raise InputError(
                f"{a.file} and {b.file} both give {'words' if a.transcribes else 'turns'} for recording "
                f"{recording}; "
                "keep one, or if each holds one speaker, name them with --pattern '{recording}_{speaker}'"
            )


def _check_size(where: str, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{where} has {size:,} {what}, and the limit is {limit:,}; check the file, or split the recording"
        )


def _extent(where: str, speech: list[Rows], marks: Rows) -> tuple[int, int] | None:
    times = [rows.times for rows in (*speech, marks) if rows.size]
    if not times:
        return None
    starts, ends = times[0] if len(times) == 1 else np.hstack(times)
    first, last = starts.item(starts.argmin()), ends.item(ends.argmax())
    if last - first > limits.HOURS * 3600:
        raise InputError(
            f"{where} lasts {plural(round((last - first) / 3600), 'hour')}, "
            f"and the limit is {limits.HOURS:,}; "
            "its times may be in milliseconds, and must be seconds"
        )
    return (round(first * SECOND), round(last * SECOND)) if any(rows.size for rows in speech) else None


def to_ticks(times: Floats) -> Ints:
    return np.rint(times * SECOND).astype(np.int64, order="C")


def _numbered(values: Array | list[str], number: dict[str, int], kind: type = np.int64) -> Ints:
    return np.fromiter(map(number.__getitem__, values), kind, len(values))


def _given(confidence: Floats) -> Floats | None:
    return None if np.count_nonzero(np.isnan(confidence)) == len(confidence) else confidence.copy()


def _turns(rows: Rows, number: dict[str, int]) -> Turns:
    if not rows.size:
        return NO_TURNS
    return Turns(
        to_ticks(rows.times), _numbered(rows.speaker.tolist(), number), _given(rows.speaker_confidence)
    )


def _loose_words(text: Text | None, loose: Mask) -> Turns:
    if text is None or text.times is None or not loose.any():
        return NO_TURNS
    # Usually it is all of them, and the columns can be shared.
    if loose.all():
        return Turns(text.times, text.speaker)
    return Turns(text.times[:, loose], text.speaker[loose])


def _text(where: str, rows: Rows, number: dict[str, int], timed: bool) -> tuple[Text, tuple[Choice, ...]]:
    split = list(map(str.split, rows.text.tolist()))
    speaker = _numbered(rows.speaker.tolist(), number)
    split, choices = unpack(split, speaker) if has_choices("".join(rows.text.tolist())) else (split, ())
    tokens = list(chain.from_iterable(split))
    _check_size(where, len(tokens), limits.WORDS, "words")
    apart = None
    if APART in "".join(tokens):
        pieces = [token.partition(APART) for token in tokens]
        tokens, apart = [each[0] or APART for each in pieces], np.array([each[2] for each in pieces], object)
    # Interned, since a corpus repeats most of its vocabulary in every recording.
    vocabulary = list(map(sys.intern, dict.fromkeys(tokens)))
    _check_size(where, max(map(len, vocabulary), default=0), limits.WORD_CHARACTERS, "characters in one word")
    text = Text(
        vocabulary,
        _numbered(tokens, dict(zip(vocabulary, range(len(vocabulary)), strict=True)), np.int32),
        np.fromiter(map(len, split), np.int32, len(split)),
        speaker,
        to_ticks(rows.times) if timed else None,
        rows.measured.copy(),
        _given(rows.confidence),
        _given(rows.speaker_confidence),
        rounding_of(to_ticks(rows.times[0][rows.measured[0]])) if timed and not rows.measured[1].any() else 0,
        apart,
    )
    return text, choices


def _marks(marks: Rows, text: Rows) -> dict[MarkKind, Ints]:
    found: dict[MarkKind, Ints] = {
        kind: to_ticks(marks.times[:, marks.text == kind]) for kind in set(marks.text)
    }
    if text.size and (
        unclear := {
            row for row in set(text.text) if row.startswith(("[", "<", "(", "{")) and is_unintelligible(row)
        }
    ):
        is_unclear = np.array([row in unclear for row in text.text])
        # What someone else says clearly at the same time is still scored.
        clear = to_ticks(text.times[:, ~is_unclear]) if not is_unclear.all() else NO_SPANS
        found["unintelligible"] = difference(to_ticks(text.times[:, is_unclear]), clear)
    return found
