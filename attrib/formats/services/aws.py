"""AWS Transcribe: items, with speakers on each item, in separate segments, or by channel."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given


class Alternative(Fields, kw_only=True):
    content: str
    confidence: Number = None


class Entry(Fields, kw_only=True):
    """A word, a punctuation mark, or a speaker's segment of words."""

    type: str = "pronunciation"
    start_time: Number = None
    end_time: Number = None
    speaker_label: Label = None
    channel_label: Label = None
    alternatives: list[Alternative] = []
    items: list["Entry"] = []


class Labels(Fields, kw_only=True):
    segments: list[Entry] | None = None
    channels: list[Entry] = []


class Results(Fields, kw_only=True):
    items: list[Entry] = []
    speaker_labels: Labels | list[Labels] | None = None
    channel_labels: Labels | None = None


def recognises(reply: dict[str, Any]) -> bool:
    return isinstance(reply.get("results"), dict) and bool(
        reply["results"].keys() & {"items", "channellabels"}
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "AWS Transcribe")
    results = reply.parse(value["results"], Results)
    labels = (
        [results.speaker_labels]
        if isinstance(results.speaker_labels, Labels)
        else results.speaker_labels or []
    )
    speaker_at: dict[tuple[Number, Number], Label] = {}
    for segment in (segment for each in labels for segment in each.segments or []):
        reply.turn(Item(segment.start_time, segment.end_time, segment.speaker_label))
        speaker_at |= {(word.start_time, word.end_time): word.speaker_label for word in segment.items}
    by_channel = (
        results.channel_labels.channels
        if results.channel_labels and not (speaker_at and results.items)
        else []
    )
    for channel in by_channel or [Entry(items=results.items)]:
        for entry in channel.items:
            for best in entry.alternatives[:1]:
                if entry.type == "punctuation":
                    reply.punctuate(best.content)
                    continue
                times = entry.start_time, entry.end_time
                speaker = first_given(
                    entry.speaker_label, speaker_at.get(times), channel.channel_label, entry.channel_label
                )
                reply.words([Item(*times, speaker, best.content, best.confidence)])
    return reply.document()
