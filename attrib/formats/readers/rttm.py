"""RTTM (NIST RT-09): type, recording, channel, onset, duration, two unused fields, speaker, confidence."""

import re
import warnings

import numpy as np

from attrib.errors import plural, quote
from attrib.formats.parsing.numbers import confidences, seconds
from attrib.formats.parsing.rows import Document, Rows, make_rows
from attrib.formats.parsing.source import Source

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
_COLUMNS = np.dtype(
    [
        ("type", "S8"), ("recording", "O"), ("channel", "S1"), ("onset", "f8"), ("duration", "f8"),
        ("word", "S1"), ("subtype", "S1"), ("speaker", "O"), ("confidence", "S8"), ("lookahead", "S8"),
    ]
)  # fmt: skip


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
    if (turns := _regular(source.text)) is not None:
        return Document("RTTM", turns=turns, transcribes=False, exact_labels=True)
    lines = []
    silent, lexemes = [], 0
    for number, line in source.lines((";", "#")):
        fields = line.split()
        kind = fields[0].upper()
        if kind in _IGNORED:
            silent += fields[1:2]
            lexemes += kind == "LEXEME"
        elif kind != "SPEAKER" and kind not in _MARKS:
            source.problem(
                number,
                f"{quote(fields[0])} is no RTTM line type; begin with SPEAKER, or with ;; for a comment",
            )
        elif len(fields) < (8 if kind == "SPEAKER" else 5):
            source.problem(
                number,
                f"only {plural(len(fields), 'field')}; "
                "write SPEAKER ID 1 ONSET DURATION <NA> <NA> NAME <NA> <NA>",
            )
        elif kind == "SPEAKER" and fields[5] not in _EMPTY and fields[6:8] == ["<NA>", "<NA>"]:
            source.problem(
                number, "one field too many before the speaker; take the space out of the recording id"
            )
        else:
            lines.append((number, kind, fields))
    if lexemes:
        source.notices.append("LEXEME lines are not read as words; give the words as CTM or STM")
    places = [number for number, _, _ in lines]
    onset, duration = seconds(
        source,
        places,
        {name: [line[2][at] for line in lines] for name, at in (("onset", 3), ("duration", 4))},
    )
    tails = [fields[7:] for _, _, fields in lines]
    decimals = any(len(tail) > 1 and re.fullmatch(r"\d*\.\d+", tail[1]) for tail in tails)
    named = [_name_and_confidence(tail, decimals) for tail in tails]
    rows = make_rows(
        places,
        onset,
        onset + duration,
        [name for name, _ in named],
        [_MARKS.get(kind, "") for _, kind, _ in lines],
        [fields[1] for _, _, fields in lines],
        speaker_confidence=confidences(source, [confidence for _, confidence in named]),
    )
    is_turn = rows.text == ""
    return Document(
        "RTTM",
        rows.take(is_turn),
        marks=rows.take(~is_turn),
        transcribes=False,
        exact_labels=True,
        silent_recordings=silent,
    )


def _regular(text: str) -> Rows | None:
    """Nearly all RTTM is ten plain fields a line, which numpy reads several times faster than a loop."""
    lines = text.rstrip().split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            cells = np.loadtxt(lines, _COLUMNS, comments=None, ndmin=1)
    except ValueError:
        return None
    plain = (cells["type"] == b"SPEAKER") & (cells["confidence"] == b"<NA>") & np.isfinite(cells["onset"])
    if (
        len(cells) != len(lines)
        or not (plain & np.isfinite(cells["duration"])).all()
        or "<NA>" in set(cells["speaker"])
    ):
        return None
    places = np.arange(1, len(lines) + 1)
    return make_rows(
        places, cells["onset"], cells["onset"] + cells["duration"], cells["speaker"], "", cells["recording"]
    )


def _name_and_confidence(tail: list[str], decimals: bool) -> tuple[str, str]:
    """A name may hold spaces and end in a number, so only fields that cannot be part of it come off."""
    size = len(tail)
    spare = r"<NA>|<na>|-?\d*[.,]\d+" + ("|[01]" if decimals else "")
    while size > max(len(tail) - 2, 1) and re.fullmatch(spare, tail[size - 1]):
        size -= 1
    size = next((at for at in range(1, size) if tail[at] in _EMPTY), size)
    name = " ".join(tail[:size])
    return "" if name in _EMPTY else name, tail[size] if size < len(tail) else ""
