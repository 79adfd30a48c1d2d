"""A list of objects with the usual keys: SegLST, CHiME's JSON, and lists of dicts."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrib.errors import quote
from attrib.formats.parsing.columns import choose_columns, read_columns, role_of
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source


def read(source: Source, records: Sequence[Any]) -> Document:
    source.locate = lambda item: f"{source.name}: item {item}"
    if not records:
        return Document("JSON list")
    if not set(map(type, records)) <= {dict}:
        for number, record in enumerate(records, 1):
            if not isinstance(record, Mapping):
                raise source.failure(
                    f"{quote(record)} is no object; give start, end, speaker and text by name", number
                )
    layouts = dict.fromkeys(map(tuple, records))
    keys = list(dict.fromkeys(key for layout in layouts for key in layout if isinstance(key, str)))
    # Objects may spell one key in several ways, so long as no object has two of them.
    spellings: dict[object, list[str]] = {}
    for key in keys:
        spellings.setdefault(role_of(key) or key, []).append(key)
    for layout in layouts:
        if len(layout) != len({role_of(key) or key if isinstance(key, str) else key for key in layout}):
            choose_columns(source, [key for key in layout if isinstance(key, str)])
    groups = list(spellings.values())
    columns = choose_columns(source, [group[0] for group in groups])
    cells = {}
    for role, column in columns.items():
        first = role_of(groups[column][0])
        # Where the best name is absent from an object, a lesser name of the same role stands in.
        lesser = [
            key
            for key in keys
            if first and (other := role_of(key)) and (other.name, other.unit) == (first.name, first.unit)
        ]
        cells[role] = _column(records, [*groups[column], *lesser] if len(layouts) > 1 else groups[column])
        if role in ("start", "end") and isinstance(cells[role][0], dict):
            # CHiME-5 gives a time for each device, and the headset's as "original".
            cells[role] = [
                cell.get("original", cell) if isinstance(cell, dict) else cell for cell in cells[role]
            ]
    format = "SegLST" if {"session_id", "words"} <= set(keys) else "JSON list"
    headers = {role: groups[column][0] for role, column in columns.items()}
    return read_columns(source, format, range(1, len(records) + 1), cells, headers)


def _column(records: Sequence[Mapping[str, Any]], keys: list[str]) -> list[Any]:
    if len(set(keys)) == 1:
        key = keys[0]
        return [record.get(key) for record in records]
    return [next((record[key] for key in keys if key in record), None) for record in records]
