"""Time stamps in running text: where they stand, and which second of the audio they mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats
from attrib.errors import quote
from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import UNKNOWN
from attrib.formats.parsing.source import Source

_HOUR, _DAY = 3600, 86400
_DATE = r"(?:\d{4}-\d\d-\d\d[ T]|\d\d?[/.]\d\d?[/.]\d{2,4},? )?"
CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:\.\d+|,\d{1,3}(?![\d:]))?(?:\s?[AaPp][Mm]\b)?"
_SECONDS = r"\d{1,9}(?:\.\d+)?(?:m?s\b)?"
# A start and an end share a notation, which keeps the 1 of `Speaker 1 0:05` in the name.
_STAMP = re.compile(
    rf"(?P<open>[\[(（<{{]\s*)?(?<![\w.:+])(?:start[=:] ?)?{_DATE}(?P<start>(?P<clock>{CLOCK})|{_SECONDS})"
    r"(?:(?(open)[\])]?)\s{0,9}(?P<between>-+>?|[–—→~,]|=>|to|\s)\s{0,9}(?(open)[\[(]?)"
    rf"(?:(?:stop|end)[=:] ?)?(?P<end>(?(clock){CLOCK}|{_SECONDS})))?"
    r"(?![\d%]|[.:]\d)(?(open)\s*[\])）>}])"
)
# Most lines have none, which is far quicker to see.
_DIGIT = re.compile(r"\d")


class Stamp(NamedTuple):
    before: str
    start: str
    end: str
    after: str
    bracketed: bool


def find_stamps(line: str) -> list[Stamp]:
    """The first and the last time, or pair of times, that cannot be a number in a name or in speech."""
    if not _DIGIT.search(line):
        return []
    stamps = [found for found in _STAMP.finditer(line) if _is_stamp(found)]
    return [
        Stamp(line[: each.start()], each["start"], each["end"] or "", line[each.end() :], bool(each["open"]))
        for each in stamps[:1] + stamps[1:][-1:]
    ]


def _is_stamp(found: re.Match[str]) -> bool:
    start, end = found["start"], found["end"]
    if not end:
        return ":" in start or (not start.isdecimal() and (bool(found["open"]) or not found.start()))
    whole = start.isdecimal() and end.isdecimal()
    return not whole or bool(found["open"]) or not found.start() or ">" in found["between"]


def stamp_times(
    source: Source, places: Sequence[int], starts: Sequence[str], ends: Sequence[str]
) -> list[Floats]:
    """Starts and ends in seconds of audio. Times of day are unknown without the recording's start."""
    stamps = [*starts, *ends]
    if _counts_milliseconds(stamps):
        stamps = [re.sub(r"(?<=\.)\d+$", lambda digits: digits[0].zfill(3), stamp) for stamp in stamps]
    of_day = any(stamp[-2:].lower() in ("am", "pm") for stamp in stamps)
    if of_day:
        stamps = [_on_24_hours(stamp) for stamp in stamps]
    columns = {"start": stamps[: len(starts)], "end": stamps[len(starts) :]}
    times = seconds(source, places, columns, decimal_comma=True)
    if not places or not re.fullmatch(r"\d+:\d\d:\d\d", stamps[0]):
        return times
    began = _start_time(source)
    # No transcript opens with an hour's silence.
    if not (of_day or _HOUR <= times[0][0] < _DAY or (began and began <= times[0][0])):
        return times
    if began is None:
        source.notices.append(
            f"stamps such as {quote(starts[0])} are times of day, and were not used; "
            "say when the recording began with --start-time"
        )
        return [np.full(len(places), UNKNOWN)] * 2
    times = [(column - began) % _DAY for column in times]
    if times[0][0] > _DAY / 2:
        raise source.failure(f"{quote(starts[0])} is before --start-time; give an earlier one", places[0])
    return times


def _counts_milliseconds(stamps: list[str]) -> bool:
    """Teams pads no field, so its `0:0:2.90` is 2 seconds and 90 milliseconds."""
    unpadded = any(re.fullmatch(r"\d+:(?:\d:\d+|\d+:\d)\.\d+", stamp) for stamp in stamps)
    return unpadded and not any(re.search(r"\.(?:0\d|\d{4})|(?:^|:)0\d", stamp) for stamp in stamps)


def _on_24_hours(stamp: str) -> str:
    if not (found := re.fullmatch(r"(?i)(\d\d?)(:\d\d)(:\d\d)?\s?(?:([ap])m)?", stamp)):
        return stamp
    hour = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
    return f"{hour}{found[2]}{found[3] or ':00'}"


def _start_time(source: Source) -> int | None:
    if (given := source.options.start_time) is None:
        return None
    if not (found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)", _on_24_hours(given.strip()))):
        raise source.failure(f"--start-time has {quote(given)}; give a time of day such as 14:05:00")
    return int(found[1]) * _HOUR + int(found[2]) * 60 + int(found[3])
