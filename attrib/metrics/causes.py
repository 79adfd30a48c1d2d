"""Where the word errors come from. Each error of tcpWER, or of cpWER without times, has one cause."""

import numpy as np

from attrib.arrays import Array, Mask, table
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.time.scope import OVERLAP
from attrib.matching.words.join import CORRECT, DUPLICATED, WRONG_SPEAKER, amid_matches, equal_to_partner
from attrib.metrics.counts import Counts
from attrib.metrics.measure import Field, Measure, Needs
from attrib.metrics.passages import find_passages
from attrib.sides import Sides

# An error that fits several causes has the first.
CAUSES = ("loops", "wrong_speaker", "mistimed", "duplicated", "misheard", "missed", "added")
_LOOPS, _WRONG_SPEAKER, _MISTIMED, _DUPLICATED, _MISHEARD, _MISSED, _ADDED = range(len(CAUSES))


class Cause(Counts, frozen=True):
    errors: int
    in_overlap: int


def causes(joins: Joins) -> dict[str, dict[str, Cause]]:
    timed = joins.has_word_times
    partner = joins.speaker_alignment.partner
    said, heard = _own_causes(joins)
    paired = partner >= 0
    said[paired] = np.minimum(np.minimum(said[paired], heard[partner[paired]]), _MISHEARD)
    wrong = Sides(~equal_to_partner(*joins.words, partner), inverse(partner, len(heard)) < 0)
    counts = np.zeros((len(CAUSES), 2), np.int64)
    for side, (cause, mask) in enumerate(zip((said, heard), wrong, strict=True)):
        in_overlap = joins.word_regions[side] == OVERLAP if timed else np.zeros(len(mask), bool)
        counts += table(cause[mask], in_overlap[mask].astype(np.int64), counts.shape)
    found = {name: Cause(sum(row), row[1]) for name, row in zip(CAUSES, counts.tolist(), strict=True)}
    return {"tcpwer" if timed else "cpwer": found}


def _own_causes(joins: Joins) -> Sides[Array]:
    """What each word would be blamed on, if it were an error with no partner."""
    join = joins.word_join
    said, heard = np.full(len(join.partner), _MISSED), np.full(len(join.hypothesis_class), _ADDED)
    heard[join.hypothesis_class == DUPLICATED] = _DUPLICATED
    if joins.has_word_times:
        untimed = joins.stream_alignment.partner
        right: Mask = amid_matches(*joins.words, untimed) & (join.reference_class != CORRECT)
        estimated = (join.reference_class == CORRECT) & (join.partner != joins.timed_alignment.partner)
        said[right | estimated] = heard[untimed[right]] = heard[join.partner[estimated]] = _MISTIMED
    said[join.reference_class == WRONG_SPEAKER] = _WRONG_SPEAKER
    heard[join.hypothesis_class == WRONG_SPEAKER] = _WRONG_SPEAKER
    for passage in find_passages(joins):
        if passage.kind == "loop":
            heard[passage.words] = _LOOPS
    return Sides(said, heard)


WORD_CAUSES = Measure("causes", Needs.WORDS, {"causes": Field(causes)})
