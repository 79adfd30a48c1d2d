"""The joins in time, of one recording or of several short ones at once.

On a short recording numpy spends more on starting each step than on the step. Laid end to end, with their
speakers kept apart, many recordings are one long one, and a measure's last step is a sum by recording.
No result may depend on what else is in the batch, so running totals are of whole numbers.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from attrib.arrays import Array, Groups, Ints
from attrib.matching.assignment import best_mapping_of_pairs, evident_mapping
from attrib.matching.by_name import map_by_name
from attrib.matching.time.join import TimeJoin, join_times
from attrib.matching.time.scope import OVERLAP, Scope
from attrib.settings import Settings
from attrib.sides import Side, Sides
from attrib.spans import SECOND, union_by
from attrib.transcript import Turns

if TYPE_CHECKING:
    from attrib.matching.joins import Joins

Made = dict[str, Any]

# Recordings begin this far apart, and one that runs past the longest is a batch by itself.
_PITCH, _LONGEST = 10 * 3600 * SECOND, 4 * 3600 * SECOND
_TURNS_AT_ONCE = 14_000
# What else a recording costs, counted in turns. The first keeps a batch within half a `spans.STRIDE`.
_TURNS_FOR_RECORDING, _TURNS_FOR_WORDS = 120, 1000


class Batch:
    """Speakers are numbered through the batch, and times are on its one axis."""

    settings: Settings
    speakers: Sides[tuple[str, ...]]
    shape: tuple[int, int]
    turns: Sides[Turns]
    scope: Scope
    made: Made
    # Cleared when a step fails, so that each member meets its own limits alone.
    usable = True

    @property
    def members(self) -> "Sequence[Joins]":
        raise NotImplementedError

    @cached_property
    def people(self) -> Groups:
        return Groups.of_sizes([each.shape[0] for each in self.members])

    @cached_property
    def labels(self) -> Groups:
        return Groups.of_sizes([each.shape[1] for each in self.members])

    @cached_property
    def slices(self) -> Groups:
        """The slice from one recording to the next goes with the first, and has no duration."""
        return self.by_time(self.counted_time.cuts[:-1])

    @property
    def origins(self) -> Ints:
        return np.arange(0, len(self.members) * _PITCH, _PITCH)

    @property
    def borders(self) -> Ints:
        """A moment between each recording and the next."""
        return self.origins[1:] - _PITCH // 2

    def by_time(self, ordered: Ints) -> Groups:
        """Moments in rising order, grouped by recording."""
        return Groups([0, *ordered.searchsorted(self.borders).tolist(), len(ordered)])

    @cached_property
    def counted_time(self) -> TimeJoin:
        """The time join that DER counts on. It has the same slices as `time`."""
        return self.join_times(stack=self.settings.rules.counts_each_turn)

    @cached_property
    def time(self) -> TimeJoin:
        """The time join in which a speaker counts once."""
        return self.join_times(stack=False) if self.settings.rules.counts_each_turn else self.counted_time

    def join_times(self, *, stack: bool) -> TimeJoin:
        return join_times(*self.turns, self.shape, self.scope.edges(), rooms=self.people, stack=stack)

    @cached_property
    def durations(self) -> dict[str, Ints]:
        cuts = self.counted_time.cuts
        whole = cuts[1:] - cuts[:-1]
        whole[self.slices.firsts[1:] - 1] = 0
        return self.scope.durations(self.counted_time, whole)

    @cached_property
    def slice_region(self) -> Ints:
        return self.scope.regions(self.time)

    @cached_property
    def slice_crowd(self) -> Ints:
        """The same regions, with overlap of more than two set apart."""
        return self.slice_region + (self.time.reference_count > OVERLAP)

    @property
    def mapping_gain(self) -> Array:
        """What DER's mapping maximises, for each pair of `counted_time`."""
        stage = "scored" if self.settings.rules.maps_on_scored_time else "mapped"
        return self.counted_time.shared(self.durations[stage])

    @cached_property
    def time_mapping(self) -> Ints:
        return self.best_mapping(self.counted_time, self.mapping_gain, settle_ties=True)

    def best_mapping(self, join: TimeJoin, gain: Array, *, settle_ties: bool = False) -> Ints:
        """The mapping with most gain over a join's pairs. Who speaks when settles ties of whole numbers."""

        def solved(at: int, pairs: slice) -> Ints:
            member, first_person, first_label = (
                self.members[at],
                self.people.bounds[at],
                self.labels.bounds[at],
            )
            return best_mapping_of_pairs(
                join.person[pairs] - first_person,
                join.label[pairs] - first_label,
                gain[pairs],
                member.shape,
                member.activity_orders if settle_ties else None,
            )

        if len(self.members) == 1:
            return solved(0, slice(None))
        mapping, doubtful = evident_mapping(join.person, join.label, gain, self.shape)
        for at in set(self.people.group[doubtful].tolist()):
            own = solved(at, slice(*join.label.searchsorted(self.labels.bounds[at : at + 2])))
            mapping[slice(*self.people.bounds[at : at + 2])] = own + self.labels.bounds[at] * (own >= 0)
        return mapping

    def activity_orders(self) -> tuple[Ints, Ints]:
        people, labels = (
            Turns(*union_by(turns.times, turns.speaker)).by_activity(speakers)
            for turns, speakers in zip(self.turns, self.shape, strict=True)
        )
        return people, labels

    @cached_property
    def name_mapping(self) -> Ints:
        """Each person's label when labels are taken at their word."""
        own = np.concatenate([map_by_name(*each.speakers) for each in self.members])
        mapping: Ints = own + self.labels.firsts[self.people.group] * (own >= 0)
        return mapping


class _Several(Batch):
    """Laid end to end only if a measure asks."""

    def __init__(self, members: "Sequence[Joins]") -> None:
        self._members, self.settings, self.made = members, members[0].settings, {}
        self.shape = self.people.bounds[-1], self.labels.bounds[-1]

    @property
    def members(self) -> "Sequence[Joins]":
        return self._members

    @cached_property
    def speakers(self) -> Sides[tuple[str, ...]]:  # type: ignore[override]
        names = zip(*(each.speakers for each in self.members), strict=True)
        return Sides(*(tuple(chain.from_iterable(side)) for side in names))

    @cached_property
    def turns(self) -> Sides[Turns]:  # type: ignore[override]
        def joined(side: Side, speakers: Groups) -> Turns:
            times, speaker, _ = zip(*(each.turns[side] for each in self.members), strict=True)
            firsts = speakers.firsts.repeat(list(map(len, speaker)))
            return Turns(self._end_to_end(times), np.concatenate(speaker) + firsts)

        return Sides(*map(joined, Side, (self.people, self.labels)))

    @cached_property
    def scope(self) -> Scope:  # type: ignore[override]
        return Scope(*map(self._end_to_end, zip(*(each.scope for each in self.members), strict=True)))

    def _end_to_end(self, spans: Sequence[Any]) -> Any:
        """The members are of one kind, so either all have these spans or none has."""
        if spans[0] is None or not any(sizes := [each.shape[1] for each in spans]):
            return spans[0]
        return np.concatenate(spans, axis=1) + self.origins.repeat(sizes)


def in_batches(recordings: "Iterable[Joins]") -> "Iterator[Joins]":
    """The same recordings in the same order, with each run of short ones of one kind in a batch."""
    waiting: list[Joins] = []
    kind, load = None, 0
    for joins in recordings:
        its_kind = _kind(joins)
        cost = sum(joins.shape) + len(joins.turns.reference.speaker) + len(joins.turns.hypothesis.speaker)
        # Words count too, so that a batch never holds up the progress bar or the move to more cores.
        cost = max(cost, _TURNS_FOR_WORDS if joins.has_words else _TURNS_FOR_RECORDING)
        if its_kind is None or its_kind != kind or load + cost > _TURNS_AT_ONCE:
            yield from _released(waiting)
            waiting, load = [], 0
        waiting.append(joins)
        kind, load = its_kind, load + cost
    yield from _released(waiting)


def _kind(joins: "Joins") -> tuple[bool, ...] | None:
    """What the members of a batch have in common. None for a recording that stays alone."""
    extents = [edge for side in (joins.reference, joins.hypothesis) for edge in side.extent or ()]
    if not joins.has_times or not (len(joins.turns.reference.speaker) or len(joins.turns.hypothesis.speaker)):
        return None
    if max(map(abs, extents)) > _LONGEST or any(abs(each).max() > _LONGEST for each in joins.scope.edges()):
        return None
    return joins.has_words, joins.has_word_times, joins.scope.uem is None


def _released(members: "list[Joins]") -> "Iterator[Joins]":
    batch = _Several(members) if len(members) > 1 else None
    for place, joins in enumerate(members):
        joins.batch, joins.place = batch, place
    yield from members
    # With no cycle left, all that scoring hung on them is freed at once.
    for joins in members:
        joins.batch = None
