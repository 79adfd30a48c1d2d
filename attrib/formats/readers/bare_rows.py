"""Rows with no header, as Audacity and ELAN export them. Columns are told by what they hold."""

import csv
from collections.abc import Sequence
from itertools import combinations, zip_longest

import numpy as np

from attrib.arrays import Floats
from attrib.errors import some
from attrib.formats.parsing.numbers import is_time, seconds
from attrib.formats.parsing.rows import Document, by_level, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.voices import recur
from attrib.formats.readers import ctm, stm
from attrib.formats.readers.text import read_labels

_MOST_TITLE_LINES = 3
_MOST_COLUMNS = 16
# Seconds by which two notations of one time may differ.
_ROUNDING = 0.002
_REMEDY = "add a header row such as start,end,speaker,text"


def _cells(line: str, separator: str) -> list[str]:
    line = line.strip("|") if separator == "|" else line
    try:
        return next(csv.reader([line], delimiter=separator, strict=True), [])
    except csv.Error:
        return line.split(separator)


def _is_row(cells: list[str]) -> bool:
    return sum(is_time(cell.strip()) for cell in cells[:_MOST_COLUMNS]) >= 2


def _separator(lines: list[str]) -> str | None:
    lines = [line for line in lines if not line.startswith("\\")]
    for separator in "\t|;,":
        rows = [_cells(line, separator) for line in lines]
        fit = [_is_row(cells) and (len(cells) > 2 or separator == "\t") for cells in rows]
        if any(fit[: _MOST_TITLE_LINES + 1]) and 2 * sum(fit) > len(fit) - fit.index(True):
            return separator
    return None


def recognises(lines: list[str]) -> bool:
    # STM and CTM may be written with tabs: a recording, then a channel.
    opening = lines[0].split("\t")[:2]
    nist = opening == lines[0].split()[:2] and ":" not in opening[-1] and "." not in opening[-1]
    return _separator(lines) is not None and not (nist and (stm.recognises(lines) or ctm.recognises(lines)))


def read(source: Source) -> Document:
    # In Audacity, a line that begins with a backslash holds the frequencies of the label above it.
    lines = list(source.lines(("\\", "#")))
    separator = _separator([line for _, line in lines[:40]]) or "\t"
    places: list[int] = []
    rows = []
    for number, line in lines:
        if _is_row(cells := _cells(line, separator)):
            places.append(number)
            rows.append(cells)
        elif not places and not any(is_time(cell) for cell in cells):
            source.notices.append(f"line {number} was taken as a title")
        elif "".join(cells).strip(" -:"):
            source.problem(number, "has no start and end time; write it as the other rows are")
    if not rows:
        raise source.failure(f"no rows with times; {_REMEDY}", 1)
    # Text may hold commas that nobody quoted.
    width = min(_MOST_COLUMNS, max(3, min(map(len, rows))) if separator == "," else _MOST_COLUMNS)
    rows = [[*row[: width - 1], separator.join(row[width - 1 :])] for row in rows]
    columns = [[cell.strip() for cell in column] for column in zip_longest(*rows, fillvalue="")]
    times, labels = _take_times(source, places, [column for column in columns if any(column)], separator)
    name = "Audacity labels" if separator == "\t" and len(labels) < 2 else "rows with no header"
    if len(labels) < 2:
        return read_labels(
            source, name, places, times, [[cell] for cell in (labels or [[""] * len(rows)])[0]]
        )
    # ELAN gives a tier and its participant, which say the same.
    pairs = {*zip(*labels[:2], strict=True)}
    if len(labels) == 3 and separator == "\t" and len(pairs) == len({*labels[0]}) == len({*labels[1]}):
        source.notices.append(f"the first column ({some(sorted({*labels.pop(0)}))}) was taken as tiers")
    speakers, texts = sorted(
        labels[:2], key=lambda column: (not recur(column), len(" ".join(column).split()))
    )
    only_ids = (
        recur(texts) and len(set(speakers)) < len(set(texts)) and not any(" " in text for text in texts)
    )
    if len(labels) > 2 or only_ids:
        raise source.failure(f"cannot tell which columns hold the speaker and the text; {_REMEDY}", places[0])
    return by_level(name, make_rows(places, times[0], times[1], speakers, texts))


def _take_times(
    source: Source, places: list[int], columns: list[list[str]], separator: str
) -> tuple[Sequence[Floats], list[list[str]]]:
    """Starts and ends, and the columns that neither repeat them nor count the rows."""
    numeric = [at for at, column in enumerate(columns) if 2 * sum(map(is_time, column)) > len(column)]
    spare = set()
    if len(numeric) > 2 and len(places) > 1 and columns[0] == [str(at + 1) for at in range(len(places))]:
        spare.add(numeric.pop(0))
    # After the first two, a column with words among its numbers is text.
    numeric[2:] = [at for at in numeric[2:] if all(map(is_time, columns[at]))]
    cells = {f"column {at + 1}": columns[at] for at in numeric}
    values = dict(zip(numeric, seconds(source, places, cells, decimal_comma=separator != ","), strict=True))

    def fitness(pair: tuple[int, int]) -> tuple[bool, bool, bool]:
        start, end = values[pair[0]], values[pair[1]]
        forwards = 2 * (end >= start).sum() >= len(places)
        return bool(forwards), bool((end > start + _ROUNDING).any()), not recur(columns[pair[0]])

    best = max(combinations(numeric, 2), key=fitness, default=None)
    if best is None or not (fitness(best)[0] or len(places) == 1):
        raise source.failure(f"cannot tell which columns hold the start and the end; {_REMEDY}", places[0])
    start, end = values[best[0]], values[best[1]]
    spare |= {*best} | {
        at
        for at in numeric
        if len(columns) > 3
        and any(np.allclose(values[at], same, rtol=0, atol=_ROUNDING) for same in (start, end, end - start))
    }
    return (start, end), [column for at, column in enumerate(columns) if at not in spare]
