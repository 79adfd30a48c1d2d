"""The command as a process: its start, its streams and its exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from attrib.errors import InputError
from attrib.report.layout import printable

# 1 is kept for a requirement that failed. From 128 up they are a shell's: 128 plus the signal's number.
_BAD_INPUT = 2
_MACHINE_FAILED = 3
_UNEXPECTED = 4
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_TERMINATED = 143


class _Terminated(BaseException):
    """SIGTERM as an exception, so that unfinished files are removed on the way out."""


def main() -> None:
    # The matrices are small: starting a pool of BLAS threads takes longer than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects here last to the end, imports included, so frequent collection only costs time.
    gc.set_threshold(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    signal.signal(signal.SIGTERM, _raise_terminated)
    status: list[int] = []
    # It runs after every later handler, and spares Python taking all its modules and objects apart.
    atexit.register(lambda: status and os._exit(*status))
    try:
        with _exit_statuses():
            _Guarded("attrib").main(prog_name="attrib")
    except SystemExit as leaving:
        with _exit_statuses():
            sys.stdout.flush()
        status.append(int(leaving.code or 0))
        raise


def _raise_terminated(*_: object) -> NoReturn:
    raise _Terminated


class _Guarded(click.Command):
    """Meets the commands' failures before click does, since it exits 1 on Ctrl-C and on a closed pipe."""

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with _exit_statuses():
            from attrib.cli.commands import commands

            return commands.make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> None:
        with _exit_statuses():
            ctx.command.invoke(ctx)


@contextmanager
def _exit_statuses() -> Iterator[None]:
    try:
        yield
    except (click.UsageError, click.exceptions.Exit):
        raise
    except InputError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        _abandon(_INTERRUPTED, "Interrupted.")
    except _Terminated:
        _abandon(_TERMINATED, "Terminated.")
    except BrokenPipeError:
        _abandon(_PIPE_CLOSED)
    except MemoryError:
        _abandon(_MACHINE_FAILED, "Error: out of memory; lower --jobs, or score fewer recordings at once")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _abandon(_MACHINE_FAILED, f"Error: {place}{error.strerror or error}")
    except Exception as error:
        from concurrent.futures import BrokenExecutor

        if isinstance(error, BrokenExecutor):
            _abandon(_MACHINE_FAILED, "Error: a worker process died, perhaps short of memory; try --jobs 1")
        _abandon(_UNEXPECTED, f"Error: unexpected {error!r}; PYTHONDEVMODE=1 shows where it arose")


def _abandon(status: int, message: str = "") -> NoReturn:
    """Python's own exit would wait for busy workers, and try a failed stream again."""
    try:
        if sys.flags.dev_mode:
            import traceback

            traceback.print_exc()
        if message:
            click.echo(printable(message), err=True)
    finally:
        os._exit(status)
