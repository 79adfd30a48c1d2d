"""Records anywhere in JSON: find the lists that hold speech, and choose among them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from attrib.errors import some
from attrib.formats.parsing.columns import as_document, fold, named_roles, roles_of
from attrib.formats.parsing.records import Column, Records, first_given
from attrib.formats.parsing.rows import NO_ROWS, Document, concatenate, objects
from attrib.formats.parsing.source import Source
from attrib.formats.services.common import Items, beside, field, nested, read_items

# The usual names of lists. A reply may give the same speech in several, and then the earlier wins.
_WORDS = ["words", "wordsegments", "wordleveltranscription", "items", "elements", "tokens"]
_SEGMENTS = ["segments", "utterances", "speakers", "phrases", "sentences", "paragraphs", "chunks"]
_SEGMENTS += ["turnleveltranscription", "transcription", "transcript", "results"]
_TURNS = ["identification", "diarization", "exclusivediarization"]
LISTS = [*_WORDS, *_SEGMENTS, *_TURNS]
# Timed lists that are about the speech, and are not it.
_ASIDES = ("translat", "chapter", "entit", "summar", "sentiment", "highlight", "topic", "categor", "event")
_PIECES = ("tokens", "transcription")
# The layouts that a key gives away. Their times are seconds, unless a key says otherwise.
_SIGNS = {
    "wordsegments": "WhisperX",
    "monologues": "Rev.ai",
    "languageprobability": "ElevenLabs",
    "format": "Speechmatics",
}
_DEEPEST = 8


class Found(NamedTuple):
    path: tuple[str, ...]
    records: Records
    fields: dict[str, Column]
    roles: set[str]

    @property
    def name(self) -> str:
        return fold(self.path[-1]) if self.path else ""


def read(source: Source, value: Any, format: str = "JSON") -> Document | None:
    if isinstance(value, dict) and format == "JSON":
        format = next((_SIGNS[fold(str(key))] for key in value if fold(str(key)) in _SIGNS), format)
    top = Records(source, value if isinstance(value, list) else [value])
    lists = list(_search(top, (), {}, listed=isinstance(value, list)))
    lists = [each for each in lists if "start" in each.roles or _words_key(each)] or lists
    spoken = [each for each in lists if "text" in each.roles or _words_key(each)]
    words = _choose(source, [each for each in spoken if each.name in _WORDS and not _words_key(each)])
    segments = _choose(source, [each for each in spoken if each.name not in _WORDS or _words_key(each)])
    silent = [each for each in lists if "text" not in each.roles and not _words_key(each)]
    turns = _choose(source, [each for each in silent if "speaker" in each.roles or not spoken])
    if not (main := segments or words or turns):
        return None
    document = _read_list(source, format, main)
    if words and segments and not (_words_key(segments) and document.turns.size):
        apart = _items(source, words)
        # Soniox and others time their pieces only; OpenAI lists its words beside the segments.
        document = beside(format, concatenate([document.segments, document.words]), apart.rows)
        document.unit_known = apart.unit_known
    if turns and turns is not main and (turns.name in _TURNS or not any(document.turns.speaker)):
        document.turns = _read_list(source, format, turns).turns
        document.words, document.segments = concatenate([document.words, document.segments]), NO_ROWS
    document.from_service = main.name in LISTS or bool(_words_key(main))
    return document


def _found(path: tuple[str, ...], records: Records, inherited: dict[str, Column]) -> Found:
    fields = dict(records.fields)
    if "value" in fields and not field(fields, "text", "word", "content"):
        fields["content"] = fields.pop("value")
    for key, cells in inherited.items():
        fields[key] = first_given(fields[key], cells) if key in fields else cells
    # A list of objects is no cell, whatever its name.
    fields = {key: cells for key, cells in fields.items() if not _holds_objects(cells)}
    roles = {role.name for role in roles_of(records.source, list(fields)) if role}
    return Found(path, records, fields, roles)


def _holds_objects(cells: Column) -> bool:
    first = next(filter(None, cells), cells[0] if cells else None)
    return isinstance(first, list) and (not first or isinstance(first[0], dict))


def _words_key(found: Found) -> str | None:
    """Where a segment keeps its words. Beside a segment's own text, tokens are a model's workings."""
    names = [*_WORDS[:-1], *([] if "text" in found.roles else ["tokens", *_SEGMENTS])]
    held = {fold(key) for key, cells in found.records.fields.items() if _holds_objects(cells) and any(cells)}
    return next((name for name in names if name in held), None)


def _search(
    records: Records, path: tuple[str, ...], inherited: dict[str, Column], *, listed: bool
) -> Iterator[Found]:
    source = records.source
    found = _found(path, records, inherited)
    if listed and ("start" in found.roles or ("text" in found.roles and _words_key(found))):
        is_span = "text" in found.roles or found.roles & {"end", "duration"} or _words_key(found)
        if is_span:
            yield found
            return
    handed_down = _handed_down(found) if listed or len(records) > 1 else {}
    ignored = [name for name, role in named_roles(source).items() if role == "ignore"]
    below: list[Found] = []
    for key in records.keys if len(path) < _DEEPEST else []:
        name = fold(key)
        cells = records.column(key)
        many = _holds_objects(cells)
        if not (many or all(isinstance(cell, dict) for cell in cells)):
            continue
        if name not in ignored and not any(word in name for word in _ASIDES):
            inner = records.inside(name)
            own = {header: objects(column)[inner.owner].tolist() for header, column in handed_down.items()}
            below += _search(inner, (*path, key), own, listed=many) if inner else []
    yield from below
    if listed and "text" in found.roles and not any("start" in each.roles for each in below):
        yield found


def _handed_down(found: Found) -> dict[str, Column]:
    """What a group says of all the records in it: their speaker, channel or recording."""
    records, handed = found.records, {}
    for key, role in zip(found.fields, roles_of(records.source, list(found.fields)), strict=True):
        several = len(set(map(str, found.fields[key][:10_000]))) > 1
        if (role and role.name == "speaker" and (several or fold(key) != "name")) or (
            several and not (role and role.name != "recording") and not isinstance(found.fields[key][0], dict)
        ):
            handed[key] = found.fields[key]
    if "speaker" in handed and any(info := records.get("speakerinfo")):
        names = Records(records.source, [each or {} for each in info]).get("displayname")
        handed["speaker"] = first_given(names, handed["speaker"])
    if found.name == "transcripts" and len(records) > 1 and not handed.keys() & {"channel_index", "speaker"}:
        handed["channel"] = list(range(len(records)))
    return handed


def _choose(source: Source, lists: list[Found]) -> Found | None:
    def rank(found: Found) -> tuple[int, ...]:
        usual = LISTS.index(found.name) if found.name in LISTS else len(LISTS)
        return "speaker" not in found.roles, usual, len(found.path)

    best = min(lists, key=rank, default=None)
    rivals = [each for each in lists if best and rank(each) == rank(best)]
    if len(rivals) > 1:
        raise source.failure(
            f"{some('.'.join(each.path) for each in rivals)} each hold a transcript; "
            "put each in a file of its own, or leave some out with --columns ignore=NAME"
        )
    return best


def _items(source: Source, found: Found) -> Items:
    fields = found.fields
    if found.name in _TURNS and (sure := fields.get("confidence")):
        # pyannoteAI's is from 0 to 100, and by speaker.
        pairs = zip(sure, map(str, fields.get("speaker", sure)), strict=True)
        sure = [each.get(speaker) if isinstance(each, dict) else each for each, speaker in pairs]
        if all(isinstance(each, int | float) and each <= 100 for each in sure) and max(sure) > 1:
            sure = [max(each, 0) / 100 for each in sure]
        fields = fields | {"confidence": sure}
    pieces = found.name == "tokens" or (found.name in _PIECES and "from_ms" in fields)
    return read_items(source, fields, pieces=pieces, audit=True)


def _read_list(source: Source, format: str, found: Found) -> Document:
    if key := _words_key(found):
        inner = found.records.inside(key)
        words = _found((key,), inner, {})
        if "text" in words.roles:
            return _with_words(source, format, found, words)
    items = _items(source, found)
    is_words = found.name in _WORDS and found.name != "items" and "text" in items.headers
    document = (
        beside(format, NO_ROWS, items.rows) if is_words else as_document(format, items.rows, items.headers)
    )
    document.unit_known = items.unit_known
    return document


def _with_words(source: Source, format: str, found: Found, inner: Found) -> Document:
    # Words take their speaker from the segment, so its lack is no news.
    blank = {"speaker": [""] * len(inner.records)} if "speaker" in found.roles - inner.roles else {}
    words = _items(source, inner._replace(fields=inner.fields | blank))
    fields = found.fields if "text" in found.roles else found.fields | {"text": [""] * len(found.records)}
    segments = _items(source, found._replace(fields=fields))
    owner = np.maximum(segments.origin.searchsorted(inner.records.owner[words.origin], "right") - 1, 0)
    document = nested(format, segments.rows, words.rows if segments.rows.size else NO_ROWS, owner)
    document.unit_known = words.unit_known
    return document
