"""Who speaks under each label: the evidence for naming, from time or else from aligned words."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Groups, Ints, expand, number_keys
from attrib.matching.anchors import excerpt_partners
from attrib.matching.joins import Joins, once
from attrib.matching.time.batch import Batch
from attrib.matching.time.join import TimeJoin, weigh
from attrib.spans import SECOND, TICK_PARTS, lengths
from attrib.transcript import Turns

# Speech within one block is not independent evidence.
BLOCK = 10 * SECOND
SECONDS_PER_WORD = 0.4
# A label that speaks while the reference is silent is more often noise than a stranger.
_STRANGER_DISCOUNT = 4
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
    # None if the hypothesis has no times.
    start: Ints | None


class Voices(NamedTuple):
    """Amounts are seconds; from words, each word stands for SECONDS_PER_WORD."""

    timed: bool
    # Of the labels.
    recordings: Groups
    pairs: Pairs
    pieces: Pieces
    # Per label: while some person speaks; inside what the reference covers; and in all.
    evidence: Floats
    covered: Floats
    whole: Floats
    # Per person.
    spoken: Floats


@once
def hear_voices(batch: Batch) -> Voices:
    """A recording without times is never in a batch with others."""
    return _from_time(batch) if batch.members[0].has_times else _from_words(batch.members[0])


def _from_time(batch: Batch) -> Voices:
    time, durations = batch.time, batch.durations["annotated"]
    amount = weigh(time.shared_slices, durations)
    met = amount.nonzero()[0]
    slices = time.shared_slices.take(met, axis=1)
    pair, example = number_keys(time.pair[met], len(time.label))
    first = np.full(len(example), len(time.cuts))
    np.minimum.at(first, pair, slices[0])
    kept = time.pair[met[example]]
    pairs = Pairs(time.label[kept], time.person[kept], time.shared(durations)[kept] / SECOND, first)

    def own(turns: Turns, weights: Ints, size: int) -> Floats:
        return np.bincount(turns.speaker, weigh(turns.times, weights), size) / SECOND

    people, labels = batch.shape
    return Voices(
        timed=True,
        recordings=batch.labels,
        pairs=pairs,
        pieces=_pieces(time, durations, pairs, pair, slices),
        evidence=own(time.hypothesis, durations * (time.reference_count > 0), labels),
        covered=own(time.hypothesis, durations, labels),
        whole=own(time.hypothesis, batch.durations["all"], labels),
        spoken=own(time.reference, durations, people),
    )


def _pieces(time: TimeJoin, durations: Ints, pairs: Pairs, pair: Ints, slices: Ints) -> Pieces:
    people, turns, cuts = time.reference_count, time.hypothesis, len(time.cuts)
    fair = TICK_PARTS // np.maximum(people, 1) * (durations > 0)
    # A tick's worth to a person's clear main label, to their other labels, and to a stranger.
    # Where labels outnumber people one of them may be a stranger, so only the main label gains.
    worth = np.zeros((3, cuts), np.int64)
    worth[:, :-1] = fair, fair * (time.hypothesis_count <= people), fair * (people == 0) // _STRANGER_DISCOUNT
    so_far = np.zeros_like(worth)
    (worth[:, :-1] * durations).cumsum(axis=1, out=so_far[:, 1:])

    is_minor = pairs.amount <= _MAIN_SHARE * np.bincount(pairs.person, pairs.amount)[pairs.person]
    row = cuts * np.concatenate((is_minor[pair], np.full(len(turns.speaker), 2)))
    label = np.concatenate((pairs.label[pair], turns.speaker))
    pair = np.concatenate((pair, np.full(len(turns.speaker), -1)))
    slices = np.concatenate((slices, turns.times), axis=1)
    totals = so_far.take(row + slices)
    useful = lengths(totals).nonzero()[0]

    spans = time.cuts[slices.take(useful, axis=1)]
    span, block = expand(spans[0] // BLOCK, (spans[1] - 1) // BLOCK + 1)
    source = useful[span]
    reached = totals.take(source, axis=1)
    # A piece that opens a block closes the one before.
    opening = (span[1:] == span[:-1]).nonzero()[0] + 1
    edge = block[opening] * BLOCK
    inside = time.cuts.searchsorted(edge, "right") - 1
    cell = row[source[opening]] + inside
    reached[0, opening] = reached[1, opening - 1] = so_far.take(cell) + worth.take(cell) * (
        edge - time.cuts[inside]
    )
    start = np.maximum(spans[0][span], block * BLOCK)
    return Pieces(label[source], pair[source], block, start, lengths(reached) / (TICK_PARTS * SECOND), start)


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
    person = said.speaker[mine]
    pair, first = number_keys(label * people + person, labels * people)
    pairs = Pairs(label[first], person[first], _seconds_by(pair, len(first)), mine[first])
    block = (mine * (SECONDS_PER_WORD * SECOND / BLOCK)).astype(np.int64)
    start = heard.times[0][theirs] if heard.timed else None

    return Voices(
        timed=False,
        recordings=joins.labels,
        pairs=pairs,
        pieces=Pieces(label, pair, block, mine, amount, start),
        evidence=_seconds_by(label, labels),
        covered=_seconds_by(label, labels),
        whole=_seconds_by(heard.speaker, labels),
        spoken=_seconds_by(said.speaker, people),
    )


def _seconds_by(group: Ints, groups: int) -> Floats:
    return (np.bincount(group, minlength=groups).astype(np.float64) * SECONDS_PER_WORD).round(6)
