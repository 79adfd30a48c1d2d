"""The cpWER alignment: each person's words against their label's, with no time limit."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from attrib.arrays import Array, Ints
from attrib.matching.assignment import Orders, best_mapping_within
from attrib.matching.words.bounds import words_in_common
from attrib.matching.words.edits import as_string, best_edits, edit_distance, paired
from attrib.text.words import Words

if TYPE_CHECKING:
    from rapidfuzz.distance import Editops


class Alignment(NamedTuple):
    # Per reference word, the hypothesis word that matches or replaces it, or -1.
    partner: Ints
    # Per person, their label or -1.
    mapping: Ints


class StreamEdits(NamedTuple):
    """cpWER's alignment as rapidfuzz gives it, which is enough to count by."""

    # Of each person who has a label.
    edits: "dict[int, Editops]"
    mapping: Ints

    def paired_and_equal(self) -> tuple[int, int]:
        """How many words have a partner, and how many an equal one."""
        gain = equal = 0
        for each in self.edits.values():
            gain += each.src_len + each.dest_len - len(each)
            equal += sum([run.size for run in each.as_matching_blocks()])
        return gain - equal, equal


def speaking_orders(reference: Words, hypothesis: Words, shape: tuple[int, int]) -> Orders:
    """What settles a tie between mappings, as in meeteval."""
    return lambda: (reference.first_heard(shape[0]), hypothesis.first_heard(shape[1]))


def align_streams(
    reference: Words, hypothesis: Words, shape: tuple[int, int], mapping: Ints | None = None
) -> Alignment:
    """The cpWER alignment, under the best mapping or a given one."""
    return pair_off(reference, hypothesis, shape, edit_streams(reference, hypothesis, shape, mapping))


def edit_streams(
    reference: Words, hypothesis: Words, shape: tuple[int, int], mapping: Ints | None = None
) -> StreamEdits:
    said, heard = _texts(reference, shape[0]), _texts(hypothesis, shape[1])
    aligned: dict[tuple[int, int], Editops] = {}

    def edits(person: int, label: int) -> "Editops":
        if (person, label) not in aligned:
            aligned[person, label] = best_edits(said[person], heard[label])
        return aligned[person, label]

    def gains(people: Ints, labels: Ints) -> Array:
        # The first pairs asked for are nearly always the last, so only they are aligned at once.
        first_round = not aligned
        found = []
        for person, label in zip(people.tolist(), labels.tolist(), strict=True):
            a, b = said[person], heard[label]
            distance = len(edits(person, label)) if first_round else edit_distance(a, b)
            found.append(len(a) + len(b) - distance)
        return np.array(found)

    if mapping is None:
        bounds = words_in_common(reference, hypothesis, shape)
        bounds += np.minimum.outer(*(np.fromiter(map(len, side), np.int64) for side in (said, heard)))
        mapping = best_mapping_within(bounds, gains, speaking_orders(reference, hypothesis, shape))
    pairs = enumerate(mapping.tolist())
    return StreamEdits({person: edits(person, label) for person, label in pairs if label >= 0}, mapping)


def pair_off(reference: Words, hypothesis: Words, shape: tuple[int, int], found: StreamEdits) -> Alignment:
    said_at, heard_at = reference.stream_bounds(shape[0]), hypothesis.stream_bounds(shape[1])
    partner = np.full(len(reference), -1)
    for person, edits in found.edits.items():
        mine, theirs = paired(edits)
        first, other_first = said_at[person], heard_at[found.mapping[person]]
        partner[reference.streams[first:][mine]] = hypothesis.streams[other_first:][theirs]
    return Alignment(partner, found.mapping)


def _texts(side: Words, speakers: int) -> list[str]:
    text = as_string(side.token[side.streams])
    return [text[start:stop] for start, stop in pairwise(side.stream_bounds(speakers))]
