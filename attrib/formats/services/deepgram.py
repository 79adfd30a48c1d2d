"""Deepgram: words by channel, and optionally utterances."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, on_channel


class Word(Fields, kw_only=True):
    word: str
    start: Number
    end: Number
    punctuated_word: str | None = None
    speaker: Label = None
    confidence: Number = None
    speaker_confidence: Number = None


class Alternative(Fields):
    words: list[Word]


class Channel(Fields):
    alternatives: list[Alternative]


class Utterance(Fields, kw_only=True):
    start: float
    end: float
    speaker: Label = None
    channel: int = 0


class Results(Fields, kw_only=True):
    channels: list[Channel]
    utterances: list[Utterance] | None = None


def recognises(reply: dict[str, Any]) -> bool:
    return isinstance(reply.get("results"), dict) and "channels" in reply["results"]


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "Deepgram")
    results = reply.parse(value["results"], Results)
    count = len(results.channels)
    for number, channel in enumerate(results.channels):
        reply.words(
            Item(
                word.start,
                word.end,
                on_channel(word.speaker, number, count),
                word.punctuated_word or word.word,
                word.confidence,
                word.speaker_confidence,
            )
            for best in channel.alternatives[:1]
            for word in best.words
        )
    for utterance in results.utterances or []:
        reply.turn(
            Item(utterance.start, utterance.end, on_channel(utterance.speaker, utterance.channel, count))
        )
    return reply.document()
