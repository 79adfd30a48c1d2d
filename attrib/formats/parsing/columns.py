"""Named columns to rows: what tables, JSON lists and DataFrames share."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from attrib.errors import InputError, quote, some
from attrib.formats.files import without_audio_suffix
from attrib.formats.parsing.numbers import UNITS, confidences, seconds
from attrib.formats.parsing.rows import UNKNOWN, Document, Rows, by_level, make_rows
from attrib.formats.parsing.source import Source

# The usual names, lower-cased and without separators. Where a table has several, the earlier wins.
_NAMES = {
    "start": "start starttime begin begintime onset from ts tbeg xmin tmin startts startoffset beginoffset "
    "starttimestamp timestart fromtime timestamp time",
    "end": "end endtime stop stoptime finish to endts tend xmax tmax endoffset endtimestamp timeend totime "
    "offset",
    "duration": "duration dur tdur length",
    "speaker": "speaker speakername speakerid speakerlabel speakertag spk spkr spkid participant talker who "
    "person name label tier participantrole participantname participantid speakerindex speakernumber",
    "text": "text words transcript transcription punctuatedword word token utterance sentence content "
    "displaytext",
    "recording": "recording recordingid sessionid session meetingid meeting fileid file filename uri audio "
    "audiofilepath audiopath audiofile",
    "confidence": "confidence conf wordconfidence probability prob score",
    "speaker_confidence": "speakerconfidence",
}
_TIMES = ("start", "end", "duration")
# ELAN heads its columns with the notation of their times.
_UNITS = UNITS | dict.fromkeys(("", "ssmsec", "hhmmss"), 1.0)
# Names that hold the path of a recording's audio, and not its id.
_PATHS = ("audiofilepath", "audiopath", "audiofile")


class Role(NamedTuple):
    name: str
    rank: int
    unit: float


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """One spelling for `start_time`, `startTime` and `Start time`."""
    return re.sub(r"[\W_]", "", name.casefold())


@lru_cache(maxsize=1024)
def role_of(header: str) -> Role | None:
    folded = fold(header)
    for role, names in _NAMES.items():
        for rank, name in enumerate(names.split()):
            unit = folded.removeprefix(name).removeprefix("in")
            if folded == name or (role in _TIMES and folded.startswith(name) and unit in _UNITS):
                return Role(role, rank, _UNITS.get(unit, 1))
    return None


def named_roles(source: Source) -> dict[str, str]:
    """What `--columns` says, as roles by folded name."""
    roles = {}
    for choice in (part for each in source.options.columns for part in re.split(r",(?=[^,]*=)", each)):
        role, _, name = choice.partition("=")
        if not fold(name) or (role := role.strip().casefold()) not in (*_NAMES, "ignore"):
            raise InputError(
                f"--columns has {quote(choice)}; give ROLE=NAME, with a role of {', '.join(_NAMES)} or ignore"
            )
        roles[fold(name)] = role
    return roles


def roles_of(source: Source, headers: Sequence[str]) -> list[Role | None]:
    """Each header's role. The user's choice outranks the usual names."""
    named = named_roles(source)
    roles = [
        role_of(header) if not (role := named.get(fold(header))) else Role(role, -1, unit_of(header) or 1)
        for header in headers
    ]
    if not any(role and role.name == "start" for role in roles):
        # An offset is an end beside an onset, and otherwise a start.
        roles = [
            role._replace(name="start") if role and role.rank > 0 and fold(header)[:6] == "offset" else role
            for header, role in zip(headers, roles, strict=True)
        ]
    return [None if role and role.name == "ignore" else role for role in roles]


def choose_columns(source: Source, headers: Sequence[str], place: int | None = None) -> dict[str, int]:
    """For each role, the column that fills it."""
    columns: dict[str, int] = {}
    ranked = sorted((role.rank, at, role) for at, role in enumerate(roles_of(source, headers)) if role)
    best: dict[str, Role] = {}
    for _, column, role in ranked:
        if best.get(role.name) == role:
            raise source.failure(
                f"{quote(headers[columns[role.name]])} and {quote(headers[column])} both give the "
                f"{role.name}; remove one",
                place,
            )
        best.setdefault(role.name, role)
        columns.setdefault(role.name, column)
    if "end" in best and "duration" in best and best["duration"].rank < 0 <= best["end"].rank:
        del columns["end"]
    found = f"found {some(headers, 8)}"
    is_clip = "recording" in columns and fold(headers[columns["recording"]]) in _PATHS
    if "start" not in columns and ("end" in columns or ("duration" in columns and not is_clip)):
        raise source.failure(f"times need a start, but {found}; name it with --columns start=NAME", place)
    if "text" not in columns and not columns.keys() & {"end", "duration"}:
        raise source.failure(
            f"neither times nor text: {found}; name the columns start, end, speaker and text, "
            "or say which they are with --columns ROLE=NAME",
            place,
        )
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
    rows = column_rows(source, places, cells, headers, decimal_comma=decimal_comma)
    document = as_document(format, rows, headers)
    document.unit_known = states_unit(cells, headers)
    return document


def as_document(format: str, rows: Rows, headers: Mapping[str, str]) -> Document:
    if "text" not in headers:
        sure = rows.speaker_confidence if "speaker_confidence" in headers else rows.confidence
        return Document(format, turns=rows._replace(speaker_confidence=sure), transcribes=False)
    if fold(headers["text"]) in ("word", "token", "punctuatedword"):
        return Document(format, words=rows)
    return by_level(format, rows)


def states_unit(cells: Mapping[str, Sequence[Any]], headers: Mapping[str, str]) -> bool:
    return "start" in cells and bool(
        unit_of(headers["start"])
        or any(re.search(r":|\d\s*[a-z]+\s*$", str(cell)) for cell in cells["start"][:3])
    )


def column_rows(
    source: Source,
    places: Sequence[int],
    cells: Mapping[str, Sequence[Any]],
    headers: Mapping[str, str],
    *,
    decimal_comma: bool = False,
) -> Rows:
    wanted = {
        role: cells[role] for role in ("start", "end" if "end" in cells else "duration") if role in cells
    }
    units = {role: unit_of(headers[role]) or 1 for role in wanted}
    parsed = seconds(source, places, wanted, decimal_comma=decimal_comma, unit=units)
    times = dict(zip(wanted, parsed, strict=True))
    # A clip with a duration and no start is the whole of its audio.
    start = times.get("start", np.full(len(places), 0.0 if times else UNKNOWN))
    end = times["end"] if "end" in times else start + times.get("duration", UNKNOWN)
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
    if recordings and fold(headers["recording"]) in _PATHS:
        stems = {path: without_audio_suffix(re.split(r"[/\\]", path)[-1]) for path in set(recordings)}
        if len(set(stems.values())) == len(stems):
            texts["recording"] = list(map(stems.__getitem__, recordings))
    numbers = {
        role: confidences(source, cells[role])
        for role in ("confidence", "speaker_confidence")
        if role in cells
    }
    return make_rows(places, start, end, **texts, **numbers)  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def unit_of(header: str) -> float | None:
    """The seconds in the unit that a header names by its last word, as `start_ms` and `offsetInTicks` do."""
    role = role_of(header)
    last = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", header)[1:][-1:]
    return role.unit if role and role.unit != 1 else _UNITS.get(last[0].lower()) if last else None


def _texts(source: Source, places: Sequence[int], role: str, cells: Sequence[Any]) -> list[str]:
    with suppress(TypeError):
        return list(map(str.strip, cells))
    if set(map(type, cells)) <= {str, int, type(None)}:
        labels = {cell: "" if cell is None else str(cell).strip() for cell in set(cells)}
        return list(map(labels.__getitem__, cells))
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
