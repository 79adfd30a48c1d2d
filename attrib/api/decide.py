"""What follows from the scores: requirements, intervals, slices, comparisons and changes."""

from functools import cache, partial
from itertools import combinations

from attrib.api.inputs import Inputs
from attrib.api.result import Result
from attrib.decisions import requirements
from attrib.decisions.blocks import blocks
from attrib.decisions.changes import changes
from attrib.decisions.comparison import compare
from attrib.decisions.macro import macro
from attrib.decisions.slices import slice_scores
from attrib.decisions.spread import intervals
from attrib.options import Decisions


def decide(
    result: Result,
    inputs: Inputs,
    limits: list[requirements.Requirement],
    decisions: Decisions,
    *,
    saving: bool,
) -> None:
    # --only is asked for to save time, so on its own it does without the bootstrap and the blocks.
    thorough = result.settings.only is None or len(result.systems) > 1
    baselines = [system for system in result.systems if system.baseline]
    for system in result.scored_systems:
        if thorough or saving:
            system.blocks = blocks(system, cache(partial(result.joins, system=system.name)))
        result.requirements += [requirements.check(limit, system, baselines) for limit in limits]
        if decisions.verify:
            from attrib.report.verification import verify_der

            system.verification = verify_der([result.joins(each, system.name) for each in system.recordings])
    for system in result.systems:
        if thorough:
            system.intervals = intervals(system.recordings)
        if inputs.slices:
            system.slices = slice_scores(system.recordings, inputs.slices)
        system.macro = macro(system.recordings, inputs.slices, decisions.macro) if decisions.macro else None
    for a, b in combinations(result.systems, 2):
        if not a.baseline:
            result.comparisons += compare(a, b)
    if len(result.systems) > 1:
        result.changes = changes(result)
