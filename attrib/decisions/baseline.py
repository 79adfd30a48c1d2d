"""What a result was scored on, and whether a saved one can therefore stand beside it."""

import zlib
from collections.abc import Collection, Iterator, Sequence

import msgspec

from attrib.decisions.figures import find
from attrib.errors import InputError, quote
from attrib.formats.loading import Uem
from attrib.metrics.registry import FIGURES, MEASURES
from attrib.result import Notice, ResultRecord, System
from attrib.settings import Settings
from attrib.spans import union
from attrib.transcript import Corpus

_SUFFIX = " (baseline)"


def fingerprint(reference: Corpus, uem: Uem | None) -> str:
    regions = 0
    for recording, spans in sorted((uem or {}).items()):
        regions = zlib.crc32(recording.encode() + union(spans).tobytes(), regions)
    return f"{reference.checksum:08x}-{regions:08x}"


def baseline_systems(
    saved: ResultRecord, where: str, result: ResultRecord, taken: Collection[str]
) -> list[System]:
    old, new = (msgspec.structs.asdict(each.settings) for each in (saved, result))
    if changed := [
        f"{key} {quote(old[key])}, now {quote(new[key])}"
        for key in new
        if key not in ("only", "with_") and (old[key] or None) != (new[key] or None)
    ]:
        raise InputError(
            f"{where}: was scored with other settings ({'; '.join(changed)}); use the same, or score it again"
        )
    if saved.fingerprint != result.fingerprint:
        raise InputError(
            f"{where}: was scored against another reference or UEM; use the same, or score it again"
        )
    systems = []
    for system in saved.systems:
        if not system.baseline:
            name = system.name + _SUFFIX
            outdated = [
                each.name
                for each in FIGURES.values()
                if each.since > saved.definitions and find(system.total, each.name)
            ]
            systems.append(
                msgspec.structs.replace(
                    system,
                    name=name + "'" * (name in taken),
                    baseline=True,
                    macro=None,
                    outdated=outdated,
                    unsought=unsought(saved.settings, outdated),
                )
            )
    return systems


def unsought(settings: Settings, outdated: Collection[str] = ()) -> list[str]:
    """The kinds of finding whose absence from a result says nothing."""
    asked = {*(settings.only or ()), *settings.with_}
    has_findings = settings.only is None or "findings" in asked
    return [
        kind
        for measure in MEASURES.values()
        if not (has_findings and (measure.default or measure.name in asked))
        or any(figure.name in outdated for figure in measure.figures)
        for kind in measure.finding_titles
    ]


def baseline_of(system: System, baselines: Sequence[System]) -> System | None:
    """The saved system of the same name, or else the only one."""
    namesakes = [each for each in baselines if each.name.rstrip("'") == system.name + _SUFFIX]
    candidates = namesakes or baselines
    return candidates[0] if len(candidates) == 1 else None


def outdated_notices(baselines: list[System]) -> Iterator[Notice]:
    if outdated := dict.fromkeys(name for system in baselines for name in system.outdated):
        yield Notice(
            "baseline",
            f"Not compared with the baseline, which has an older definition of them: "
            f"{', '.join(outdated)}. Score it again.",
        )
