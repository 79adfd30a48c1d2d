"""What the command says on stderr: notices, and the progress of a long run."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from attrib.report.layout import printable, wrap

# A run that is over sooner shows no bar.
_QUIET_SECONDS = 1


def tell(kind: str, lines: Iterable[str]) -> None:
    for line in lines:
        text = f"{kind}: {line}"
        click.echo(wrap(text, 0, 2) if sys.stderr.isatty() else printable(text), err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """The API's `progress`, on a terminal. Each system gets a bar of its own."""
    due = time.monotonic() + _QUIET_SECONDS
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and done < total and time.monotonic() > due:
            bar = open_bars.enter_context(
                click.progressbar(length=total, label="Scoring", show_pos=True, file=sys.stderr)
            )
        if bar is not None:
            bar.update(done - bar.pos)
            if done == total:
                open_bars.close()
                bar = None

    with ExitStack() as open_bars:
        yield advance if sys.stderr.isatty() else None
