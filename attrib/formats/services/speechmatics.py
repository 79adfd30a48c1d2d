"""Speechmatics: a list of words, entities and punctuation, from a batch job or a stream."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Fields, Item, Label, Number, Reply, first_given

_UNKNOWN_SPEAKER = "UU"


class Alternative(Fields, kw_only=True):
    content: str
    confidence: Number = None
    speaker: Label = None


class Result(Fields, kw_only=True):
    start_time: Number
    end_time: Number
    type: str = "word"
    channel: Label = None
    alternatives: list[Alternative] = []


def recognises(reply: dict[str, Any]) -> bool:
    results = reply.get("results")
    if not isinstance(results, list):
        return False
    return "format" in reply or any(
        isinstance(each, dict) and {"alternatives", "starttime"} <= each.keys() for each in results[:3]
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    reply = Reply(source, "Speechmatics")
    for result in reply.parse(value["results"], list[Result]):
        for best in result.alternatives[:1]:
            if result.type == "punctuation":
                reply.punctuate(best.content)
            elif result.type != "speaker_change":
                speaker = first_given(
                    None if best.speaker == _UNKNOWN_SPEAKER else best.speaker, result.channel
                )
                reply.words(
                    [Item(result.start_time, result.end_time, speaker, best.content, best.confidence)]
                )
    return reply.document()
