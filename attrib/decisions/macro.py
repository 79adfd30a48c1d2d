"""The macro average: each value of a slice's column weighs the same, as CHiME's scenarios do."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from attrib.decisions.bootstrap import around, half_width
from attrib.decisions.figures import count_rows, find
from attrib.engine.pairing import match_ids
from attrib.errors import InputError, quote, some
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.result import Macro, System

if TYPE_CHECKING:
    from attrib.formats.lists import SliceTable


def macro(system: System, slices: "SliceTable | None", column: str) -> Macro:
    """A figure that one of the values lacks has no mean, since that would be of other values than it says."""
    if slices is None:
        raise InputError(
            f"--macro averages over a column of --slices; add --slices with a column {quote(column)}"
        )
    at = _column(slices, column)
    groups = _groups(system.recordings, slices, at)
    rates, intervals = {}, {}
    for name, figure in FIGURES.items():
        counts = [count_rows(group, name) for group in groups.values()]
        if not find(system.total, name) or not all(each[:, 1].any() for each in counts):
            continue
        rates[name] = rate = float(np.mean([each[:, 0].sum() / each[:, 1].sum() for each in counts]))
        widths = [width for each in counts if (width := half_width(each)) is not None]
        if len(widths) == len(counts):
            # The values share no recording, so their variances add.
            intervals[name] = around(rate, math.hypot(*widths) / len(widths), figure)
    return Macro(column=slices.columns[at], values=list(groups), rates=rates, intervals=intervals)


def _column(slices: "SliceTable", column: str) -> int:
    if slices.by_speaker:
        raise InputError(
            "--macro averages over groups of recordings, and --slices is a table of speakers; "
            "give it a table with a row for each recording and no `speaker` column"
        )
    if column in slices.columns:
        return slices.columns.index(column)
    alike = [at for at, name in enumerate(slices.columns) if name.casefold() == column.strip().casefold()]
    if len(alike) != 1:
        raise InputError(
            f"--macro: --slices has no column {quote(column)}; choose from {some(slices.columns)}"
        )
    return alike[0]


def _groups(recordings: Mapping[str, Scores], slices: "SliceTable", at: int) -> dict[str, dict[str, Scores]]:
    listed = {recording: values[at] for (recording, _), values in slices.rows.items() if values[at]}
    listed_as = match_ids(recordings, {recording for recording, _ in slices.rows})
    if unplaced := [recording for recording in recordings if listed_as.get(recording) not in listed]:
        raise InputError(
            f"--macro: --slices gives no {quote(slices.columns[at])} for {some(unplaced)}; "
            "give every recording a value, so that none is left out of the average"
        )
    groups: dict[str, dict[str, Scores]] = {}
    for recording, scores in recordings.items():
        groups.setdefault(listed[listed_as[recording]], {})[recording] = scores
    return dict(sorted(groups.items()))
