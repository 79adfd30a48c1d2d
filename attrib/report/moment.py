"""`result.at`: what happened at one moment."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from intervaltree import IntervalTree

from attrib.engine.evidence import ResultWithEvidence
from attrib.matching.joins import Joins, kept
from attrib.metrics.findings import Finding
from attrib.report.word_rows import word_columns
from attrib.sides import Side
from attrib.spans import SECOND


class Turn(NamedTuple):
    side: str
    speaker: str
    start: float
    end: float


class Moment(NamedTuple):
    turns: list[Turn]
    # Rows of the `words` table in which either side's word is under way.
    words: list[dict[str, Any]]
    findings: list[Finding]


def moment(result: ResultWithEvidence, recording: str, system: str | None, seconds: float) -> Moment:
    joins = result.joins(recording, system)
    turns, words, columns = _index(joins)
    rows = sorted({each.data for each in words.at(seconds)})
    return Moment(
        [turn for _, turn in sorted(each.data for each in turns.at(seconds))],
        [{name: _cell(column[row]) for name, column in columns.items()} for row in rows],
        [
            each
            for each in result.system(system).findings
            if each.recording == recording
            and each.time is not None
            and each.time <= seconds <= (each.end or each.time)
        ],
    )


class _Index(NamedTuple):
    # These hold a turn with its rank, and a row of the columns.
    turns: IntervalTree
    words: IntervalTree
    columns: dict[str, list[Any]]


@kept
def _index(joins: Joins) -> _Index:
    turns = [
        Turn(side.name.lower(), joins.speakers[side][speaker], start, end)
        for side in Side
        for speaker, (start, end) in zip(
            joins.turns[side].speaker.tolist(), (joins.turns[side].times.T / SECOND).tolist(), strict=True
        )
    ]
    columns = (
        {name: column.tolist() for name, column in word_columns(joins).items()} if joins.has_words else {}
    )
    words = (
        (start, end, row)
        for side in ("reference", "hypothesis")
        for row, (start, end) in enumerate(
            zip(columns.get(f"{side}_start", []), columns.get(f"{side}_end", []), strict=True)
        )
    )
    return _Index(
        _tree((turn.start, turn.end, (rank, turn)) for rank, turn in enumerate(turns)), _tree(words), columns
    )


def _tree(items: Iterable[tuple[float, float, Any]]) -> IntervalTree:
    return IntervalTree.from_tuples(item for item in items if item[0] < item[1])


def _cell(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value
