"""What follows from the scores: requirements, intervals, slices, comparisons and changes."""

from functools import cache, partial
from itertools import combinations

from attrib.api.inputs import Inputs
from attrib.api.result import Result
from attrib.decisions import requirements
from attrib.decisions.slices import slice_scores
from attrib.decisions.spread import intervals
from attrib.options import Decisions


def decide(
    result: Result,
    inputs: Inputs,
    limits: list[requirements.Requirement],
    decisions: Decisions,
    *,
    brief: bool,
    saving: bool,
) -> None:
    """Most runs are of one system, with no option, so what they do without is imported where it is needed."""
    several = len(result.systems) > 1
    # A brief run of one system does without the bootstrap and the blocks.
    thorough = several or not brief
    baselines = [system for system in result.systems if system.baseline]
    for system in result.scored_systems:
        if thorough or saving:
            from attrib.decisions.blocks import blocks

            system.blocks = blocks(system, cache(partial(result.joins, system=system.name)))
        result.requirements += [requirements.check(limit, system, baselines) for limit in limits]
        if decisions.verify:
            from attrib.report.verification import verify_der

            system.verification = verify_der([result.joins(each, system.name) for each in system.recordings])
    for system in result.systems:
        if thorough:
            system.intervals = intervals(system)
        if inputs.slices:
            system.slices = slice_scores(system.recordings, inputs.slices)
        if decisions.macro:
            from attrib.decisions.macro import macro

            system.macro = macro(system, inputs.slices, decisions.macro)
    if several:
        from attrib.decisions.changes import changes
        from attrib.decisions.comparison import compare

        pairs = ((a, b) for a, b in combinations(result.systems, 2) if not a.baseline)
        result.comparisons = [each for a, b in pairs for each in compare(a, b)]
        result.changes = changes(result)
