"""The command as a process: its start, its streams and its exit status."""

import gc
import io
import os
import sys

import click

from attrib.cli.commands import commands
from attrib.errors import InputError
from attrib.report.layout import printable


def main() -> None:
    # The matrices are small: starting a pool of BLAS threads takes longer than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects here last to the end, imports included, so frequent collection only costs time.
    gc.set_threshold(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        commands(prog_name="attrib")
    except InputError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2)
    finally:
        # Spares the collector a last pass over everything at exit.
        gc.freeze()
