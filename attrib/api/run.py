"""`attrib.run`: score what a benchmark file says."""

from pathlib import Path
from typing import Any

import msgspec

from attrib.api.keywords import takes
from attrib.api.result import Result
from attrib.api.score import score
from attrib.errors import InputError
from attrib.formats.benchmark import Benchmark, read_benchmark
from attrib.formats.checksums import watching_inputs
from attrib.option_kinds import File
from attrib.options import OPTIONS, RUN, Decisions, Execution, Outputs
from attrib.report.outputs import check_outputs, write_outputs
from attrib.result import Input


@takes(*RUN)
def run(benchmark: Any, hypothesis: Any = None, **options: Any) -> Result:
    """Score a benchmark file's systems, or `hypothesis` in their place."""
    path, decisions = Path(benchmark), Decisions.of(options)
    with watching_inputs() as checksums:
        frozen = read_benchmark(path)
    root = Path(options.get("data") or path.parent)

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

    settings = {
        key: find(key, value) if isinstance(OPTIONS[key][0], File) else value
        for key, value in msgspec.structs.asdict(frozen.settings).items()
        if value is not None
    }
    reference = find("reference", frozen.reference)
    systems = hypothesis or {name: find(f"system {name}", place) for name, place in frozen.systems.items()}
    if not systems:
        raise InputError(f"{path}: has no systems; list them under [systems], or give them after the file")
    if options.get("html") and not options.get("audio"):
        options["audio"] = find("audio", frozen.audio)
    check_outputs(outputs := Outputs.of(options))
    result = score(
        reference,
        systems,
        find("uem", frozen.uem),
        slices=find("slices", frozen.slices),
        baseline=decisions.baseline or find("baseline", frozen.baseline),
        require=[*frozen.require, *decisions.require],
        verify=decisions.verify,
        checksums=True,
        **msgspec.structs.asdict(Execution.of(options)),
        **settings,
    )
    _check_unchanged(path, frozen, result)
    result.inputs += [Input(*each) for each in checksums([str(path)]).items()]
    write_outputs(outputs, result, [each.path for each in result.inputs])
    return result


def _check_unchanged(path: Path, frozen: Benchmark, result: Result) -> None:
    if frozen.fingerprint not in (None, result.fingerprint):
        raise InputError(
            f"{path}: the reference or UEM has changed: "
            f"its fingerprint is {result.fingerprint}, not {frozen.fingerprint}; "
            "restore the files, or update the benchmark"
        )
