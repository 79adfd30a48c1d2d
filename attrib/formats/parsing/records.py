"""A list of JSON objects, read a column at a time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any

import numpy as np

from attrib.arrays import Ints
from attrib.errors import quote
from attrib.formats.parsing.columns import choose_columns, fold, read_columns, role_of, roles_of
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.unused import audit_unused

Column = list[Any]
# Keys whose object holds more of its parent's fields, with the unit of the times in it.
_PARTS = dict.fromkeys(
    ("timestamp", "timestamps", "time", "times", "timing", "span", "range", "interval"), ""
)
_PARTS |= {"segment": "", "value": "", "offsets": "_ms"}
_RANKED = ("alternatives", "nbest")
# Each key is a column as long as the list.
_MOST_KEYS = 1000
_PROTOBUF_TIME = {"seconds", "nanos"}


class Records:
    """Objects, whose keys are found in any spelling. `owner` numbers each one's parent."""

    def __init__(self, source: Source, items: Sequence[Any], owner: Ints | None = None) -> None:
        if not set(map(type, items)) <= {dict}:
            for number, item in enumerate(items, 1):
                if not isinstance(item, Mapping):
                    raise source.failure(
                        f"{quote(item)} is no object; give start, end, speaker and text by name", number
                    )
            items = list(map(dict, items))
        self.source, self.items = source, items
        self._columns: dict[str, Column] = {}
        self.owner = np.zeros(len(items), np.int64) if owner is None else owner

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def keys(self) -> list[str]:
        first = self.items[0] if self.items else {}
        rest = sorted(key for key in set().union(*self.items).difference(first) if isinstance(key, str))
        if min(len(rest), len(self)) > _MOST_KEYS:
            raise self.source.failure(
                f"a list's objects have over {_MOST_KEYS:,} different keys; give them all the same ones"
            )
        return [key for key in first if isinstance(key, str)] + rest

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for key in self.keys:
            spellings.setdefault(fold(key), []).append(key)
        return spellings

    def column(self, key: str) -> Column:
        """Not to be changed, as each caller gets the same list."""
        if key not in self._columns:
            self._columns[key] = list(map(dict.get, self.items, repeat(key)))
        return self._columns[key]

    def get(self, *names: str) -> Column:
        """For each object, the first of these folded names that it has."""
        columns = [self.column(key) for name in names for key in self._spellings.get(name, ())]
        return first_given(*columns) if columns else [None] * len(self)

    def where(self, wanted: Iterable[object]) -> "Records":
        return Records(self.source, list(compress(self.items, wanted)))

    def inside(self, *names: str) -> "Records":
        """The objects that these hold under a name, alone or in lists."""
        lists = self.get(*names)
        if not set(map(type, lists)) <= {list}:
            lists = [each if isinstance(each, list) else [] if each is None else [each] for each in lists]
        owner = np.arange(len(lists)).repeat(np.fromiter(map(len, lists), np.int64, len(lists)))
        return Records(self.source, list(chain.from_iterable(lists)), owner)

    def best(self, *names: str) -> "Records":
        """Each object's first alternative, which is empty if it has none."""
        ranked = self.get(*names)
        return Records(self.source, [each[0] if each and type(each) is list else {} for each in ranked])

    @cached_property
    def fields(self) -> dict[str, Column]:
        """Every column by its key, with pairs of times, parts and best alternatives opened out."""
        fields: dict[str, Column] = {}
        for key in self.keys:
            name, column = fold(key), self.column(key)
            first = next((cell for cell in column if cell is not None), None)
            if name in _RANKED and isinstance(first, list):
                fields = fields | self.best(name)._own_fields()
            elif name in _PARTS and isinstance(first, dict):
                parts = Records(self.source, [cell or {} for cell in column])._own_fields()
                fields = {part + _PARTS[name]: cells for part, cells in parts.items()} | fields
            elif name in _PARTS and all(isinstance(cell, list | tuple) and len(cell) == 2 for cell in column):
                # The last chunk has no end when the audio stops in mid-word.
                starts, ends = map(list, zip(*column, strict=True))
                fields |= {"start": starts, "end": first_given(ends, starts)}
            elif isinstance(first, dict) and (role := role_of(key)):
                scalar = _name_in if role.name in ("speaker", "recording") else time_in
                fields[key] = [scalar(cell) if isinstance(cell, dict) else cell for cell in column]
            else:
                fields[key] = column
        return fields

    def _own_fields(self) -> dict[str, Column]:
        return {key: self.column(key) for key in self.keys}


def _name_in(cell: dict[Any, Any]) -> Any:
    return next((cell[key] for key in ("name", "label", "id") if cell.get(key) is not None), cell)


def time_in(cell: dict[Any, Any]) -> Any:
    """A time that is given as an object. One that holds none is returned as it is."""
    if cell.keys() <= _PROTOBUF_TIME:
        try:
            return float(cell.get("seconds", 0)) + float(cell.get("nanos", 0)) / 1e9
        except (ValueError, TypeError, OverflowError):
            return cell
    # CHiME-5 gives a time for each device, and the headset's as "original".
    return cell.get("original", cell)


def first_given(column: Column, *others: Column) -> Column:
    for other in others:
        if None in column:
            column = [spare if cell is None else cell for cell, spare in zip(column, other, strict=True)]
    return column


def by_role(
    source: Source, fields: Mapping[str, Column], *, audit: bool = True
) -> tuple[dict[str, Column], dict[str, str]]:
    """The cells and the key of each role. Where an object lacks the best name, a lesser one stands in."""
    roles = dict(zip(fields, roles_of(source, list(fields)), strict=True))
    spellings: dict[object, str] = {}
    for key, role in roles.items():
        # Objects may spell one key in several ways, so long as no object has two of them.
        first = spellings.setdefault(role or key, key)
        if first != key and any(None not in pair for pair in zip(fields[first], fields[key], strict=True)):
            choose_columns(source, [first, key])
    keys = list(spellings.values())
    headers = {role: keys[column] for role, column in choose_columns(source, keys).items()}
    kinds = {key: (role.name, role.unit) for key, role in roles.items() if role}
    cells = {}
    for name, header in headers.items():
        alike = [key for key, kind in kinds.items() if kind == kinds[header]]
        cells[name] = first_given(fields[header], *(fields[key] for key in alike if key != header))
    if audit:
        audit_unused(source, cells, {key: fields[key] for key in keys if key not in headers.values()})
    return cells, headers


def read(source: Source, items: Sequence[Any]) -> Document:
    """A flat list: SegLST, CHiME's JSON, a manifest, or a DataFrame's rows."""
    source.locate = lambda item: f"{source.name}: item {item}"
    if not items:
        return Document("JSON list")
    fields = Records(source, items).fields
    if set(map(str, fields.get("transcribed", []))) == {"False"}:
        # Turns alone, which our own SegLST gives empty words for meeteval's sake.
        fields = {key: cells for key, cells in fields.items() if key not in ("words", "transcribed")}
    format = "SegLST" if {"session_id", "words"} <= fields.keys() else "JSON list"
    return read_columns(source, format, range(1, len(items) + 1), *by_role(source, fields))
