"""`attrib.load` and `attrib.load_uem`: read an input once, for several calls."""

from functools import partial
from typing import Any

from attrib.api.keywords import takes
from attrib.formats import loading
from attrib.options import READ, Execution
from attrib.settings import ReadOptions
from attrib.transcript import Corpus


@takes(*READ, "jobs")
def load(side: Any, **options: Any) -> Corpus:
    """Read one side: a file, a folder, a list of those, or an object in memory."""
    read = partial(loading.load, options=ReadOptions.of(options))
    if (jobs := Execution.of(options).jobs) is None:
        return read(side)
    from attrib.engine.executors import load_all

    return load_all(read, [side], jobs)[0]


@takes("encoding")
def load_uem(regions: Any, **options: Any) -> loading.Uem:
    """The regions to score: a UEM file or folder, a Timeline, (start, end) pairs, or a dict of those."""
    return loading.load_uem(regions, ReadOptions.of(options))
