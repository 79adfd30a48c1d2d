"""RTTM (NIST RT-09): type, recording, channel, onset, duration, two unused fields, speaker, confidence."""

import re
from collections.abc import Sequence
from itertools import groupby, zip_longest

import numpy as np

from attrib.arrays import Ints
from attrib.errors import plural, quote
from attrib.formats.parsing.numbers import confidences, seconds
from attrib.formats.parsing.rows import Document, Rows, concatenate, make_rows, objects
from attrib.formats.parsing.source import Source
from attrib.lexicon import Lexicon

_MARKS = {"NOSCORE": "unscored", "NON-LEX": "non_lexical"}
_IGNORED = frozenset(
    [
        "SPKR-INFO",
        "SEGMENT",
        "NO_RT_METADATA",
        "LEXEME",
        "NON-SPEECH",
        "FILLER",
        "EDIT",
        "IP",
        "SU",
        "CB",
        "A/P",
    ]
)
_EMPTY = ("<NA>", "<na>")
# Type, recording, channel, onset and duration. What follows them is the tail.
_HEAD = 5


def recognises(lines: list[str]) -> bool:
    return any(
        len(fields := line.split()) >= 5
        and (fields[0].upper() in ("SPEAKER", "SPKR-INFO", *_MARKS))
        and (
            "<NA>" in line.upper() or (fields[0] == "SPEAKER" and len(fields) >= 8 and fields[3][0].isdigit())
        )
        for line in lines[:5]
    )


def read(source: Source) -> Document:
    # A file has few tails, so they are numbered, and each is examined once.
    tails = Lexicon()
    silent: list[str] = []
    blocks = [_read_block(source, first, lines, tails, silent) for first, lines in source.blocks()]
    rows, tail_of = concatenate([rows for rows, _ in blocks]), np.concatenate([each for _, each in blocks])
    names, sure = _speakers([tail.split()[2:] for tail in tails.numbers])
    rows = rows._replace(speaker=objects(names)[tail_of])
    if any(sure):
        rows.speaker_confidence[:] = confidences(source, sure)[tail_of]
    document = Document("RTTM", rows, transcribes=False, exact_labels=True, silent_recordings=silent)
    if np.count_nonzero(rows.text):
        document.turns, document.marks = rows.take(rows.text == ""), rows.take(rows.text != "")
    return document


def _read_block(
    source: Source, first: int, lines: list[str], lexicon: Lexicon, silent: list[str]
) -> tuple[Rows, Ints]:
    """Rows with no speakers yet, whose text is their kind of mark, and the number of each one's tail."""
    places: Sequence[int] = range(first, first + len(lines))
    kinds, recordings, _, onsets, durations, tails = _columns(lines)
    marks: list[str] | str = ""
    if kinds.count("SPEAKER") < len(lines) or any(map(_tail_fault, map(str.split, set(tails)))):
        places = [
            number for number in places if _is_row(source, number, lines[number - first].split(), silent)
        ]
        kinds, recordings, _, onsets, durations, tails = _columns(
            [lines[number - first] for number in places]
        )
        marks = [_MARKS.get(kind.upper(), "") for kind in kinds]
    onset, duration = seconds(source, places, {"onset": onsets, "duration": durations})
    # One string for a run of lines saves memory, and compares at once.
    shared: list[str] = []
    for name, run in groupby(recordings):
        shared += [name] * len(list(run))
    return make_rows(places, onset, onset + duration, text=marks, recording=shared), lexicon.number(tails)


def _columns(lines: list[str]) -> list[Sequence[str]]:
    columns: list[Sequence[str]] = list(
        zip_longest(*[line.split(None, _HEAD) for line in lines], fillvalue="")
    )
    return columns + [[""] * len(lines)] * (_HEAD + 1 - len(columns))


def _is_row(source: Source, number: int, fields: list[str], silent: list[str]) -> bool:
    """Whether the line is a turn or a mark. One of another type still names its recording."""
    if not fields or fields[0].startswith((";", "#")):
        return False
    kind = fields[0].upper()
    if kind in _IGNORED:
        silent += fields[1:2]
        if kind == "LEXEME":
            source.notices.append("LEXEME lines are not read as words; give the words as CTM or STM")
        return False
    if kind != "SPEAKER" and kind not in _MARKS:
        fault = f"{quote(fields[0])} is no RTTM line type; begin with SPEAKER, or with ;; for a comment"
    elif len(fields) < _HEAD:
        fault = _too_few(len(fields))
    else:
        fault = _tail_fault(fields[_HEAD:]) if kind == "SPEAKER" else ""
    if fault:
        source.problem(number, fault)
    return not fault


def _tail_fault(tail: list[str]) -> str:
    if len(tail) < 3:
        return _too_few(_HEAD + len(tail))
    if tail[0] not in _EMPTY and tail[1:3] == ["<NA>", "<NA>"]:
        return "one field too many before the speaker; take the space out of the recording id"
    return ""


def _too_few(fields: int) -> str:
    return f"only {plural(fields, 'field')}; write SPEAKER ID 1 ONSET DURATION <NA> <NA> NAME <NA> <NA>"


def _speakers(tails: list[list[str]]) -> tuple[list[str], list[str]]:
    """Each tail's name and confidence, from its fields after the two unused ones."""
    sure = {tail[1] for tail in tails if len(tail) > 1}.difference(_EMPTY)
    decimals = any(re.fullmatch(r"\d*\.\d+", each) for each in sure)
    pairs = [_name_and_confidence(tail, decimals) for tail in tails]
    return [name for name, _ in pairs], [confidence for _, confidence in pairs]


def _name_and_confidence(tail: list[str], decimals: bool) -> tuple[str, str]:
    """A name may hold spaces and end in a number, so only fields that cannot be part of it come off."""
    size = len(tail)
    number = r"-?\d*[.,]\d+" + ("|[01]" if decimals else "")
    while size > max(len(tail) - 2, 1) and (tail[size - 1] in _EMPTY or re.fullmatch(number, tail[size - 1])):
        size -= 1
    if size > 1:
        size = next((at for at in range(1, size) if tail[at] in _EMPTY), size)
    name, confidence = " ".join(tail[:size]), tail[size] if size < len(tail) else ""
    return "" if name in _EMPTY else name, "" if confidence in _EMPTY else confidence
