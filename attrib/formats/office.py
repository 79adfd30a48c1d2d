"""A Word document as lines of text, and a spreadsheet as CSV."""

import csv
import datetime
import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from attrib import limits
from attrib.errors import InputError, quote, shorten, some
from attrib.formats.parsing.source import Source
from attrib.formats.readers import table


def office_text(source: Source, data: bytes, suffix: str) -> str:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
            if unpacked > limits.FILE_BYTES:
                raise source.failure(
                    f"larger than {limits.FILE_BYTES >> 20} MB once unpacked; split it by recording"
                )
        return "\n".join(_paragraphs(data)) if suffix == ".docx" else _sheet(source, data, suffix)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # The libraries pass on whatever the archive and its XML raise.
        raise source.failure(
            f"not a {suffix} file that opens ({shorten(str(error))}); save it again"
        ) from None


def _paragraphs(data: bytes) -> Iterator[str]:
    import docx
    from docx.table import Table

    for part in docx.Document(io.BytesIO(data)).iter_inner_content():
        if isinstance(part, Table):
            yield from ("\t".join(" ".join(cell.text.split()) for cell in row.cells) for row in part.rows)
        else:
            yield part.text


def _sheet(source: Source, data: bytes, suffix: str) -> str:
    from python_calamine import load_workbook

    book = load_workbook(io.BytesIO(data))
    sheets = {name: _as_csv(_cells(book, name, merged=suffix != ".ods")) for name in book.sheet_names}
    filled = [name for name, text in sheets.items() if text.strip(",\r\n")]
    chosen = [name for name in filled if table.recognises(sheets[name].split("\n", 100))] or filled
    if len(chosen) > 1:
        raise source.failure(f"has several sheets to read ({some(chosen)}); save each as a file of its own")
    if others := [name for name in filled if name not in chosen]:
        source.notices.append(f"the sheet {quote(chosen[0])} was read, and not {some(others)}")
    return sheets[chosen[0]] if chosen else ""


def _cells(book: Any, name: str, *, merged: bool) -> list[list[object]]:
    """A cell that is merged down a column, as one speaker's often is, stands in each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    rows: list[list[object]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merged else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime.timedelta):
        return round(value.total_seconds(), 6)
    if isinstance(value, datetime.time):
        return value.isoformat()
    return int(value) if isinstance(value, float) and value.is_integer() else value
