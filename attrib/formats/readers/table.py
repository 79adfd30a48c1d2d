"""Tables with a header: CSV, TSV, Rev's .nlp, and the like."""

import re
from collections.abc import Sequence

import numpy as np

from attrib.errors import plural
from attrib.formats.parsing.cells import split_cells
from attrib.formats.parsing.columns import choose_columns, read_columns, role_of
from attrib.formats.parsing.rows import APART, Document
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.unused import audit_unused

_SEPARATORS = (",", "\t", ";", "|", " ")
_HEADER_WITHIN = 30
# No one speaks this slowly, so such times are milliseconds.
_SLOWEST_SECONDS_PER_WORD = 30


def recognises(lines: list[str]) -> bool:
    return _find_header(lines) is not None


def _find_header(lines: list[str], chosen: Sequence[str] = ()) -> tuple[int, str] | None:
    pairs = (each.partition("=") for choice in chosen for each in choice.split(","))
    named = {name.strip().casefold(): role for role, _, name in pairs}
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        known = []
        for separator in _SEPARATORS:
            cells = line[:2000].split(separator if separator != " " else None)
            roles = {
                role.name for cell in cells if (role := role_of(named.get(cell.strip(' "').casefold(), cell)))
            }
            # Prose can hold two of the names, so a header parted by spaces must be all names.
            plain = separator == " " and (len(roles) < len(cells) or ":" in line)
            known.append(0 if plain or not roles & {"start", "text"} else len(roles))
        if max(known) >= 2:
            return number, _SEPARATORS[known.index(max(known))]
    return None


def read(source: Source) -> Document:
    lines = source.text.split("\n")
    if not (found := _find_header(lines, source.options.columns)):
        raise source.failure("no header row; name the columns, for example start,end,speaker,text", 1)
    first, separator = found
    (_, header), *body = split_cells(source, lines[first:], separator, first)
    while not header[-1].strip():
        header.pop()
    columns = choose_columns(source, header, first + 1)
    if any(
        re.match(r"\W*\d[\d.,:]*\W", line) and line.count(separator) >= len(header) - 1
        for line in lines[:first]
    ):
        raise source.failure("rows with times stand above the header; move the header to the top", first + 1)
    places, rows = [], []
    for number, cells in body:
        if len(cells) != len(header) and not _fit(source, number, cells, columns, len(header), separator):
            continue
        if cells != header and "".join(cells).strip(" -:"):
            places.append(number)
            rows.append(cells)
    if rows and _is_total(rows[-1], columns):
        source.notices.append("the last row was taken as a total, and left out")
        del rows[-1], places[-1]
    by_role = {role: [row[column] for row in rows] for role, column in columns.items()}
    if "'" in source.text:
        for role in by_role.keys() & {"speaker", "text", "recording"}:
            # The mark that keeps a spreadsheet from taking text for a formula.
            by_role[role] = [
                cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@") else cell for cell in by_role[role]
            ]
    names = {role: header[column] for role, column in columns.items()}
    unused = (at for at in range(len(header)) if at not in columns.values())
    audit_unused(source, by_role, {header[at]: [row[at] for row in rows] for at in unused})
    is_nlp = "endTs" in header
    if is_nlp and "punctuation" in header and "text" in by_role:
        marks = (row[header.index("punctuation")].strip() for row in rows)
        by_role["text"] = [
            f"{text.rstrip()}{APART}{mark.replace(' ', '')}" if mark and text.strip() else text
            for text, mark in zip(by_role["text"], marks, strict=True)
        ]
    document = read_columns(
        source, "Rev .nlp" if is_nlp else "table", places, by_role, names, decimal_comma=separator == ";"
    )
    document.from_service = is_nlp
    if header == ["start", "end", "text"] and separator == "\t" and not source.options.time_unit:
        _whisper_milliseconds(source, document)
    return document


def _is_total(cells: list[str], columns: dict[str, int]) -> bool:
    has_text = "text" in columns and cells[columns["text"]].strip()
    return not has_text and cells[0].strip(" :").casefold() in ("total", "totals", "grand total")


def _fit(
    source: Source, number: int, cells: list[str], columns: dict[str, int], size: int, separator: str
) -> bool:
    """Bring a row to the header's width where that loses nothing. False means that it is no row of data."""
    if not "".join(cells).strip() or (len(cells) < size and cells[0].lstrip().startswith("#")):
        return False
    while len(cells) > size and not cells[-1].strip():
        cells.pop()
    if (
        len(cells) > size
        and columns.get("text") == size - 1
        and all(cell[:1] == " " for cell in cells[size:])
    ):
        cells[size - 1 :] = [separator.join(cells[size - 1 :])]
    needed = (
        max(column for role, column in columns.items() if role not in ("text", "confidence")) + 1
        if len(columns) > 1
        else 1
    )
    if not needed <= len(cells) <= size:
        remedy = (
            f"put quotes round cells that hold {separator!r}"
            if len(cells) > size
            else "complete or delete the row"
        )
        source.problem(number, f"{plural(len(cells), 'cell')} under a header of {size}; {remedy}")
        return False
    cells += [""] * (size - len(cells))
    return True


def _whisper_milliseconds(source: Source, document: Document) -> None:
    """Whisper's TSV has whole milliseconds under a header that does not say so."""
    rows = document.segments if document.segments.size else document.words
    words = sum(len(text.split()) for text in rows.text)
    if (rows.times == rows.times.round()).all() and np.diff(
        rows.times, axis=0
    ).sum() > _SLOWEST_SECONDS_PER_WORD * words:
        rows.times[:] /= 1000
        source.notices.append("times were read as milliseconds, as Whisper writes its TSV")
