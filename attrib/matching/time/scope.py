"""What is scored: the UEM, the reference's marks, collars and skipped overlap."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.time.join import TimeJoin
from attrib.settings import Settings
from attrib.spans import NO_SPANS, SECOND, extent, holds, ticks
from attrib.transcript import Transcript, Turns

SILENCE, SINGLE, OVERLAP = range(3)
# Where overlap is split by how many speak, this is three or more.
CROWD = OVERLAP + 1
REGIONS = ("silence", "single", "overlap")
_NON_LEXICAL_MARGIN = SECOND // 2


class Scope(NamedTuple):
    uem: Ints | None
    # Without a UEM, md-eval scores only from the reference's first edge to its last.
    extent: Ints | None
    marked: Ints
    non_lexical: Ints
    collars: Ints
    # With --skip-overlap, the reference's turns as written: two at once are overlap.
    skip_turns: Ints | None
    marked_overlap: Ints

    def edges(self) -> list[Ints]:
        return [each for each in self if each is not None and each.size]

    def durations(self, join: TimeJoin, remaining: Ints) -> dict[str, Ints]:
        """From the length of each slice, what remains of it after each exclusion in turn."""
        stages = {"all": remaining}
        if self.uem is not None:
            remaining = stages["outside_uem"] = remaining * (join.active_during(self.uem) > 0)
        if self.marked.size:
            remaining = stages["marked"] = remaining * (join.active_during(self.marked) == 0)
        stages["annotated"] = remaining
        if self.extent is not None:
            remaining = remaining * (join.active_during(self.extent) > 0)
        stages["mapped"] = remaining
        for name, spans in (("non_lexical", self.non_lexical), ("collar", self.collars)):
            if spans.size:
                remaining = stages[name] = remaining * (join.active_during(spans) == 0)
        if self.skip_turns is not None:
            crowd = join.active_during(self.skip_turns) + 2 * join.active_during(self.marked_overlap)
            remaining = stages["skipped_overlap"] = remaining * (crowd < 2)
        stages["scored"] = remaining
        return stages

    def holds_words(self, middles: Ints) -> Mask:
        kept = ~holds(self.marked, middles)
        return kept if self.uem is None else kept & holds(self.uem, middles)

    def regions(self, join: TimeJoin) -> Ints:
        """Per slice: silence, single or overlap, by the distinct speakers of the reference."""
        region = np.minimum(join.reference_count, OVERLAP)
        if self.marked_overlap.size:
            region[join.active_during(self.marked_overlap) > 0] = OVERLAP
        return region


def make_scope(reference: Transcript, turns: Turns, uem: Ints | None, settings: Settings) -> Scope:
    times, marks, rules = turns.times, reference.marks, settings.rules
    limits, marked, non_lexical, collars = None, NO_SPANS, NO_SPANS, NO_SPANS
    if rules.reference_extent_only and uem is None:
        limits = extent(times)
    if marks:
        marked = np.hstack((marks.get("unscored", NO_SPANS), marks.get("unintelligible", NO_SPANS)))
        if "non_lexical" in marks and not rules.scores_non_lexical:
            non_lexical = _widen(marks["non_lexical"], np.sort(times, axis=None))
    if settings.collar:
        edges = (times if rules.collars_on_empty_turns else times[:, times[1] > times[0]]).ravel()
        collars = np.array((edges - ticks(settings.collar), edges + ticks(settings.collar)))
    skip_turns = times if settings.skip_overlap else None
    return Scope(uem, limits, marked, non_lexical, collars, skip_turns, marks.get("overlap", NO_SPANS))


def _widen(sounds: Ints, edges: Ints) -> Ints:
    """md-eval leaves out half a second around a laugh or cough, but not past a turn's edge."""
    starts, ends = sounds[0] - _NON_LEXICAL_MARGIN, sounds[1] + _NON_LEXICAL_MARGIN
    edges = np.concatenate(([starts.min()], edges, [ends.max()]))
    edges.sort()
    before, after = edges[edges.searchsorted(sounds[0], "right") - 1], edges[edges.searchsorted(sounds[1])]
    return np.array((np.maximum(starts, before), np.minimum(ends, after)))
