"""What the terminal's cards share: sections, and their assembly into one text."""

import re
from collections.abc import Iterable, Iterator

from attrib.errors import some, timestamp
from attrib.metrics.findings import Finding
from attrib.metrics.registry import FINDING_TITLES
from attrib.report.grids import Grid
from attrib.report.layout import WIDTH, clip, printable, table, wrap

Section = tuple[str, Iterable[str]]
MOST_ROWS = 20
_BOLD, _RED, _GREEN, _CYAN, _PLAIN = (f"\x1b[{code}m" for code in (1, 31, 32, "1;36", 0))


def assemble(title: str, sections: list[Section], signature: str, footer: str = "") -> str:
    """A section with no body is left out. One whose heading is a question follows another without a gap."""
    text, previous = wrap(title, 0), ""
    for heading, parts in sections:
        if body := "\n".join(parts):
            gap = (
                "\n" if previous.endswith("?") and heading.endswith("?") and body.count("\n") < 4 else "\n\n"
            )
            text += gap + (f"{wrap(heading, 0)}\n" if heading else "") + body
            previous = heading
    # One line in the JSON; here it may fold after a bar.
    return text + "\n\n" + footer + wrap(signature.replace("|", "| "), 0).replace("| ", "|")


def coloured(card: str) -> str:
    """Headings, rates and the outcomes of requirements, for a terminal."""
    card = re.sub(r"(?m)^\w.*(?=\n  )", rf"{_CYAN}\g<0>{_PLAIN}", card)
    card = re.sub(r"(?<= )[\d.,]+%", rf"{_BOLD}\g<0>{_PLAIN}", card)
    card = re.sub(r"(?m)^  FAILED", rf"{_RED}\g<0>{_PLAIN}", card)
    return re.sub(r"(?m)^  ok(?=:)", rf"{_GREEN}\g<0>{_PLAIN}", card)


def wrapped(lines: Iterable[str]) -> list[str]:
    return [wrap(line, 2, 4) for line in lines]


def tabled(grid: Grid, most: int | None = MOST_ROWS) -> Iterator[str]:
    shown = grid.rows[: most and most + 1]
    if len(shown) > 1:
        yield table(shown, grid.align)
    if len(shown) < len(grid.rows):
        yield wrap(f"--html, --csv and --json have {len(grid.rows) - len(shown):,} more.")


def finding_line(finding: Finding, *, several: bool) -> str:
    where = [finding.recording] * several + ([] if finding.time is None else [timestamp(finding.time)])
    people = finding.speakers or finding.labels
    who = f" ({some(people, 2)})" if people else ""
    to = f", given to {some(finding.given_to, 2)}" if finding.given_to else ""
    return f"{' '.join(where)}  {FINDING_TITLES[finding.kind]}{who}: {finding.detail}{to}".strip()


def quotes(finding: Finding) -> list[str]:
    sides = ("said ", finding.reference), ("heard", finding.hypothesis)
    return [clip(f"    {side}  {printable(text)}", WIDTH) for side, text in sides if text]
