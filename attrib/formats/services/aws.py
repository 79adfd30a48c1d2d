"""AWS Transcribe, whose speakers may be in separate segments, or be channels."""

from typing import Any

from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.records import Records, first_given
from attrib.formats.parsing.rows import Document, objects
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import beside, field, read_items


def recognises(reply: dict[str, Any]) -> bool:
    results = reply.get("results")
    return isinstance(results, dict) and any(fold(str(key)) in ("items", "channellabels") for key in results)


def read(source: Source, value: dict[str, Any]) -> Document:
    results = Records(source, [value["results"]])
    segments = results.inside("speakerlabels").inside("segments")
    channels = results.inside("channellabels").inside("channels")
    items = results.inside("items")
    by_channel = channels and not (segments and items)
    items = channels.inside("items") if by_channel else items
    fields = items.fields
    speakers = field(fields, "speakerlabel") or [None] * len(items)
    if segments and None in speakers:
        labelled = segments.inside("items")
        speaker_at = dict(zip(_spans(labelled), labelled.get("speakerlabel"), strict=True))
        speakers = first_given(speakers, list(map(speaker_at.get, _spans(items))))
    if by_channel:
        speakers = first_given(speakers, objects(channels.get("channellabel"))[items.owner].tolist())
    words = read_items(source, fields | {"speaker": speakers})
    return beside("AWS Transcribe", read_items(source, segments.fields).rows, words.rows)


def _spans(items: Records) -> list[tuple[str, str]]:
    return list(zip(map(str, items.get("starttime")), map(str, items.get("endtime")), strict=True))
