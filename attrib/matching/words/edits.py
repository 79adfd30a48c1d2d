"""The edit distance of two texts, and which of their words pair, by rapidfuzz."""

from typing import TYPE_CHECKING, Any

import numpy as np

from attrib import limits
from attrib.arrays import Array, Ints
from attrib.errors import TooLargeError

if TYPE_CHECKING:
    from rapidfuzz.distance import Editops

# Long texts that mostly agree are quickest in a narrow band, which rapidfuzz widens as it must.
_LONG_TEXT, _FIRST_BAND = 4000, 500


def as_string(tokens: Array) -> str:
    """A character per word, which is the form that rapidfuzz is fastest on."""
    return str(tokens.astype("<u4").data, "utf-32-le", "surrogatepass")


def align_in_order(reference: Ints, hypothesis: Ints) -> Ints:
    """Partners for two sequences of tokens."""
    mine, theirs = paired(best_edits(as_string(reference), as_string(hypothesis)))
    partner = np.full(len(reference), -1)
    partner[mine] = theirs
    return partner


def best_edits(said: str, heard: str) -> "Editops":
    from rapidfuzz.distance import Levenshtein

    expected = edit_distance(said, heard) if _may_pass_limit(said, heard) else _first_band(said)
    return Levenshtein.editops(said, heard, score_hint=expected)


def paired(edits: "Editops") -> tuple[Ints, Ints]:
    """The positions on each side that are neither deleted nor inserted. They pair off in order."""
    mine, theirs = bytearray([True]) * edits.src_len, bytearray([True]) * edits.dest_len
    # rapidfuzz's stubs give these five fields, and they have three.
    steps: list[Any] = edits.as_list()
    for kind, at, other in steps:
        if kind == "delete":
            mine[at] = False
        elif kind == "insert":
            theirs[other] = False
    return np.frombuffer(mine, bool).nonzero()[0], np.frombuffer(theirs, bool).nonzero()[0]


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
