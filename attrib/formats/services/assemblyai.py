"""AssemblyAI, whose times are milliseconds under keys that do not say so."""

from typing import Any

from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services import anywhere

_LISTS = ("words", "utterances", "sentences", "paragraphs", "segments")
# No word takes this many seconds, and few take less than this many milliseconds.
_LONG_WORD = 20


def recognises(reply: dict[str, Any]) -> bool:
    if reply.keys() & {"acousticmodel", "speechmodel"} and reply.keys() & {"words", "utterances"}:
        return True
    # A part of the reply, saved alone, is known by its words.
    for items in filter(None, map(reply.get, _LISTS)):
        first = items[0] if isinstance(items, list) and isinstance(items[0], dict) else {}
        words = first.get("words") or items
        if "text" in first and isinstance(words, list) and all(map(_is_word, words[:20])):
            lengths = sorted(word["end"] - word["start"] for word in words[:20])
            signed = {"status", "text"} <= reply.keys() or "audiourl" in reply
            one_word = all(len(word["text"].split()) == 1 for word in words[:20])
            return (signed or one_word) and lengths[len(lengths) // 2] >= _LONG_WORD
    return False


def _is_word(word: Any) -> bool:
    if not isinstance(word, dict) or "confidence" not in word or not isinstance(word.get("text"), str):
        return False
    return all(
        isinstance(time := word.get(edge), int | float) and abs(time) < 1e15 and time % 1 == 0
        for edge in ("start", "end")
    )


def read(source: Source, value: dict[str, Any]) -> Document:
    document = anywhere.read(source, {key: value.get(key) for key in _LISTS}, "AssemblyAI")
    document = document or Document("AssemblyAI")
    for rows in (document.turns, document.segments, document.words):
        rows.times[:] /= 1000
    return document
