"""Whisper, WhisperX and OpenAI's transcription API: segments, with or without words and speakers."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given, scaled


class Word(Fields, kw_only=True):
    word: str = ""
    text: str = ""
    start: Number = None
    end: Number = None
    speaker: Label = None
    probability: Number = None
    score: Number = None
    confidence: Number = None

    def item(self) -> Item:
        confidence = first_given(self.probability, self.confidence, self.score)
        return Item(self.start, self.end, self.speaker, self.word or self.text, confidence)


class Segment(Fields, kw_only=True):
    start: Number
    end: Number
    text: str | None = None
    speaker: Label = None
    words: list[Word] | None = None


class Chunk(Fields):
    """As the transformers pipeline writes it."""

    timestamp: tuple[Number, Number]
    text: str

    def item(self) -> Item:
        # The last chunk has no end when the audio stops in mid-word.
        start, end = self.timestamp
        return Item(start, first_given(end, start), text=self.text)


class Offsets(Fields):
    """As whisper.cpp writes it, in milliseconds."""

    offsets: dict[str, float]
    text: str
    speaker: Label = None


class Transcription(Fields, kw_only=True):
    segments: list[Segment] | None = None
    words: list[Word] | None = None
    word_segments: list[Word] | None = None
    chunks: list[Chunk] = []
    transcription: list[Offsets] = []
    text: str | None = None


def recognises(reply: dict[str, Any]) -> bool:
    for key, needed in (
        ("segments", "start"),
        ("words", "word"),
        ("chunks", "timestamp"),
        ("transcription", "offsets"),
    ):
        items = reply.get(key)
        if isinstance(items, list) and (not items or (isinstance(items[0], dict) and needed in items[0])):
            return (
                key != "segments"
                or not items
                or "text" in items[0]
                or isinstance(items[0].get("words"), list)
            )
    return isinstance(reply.get("text"), str) and reply.keys() <= {
        "text",
        "language",
        "duration",
        "usage",
        "task",
    }


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "WhisperX" if "wordsegments" in value else "Whisper or OpenAI")
    parsed = reply.parse(value, Transcription)
    segments = parsed.segments or []
    # OpenAI lists the words beside the segments, not inside them.
    apart = [] if any(segment.words for segment in segments) else parsed.words or parsed.word_segments or []
    if apart:
        reply.words(word.item() for word in apart)
    for segment in segments:
        item = Item(segment.start, segment.end, segment.speaker, segment.text or "")
        if apart:
            reply.turn(item)
        else:
            reply.segment(item, _rejoined([word.item() for word in segment.words or []]))
    for item in _rejoined([chunk.item() for chunk in parsed.chunks]):
        reply.segment(item, [])
    for piece in parsed.transcription:
        start, end = (scaled(piece.offsets.get(edge), 1000) for edge in ("from", "to"))
        reply.segment(Item(start, end, piece.speaker, piece.text), [])
    if not reply.texts and not reply.turns and (parsed.text or "").strip():
        reply.segment(Item(None, None, text=parsed.text or ""), [])
    return reply.document()


def _rejoined(items: list[Item]) -> list[Item]:
    """Whisper gives the rest of `4,200` or `mm-hmm` as an item that lacks the usual leading space."""
    if not items or not items[0].text.startswith(" "):
        return items
    joined = items[:1]
    for item in items[1:]:
        if item.text.startswith((",", ".", "-", "'", "%", ":")) and item.speaker == joined[-1].speaker:
            joined[-1].text, joined[-1].end = joined[-1].text + item.text, item.end
        else:
            joined.append(item)
    return joined
