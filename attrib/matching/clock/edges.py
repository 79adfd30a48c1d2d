"""Finding a hypothesis's clock from the edges of its turns alone.

A clock is judged by its evidence: the log odds that the edges of each person and their labels would lie
as close as they do on it, against chance. The clock as given is judged first, and is mostly enough.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from attrib.arrays import NO_INTS, Floats, Ints, heaviest, nearest
from attrib.matching.clock.fit import KNOWN_RATIOS, SMALLEST_JUMP, Clock, fit_clock, steady_clock
from attrib.matching.clock.votes import Edges, likeliest_lags, make_edges, rough_clock
from attrib.spans import SECOND, STRIDE, lengths
from attrib.transcript import Turns

# Seconds: how far an edge typically lies from its partner, and how far round it chance is measured.
_SCATTER, _NEARBY = 0.15, 15
# How often the least telling edge has a partner on the right clock, and how much more often the most.
_FOUND, _MORE_FOUND = 0.15, 0.4
# In log odds: the evidence that any clock needs, and the price of a free rate and of each jump.
_ENOUGH, _RATE_PRICE, _JUMP_PRICE = 3.0, 4.0, 9.0
# A slope this slight is the noise of a fit, and costs nothing.
_FREE_DRIFT = 1 / 3600
# Evidence against a clock in one stretch: enough to look for a better one, and to withhold it.
_SUSPECT, _REFUTED = 2.5, 6.0
# With this many times the price of a search, the clock as given is searched only for a jump.
_AMPLE = 3
# Any system has bad passages, so this share of a clock's evidence is taken off the doubt about it.
_EXCUSED = 0.03
# Evidence for a jump that is too little to report it and too much to deny it.
_HINT = 4.5
# The price of a stretch without evidence of its own, which nothing repays.
_UNSUPPORTED = 1e9
# A jump is sought within this many seconds, by this many edges.
_LONGEST_JUMP, _JUMP_VOTERS = 60, 24
# An end with less than this share of the edges, and no doubt, is not searched for one.
_IDLE_SHARE = 0.08
# Fewer edges cannot show a lag that wanders.
_FEWEST_WANDERING = 16
_MOST_TESTED_JUMPS = 6
# More paired edges than this make a fit slower and no better, so they are thinned evenly.
_MOST_FITTED = 10_000
# Under these ratios the edges' weights, which go by seconds, still mean what they should.
_SAME_UNIT = 0.4, 2.5
# How far a fitted rate may stray from the ratio that was tried, and that ratio from the sides' lengths.
_RATE_LEEWAY, _LENGTH_LEEWAY = 0.03, 0.25
# Seconds within which edges pair, ever closer.
_REACHES = 1.5, 1.0, 0.75
_START_AND_END = np.array([[0], [STRIDE]])


class _Judged(NamedTuple):
    clock: Clock
    heard: Edges
    # Per hypothesis turn, the person whom its label is taken for.
    owner: Ints
    # Per reference edge in order of time: its key, its partner's own time, and how far that is on this clock.
    keys: Ints
    partner: Ints
    apart: Floats
    # Running totals of the evidence.
    so_far: Floats
    evidence: float
    # The evidence against the clock in its worst stretch.
    doubt: float
    # The evidence of each stretch between jumps.
    pieces: Floats

    @property
    def merit(self) -> float:
        """A stretch must be supported in itself, and not merely be less bad after a jump."""
        merit = self.evidence - _RATE_PRICE * (abs(self.clock.slope or 0) > _FREE_DRIFT)
        for (_, size), sides in zip(self.clock.jumps, pairwise(self.pieces), strict=True):
            merit -= _JUMP_PRICE if min(sides) >= _JUMP_PRICE and abs(size) > _REACHES[-1] else _UNSUPPORTED
        return merit


class _Reference:
    """The reference's edges, laid out for judging one clock after another."""

    def __init__(self, turns: Turns) -> None:
        self.edges = edges = make_edges(turns)
        self.order = edges.times.ravel().argsort(kind="stable")
        self.times = edges.times.ravel()[self.order]
        self.found = _FOUND + _MORE_FOUND * edges.weight.ravel()[self.order]
        # Labels are matched by overlap, which alone brings edges near if a person says little.
        talk = np.bincount(edges.speaker, lengths(edges.times))[edges.speaker] / SECOND
        self.forced = (2 * _NEARBY / (talk + _SCATTER)).take(self.order, mode="wrap")

    def owners(self, heard: Edges, moved: Ints) -> tuple[Ints, Ints]:
        """Per turn of each side, a person to stand for it.

        Each label goes to its main person, and a person left without one goes with their main label,
        so that neither splitting nor merging people loses their edges.
        """
        said, labelled = Turns(self.edges.times, self.edges.speaker), Turns(moved, heard.speaker)
        person = _main_partners(labelled, said)
        has_label = np.bincount(person[heard.speaker], minlength=said.speaker[-1] + 1)[said.speaker] > 0
        if has_label.all():
            return said.speaker, person[heard.speaker]
        merged = person[_main_partners(said, labelled)[said.speaker]]
        return np.where(has_label, said.speaker, merged), person[heard.speaker]

    def judge(self, heard: Edges, clock: Clock, moved: Ints | None = None) -> _Judged:
        moved = clock.corrected(heard.times) if moved is None else moved
        person, owner = self.owners(heard, moved)
        mine, keys = _keys(self.edges.times, person)[self.order], _keys(moved, owner)
        order = keys.argsort()
        keys = keys[order]
        match = nearest(keys, mine)
        apart = abs(keys[match] - mine) / SECOND
        # An edge is the partner of the closest that chose it, and of no other.
        closest = np.full(len(keys), np.inf)
        np.minimum.at(closest, match, apart)
        apart[apart > closest[match]] = np.inf
        so_far = self.support(keys, mine, apart, slice(None)).cumsum()
        # One jump would explain a bad opening or ending. A bad middle takes two.
        fall = np.maximum.accumulate(so_far) - so_far
        doubt = max(-so_far.min(), fall[-1], fall.max() - _JUMP_PRICE) - _EXCUSED * max(so_far[-1], 0)
        pieces = so_far[-1:]
        if clock.jumps:
            last = self.times.searchsorted([at * SECOND for at, _ in clock.jumps]) - 1
            pieces = np.diff(so_far.take(last, mode="clip"), prepend=0, append=pieces)
        partner = heard.times.ravel()[order[match]]
        return _Judged(
            clock=clock,
            heard=heard,
            owner=owner,
            keys=mine,
            partner=partner,
            apart=apart,
            so_far=so_far,
            evidence=so_far[-1],
            doubt=doubt,
            pieces=pieces,
        )

    def support(self, keys: Ints, mine: Ints, apart: Floats, edges: Ints | slice) -> Floats:
        """Some edges' evidence. One has none where its labels are silent, as they may be on any clock."""
        nearby = keys.searchsorted(mine + _NEARBY * SECOND) - keys.searchsorted(mine - _NEARBY * SECOND)
        odds = np.exp(apart / -_SCATTER) * (_NEARBY / _SCATTER) / (nearby + self.forced[edges])
        support: Floats = np.log1p(self.found[edges] * (odds - 1)) * (nearby > 0)
        return support

    def errors(self, found: _Judged, reach: float = _REACHES[-1]) -> tuple[Floats, Floats]:
        """The times of the paired edges, and their errors."""
        paired = (found.apart <= reach).nonzero()[0]
        paired = paired[:: 1 + len(paired) // _MOST_FITTED]
        times = self.times[paired]
        return times / SECOND, (found.partner[paired] - times) / SECOND


def clock_from_edges(reference: Turns, hypothesis: Turns) -> tuple[Clock | None, Ints]:
    """The clock if the edges support one, and the times of the reference's edges that are paired on it."""
    if not len(reference.speaker) or not len(hypothesis.speaker):
        return None, NO_INTS
    said, heard = _Reference(reference), make_edges(hypothesis)
    best = said.judge(heard, Clock(), heard.times)
    if _holds(best) and (clock := steady_clock(*said.errors(best))):
        best = best._replace(clock=clock)
    else:
        best = _search(said, hypothesis, best)
    if best.merit >= _ENOUGH:
        other = _with_a_jump(said, best)
        if other.merit > best.merit:
            refined = _refine(said, other)
            best = refined if refined.merit > other.merit - _ENOUGH else other
        elif min(other.evidence - best.evidence, other.pieces.min()) > _HINT:
            return None, NO_INTS
    if best.merit < _ENOUGH or best.doubt > _REFUTED:
        return None, NO_INTS
    return best.clock, said.times[best.apart <= _REACHES[-1]]


def _holds(found: _Judged) -> bool:
    return found.merit >= _ENOUGH and found.doubt < _SUSPECT


def _with_a_jump(said: _Reference, found: _Judged) -> _Judged:
    """The best that one more jump makes of the clock's worse end, whatever the price."""
    so_far, clock, heard = found.so_far, found.clock, found.heard
    # How many edges at either end add nothing to the evidence.
    head, tail = len(so_far) - 1 - so_far[::-1].argmin(), len(so_far) - 1 - so_far.argmax()
    opening, idle = head > tail, max(head, tail)
    if idle < 2 or (found.doubt <= 0 and idle < _IDLE_SHARE * len(so_far)):
        return found
    inwards = np.arange(len(so_far))[:: 1 if opening else -1]
    keys = np.sort(_keys(clock.corrected(heard.times), found.owner))
    doubted = inwards[: idle + opening]
    mine = found.keys[doubted[:_JUMP_VOTERS], None]
    about = keys.searchsorted(mine) + np.arange(-_JUMP_VOTERS // 4, _JUMP_VOTERS // 4)
    lags = (keys.take(about, mode="clip") - mine).ravel()
    lags = lags[abs(lags) < _LONGEST_JUMP * SECOND]
    if not len(lags):
        return found

    def support(lags: Ints, edges: Ints) -> Floats:
        moved = found.keys[edges] + lags
        return said.support(keys, moved, abs(keys[nearest(keys, moved)] - moved) / SECOND, edges)

    lag = lags[support(lags[:, None], doubted[:_JUMP_VOTERS]).sum(axis=1).argmax()]
    gain = (support(lag, inwards) - np.diff(so_far, prepend=0)[inwards]).cumsum()[:-1]
    at = float(said.times[inwards[gain.argmax() :][:2]].mean()) / SECOND
    size = float(lag) / SECOND * (1 + (clock.slope or 0))
    jumps = tuple(sorted((*clock.jumps, (at, -size if opening else size))))
    return said.judge(heard, Clock(clock.offset + size * bool(opening), clock.slope, jumps))


def _main_partners(these: Turns, those: Turns) -> Ints:
    """For each speaker of one side, who of the other is mostly speaking amid their turns."""
    order = those.times[0].argsort(kind="stable")
    starts, ends = those.times.take(order, axis=1)
    # Of the turns begun by some moment, the one that lasts longest holds it if any does.
    reach = np.maximum.accumulate(ends)
    begun = np.maximum(starts.searchsorted((these.times[0] + these.times[1]) // 2, "right") - 1, 0)
    partner = those.speaker[order[reach.searchsorted(reach[begun])]]
    return heaviest(these.speaker, partner, lengths(these.times), these.speaker[-1] + 1)


def _keys(times: Ints, speaker: Ints) -> Ints:
    """Each speaker's starts, and their ends, on a stretch of the axis of their own."""
    keys: Ints = (times + speaker * (2 * STRIDE) + _START_AND_END).ravel()
    return keys


def _search(said: _Reference, turns: Turns, given: _Judged) -> _Judged:
    """The best clock that clearly beats the one given, or else that one."""
    heard = given.heard
    # A search of many lags always finds some evidence, so it pays for their number.
    price = _ENOUGH + log(1 + (np.ptp(said.times) + np.ptp(heard.times)) / SECOND / (2 * _SCATTER))
    best, to_beat = _refine(said, given), max(given.merit, 0) + price
    if best.clock.is_faulty(said.times):
        best = best if best.merit > to_beat else given
    elif _holds(best) or (best.merit > _AMPLE * price and best.doubt < _REFUTED):
        return best
    # Sides that begin and end together, and agree in between, do not differ by a ratio.
    ends_apart = abs(np.array((heard.times.min(), heard.times.max())) - said.times[[0, -1]]).max() / SECOND
    unstretched = given.merit > price and ends_apart <= _REACHES[0]
    for ratio in [1.0] if unstretched else _ratios(said.edges, heard):
        edges = heard if _SAME_UNIT[0] < ratio < _SAME_UNIT[1] else make_edges(turns, ratio)
        for found in _candidates(said, edges, ratio):
            if found.merit > max(best.merit, to_beat):
                best = found
            if _holds(best) and not best.clock.jumps and best.merit > max(to_beat, said.found.sum()):
                return best
        if best.merit > price + said.found.sum() / 2:
            break
    return best


def _candidates(said: _Reference, heard: Edges, ratio: float) -> Iterator[_Judged]:
    """The likeliest constant lag, and then lags that drift or jump near it."""
    clocks = (Clock(lag * ratio, ratio - 1 or None) for lag in likeliest_lags(said.edges, heard, ratio))
    steady = max((said.judge(heard, clock) for clock in clocks), key=_merit)
    yield (found := _refine(said, steady))
    yield _with_a_jump(said, found)
    if len(said.times) < _FEWEST_WANDERING:
        return
    middles = (heard.times.min() + heard.times.max()) / ratio - said.times[0] - said.times[-1]
    lag = steady.clock.offset / ratio if steady.merit > 2 * _JUMP_PRICE else middles / 2 / SECOND
    # The second time, speakers and drift are roughly known and the votes are far more telling.
    for known in (False, True):
        rate = 1 + (found.clock.slope or 0) if known else ratio
        rate = rate if abs(rate / ratio - 1) < _RATE_LEEWAY else ratio
        moved = rough_clock(said.edges, heard, rate, lag, found.owner if known else None)
        if moved is not None:
            rough = said.judge(heard, Clock(), moved)._replace(evidence=-np.inf)
            yield (found := max(found, _refine(said, rough), key=_merit))


def _merit(found: _Judged) -> float:
    return found.merit


def _ratios(said: Edges, heard: Edges) -> list[float]:
    """No stretch, and then the ratios that the lengths of the two sides allow."""
    seen = max(int(np.ptp(heard.times)), 1) / max(int(np.ptp(said.times)), 1)
    distance = {ratio: abs(log(seen / ratio)) for ratio in KNOWN_RATIOS}
    allowed = (ratio for ratio in distance if distance[ratio] < _LENGTH_LEEWAY)
    return [1.0, *sorted(allowed, key=distance.__getitem__)]


def _refine(said: _Reference, rough: _Judged) -> _Judged:
    """Fit a clock to the edges that pair on a rough one."""
    found, heard = rough, rough.heard
    for reach in _REACHES:
        errors = said.errors(found, reach)
        if (clock := steady_clock(*errors) or fit_clock(*errors)) is None:
            return found
        if found is rough or clock != found.clock:
            found = said.judge(heard, clock)
    # Chance pairs can line up into a step, so each jump has to earn its place.
    while 0 < len(found.clock.jumps) <= _MOST_TESTED_JUMPS:
        simpler = max((said.judge(heard, each) for each in _with_one_piece_fewer(found.clock)), key=_merit)
        if simpler.merit < found.merit:
            break
        found = simpler
    return found


def _with_one_piece_fewer(clock: Clock) -> Iterator[Clock]:
    """Each stretch between jumps in turn, given to either neighbour."""
    for number, (_, size) in enumerate(clock.jumps):
        for heir in (number - 1, number + 1):
            jumps = (
                (at, each + size * (other == heir))
                for other, (at, each) in enumerate(clock.jumps)
                if other != number
            )
            lasting = tuple(jump for jump in jumps if abs(jump[1]) >= SMALLEST_JUMP)
            yield Clock(clock.offset + size * (heir < 0), clock.slope, lasting)
