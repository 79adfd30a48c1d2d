"""A rough clock from the edges of turns.

Edges vote for a lag in each half minute, and the likeliest path through those votes is the clock.
"""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Floats, Ints, expand, table
from attrib.spans import SECOND, STRIDE, holds, lengths, union_by
from attrib.transcript import Turns

_WINDOW = 30.0
_LAG_STEP = 0.5
_JUMP_COST = 9.0
# Seconds that the lag may wander, the more for each second of the recording, and at most.
_REACH, _DRIFT, _MOST_REACH = 120, 0.02, 400
# These bound the work: a longer recording gets coarser lags, and past 12 hours only a constant one.
_MOST_LAGS, _MOST_WINDOWS = 1_000_000, 1440
# At most so many peaks are tried, each with this share of the highest one's votes.
_PEAKS, _RIVAL_PEAK = 5, 0.85
# Per window.
_MOST_VOTERS = 12
# Seconds: pauses that do not part a turn, how far beside an edge silence is looked for, and the length of
# turn or pause from which an edge is fully telling.
_BRIDGED, _BESIDE, _TELLING = 0.25, 0.2, 2
# The weights of an edge amid others' speech, and of a vote between people who are not each other's.
_AMID_SPEECH, _STRANGERS = 0.6, 0.2
# Keeps a window with few votes from seeming sure.
_VOTE_NOISE = 0.15
# The cost of a step's drift before the speakers are known, and after; and the most steps across a silence.
_BLIND_CREEP_COST, _CREEP_COST, _MOST_CREEP = 0.5, 1.5, 8


class Edges(NamedTuple):
    """Starts above ends, each with a weight: edges of long turns after long pauses are the telling ones."""

    times: Ints
    speaker: Ints
    weight: Floats


def make_edges(turns: Turns, unit: float = 1.0) -> Edges:
    second = unit * SECOND
    times, speaker = union_by(turns.times, turns.speaker, int(_BRIDGED * second))
    keys = times + speaker * STRIDE
    pause = np.full(len(speaker) + 1, np.inf)
    pause[1:-1] = (keys[0, 1:] - keys[1, :-1]) / second
    weight = (
        np.sqrt(np.minimum(lengths(times) / second, _TELLING) * np.minimum((pause[:-1], pause[1:]), _TELLING))
        / _TELLING
    )
    # An edge beside silence does not depend on the labels being right.
    beside = times + np.array([[-1], [1]]) * int(_BESIDE * second)
    return Edges(times, speaker, weight * np.where(holds(times, beside), _AMID_SPEECH, 1))


def likeliest_lags(said: Edges, heard: Edges, ratio: float) -> list[float]:
    """The peaks, in seconds and however far off, of the correlation of the two sides' edges."""
    mine, theirs = said.times / SECOND, heard.times / ratio / SECOND
    extent = np.ptp(mine) + np.ptp(theirs)
    step = max(_LAG_STEP / 2, extent / _MOST_LAGS)
    size = 1 << int(extent / step + 4).bit_length()

    def spectrum(times: Floats, weight: Floats) -> Array:
        cell = np.rint((times - times.min()) / step).astype(np.int64)
        return np.fft.rfft([np.bincount(cell[edge], weight[edge], size) for edge in (0, 1)])

    votes = np.fft.irfft((spectrum(mine, said.weight).conj() * spectrum(theirs, heard.weight)).sum(axis=0))
    votes += (np.roll(votes, 1) + np.roll(votes, -1)) / 2
    peaks, least = [], _RIVAL_PEAK * votes.max()
    for _ in range(_PEAKS):
        peak = int(votes.argmax())
        if votes[peak] < least:
            break
        votes[np.arange(peak - 2, peak + 3) % size] = 0
        peaks.append(peak - size if peak > np.ptp(theirs) / step + 2 else peak)
    return [float(peak * step + theirs.min() - mine.min()) for peak in peaks]


def _voters(times: Floats, weight: Floats) -> Ints:
    """The most telling edges of each window in order of time, since a system may flicker."""
    window = times // _WINDOW
    order = np.lexsort((-weight, window))
    rank = np.arange(len(order)) - window[order].searchsorted(window[order])
    order = order[rank < _MOST_VOTERS]
    return order[times[order].argsort()]


def rough_clock(said: Edges, heard: Edges, ratio: float, near: float, owner: Ints | None) -> Ints | None:
    """The hypothesis's edges on the reference's clock to about a second, given the lag to a minute or two."""
    origin = said.times.min()
    mine, theirs = (said.times - origin) / SECOND, (heard.times / ratio - origin) / SECOND - near
    busy, row = np.unique((mine / _WINDOW).astype(np.int64), return_inverse=True)
    if len(busy) > _MOST_WINDOWS:
        return None
    reach = min(_REACH + _DRIFT * mine.max(), _MOST_REACH)
    shape = len(busy), int(2 * reach / _LAG_STEP) + 3
    votes = np.zeros(shape)
    for edge in (0, 1):
        a, b = _voters(mine[edge], said.weight[edge]), _voters(theirs[edge], heard.weight[edge])
        in_a, in_b = expand(*theirs[edge][b].searchsorted(mine[edge][a] + [[-reach], [reach]]))
        a, b = a[in_a], b[in_b]
        lag = np.rint((theirs[edge][b] - mine[edge][a] + reach) / _LAG_STEP).astype(np.int64)
        weight = said.weight[edge][a] * heard.weight[edge][b]
        if owner is not None:
            weight *= np.where(said.speaker[a] == owner[b], 1, _STRANGERS)
        votes += table(row.reshape(2, -1)[edge][a], lag, shape, weight)
    votes[:, 1:-1] += (votes[:, :-2] + votes[:, 2:]) / 2
    votes -= votes.mean(axis=1, keepdims=True)
    votes /= votes.std(axis=1, keepdims=True) + _VOTE_NOISE
    lags = (
        _likeliest_path(votes, np.diff(busy), _BLIND_CREEP_COST if owner is None else _CREEP_COST) * _LAG_STEP
        - reach
    )
    bounds = np.maximum.accumulate(busy[1:] * _WINDOW + (lags[1:] + lags[:-1]) / 2)
    moved: Ints = ((theirs - lags[bounds.searchsorted(theirs)]) * SECOND).astype(np.int64) + origin
    return np.maximum.accumulate(moved)


def _likeliest_path(votes: Floats, gaps: Ints, creep_cost: float) -> Ints:
    """Viterbi: from one window to the next the lag may creep a step, or jump at a price."""
    totals = [votes[0]]
    for row, gap in zip(votes[1:], gaps.tolist(), strict=True):
        previous = totals[-1]
        best = np.maximum(previous, previous.max() - _JUMP_COST)
        for step in range(1, min(gap, _MOST_CREEP) + 1):
            np.maximum(best[step:], previous[:-step] - creep_cost, out=best[step:])
            np.maximum(best[:-step], previous[step:] - creep_cost, out=best[:-step])
        totals.append(best + row)
    path = [int(totals[-1].argmax())]
    for total, gap in zip(totals[-2::-1], gaps[::-1].tolist(), strict=True):
        lag, step = path[-1], min(gap, _MOST_CREEP)
        price = np.full(len(total), _JUMP_COST)
        price[max(lag - step, 0) : lag + step + 1], price[lag] = creep_cost, 0
        path.append(int((total - price).argmax()))
    return np.array(path[::-1])
