"""`attrib.score`: load, pair, score, pool, compare and write."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from attrib.decisions.baseline import baseline_systems, checksums_of, fingerprint
from attrib.decisions.comparison import compare, intervals, speaker_spread
from attrib.engine.executors import Progress, load_all, score_all
from attrib.engine.pairing import pair
from attrib.engine.recordings import Outcome, pool_outcomes
from attrib.errors import plural, some
from attrib.formats.loading import as_tuple, is_path, load, load_uem
from attrib.matching.joins import Recording
from attrib.metrics.findings import ranked
from attrib.report.outputs import Outputs
from attrib.result import Result, System
from attrib.settings import Convention, Normalization, Settings
from attrib.transcript import Corpus

if TYPE_CHECKING:
    from concurrent.futures import Executor

Strings = str | Sequence[str] | None
Place = str | os.PathLike[str] | None


def score(
    reference: Any,
    hypothesis: Any,
    uem: Any = None,
    *,
    only: Strings = None,
    convention: Convention = "standard",
    collar: float = 0.0,
    skip_overlap: bool = False,
    join_gap: float = 0.3,
    word_collar: float = 5.0,
    normalize: Normalization = "basic",
    numbers: str | None = None,
    drop_fillers: bool = False,
    equivalents: Any = None,
    terms: Any = None,
    click_early: float = 2.0,
    click_late: float = 0.5,
    threshold: float = 0.95,
    pattern: str | None = None,
    tiers: Strings = None,
    encoding: Strings = None,
    slices: Any = None,
    baseline: Any = None,
    require: Strings = None,
    verify: bool = False,
    checksums: bool = False,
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
    """Score a hypothesis against a reference. Each keyword is the command's option of the same name.

    A side is a path, what `attrib.load` returned, or an object that it accepts. To compare systems,
    give a list of paths or corpora, or a dict of them by name.
    """
    encodings = as_tuple(encoding)
    lists = [str(each) for each in (equivalents, terms, slices, baseline) if is_path(each)]
    if equivalents is not None or terms is not None:
        from attrib.formats.lists import read_equivalents, read_terms

        equivalents, terms = read_equivalents(equivalents, encodings), read_terms(terms, encodings)
    measures = [name.strip().lower() for names in as_tuple(only) for name in names.split(",") if name.strip()]
    settings = Settings(
        only=tuple(dict.fromkeys(measures)) or None, convention=convention, collar=collar,
        skip_overlap=bool(skip_overlap), join_gap=join_gap, word_collar=word_collar, normalize=normalize,
        numbers=numbers, drop_fillers=bool(drop_fillers), equivalents=equivalents or (), terms=terms or (),
        click_early=click_early, click_late=click_late, threshold=threshold,
    )  # fmt: skip
    if require:
        from attrib.decisions import requirements
    limits = [requirements.parse(text) for text in as_tuple(require)]
    outputs = Outputs(json, csv, html, audio, embed_audio, praat)
    outputs.check_options()

    systems = _systems(hypothesis)
    read = partial(load, pattern=pattern, tiers=tiers, encoding=encoding)
    said, *loaded = load_all(read, [reference, *systems.values()], jobs)
    heard = dict(zip(systems, loaded, strict=True))
    if slices is not None:
        from attrib.decisions.slices import slice_scores
        from attrib.formats.lists import read_slices

        table = read_slices(slices, said, encodings)
        if table.by_speaker and "speakers" not in settings.measures:
            settings = msgspec.structs.replace(settings, only=(*measures, "speakers"))
    regions = None if uem is None else load_uem(uem, encoding=encoding)
    inputs = [
        *said.paths,
        *(regions.paths if regions else ()),
        *(path for side in heard.values() for path in side.paths),
        *lists,
    ]
    outputs.check_paths(inputs)
    result = Result(
        signature=settings.signature(uem=regions is not None),
        settings=settings,
        reference=said.name if said.paths else "reference",
        fingerprint=fingerprint(said, regions),
        inputs=checksums_of(inputs) if checksums else [],
        systems=[],
    )
    saved = [] if baseline is None else baseline_systems(baseline, result, heard)
    for name, side in heard.items():
        recordings, notices = pair(said, side, regions, settings)
        outcomes = score_all(recordings, settings, jobs, executor, progress)
        result.systems.append(_system(name, recordings, outcomes, notices, settings))
        result.keep_evidence(
            name, {each.id: (each, outcome.kept) for each, outcome in zip(recordings, outcomes, strict=True)}
        )
    result.requirements = [requirements.check(limit, system) for system in result.systems for limit in limits]
    if verify:
        from attrib.pyannote import verify_der

        for system in result.systems:
            system.verification = verify_der([result.joins(each, system.name) for each in system.recordings])
    result.systems += saved
    for system in result.systems:
        # --only is asked for to save time, so on its own it does without the bootstrap.
        if settings.only is None or len(result.systems) > 1:
            system.intervals = intervals(system.recordings)
        if slices is not None:
            system.slices = slice_scores(system.recordings, table)
    for a, b in combinations(result.systems, 2):
        if not a.baseline:
            result.comparisons += compare(a.name, a.recordings, b.name, b.recordings)
    outputs.write(result, inputs)
    return result


def _systems(hypothesis: Any) -> dict[str, Any]:
    """The hypotheses by distinct names."""

    def is_side(value: Any) -> bool:
        return is_path(value) or isinstance(value, Corpus)

    if (
        isinstance(hypothesis, Mapping)
        and not is_side(hypothesis)
        and hypothesis
        and all(map(is_side, hypothesis.values()))
    ):
        return {str(name): side for name, side in hypothesis.items()}
    several = isinstance(hypothesis, list | tuple) and hypothesis and all(map(is_side, hypothesis))
    sides = list(hypothesis) if several else [hypothesis]
    short = [_name_of(side, 1) for side in sides]
    named: dict[str, Any] = {}
    for side, name in zip(sides, short, strict=True):
        name = base = name if short.count(name) == 1 else _name_of(side, 2)
        while name in named:
            name = f"{base} ({sum(each.startswith(base) for each in named) + 1})"
        named[name] = side
    return named


def _name_of(side: Any, parts: int) -> str:
    if not is_path(side):
        return side.name if isinstance(side, Corpus) else "hypothesis"
    path = Path(os.path.abspath(side))  # noqa: PTH100 (links are not to be resolved)
    name = "/".join(path.parts[-parts:]) if parts > 1 or path.is_dir() else path.stem
    return name.encode(errors="replace").decode()


def _system(
    name: str, recordings: list[Recording], outcomes: list[Outcome], notices: list[str], settings: Settings
) -> System:
    scores = {each.id: outcome.scores for each, outcome in zip(recordings, outcomes, strict=True)}
    total = pool_outcomes(outcomes, settings)
    lacking: dict[str, list[str]] = {}
    for recording, each in scores.items():
        for reason in {
            reason
            for measure, reason in each.unavailable.items()
            if measure in ("der", "cpwer", "tcpwer") and measure not in total.unavailable
        }:
            lacking.setdefault(reason, []).append(recording)
    notices += [
        f"Some totals leave out recordings where {reason}: {some(ids)}."
        for reason, ids in sorted(lacking.items())
    ]
    if total.naming and total.naming.contradicted:
        where = [recording for recording, each in scores.items() if each.naming and each.naming.contradicted]
        example = (scores[where[0]].name_notes or [""])[0]
        count = plural(total.naming.contradicted, "label")
        notices.insert(
            0, f"WRONG NAMES: the names disagree with the evidence for {count}, in {some(where)}. {example}"
        )
    return System(
        name=name,
        notices=notices,
        total=total,
        speaker_spread=speaker_spread(scores) if total.speaker_count else {},
        recordings=scores,
        findings=ranked(finding for outcome in outcomes for finding in outcome.findings),
    )
