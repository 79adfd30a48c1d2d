"""A log of messages, bare or wrapped with the time of their receipt, as a document with a history."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from attrib.arrays import running_total
from attrib.errors import plural, quote, shorten
from attrib.formats.live.screen import CONFIDENCE, END, MARK, SPEAKER, START, TEXT, Screen
from attrib.formats.live.services import SERVICES, Message, Service
from attrib.formats.parsing.numbers import confidences, seconds
from attrib.formats.parsing.rows import Document, make_rows
from attrib.formats.parsing.source import Source
from attrib.history import History

_ENVELOPES = ("message", "payload", "data", "msg", "event", "response")
_TWO_OBJECTS = re.compile(r"\s*\{.*\}\s*\n\s*\{")
_RECEIPTS = ("received", "received_at", "ts")
# A log's kind shows within so many messages.
_OPENING = 200
# No audio is this long, so such a receipt time is of the calendar.
_CALENDAR_SECONDS = 1e7


def read_lines(source: Source) -> Document | None:
    """JSON Lines, a line at a time, since a log may repeat each turn hundreds of times."""
    # A search for the end of a line is far quicker than a pattern, where one line is the whole file.
    end = source.text.find("\n", source.text.find("{"))
    if not 0 < end < len(source.text) - 1 or not _TWO_OBJECTS.match(source.text, 0, end + _OPENING):
        return None
    service = _service_of(value for _, value in _decoded(Source("", source.text)))
    return service and _read(source, service, _decoded(source))


def read_messages(source: Source, values: list[Any]) -> Document | None:
    service = _service_of(values)
    # One reply of these alone is a finished job's.
    if not service or (
        service.name in ("Watson", "Soniox") and sum(isinstance(each, dict) for each in values) < 2
    ):
        return None
    source.locate = lambda number: f"{source.name}: message {number}"
    return _read(source, service, enumerate(values, 1))


def _decoded(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(re.finditer(r".*\n?", source.text), 1):
        try:
            yield number, msgspec.json.decode(line[0]) if line[0].strip() else None
        except (msgspec.DecodeError, UnicodeError) as error:
            if source.text[line.end() : line.end() + _OPENING].strip():
                source.problem(number, f"not valid JSON ({error}); correct or delete the line")
            else:
                source.notices.append("the last line is cut short, and was not read")


def _unwrapped(value: Any) -> tuple[Any, Message]:
    """The time of receipt, and the service's own message."""
    if not isinstance(value, dict):
        return None, {}
    received = next((value[key] for key in _RECEIPTS if key in value), None)
    for key in _ENVELOPES:
        inner = value.get(key)
        if isinstance(inner, str) and inner.startswith("{"):
            with suppress(msgspec.DecodeError, UnicodeError):
                inner = msgspec.json.decode(inner)
        if isinstance(inner, dict):
            return received, inner
    return received, value


def _service_of(values: Iterable[Any]) -> Service | None:
    telling = {*_ENVELOPES, *(key for service in SERVICES for key in service.keys)}
    for value in islice(values, _OPENING):
        if isinstance(value, dict) and not telling.isdisjoint(value):
            message = _unwrapped(value)[1]
            if service := next((each for each in SERVICES if each.wrote(message)), None):
                return service
    return None


def _read(source: Source, service: Service, values: Iterable[tuple[int, Any]]) -> Document:
    screen, shows, recordings = Screen(), service.shows or service.wrote, set()
    for number, value in values:
        received, message = _unwrapped(value)
        if message.get("type") in ("Error", "error") or message.get("message") == "Error":
            source.notices.append(f"the service reported an error: {shorten(str(message), 200)}")
        if not shows(message):
            continue
        recordings.add(str(value.get("recording")))
        try:
            screen.received = float(received) if isinstance(received, int | float) else math.nan
            service.apply(screen, message)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            source.problem(
                number, f"not as {service.name} writes a live message ({quote(error)}); log it unchanged"
            )
    if len(recordings) > 1:
        raise source.failure("holds the logs of several recordings; give each a file of its own")
    return document_of(source, screen, f"live captions ({service.name})")


def document_of(source: Source, screen: Screen, format: str) -> Document:
    if source.problems and not source.options.skip_bad_rows:
        raise source.failure("give --skip-bad-rows to read the rest")
    source.notices += [
        f"{plural(len(source.problems), 'row')} could not be read. {each}" for each in source.problems[:1]
    ]
    source.problems, source.bad_places = [], set()
    source.locate = lambda word: f"{source.name}: word {word + 1} of the final state"
    if any(line.final < len(line.words) for line in screen.lines.values()):
        source.notices.append("the log ends in mid-turn, so its last partial result was kept")
    updates = screen.updates
    if not all(-_CALENDAR_SECONDS < each.received < _CALENDAR_SECONDS for each in updates):
        if not all(math.isnan(each.received) for each in updates):
            source.notices.append(
                "no delays: give each message `received`, in seconds from the start of the audio"
            )
        updates = [each._replace(received=math.nan) for each in updates]
    rows = list(screen.rows())
    places = running_total(np.fromiter(map(len, rows), np.int64, len(rows)))[:-1]
    start, end = seconds(
        source, places, {"start": [row[0][START] for row in rows], "end": [row[0][END] for row in rows]}
    )
    speakers, texts = (
        [row[0][SPEAKER] for row in rows],
        [" ".join(word[TEXT] + word[MARK] for word in row) for row in rows],
    )
    words = make_rows(
        places,
        start,
        end,
        speakers,
        texts,
        confidence=confidences(source, [row[0][CONFIDENCE] for row in rows]),
    )
    # Finals alone, with no times of receipt, tell nothing of what went before.
    told = any(not math.isnan(each.received) or each.final < each.kept + len(each.words) for each in updates)
    revised = sum(len(each.words) for each in updates) > sum(map(len, rows))
    return Document(
        format,
        words=words,
        from_service=True,
        unit_known=True,
        history=History(updates) if told or revised else None,
    )
