"""AssemblyAI: utterances and words, in milliseconds."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given, scaled


class Span(Fields, kw_only=True):
    text: str
    start: Number
    end: Number
    speaker: Label = None
    channel: Label = None
    confidence: Number = None
    words: list["Span"] | None = None

    def turn(self) -> Item:
        speaker = first_given(self.speaker, self.channel)
        return Item(scaled(self.start, 1000), scaled(self.end, 1000), speaker, self.text)

    def item(self) -> Item:
        word = self.turn()
        word.confidence = self.confidence
        return word


class Transcript(Fields, kw_only=True):
    words: list[Span] | None = None
    utterances: list[Span] | None = None


def recognises(reply: dict[str, Any]) -> bool:
    signed = (
        reply.keys() & {"audiourl", "audioduration", "acousticmodel"} or {"status", "text"} <= reply.keys()
    )
    return bool(signed and reply.keys() & {"words", "utterances"}) or {"words", "utterances"} <= reply.keys()


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "AssemblyAI")
    parsed = reply.parse(value, Transcript)
    utterances = parsed.utterances or []
    if parsed.words and not any(utterance.words for utterance in utterances):
        reply.words(word.item() for word in parsed.words)
        for utterance in utterances:
            reply.turn(utterance.turn())
        return reply.document()
    for utterance in utterances:
        reply.segment(utterance.turn(), [word.item() for word in utterance.words or []])
    return reply.document()
