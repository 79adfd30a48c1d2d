"""Which reader a file needs, judged by its content."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import chain
from typing import Protocol, cast

from attrib.formats.files import suffix_of
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.readers import uem

# In the order in which they are tried, with their usual suffixes. Each is imported when its turn comes.
_READERS = {
    "rttm": (".rttm",),
    "json_file": (".json", ".jsonl", ".seglst"),
    "textgrid": (".textgrid",),
    "transcriber": (".trs",),
    "elan": (".eaf",),
    "chat": (".cha",),
    "subtitles": (".vtt", ".srt"),
    "table": (".csv", ".tsv", ".nlp"),
    "emitted": (),
    "bare_rows": (),
    "ctm": (".ctm",),
    "stm": (".stm",),
    "text": (),
}
_BY_SUFFIX = {suffix: name for name, suffixes in _READERS.items() for suffix in suffixes}
SUFFIXES = frozenset([*_BY_SUFFIX, ".txt", ".lab", ".sbv", ".md"])
# These match loosely, so they do not outrank a suffix that says otherwise.
_LOOSE = ("bare_rows", "text")


class Reader(Protocol):
    recognises: Callable[[list[str]], bool]
    read: Callable[[Source], Document]


@cache
def _reader(name: str) -> Reader:
    return cast(Reader, import_module(f"attrib.formats.readers.{name}"))


def first_lines(text: str) -> list[str]:
    """The opening lines, less blank ones and comments."""
    size = 4000
    while True:
        lines = text[:size].split("\n")
        if len(text) > size and len(lines) > 1:
            lines.pop()
        kept = [line[:2000] for line in map(str.strip, lines) if line and not line.startswith((";;", "#"))]
        if kept or size >= len(text):
            return kept[:40]
        size *= 16


def is_uem(source: Source) -> bool:
    if source.name.casefold().endswith(".uem"):
        return True
    lines = first_lines(source.text)
    return bool(lines) and uem.recognises(lines) and not _reader("bare_rows").recognises(lines)


def read_document(source: Source) -> Document:
    if source.text[:100].lstrip().startswith("```"):
        # Pasted from a chat. The fences become blank lines, so that line numbers hold.
        source.text = re.sub(r"(?m)^ *```\w* *$", "", source.text)
    lines = first_lines(source.text)
    if not lines:
        return Document("empty file", transcribes=False)
    usual = _BY_SUFFIX.get(suffix_of(source.name))
    for name in chain([usual] if usual else [], _READERS):
        if name in _LOOSE and (is_uem(source) or (usual and (usual, name) != ("table", "bare_rows"))):
            continue
        if _reader(name).recognises(lines):
            return _reader(name).read(source)
    if usual:
        return _reader(usual).read(source)
    if is_uem(source):
        raise source.failure("this is a UEM, which says what to score; give it with --uem")
    raise source.failure(
        "not a format that attrib reads; give RTTM, TextGrid, STM, CTM, a service's JSON, WebVTT, SRT, ELAN, "
        "a table with a header such as start,end,speaker,text, or lines of `Name: text`",
        next(source.lines())[0],
    )
