"""Python objects as documents. They are told by their shape, so that none of their libraries is imported."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrib.errors import InputError
from attrib.formats.parsing import records
from attrib.formats.parsing.columns import read_columns, role_of
from attrib.formats.parsing.rows import Document, Row, from_list, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.tiers import Tier, read_tiers
from attrib.formats.readers import json_file
from attrib.formats.readers.frames import Frames, read_frames, read_sliding_window

# The lists of a service's reply. It may hold nothing else, and then looks like a dict of recordings.
_REPLY_LISTS = frozenset(
    [
        "chunks",
        "diarization",
        "exclusiveDiarization",
        "exclusive_diarization",
        "identification",
        "monologues",
        "phrases",
        "recognizedPhrases",
        "segments",
        "transcripts",
        "turnLevelTranscription",
        "utterances",
        "wordLevelTranscription",
        "word_segments",
        "words",
    ]
)


def is_transcript(value: Any) -> bool:
    return any(
        hasattr(value, name)
        for name in ("itertracks", "segments_list_", "sliding_window", "tiers", "to_dict")
    )


def is_collection(value: Any) -> bool:
    """Whether it is a dict of transcripts, and no transcript or reply itself."""
    return isinstance(value, Mapping) and not is_transcript(value) and not _is_reply(value)


def by_recording(value: Any) -> Iterator[tuple[str, Any]]:
    """The objects in a collection, each with its recording's id if the collection gives one."""
    if is_collection(value):
        yield from ((str(recording), each) for recording, each in value.items())
    elif isinstance(value, list | tuple) and value and all(map(is_transcript, value)):
        yield from (("", each) for each in value)
    else:
        yield "", value


def _is_reply(value: Mapping[Any, Any]) -> bool:
    """A reply is JSON, with parts that differ in shape. Recordings are alike, whatever their names."""
    if not all(isinstance(each, list | tuple) or is_transcript(each) for each in value.values()):
        return True
    if not all(map(is_json_list, value.values())):
        return False
    layouts = {key: _row_layout(each) for key, each in value.items()}
    # No service puts plain rows under "results".
    parts = {key for key in value if key in _REPLY_LISTS or (key == "results" and not layouts[key])}
    others = {layouts[key] for key in value.keys() - parts if layouts[key]}
    return bool(parts) and not any(layouts[key] in others or (others and not value[key]) for key in parts)


def is_json_list(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(item, tuple) for item in value[:1])


def _row_layout(items: list[Any]) -> frozenset[str]:
    """What the first item gives of a start, an end, a speaker and so on; nothing if it is no row."""
    if not items or not isinstance(items[0], Mapping) or "alternatives" in items[0]:
        return frozenset()
    roles = frozenset(role.name for key in items[0] if (role := role_of(str(key))))
    return roles if roles & {"start", "text"} else frozenset()


def read_object(source: Source, value: Any) -> Document:
    source.locate = lambda item: f"{source.name}: item {item}"
    if hasattr(value, "itertracks") or hasattr(value, "segments_list_"):
        tracks = (
            value.itertracks(yield_label=True)
            if hasattr(value, "itertracks")
            else ((each, 0, "") for each in value)
        )
        cells = [(segment.start, segment.end, str(label)) for segment, _, label in tracks]
        start, end, labels = zip(*cells, strict=True) if cells else [()] * 3
        uri = "" if value.uri is None else str(value.uri)
        turns = make_rows(range(1, len(cells) + 1), start, end, labels, recording=uri)
        return Document(
            type(value).__name__,
            turns,
            transcribes=False,
            exact_labels=True,
            silent_recordings=[uri] if uri else [],
        )
    if isinstance(value, Frames):
        return read_frames(value)
    if hasattr(value, "sliding_window"):
        return read_sliding_window(value)
    if hasattr(value, "tiers"):
        return read_tiers(
            source, "TextGrid", [_tier(tier) for tier in value.tiers if hasattr(tier, "intervals")]
        )
    if hasattr(value, "to_dict") and hasattr(value, "columns"):
        return records.read(source, value.astype(object).where(value.notna(), None).to_dict("records"))
    if isinstance(value, list | tuple) and value and all(isinstance(each, tuple) for each in value):
        return _read_tuples(source, value)
    if isinstance(value, list | tuple | dict):
        return json_file.read_value(source, list(value) if isinstance(value, tuple) else value)
    if hasattr(value, "shape"):
        raise InputError("an array does not say when its frames are; give attrib.frames(array, step=SECONDS)")
    raise InputError(
        f"cannot read a {type(value).__name__}; "
        "give a path, an Annotation, a TextGrid, a DataFrame or a list of dicts"
    )


def _read_tuples(source: Source, rows: Sequence[Any]) -> Document:
    if set(map(type, rows)) != {tuple} or len(set(map(len, rows))) > 1:
        return records.read(source, [_as_record(each) for each in rows])
    # Rows that are all alike turn into columns at once, with no dict for each.
    fields = _as_record(tuple(map(list, zip(*rows, strict=True))))
    return read_columns(source, "JSON list", range(1, len(rows) + 1), *records.by_role(source, fields))


def _as_record(row: Any) -> Any:
    if hasattr(row, "_asdict"):
        return row._asdict()
    keys = ("speaker", "start", "end", "text") if len(row) > 2 else ("start", "end")
    return dict(zip(keys, row, strict=False))


def _tier(tier: Any) -> Tier:
    rows = [
        Row(place, float(each.minTime), float(each.maxTime), text=str(each.mark or "").strip())
        for place, each in enumerate(tier.intervals, 1)
    ]
    return Tier(str(tier.name or ""), from_list(rows))
