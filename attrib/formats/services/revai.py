"""Rev.ai: monologues of words and punctuation."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply


class Element(Fields, kw_only=True):
    type: str
    value: str = ""
    ts: Number = None
    end_ts: Number = None
    confidence: Number = None


class SpeakerInfo(Fields):
    display_name: str | None = None


class Monologue(Fields, kw_only=True):
    elements: list[Element]
    speaker: Label = None
    speaker_info: SpeakerInfo | None = None


def recognises(reply: dict[str, Any]) -> bool:
    return "monologues" in reply


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "Rev.ai")
    for monologue in reply.parse(value["monologues"], list[Monologue]):
        name = monologue.speaker_info.display_name if monologue.speaker_info else None
        speaker = name or monologue.speaker
        for element in monologue.elements:
            if element.type == "punct":
                reply.punctuate(element.value)
            else:
                reply.words([Item(element.ts, element.end_ts, speaker, element.value, element.confidence)])
    return reply.document()
