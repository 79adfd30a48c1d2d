"""The result as tables: DataFrames, or CSV that is safe to open in a spreadsheet."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from operator import call
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from attrib.arrays import Array
from attrib.engine.evidence import ResultWithEvidence
from attrib.formats.writers.disk import spreadsheet_safe
from attrib.matching.time.batch import in_batches
from attrib.metrics.findings import Finding
from attrib.metrics.names import LabelName
from attrib.metrics.speakers import SpeakerScores
from attrib.report.gaps import unless_too_large
from attrib.report.word_rows import word_columns

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Array]

_KEYS = ["system", "recording"]
# These have a table of their own, or keys that differ from one recording to the next.
_NOT_FLAT = {
    "names",
    "speakers",
    "time_matrix",
    "word_matrix",
    "click_by_speaker",
    "by_speaker",
    "unavailable",
    "bands",
}
_SEQUENCES = list, tuple
# Few enough for their cells to stay in the processor's cache.
_ROWS_AT_ONCE = 1000
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def tables(result: ResultWithEvidence) -> "dict[str, pd.DataFrame]":
    import pandas as pd

    return {name: pd.DataFrame(columns).infer_objects() for name, columns in _tables(result).items()}


def _tables(result: ResultWithEvidence) -> dict[str, Columns]:
    scored = [
        (system.name, key, scores) for system in result.systems for key, scores in system.recordings.items()
    ]
    return {
        "recordings": _table(scored, ()),
        "speakers": _table(
            ((*keys, row) for *keys, scores in scored for row in scores.speakers or []),
            SpeakerScores.__struct_fields__[:1],
        ),
        "names": _table(
            ((*keys, row) for *keys, scores in scored for row in scores.names or []),
            LabelName.__struct_fields__,
        ),
        "words": _words(result),
        "findings": _table(
            ((each.name, row.recording, row) for each in result.systems for row in each.findings),
            Finding.__struct_fields__[1:],
        ),
    }


def _table(rows: Iterable[tuple[Any, ...]], columns: tuple[str, ...]) -> Columns:
    """`columns` are there even when no row has a value for them."""
    flat = []
    for system, recording, record in rows:
        row = {"system": system, "recording": recording, **dict.fromkeys(columns)}
        _flatten(msgspec.to_builtins(record), "", row)
        flat.append(row)
    names = dict.fromkeys([*_KEYS, *columns, *chain.from_iterable(flat)])
    return {name: _column([row.get(name, np.nan) for row in flat]) for name in names}


def _column(cells: list[Any]) -> Array:
    """Whole numbers become floats beside a float or a gap, as they do in a DataFrame."""
    kinds = set(map(type, cells))
    is_numeric = bool(kinds & {int, float}) and kinds <= {int, float, type(None)}
    return np.array(cells, object if not is_numeric else int if kinds == {int} else float)


def _flatten(value: dict[str, Any], prefix: str, row: dict[str, Any]) -> None:
    for key, each in value.items():
        if each is None or key in _NOT_FLAT:
            continue
        if isinstance(each, dict):
            _flatten(each, f"{prefix}{key}.", row)
        elif isinstance(each, _SEQUENCES):
            row[prefix + key] = "; ".join(
                " ".join(map(str, item.values())) if isinstance(item, dict) else item for item in each
            )
        else:
            row[prefix + key] = each


def _words(result: ResultWithEvidence) -> Columns:
    parts = []
    for system in result.scored_systems:
        worded = (key for key in system.recordings if result.evidence[system.name][key].recording.transcribes)
        for joins in in_batches(result.joins(key, system.name) for key in worded):
            if joins.has_words and (columns := unless_too_large(word_columns, joins)):
                keys = np.array([[system.name], [joins.recording.id]], object).repeat(
                    len(columns["class"]), axis=1
                )
                parts.append(dict(zip(_KEYS, keys, strict=True)) | columns)
    if not parts:
        return _table([], ("class", "reference", "hypothesis"))
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def csv_files(result: ResultWithEvidence) -> dict[str, str]:
    return {f"{name}.csv": "\r\n".join(_lines(columns)) for name, columns in _tables(result).items()}


def _lines(columns: Columns) -> Iterator[str]:
    """A column at a time, which is several times as fast as the csv module."""
    # The mark tells a spreadsheet that this is UTF-8.
    yield "\ufeff" + ",".join(map(_cell, columns))
    writers = [_writer(column) for column in columns.values()]
    for start in range(0, len(columns[_KEYS[0]]), _ROWS_AT_ONCE):
        values = (column[start : start + _ROWS_AT_ONCE].tolist() for column in columns.values())
        yield "\r\n".join(map(",".join, zip(*map(call, writers, values), strict=True)))
    yield ""


def _writer(column: Array) -> Callable[[list[Any]], Iterable[str]]:
    return _numbers if np.issubdtype(column.dtype, np.number) else partial(map, cache(_cell))


def _numbers(values: list[float]) -> list[str]:
    """As in the JSON, whose encoder is far faster than `str`. It writes NaN as null."""
    return msgspec.json.encode(values)[1:-1].decode().replace("null", "").split(",")


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)
    text = spreadsheet_safe(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
