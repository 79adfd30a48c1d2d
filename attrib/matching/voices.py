"""Who speaks under each label: the evidence for naming, from time or else from aligned words."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints, expand
from attrib.matching.anchors import excerpt_partners
from attrib.matching.joins import Joins, once
from attrib.matching.time.join import TimeJoin, weigh
from attrib.spans import SECOND, lengths
from attrib.transcript import Turns

# Speech within one block is not independent evidence.
BLOCK = 10 * SECOND
SECONDS_PER_WORD = 0.4
# A label that speaks while the reference is silent is more often noise than a stranger.
_STRANGER = 0.25
# A label with this much of a person's speech is clearly their main one.
_MAIN_SHARE = 2 / 3


class Pairs(NamedTuple):
    """Each label and person that meet, in that order. There is no table, so memory follows the turns."""

    label: Ints
    person: Ints
    amount: Floats
    # Where they first meet, as a slice or a word.
    first: Ints


class Pieces(NamedTuple):
    """Evidence, each piece inside one block. Pair -1 is the label and someone whom the reference lacks."""

    label: Ints
    pair: Ints
    block: Ints
    # Puts pieces in order, with or without times.
    place: Ints
    amount: Floats
    start: Floats


class Voices(NamedTuple):
    """Amounts are seconds; from words, each word stands for SECONDS_PER_WORD."""

    timed: bool
    pairs: Pairs
    pieces: Pieces
    # Per label: while some person speaks; inside what the reference covers; and in all.
    evidence: Floats
    covered: Floats
    whole: Floats
    # Per person.
    spoken: Floats


@once
def hear_voices(joins: Joins) -> Voices:
    return _from_time(joins) if joins.has_times else _from_words(joins)


def _pairs(label: Ints, person: Ints, amount: Floats, place: Ints, people: int) -> tuple[Pairs, Ints]:
    """Meetings summed by label and person, and the pair of each meeting."""
    cell = label * people + person
    order = np.lexsort((place, cell))
    ordered = cell[order]
    opens = np.ones(len(cell), bool)
    opens[1:] = ordered[1:] != ordered[:-1]
    first = order[opens]
    pair = cell[first].searchsorted(cell)
    summed = np.bincount(pair, amount).astype(np.float64).round(6)
    return Pairs(label[first], person[first], summed, place[first]), pair


def _from_time(joins: Joins) -> Voices:
    time, durations = joins.time, joins.durations["annotated"]
    amount = weigh(time.shared_slices, durations) / SECOND
    met = amount.nonzero()[0]
    slices = time.shared_slices[:, met]
    pairs, pair = _pairs(time.label[met], time.person[met], amount[met], slices[0], joins.shape[0])

    def own(turns: Turns, weights: Ints, size: int) -> Floats:
        return np.bincount(turns.speaker, weigh(turns.times, weights), size) / SECOND

    people, labels = joins.shape
    return Voices(
        timed=True,
        pairs=pairs,
        pieces=_pieces(time, durations / SECOND, pairs, pair, slices),
        evidence=own(time.hypothesis, durations * (time.reference_count > 0), labels),
        covered=own(time.hypothesis, durations, labels),
        whole=own(time.hypothesis, joins.durations["all"], labels),
        spoken=own(time.reference, durations, people),
    )


def _pieces(time: TimeJoin, durations: Floats, pairs: Pairs, pair: Ints, slices: Ints) -> Pieces:
    people, turns = time.reference_count, time.hypothesis
    fair = durations / np.maximum(people, 1)
    # A slice's worth to a person's clear main label, to their other labels, and to a stranger.
    # Where labels outnumber people one of them may be a stranger, so only the main label gains.
    worth = np.zeros((3, len(time.cuts)))
    worth[:, 1:] = fair, fair * (time.hypothesis_count <= people), _STRANGER * fair * (people == 0)
    is_minor = pairs.amount <= _MAIN_SHARE * np.bincount(pairs.person, pairs.amount)[pairs.person]
    kind = np.concatenate((is_minor[pair], np.full(len(turns.speaker), 2)))
    label = np.concatenate((pairs.label[pair], turns.speaker))
    pair = np.concatenate((pair, np.full(len(turns.speaker), -1)))
    slices = np.concatenate((slices, turns.times), axis=1)
    totals = worth.cumsum(axis=1)
    useful = lengths(totals[kind, slices]).nonzero()[0]
    spans = time.cuts[slices[:, useful]]
    span, block = expand(spans[0] // BLOCK, (spans[1] - 1) // BLOCK + 1)
    edges = np.minimum(np.maximum(spans[:, span], block * BLOCK), (block + 1) * BLOCK)
    source = useful[span]
    # The three kinds lie end to end on one axis, so that one lookup serves them all.
    shift = np.arange(3) * (time.cuts[-1] - time.cuts[0] + 1)
    reached = np.interp(edges + shift[kind[source]], (time.cuts + shift[:, None]).ravel(), totals.ravel())
    return Pieces(label[source], pair[source], block, edges[0], reached[1] - reached[0], edges[0] / SECOND)


def _paired_words(joins: Joins) -> tuple[Ints, Ints]:
    said, heard = joins.words
    if 2 * len(said) < len(heard) and (found := excerpt_partners(said, heard)).max(initial=-1) >= 0:
        partner = found
    else:
        partner = joins.plain_alignment.partner
    mine = (partner >= 0).nonzero()[0]
    theirs = partner[mine]
    # A lone equal word is often chance, unless neither side has another.
    equal = said.token[mine] == heard.token[theirs]
    linked = equal[1:] & equal[:-1] & (mine[1:] - mine[:-1] == 1) & (theirs[1:] - theirs[:-1] == 1)
    alone = equal[:1] & (len(said) == len(heard) == 1)
    keep = np.append(linked, False)[: len(mine)] | np.append(alone, linked)
    return mine[keep], theirs[keep]


def _from_words(joins: Joins) -> Voices:
    said, heard = joins.words
    mine, theirs = _paired_words(joins)
    people, labels = joins.shape
    label, amount = heard.speaker[theirs], np.full(len(mine), SECONDS_PER_WORD)
    pairs, pair = _pairs(label, said.speaker[mine], amount, mine, people)
    block = (mine * (SECONDS_PER_WORD * SECOND / BLOCK)).astype(np.int64)
    start = heard.times[0][theirs] / SECOND if heard.timed else np.full(len(mine), np.nan)

    def own(speaker: Ints, size: int) -> Floats:
        return (np.bincount(speaker, minlength=size).astype(np.float64) * SECONDS_PER_WORD).round(6)

    return Voices(
        timed=False,
        pairs=pairs,
        pieces=Pieces(label, pair, block, mine, amount, start),
        evidence=own(label, labels),
        covered=own(label, labels),
        whole=own(heard.speaker, labels),
        spoken=own(said.speaker, people),
    )
