"""Python objects as documents. They are told by their shape, so that none of their libraries is imported."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrib.errors import InputError
from attrib.formats.parsing import records
from attrib.formats.parsing.rows import Document, Row, from_list, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.tiers import Tier, read_tiers
from attrib.formats.readers import json_file

# A service's reply may hold nothing but these lists, and is then no collection of recordings.
_REPLY_LISTS = frozenset(
    [
        "chunks",
        "diarization",
        "monologues",
        "phrases",
        "recognizedPhrases",
        "results",
        "segments",
        "transcripts",
        "utterances",
        "words",
    ]
)


def is_transcript(value: Any) -> bool:
    return any(hasattr(value, name) for name in ("itertracks", "segments_list_", "tiers", "to_dict"))


def by_recording(value: Any) -> Iterator[tuple[str, Any]]:
    """The objects in a collection, each with its recording's id if the collection gives one."""
    if isinstance(value, Mapping) and not is_transcript(value) and not _is_reply(value):
        yield from ((str(recording), each) for recording, each in value.items())
    elif isinstance(value, list | tuple) and value and all(map(is_transcript, value)):
        yield from (("", each) for each in value)
    else:
        yield "", value


def _is_reply(value: Mapping[Any, Any]) -> bool:
    plain = all(isinstance(each, list | tuple) or is_transcript(each) for each in value.values())
    return not plain or not _REPLY_LISTS.isdisjoint(value)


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
    if hasattr(value, "tiers"):
        return read_tiers(
            source, "TextGrid", [_tier(tier) for tier in value.tiers if hasattr(tier, "intervals")]
        )
    if hasattr(value, "to_dict") and hasattr(value, "columns"):
        return records.read(source, value.astype(object).where(value.notna(), None).to_dict("records"))
    if isinstance(value, list | tuple) and value and all(isinstance(each, tuple) for each in value):
        return records.read(source, [_as_record(each) for each in value])
    if isinstance(value, list | tuple | dict):
        return json_file.read_value(source, list(value) if isinstance(value, tuple) else value)
    raise InputError(
        f"cannot read a {type(value).__name__}; "
        "give a path, an Annotation, a TextGrid, a DataFrame or a list of dicts"
    )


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
