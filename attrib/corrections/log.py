"""The review log that the page exports, and the judgements that stand in it."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from attrib.errors import InputError
from attrib.formats.opening import open_source

_VERSION = 2
_JUDGED: tuple[Literal["status", "correction", "note"], ...] = ("status", "correction", "note")


class About(msgspec.Struct, frozen=True, kw_only=True):
    """The finding as it was when it was judged."""

    recording: str
    system: str = ""
    key: str = ""
    kind: str = ""
    time: float | None = None
    end: float | None = None
    word: int | None = None
    speakers: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    reference: str = ""
    hypothesis: str = ""
    detail: str = ""


class Event(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    at: str
    reviewer: str = ""
    about: About
    field: Literal["status", "correction", "speaker", "note", "seconds"]
    value: str | float


class Log(msgspec.Struct, frozen=True, kw_only=True):
    schema_version: Literal[2]
    fingerprint: str = ""
    events: list[Event]


class _Verdict(msgspec.Struct, frozen=True, kw_only=True):
    status: str = ""
    correction: str = ""
    note: str = ""
    reviewer: str = ""
    updated: str = ""


class _Entry(_Verdict, frozen=True, kw_only=True):
    earlier: tuple[_Verdict, ...] = ()


class _Version(msgspec.Struct):
    schema_version: int


class Judgement(NamedTuple):
    about: About
    status: str
    correction: str
    speaker: str
    note: str
    # Whoever gave the correction or the speaker.
    reviewer: str


def read_log(path: Path) -> Log:
    text = open_source(path).text
    try:
        version = msgspec.json.decode(text, type=_Version).schema_version
        if version <= _VERSION:
            return _from_version_1(text) if version == 1 else msgspec.json.decode(text, type=Log)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path}: is not a review log ({error}); give a file that Export log wrote"
        ) from None
    raise InputError(f"{path}: is from a newer attrib; upgrade to read it")


def _from_version_1(text: str) -> Log:
    """Each verdict becomes an event for each of its fields."""
    old = msgspec.json.decode(text, type=dict[str, object])
    places = msgspec.convert(old.get("entries"), list[About])
    events: list[Event] = []
    for place, entry in zip(places, msgspec.convert(old["entries"], list[_Entry]), strict=True):
        about = msgspec.structs.replace(place, key=msgspec.json.encode(place).decode())
        for verdict in (*entry.earlier, entry):
            for field in _JUDGED:
                events.append(
                    Event(
                        id=f"{len(events):09}",
                        at=verdict.updated,
                        reviewer=verdict.reviewer,
                        about=about,
                        field=field,
                        value=getattr(verdict, field),
                    )
                )
    return Log(schema_version=2, fingerprint=str(old.get("fingerprint", "")), events=events)


def _order(event: Event) -> tuple[datetime, str]:
    try:
        at = datetime.fromisoformat(event.at)
    except ValueError:
        # A verdict of version 1 may have no date.
        at = datetime.min
    return at.replace(tzinfo=at.tzinfo or UTC), event.id


def judgements(log: Log) -> list[Judgement]:
    """For each finding and field the latest event stands."""
    latest: dict[tuple[str, str], dict[str, Event]] = defaultdict(dict)
    for event in sorted(log.events, key=_order):
        if event.field != "seconds":
            latest[event.about.system, event.about.key][event.field] = event
    return list(map(_standing, latest.values()))


def _standing(events: dict[str, Event]) -> Judgement:
    values = defaultdict(str, {field: str(event.value).strip() for field, event in events.items()})
    changes = [events[field] for field in ("correction", "speaker") if values[field]]
    return Judgement(
        about=(changes or list(events.values()))[0].about,
        status=values["status"],
        correction=values["correction"],
        speaker=values["speaker"],
        note=values["note"],
        reviewer=", ".join(dict.fromkeys(event.reviewer for event in changes if event.reviewer)),
    )


def review_seconds(log: Log) -> dict[str, float]:
    """Active time by recording. An event that was merged in twice counts once."""
    seconds: dict[str, float] = defaultdict(float)
    for event in {event.id: event for event in log.events}.values():
        if event.field == "seconds" and not isinstance(event.value, str):
            seconds[event.about.recording] += event.value
    return dict(seconds)
