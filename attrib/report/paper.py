"""A table for a paper, with a row per system, as Markdown, LaTeX or CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrib.decisions.figures import find
from attrib.errors import InputError, quote, some
from attrib.formats.writers.disk import spreadsheet_safe
from attrib.metrics.counts import ratio
from attrib.metrics.measure import Figure
from attrib.metrics.registry import FIGURES, OPT_IN
from attrib.report.layout import printable, width
from attrib.result import Interval, ResultRecord, System

_DER_PARTS = {"missed": "Missed", "false_alarm": "False alarm", "confusion": "Confusion"}
_SPEAKER_COUNTS = {"reference": "Speakers", "hypothesis": "Speakers found"}
# Outside its own markup, LaTeX reads these as commands or prints them as something else.
_LATEX = str.maketrans(
    {each: "\\" + each for each in "&%$#_{}"}
    | {each: "{" + each + "}" for each in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)


class Cell(NamedTuple):
    """A rate, or a whole number."""

    value: float | None
    interval: Interval | None = None
    is_rate: bool = True

    def number(self, value: float | None) -> str:
        return "" if value is None else f"{100 * value:.2f}" if self.is_rate else str(value)

    def with_bounds(self) -> list[str]:
        bounds = (self.interval.low, self.interval.high) if self.interval else (None, None)
        return [self.number(each) for each in (self.value, *bounds)]

    def text(self) -> str:
        value, low, high = self.with_bounds()
        return f"{value} ({low} to {high})" if self.interval else value or "-"


# By title, a cell for each system.
Columns = dict[str, Sequence[Cell]]


def paper_table(result: ResultRecord, style: str) -> str:
    """The table, with no line break at its end."""
    if style not in _WRITERS:
        raise InputError(f"--table cannot be {quote(style)}; choose from {some(_WRITERS)}")
    figures = _figures(result)
    rows = [dict(_cells(system, figures)) for system in result.systems]
    titles = dict.fromkeys(title for row in rows for title in row)
    columns: Columns = {title: [row.get(title, Cell(None)) for row in rows] for title in titles}
    given = {
        title: cells for title, cells in columns.items() if any(each.value is not None for each in cells)
    }
    return _WRITERS[style](result, given)


def _figures(result: ResultRecord) -> list[Figure]:
    """The main figures, and those that were asked for by name."""
    measured = [
        each for each in FIGURES.values() if any(find(system.total, each.name) for system in result.systems)
    ]
    asked = {*OPT_IN, *result.settings.with_, *(result.settings.only or ())}
    return [each for each in measured if each.by_recording or each.name in asked] or measured


def _cells(system: System, figures: Sequence[Figure]) -> Iterator[tuple[str, Cell]]:
    for figure in figures:
        counts = None if figure.name in system.outdated else find(system.total, figure.name)
        yield figure.short, Cell(counts.rate, system.intervals.get(figure.name)) if counts else Cell(None)
        if figure.name == "der":
            for part, title in _DER_PARTS.items():
                yield title, Cell(counts and ratio(getattr(counts, part), counts.total))
    for side, title in _SPEAKER_COUNTS.items():
        yield title, Cell(find(system.total, f"speaker_count.{side}"), is_rate=False)
    if macro := system.macro:
        for figure in figures:
            if figure.name not in system.outdated:
                cell = Cell(macro.rates.get(figure.name), macro.intervals.get(figure.name))
                yield f"{figure.short}, macro by {macro.column}", cell


def _has_interval(cells: Sequence[Cell]) -> bool:
    return any(cell.interval for cell in cells)


def _caption(result: ResultRecord, columns: Columns) -> str:
    sentences = ["Rates are percentages, pooled over the recordings."]
    if any(map(_has_interval, columns.values())):
        sentences.append("In brackets are 95% intervals.")
    if _SPEAKER_COUNTS["reference"] in columns:
        sentences.append("Speakers are counted afresh in each recording.")
    if macro := next((system.macro for system in result.systems if system.macro), None):
        sentences.append(f"Macro is the plain mean over {macro.column}: {some(macro.values)}.")
    if len({frozenset(system.recordings) for system in result.systems}) > 1:
        sentences.append("The systems were not all scored on the same recordings.")
    return " ".join(sentences)


def _aligned(result: ResultRecord, columns: Columns, escape: Callable[[str], str]) -> list[list[str]]:
    """The header and the rows, padded so that the source reads as a table too."""
    texts = [["System", *(system.name for system in result.systems)]]
    texts += [[title, *map(Cell.text, cells)] for title, cells in columns.items()]
    padded = []
    for column in texts:
        cells = [escape(printable(cell)) for cell in column]
        most = max(map(width, cells))
        padded.append([cell + " " * (most - width(cell)) for cell in cells])
    return [list(row) for row in zip(*padded, strict=True)]


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", text)


def _markdown(result: ResultRecord, columns: Columns) -> str:
    header, *rows = _aligned(result, columns, _markdown_text)
    rule = [("-" * (width(title) - 1)) + (":" if at else "-") for at, title in enumerate(header)]
    caption = _markdown_text(printable(f"{_caption(result, columns)} Signature: {result.signature}"))
    return "\n".join([*(f"| {' | '.join(row)} |" for row in (header, rule, *rows)), "", caption])


def _latex_text(text: str) -> str:
    # Two hyphens would become a dash.
    return re.sub("-(?=-)", "-{}", text.translate(_LATEX))


def _latex(result: ResultRecord, columns: Columns) -> str:
    header, *rows = (" & ".join(row) + r" \\" for row in _aligned(result, columns, _latex_text))
    return "\n".join(
        [
            f"% {printable(result.signature)}",
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{_latex_text(printable(_caption(result, columns)))}}}",
            rf"\begin{{tabular}}{{l{'r' * len(columns)}}}",
            r"\hline",
            header,
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}",
            r"\end{table*}",
        ]
    )


def _csv(result: ResultRecord, columns: Columns) -> str:
    """CSV has no comments, so the units are in the header and the signature is a column."""
    header, rows = ["System"], [[system.name] for system in result.systems]
    for title, cells in columns.items():
        ends = ("", " low", " high") if _has_interval(cells) else ("",)
        header += [f"{title}{end}{' (%)' if cells[0].is_rate else ''}" for end in ends]
        for row, cell in zip(rows, cells, strict=True):
            row += cell.with_bounds()[: len(ends)]
    lines = [[*header, "Signature"], *([*row, result.signature] for row in rows)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [spreadsheet_safe(printable(cell)) for cell in line] for line in lines
    )
    return text.getvalue().removesuffix("\n")


_WRITERS = {"markdown": _markdown, "latex": _latex, "csv": _csv}
