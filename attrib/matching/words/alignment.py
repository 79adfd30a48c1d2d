"""Word alignments with no time limit: ignoring speakers (WER), or speaker by speaker (cpWER)."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from attrib import limits
from attrib.arrays import Array, Ints, expand
from attrib.errors import TooLargeError
from attrib.matching.assignment import Orders, best_mapping_within
from attrib.matching.words.bounds import words_in_common
from attrib.text.words import Words

if TYPE_CHECKING:
    from rapidfuzz.distance import Editops

# Long texts that mostly agree are quickest in a narrow band, which rapidfuzz widens as it must.
_LONG_TEXT, _FIRST_BAND = 4000, 500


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


def as_string(tokens: Array) -> str:
    """A character per word, which is the form that rapidfuzz is fastest on."""
    return str(tokens.astype("<u4").data, "utf-32-le", "surrogatepass")


def speaking_orders(reference: Words, hypothesis: Words, shape: tuple[int, int]) -> Orders:
    """What settles a tie between mappings, as in meeteval."""
    return lambda: (reference.first_heard(shape[0]), hypothesis.first_heard(shape[1]))


def align_in_order(reference: Ints, hypothesis: Ints) -> Ints:
    """Partners for two sequences of tokens."""
    mine, theirs = _paired([(_edits(as_string(reference), as_string(hypothesis)), 0, 0)])
    partner = np.full(len(reference), -1)
    partner[mine] = theirs
    return partner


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
            aligned[person, label] = _edits(said[person], heard[label])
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
    labels = found.mapping.tolist()
    mine, theirs = _paired(
        (edits, said_at[person], heard_at[labels[person]]) for person, edits in found.edits.items()
    )
    partner = np.full(len(reference), -1)
    partner[reference.streams[mine]] = hypothesis.streams[theirs]
    return Alignment(partner, found.mapping)


def _texts(side: Words, speakers: int) -> list[str]:
    text = as_string(side.token[side.streams])
    return [text[start:stop] for start, stop in pairwise(side.stream_bounds(speakers))]


def edit_distance(said: str, heard: str, expected: int | None = None) -> int:
    from rapidfuzz.distance import Levenshtein

    longer = max(len(said), len(heard))
    most = limits.EDIT_WORK // longer if _may_pass_limit(said, heard) else longer
    distance = Levenshtein.distance(said, heard, score_cutoff=most, score_hint=expected or _first_band(said))
    if distance > most:
        raise TooLargeError(
            f"a text of {longer:,} words or characters has more than {most:,} errors to align"
        )
    return distance


def _may_pass_limit(said: str, heard: str) -> bool:
    return len(said) * len(heard) > limits.EDIT_WORK


def _first_band(said: str) -> int | None:
    return _FIRST_BAND if len(said) > _LONG_TEXT else None


def _edits(said: str, heard: str) -> "Editops":
    from rapidfuzz.distance import Levenshtein

    expected = edit_distance(said, heard) if _may_pass_limit(said, heard) else _first_band(said)
    return Levenshtein.editops(said, heard, score_hint=expected)


def _paired(texts: "Iterable[tuple[Editops, int, int]]") -> tuple[Ints, Ints]:
    """The positions that pair on each side, given the edits of some texts and where each side's begins."""
    runs: list[int] = []
    for edits, first, other_first in texts:
        start = other_start = 0
        # rapidfuzz's stubs give these five fields, and they have three.
        steps: list[Any] = edits.as_list()
        for kind, at, other in steps:
            if kind != "replace":
                runs += first + start, first + at, other_first + other_start
                start, other_start = (at + 1, other) if kind == "delete" else (at, other + 1)
        runs += first + start, first + edits.src_len, other_first + other_start
    return along_runs(np.array(runs, np.int64))


def along_runs(runs: Ints) -> tuple[Ints, Ints]:
    """Every pair of positions in some runs. Each is a start, a stop, and the other side's start."""
    starts, stops, others = runs.reshape(-1, 3).T
    run, mine = expand(starts, stops)
    return mine, mine + (others - starts)[run]
