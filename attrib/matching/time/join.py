"""The time join: a recording cut at every boundary, and who is active on each side in each slice."""

import msgspec
import numpy as np

from attrib.arrays import Array, Floats, Groups, Ints, number_keys, running_total
from attrib.spans import STRIDE, crossings, lengths, union_by
from attrib.transcript import Turns


class TimeJoin(msgspec.Struct):
    """Turns and pairs are ranges of slices, so memory follows the turns however many labels there are."""

    cuts: Ints
    shape: tuple[int, int]
    reference: Turns
    hypothesis: Turns
    # Per slice, the active turns of each side.
    reference_count: Ints
    hypothesis_count: Ints
    # Each label and person who are ever active together, in that order.
    label: Ints
    person: Ints
    # Per meeting of a reference turn and a hypothesis turn: which of those pairs it is, and where.
    pair: Ints
    shared_slices: Ints
    # Where a speaker's own turns stack, only turns of one layer can be each other's match.
    same_layer: Array | bool

    def active(self, slices: Ints) -> Ints:
        """Per slice, how many of these ranges hold it."""
        return _active(slices, len(self.cuts))

    def active_during(self, spans: Ints) -> Ints:
        """The same for spans of time whose edges are among the cuts."""
        return self.active(self.cuts[:-1].searchsorted(spans))

    def shared(self, weights: Array) -> Floats:
        """The weight of the slices that each pair shares."""
        return _summed(self.pair, weigh(self.shared_slices, weights), len(self.label))

    def own(self, weights: Array) -> tuple[Floats, Floats]:
        """The weight of the slices in which each person, and each label, is active."""
        so_far = running_total(weights)
        people, labels = (
            _summed(side.speaker, lengths(so_far[side.times]), size)
            for side, size in zip((self.reference, self.hypothesis), self.shape, strict=True)
        )
        return people, labels

    def matches(self, mapping: Ints) -> Turns:
        """The ranges in which a person and their label are both active."""
        matched = ((mapping[self.person] == self.label)[self.pair] & self.same_layer).nonzero()[0]
        return Turns(self.shared_slices.take(matched, axis=1), self.person[self.pair[matched]])


def _summed(group: Ints, weights: Array, groups: int) -> Floats:
    # With no items at all, bincount gives integers.
    return np.bincount(group, weights, groups).astype(np.float64, copy=False)


def weigh(slices: Ints, weights: Array) -> Array:
    """The summed weight of each range of slices."""
    return lengths(running_total(weights)[slices])


def join_times(
    reference: Turns,
    hypothesis: Turns,
    shape: tuple[int, int],
    extra_cuts: list[Ints],
    *,
    rooms: Groups,
    stack: bool,
) -> TimeJoin:
    """Join two sides. A speaker who overlaps themself counts once, or with `stack` once per turn.

    `rooms` groups the people so that no label meets two groups.
    """
    times = np.concatenate((reference.times, hypothesis.times), axis=1)
    speaker = np.concatenate((reference.speaker, hypothesis.speaker + shape[0]))
    cuts, slices = _cut(times, extra_cuts)
    if stack:
        slices, speaker, layer = _layers(slices, speaker)
    else:
        slices, speaker = union_by(slices, speaker)
    split = speaker.searchsorted(shape[0])
    people = Turns(slices[:, :split], speaker[:split])
    labels = Turns(slices[:, split:], speaker[split:] - shape[0])
    in_reference, in_hypothesis, shared = crossings(people.times, labels.times, len(cuts))
    person, label = people.speaker[in_reference], labels.speaker[in_hypothesis]
    width = int(rooms.sizes.max())
    pair, first = number_keys(label * width + rooms.place[person], shape[1] * width)
    return TimeJoin(
        cuts=cuts,
        shape=shape,
        reference=people,
        hypothesis=labels,
        reference_count=_active(people.times, len(cuts)),
        hypothesis_count=_active(labels.times, len(cuts)),
        label=label[first],
        person=person[first],
        pair=pair,
        shared_slices=shared,
        same_layer=layer[in_reference] == layer[split + in_hypothesis] if stack else True,
    )


def _cut(times: Ints, extra_cuts: list[Ints]) -> tuple[Ints, Ints]:
    """Every edge in order, and for each of `times` the first cut that equals it."""
    if not times.size:
        return np.zeros(1, np.int64), times
    edges = np.concatenate((times, *extra_cuts), axis=None)
    # Turns come mostly in order, and the stable sort merges such runs quickly.
    order = edges.argsort(kind="stable")
    cuts = edges[order]
    first = np.arange(len(cuts))
    first[1:] *= cuts[1:] != cuts[:-1]
    position = np.empty_like(first)
    position[order] = np.maximum.accumulate(first)
    return cuts, position[: times.size].reshape(2, -1)


def _active(slices: Ints, cuts: int) -> Ints:
    steps = np.bincount(slices[0], minlength=cuts) - np.bincount(slices[1], minlength=cuts)
    return steps.cumsum()[:-1]


def _layers(times: Ints, speaker: Ints) -> tuple[Ints, Ints, Ints]:
    """Recut each speaker's turns so that layer k is where more than k of them are active."""
    starts, ends = np.sort(times + speaker * STRIDE)
    speaker, position = np.sort(speaker), np.arange(len(speaker))
    opening = position - ends.searchsorted(starts)
    closing = starts.searchsorted(ends, "right") - 1 - position
    by_opening, by_closing = np.lexsort((opening, speaker)), np.lexsort((closing, speaker))
    return np.array((starts[by_opening], ends[by_closing])) - speaker * STRIDE, speaker, opening[by_opening]
