"""STM (NIST sclite): recording, channel, speaker, start, end, an optional <label>, then the words."""

import re
from collections import Counter

import numpy as np

from attrib.errors import quote
from attrib.formats.parsing.numbers import is_time, seconds
from attrib.formats.parsing.rows import Document, by_level, make_rows
from attrib.formats.parsing.source import Source
from attrib.text.basic import is_tag, is_unintelligible
from attrib.text.labels import is_name

# attrib's own comments, for what meeteval would take for words and speakers if it stood in a line.
NO_LABELS = ";; words begin at the sixth field"
UNSCORED = ";; unscored:"


def recognises(lines: list[str]) -> bool:
    return all(_times_at(line.split(None, 9)) for line in lines[:20])


def _times_at(fields: list[str]) -> int | None:
    """A speaker's name may hold spaces, so the times are the first two numbers in a row after it."""
    return next(
        (at for at in range(3, min(len(fields) - 1, 8)) if is_time(fields[at]) and is_time(fields[at + 1])),
        None,
    )


def _numbered(fields: list[str], at: int, recurs: bool) -> bool:
    """Whether the first of three numbers ends the name, as in `Speaker 1 2.0 3.5`."""
    if not (fields[at].isdecimal() and len(fields) > at + 2 and is_time(fields[at + 2])):
        return False
    role = len(fields[at - 1]) > 2 and fields[at - 1].isalpha() and not is_name(fields[at - 1])
    return role or (recurs and not (fields[at + 1].isdecimal() or fields[at + 2].isdecimal()))


def read(source: Source) -> Document:
    lines, plain = [], False
    for number, line in source.lines():
        plain |= line == NO_LABELS
        fields = line.removeprefix(UNSCORED).split()
        if not fields or fields[0].startswith((";", "#")):
            continue
        if at := _times_at(fields):
            lines.append((number, fields, at))
        else:
            source.problem(
                number,
                "no start and end time; write RECORDING 1 SPEAKER START END WORDS, "
                "or begin a comment with ;;",
            )
    # One line that goes on with a number is no evidence of a numbered name, unless every line does.
    count = Counter(fields[2] for _, fields, _ in lines)
    always = len(lines) > 1 and all(_numbered(fields, at, True) for _, fields, at in lines)
    unnumbered = {
        fields[2]
        for _, fields, at in lines
        if plain or not _numbered(fields, at, always or count[fields[2]] > 1)
    }
    cells = []
    for number, fields, at in lines:
        at += fields[2] not in unnumbered
        speaker, words = " ".join(fields[2:at]), fields[at + 2 :]
        if words and not plain and re.fullmatch(r"<[^<>]*>", words[0]) and not is_unintelligible(words[0]):
            del words[0]
        text = " ".join(words)
        if "(" in text or "{" in text:
            _refuse_choices(source, number, text)
        if text or not speaker.lower().endswith(("inter_segment_gap", "intersegment_gap")):
            cells.append((number, fields[at], fields[at + 1], speaker, text, fields[0]))
    places, starts, ends, speakers, texts, recordings = zip(*cells, strict=True) if cells else [()] * 6
    start, end = seconds(source, places, {"start": starts, "end": ends})
    rows = make_rows(places, start, end, speakers, texts, recordings)
    ignored = np.array(["ignore_time_segment_in_scoring" in text.lower() for text in texts], bool)
    document = by_level("STM", rows.take(~ignored))
    document.marks = rows.take(ignored)
    document.marks.text[:] = "unscored"
    return document


def _refuse_choices(source: Source, line: int, text: str) -> None:
    if found := re.search(r"\{[^{}]*/[^{}]*\}", text):
        source.problem(
            line,
            f"STM alternatives such as {quote(found[0])} are not supported; "
            "keep one, and list the others in --equivalents",
        )
    elif (found := re.search(r"(?<!\S)\([^()\s]+\)(?!\S)", text)) and not is_tag(found[0]):
        source.problem(
            line,
            f"STM optional words such as {quote(found[0])} are not supported; "
            "delete the word, or its brackets",
        )
