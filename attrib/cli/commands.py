"""The command line. It parses options, calls the API and prints; heavy imports wait for a command."""

import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

import attrib
from attrib.errors import plural
from attrib.report.layout import printable, wrap

if TYPE_CHECKING:
    from attrib.result import Result

Decorator = Callable[[Any], Any]
_FORMATS = "rttm|textgrid|stm|seglst|vtt|csv"


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _seconds(name: str, default: float, help: str) -> Decorator:
    return click.option(name, type=float, default=default, show_default=True, metavar="SECONDS", help=help)


def _choice(name: str, choices: list[str], help: str) -> Decorator:
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(name, type=kind, default=choices[0], show_default=True, help=help)


_uem = click.option("--uem", metavar="PATH", help="Use only these regions (a UEM file or folder).")
_join_gap = _seconds("--join-gap", 0.3, "Join words into turns across pauses up to this long.")
_threshold = click.option(
    "--threshold",
    type=float,
    default=0.95,
    show_default=True,
    metavar="P",
    help="Confidence needed to name a label.",
)
_json = click.option("--json", metavar="PATH|-", help="Write the whole result as JSON.")
_to = click.option("--to", metavar="FORMAT", help=f"Write a folder with a file per recording: {_FORMATS}.")
_reading = _together(
    click.option(
        "--pattern", metavar="PATTERN", help="Take ids and speakers from file names: '{recording}_{speaker}'."
    ),
    click.option(
        "--tiers", metavar="GLOB", multiple=True, help="Read only these TextGrid or ELAN tiers. Repeatable."
    ),
    click.option(
        "--encoding",
        metavar="[GLOB=]NAME",
        multiple=True,
        help="For files that are not UTF-8: cp1252, or '*.stm=cp1252'.",
    ),
)
_deciding = _together(
    click.option("--baseline", metavar="PATH", help="Compare with a result saved by --json."),
    click.option(
        "--require", metavar="TEST", multiple=True, help="Exit 1 unless it holds: 'tcpwer<=25%'. Repeatable."
    ),
    click.option("--verify", is_flag=True, help="Have pyannote.metrics recompute DER."),
    _json,
    click.option(
        "--csv", metavar="DIR", help="Write tables of recordings, speakers, names, words and findings."
    ),
    click.option("--html", metavar="PATH", help="Write a review page that works offline."),
    click.option("--audio", metavar="PATH", help="Audio for the page to link to (a file or folder)."),
    click.option("--embed-audio", is_flag=True, help="Put the audio inside the page."),
    click.option("--praat", metavar="DIR", help="Write a TextGrid of errors per recording."),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Use at most N processes.  [default: all cores]"
    ),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(attrib.__version__, prog_name="attrib")
def commands() -> None:
    """Score who said what in recordings of meetings.

    Start with: attrib score REFERENCE HYPOTHESIS
    """


@commands.command()
@click.argument("reference")
@click.argument("hypothesis", nargs=-1, required=True)
@_uem
@click.option(
    "--only", metavar="LIST", multiple=True, help="Compute only these, such as der,jer,cpwer,tcpwer."
)
@_seconds("--collar", 0.0, "Leave out this much on each side of a reference boundary.")
@click.option("--skip-overlap", is_flag=True, help="Leave overlapping speech out of DER.")
@_choice("--convention", ["standard", "md-eval", "pyannote"], "Whose rules DER and JER follow.")
@_join_gap
@_seconds("--word-collar", 5.0, "How far apart two words may be for tcpWER.")
@_choice("--normalize", ["basic", "none", "whisper"], "How text is normalised.")
@click.option("--numbers", metavar="LANGUAGE", help="Write numbers as digits: de, en, es, fr, it, nl or pt.")
@click.option("--drop-fillers", is_flag=True, help="Leave out uh, um and the like.")
@click.option("--equivalents", metavar="PATH", help="Spellings that count as one, a group a line.")
@click.option("--terms", metavar="PATH", help="Words and phrases that matter most, one a line.")
@_seconds("--click-early", 2.0, "A click this early still lands.")
@_seconds("--click-late", 0.5, "A click this late still lands.")
@_threshold
@_reading
@click.option(
    "--slices", metavar="PATH", help="Split errors by the columns of a table of recordings or speakers."
)
@click.option("--checksums", is_flag=True, help="Record each input's SHA-256 in the JSON.")
@_deciding
def score(reference: str, hypothesis: tuple[str, ...], **options: Any) -> None:
    """Score one system, or compare several. Each side is a file or a folder."""
    _report(lambda **more: attrib.score(reference, list(hypothesis), **more), options)


@commands.command()
@click.argument("benchmark")
@click.argument("hypothesis", nargs=-1)
@click.option("--data", metavar="DIR", help="The folder that the file's paths start from.")
@_deciding
def run(benchmark: str, hypothesis: tuple[str, ...], **options: Any) -> None:
    """Score a benchmark file's systems, or those given after it."""
    _report(lambda **more: attrib.run(benchmark, list(hypothesis), **more), options)


@commands.command()
@click.argument("reference")
@click.argument("hypothesis")
@_uem
@_threshold
@_join_gap
@_reading
@_json
@click.option("--out", metavar="PATH", help="Write the hypothesis with the names that are safe.")
@_to
def name(reference: str, hypothesis: str, **options: Any) -> None:
    """Say which person each label is. The reference may cover only a part."""
    to_stdout = _take_stdout_json(options)
    names = attrib.name_speakers(reference, hypothesis, **options)
    click.echo(names.to_json().encode() if to_stdout else str(names))
    _tell("Notice", names.notices)


@commands.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE...")
@_reading
def check(paths: tuple[str, ...], **options: Any) -> None:
    """List every problem in some files, and how each was understood."""
    checks = attrib.check(paths, **options)
    for each in checks:
        click.echo(
            printable(f"{each.path}: {each.format or ('cannot be read' if each.problems else 'folder')}")
        )
        for line in (*each.contents, *(f"notice: {notice}" for notice in each.notices)):
            click.echo(wrap(line, 2, 4))
        for problem in each.problems:
            click.echo(f"  {printable(problem)}")
    problems = sum(len(each.problems) for each in checks)
    click.echo(f"{plural(problems, 'problem')} found.")
    sys.exit(2 if problems else 0)


@commands.command()
@click.argument("source", metavar="IN")
@click.argument("out")
@_to
@_join_gap
@_reading
def convert(source: str, out: str, **options: Any) -> None:
    """Write IN as RTTM, TextGrid, STM, SegLST, WebVTT or CSV."""
    _tell("Notice", attrib.convert(source, out, **options))


def _take_stdout_json(options: dict[str, Any]) -> bool:
    return options["json"] == "-" and bool(options.pop("json"))


def _report(compute: Callable[..., "Result"], options: dict[str, Any]) -> None:
    from attrib.report.terminal import scorecard

    to_stdout = _take_stdout_json(options)
    # The command has a main guard, so it may start processes in any way that the platform has.
    options["jobs"] = options["jobs"] or (None if sys.platform == "linux" else os.cpu_count())
    result = compute(progress=_progress_bar() if sys.stderr.isatty() else None, **options)
    click.echo(result.to_json().encode() if to_stdout else scorecard(result, bold=True))
    for system in result.systems:
        _tell(f"Notice ({system.name})" if len(result.systems) > 1 else "Notice", system.notices)
    written = [options[name] for name in ("html", "csv", "praat") if options[name]]
    _tell("Written", written)
    for each in result.requirements:
        if not each.passed:
            click.echo(printable(f"FAILED {each.requirement} for {each.system}: {each.detail}"), err=True)
    sys.exit(0 if result.passed else 1)


def _tell(kind: str, lines: Iterable[str]) -> None:
    for line in lines:
        text = f"{kind}: {line}"
        click.echo(wrap(text, 0, 2) if sys.stderr.isatty() else printable(text), err=True)


def _progress_bar() -> Callable[[int, int], None]:
    """Drawn only once a run has taken a second, and erased at its end."""
    due = time.monotonic() + 1

    def draw(done: int, total: int) -> None:
        nonlocal due
        if done == total:
            click.echo("\r\x1b[K", nl=False, err=True)
        elif time.monotonic() > due:
            due = time.monotonic() + 0.1
            click.echo(f"\rScoring [{'#' * (40 * done // total):<40}] {done}/{total}", nl=False, err=True)

    return draw
