"""Named columns to rows: what tables, JSON lists and DataFrames share."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from attrib.errors import quote, some
from attrib.formats.parsing.numbers import confidences, seconds
from attrib.formats.parsing.rows import UNKNOWN, Document, by_level, make_rows
from attrib.formats.parsing.source import Source

# The usual names, lower-cased and without separators. Where a table has several, the earlier wins.
_NAMES = {
    "start": "start starttime begin begintime onset from ts tbeg xmin tmin startts startoffset",
    "end": "end endtime stop stoptime finish to endts tend xmax tmax endoffset offset",
    "duration": "duration dur tdur length",
    "speaker": "speaker speakername speakerid speakerlabel speakertag spk spkr spkid participant talker who "
    "person name label tier",
    "text": "text words transcript transcription word token utterance sentence content",
    "recording": "recording recordingid sessionid session meetingid meeting fileid file filename uri audio",
    "confidence": "confidence conf wordconfidence probability prob score",
    "speaker_confidence": "speakerconfidence",
}
_TIMES = ("start", "end", "duration")
_UNITS: dict[str, float] = {
    "": 1,
    "s": 1,
    "sec": 1,
    "secs": 1,
    "seconds": 1,
    "ssmsec": 1,
    "hhmmss": 1,
    "min": 60,
    "minutes": 60,
}
_UNITS |= dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3)


class Role(NamedTuple):
    name: str
    rank: int
    unit: float


@lru_cache(maxsize=1024)
def role_of(header: str) -> Role | None:
    folded = re.sub(r"[\W_]", "", header.casefold())
    for role, names in _NAMES.items():
        for rank, name in enumerate(names.split()):
            unit = folded.removeprefix(name).removeprefix("in")
            if folded == name or (role in _TIMES and folded.startswith(name) and unit in _UNITS):
                return Role(role, rank, _UNITS.get(unit, 1))
    return None


def choose_columns(source: Source, headers: Sequence[str], place: int | None = None) -> dict[str, int]:
    """For each role, the column that fills it."""
    chosen: dict[str, tuple[int, int]] = {}
    for column, header in enumerate(headers):
        if role := role_of(header):
            best = chosen.setdefault(role.name, (role.rank, column))
            if best[0] == role.rank and best[1] != column and role_of(headers[best[1]]) == role:
                raise source.failure(
                    f"{quote(headers[best[1]])} and {quote(header)} both give the {role.name}; remove one",
                    place,
                )
            chosen[role.name] = min(best, (role.rank, column))
    columns = {role: column for role, (_, column) in chosen.items()}
    if (
        "start" not in columns
        and "duration" in columns
        and headers[columns.get("end", 0)].casefold() == "offset"
    ):
        columns["start"] = columns.pop("end")
    found = f"found {some(headers, 8)}"
    if ("start" in columns) != ("end" in columns or "duration" in columns):
        raise source.failure(
            f"times need a start, and an end or a duration, but {found}; add or rename a column", place
        )
    if "text" not in columns and "start" not in columns:
        raise source.failure(
            f"neither times nor text: {found}; name the columns start, end, speaker and text", place
        )
    unknown = [header for header in headers if header.strip() and not role_of(header)]
    if unknown and (lacking := [role for role in ("start", "speaker", "text") if role not in columns]):
        source.notices.append(f"no {' or '.join(lacking)} column was found, and {some(unknown)} went unused")
    return columns


def read_columns(
    source: Source,
    format: str,
    places: Sequence[int],
    cells: Mapping[str, Sequence[Any]],
    headers: Mapping[str, str],
    *,
    decimal_comma: bool = False,
) -> Document:
    """`cells` and `headers` are by role."""
    start = end = np.full(len(places), UNKNOWN)
    if "start" in cells:
        roles = ["start", "end" if "end" in cells else "duration"]
        parsed = seconds(source, places, {role: cells[role] for role in roles}, decimal_comma=decimal_comma)
        start, end = (values * _unit(headers[role]) for role, values in zip(roles, parsed, strict=True))
        end = end if "end" in cells else start + end
    texts = {
        role: _texts(source, places, role, cells[role])
        for role in ("speaker", "text", "recording")
        if role in cells
    }
    if any(recordings := texts.get("recording", [])) and "" in recordings:
        source.problem(
            places[recordings.index("")],
            "the recording is blank here but given elsewhere; fill it in on every row",
        )
    numbers = {
        role: confidences(source, cells[role])
        for role in ("confidence", "speaker_confidence")
        if role in cells
    }
    rows = make_rows(places, start, end, **texts, **numbers)  # type: ignore[arg-type]
    if "text" not in cells:
        sure = numbers.get("speaker_confidence", rows.confidence)
        return Document(format, turns=rows._replace(speaker_confidence=sure), transcribes=False)
    if headers["text"].strip().casefold() in ("word", "token"):
        return Document(format, words=rows)
    return by_level(format, rows)


def _unit(header: str) -> float:
    role = role_of(header)
    return role.unit if role else 1


def _texts(source: Source, places: Sequence[int], role: str, cells: Sequence[Any]) -> list[str]:
    if set(map(type, cells)) <= {str}:
        return list(map(str.strip, cells))
    texts = []
    for place, cell in zip(places, cells, strict=True):
        if role == "text" and isinstance(cell, list) and all(isinstance(word, str) for word in cell):
            cell = " ".join(cell)
        if isinstance(cell, list | dict):
            source.problem(place, f"{role} is {quote(cell)}; give it as text")
        # Spreadsheets and pandas turn the label 1 into 1.0.
        texts.append(
            ""
            if cell is None
            else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
        )
    return texts
