"""Arithmetic on spans of time. A set of them is a (2, n) integer array: starts above ends."""

import numpy as np

from attrib import limits
from attrib.arrays import Ints, Mask, expand, running_total
from attrib.errors import TooLargeError

SECOND = 1_000_000
# Time that speakers share is counted in whole parts of a tick. This many divide evenly among up to 16.
TICK_PARTS = 720_720
# Adding group * STRIDE lays groups end to end on one axis, so one sort or search serves them all.
STRIDE = 1 << 43
NO_SPANS: Ints = np.zeros((2, 0), np.int64)


def ticks(seconds: float) -> int:
    return round(seconds * SECOND)


def lengths(spans: Ints) -> Ints:
    length: Ints = spans[1] - spans[0]
    return length


def extent(spans: Ints) -> Ints:
    """One span from the first start to the last end, if there are any."""
    starts, ends = spans
    return np.array([[starts[starts.argmin()]], [ends[ends.argmax()]]]) if len(starts) else NO_SPANS


def union(spans: Ints, gap: int = 0) -> Ints:
    """Sorted, disjoint spans that cover the same time and bridge pauses of at most `gap`."""
    edges = spans.copy()
    edges.sort()
    keep = np.empty(edges.shape, bool)
    keep[0, :1] = keep[1, -1:] = True
    keep[0, 1:] = keep[1, :-1] = edges[0, 1:] - edges[1, :-1] > gap
    merged: Ints = edges.compress(keep.ravel()).reshape(2, -1)
    return merged


def union_by(spans: Ints, group: Ints, gap: int = 0) -> tuple[Ints, Ints]:
    """The union within each group, sorted by group and then time."""
    if not len(group):
        return spans, group
    keys = union(spans + group * STRIDE, gap)
    # Any time of the recording serves as the origin: all lie within a stride of each other.
    merged_group = (keys[0] - spans[0].min()) // STRIDE
    return keys - merged_group * STRIDE, merged_group


def holds(spans: Ints, points: Ints) -> Mask:
    """Whether any span holds each point. A span holds its start and not its end."""
    edges_passed = union(spans).T.ravel().searchsorted(points, "right")
    return (edges_passed & 1).astype(bool)


def difference(spans: Ints, holes: Ints) -> Ints:
    (starts, ends), (hole_starts, hole_ends) = union(spans), holes.compress(lengths(holes) > 0, axis=1)
    # What is left is what lies in neither a hole nor a gap between the spans.
    far = np.iinfo(np.int64).max // 2
    outside = union(np.hstack(([-far], ends, hole_starts, starts, [far], hole_ends)).reshape(2, -1))
    return np.array((outside[1, :-1], outside[0, 1:]))


def covered(disjoint: Ints, spans: Ints) -> Ints:
    """How much of each span lies inside a sorted, disjoint set."""
    if not disjoint.size:
        return np.zeros(spans.shape[1], np.int64)
    started = disjoint[0].searchsorted(spans)
    unfinished = np.maximum(disjoint[1][started - 1] - spans, 0) * (started > 0)
    return lengths(running_total(lengths(disjoint))[started] - unfinished)


def starting_inside(
    spans: Ints, points: Ints, *, strictly: bool = False, below: int | None = None, found: int = 0
) -> tuple[Ints, Ints]:
    """Every (span, point) with the point inside the span, or strictly after its start.

    Where all values lie from 0 to `below`, as slices do, counting takes the place of searching.
    Pairs that the caller has already `found` count towards the limit.
    """
    order = points.argsort(kind="stable")
    if below is None:
        ordered = points[order]
        low = ordered.searchsorted(spans[0], "right" if strictly else "left")
        high = ordered.searchsorted(spans[1])
    else:
        earlier = running_total(np.bincount(points, minlength=below))
        low, high = earlier[int(strictly) :][spans[0]], earlier[spans[1]]
    if found + (high - low).sum() > limits.CROSSINGS:
        raise TooLargeError(f"more than {limits.CROSSINGS:,} pairs of turns coincide in time")
    span, position = expand(low, high)
    return span, order[position]


def crossings(a: Ints, b: Ints, below: int | None = None) -> tuple[Ints, Ints, Ints]:
    """Every pair of a span of `a` and a span of `b` that meet, with the time that they share."""
    a_first, b_second = starting_inside(a, b[0], below=below)
    b_first, a_second = starting_inside(b, a[0], strictly=True, below=below, found=len(a_first))
    in_a, in_b = np.concatenate((a_first, a_second)), np.concatenate((b_second, b_first))
    shared, other = a.take(in_a, axis=1), b.take(in_b, axis=1)
    np.maximum(shared[0], other[0], out=shared[0])
    np.minimum(shared[1], other[1], out=shared[1])
    return in_a, in_b, shared


def breaks(speaker: Ints, times: Ints | None, order: Ints, pause: int) -> Mask:
    """Between each item of an order and the next: whether the speaker changes, or pauses for longer."""
    this, following = order[:-1], order[1:]
    parted: Mask = speaker[this] != speaker[following]
    if times is not None:
        parted |= times[0][following] - times[1][this] > pause
    return parted


def beyond(errors: Ints, allowance: int) -> Ints:
    """What is left of each error once so much either way is allowed."""
    left: Ints = errors - errors.clip(-allowance, allowance)
    return left
