"""CTM (NIST sclite): recording, channel, start, duration, word, [confidence, type, speaker]."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from attrib.formats.parsing import choices
from attrib.formats.parsing.numbers import confidences, is_time, seconds
from attrib.formats.parsing.rows import Document, make_rows
from attrib.formats.parsing.source import Source

_EMPTY = ("NA", "<NA>", "NULL")
# Token types for coughs, noises and the like.
_NOT_WORDS = ("non-lex", "misc", "noscore")
_MARKERS = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
_ORDER = "write <ALT_BEGIN>, the alternatives with <ALT> between them, then <ALT_END>"
_Line = tuple[int, list[str]]


def recognises(lines: list[str]) -> bool:
    rows = [row for row in map(str.split, lines[:20]) if not _marker(row)]
    shaped = all(_is_line(row) and is_time(row[2]) and is_time(row[3]) for row in rows)
    # An STM whose speakers are numbers looks the same, except that its fifth field is a time.
    return shaped and not all(is_time(row[4]) for row in rows)


def _is_line(fields: list[str]) -> bool:
    return len(fields) == 5 or (6 <= len(fields) <= 8 and (is_time(fields[5]) or fields[5].upper() in _EMPTY))


def read(source: Source) -> Document:
    places, lines = [], []
    channels = defaultdict(set)
    for number, fields in _first_alternatives(source):
        if not _is_line(fields):
            source.problem(
                number, "not a CTM line; write RECORDING 1 START DURATION WORD [CONFIDENCE], one word a line"
            )
        elif len(fields) < 7 or fields[6].lower() not in _NOT_WORDS:
            places.append(number)
            lines.append(fields)
            channels[fields[0]].add(fields[1])
    start, duration = seconds(
        source, places, {"start": [line[2] for line in lines], "duration": [line[3] for line in lines]}
    )
    if any(len(each) > 1 for each in channels.values()):
        source.notices.append("each CTM channel was taken as a speaker")
    speakers = [
        line[7]
        if len(line) == 8 and line[7].upper() not in _EMPTY
        else f"channel {line[1]}"
        if len(channels[line[0]]) > 1
        else ""
        for line in lines
    ]
    confidence = confidences(source, [line[5] if len(line) > 5 else None for line in lines])
    words, recordings = [line[4] for line in lines], [line[0] for line in lines]
    return Document(
        "CTM", words=make_rows(places, start, start + duration, speakers, words, recordings, confidence)
    )


def _marker(fields: list[str]) -> str | None:
    return word if len(fields) > 4 and (word := fields[4].upper()) in _MARKERS else None


def _first_alternatives(source: Source) -> Iterator[_Line]:
    """The lines, with each block of alternatives reduced to its first, which carries the others."""
    block: list[list[_Line]] = []
    opened = 0
    for number, line in source.lines((";", "#")):
        fields = line.split()
        marker = _marker(fields) if "<" in line else None
        if marker is None and not (block and _is_line(fields)):
            yield number, fields
        elif marker is None:
            block[-1] += [(number, fields)] if fields[4] != "@" else []
        elif (marker == "<ALT_BEGIN>") == bool(block):
            source.problem(number, f"{marker} is out of place; {_ORDER}")
        elif marker == "<ALT_END>":
            source.notices.append(choices.NOTICE)
            yield from _packed(block)
            block = []
        else:
            opened = opened if block else number
            block.append([])
    if block:
        source.problem(opened, f"<ALT_BEGIN> is never closed; {_ORDER}")


def _packed(block: list[list[_Line]]) -> Iterator[_Line]:
    tokens = choices.pack([[fields[4] for _, fields in lines] for lines in block])
    # An empty first alternative takes no time, at the start of another.
    lines = block[0] or [(number, [*fields[:3], "0", *fields[4:]]) for number, fields in chain(*block)]
    for token, (number, fields) in zip(tokens, lines, strict=False):
        yield number, [*fields[:4], token, *fields[5:]]
