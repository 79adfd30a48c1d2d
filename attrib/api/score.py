"""`attrib.score`: read, pair, score, pool, decide and write."""

from functools import lru_cache
from typing import Any

import msgspec

from attrib.api.decide import decide
from attrib.api.inputs import Inputs, read_inputs, read_settings
from attrib.api.keywords import takes
from attrib.api.result import Result, load_result
from attrib.decisions import requirements
from attrib.decisions.baseline import baseline_systems, fingerprint, outdated_notices
from attrib.decisions.slices import MEASURES_BY_SPEAKER
from attrib.decisions.spread import speaker_spread
from attrib.engine.evidence import Evidence
from attrib.engine.excerpts import cut_to_excerpts, refuse_excerpts
from attrib.engine.executors import score_all
from attrib.engine.pairing import pair
from attrib.engine.pooling import partial_totals, pool_outcomes, wrong_names
from attrib.engine.references import disagreement, fitted, other_versions
from attrib.errors import storable
from attrib.formats.checksums import watching_inputs
from attrib.metrics.findings import ranked
from attrib.metrics.registry import DEFINITIONS, chosen
from attrib.options import SCORE, Decisions, Execution, Outputs
from attrib.report.outputs import check_outputs, write_outputs
from attrib.result import Input, Notice, System
from attrib.settings import Settings
from attrib.transcript import Transcript

# A tuning loop asks for the same one on every call.
_signature = lru_cache(maxsize=8)(Settings.signature)


@takes(*SCORE)
def score(reference: Any, hypothesis: Any, uem: Any = None, **options: Any) -> Result:
    """Score a hypothesis against a reference. Each keyword is the command's option of the same name.

    A side is a path, what `attrib.load` returned, or an object that it accepts. To compare systems,
    give a list of paths or corpora, or a dict of any sides by name.
    """
    decisions, outputs = Decisions.of(options), Outputs.of(options)
    with watching_inputs() as checksums:
        settings = read_settings(options)
        # Slips in the options are found before the work, so that they do not cost a long run.
        chosen(settings)
        limits = [requirements.parse(text) for text in decisions.require]
        if decisions.baseline is None:
            requirements.refuse_relative(limits)
        check_outputs(outputs)
        inputs = read_inputs(reference, hypothesis, uem, options)
        saved = decisions.baseline
        saved = saved if saved is None or isinstance(saved, Result) else load_result(saved)
    check_outputs(outputs, inputs.paths)
    if inputs.slices and inputs.slices.by_speaker and settings.only:
        settings = msgspec.structs.replace(settings, with_=(*settings.with_, *MEASURES_BY_SPEAKER))
    others = inputs.other_references
    versions = other_versions(inputs.reference, others)
    sides = inputs.reference, *others, *inputs.systems.values()
    digests = checksums(inputs.paths) if decisions.checksums else {}
    result = Result(
        definitions=DEFINITIONS,
        signature=_signature(
            settings, uem=inputs.uem is not None, read_with=tuple(side.read_with for side in sides)
        )
        + (f"|references:{len(others) + 1}" if others else ""),
        settings=settings,
        reference=storable(inputs.reference.name) if inputs.reference.paths else "reference",
        fingerprint=fingerprint(inputs.reference, inputs.uem)
        + "".join(f"-{other.checksum:08x}" for other in others),
        reference_disagreement=disagreement(inputs.reference, versions, inputs.uem, settings)
        if others
        else None,
        inputs=[Input(storable(path), digest) for path, digest in digests.items()],
        systems=[],
    )
    where = "the baseline" if saved is decisions.baseline else str(decisions.baseline)
    earlier = baseline_systems(saved, where, result, inputs.systems) if saved else []
    execution = Execution.of(options)
    for name in inputs.systems:
        _add_system(result, name, inputs, versions, execution)
    result.system().note(outdated_notices(earlier))
    result.systems += earlier
    brief = settings.only is not None or execution.brief
    decide(result, inputs, limits, decisions, brief=brief, saving=outputs.json is not None)
    write_outputs(outputs, result, inputs.paths)
    return result


def _add_system(
    result: Result, name: str, inputs: Inputs, versions: dict[str, list[Transcript]], execution: Execution
) -> None:
    settings = result.settings
    recordings, notices = pair(inputs.reference, inputs.systems[name], inputs.uem, settings)
    notices += [Notice("reading", each) for other in inputs.other_references for each in other.notices]
    recordings = [fitted(each, versions.get(each.id, ()), settings) for each in recordings]
    if settings.excerpt:
        recordings, notice = cut_to_excerpts(recordings, settings)
        notices.append(notice)
    elif settings.excerpt is None:
        refuse_excerpts(recordings, settings)
    outcomes = score_all(recordings, settings, execution.jobs, execution.executor, execution.progress)
    scored = list(zip(recordings, outcomes, strict=True))
    scores = {each.id: outcome.scores for each, outcome in scored}
    total = pool_outcomes({each.id: outcome for each, outcome in scored}, settings)
    system = System(
        name=name,
        total=total,
        speaker_spread=speaker_spread(scores) if total.speaker_count else {},
        recordings=scores,
        findings=ranked(finding for outcome in outcomes for finding in outcome.findings),
    )
    system.note([*wrong_names(total, scores), *notices, *partial_totals(total, scores, settings)])
    result.systems.append(system)
    result.evidence[name] = {each.id: Evidence(each, outcome.kept) for each, outcome in scored}
