"""The result as DataFrames, and those as CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from attrib.engine.evidence import ResultWithEvidence
from attrib.formats.writers.disk import spreadsheet_safe
from attrib.metrics.findings import Finding
from attrib.metrics.names import LabelName
from attrib.metrics.speakers import SpeakerScores
from attrib.report.word_rows import word_columns

_KEYS = ["system", "recording"]
# These have a table of their own, or keys that differ from one recording to the next.
_NOT_FLAT = (
    "names",
    "speakers",
    "time_matrix",
    "word_matrix",
    "click_by_speaker",
    "by_speaker",
    "unavailable",
    "bands",
)


def tables(result: ResultWithEvidence) -> dict[str, pd.DataFrame]:
    scored = [
        (system.name, key, scores) for system in result.systems for key, scores in system.recordings.items()
    ]
    return {
        "recordings": _frame(scored, ()),
        "speakers": _frame(
            ((*keys, row) for *keys, scores in scored for row in scores.speakers or []),
            SpeakerScores.__struct_fields__[:1],
        ),
        "names": _frame(
            ((*keys, row) for *keys, scores in scored for row in scores.names or []),
            LabelName.__struct_fields__,
        ),
        "words": _words(result),
        "findings": _frame(
            ((each.name, row.recording, row) for each in result.systems for row in each.findings),
            Finding.__struct_fields__[1:],
        ),
    }


def _frame(rows: Iterable[tuple[Any, ...]], columns: tuple[str, ...]) -> pd.DataFrame:
    """`columns` are there even when no row has a value for them."""
    flat = []
    for system, recording, record in rows:
        row = {"system": system, "recording": recording, **dict.fromkeys(columns)}
        _flatten(msgspec.to_builtins(record), "", row)
        flat.append(row)
    return pd.DataFrame(flat) if flat else pd.DataFrame(columns=[*_KEYS, *columns])


def _flatten(value: dict[str, Any], prefix: str, row: dict[str, Any]) -> None:
    for key, each in value.items():
        if each is None or key in _NOT_FLAT:
            continue
        if isinstance(each, dict):
            _flatten(each, f"{prefix}{key}.", row)
        elif isinstance(each, list | tuple):
            row[prefix + key] = "; ".join(
                " ".join(map(str, item.values())) if isinstance(item, dict) else item for item in each
            )
        else:
            row[prefix + key] = each


def _words(result: ResultWithEvidence) -> pd.DataFrame:
    parts = []
    for system in result.scored_systems:
        for recording in system.recordings:
            if (joins := result.joins(recording, system.name)).has_words:
                columns = word_columns(joins)
                keys = {
                    key: np.full(len(columns["class"]), value, object)
                    for key, value in zip(_KEYS, (system.name, recording), strict=True)
                }
                parts.append(keys | columns)
    if not parts:
        return pd.DataFrame(columns=[*_KEYS, "class", "reference", "hypothesis"])
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def csv_files(result: ResultWithEvidence) -> dict[str, str]:
    files = {}
    for name, frame in tables(result).items():
        for column in frame.columns:
            if not pd.api.types.is_numeric_dtype(frame[column]):
                risky = {
                    cell: safe
                    for cell in frame[column].unique()
                    if isinstance(cell, str) and (safe := spreadsheet_safe(cell)) != cell
                }
                frame[column] = (
                    frame[column].map(lambda cell, risky=risky: risky.get(cell, cell))
                    if risky
                    else frame[column]
                )
        # The mark tells a spreadsheet that this is UTF-8.
        files[f"{name}.csv"] = "\ufeff" + frame.to_csv(index=False, lineterminator="\r\n")
    return files
