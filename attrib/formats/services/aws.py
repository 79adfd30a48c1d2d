"""AWS Transcribe, whose speakers may be in separate segments, or be channels."""

from collections.abc import Iterator
from itertools import compress
from operator import not_
from typing import Any

from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.records import Column, Records, first_given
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
        speakers = _from_segments(items, speakers, segments)
    if by_channel:
        speakers = first_given(speakers, objects(channels.get("channellabel"))[items.owner].tolist())
    words = read_items(source, fields | {"speaker": speakers})
    return beside("AWS Transcribe", read_items(source, segments.fields).rows, words.rows)


def _from_segments(items: Records, speakers: Column, segments: Records) -> Column:
    """Older replies name a word's speaker only under its segment, where its times are repeated."""
    if not any(compress(items.get("starttime"), map(not_, speakers))):
        return speakers
    labelled = segments.inside("items")
    speaker_at = dict(zip(_spans(labelled), labelled.get("speakerlabel"), strict=True))
    return first_given(speakers, list(map(speaker_at.get, _spans(items))))


def _spans(items: Records) -> Iterator[tuple[str, str]]:
    return zip(map(str, items.get("starttime")), map(str, items.get("endtime")), strict=True)
