"""whisper_streaming's log: when a piece was emitted, its start and its end, in milliseconds, and its text."""

import re

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source

_LINE = r"(\d{1,9}(?:\.\d+)?) +(\d{1,9}) +(\d{1,9}) +(\S.*)"
_SOONEST_EMISSION = 100


def recognises(lines: list[str]) -> bool:
    found = [re.fullmatch(_LINE, line) for line in lines]
    return all(
        each and _SOONEST_EMISSION < float(each[1]) >= int(each[2]) <= int(each[3]) > _SOONEST_EMISSION
        for each in found
    )


def read(source: Source) -> Document:
    from attrib.formats.live.log import document_of
    from attrib.formats.live.screen import Screen
    from attrib.formats.live.words import plain

    screen = Screen()
    for number, line in source.lines():
        if found := re.fullmatch(_LINE, line):
            screen.received, start, end = (float(each) / 1000 for each in found.groups()[:3])
            screen.append(None, plain(found[4], None, start, end), [])
        else:
            source.problem(number, "not as whisper_streaming writes a line; give EMITTED START END TEXT")
    return document_of(source, screen, "live captions (whisper_streaming)")
