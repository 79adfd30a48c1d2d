"""Google Cloud Speech-to-Text, versions 1 and 2. Fields that are zero are left out of its JSON."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given, on_channel


class Duration(Fields):
    seconds: float = 0
    nanos: float = 0


Time = Duration | str | float | None


class Word(Fields, kw_only=True):
    word: str = ""
    start_time: Time = None
    end_time: Time = None
    start_offset: Time = None
    end_offset: Time = None
    speaker_tag: Label = None
    speaker_label: Label = None
    confidence: Number = None


class Alternative(Fields, kw_only=True):
    transcript: str = ""
    words: list[Word] = []


class Result(Fields, kw_only=True):
    alternatives: list[Alternative] = []
    channel_tag: int = 0


def recognises(reply: dict[str, Any]) -> bool:
    results = reply.get("results")
    if not isinstance(results, list):
        return results is None and "totalbilledtime" in reply
    return all(
        isinstance(each, dict) and "type" not in each and not each.keys() & {"start", "starttime"}
        for each in results[:3]
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "Google")
    results = [each for each in reply.parse(value.get("results") or [], list[Result]) if each.alternatives]
    tags = {result.channel_tag for result in results}
    channels: dict[int, list[Item]] = {}
    for result in results:
        words = [
            _item(reply, word, result.channel_tag, len(tags - {0})) for word in result.alternatives[0].words
        ]
        if not words:
            continue
        # With diarization, a result repeats every word so far, now with its speaker.
        for tag, earlier in list(channels.items()):
            repeats = _opening(words) == _opening(earlier)
            tagged = words[0].speaker is not None and earlier[0].speaker is None
            if result.channel_tag in (tag, 0) and (tagged or (repeats and len(words) >= len(earlier))):
                del channels[tag]
        channels.setdefault(result.channel_tag, []).extend(words)
    for words in channels.values():
        reply.words(words)
    for result in results if not channels else []:
        speaker = on_channel(None, result.channel_tag, len(tags))
        reply.segment(Item(None, None, speaker, result.alternatives[0].transcript), [])
    return reply.document()


def _opening(words: list[Item]) -> list[tuple[Number, Number, str]]:
    return [(word.start, word.end, word.text) for word in words[:3]]


def _item(reply: Reply, word: Word, channel: int, channels: int) -> Item:
    start = _seconds(reply, first_given(word.start_time, word.start_offset))
    end = _seconds(reply, first_given(word.end_time, word.end_offset))
    speaker = on_channel(word.speaker_label or word.speaker_tag or None, channel, channels)
    # A confidence of zero means that none was set.
    return Item(
        0.0 if start is None and end is not None else start, end, speaker, word.word, word.confidence or None
    )


def _seconds(reply: Reply, time: Time) -> Number:
    if isinstance(time, Duration):
        return time.seconds + time.nanos / 1e9
    return reply.parse(time.removesuffix("s"), float) if isinstance(time, str) else time
