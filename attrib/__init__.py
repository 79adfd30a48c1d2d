"""Score who said what in recordings of meetings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from attrib.errors import InputError
from attrib.version import __version__

if TYPE_CHECKING:
    from attrib.api.apply import apply as apply
    from attrib.api.check import check as check
    from attrib.api.convert import convert as convert
    from attrib.api.frames import frames as frames
    from attrib.api.load import load as load
    from attrib.api.load import load_uem as load_uem
    from attrib.api.name_speakers import name_speakers as name_speakers
    from attrib.api.result import Result as Result
    from attrib.api.result import load_result as load_result
    from attrib.api.run import run as run
    from attrib.api.score import score as score

# Each name's module in `api`. It is imported on first use, so that `attrib --help` needs no numpy.
_HOMES = {name: name for name in ("check", "convert", "frames", "load", "name_speakers", "run", "score")}
_HOMES |= {"apply": "apply", "load_uem": "load", "Result": "result", "load_result": "result"}
__all__ = ["InputError", "__version__"]
__all__.extend(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'attrib' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"attrib.api.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
