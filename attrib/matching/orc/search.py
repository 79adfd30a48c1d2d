"""The best assignment: a search segment by segment, which drops each state that the bound rules out."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, running_total
from attrib.matching.orc.bands import APART, UNIT, Bands, Pieces, columns_in_reach, through
from attrib.matching.orc.prices import Market

# Beyond these sizes a table is not even laid out.
_MOST_CELLS, _MOST_STEPS = 4_000_000, 400_000_000
# Work is counted in cells passed, so that a result never depends on the machine. Each call of numpy
# costs about so many, and the limit is a few seconds' worth.
_CALL, _WORK, _WORK_PER_WORD = 200, 1_500_000_000, 200_000
_FIRST_BEAM, _WIDENING, _WIDEST_BEAM = 8, 4, 8192
_MOST_STATE_CELLS = 4_000_000
# Sweeps go on while they lower the bound by this much.
_HEADWAY = UNIT // 8
# A state is dropped if one of this many of the best beats it.
_CHAMPIONS = 8


class Solution(NamedTuple):
    # Each segment's stream.
    stream: Ints
    gain: int
    # No assignment gains more.
    most: int


class _Found(NamedTuple):
    stream: Ints | None
    gain: int
    # Whether no state was dropped for want of room.
    complete: bool
    work: int


def best_assignment(segments: Pieces, streams: Pieces) -> Solution | None:
    """None if the problem is too large to attempt."""
    if segments.size * streams.size > _MOST_CELLS:
        return None
    columns = columns_in_reach(segments, streams)
    widths = (columns[1] - columns[0] + 1).sum(axis=1)
    if widths.sum() > _MOST_CELLS or np.diff(segments.bounds).dot(widths) > _MOST_STEPS:
        return None
    market = Market(Bands(segments, streams, columns))
    market.settle()
    work = max(_WORK, _WORK_PER_WORD * len(segments.token)) - 3 * _sweep_cost(market.bands)
    width = _FIRST_BEAM
    first = _search(market, 0, 1, work)
    assert first.stream is not None
    best = Solution(first.stream, first.gain, market.bound // UNIT)
    while best.gain < best.most and work > 0 and width <= _WIDEST_BEAM:
        if width > _FIRST_BEAM:
            # Only a better assignment matters now, and it cannot stray far.
            work -= 3 * _sweep_cost(market.bands)
            market = Market(
                Bands(segments, streams, market.narrowed(UNIT * (best.gain + 1))), np.array(market.prices)
            )
        for _ in range(width // _FIRST_BEAM):
            earlier = market.bound
            market.settle()
            work -= 2 * _sweep_cost(market.bands)
            if market.bound < UNIT * (best.gain + 1) or earlier - market.bound < _HEADWAY or work < 0:
                break
        best = best._replace(most=max(min(best.most, market.bound // UNIT), best.gain))
        if best.gain < best.most:
            found = _search(market, best.gain + 1, width, work)
            best = best if found.stream is None else best._replace(stream=found.stream, gain=found.gain)
            best = best._replace(most=best.gain) if found.complete else best
            work, width = work - found.work, width * _WIDENING
    return best


def _sweep_cost(bands: Bands) -> int:
    return bands.steps + _CALL * (3 * len(bands.segments.token) + 12 * bands.segments.size)


def _search(market: Market, least: int, width: int, allowance: int) -> _Found:
    """The best assignment with at least this gain, among at most `width` states at a time."""
    bands = market.bands
    unpaid = sum(market.prices) - running_total(np.array(market.prices))[1:]
    rows, trail, complete, work = APART * bands.stream[0][None], [], True, _sweep_cost(bands)
    for segment, (after, starts) in enumerate(zip(market.after, bands.starts, strict=True)):
        taken = through(rows, bands.gains(segment))
        skipping = np.maximum.reduceat(rows + after, starts, axis=1)
        bounds = np.maximum.reduceat(taken + after, starts, axis=1) - skipping
        bounds = (bounds + (skipping.sum(axis=1) + unpaid[segment])[:, None]).ravel()
        order = (-bounds).argsort(kind="stable")[: np.count_nonzero(bounds >= UNIT * least)]
        room = (
            min(2 * width if width > 1 else 1, max(_MOST_STATE_CELLS // len(after), 1))
            if work < allowance
            else 1
        )
        complete &= len(order) <= room
        parent, stream = np.divmod(order[:room], len(starts))
        if not len(parent):
            return _Found(None, 0, complete, work)
        work += rows.size * (bands.segments.bounds[segment + 1] - bands.segments.bounds[segment])
        rows = np.where(bands.stream[segment] == stream[:, None], taken[parent], rows[parent])
        if segment + 1 < bands.segments.size:
            rows = rows.take(bands.from_earlier[segment + 1], axis=1)
            if len(rows) > 1:
                work += rows.size * (_CHAMPIONS + 4) + 20 * _CALL
                kept = _undominated(rows, bands, segment + 1)
                complete &= len(kept) <= width
                rows, parent, stream = (each[kept[:width]] for each in (rows, parent, stream))
        trail.append((parent, stream))
    chosen, state = [], 0
    for parent, stream in reversed(trail):
        chosen.append(stream[state])
        state = parent[state]
    return _Found(np.array(chosen[::-1]), int(bounds[order[0]]) // UNIT, complete, work)


def _undominated(rows: Ints, bands: Bands, segment: int) -> Ints:
    """The states, best first, less those that another equals or beats whatever follows."""
    starts = bands.starts[segment]
    # Of states whose rows differ only in height, the first is the highest.
    shapes = np.ascontiguousarray((rows - rows[:, starts][:, bands.stream[segment]]) // UNIT, np.int32)
    first = {shape.tobytes(): at for at, shape in zip(range(len(rows))[::-1], shapes[::-1], strict=True)}
    kept = np.array(sorted(first.values()))
    for rank in range(_CHAMPIONS):
        if rank + 1 >= len(kept):
            break
        lead = np.maximum.reduceat(rows[kept[rank + 1 :]] - rows[kept[rank]], starts, axis=1).sum(axis=1)
        kept = np.append(kept[: rank + 1], kept[rank + 1 :][lead > 0])
    return kept
