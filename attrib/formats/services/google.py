"""Google Cloud Speech-to-Text, versions 1 and 2. Fields that are zero are left out of its JSON."""

from typing import Any

import numpy as np

from attrib.errors import some
from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.records import Column, Records
from attrib.formats.parsing.rows import NO_ROWS, Document, Rows, by_level, concatenate, objects
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import beside, field, name_channels, read_items

_RESULT_KEYS = {"alternatives", "channeltag", "languagecode", "resultendtime", "resultendoffset"}
_FILE_KEYS = {"transcript", "inlineresult", "cloudstorageresult", "uri", "error", "metadata"}


def _has_only(value: Any, keys: set[str]) -> bool:
    return isinstance(value, dict) and {fold(str(key)) for key in value} <= keys


def recognises(reply: dict[str, Any]) -> bool:
    results = reply.get("results")
    if isinstance(results, dict):
        # A batch has its results by the audio's address.
        return bool(results) and all(
            "://" in str(key) and _has_only(results[key], _FILE_KEYS) for key in results
        )
    if isinstance(results, list):
        return bool(results) and all(_has_only(each, _RESULT_KEYS) for each in results[:3])
    billed = [reply, *(each for each in [reply.get("metadata")] if isinstance(each, dict))]
    return "response" not in reply and any(
        fold(str(key)).startswith("totalbilled") for each in billed for key in each
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    if isinstance(files := value.get("results"), dict):
        return _read_batch(source, files)
    every = Records(source, [value]).inside("results")
    results = Records(
        source, [item for item, ranked in zip(every.items, every.get("alternatives"), strict=True) if ranked]
    )
    best, tags = results.best("alternatives"), objects([str(tag or 0) for tag in results.get("channeltag")])
    listed = best.inside("words")
    if not listed:
        texts = read_items(source, {"text": best.get("transcript")})
        name_channels(texts.rows, tags[texts.origin], len(set(tags)))
        return by_level("Google", texts.rows)
    items = read_items(source, _word_fields(listed))
    rows, owner = items.rows, listed.owner[items.origin]
    rows.measured[0] |= (at_zero := np.isnan(rows.times[0]) & rows.measured[1])
    rows.times[0, at_zero] = 0
    bounds = owner.searchsorted(np.arange(len(results) + 1))
    channels: dict[str, list[Rows]] = {}
    for number in np.unique(owner).tolist():
        words, tag = rows.take(slice(bounds[number], bounds[number + 1])), tags[number]
        name_channels(words, tags[[number] * words.size], len(set(tags) - {"0"}) if tag != "0" else 0)
        # With diarization, a result repeats every word so far, now with its speaker.
        for other, earlier in list(channels.items()):
            tagged = words.speaker[0] and not earlier[0].speaker[0]
            repeats = _opening([words]) == _opening(earlier) and words.size >= sum(
                each.size for each in earlier
            )
            if tag in (other, "0") and (tagged or repeats):
                del channels[other]
        channels.setdefault(tag, []).append(words)
    return beside("Google", NO_ROWS, concatenate([words for each in channels.values() for words in each]))


def _read_batch(source: Source, files: dict[str, Any]) -> Document:
    if len(files) > 1:
        raise source.failure(f"this batch holds {some(files)}; save each one's result in a file of its own")
    file = Records(source, list(files.values()))
    if error := file.get("error")[0]:
        raise source.failure(f"the service's job failed: {str(error)[:200]}; run it again")
    if not (transcript := file.inside("inlineresult").inside("transcript") or file.inside("transcript")):
        raise source.failure(
            "this is the record of a job, not its transcript; download the transcript itself"
        )
    return read(source, {"results": transcript.inside("results").items})


def _word_fields(words: Records) -> dict[str, Column]:
    fields = {
        edge: [
            time.removesuffix("s") if isinstance(time, str) else time
            for time in field(words.fields, f"{edge}time", f"{edge}offset") or [None] * len(words)
        ]
        for edge in ("start", "end")
    }
    # A tag or a confidence of zero means that none was set.
    labels = zip(words.get("speakerlabel"), words.get("speakertag"), strict=True)
    fields["speaker"] = [label or tag or None for label, tag in labels]
    return fields | {
        "word": words.get("word"),
        "confidence": [each or None for each in words.get("confidence")],
    }


def _opening(parts: list[Rows]) -> list[tuple[str, str]]:
    words = concatenate([part.take(slice(3)) for part in parts[:3]]).take(slice(3))
    return list(zip(map(str, words.times.T.tolist()), words.text, strict=True))
