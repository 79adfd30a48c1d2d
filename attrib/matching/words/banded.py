"""The alignment where the collar binds: a bit-parallel table, kept to the band of words within reach.

Of a word's two symbols, the first matches any word within the collar and the second only an equal one.
The longest common subsequence then takes two steps for each reference word.
"""

from itertools import chain

import numpy as np

from attrib import limits
from attrib.arrays import Array, Ints
from attrib.errors import TooLargeError

_CELLS_AT_ONCE = 1 << 19


def align_in_band(said: Ints, reach: Ints, heard: Ints, middle: Ints, band: Ints) -> Ints:
    """Partners, by meeteval's rule for ties. `band` spans each word's candidates, in order of start."""
    low, width = band[0], band[1] - band[0]
    if width.sum() > limits.ALIGNMENT_CELLS:
        raise TooLargeError("too many words lie within the word collar of each other")
    masks = _masks(said, reach, heard, middle, low, width)
    bits: Ints = np.array(_walk(masks, 2 * low, 2 * len(heard)))
    return bits[::-1] >> 1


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
