"""Finding a hypothesis's clock from the edges of its turns alone.

The clock as given is judged first, and is mostly enough.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from attrib.arrays import NO_INTS, Floats, Ints, nearest
from attrib.matching.clock.evidence import (
    JUMP_PRICE,
    PAIRED,
    SCATTER,
    Judged,
    Reference,
    count_nearby,
    keys_of,
)
from attrib.matching.clock.fit import KNOWN_RATIOS, SMALLEST_JUMP, Clock, fit_clock, steady_clock
from attrib.matching.clock.votes import Edges, likeliest_lags, make_edges, rough_clock
from attrib.spans import SECOND
from attrib.transcript import Turns

# In log odds, the evidence that any clock needs.
_ENOUGH = 3.0
# Evidence against a clock in one stretch: enough to look for a better one, and to withhold it.
_SUSPECT, _REFUTED = 2.5, 6.0
# With this many times the price of a search, the clock as given is searched only for a jump.
_AMPLE = 3
# Evidence for a jump that is too little to report it and too much to deny it.
_HINT = 4.5
# A jump is sought within this many seconds, by this many edges.
_LONGEST_JUMP, _JUMP_VOTERS = 60, 24
# An end with less than this share of the edges, and no doubt, is not searched for one.
_IDLE_SHARE = 0.08
# Fewer edges cannot show a lag that wanders.
_FEWEST_WANDERING = 16
_MOST_TESTED_JUMPS = 6
# Under these ratios the edges' weights, which go by seconds, still mean what they should.
_SAME_UNIT = 0.4, 2.5
# How far a fitted rate may stray from the ratio that was tried, and that ratio from the sides' lengths.
_RATE_LEEWAY, _LENGTH_LEEWAY = 0.03, 0.25
# Seconds within which edges pair, ever closer.
_REACHES = 1.5, 1.0, PAIRED


def clock_from_edges(said: Reference, best: Judged) -> tuple[Clock | None, Ints]:
    """The clock if the edges support one, and the times of the reference's edges that are paired on it."""
    if _holds(best) and (clock := steady_clock(*best.errors())):
        best = best._replace(clock=clock)
    else:
        best = _search(said, best)
    if best.merit >= _ENOUGH and (other := _with_a_jump(said, best)) is not best:
        if other.merit > best.merit:
            refined = _refine(said, other)
            best = refined if refined.merit > other.merit - _ENOUGH else other
        elif min(other.evidence - best.evidence, *other.pieces) > _HINT:
            return None, NO_INTS
    if best.merit < _ENOUGH or best.doubt > _REFUTED:
        return None, NO_INTS
    return best.clock, best.pairing.times[best.pairing.apart <= PAIRED]


def _holds(found: Judged) -> bool:
    return found.merit >= _ENOUGH and found.doubt < _SUSPECT


def _with_a_jump(said: Reference, found: Judged) -> Judged:
    """The best that one more jump makes of the clock's worse end, whatever the price."""
    so_far, clock, heard = found.so_far, found.clock, found.heard
    # How many edges at either end add nothing to the evidence.
    head, tail = len(so_far) - 1 - so_far[::-1].argmin(), len(so_far) - 1 - so_far.argmax()
    opening, idle = head > tail, max(head, tail)
    if idle < 2 or (found.doubt <= 0 and idle < _IDLE_SHARE * len(so_far)):
        return found
    inwards = np.arange(len(so_far))[:: 1 if opening else -1]
    keys = np.sort(keys_of(clock.corrected(heard.times), found.owner))
    doubted = inwards[: idle + opening]
    mine = found.pairing.keys[doubted[:_JUMP_VOTERS], None]
    about = keys.searchsorted(mine) + np.arange(-_JUMP_VOTERS // 4, _JUMP_VOTERS // 4)
    lags = (keys.take(about, mode="clip") - mine).ravel()
    lags = lags[abs(lags) < _LONGEST_JUMP * SECOND]
    if not len(lags):
        return found

    def support(lags: Ints, edges: Ints) -> Floats:
        moved = found.pairing.keys[edges] + lags
        return said.support(
            abs(keys[nearest(keys, moved)] - moved) / SECOND, count_nearby(keys, moved), edges
        )

    lag = lags[support(lags[:, None], doubted[:_JUMP_VOTERS]).sum(axis=1).argmax()]
    gain = (support(lag, inwards) - found.pairing.support[inwards]).cumsum()[:-1]
    at = float(said.times[inwards[gain.argmax() :][:2]].mean()) / SECOND
    size = float(lag) / SECOND * (1 + (clock.slope or 0))
    jumps = tuple(sorted((*clock.jumps, (at, -size if opening else size))))
    return said.judge(heard, Clock(clock.offset + size * bool(opening), clock.slope, jumps))


def _search(said: Reference, given: Judged) -> Judged:
    """The best clock that clearly beats the one given, or else that one."""
    heard = given.heard
    # A search of many lags always finds some evidence, so it pays for their number.
    price = _ENOUGH + log(1 + (np.ptp(said.times) + np.ptp(heard.times)) / SECOND / (2 * SCATTER))
    best, to_beat = _refine(said, given), max(given.merit, 0) + price
    if best.clock.is_faulty(said.times):
        best = best if best.merit > to_beat else given
    elif _holds(best) or (best.merit > _AMPLE * price and best.doubt < _REFUTED):
        return best
    # Sides that begin and end together, and agree in between, do not differ by a ratio.
    ends_apart = abs(np.array((heard.times.min(), heard.times.max())) - said.times[[0, -1]]).max() / SECOND
    unstretched = given.merit > price and ends_apart <= _REACHES[0]
    for ratio in [1.0] if unstretched else _ratios(said.edges, heard):
        edges = (
            heard
            if _SAME_UNIT[0] < ratio < _SAME_UNIT[1]
            else make_edges(Turns(heard.times, heard.speaker), ratio)
        )
        for found in _candidates(said, edges, ratio, price):
            if found.merit > max(best.merit, to_beat):
                best = found
            if _holds(best) and not best.clock.jumps and best.merit > max(to_beat, said.found.sum()):
                return best
        if best.merit > price + said.found.sum() / 2:
            break
    return best


def _candidates(said: Reference, heard: Edges, ratio: float, price: float) -> Iterator[Judged]:
    """The likeliest constant lag, and then lags that drift or jump near it."""
    clocks = (Clock(lag * ratio, ratio - 1 or None) for lag in likeliest_lags(said.edges, heard, ratio))
    steady = max((said.judge(heard, clock) for clock in clocks), key=_merit)
    # Whatever else is wrong, the right ratio fits some stretch at a constant lag.
    if ratio != 1 and steady.best_stretch < price:
        return
    yield (found := _refine(said, steady))
    yield _with_a_jump(said, found)
    if len(said.times) < _FEWEST_WANDERING:
        return
    middles = (heard.times.min() + heard.times.max()) / ratio - said.times[0] - said.times[-1]
    lag = steady.clock.offset / ratio if steady.merit > 2 * JUMP_PRICE else middles / 2 / SECOND
    # The second time, speakers and drift are roughly known and the votes are far more telling.
    for known in (False, True):
        rate = 1 + (found.clock.slope or 0) if known else ratio
        rate = rate if abs(rate / ratio - 1) < _RATE_LEEWAY else ratio
        moved = rough_clock(said.edges, heard, rate, lag, found.owner if known else None)
        if moved is not None:
            rough = said.judge(heard, Clock(), moved)._replace(evidence=-np.inf)
            yield (found := max(found, _refine(said, rough), key=_merit))


def _merit(found: Judged) -> float:
    return found.merit


def _ratios(said: Edges, heard: Edges) -> list[float]:
    """No stretch, and then the ratios that the lengths of the two sides allow."""
    seen = max(int(np.ptp(heard.times)), 1) / max(int(np.ptp(said.times)), 1)
    distance = {ratio: abs(log(seen / ratio)) for ratio in KNOWN_RATIOS}
    allowed = (ratio for ratio in distance if distance[ratio] < _LENGTH_LEEWAY)
    return [1.0, *sorted(allowed, key=distance.__getitem__)]


def _refine(said: Reference, rough: Judged) -> Judged:
    """Fit a clock to the edges that pair on a rough one."""
    found, heard, fitted = rough, rough.heard, None
    for reach in _REACHES:
        times, errors = found.errors(reach)
        if fitted is not None and np.array_equal(errors, fitted):
            continue
        if (clock := steady_clock(times, errors) or fit_clock(times, errors)) is None:
            return found
        if found is rough or clock != found.clock:
            found = said.judge(heard, clock)
        fitted = errors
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
