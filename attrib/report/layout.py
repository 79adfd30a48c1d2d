"""Laying out text for a terminal of 80 columns. Users' text passes through `printable` on its way there."""

import re
from collections.abc import Sequence

WIDTH = 80
# Latin letters and our own punctuation, which spare most runs the import of the width tables.
_NARROW = "[ -~\xae-\u02ff\u2010-\u2027]*"
# The last range stands for the bytes of a file name that is not UTF-8.
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Control characters spelled out, so that a transcript cannot move the cursor or turn text round."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda found: ascii(found[0])[1:-1], text)


def width(text: str) -> int:
    if text.isascii() or re.fullmatch(_NARROW, text):
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def clip(text: str, most: int) -> str:
    if width(text) <= most:
        return text
    text = text[: most - 1]
    while width(text) >= most:
        text = text[:-1]
    return text + "…"


def wrap(text: str, indent: int = 2, hanging: int | None = None) -> str:
    lines, margin = [" " * indent], " " * (indent if hanging is None else hanging)
    for word in printable(text).split(" "):
        if lines[-1].strip() and width(lines[-1]) + width(word) > WIDTH:
            lines.append(margin)
        lines[-1] += clip(word, WIDTH - max(indent, len(margin))) + " "
    return "\n".join(line.rstrip() for line in lines)


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """`align` has `<` or `>` for each column. The widest columns are clipped until the table fits."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(width(cell) for cell in column) for column in zip(*cells, strict=True)]
    widths = [min(each, WIDTH) for each in widths]
    while sum(widths) + 2 * len(widths) > WIDTH:
        widths[widths.index(max(widths))] -= 1
    lines = []
    for row in cells:
        clipped = [clip(cell, most) for cell, most in zip(row, widths, strict=True)]
        padded = (
            cell + " " * (most - width(cell)) if side == "<" else " " * (most - width(cell)) + cell
            for cell, most, side in zip(clipped, widths, align, strict=False)
        )
        lines.append(("  " + "  ".join(padded)).rstrip())
    return "\n".join(lines)


def percent(rate: float | None, digits: int = 1) -> str:
    return "-" if rate is None else f"{rate:.{digits}%}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
