"""Pairs of words that are surely the same word, found with no regard to time."""

import numpy as np

from attrib.arrays import Ints, Mask, expand
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.words.join import equal_to_partner
from attrib.spans import SECOND
from attrib.text.words import Words

_SHORTEST_RUN = 3
_SURE_RUN = 8
_DOUBT = 5 * SECOND
_TELLING_PHRASE = 4
# Shares of a side's words, and of a segment's, that are enough to go by.
_WELL_PAIRED, _MOST_OF_SEGMENT = 0.6, 0.75


def trusted_partners(joins: Joins) -> Ints:
    """Per reference word, the hypothesis word that is it or -1, above the length of their run of matches.

    Speaker by speaker, overlapping talk does not interleave. Ignoring speakers recovers the words
    that went to the wrong label, and is asked only when the first way leaves many unpaired.
    """
    said, heard = joins.words
    found = _trusted(said, heard, joins.stream_alignment.partner, by_speaker=True)
    partner = found[0]
    if (partner >= 0).sum() < _WELL_PAIRED * min(len(said), len(heard)):
        plain = _trusted(said, heard, joins.plain_alignment.partner, by_speaker=False)
        free = (partner < 0) & (plain[0] >= 0)
        free[free] = inverse(partner, len(heard))[plain[0, free]] < 0
        found[:, free] = plain[:, free]
    return found


def excerpt_partners(said: Words, heard: Words) -> Ints:
    """Partners for the words of phrases that each side has exactly once.

    An alignment scatters a short excerpt over a long transcript, since any equal word is as good as another.
    """
    places = np.arange(_TELLING_PHRASE)

    def single(side: Words) -> tuple[Ints, Ints]:
        phrases = side.streams[np.arange(len(side) - _TELLING_PHRASE + 1)[:, None] + places]
        # The product may wrap round, which leaves it as good a key.
        keys = side.token[phrases].dot(np.int64(1_000_003) ** places)
        keys, first, count = np.unique(keys, return_index=True, return_counts=True)
        return keys[count == 1], phrases[first[count == 1]]

    (my_keys, mine), (their_keys, theirs) = single(said), single(heard)
    _, my_place, their_place = np.intersect1d(my_keys, their_keys, assume_unique=True, return_indices=True)
    partner = np.full(len(said), -1)
    partner[mine[my_place]] = theirs[their_place]
    return partner


def believable(errors: Ints, run: Ints) -> Mask:
    """A short phrase recurs by chance, so it must lie near the long runs on either side.

    Errors are in order of time.
    """
    sure = run >= _SURE_RUN
    if not sure.any():
        return ~sure
    known = errors[sure]
    passed = sure.cumsum()
    before, after = known.take(passed - 1, mode="clip"), known.take(passed, mode="clip")
    near: Mask = (errors >= np.minimum(before, after) - _DOUBT) & (
        errors <= np.maximum(before, after) + _DOUBT
    )
    return near


def _trusted(said: Words, heard: Words, partner: Ints, *, by_speaker: bool) -> Ints:
    """Keep the equal pairs whose neighbours match too."""
    said_order, heard_order = (side.streams if by_speaker else np.arange(len(side)) for side in (said, heard))
    mine = equal_to_partner(said, heard, partner)[said_order].nonzero()[0]
    theirs = inverse(heard_order, len(heard))[partner[said_order[mine]]]
    new_run = np.ones(len(mine), bool)
    new_run[1:] = (mine[1:] - mine[:-1] != 1) | (theirs[1:] - theirs[:-1] != 1)
    for speaker in (said.speaker[said_order[mine]], heard.speaker[heard_order[theirs]]):
        new_run[1:] |= by_speaker & (speaker[1:] != speaker[:-1])
    run = new_run.cumsum()
    length = np.bincount(run)[run]
    keep = length >= min(_SHORTEST_RUN, max(len(said), 2))
    opening = (~keep & heard.measured[0][heard_order[theirs]]).nonzero()[0]
    size = np.bincount(heard.row)[heard.row[heard_order[theirs[opening]]]]
    opening, size = opening[size >= _SHORTEST_RUN], size[size >= _SHORTEST_RUN]
    keep[opening] = _mostly_follow(
        said.token[said_order], mine[opening], heard.token[heard_order], theirs[opening], size
    )
    trusted, word = np.full((2, len(said)), -1), said_order[mine[keep]]
    trusted[0, word], trusted[1, word] = heard_order[theirs[keep]], length[keep]
    return trusted


def _mostly_follow(said: Ints, mine: Ints, heard: Ints, theirs: Ints, size: Ints) -> Mask:
    """Whether most of a segment's other words follow its first in the reference, in whatever order."""
    pair, word = expand(theirs + 1, theirs + size)
    keys = np.sort(said * (len(said) + 1) + np.arange(len(said)))
    low = heard[word] * (len(said) + 1) + mine[pair] + 1
    reach = np.minimum(size[pair], len(said) - mine[pair] - 1)
    found = keys.searchsorted(low + reach) > keys.searchsorted(low)
    enough: Mask = np.bincount(pair, found, len(mine)) >= _MOST_OF_SEGMENT * (size - 1)
    return enough
