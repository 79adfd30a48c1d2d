"""Azure AI Speech, batch and fast, which transcribes each channel of a stereo file even if they are alike."""

from typing import Any

import numpy as np

from attrib.arrays import Array, Mask
from attrib.formats.parsing.columns import named_roles, unit_of
from attrib.formats.parsing.records import Column, Records, first_given
from attrib.formats.parsing.rows import Document, Rows, objects, share_during
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import name_channels, nested, read_items

# Two channels hold one sound if this share of their words are said on both, within these seconds.
_SAME_SHARE = 0.7
_SAME_SECONDS = 30


def recognises(reply: dict[str, Any]) -> bool:
    return "recognizedphrases" in reply or (
        "phrases" in reply and bool(reply.keys() & {"combinedphrases", "durationmilliseconds"})
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    every = Records(source, [value]).inside("recognizedphrases", "phrases")
    statuses = [str(status or "Success") for status in every.get("recognitionstatus")]
    source.notices += [
        f"phrases with the status {each} have no words" for each in sorted({*statuses} - {"Success"})
    ]
    phrases = every.where(status == "Success" for status in statuses)
    best = phrases.best("nbest") if any(phrases.get("nbest")) else phrases
    text = first_given([each or None for each in best.get("display", "text")], best.get("lexical"))
    segments = read_items(source, _times(phrases) | {"speaker": phrases.get("speaker"), "text": text}).rows
    listed = best.inside("words" if any(best.get("words")) else "displaywords")
    fields = {"text": listed.get("word", "displaytext", "text"), "confidence": listed.get("confidence")}
    words = read_items(source, _times(listed) | fields)
    channel = objects(list(map(str, phrases.get("channel"))))
    if segments.size != len(phrases):
        raise source.failure("phrases begin in mid-word, which Azure's do not; save the reply unchanged")
    kept = _without_doubles(source, segments, channel)
    segments, owner = segments.take(kept), listed.owner[words.origin]
    name_channels(segments, channel[kept], len(set(channel[kept])))
    return nested("Azure", segments, words.rows.take(kept[owner]), (kept.cumsum() - 1)[owner[kept[owner]]])


def _times(records: Records) -> dict[str, Column]:
    """Times are also given as ISO durations, under keys with no unit."""
    return {key: records.column(key) for key in records.keys if unit_of(key)}


def _without_doubles(source: Source, phrases: Rows, channel: Array) -> Mask:
    names = sorted(set(channel))
    if len(names) != 2 or not _are_alike(phrases, first := channel == names[0]):
        return np.ones(phrases.size, bool)
    if not any(phrases.speaker) and named_roles(source).get("channel") != "ignore":
        raise source.failure(
            "both channels hold the same speech, so they are not its speakers; transcribe it as mono "
            "with diarization, or read one copy with --columns ignore=channel"
        )
    source.notices.append(f"both channels hold the same speech, so only channel {names[0]} was read")
    return np.array(first)


def _are_alike(phrases: Rows, first: Mask) -> bool:
    if share_during(phrases.times[:, ~first], phrases.times[:, first]) <= _SAME_SHARE:
        return False
    one, other = _said(phrases.take(first)), _said(phrases.take(~first))
    return len(one & other) > _SAME_SHARE * max(len(one), len(other))


def _said(phrases: Rows) -> set[tuple[float, str]]:
    periods = zip((phrases.times[0] // _SAME_SECONDS).tolist(), phrases.text, strict=True)
    return {(period, word) for period, text in periods for word in text.casefold().split()}
