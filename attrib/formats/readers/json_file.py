"""JSON and JSON Lines: a list of records, or a service's reply."""

import json
import re
from contextlib import suppress
from typing import Any

import msgspec

from attrib.formats.live import log
from attrib.formats.parsing import records
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source


def recognises(lines: list[str]) -> bool:
    return bool(re.match(r"\{|\[\s*(?:[{\[\]\"]|$)", lines[0]))


def read(source: Source) -> Document:
    try:
        if live := log.read_lines(source):
            return live
        values = _values(source.text)
        return read_value(source, values[0] if len(values) == 1 else values)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(source.text.rstrip()) or error.msg.startswith("Unterminated")
        remedy = (
            "the file seems cut short, so fetch it again" if cut else f"correct it at column {error.colno}"
        )
        raise source.failure(
            f"not valid JSON ({error.msg.removesuffix(' at')}); {remedy}", error.lineno
        ) from None
    except RecursionError:
        raise source.failure(
            "nested too deeply to be a transcript; check that it is the right file"
        ) from None


def _values(text: str) -> list[Any]:
    """Every value in the text, which has several if it is JSON Lines."""
    with suppress(msgspec.DecodeError, UnicodeError):
        return [msgspec.json.decode(text)]
    # The standard decoder is slower, but takes NaN and several values, and says where a fault is.
    # Python refuses to convert integers of thousands of digits.
    decoder = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 100 else float(digits))
    space = re.compile(r"\s*")
    values, at = [], len(text) - len(text.lstrip())
    while at < len(text):
        value, at = decoder.raw_decode(text, at)
        values.append(value)
        at = gap.end() if (gap := space.match(text, at)) else at
    return values


def read_value(source: Source, value: Any) -> Document:
    if live := log.read_messages(source, value if isinstance(value, list) else [value]):
        return live
    if isinstance(value, list) and not any(map(_is_nested, value[:20])):
        return records.read(source, value)
    # Imported late, so that reading other formats does not wait for it.
    from attrib.formats.services.replies import read_reply

    return read_reply(source, value)


def _is_nested(item: Any) -> bool:
    """Whether a list's item holds more records."""
    if not isinstance(item, dict):
        return False
    lists = (each for each in item.values() if isinstance(each, list))
    return "type" in item or any(isinstance(each[0], dict) for each in lists if each)
