"""The tcpWER alignment: two words may pair only if they lie within the collar of each other.

Streams fall into pieces that no pair of words can straddle. Each piece is aligned as if there were no
collar, which is the answer if all its pairs keep to it. The few others, and very long ones, are
aligned within their band.
"""

from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, expand
from attrib.matching.assignment import best_mapping_within
from attrib.matching.words.alignment import Alignment, speaking_orders
from attrib.matching.words.banded import align_in_band
from attrib.matching.words.bounds import timed_gain_bounds
from attrib.matching.words.edits import align_in_order, as_string
from attrib.spans import STRIDE, lengths
from attrib.text.words import Words

# Past twice as many cells, rapidfuzz halves its table, and then settles ties in another way.
_LARGEST_TABLE = 1_000_000
# A wider band comes of words that share their times. It is too slow to be worth it for the ties alone.
_WIDEST_BAND = 4000
# Few enough to keep the arrays in cache, and the times of pairs laid end to end within 64 bits.
_WORDS_IN_BATCH = 1 << 16
# Two symbols that stand for no word.
_ANY, _END = 1, 0


class _Streams(NamedTuple):
    """A person's words with their reach, and a label's with their midpoints."""

    said: Ints
    reach: Ints
    heard: Ints
    middle: Ints


class _Pieces(NamedTuple):
    """Spans of positions in the streams."""

    said: Ints
    heard: Ints

    def only(self, which: Array) -> "_Pieces":
        return _Pieces(self.said[:, which], self.heard[:, which])


def reach_of(reference: Words, collar: int) -> Ints:
    """The first midpoint that may pair with each word, and the first too late: meeteval's test is strict."""
    reach: Ints = reference.times + np.array([[1 - collar], [collar]])
    np.maximum(reach[1], reach[0], out=reach[1])
    return reach


def align_timed(
    reference: Words, hypothesis: Words, shape: tuple[int, int], collar: int, mapping: Ints | None = None
) -> Alignment:
    """The alignment under the best mapping, or a given one."""
    reach = reach_of(reference, collar)
    said_at = np.array(reference.stream_bounds(shape[0]))
    heard_at = np.array(hypothesis.stream_bounds(shape[1]))
    found: list[tuple[Ints, Ints]] = []

    def align(people: Ints, labels: Ints) -> Array:
        gains = np.zeros(len(people))
        for batch in _batches(said_at[people + 1] - said_at[people], heard_at[labels + 1] - heard_at[labels]):
            # Pairs laid end to end in time cannot meet, so one pass aligns them all.
            said_pair, said = expand(said_at[people[batch]], said_at[people[batch] + 1])
            heard_pair, heard = expand(heard_at[labels[batch]], heard_at[labels[batch] + 1])
            said, heard = reference.streams[said], hypothesis.streams[heard]
            streams = _Streams(
                said=reference.token[said],
                reach=reach.take(said, axis=1) + said_pair * STRIDE,
                heard=hypothesis.token[heard],
                middle=hypothesis.middle[heard] + heard_pair * STRIDE,
            )
            partner = _align(streams)
            mine = (partner >= 0).nonzero()[0]
            theirs = partner[mine]
            found.append((said[mine], heard[theirs]))
            equal = streams.said[mine] == streams.heard[theirs]
            gains[batch] = np.bincount(said_pair[mine], 1 + equal, len(gains[batch]))
        return gains

    if mapping is None:
        mapping = best_mapping_within(
            timed_gain_bounds(reference, hypothesis, shape, reach),
            align,
            speaking_orders(reference, hypothesis, shape),
        )
    else:
        align((mapping >= 0).nonzero()[0], mapping[mapping >= 0])
    partner = np.full(len(reference), -1)
    for said, heard in found:
        chosen = mapping[reference.speaker[said]] == hypothesis.speaker[heard]
        partner[said[chosen]] = heard[chosen]
    return Alignment(partner, mapping)


def _batches(said: Ints, heard: Ints) -> list[slice]:
    group = (said + heard + 1).cumsum() // _WORDS_IN_BATCH
    bounds = [0, *((group[1:] != group[:-1]).nonzero()[0] + 1).tolist(), len(group)]
    return list(starmap(slice, pairwise(bounds)))


def _align(streams: _Streams) -> Ints:
    """Partners, with meeteval's rule for ties."""
    if not len(streams.heard):
        return np.full(len(streams.said), -1)
    band = _band(streams)
    pieces = _pieces(band)
    unsettled = lengths(pieces.said) * lengths(pieces.heard) > _LARGEST_TABLE
    partner = _without_collar(streams, pieces.only(~unsettled))
    for piece in unsettled.nonzero()[0]:
        mine, theirs = np.arange(*pieces.said[:, piece]), np.arange(*pieces.heard[:, piece])
        if lengths(band[:, mine]).mean() > _WIDEST_BAND:
            partner[mine] = np.append(theirs, -1)[align_in_order(streams.said[mine], streams.heard[theirs])]
            unsettled[piece] = False
    unsettled[pieces.said[1].searchsorted(_beyond_collar(streams, partner), "right")] = True
    if unsettled.any():
        _, mine = expand(*pieces.said[:, unsettled])
        partner[mine] = align_in_band(
            streams.said[mine], streams.reach[:, mine], streams.heard, streams.middle, band[:, mine]
        )
    return partner


def _beyond_collar(streams: _Streams, partner: Ints) -> Ints:
    """The words whose partners are out of their reach."""
    moment, (first, too_late) = streams.middle[partner], streams.reach
    return np.flatnonzero((partner >= 0) & ((moment < first) | (moment >= too_late)))


def _band(streams: _Streams) -> Ints:
    """For each word, a span that holds its candidates. Its start never moves back."""
    low = np.maximum.accumulate(streams.middle).searchsorted(streams.reach[0])
    high = np.minimum.accumulate(streams.middle[::-1])[::-1].searchsorted(streams.reach[1])
    return np.array((np.minimum.accumulate(low[::-1])[::-1], high))


def _pieces(band: Ints) -> _Pieces:
    """A piece ends where the bands so far have nothing in common with the next."""
    reached = np.maximum.accumulate(band[1])
    edge = np.ones(band.shape[1] + 1, bool)
    edge[1:-1] = band[0, 1:] >= reached[:-1]
    bounds = edge.nonzero()[0]
    first, stop = bounds[:-1], bounds[1:]
    low, high = band[0][first], reached[stop - 1]
    return _Pieces(np.array((first, stop)), np.array((low, high))).only(high > low)


def _without_collar(streams: _Streams, pieces: _Pieces) -> Ints:
    """Partners within each piece, however far apart.

    Write each word as itself and then a symbol for any word: "a b" is `a*b*`. A match then has two symbols
    in common and a substitution one, so the longest common subsequence is a best alignment, and pairs the
    words whose `*` it pairs. rapidfuzz walks back by insertions first and then deletions, as meeteval does.
    """
    from rapidfuzz.distance import LCSseq

    said, heard, end = _two_symbols(streams.said), _two_symbols(streams.heard), chr(_END)
    runs: list[int] = []
    for first, stop, low, high in zip(*(2 * pieces.said).tolist(), *(2 * pieces.heard).tolist(), strict=True):
        # Texts that ended alike would have their endings paired before that rule is asked.
        for run in LCSseq.editops(heard[low:high], said[first:stop] + end).as_matching_blocks()[:-1]:
            start = first + run.b
            runs += start, start + run.size, low + run.a
    starts, stops, others = np.fromiter(runs, np.int64).reshape(-1, 3).T // 2
    which, mine = expand(starts, stops)
    partner = np.full(len(streams.said), -1)
    partner[mine] = mine + (others - starts)[which]
    return partner


def _two_symbols(tokens: Ints) -> str:
    symbols = np.full(2 * len(tokens), _ANY, np.uint32)
    symbols[::2] = tokens + (_ANY + 1)
    return as_string(symbols)
