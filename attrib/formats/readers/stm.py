"""STM (NIST sclite): recording, channel, speaker, start, end, an optional <label>, then the words."""

import re
from collections import Counter
from itertools import islice, product

import numpy as np

from attrib.errors import quote
from attrib.formats.parsing import choices
from attrib.formats.parsing.numbers import is_time, seconds
from attrib.formats.parsing.rows import Document, by_level, make_rows
from attrib.formats.parsing.source import Source
from attrib.text.basic import is_tag, is_unintelligible
from attrib.text.labels import is_name

# attrib's own comments, for what meeteval would take for words and speakers if it stood in a line.
NO_LABELS = ";; words begin at the sixth field"
UNSCORED = ";; unscored:"
_OPTIONAL = r"\([^()\s]+\)"
# Each optional word within braces doubles the alternatives.
_MOST_WAYS = 256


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
            text = _with_choices(source, number, text)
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


def _with_choices(source: Source, line: int, text: str) -> str:
    """`{ a / b c / @ }` is a choice, in which `@` is nothing, and so is an `(optional)` word."""

    def packed(found: re.Match[str]) -> str:
        ways: list[list[str]] = []
        for alternative in found[1].split("/") if found[1] else [found[0]]:
            each = (_forms(word) for word in alternative.split() if word != "@")
            ways += ([*filter(None, way)] for way in islice(product(*each), _MOST_WAYS + 1))
        if len(ways) > _MOST_WAYS:
            source.problem(line, f"{quote(found[0])} can be read in over {_MOST_WAYS} ways; split it up")
        return f" {' '.join(choices.pack(ways))} "

    plain = re.sub(rf"\{{(?=[^{{}}]*/)([^{{}}]*)\}}|(?<!\S){_OPTIONAL}(?!\S)", packed, text)
    if re.search(r"\{[^{}]*\s/\s", plain):
        source.problem(line, "alternatives are nested or not closed; write them as { one / another / @ }")
    if not choices.has_choices(plain):
        return text
    source.notices.append(choices.NOTICE)
    return plain.strip()


def _forms(word: str) -> tuple[str, ...]:
    return (word[1:-1], "") if re.fullmatch(_OPTIONAL, word) and not is_tag(word) else (word,)
