"""The alignment whoever spoke.

People who talk at once have no one order: a file of turns gives each turn whole, and a file of words
interleaves them. There the hypothesis's words take the order of their partners. Elsewhere they stay put.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, Mask, running_total
from attrib.matching.assignment import inverse
from attrib.matching.words.alignment import Alignment
from attrib.matching.words.edits import align_in_order
from attrib.matching.words.join import (
    amid_matches,
    equal_nearby,
    equal_to_partner,
    first_come,
    gain_of,
    gaps,
    marked,
)
from attrib.sides import Sides
from attrib.spans import SECOND, union_by
from attrib.text.words import Words

# How far apart the rows of two partners may lie, and how far a word's estimated time may be out.
_WIDEST_GAP = 2 * SECOND
_WORST_ESTIMATE = 60 * SECOND
# A turn is taken to go on across a pause this long.
_PAUSE_IN_TURN = SECOND


class Ordered(NamedTuple):
    # The hypothesis's words in the order in which they were aligned.
    order: Ints
    partner: Ints


def align_whoever(words: Sides[Words], by_speaker: Callable[[], Alignment]) -> Ordered:
    """`by_speaker` gives cpWER's alignment, which is needed only if someone overlaps."""
    said, heard = words
    as_written = Ordered(np.arange(len(heard)), align_in_order(said.token, heard.token))
    overlapped = Sides(_overlapped(said, heard), _overlapped(heard, said))
    if not (len(said) and len(heard) and any(side.any() for side in overlapped)):
        return as_written
    place = inverse(_partners(words, by_speaker(), as_written.partner), len(heard))
    moves = (place >= 0) & (overlapped.hypothesis | overlapped.reference[place])
    order = _order(words, place, moves)
    partner = np.append(order, -1)[align_in_order(said.token, heard.token[order])]
    # Partners are a guess, and a poor one under poor labels; it must not cost a system anything.
    return max(Ordered(order, partner), as_written, key=lambda each: gain_of(*words, each.partner))


def _overlapped(side: Words, other: Words) -> Mask:
    """The words whose row shares time with another."""
    if side.text.times is None or not len(side):
        return np.zeros(len(side), bool)
    spans = side.text.times.take(np.bincount(side.row).nonzero()[0], axis=1)
    if not other.timed:
        # The other side cannot show that a word fell in a pause of someone's turn, so this one must.
        spans, _ = union_by(side.row_times, side.speaker, _PAUSE_IN_TURN)
    starts, ends = np.sort(_lasting(spans))
    start, end = _lasting(side.row_times)
    shared: Mask = starts.searchsorted(end) - ends.searchsorted(start, "right") > 1
    return shared


def _lasting(spans: Ints) -> Ints:
    return np.array((spans[0], np.maximum(spans[1], spans[0] + 1)))


def _clock(side: Words, other: Words, partner: Ints) -> tuple[Ints, Ints]:
    """The span of each word's row, and its midpoint. A side without times borrows its partners'."""
    if side.timed:
        return side.row_times, side.middle
    nearest = np.maximum.accumulate(np.maximum(partner, 0))
    return other.row_times[:, nearest], other.middle[nearest]


def _partners(words: Sides[Words], by_speaker: Alignment, as_written: Ints) -> Ints:
    """Equal words of a person and their label, then equal words of anyone nearby, then substitutions."""
    said, heard = words
    my_rows, my_middle = _clock(said, heard, as_written)
    their_rows, their_middle = _clock(heard, said, inverse(as_written, len(heard)))
    own = by_speaker.partner
    equal, gap = equal_to_partner(said, heard, own), gaps(my_rows, their_rows.take(own, axis=1))
    partner = np.where(amid_matches(said, heard, own), own, -1)

    left, spare = (partner < 0).nonzero()[0], (~marked(partner, len(heard))[:-1]).nonzero()[0]
    mine, theirs, apart = equal_nearby(
        (said.token, my_middle), left, (heard.token, their_middle), spare, _WORST_ESTIMATE
    )
    between = gaps(my_rows.take(mine, axis=1), their_rows.take(theirs, axis=1))
    # A person's own words in the wrong order are errors, in overlap too.
    matched = marked(own[equal], len(heard))
    misplaced = (by_speaker.mapping[said.speaker[mine]] == heard.speaker[theirs]) & ~(
        equal[mine] | matched[theirs]
    )
    ranked = np.lexsort((apart, own[mine] != theirs, between))
    ranked = ranked[((between <= _WIDEST_GAP) & ~misplaced)[ranked]]
    pairs = _most_pairs(mine[ranked], theirs[ranked], words.map(len))
    partner[list(pairs.values())] = list(pairs)

    unused = ~marked(partner, len(heard))[own]
    return np.where((partner < 0) & unused & (gap == 0), own, partner)


def _most_pairs(mine: Ints, theirs: Ints, sizes: Sides[int]) -> dict[int, int]:
    """Each hypothesis word's partner, by merit. A word gives its own up to one that has no other choice."""
    said, heard = first_come(mine, theirs)
    owner = dict(zip(heard, said, strict=True))
    free, lonely = ~marked(heard, sizes.hypothesis)[theirs], ~marked(said, sizes.reference)[mine]
    second_choice = dict(zip(*first_come(mine[free], theirs[free]), strict=True))
    served = set()
    for word, wanted in zip(mine[lonely].tolist(), theirs[lonely].tolist(), strict=True):
        if word not in served and (rival := owner[wanted]) in second_choice:
            owner[second_choice.pop(rival)], owner[wanted] = rival, word
            served.add(word)
    return owner


def _order(words: Sides[Words], place: Ints, moves: Mask) -> Ints:
    """The words that move go to their places, with their neighbours that have none. The rest keep order."""
    said, heard = words
    leader = _leaders(heard, place >= 0)
    follows = moves[leader]
    stay = (~follows).nonzero()[0]
    vacant = (inverse(np.where(moves, place, -1), len(said)) < 0).nonzero()[0]
    found = inverse(align_in_order(said.token[vacant], heard.token[stay]), len(stay))
    key = place[leader]
    key[stay] = np.maximum.accumulate(np.append(vacant, -1)[found])
    return np.lexsort((~follows, key))


def _leaders(heard: Words, placed: Mask) -> Ints:
    """For each word, the last placed word of its turn so far, or else the next, or else itself."""
    order, at = heard.streams, np.arange(len(heard))
    turn = running_total(heard.breaks(order, _PAUSE_IN_TURN))
    before = np.maximum.accumulate(np.where(placed[order], at, 0))
    after = np.minimum.accumulate(np.where(placed[order], at, at[-1])[::-1])[::-1]
    leader = np.arange(len(heard))
    for donor in (after, before):
        usable = placed[order[donor]] & (turn[donor] == turn)
        leader[order[usable]] = order[donor[usable]]
    return leader
