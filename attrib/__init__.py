"""Score who said what in recordings of meetings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from attrib.errors import InputError
from attrib.version import __version__

if TYPE_CHECKING:
    from attrib.api.check import check
    from attrib.api.name_speakers import name_speakers
    from attrib.api.run import run
    from attrib.api.score import score
    from attrib.formats.loading import load, load_uem
    from attrib.formats.saving import convert
    from attrib.result import Result, load_result

__all__ = [
    "InputError", "Result", "__version__", "check", "convert", "load", "load_result", "load_uem",
    "name_speakers", "run", "score",
]  # fmt: skip

# Imported on first use, so that `attrib --help` needs no numpy.
_HOMES = {
    "Result": "result",
    "check": "api.check",
    "convert": "formats.saving",
    "load": "formats.loading",
    "load_result": "result",
    "load_uem": "formats.loading",
    "name_speakers": "api.name_speakers",
    "run": "api.run",
    "score": "api.score",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'attrib' has no attribute {name!r}")
    return getattr(import_module(f"attrib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
