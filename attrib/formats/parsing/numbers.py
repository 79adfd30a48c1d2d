"""Times and confidences as people and spreadsheets write them."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from attrib.arrays import Floats, Ints
from attrib.errors import quote
from attrib.formats.parsing.rows import UNKNOWN
from attrib.formats.parsing.source import Source

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
CLOCK = r"(?:(\d{1,6}):)?(\d{1,6}):(\d{1,2}(?:[.,]\d+)?)"
_TIME = rf"(?i){NUMBER}|{CLOCK}|[-+]?(?:nan|inf)|\d[\d.,]*"
_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+"
# Any number this short is finite.
_MOST_DIGITS = 300
_NUMBERS = list[float | None]
# The seconds in each unit, by the ways in which cells, headers and --time-unit spell it.
UNITS = {
    spelling: size
    for size, spellings in (
        (60.0, "min minutes"),
        (1.0, "s sec secs seconds"),
        (1e-2, "cs"),
        (1e-3, "ms msec millis milliseconds"),
        (1e-6, "us microseconds"),
        (1e-7, "ticks"),
        (1e-9, "ns nanoseconds"),
    )
    for spelling in spellings.split()
}


def is_time(text: str) -> bool:
    """Whether the text is meant as a time. `seconds` then says if it is a possible one."""
    return text.replace(".", "", 1).isdecimal() or bool(re.fullmatch(_TIME, text))


def seconds(
    source: Source,
    places: Sequence[int] | Ints,
    columns: Mapping[str, Sequence[Any]],
    *,
    decimal_comma: bool = False,
    unit: float | Mapping[str, float] = 1.0,
) -> list[Floats]:
    """Columns of times, with NaN for an empty cell. They are read together, as they share a notation.

    `unit` is the seconds that a bare number counts, for all columns or by name.
    Cells such as `1500ms` and `0:01.5` have their own.
    """
    parsed = []
    comma: str | None = "." if decimal_comma else None
    for name, cells in columns.items():
        scale = unit.get(name, 1.0) if isinstance(unit, Mapping) else unit
        if (values := _plain_numbers(cells)) is None:
            if comma is None:
                comma = _comma_means([cell for each in columns.values() for cell in each])
            values = np.array(
                [_time(source, *pair, name, comma, scale) for pair in zip(places, cells, strict=True)], float
            )
        elif scale != 1:
            values *= scale
        parsed.append(values)
    return parsed


def _plain_numbers(cells: Sequence[Any]) -> Floats | None:
    """The column, if it holds only numbers and gaps, which need no look at each cell."""
    try:
        values = np.fromiter(msgspec.convert(cells, _NUMBERS, strict=False), float, len(cells))
    except (msgspec.ValidationError, UnicodeError):
        # A table's gaps are empty cells.
        return _plain_numbers([None if cell == "" else cell for cell in cells]) if "" in cells else None
    finite = np.isfinite(values)
    if np.count_nonzero(finite) == len(values):
        return values
    spelled_out = str in set(map(type, compress(cells, (~finite).tolist())))
    return None if spelled_out or np.isinf(values).any() else values


def _comma_means(cells: list[Any]) -> str:
    """What to put for the comma of `1,234`: a point, nothing, or itself when the file does not settle it."""
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and ":" not in cell]
    if any("," in text and not re.fullmatch(rf"{_THOUSANDS}(?:\.\d*)?", text) for text in texts):
        return "."
    return "" if any("." in text for text in texts) else ","


def _time(source: Source, place: int, cell: Any, name: str, comma: str, scale: float) -> float:
    if cell is None:
        return UNKNOWN
    text = str(cell).strip().replace("−", "-")
    if not text:
        return UNKNOWN
    if text.replace(".", "", 1).isdecimal() and len(text) < _MOST_DIGITS:
        return float(text) * scale
    if clock := re.fullmatch(CLOCK, text):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    if (unit := re.fullmatch(r"(.*\d)\s*([a-z]+)", text)) and unit[2] in UNITS:
        text, scale = unit[1], UNITS[unit[2]]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:[ '’\xa0\u202f]\d{3})+(?:[.,]\d*)?", text):
        text = re.sub(r"[\s'’]", "", text).replace(",", ".")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:\.\d{3})+,\d*", text):
        text = text.replace(".", "").replace(",", ".")
    elif re.fullmatch(rf"{_THOUSANDS}\.\d*", text):
        text = text.replace(",", "")
    elif re.fullmatch(_THOUSANDS, text):
        if comma == ",":
            source.problem(
                place,
                f"{name} is {quote(cell)}, where the comma may mark decimals or thousands; "
                "write it with a point",
            )
            return 0.0
        text = text.replace(",", comma)
    if re.fullmatch(NUMBER, text) and math.isfinite(value := float(text.replace(",", "."))):
        return value * scale
    source.problem(place, f"{name} is {quote(cell)}; write it as seconds (75.5) or a clock time (1:15.5)")
    return 0.0


def numbers(cells: Sequence[Any]) -> Floats:
    """With NaN for a cell that is no number."""
    values = _plain_numbers(cells)
    return np.array([_number(str(cell)) for cell in cells], float) if values is None else values


def confidences(source: Source, cells: Sequence[Any]) -> Floats:
    """Probabilities, with NaN where there is none."""
    values = numbers(cells)
    # Services round to a hair above 1.
    if np.count_nonzero((values < 0) | (values > 1.001)):
        source.notices.append("confidences outside 0 to 1 are not probabilities, and were not scored")
        return np.full(len(values), UNKNOWN)
    return np.minimum(values, 1)


def _number(text: str) -> float:
    found = re.fullmatch(rf"\s*({NUMBER})\s*(%?)\s*", text)
    return float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else UNKNOWN
