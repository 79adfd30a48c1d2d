"""`result.at`: what happened at one moment."""

import math
from typing import Any, NamedTuple

from attrib.matching.joins import Joins
from attrib.metrics.findings import Finding
from attrib.report.word_rows import word_columns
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


def moment(joins: Joins, findings: list[Finding], seconds: float) -> Moment:
    turns, words = [], []
    for side, transcript, own in zip(
        ("reference", "hypothesis"), (joins.reference, joins.hypothesis), joins.turns, strict=True
    ):
        start, end = own.times / SECOND
        for at in ((start <= seconds) & (seconds < end)).nonzero()[0].tolist():
            turns.append(Turn(side, transcript.speakers[own.speaker[at]], float(start[at]), float(end[at])))
    if joins.has_words:
        columns = word_columns(joins)
        said, heard = (
            (columns[f"{side}_start"] <= seconds) & (seconds < columns[f"{side}_end"])
            for side in ("reference", "hypothesis")
        )
        rows = zip(*(column[said | heard].tolist() for column in columns.values()), strict=True)
        words = [
            {
                name: None if isinstance(cell, float) and math.isnan(cell) else cell
                for name, cell in zip(columns, row, strict=True)
            }
            for row in rows
        ]
    now = [
        each
        for each in findings
        if each.recording == joins.recording.id
        and each.time is not None
        and each.time <= seconds <= (each.end or each.time)
    ]
    return Moment(turns, words, now)
