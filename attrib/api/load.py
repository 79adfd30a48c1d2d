"""`attrib.load` and `attrib.load_uem`: read an input once, for several calls."""

from typing import Any

from attrib.api.keywords import takes
from attrib.formats import loading
from attrib.options import READ
from attrib.settings import ReadOptions
from attrib.transcript import Corpus


@takes(*READ)
def load(side: Any, **options: Any) -> Corpus:
    """Read one side: a file, a folder, a list of those, or an object in memory."""
    return loading.load(side, ReadOptions.of(options))


@takes("encoding")
def load_uem(regions: Any, **options: Any) -> loading.Uem:
    """The regions to score: a UEM file or folder, a Timeline, (start, end) pairs, or a dict of those."""
    return loading.load_uem(regions, ReadOptions.of(options))
