"""A file's rows, parted by recording."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from attrib.arrays import Array, expand
from attrib.formats.parsing.rows import Document, Rows
from attrib.transcript import Transcript


class Part(msgspec.Struct):
    """What one file has for one recording."""

    file: str
    recording: str
    # Whether the id is only what the file's name suggests.
    guessed: bool
    document: Document
    # Once it is assembled alone, these take the place of its rows.
    transcript: Transcript | None = None
    notices: list[str] = []


def parts_of(file: str, document: Document, unnamed: str, *, guessed: bool) -> list[Part]:
    """`unnamed` is the id for rows that name no recording."""
    found: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for kind, every in document.filled():
        for recording, rows in split_by_recording(every):
            found[recording][kind] = rows
    for recording in document.silent_recordings or ([] if found else [""]):
        found.setdefault(recording, {})
    empty = document.without_rows()
    return [
        Part(file, recording or unnamed, guessed and not recording, msgspec.structs.replace(empty, **kinds))
        for recording, kinds in found.items()
    ]


def split_by_recording(rows: Rows) -> Iterator[tuple[str, Rows]]:
    if not rows.size:
        return
    changes = ((rows.recording[1:] != rows.recording[:-1]).nonzero()[0] + 1).tolist()
    if not changes:
        yield rows.recording[0], rows
        return
    runs: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for start, stop in zip([0, *changes], [*changes, rows.size], strict=True):
        runs[rows.recording[start]].append((start, stop))
    for recording, bounds in runs.items():
        which: Array | slice = slice(*bounds[0]) if len(bounds) == 1 else expand(*np.array(bounds).T)[1]
        yield recording, rows.take(which)
