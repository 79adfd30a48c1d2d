"""ElevenLabs: words among spaces and audio events, for one channel or several."""

import math
from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given, on_channel


class Word(Fields, kw_only=True):
    text: str
    type: str = "word"
    start: Number = None
    end: Number = None
    speaker_id: Label = None
    logprob: Number = None


class Transcript(Fields):
    words: list[Word]


def recognises(reply: dict[str, Any]) -> bool:
    words = reply.get("words")
    if not isinstance(words, list):
        return isinstance(reply.get("transcripts"), list)
    return "languageprobability" in reply or any(
        isinstance(word, dict) and {"type", "text"} <= word.keys() for word in words[:3]
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "ElevenLabs")
    transcripts = reply.parse(value.get("transcripts", [value]), list[Transcript])
    for channel, transcript in enumerate(transcripts):
        reply.words(
            Item(
                word.start,
                word.end,
                first_given(word.speaker_id, on_channel(None, channel, len(transcripts))),
                word.text,
                None if word.logprob is None else math.exp(min(word.logprob, 0)),
            )
            for word in transcript.words
            if word.type not in ("spacing", "audio_event")
        )
    return reply.document()
