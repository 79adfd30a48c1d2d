"""A rough clock from the edges of turns.

Edges vote for a lag in each half minute, and the likeliest path through those votes is the clock.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints, expand, table
from attrib.spans import SECOND, STRIDE, depth, lengths, union_by
from attrib.transcript import Turns

_WINDOW = 30.0
_LAG_STEP = 0.5
_JUMP_COST = 9.0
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
    return Edges(times, speaker, weight * np.where(depth(times, beside) == 0, 1, _AMID_SPEECH))


def rough_clock(said: Edges, heard: Edges, ratio: float, owner: Ints | None) -> Callable[[Ints], Ints]:
    """A map from hypothesis times to reference times, good to about a second."""
    origin = said.times.min()
    mine, theirs = (said.times - origin) / SECOND, (heard.times / ratio - origin) / SECOND
    window = (mine / _WINDOW).astype(np.int64)
    reach = min(120 + 0.02 * mine.max(), 600)
    busy, row = np.unique(window, return_inverse=True)
    shape = len(busy), int(2 * reach / _LAG_STEP) + 3
    votes = np.zeros(shape)
    for edge in (0, 1):
        order = theirs[edge].argsort()
        # Only the most telling edges vote where a system flickers.
        order = order[
            heard.weight[edge][order] >= np.sort(heard.weight[edge])[-_MOST_VOTERS * len(busy) :][0]
        ]
        times = theirs[edge][order]
        a, b = expand(times.searchsorted(mine[edge] - reach), times.searchsorted(mine[edge] + reach))
        lag = np.rint((times[b] - mine[edge][a] + reach) / _LAG_STEP).astype(np.int64)
        weight = said.weight[edge][a] * heard.weight[edge][order][b]
        if owner is not None:
            weight *= np.where(said.speaker[a] == owner[order][b], 1, _STRANGERS)
        votes += table(row.reshape(2, -1)[edge][a], lag, shape, weight)
    votes[:, 1:-1] += (votes[:, :-2] + votes[:, 2:]) / 2
    votes -= votes.mean(axis=1, keepdims=True)
    votes /= votes.std(axis=1, keepdims=True) + _VOTE_NOISE
    lags = (
        _likeliest_path(votes, np.diff(busy), _BLIND_CREEP_COST if owner is None else _CREEP_COST) * _LAG_STEP
        - reach
    )
    bounds = np.maximum.accumulate(busy[1:] * _WINDOW + (lags[1:] + lags[:-1]) / 2)

    def corrected(spans: Ints) -> Ints:
        seconds = (spans / ratio - origin) / SECOND
        moved: Ints = ((seconds - lags[bounds.searchsorted(seconds)]) * SECOND).astype(np.int64) + origin
        return np.maximum.accumulate(moved)

    return corrected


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
