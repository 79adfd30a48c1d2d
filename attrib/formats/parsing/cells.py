"""Delimited lines to cells, each row with its line number."""

import csv
import io
import re
from collections.abc import Iterator

from attrib.formats.parsing.source import Source


def split_cells(
    source: Source, lines: list[str], separator: str, skipped: int
) -> list[tuple[int, list[str]]]:
    if separator == " ":
        size = len(lines[0].split())
        return [(number, line.split(None, size - 1)) for number, line in enumerate(lines, skipped + 1)]
    try:
        return list(_quoted_cells(source, lines, separator, skipped))
    except csv.Error as error:
        if separator in ",;":
            line, problem = error.args
            raise source.failure(
                f'{problem}; close each " and write a quote inside a cell as ""', line
            ) from None
    # With tabs and bars, writers seldom quote, and a quote is then just a quote.
    return [(number, line.split(separator)) for number, line in enumerate(lines, skipped + 1)]


def _quoted_cells(
    source: Source, lines: list[str], separator: str, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    text = "\n".join(lines)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=lines[0].count(f"{separator} ") > 0,
        strict=True,
    )
    swallowed = re.compile(
        rf"\n.*(?:^|{re.escape(separator)})\s*\d[\d.:]*{re.escape(separator)}\s*\d[\d.:]*(?:{re.escape(separator)}|$)|\n\s*\d[\d.:]*{re.escape(separator)}\s*\d"
    )
    number = skipped + 1
    try:
        for cells in reader:
            after = skipped + reader.line_num + 1
            if after - number > 1 and any(swallowed.search(cell) or separator == "|" for cell in cells):
                raise csv.Error
            yield number, cells
            number = after
    except csv.Error:
        raise csv.Error(number, "a quoted cell does not end where it should") from None
