"""A TextGrid per recording, with the two sides, overlap and errors on tiers of their own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints
from attrib.engine.evidence import ResultWithEvidence
from attrib.errors import InputError, some
from attrib.formats.writers.disk import file_names
from attrib.formats.writers.lines import lines_of
from attrib.formats.writers.textgrid import Interval, extent_of, layered, textgrid_of
from attrib.matching.joins import Joins
from attrib.metrics.stretches import error_spans, overlap_spans
from attrib.report.gaps import unless_too_large
from attrib.report.word_rows import word_columns
from attrib.result import Notice, System
from attrib.spans import SECOND, ticks


def praat_files(result: ResultWithEvidence) -> dict[str, str]:
    """By path inside the folder. With several systems, each has a folder."""
    systems = result.scored_systems
    folders = file_names(system.name for system in systems)
    files = {}
    for system in systems:
        for recording, name in file_names(system.recordings).items():
            joins = result.joins(recording, system.name)
            if joins.has_times:
                folder = f"{folders[system.name]}/" if len(systems) > 1 else ""
                files[f"{folder}{name}.TextGrid"] = textgrid_of(_tiers(joins))
    return files


def untimed_notices(result: ResultWithEvidence, system: System) -> Iterator[Notice]:
    if untimed := [each for each in system.recordings if not result.joins(each, system.name).has_times]:
        yield Notice("output", f"No TextGrid was written for what lacks times: {some(untimed)}.")


def textgrid_object(joins: Joins) -> Any:
    from textgrid import IntervalTier, TextGrid

    if not joins.has_times:
        raise InputError(f"recording {joins.recording.id} lacks times, which a TextGrid needs")
    layers = layered(_tiers(joins))
    first, last = (edge / SECOND for edge in extent_of(layers))
    grid = TextGrid(joins.recording.id, first, last)
    for name, intervals in layers:
        grid.append(tier := IntervalTier(name, first, last))
        for start, end, label in intervals:
            tier.add(start / SECOND, end / SECOND, label)
    return grid


def _labelled(spans: Ints, label: str) -> list[Interval]:
    return [(start, end, label) for start, end in spans.T.tolist()]


def _tiers(joins: Joins) -> dict[str, list[Interval]]:
    tiers: dict[str, list[Interval]] = {}
    for side, transcript in (("reference", joins.reference), ("hypothesis", joins.hypothesis)):
        timed = (
            transcript
            if transcript.text is None or transcript.text.times is not None
            else replace(transcript, text=None)
        )
        for line in sorted(lines_of(timed, ticks(joins.settings.join_gap)), key=lambda line: line.speaker):
            tiers.setdefault(f"{side}: {line.speaker}", []).append(
                (line.start or 0, line.end or 0, line.text or line.speaker or "speech")
            )
    tiers |= unless_too_large(_time_tiers, joins) or {}
    if joins.has_word_times:
        tiers |= unless_too_large(_word_tiers, joins) or {}
    return tiers


def _time_tiers(joins: Joins) -> dict[str, list[Interval]]:
    errors = {kind.replace("_", " "): spans for kind, spans in error_spans(joins).items()}
    tiers = {f"errors: {kind}": _labelled(spans, kind) for kind, spans in errors.items()}
    return {"overlap": _labelled(overlap_spans(joins), "overlap"), **tiers}


def _word_tiers(joins: Joins) -> dict[str, list[Interval]]:
    columns = word_columns(joins)
    wrong = {name: column[columns["class"] != "correct"] for name, column in columns.items()}
    added = np.isnan(wrong["reference_start"])
    starts, ends = (
        np.where(added, wrong[f"hypothesis_{edge}"], wrong[f"reference_{edge}"]).tolist()
        for edge in ("start", "end")
    )
    rows = zip(starts, ends, wrong["class"], wrong["reference"], wrong["hypothesis"], strict=True)
    return {
        "errors: words": [
            (ticks(start), ticks(end), f"{kind}: {said or '-'} > {heard or '-'}")
            for start, end, kind, said, heard in rows
        ]
    }
