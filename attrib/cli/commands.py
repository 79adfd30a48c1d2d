"""The commands. Each calls its function of the API and prints; heavy imports wait until one runs."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import attrib
from attrib.cli.console import progress_bar, tell
from attrib.cli.parameters import GroupedCommand, with_options
from attrib.errors import InputError, plural
from attrib.options import APPLY, CONVERT, NAME, PRINTING, READ, RUN, SCORE
from attrib.report.layout import printable, wrap

if TYPE_CHECKING:
    from attrib.api.result import Result


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(attrib.__version__, prog_name="attrib")
def commands() -> None:
    """Score who said what in recordings of meetings.

    Start with: attrib score REFERENCE HYPOTHESIS
    """


@commands.command(cls=GroupedCommand)
@click.argument("reference")
@click.argument("hypothesis", nargs=-1, required=True)
@with_options(*SCORE, *PRINTING)
def score(reference: str, hypothesis: tuple[str, ...], **options: Any) -> None:
    """Score one system, or compare several. Each side is a file or a folder."""
    _report(lambda **more: attrib.score(reference, list(hypothesis), **more), options)


@commands.command(cls=GroupedCommand)
@click.argument("benchmark")
@click.argument("hypothesis", nargs=-1)
@with_options(*RUN, *PRINTING)
def run(benchmark: str, hypothesis: tuple[str, ...], **options: Any) -> None:
    """Score a benchmark file's systems, or those given after it."""
    _report(lambda **more: attrib.run(benchmark, list(hypothesis), **more), options)


@commands.command()
@click.argument("reference")
@click.argument("hypothesis")
@with_options(*NAME)
def name(reference: str, hypothesis: str, **options: Any) -> None:
    """Say which person each label is. The reference may cover only a part."""
    to_stdout = _take_stdout_json(options)
    names = attrib.name_speakers(reference, hypothesis, **options)
    click.echo(names.to_json().encode() if to_stdout else str(names))
    tell("Notice", names.notices)


@commands.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE...")
@with_options(*READ)
def check(paths: tuple[str, ...], **options: Any) -> None:
    """List every problem in some files, and how each was understood."""
    checks = attrib.check(paths, **options)
    for each in checks:
        click.echo(
            printable(f"{each.path}: {each.format or ('cannot be read' if each.problems else 'folder')}")
        )
        for line in (
            *each.contents,
            *(f"| {turn}" for turn in each.first_turns),
            *(f"notice: {notice}" for notice in each.notices),
        ):
            click.echo(wrap(line, 2, 4))
        for problem in each.problems:
            click.echo(f"  {printable(problem)}")
    problems = sum(len(each.problems) for each in checks)
    click.echo(f"{plural(problems, 'problem')} found.")
    sys.exit(2 if problems else 0)


@commands.command()
@click.argument("source", metavar="IN")
@click.argument("out")
@with_options(*CONVERT)
def convert(source: str, out: str, **options: Any) -> None:
    """Write IN as RTTM, TextGrid, STM, SegLST, WebVTT or CSV."""
    tell("Notice", attrib.convert(source, out, **options))


@commands.command()
@click.argument("log")
@click.argument("file")
@with_options(*APPLY)
def apply(log: str, file: str, **options: Any) -> None:
    """Write a reference or hypothesis with a review log's corrections."""
    ledger = attrib.apply(log, file, **options)
    for line in ledger.lines():
        click.echo(printable(line))
    tell("Notice", ledger.notices)
    sys.exit(1 if ledger.unplaced else 0)


def _take_stdout_json(options: dict[str, Any]) -> bool:
    return options["json"] == "-" and bool(options.pop("json"))


def _report(compute: Callable[..., "Result"], options: dict[str, Any]) -> None:
    from attrib.engine.executors import all_cores
    from attrib.report.cards import coloured

    to_stdout, full, table = _take_stdout_json(options), options.pop("full"), options.pop("table")
    if to_stdout + full + bool(table) > 1:
        raise InputError("--json -, --full and --table each take the whole of stdout; give one")
    if options["jobs"] is None:
        options["jobs"] = all_cores()
    brief = not (to_stdout or full or table or options["json"] or options["html"])
    with progress_bar() as progress:
        result = compute(progress=progress, brief=brief, **options)
    if to_stdout:
        click.echo(result.to_json().encode())
    elif table:
        click.echo(result.table(table).rstrip("\n"))
    else:
        card = result.full() if full else str(result)
        click.echo(coloured(card) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else card)
    for system in result.systems:
        tell(f"Notice ({system.name})" if len(result.systems) > 1 else "Notice", system.notices)
    written = [options[name] for name in ("html", "csv", "praat") if options[name]]
    tell("Written", written)
    for each in result.requirements:
        if not each.passed:
            click.echo(printable(f"FAILED {each.requirement} for {each.system}: {each.detail}"), err=True)
    sys.exit(0 if result.passed else 1)
