"""The tcpWER alignment: two words may pair only if they lie within the collar of each other.

Edit distance is n + m - gain, where a match gains 2 and a substitution 1. Write each word as two
symbols, the first matching any word within the collar and the second only an equal one: the gain is
then their longest common subsequence, which takes two bit-parallel steps for each reference word.
"""

from itertools import chain

import numpy as np

from attrib import limits
from attrib.arrays import Array, Ints, check_table, expand, running_total, table
from attrib.errors import TooLargeError
from attrib.matching.assignment import best_mapping_within
from attrib.matching.words.alignment import Alignment, speaking_orders
from attrib.spans import STRIDE, starting_inside, union_by
from attrib.text.words import Words

_CELLS_AT_ONCE = 1 << 19
# Bands this wide come of words that share their times, and there equal words share a mask.
_WIDE_BAND = 500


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
    said_at, heard_at = (
        running_total(np.bincount(side.speaker, minlength=size))
        for side, size in zip((reference, hypothesis), shape, strict=True)
    )
    found: list[tuple[Ints, Ints]] = []

    def align(people: Ints, labels: Ints) -> Array:
        gains = np.zeros(len(people))
        for batch in _batches(said_at[people + 1] - said_at[people], heard_at[labels + 1] - heard_at[labels]):
            # Pairs laid end to end in time cannot meet, so one pass aligns them all.
            said_pair, said = expand(said_at[people[batch]], said_at[people[batch] + 1])
            heard_pair, heard = expand(heard_at[labels[batch]], heard_at[labels[batch] + 1])
            said, heard = reference.streams[said], hypothesis.streams[heard]
            mine, theirs = _align(
                reference.token[said],
                reach.take(said, axis=1) + said_pair * STRIDE,
                hypothesis.token[heard],
                hypothesis.middle[heard] + heard_pair * STRIDE,
            )
            found.append((said[mine], heard[theirs]))
            equal = reference.token[said[mine]] == hypothesis.token[heard[theirs]]
            gains[batch] = np.bincount(said_pair[mine], 1 + equal, len(gains[batch]))
        return gains

    if mapping is None:
        mapping = best_mapping_within(
            _gain_bounds(reference, hypothesis, shape, reach),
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
    """Groups of pairs small enough to keep the arrays in cache and the time keys in range."""
    group = (said + heard + 1).cumsum() >> 16
    bounds = [0, *((group[1:] != group[:-1]).nonzero()[0] + 1).tolist(), len(group)]
    return [slice(bounds[at], bounds[at + 1]) for at in range(len(bounds) - 1)]


def _gain_bounds(reference: Words, hypothesis: Words, shape: tuple[int, int], reach: Ints) -> Array:
    """For each pair: the label's words that have any partner in reach, plus those with an equal one."""
    most = np.bincount(reference.speaker, minlength=shape[0])[:, None]
    check_table(shape)
    bounds = np.zeros(shape, np.int64)
    for said, heard in ((0, 0), (reference.token * STRIDE, hypothesis.token * STRIDE)):
        spans, person = _reach_by_person(reach + said, reference)
        span, word = starting_inside(spans, hypothesis.middle + heard)
        bounds += np.minimum(table(person[span], hypothesis.speaker[word], shape), most)
    return bounds


def _reach_by_person(keys: Ints, reference: Words) -> tuple[Ints, Ints]:
    """Each person's spans merged, so that no word is counted twice. Keys may exceed a stride."""
    edges = keys.ravel()
    order = edges.argsort()
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    ranks = rank.reshape(2, -1)
    ranks.sort(axis=0)
    merged, person = union_by(ranks, reference.speaker)
    return edges[order][merged], person


def _align(said: Ints, reach: Ints, heard: Ints, middle: Ints) -> tuple[Ints, Ints]:
    """The positions of paired words, with meeteval's rule for ties."""
    # A band of columns that only moves forward, even where a speaker's own segments overlap.
    low = np.maximum.accumulate(middle).searchsorted(reach[0])
    high = np.minimum.accumulate(middle[::-1])[::-1].searchsorted(reach[1])
    rows = (high > low).nonzero()[0]
    low = np.minimum.accumulate(low[rows][::-1])[::-1]
    width = high[rows] - low
    if width.sum() > limits.ALIGNMENT_CELLS:
        raise TooLargeError("too many words lie within the word collar of each other")
    if not len(rows):
        return rows, rows
    if width.mean() < _WIDE_BAND:
        masks = _masks(said[rows], reach.take(rows, axis=1), heard, middle, low, width)
    else:
        bands = np.vstack((said[rows], reach.take(rows, axis=1), low, width))
        bands, kind = np.unique(bands, axis=1, return_inverse=True)
        distinct = _masks(bands[0], bands[1:3], heard, middle, bands[3], bands[4])
        masks = [distinct[each] for each in kind.ravel().tolist()]
    columns = np.array(_walk(masks, 2 * low, 2 * len(heard)))[::-1]
    paired = columns >= 0
    return rows[paired], columns[paired] >> 1


def _masks(said: Ints, reach: Ints, heard: Ints, middle: Ints, low: Ints, width: Ints) -> list[int]:
    """Per row, two bits for each column of its band: may pair, and is equal too.

    For the word "b" against a band "a b c" of which "c" is out of reach, the columns are 01, 11 and 00.
    The first column is lowest, so the mask is 0b00_11_01.
    """
    from numpy.lib.stride_tricks import as_strided

    widest = -(-int(width.max()) // 4) * 4
    padding = np.zeros(widest, np.int64)
    # Row i of each is a window on the hypothesis that begins at word i.
    times, tokens = (
        as_strided(padded, (len(heard), widest), padded.strides * 2)
        for padded in (np.concatenate((middle, padding + 2**62)), np.hstack((heard, padding), dtype=np.int32))
    )
    said = said.astype(np.int32)
    pieces = []
    step = max(_CELLS_AT_ONCE // widest, 1)
    for start in range(0, len(said), step):
        rows = slice(start, start + step)
        columns = -(-int(width[rows].max()) // 4) * 4
        near: Array = times[low[rows], :columns]
        allowed = (near >= reach[0, rows, None]) & (near < reach[1, rows, None])
        # Each 16-bit cell is two flags; packing them backwards gives big-endian integers.
        cells = ((tokens[low[rows], :columns] == said[rows, None]) * np.uint16(256) + np.uint16(1)) * allowed
        packed = np.packbits(cells.astype("<u2", copy=False).view(np.uint8), axis=None, bitorder="little")
        pieces.append(packed[::-1].copy().view(f"V{columns // 4}")[::-1].tolist())
    return list(map(int.from_bytes, chain.from_iterable(pieces)))


def _walk(masks: list[int], offset: Ints, last_bit: int) -> list[int]:
    """Fill the table and walk back. Returns each row's partner as a bit position or -1, last row first."""
    widest = max(masks).bit_length() + 2
    firsts = int("01" * (widest // 2), 2)
    seconds = firsts << 1
    shifts = [0, *(offset[1:] - offset[:-1]).tolist()]
    # A zero bit marks a column where the gain rises. Negative integers supply the ones above the band.
    flat = -1
    before, after = [], []
    for shift, mask in zip(shifts, masks, strict=True):
        flat >>= shift
        before.append(flat)
        hits = flat & mask & firsts
        flat = (flat + hits) | (flat - hits)
        hits = flat & mask & seconds
        flat = (flat + hits) | (flat - hits)
        after.append(flat)
    partners = []
    bit = last_bit
    for start, mask, old, new in zip(
        offset[::-1].tolist(), reversed(masks), reversed(before), reversed(after), strict=True
    ):
        # Insertions come first: skip back to the last column where this row's gain rises.
        if bit > start and (rises := ~new & ((1 << (bit - start)) - 1)):
            column = (rises.bit_length() - 1) & -2
            bit = start + column
            # Then a deletion, if the row above gains as much here as pairing would.
            if _PAIRS[mask >> column & 3][old >> column & 3]:
                partners.append(bit)
                continue
            bit += 2
        partners.append(-1)
    return partners


# By the mask's two bits and the previous row's two bits: whether pairing beats a deletion.
_PAIRS = [[gain.bit_count() > 2 - flat.bit_count() for flat in range(4)] for gain in range(4)]
