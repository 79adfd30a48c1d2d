"""`attrib run`: a frozen set of inputs, settings and requirements in a TOML file."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from attrib.api.score import Place, Strings, score
from attrib.decisions.baseline import checksums_of
from attrib.engine.executors import Progress
from attrib.errors import InputError
from attrib.formats.loading import as_tuple, load
from attrib.formats.parsing.source import read_text
from attrib.report.outputs import Outputs
from attrib.result import Result
from attrib.settings import Convention, Normalization

if TYPE_CHECKING:
    from concurrent.futures import Executor


class BenchmarkSettings(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """The options of `attrib score` that bear on the numbers. One that is left out has its default."""

    only: list[str] | None = None
    convention: Convention | None = None
    collar: float | None = None
    skip_overlap: bool | None = None
    join_gap: float | None = None
    word_collar: float | None = None
    normalize: Normalization | None = None
    numbers: str | None = None
    drop_fillers: bool | None = None
    equivalents: str | None = None
    terms: str | None = None
    click_early: float | None = None
    click_late: float | None = None
    threshold: float | None = None
    pattern: str | None = None
    tiers: list[str] | str | None = None
    encoding: list[str] | str | None = None


class Benchmark(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """Paths are relative to the file, or to the folder given with --data."""

    schema_version: Literal[1] = 1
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
        content = tomllib.loads(read_text(path))
        if isinstance(settings := content.get("settings"), dict):
            content["settings"] = {key.replace("-", "_"): value for key, value in settings.items()}
        return msgspec.convert(content, Benchmark)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not valid TOML: {error}; correct it, and put paths in 'single quotes'"
        ) from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}; docs/comparing.md lists the keys of a benchmark file") from None


def run(
    benchmark: Any,
    hypothesis: Any = None,
    *,
    data: Place = None,
    baseline: Any = None,
    require: Strings = None,
    verify: bool = False,
    json: Place = None,
    csv: Place = None,
    html: Place = None,
    audio: Place = None,
    embed_audio: bool = False,
    praat: Place = None,
    jobs: int | None = None,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> Result:
    """Score a benchmark file's systems, or `hypothesis` in their place."""
    path = Path(benchmark)
    frozen = read_benchmark(path)
    root = path.parent if data is None else Path(data)

    def find(key: str, relative: str | None) -> Any:
        if relative is None or (key == "slices" and "{" in relative):
            return relative
        if not (found := root / relative.replace("\\", "/")).exists():
            source = f" from {frozen.source}" if frozen.source and key in ("reference", "uem") else ""
            raise InputError(
                f"{path}: {key} is {found}, which does not exist; "
                f"put it there{source}, or name its folder with --data"
            )
        return found

    options = {
        key: value for key, value in msgspec.structs.asdict(frozen.settings).items() if value is not None
    }
    options |= {key: find(key, options[key]) for key in ("equivalents", "terms") if key in options}
    reference = load(
        find("reference", frozen.reference),
        **{key: options.get(key) for key in ("pattern", "tiers", "encoding")},
    )
    systems = hypothesis or {name: find(f"system {name}", place) for name, place in frozen.systems.items()}
    if not systems:
        raise InputError(f"{path}: has no systems; list them under [systems], or give them after the file")
    outputs = Outputs(json, csv, html, audio or (html and find("audio", frozen.audio)), embed_audio, praat)
    outputs.check_options()
    result = score(
        reference,
        systems,
        find("uem", frozen.uem),
        slices=find("slices", frozen.slices),
        baseline=baseline or find("baseline", frozen.baseline),
        require=[*frozen.require, *as_tuple(require)],
        verify=verify,
        checksums=True,
        jobs=jobs,
        executor=executor,
        progress=progress,
        **options,
    )
    if frozen.fingerprint not in (None, result.fingerprint):
        raise InputError(
            f"{path}: the reference or UEM has changed: "
            f"its fingerprint is {result.fingerprint}, not {frozen.fingerprint}; "
            "restore the files, or update the benchmark"
        )
    result.inputs += checksums_of([str(path)])
    outputs.write(result, [each.path for each in result.inputs])
    return result
