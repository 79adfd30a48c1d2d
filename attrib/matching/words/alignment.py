"""Word alignments with no time limit: ignoring speakers (WER), or speaker by speaker (cpWER)."""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from attrib.arrays import Array, Ints
from attrib.matching.assignment import Orders, best_mapping_within, inverse
from attrib.matching.words.bounds import words_in_common
from attrib.text.words import Words


class Alignment(NamedTuple):
    # Per reference word, the hypothesis word that matches or replaces it, or -1.
    partner: Ints
    # Per person, their label or -1.
    mapping: Ints


def as_string(tokens: Array) -> str:
    """A character per word, which is the form that rapidfuzz is fastest on."""
    return tokens.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _edits(reference: str, hypothesis: str, first: int, other_first: int) -> tuple[list[int], list[int], int]:
    """The deleted and inserted positions of a best alignment, counted from given firsts, and its distance."""
    from rapidfuzz.distance import Levenshtein

    # The hint starts with a narrow band, which pays on long texts that mostly agree.
    hint = len(reference) // 8 if len(reference) > 4000 else None
    # rapidfuzz's stubs give these five fields, and they have three.
    edits: list[Any] = Levenshtein.editops(reference, hypothesis, score_hint=hint).as_list()
    deleted, inserted = [], []
    for kind, source, target in edits:
        if kind == "replace":
            continue
        if kind == "delete":
            deleted.append(first + source)
        else:
            inserted.append(other_first + target)
    return deleted, inserted, len(edits)


def _without(words: Ints, positions: list[int]) -> Ints:
    gone = np.zeros(len(words), bool)
    gone.put(positions, True)
    return words[~gone]


def speaking_orders(reference: Words, hypothesis: Words, shape: tuple[int, int]) -> Orders:
    """What settles a tie between mappings, as in meeteval."""
    return lambda: (reference.first_heard(shape[0]), hypothesis.first_heard(shape[1]))


def align_in_order(reference: Ints, hypothesis: Ints) -> Ints:
    """Partners for two sequences of tokens."""
    deleted, inserted, _ = _edits(as_string(reference), as_string(hypothesis), 0, 0)
    partner = np.full(len(reference), -1)
    partner[_without(np.arange(len(reference)), deleted)] = _without(np.arange(len(hypothesis)), inserted)
    return partner


def align_streams(
    reference: Words, hypothesis: Words, shape: tuple[int, int], mapping: Ints | None = None
) -> Alignment:
    """The cpWER alignment, under the best mapping or a given one."""
    from rapidfuzz.distance import Levenshtein

    sides = (reference, hypothesis)
    sizes = [np.bincount(side.speaker, minlength=size) for side, size in zip(sides, shape, strict=True)]
    said, heard = (as_string(side.token[side.streams]) for side in sides)
    said_at, heard_at = ([0, *accumulate(each.tolist())] for each in sizes)
    aligned: dict[tuple[int, int], tuple[list[int], list[int], int]] = {}

    def texts(person: int, label: int) -> tuple[str, str]:
        return said[said_at[person] : said_at[person + 1]], heard[heard_at[label] : heard_at[label + 1]]

    def edits(person: int, label: int) -> tuple[list[int], list[int], int]:
        if (person, label) not in aligned:
            aligned[person, label] = _edits(*texts(person, label), said_at[person], heard_at[label])
        return aligned[person, label]

    def gains(people: Ints, labels: Ints) -> Array:
        pairs = zip(people.tolist(), labels.tolist(), strict=True)
        # The first pairs asked for are nearly always the last, so only they are aligned at once.
        if aligned:
            distances = [Levenshtein.distance(*texts(*pair)) for pair in pairs]
        else:
            distances = [edits(*pair)[2] for pair in pairs]
        gain: Array = sizes[0][people] + sizes[1][labels] - distances
        return gain

    if mapping is None:
        mapping = best_mapping_within(
            words_in_common(reference, hypothesis, shape) + np.minimum.outer(*sizes),
            gains,
            speaking_orders(reference, hypothesis, shape),
        )
    deleted: list[int] = []
    inserted: list[int] = []
    for person, label in enumerate(mapping.tolist()):
        lost, extra, _ = edits(person, label) if label >= 0 else (range(*said_at[person : person + 2]), [], 0)
        deleted += lost
        inserted += extra
    mine, theirs = _without(reference.streams, deleted), _without(hypothesis.streams, inserted)
    # What is left pairs off in order, once each label's words stand where its person's do.
    owner = inverse(mapping, shape[1]).astype(np.uint16)[hypothesis.speaker[theirs]]
    partner = np.full(len(reference), -1)
    partner[mine] = theirs[owner.argsort(kind="stable")[: len(mine)]]
    return Alignment(partner, mapping)
