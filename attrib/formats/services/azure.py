"""Azure AI Speech: batch transcription in ticks of 100 ns, and fast transcription in milliseconds."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, on_channel


class Timed(Fields, kw_only=True):
    offset_in_ticks: Number = None
    duration_in_ticks: float = 0
    offset_milliseconds: Number = None
    duration_milliseconds: float = 0

    def span(self) -> tuple[Number, Number]:
        if self.offset_in_ticks is not None:
            return self.offset_in_ticks / 1e7, (self.offset_in_ticks + self.duration_in_ticks) / 1e7
        if self.offset_milliseconds is not None:
            return self.offset_milliseconds / 1e3, (
                self.offset_milliseconds + self.duration_milliseconds
            ) / 1e3
        return None, None


class Word(Timed, kw_only=True):
    word: str = ""
    text: str = ""
    display_text: str = ""
    confidence: Number = None


class Best(Fields, kw_only=True):
    display: str = ""
    lexical: str = ""
    words: list[Word] | None = None
    display_words: list[Word] | None = None


class Phrase(Timed, kw_only=True):
    recognition_status: str = "Success"
    channel: Label = None
    speaker: Label = None
    n_best: list[Best] = []
    text: str = ""
    words: list[Word] | None = None


def recognises(reply: dict[str, Any]) -> bool:
    return "recognizedphrases" in reply or (
        "phrases" in reply and bool(reply.keys() & {"combinedphrases", "durationmilliseconds"})
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "Azure")
    phrases = reply.parse(value.get("recognizedphrases", value.get("phrases")), list[Phrase])
    channels = len({phrase.channel for phrase in phrases})
    for phrase in phrases:
        if phrase.recognition_status != "Success":
            source.notices.append(f"phrases with the status {phrase.recognition_status} have no words")
            continue
        best = phrase.n_best[0] if phrase.n_best else Best(display=phrase.text, words=phrase.words)
        words = [
            Item(*word.span(), None, word.word or word.display_text or word.text, word.confidence)
            for word in best.words or best.display_words or []
        ]
        speaker = on_channel(phrase.speaker, phrase.channel, channels)
        reply.segment(Item(*phrase.span(), speaker, best.display or best.lexical), words)
    return reply.document()
