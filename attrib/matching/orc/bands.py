"""The table that the search works on: for each segment, a band of every stream's columns.

Edit distance is n + m - gain, where a match gains 2 and an allowed substitution 1. A *row* holds, for each
column of a stream, the most gain with the words before that column. A segment can change only the columns
within its reach, so a row is kept for those alone. All streams' bands lie end to end in one array, each far
above the one before, so that a single running maximum serves them all.
"""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, expand, running_total

# Prices are fractions of a gain.
UNIT = 64
APART = 1 << 36
_MOST_KEPT_GAINS = 12_000_000


class Pieces(NamedTuple):
    """Words in groups: segments in order of their starts, or streams."""

    token: Ints
    # Two words may pair only if these meet. None without a collar.
    reach: Ints | None
    bounds: Ints

    @property
    def size(self) -> int:
        return len(self.bounds) - 1


def columns_in_reach(segments: Pieces, streams: Pieces) -> Ints:
    """The first and last column of each segment in each stream. Both only move forward."""
    columns = np.empty((2, segments.size, streams.size), np.int64)
    columns[0], columns[1] = streams.bounds[:-1], streams.bounds[1:]
    if segments.reach is not None and streams.reach is not None:
        first = np.minimum.accumulate(segments.reach[0][::-1])[::-1][segments.bounds[:-1]]
        last = np.maximum.accumulate(segments.reach[1])[segments.bounds[1:] - 1]
        for stream in range(streams.size):
            begins = streams.bounds[stream]
            starts, ends = streams.reach[:, begins : streams.bounds[stream + 1]]
            columns[0, :, stream] = begins + np.maximum.accumulate(ends).searchsorted(first, "right")
            columns[1, :, stream] = begins + np.minimum.accumulate(starts[::-1])[::-1].searchsorted(last)
        np.maximum(columns[1], columns[0], out=columns[1])
    return columns


class Bands:
    def __init__(self, segments: Pieces, streams: Pieces, columns: Ints) -> None:
        self.segments, self.streams, self.columns = segments, streams, columns
        low, high = columns
        self.widths = high - low + 1
        edges = running_total(self.widths.ravel())
        self.cells = edges[:: streams.size]
        # Where each stream's band begins among its segment's cells.
        self.starts = edges[:-1].reshape(low.shape) - self.cells[:-1, None]
        band, self.column = expand(low.ravel(), high.ravel() + 1)
        self.steps = int(np.diff(segments.bounds).dot(np.diff(self.cells)))
        self.stream = self._by_segment(band % streams.size)
        # A row is level beyond its band, so a column outside it takes the nearest one's value.
        self.from_earlier, self.from_later = (
            self._by_segment(
                self._cells_in(
                    np.clip(band + step, band % streams.size, low.size - streams.size + band % streams.size)
                )
            )
            for step in (-streams.size, streams.size)
        )
        self._opens = self.column == low.ravel()[band]
        self._kept: dict[int, Array] = {}

    def _by_segment(self, values: Ints) -> list[Ints]:
        bounds = self.cells.tolist()
        return [values[bounds[at] : bounds[at + 1]] for at in range(self.segments.size)]

    def _cells_in(self, band: Ints) -> Ints:
        low, high = (edge.ravel()[band] for edge in self.columns)
        cell: Ints = self.starts.ravel()[band] + self.column.clip(low, high) - low
        return cell

    def gains_backward(self, segment: int) -> Array:
        return self.gains(segment)[::-1, ::-1]

    def gains(self, segment: int) -> Array:
        """Per word of the segment, its gain on each step from one cell to the next."""
        if (table := self._kept.get(segment)) is not None:
            return table
        words = slice(self.segments.bounds[segment], self.segments.bounds[segment + 1])
        cells = slice(self.cells[segment] + 1, self.cells[segment + 1])
        passed = self.column[cells] - 1
        allowed = ~self._opens[cells]
        if self.segments.reach is not None and self.streams.reach is not None:
            (start, end), (other_start, other_end) = (
                self.segments.reach[:, words, None],
                self.streams.reach.take(passed, axis=1),
            )
            allowed = allowed & (start < other_end) & (other_start < end)
        small = ((self.segments.token[words, None] == self.streams.token[passed]) + np.uint8(1)) * allowed
        made: Array = small * np.uint8(UNIT)
        if self.steps <= _MOST_KEPT_GAINS:
            # Rows add a table of their own type sooner.
            made = self._kept[segment] = made.astype(np.int64)
        return made


def through(rows: Ints, gains: Array) -> Ints:
    """Rows after a segment's words: each is a shifted maximum, and a running one."""
    # One row is quicker on its own, and a running maximum is quicker into another array.
    done = (rows[0] if len(rows) == 1 < rows.ndim else rows).copy()
    stepped = done.copy()
    before, after, paired = done[..., :-1], done[..., 1:], stepped[..., 1:]
    add, maximum, running = np.add, np.maximum, np.maximum.accumulate
    for gain in gains:
        add(before, gain, paired)
        maximum(after, paired, out=paired)
        running(stepped, -1, None, done)
    return done.reshape(rows.shape)
