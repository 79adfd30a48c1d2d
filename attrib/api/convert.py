"""`attrib.convert`: one side in another format."""

from pathlib import Path
from typing import Any

from attrib.api.keywords import takes
from attrib.formats.loading import load
from attrib.formats.saving import save
from attrib.options import CONVERT
from attrib.settings import ReadOptions, Settings


@takes(*CONVERT)
def convert(source: Any, out: Any, **options: Any) -> list[str]:
    """Write a side in another format. Returns notices, which include what that format cannot hold."""
    join_gap = Settings.of(options).join_gap
    corpus = load(source, ReadOptions.of(options))
    return [*corpus.notices, *save(corpus, Path(out), options.get("to"), join_gap, corpus.paths)]
