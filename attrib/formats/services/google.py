"""Google Cloud Speech-to-Text, versions 1 and 2. Fields that are zero are left out of its JSON."""

from typing import Any

import msgspec
import numpy as np

from attrib.errors import some
from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.records import Column, Records
from attrib.formats.parsing.rows import NO_ROWS, Document, by_level, objects
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import beside, field, job_failed, name_channels, only_a_job, read_items

_RESULT_KEYS = {"alternatives", "channeltag", "languagecode", "resultendtime", "resultendoffset"}
# So many words tell that a result begins where its channel did.
_OPENING = 3
_FILE_KEYS = {"transcript", "inlineresult", "cloudstorageresult", "uri", "error", "metadata"}


class _Heard(msgspec.Struct):
    """One channel's results so far, with their first few words and the number of them all."""

    results: list[int] = []
    opening: list[Any] = []
    words: int = 0

    def is_repeated_by(self, opening: list[Any], words: int) -> bool:
        if _has_speaker(opening[0]) and not _has_speaker(self.opening[0]):
            return True
        return words >= self.words and list(map(_said, opening)) == list(map(_said, self.opening))


def _has_speaker(word: Any) -> bool:
    return isinstance(word, dict) and any(word[key] for key in word if fold(str(key)).startswith("speaker"))


def _said(word: Any) -> Any:
    """A word with its times, less what a later result may revise."""
    if not isinstance(word, dict):
        return word
    return {key: cell for key, cell in word.items() if not fold(str(key)).startswith(("speaker", "conf"))}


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
    results = every.where(every.get("alternatives"))
    best, tags = results.best("alternatives"), objects([str(tag or 0) for tag in results.get("channeltag")])
    if not any(best.get("words")):
        texts = read_items(source, {"text": best.get("transcript")})
        name_channels(texts.rows, tags[texts.origin], len(set(tags)))
        return by_level("Google", texts.rows)

    kept = _unrepeated(best.get("words"), tags.tolist())
    listed = Records(source, [best.items[at] for at in kept]).inside("words")
    items = read_items(source, _word_fields(listed))
    rows, channel = items.rows, tags[kept][listed.owner[items.origin]]
    rows.measured[0] |= (at_zero := np.isnan(rows.times[0]) & rows.measured[1])
    rows.times[0, at_zero] = 0
    if (channels := len(set(tags) - {"0"})) > 1:
        tagged = rows.take(channel != "0")
        name_channels(tagged, channel[channel != "0"], channels)
        rows.speaker[channel != "0"] = tagged.speaker
    return beside("Google", NO_ROWS, rows)


def _unrepeated(results: Column, tags: list[str]) -> list[int]:
    """The results to read. With diarization, one repeats every word so far, now with its speaker."""
    channels: dict[str, _Heard] = {}
    for at, (words, tag) in enumerate(zip(results, tags, strict=True)):
        if not words:
            continue
        words = words if isinstance(words, list) else [words]
        opening = words[:_OPENING]
        for other, earlier in list(channels.items()):
            if tag in (other, "0") and earlier.is_repeated_by(opening, len(words)):
                del channels[other]
        heard = channels.setdefault(tag, _Heard())
        heard.results.append(at)
        heard.opening += opening[: _OPENING - len(heard.opening)]
        heard.words += len(words)
    return [at for heard in channels.values() for at in heard.results]


def _read_batch(source: Source, files: dict[str, Any]) -> Document:
    if len(files) > 1:
        raise source.failure(f"this batch holds {some(files)}; save each one's result in a file of its own")
    file = Records(source, list(files.values()))
    if error := file.get("error")[0]:
        raise job_failed(source, error)
    if not (transcript := file.inside("inlineresult").inside("transcript") or file.inside("transcript")):
        raise only_a_job(source)
    return read(source, {"results": transcript.inside("results").items})


def _seconds(times: Column) -> Column:
    return [time.removesuffix("s") if type(time) is str else time for time in times]


def _word_fields(words: Records) -> dict[str, Column]:
    fields = {
        edge: _seconds(field(words.fields, f"{edge}time", f"{edge}offset") or [None] * len(words))
        for edge in ("start", "end")
    }
    # A tag or a confidence of zero means that none was set.
    labels = zip(words.get("speakerlabel"), words.get("speakertag"), strict=True)
    fields["speaker"] = [label or tag or None for label, tag in labels]
    return fields | {
        "word": words.get("word"),
        "confidence": [each or None for each in words.get("confidence")],
    }
