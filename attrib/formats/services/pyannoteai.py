"""pyannoteAI: diarization or identification, with an optional transcription."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Reply, fold, scaled


class Span(Fields, kw_only=True):
    start: float
    end: float
    speaker: Label = None
    text: str = ""
    # From 0 to 100, by speaker.
    confidence: dict[str, float] | float | None = None


class Output(Fields, kw_only=True):
    diarization: list[Span] = []
    identification: list[Span] = []
    word_level_transcription: list[Span] | None = None
    turn_level_transcription: list[Span] | None = None


def recognises(reply: dict[str, Any]) -> bool:
    return isinstance(reply.get("diarization", reply.get("identification")), list)


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "pyannoteAI")
    output = reply.parse(value, Output)
    for turn in output.identification or output.diarization:
        given = turn.confidence
        confidence = given.get(fold(str(turn.speaker))) if isinstance(given, dict) else given
        reply.turn(Item(turn.start, turn.end, turn.speaker, speaker_confidence=scaled(confidence, 100)))
    text = output.word_level_transcription or output.turn_level_transcription
    reply.words(Item(span.start, span.end, span.speaker, span.text) for span in text or [])
    return reply.document(transcribes=text is not None)
