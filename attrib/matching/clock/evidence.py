"""How well the edges of turns support a clock.

Its evidence is the log odds that the edges of each person and their labels would lie as close as they do on
it, against chance.
"""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Floats, Groups, Ints, heaviest, nearest
from attrib.matching.clock.fit import Clock
from attrib.matching.clock.votes import Edges, make_edges
from attrib.matching.time.batch import Batch
from attrib.spans import SECOND, STRIDE, holds, lengths
from attrib.transcript import Turns

# Seconds: how far an edge typically lies from its partner, how far round it chance is measured, and how far
# apart two edges may be on a fitted clock and still be paired.
SCATTER, _NEARBY, PAIRED = 0.15, 15, 0.75
# How often the least telling edge has a partner on the right clock, and how much more often the most.
_FOUND, _MORE_FOUND = 0.15, 0.4
# In log odds: the price of a free rate and of each jump.
_RATE_PRICE, JUMP_PRICE = 4.0, 9.0
# A slope this slight is the noise of a fit, and costs nothing.
_FREE_DRIFT = 1 / 3600
# Any system has bad passages, so this share of a clock's evidence is taken off the doubt about it.
_EXCUSED = 0.03
# The price of a stretch without evidence of its own, which nothing repays.
_UNSUPPORTED = 1e9
# More paired edges than this make a fit slower and no better, so they are thinned evenly.
_MOST_FITTED = 10_000
_START_AND_END = np.array([[0], [STRIDE]])


class Pairing(NamedTuple):
    """Per reference edge, in order of time."""

    times: Ints
    keys: Ints
    # Its partner's own time, and how many seconds away that is on this clock.
    partner: Ints
    apart: Floats
    support: Floats


class Judged(NamedTuple):
    clock: Clock
    heard: Edges
    # Per hypothesis turn, the person whom its label is taken for.
    owner: Ints
    pairing: Pairing
    # Running totals of the evidence.
    so_far: Floats
    evidence: float
    # The evidence against the clock in its worst stretch.
    doubt: float
    # The evidence of each stretch between jumps.
    pieces: list[float]

    @property
    def merit(self) -> float:
        """A stretch must be supported in itself, and not merely be less bad after a jump."""
        merit = self.evidence - _RATE_PRICE * (abs(self.clock.slope or 0) > _FREE_DRIFT)
        for (_, size), sides in zip(self.clock.jumps, pairwise(self.pieces), strict=True):
            merit -= JUMP_PRICE if min(sides) >= JUMP_PRICE and abs(size) > PAIRED else _UNSUPPORTED
        return merit

    @property
    def best_stretch(self) -> float:
        """The evidence of the part of the recording that supports it most."""
        return float((self.so_far - np.minimum.accumulate(np.minimum(self.so_far, 0))).max())

    def errors(self, reach: float = PAIRED) -> tuple[Floats, Floats]:
        """The times of the paired edges, and their errors."""
        paired = (self.pairing.apart <= reach).nonzero()[0]
        paired = paired[:: 1 + len(paired) // _MOST_FITTED]
        times = self.pairing.times[paired]
        return times / SECOND, (self.pairing.partner[paired] - times) / SECOND


def _judged(clock: Clock, heard: Edges, owner: Ints, pairing: Pairing) -> Judged:
    so_far = pairing.support.cumsum()
    # One jump would explain a bad opening or ending. A bad middle takes two.
    fall, evidence = np.maximum.accumulate(so_far) - so_far, float(so_far[-1])
    doubt = float(max(-so_far[so_far.argmin()], fall[-1], fall[fall.argmax()] - JUMP_PRICE))
    pieces = [evidence]
    if clock.jumps:
        last = pairing.times.searchsorted([at * SECOND for at, _ in clock.jumps]) - 1
        pieces = [
            after - before for before, after in pairwise([0, *so_far.take(last, mode="clip"), evidence])
        ]
    return Judged(clock, heard, owner, pairing, so_far, evidence, doubt - _EXCUSED * max(evidence, 0), pieces)


class Reference:
    """The reference's edges, laid out for judging one clock after another."""

    def __init__(self, edges: Edges, borders: Ints = NO_INTS) -> None:
        """In a batch, `borders` are the moments between recordings."""
        self.edges, self.borders = edges, borders

    @cached_property
    def order(self) -> Ints:
        return self.edges.times.ravel().argsort(kind="stable")

    @cached_property
    def times(self) -> Ints:
        return self.edges.times.ravel()[self.order]

    @cached_property
    def found(self) -> Floats:
        return _FOUND + _MORE_FOUND * self.edges.weight.ravel()[self.order]

    @cached_property
    def forced(self) -> Floats:
        """Labels are matched by overlap, which alone brings edges near if a person says little."""
        talk = np.bincount(self.edges.speaker, lengths(self.edges.times))[self.edges.speaker] / SECOND
        return (2 * _NEARBY / (talk + SCATTER)).take(self.order, mode="wrap")

    @cached_property
    def speech(self) -> "_Speech":
        return _Speech(self.edges.times, self.edges.speaker, self.borders)

    def owners(self, heard: Edges, moved: Ints) -> tuple[Ints, Ints]:
        """Per turn of each side, a person to stand for it.

        Each label goes to its main person, and a person left without one goes with their main label,
        so that neither splitting nor merging people loses their edges.
        """
        times, speaker, _ = self.edges
        person = self.speech.main_partners(moved, heard.speaker)
        owner = person[heard.speaker]
        alone = (np.bincount(owner, minlength=speaker[-1] + 1)[speaker] == 0).nonzero()[0]
        if len(alone):
            label = _Speech(moved, heard.speaker, self.borders).main_partners(times[:, alone], speaker[alone])
            speaker = speaker.copy()
            speaker[alone] = person[label[speaker[alone]]]
        return speaker, owner

    def pair(self, heard: Edges, moved: Ints) -> tuple[Ints, Pairing]:
        person, owner = self.owners(heard, moved)
        # Person by person, in which order each search starts near the last.
        mine, keys = keys_of(self.edges.times, person), keys_of(moved, owner)
        order = keys.argsort(kind="stable")
        keys = keys[order]
        match = nearest(keys, mine)
        apart = abs(keys[match] - mine) / SECOND
        # An edge is the partner of the closest that chose it, and of no other.
        closest = np.full(len(keys), np.inf)
        np.minimum.at(closest, match, apart)
        apart[apart > closest[match]] = np.inf
        apart, nearby = apart[self.order], count_nearby(keys, mine)[self.order]
        partner = heard.times.ravel()[order[match[self.order]]]
        return owner, Pairing(self.times, mine[self.order], partner, apart, self.support(apart, nearby))

    def support(self, apart: Floats, nearby: Ints, edges: Ints | slice = slice(None)) -> Floats:
        """Some edges' evidence. One has none where its labels are silent, as they may be on any clock."""
        closeness = np.exp(np.minimum(apart, _NEARBY) / -SCATTER)
        odds = closeness * (_NEARBY / SCATTER) / (nearby + self.forced[edges])
        support: Floats = np.log1p(self.found[edges] * (odds - 1)) * (nearby > 0)
        return support

    def judge(self, heard: Edges, clock: Clock, moved: Ints | None = None) -> Judged:
        moved = clock.corrected(heard.times) if moved is None else moved
        return _judged(clock, heard, *self.pair(heard, moved))


class _Speech:
    """One side's turns in order of start, for asking who speaks at a moment."""

    def __init__(self, times: Ints, speaker: Ints, borders: Ints) -> None:
        order = times[0].argsort(kind="stable")
        self.starts, self.borders = times[0][order], borders
        # Of the turns begun by some moment, the one that lasts longest holds it if any does.
        reach = np.maximum.accumulate(times[1][order])
        self.holder = speaker[order[reach.searchsorted(reach)]]

    def main_partners(self, times: Ints, speaker: Ints) -> Ints:
        """For each speaker of the other side, who is mostly speaking amid their turns."""
        middles = (times[0] + times[1]) // 2
        first = self.starts.searchsorted(self.borders) if len(self.borders) else NO_INTS
        earliest = np.append(0, first)[self.borders.searchsorted(middles)] if len(first) else 0
        begun = np.maximum(self.starts.searchsorted(middles, "right") - 1, earliest)
        return heaviest(speaker, self.holder[begun], lengths(times), speaker[-1] + 1)


def keys_of(times: Ints, speaker: Ints) -> Ints:
    """Each speaker's starts, and their ends, on a stretch of the axis of their own."""
    keys: Ints = (times + speaker * (2 * STRIDE) + _START_AND_END).ravel()
    return keys


def count_nearby(keys: Ints, mine: Ints) -> Ints:
    count: Ints = keys.searchsorted(mine + _NEARBY * SECOND) - keys.searchsorted(mine - _NEARBY * SECOND)
    return count


def judge_as_given(batch: Batch) -> list[tuple[Reference, Judged] | None]:
    """For each recording with turns on both sides, its reference and the evidence for its clock as it is."""
    said, heard = map(make_edges, _comparable(batch))
    if not len(said.speaker):
        return [None] * len(batch.members)
    owners, pairing = Reference(said, batch.borders).pair(heard, heard.times)
    edges, origins = batch.by_time(pairing.times), batch.origins
    shift, people = origins[edges.group], batch.people.firsts
    columns = (
        pairing.times - shift,
        pairing.keys - shift - people[edges.group] * (2 * STRIDE),
        pairing.partner - shift,
        pairing.apart,
        pairing.support,
    )
    labelled = Groups.of_sorted(batch.labels.group[heard.speaker], edges.count)
    return [
        (Reference(mine), _judged(Clock(), theirs, owner, own)) if len(owner) else None
        for mine, theirs, owner, own in zip(
            _apart(said, batch.people, origins),
            _apart(heard, batch.labels, origins),
            labelled.parts(batch.people.place[owners]),
            map(Pairing, *map(edges.parts, columns)),
            strict=True,
        )
    ]


def _comparable(batch: Batch) -> list[Turns]:
    """The turns in scope of the recordings that have some on both sides, with speakers renumbered.

    That is so that no tie goes by the spelling of a label.
    """
    sides = list(zip(batch.turns, (batch.people, batch.labels), strict=True))
    kept = [np.ones(len(turns.speaker), bool) for turns in batch.turns]
    if batch.scope.uem is not None:
        kept[0] = holds(batch.scope.uem, batch.turns.reference.times.sum(axis=0) // 2)
    recordings = [speakers.group[turns.speaker] for turns, speakers in sides]
    has_both = np.all(
        [np.bincount(*each, len(batch.members)) for each in zip(recordings, kept, strict=True)], axis=0
    )
    found = []
    for (turns, speakers), recording, keep in zip(sides, recordings, kept, strict=True):
        keep &= has_both[recording]
        times, speaker = turns.times.compress(keep, axis=1), turns.speaker[keep]
        order = Turns(times - batch.origins[recording[keep]], speaker).by_activity(len(speakers.group))
        order = order[speakers.group[order].argsort(kind="stable")]
        found.append(Turns(times, order.argsort()[speaker]))
    return found


def _apart(edges: Edges, speakers: Groups, origins: Ints) -> list[Edges]:
    """Each recording's edges, in its own times and numbers."""
    turns = Groups.of_sorted(speakers.group[edges.speaker], speakers.count)
    times, speaker = edges.times - origins[turns.group], speakers.place[edges.speaker]
    return [Edges(times[:, a:b], speaker[a:b], edges.weight[:, a:b]) for a, b in pairwise(turns.bounds)]
