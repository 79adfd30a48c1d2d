"""The path through a reference's alternatives that has the fewest word errors against a hypothesis."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from attrib.arrays import NO_INTS, Ints, running_total
from attrib.matching.words.edits import align_in_order

# The alternatives at one place in the reference, as numbered words. Plain words are a slot with one.
Slot = list[Ints]

# The search is exact within a piece, and costs the square of its length. A piece ends in a sure match once
# it has the usual number of words, and wherever it can once it has the most.
_USUAL_PIECE, _LONGEST_PIECE = 500, 4000
# A match is sure when this many words on each side of a place agree.
_SURE = 4


def best_path(slots: list[Slot], heard: Ints) -> list[int]:
    """Which alternative to take in each slot. Of equally good ones, the earliest, from the last slot back."""
    return [
        taken
        for (first, start), (last, end) in pairwise(_cuts(slots, heard))
        for taken in _exact(slots[first:last], heard[start:end])
    ]


def _cuts(slots: list[Slot], heard: Ints) -> Iterator[tuple[int, int]]:
    """Pairs of a slot and a hypothesis word at which the first alternatives' alignment can be cut."""
    yield 0, 0
    said = np.concatenate([NO_INTS, *(slot[0] for slot in slots)])
    if len(said) > _USUAL_PIECE and len(heard):
        partner = align_in_order(said, heard)
        plain = np.repeat([len(slot) == 1 for slot in slots], [len(slot[0]) for slot in slots])
        agreed = running_total(plain & (partner >= 0) & (heard[partner] == said))
        reached = np.maximum.accumulate(partner) + 1
        previous = 0
        for slot, at in enumerate(running_total(np.array([len(slot[0]) for slot in slots])).tolist()):
            if at - previous >= _USUAL_PIECE and at + _SURE < len(said):
                in_step = partner[at + _SURE - 1] - partner[at - _SURE] == 2 * _SURE - 1
                sure = in_step and agreed[at + _SURE] - agreed[at - _SURE] == 2 * _SURE
                if sure or at - previous >= _LONGEST_PIECE:
                    yield slot, int(reached[at - 1])
                    previous = at
    yield len(slots), len(heard)


def _exact(slots: list[Slot], heard: Ints) -> list[int]:
    """Forwards, the least errors up to each slot; backwards, the alternative that completes them best."""
    nothing_said: Ints = np.arange(len(heard) + 1)
    errors, before = nothing_said, {}
    for at, slot in enumerate(slots):
        if len(slot) > 1:
            before[at] = errors
        errors = np.min([_extend(errors, words, heard) for words in slot], axis=0)
    errors, taken = nothing_said, [0] * len(slots)
    for at in reversed(range(min(before, default=len(slots)), len(slots))):
        after = [_extend(errors, words[::-1], heard[::-1]) for words in slots[at]]
        if at in before:
            taken[at] = int(np.argmin([(before[at] + each[::-1]).min() for each in after]))
        errors = after[taken[at]]
    return taken


def _extend(errors: Ints, words: Ints, heard: Ints) -> Ints:
    """Levenshtein's row, of errors against each prefix of the hypothesis, after some more words."""
    insertions: Ints = np.arange(len(errors))
    for word in words.tolist():
        row = errors + 1
        np.minimum(row[1:], errors[:-1] + (heard != word), out=row[1:])
        errors = np.minimum.accumulate(row - insertions) + insertions
    return errors
