"""Rows that have text as a transcript."""

import sys
from itertools import chain

import msgspec
import numpy as np

from attrib import limits
from attrib.arrays import Array, Ints, Mask
from attrib.errors import InputError
from attrib.formats.assembly.speakers import rename_turns, speakers_from_turns
from attrib.formats.assembly.start_times import rounding_of
from attrib.formats.assembly.turns import (
    check_size,
    extent_of,
    given,
    marks_of,
    number_speakers,
    to_ticks,
    turns_of,
)
from attrib.formats.parsing.choices import has_choices, unpack
from attrib.formats.parsing.rows import APART, NO_ROWS, Document, Rows, concatenate, objects
from attrib.history import History
from attrib.lexicon import Lexicon
from attrib.spans import NO_SPANS, difference
from attrib.text.basic import is_unintelligible
from attrib.transcript import NO_TURNS, Choice, MarkKind, Text, Transcript, Turns

_BRACKETS = ("[", "<", "(", "{")


def transcript_of_text(where: str, document: Document, notices: list[str], *, diarized: bool) -> Transcript:
    """`diarized` says that the turns come from files of their own."""
    turns, rows = document.turns, document.text
    untimed = np.count_nonzero(np.isnan(rows.times))
    if 0 < untimed < rows.times.size:
        raise InputError(f"{where} has words with times and words without; give times to all or none")
    # Estimated ends are no evidence of who spoke when.
    ended = not untimed and bool(np.count_nonzero(rows.measured[1]))
    extent = extent_of(where, [turns, NO_ROWS if untimed else rows], document.marks)
    extent = extent if ended or turns.size else None

    if rows.size and not untimed:
        rows = _in_order(speakers_from_turns(rows, turns) if any(turns.speaker) else rows)
        if diarized:
            turns = rename_turns(turns, rows, notices)
        elif ended:
            turns = concatenate([turns, document.segments])

    speakers, (of_turn, of_row) = number_speakers(where, turns, rows)
    text, choices = _text(where, rows, of_row, document.history, timed=not untimed)
    loose, marks = NO_TURNS, marks_of(document.marks)
    if text.times is not None:
        if ended and not diarized:
            # Whoever has no turn gets theirs from their words.
            loose = _loose_words(
                text.times, of_row, (np.bincount(of_turn, minlength=len(speakers)) == 0)[of_row]
            )
        marks |= _unintelligible(rows, text)
    return Transcript(speakers, turns_of(turns, of_turn), loose, text, marks, extent, choices)


def _in_order(rows: Rows) -> Rows:
    starts = rows.times[0]
    return rows.take(starts.argsort(kind="stable")) if np.count_nonzero(starts[1:] < starts[:-1]) else rows


def _loose_words(times: Ints, speaker: Ints, loose: Mask) -> Turns:
    if not (count := np.count_nonzero(loose)):
        return NO_TURNS
    # Usually it is all of them, and the columns can be shared.
    return Turns(times, speaker) if count == len(loose) else Turns(times[:, loose], speaker[loose])


def _text(
    where: str, rows: Rows, speaker: Ints, history: History | None, *, timed: bool
) -> tuple[Text, tuple[Choice, ...]]:
    tokens = _tokens(rows.text.tolist(), speaker)
    check_size(where, len(tokens.words), limits.WORDS, "words")
    lexicon = Lexicon()
    token = lexicon.number(tokens.words, np.int32)
    # Interned, since a corpus repeats most of its vocabulary in every recording.
    vocabulary = list(map(sys.intern, lexicon.numbers))
    check_size(where, max(map(len, vocabulary), default=0), limits.WORD_CHARACTERS, "characters in one word")
    times = to_ticks(rows.times) if timed else None
    starts_only = times is not None and not np.count_nonzero(rows.measured[1])
    text = Text(
        vocabulary=vocabulary,
        token=token,
        row_size=tokens.row_size,
        speaker=speaker,
        times=times,
        measured=rows.measured.copy(),
        confidence=given(rows.confidence),
        speaker_confidence=given(rows.speaker_confidence),
        rounding=rounding_of(to_ticks(rows.times[0][rows.measured[0]])) if starts_only else 0,
        marks_apart=tokens.marks_apart,
        history=history and _placed(history, rows.place.repeat(tokens.row_size)),
    )
    return text, tokens.choices


class _Tokens(msgspec.Struct):
    words: list[str]
    row_size: Array
    choices: tuple[Choice, ...] = ()
    marks_apart: Array | None = None


def _tokens(texts: list[str], speaker: Ints) -> _Tokens:
    whole = "".join(texts)
    is_a_word_a_row = all(texts) and whole.split(None, 1) == [whole] and not has_choices(whole)
    if is_a_word_a_row:
        tokens = _Tokens(texts, np.ones(len(texts), np.int32))
    else:
        split = list(map(str.split, texts))
        split, choices = unpack(split, speaker) if has_choices(whole) else (split, ())
        sizes = np.fromiter(map(len, split), np.int32, len(split))
        tokens = _Tokens(list(chain.from_iterable(split)), sizes, choices)
    if APART in whole:
        pieces = [token.partition(APART) for token in tokens.words]
        tokens.words = [word or APART for word, _, _ in pieces]
        tokens.marks_apart = objects([mark for _, _, mark in pieces])
    return tokens


def _placed(history: History, place_of_token: Ints) -> History | None:
    """A log's history, if its words are the whole text."""
    sizes = {each.line: each.kept + len(each.words) for each in history.updates}
    if sum(sizes.values()) != len(place_of_token):
        return None
    return history._replace(token=place_of_token.argsort(kind="stable"))


def _unintelligible(rows: Rows, text: Text) -> dict[MarkKind, Ints]:
    everything = "".join(text.vocabulary)
    if not any(bracket in everything for bracket in _BRACKETS):
        return {}
    texts = rows.text.tolist()
    if not (unclear := {row for row in set(texts) if row.startswith(_BRACKETS) and is_unintelligible(row)}):
        return {}
    is_unclear = np.array([row in unclear for row in texts])
    # What someone else says clearly at the same time is still scored.
    clear = to_ticks(rows.times[:, ~is_unclear]) if not is_unclear.all() else NO_SPANS
    return {"unintelligible": difference(to_ticks(rows.times[:, is_unclear]), clear)}
