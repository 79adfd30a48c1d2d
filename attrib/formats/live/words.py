"""A message's words, whatever its keys for them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from attrib.formats.live.screen import MARK, TEXT, Word
from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.records import time_in

_KEYS = (
    ("punctuatedword", "word", "text", "content"),
    ("speaker", "speakerlabel", "speakertag"),
    ("start", "starttime", "startms", "startoffset"),
    ("end", "endtime", "endms", "endoffset"),
    ("confidence", "conf"),
    ("type",),
)
_NOBODY = frozenset(["", "none", "unknown", "pending", "uu"])


@lru_cache(maxsize=4096)
def label(speaker: Any) -> str:
    return "" if (text := str(speaker).strip()).casefold() in _NOBODY else text


@lru_cache(maxsize=256)
def _layout(*keys: str) -> list[str]:
    folded = {fold(key): key for key in keys}
    return [next((folded[name] for name in names if name in folded), "") for names in _KEYS]


def time_of(value: Any, unit: float = 1.0) -> float | None:
    """Google gives a time as "1.2s", or as seconds and nanos."""
    if isinstance(value, dict):
        return float(time_in(value))
    return (
        None if value is None else float(value.removesuffix("s") if isinstance(value, str) else value) * unit
    )


def timed(items: Sequence[dict[str, Any]], speaker: Any = None, unit: float = 1.0) -> list[Word]:
    """From objects. Punctuation is kept beside the word before it, and one that leads has an empty word."""
    if not items:
        return []
    text, who, start, end, sure, kind = _layout(*items[0], *items[-1])
    words: list[Word] = [
        (each[text], label(each.get(who, speaker)), each.get(start), each.get(end), each.get(sure), "")
        for each in items
    ]
    if unit != 1 or not {type(words[0][2]), type(words[-1][3])} <= {int, float}:
        words = [(*word[:2], time_of(word[2], unit), time_of(word[3], unit), *word[4:]) for word in words]
    if kind:
        words = _with_marks(words, [each.get(kind) == "punctuation" for each in items])
    texts = [word[TEXT] for word in words]
    if " ".join(texts).split() == texts:
        return words
    return [(token, *word[1:]) for word in words for token in word[TEXT].split() or [""] * bool(word[MARK])]


def _with_marks(items: list[Word], is_mark: list[bool]) -> list[Word]:
    words: list[Word] = []
    for item, mark in zip(items, is_mark, strict=True):
        if mark:
            last = words.pop() if words else ("", *item[1:])
            item = (*last[:MARK], last[MARK] + item[TEXT].strip())
        words.append(item)
    return words


def plain(text: Any, speaker: Any = None, start: Any = None, end: Any = None) -> list[Word]:
    """From a text, whose words share whatever span it has."""
    rest = label(speaker), time_of(start), time_of(end), None, ""
    return [(token, *rest) for token in (text or "").split()]
