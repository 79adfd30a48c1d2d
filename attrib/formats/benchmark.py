"""A benchmark file: a frozen set of inputs, settings and requirements, in TOML."""

import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec

from attrib.errors import InputError
from attrib.formats.opening import open_source
from attrib.option_kinds import declared
from attrib.settings import ReadOptions, Settings

# The options of `attrib score` that bear on the numbers. One that is left out has its default.
_OPTIONS = declared(Settings) | declared(ReadOptions)
BenchmarkSettings: Any = msgspec.defstruct(
    "BenchmarkSettings",
    [
        (name, option.stored | None, None)
        for name, (option, _) in _OPTIONS.items()
        if option and option.stored
    ],
    forbid_unknown_fields=True,
    rename=lambda name: name.rstrip("_"),
)


class Benchmark(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """Paths are relative to the file, or to the folder given with --data."""

    schema_version: Literal[1, 2] = 1
    name: str = ""
    description: str = ""
    source: str = ""
    licence: str = ""
    reference: str
    uem: str | None = None
    audio: str | None = None
    slices: str | None = None
    baseline: str | None = None
    # A result's `fingerprint`. With it, a run on a changed reference or UEM is refused.
    fingerprint: str | None = None
    require: list[str] = []
    systems: dict[str, str] = {}
    settings: BenchmarkSettings = msgspec.field(default_factory=BenchmarkSettings)


def read_benchmark(path: Path) -> Benchmark:
    try:
        content = tomllib.loads(open_source(path).text)
        if isinstance(settings := content.get("settings"), dict):
            content["settings"] = {key.replace("-", "_"): value for key, value in settings.items()}
        benchmark = msgspec.convert(content, Benchmark)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid TOML: {error}; correct it, and put paths in 'single quotes'"
        ) from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}; docs/comparing.md lists the keys of a benchmark file") from None
    # A frozen set keeps its figures: version 1 has the default that it was written under.
    if benchmark.schema_version == 1 and benchmark.settings.normalize is None:
        benchmark.settings.normalize = "basic"
    return benchmark
