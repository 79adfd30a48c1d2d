"""Deepgram: words by channel, and optionally utterances."""

from typing import Any

from attrib.formats.parsing.records import Records
from attrib.formats.parsing.rows import Document, objects
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import beside, name_channels, read_items


def recognises(reply: dict[str, Any]) -> bool:
    return isinstance(reply.get("results"), dict) and "channels" in reply["results"]


def read(source: Source, value: dict[str, Any]) -> Document:
    results = Records(source, [value["results"]])
    channels, utterances = results.inside("channels"), results.inside("utterances")
    listed = channels.best("alternatives").inside("words")
    words = read_items(source, listed.fields)
    turns = read_items(source, {key: utterances.get(key) for key in ("start", "end", "speaker")})
    name_channels(words.rows, listed.owner[words.origin], len(channels))
    name_channels(turns.rows, objects([each or 0 for each in utterances.get("channel")]), len(channels))
    return beside("Deepgram", turns.rows, words.rows)
