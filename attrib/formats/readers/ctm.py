"""CTM (NIST sclite): recording, channel, start, duration, word, [confidence, type, speaker]."""

from collections import defaultdict

from attrib.errors import quote
from attrib.formats.parsing.numbers import confidences, is_time, seconds
from attrib.formats.parsing.rows import Document, make_rows
from attrib.formats.parsing.source import Source

_EMPTY = ("NA", "<NA>", "NULL")
# Token types for coughs, noises and the like.
_NOT_WORDS = ("non-lex", "misc", "noscore")


def recognises(lines: list[str]) -> bool:
    rows = [line.split() for line in lines[:20]]
    shaped = all(_is_line(row) and is_time(row[2]) and is_time(row[3]) for row in rows)
    # An STM whose speakers are numbers looks the same, except that its fifth field is a time.
    return shaped and not all(is_time(row[4]) for row in rows)


def _is_line(fields: list[str]) -> bool:
    return len(fields) == 5 or (6 <= len(fields) <= 8 and (is_time(fields[5]) or fields[5].upper() in _EMPTY))


def read(source: Source) -> Document:
    places, lines = [], []
    channels = defaultdict(set)
    for number, line in source.lines((";", "#")):
        fields = line.split()
        if not _is_line(fields):
            source.problem(
                number, "not a CTM line; write RECORDING 1 START DURATION WORD [CONFIDENCE], one word a line"
            )
        elif fields[4].upper().startswith("<ALT"):
            source.problem(
                number, f"CTM alternatives ({quote(fields[4])}) are not supported; keep one of them"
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
