"""Delimited lines to cells, each row with its line number."""

import csv
import re
from collections.abc import Iterator

from attrib import limits
from attrib.formats.parsing.source import Source


def split_cells(
    source: Source, lines: list[str], separator: str, skipped: int
) -> list[tuple[int, list[str]]]:
    if separator == " ":
        size = len(lines[0].split())
        return [(number, line.split(None, size - 1)) for number, line in enumerate(lines, skipped + 1)]
    width = lines[0].count(separator)
    spaced = f"{separator} " in lines[0]
    rows, at = [], 0
    while at < len(lines):
        cells, used = lines[at].split(separator), 1
        if '"' in lines[at]:
            try:
                cells, used = _quoted_row(lines, at, separator, width, spaced)
            except csv.Error:
                # Writers of tabs and bars seldom quote, so in a row that is whole a quote is just a quote.
                if separator in ",;" or len(cells) <= width:
                    raise source.failure(
                        "a quoted cell does not end where it should; "
                        'close each " and write a quote inside a cell as ""',
                        skipped + at + 1,
                    ) from None
        rows.append((skipped + at + 1, [cell.lstrip(" ") for cell in cells] if spaced else cells))
        at += used
    return rows


def _quoted_row(lines: list[str], at: int, separator: str, width: int, spaced: bool) -> tuple[list[str], int]:
    """A row's cells and its number of lines. Quotes that swallow other rows or cells are stray."""

    def own_lines() -> Iterator[str]:
        yield lines[at] + "\n"
        for later in range(at + 1, len(lines)):
            cells = lines[later].split(separator)
            timed = sum(bool(re.fullmatch(r"\s*\d[\d.:]*\s*", cell)) for cell in cells) >= 2
            if (
                len(cells) > width
                and (timed or separator not in ",;")
                and lines[at].count(separator) >= width
            ):
                raise csv.Error
            yield lines[later] + "\n"

    csv.field_size_limit(limits.FILE_BYTES)
    reader = csv.reader(own_lines(), delimiter=separator, skipinitialspace=spaced, strict=True)
    cells = next(reader)
    if separator not in ",;" and len(cells) <= width == lines[at].count(separator):
        raise csv.Error
    return cells, reader.line_num
