"""What the services' replies share: typed fields, and the collecting of words and segments."""

from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from attrib.formats.parsing.numbers import confidences
from attrib.formats.parsing.rows import NO_ROWS, Document, Rows, by_level, make_rows
from attrib.formats.parsing.source import Source

T = TypeVar("T")
Label = str | int | None
Number = float | None


def fold(key: object) -> str:
    """One spelling for `start_time`, `startTime` and `StartTime`, since SDKs differ."""
    return str(key).lower().replace("_", "").replace("-", "").strip()


class Fields(msgspec.Struct, rename=fold, kw_only=True, gc=False):
    pass


class Item(msgspec.Struct, gc=False):
    """A word or a segment, with times in seconds."""

    start: Number
    end: Number
    speaker: Label = None
    text: str = ""
    confidence: Number = None
    speaker_confidence: Number = None
    measured: bool = True
    place: int = 0


def scaled(value: Number, per_second: float) -> Number:
    return None if value is None else value / per_second


def first_given(*values: T | None) -> T | None:
    for value in values:
        if value is not None:
            return value
    return None


def on_channel(speaker: Label, channel: Label, channels: int) -> Label:
    """With several channels, a channel is a speaker, or has speakers of its own."""
    if channels < 2 or channel is None:
        return speaker
    return f"channel {channel}" if speaker is None else f"channel {channel} {speaker}"


class Reply:
    """Collects one reply's content."""

    def __init__(self, source: Source, service: str) -> None:
        self.source, self.service = source, service
        self.turns: list[Item] = []
        self.texts: list[Item] = []
        self.has_words = False
        source.locate = lambda item: f"{source.name}: word or segment {item}"

    def parse(self, value: Any, kind: type[T]) -> T:
        try:
            return msgspec.convert(value, kind, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise self.source.failure(
                f"not as {self.service} writes it ({error}); save the reply unchanged"
            ) from None

    def _keep(self, items: list[Item], item: Item, speaker: Label = None) -> None:
        item.place = len(self.turns) + len(self.texts) + 1
        if item.speaker is None:
            item.speaker = speaker
        items.append(item)

    def turn(self, item: Item) -> None:
        self._keep(self.turns, item)

    def words(self, words: Iterable[Item], speaker: Label = None) -> None:
        self.has_words = True
        for word in words:
            if word.text.strip():
                self._keep(self.texts, word, speaker)

    def segment(self, segment: Item, words: list[Item]) -> None:
        """A segment is a turn. Its words are its text if it has any, and otherwise its own text is."""
        speaker = first_given(segment.speaker, *[word.speaker for word in words])
        start = first_given(segment.start, *[word.start for word in words])
        end = first_given(segment.end, *[word.end for word in reversed(words)])
        if start is not None and end is not None:
            self._keep(self.turns, msgspec.structs.replace(segment, start=start, end=end), speaker)
        if not words:
            self._keep(self.texts, segment)
            return
        # Words with no times stay inside their segment.
        if words[0].start is None:
            words[0].start, words[0].measured = segment.start, False
        if words[-1].end is None:
            words[-1].end, words[-1].measured = segment.end, False
        self.words(words, speaker)

    def punctuate(self, mark: str) -> None:
        if self.texts:
            self.texts[-1].text = self.texts[-1].text.rstrip() + mark.strip()

    def document(self, *, transcribes: bool = True) -> Document:
        turns, texts = self._rows(self.turns), self._rows(self.texts)
        if not any(turns.speaker) and any(texts.speaker):
            turns = NO_ROWS
        if transcribes and not self.has_words and turns.size in (0, texts.size) and not self.own_turns:
            document = by_level(self.service, texts)
        else:
            document = Document(self.service, turns, words=texts, transcribes=transcribes)
        document.from_service = True
        return document

    @property
    def own_turns(self) -> bool:
        pairs = zip(self.turns, self.texts, strict=False)
        return any((turn.start, turn.end) != (text.start, text.end) for turn, text in pairs)

    def _rows(self, items: list[Item]) -> Rows:
        if not items:
            return NO_ROWS
        start, end, speaker, text, sure, sure_of_speaker, measured, place = zip(
            *map(msgspec.structs.astuple, items), strict=True
        )
        names = {label: "" if label is None else str(label).strip() for label in set(speaker)}
        return make_rows(
            place,
            start,
            end,
            list(map(names.__getitem__, speaker)),
            list(map(str.strip, text)),
            confidence=confidences(self.source, sure),
            speaker_confidence=confidences(self.source, sure_of_speaker),
            measured=measured,
        )
