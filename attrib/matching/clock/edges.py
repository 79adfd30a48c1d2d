"""Finding a hypothesis's clock from the edges of its turns alone.

On a rough clock the edges of mapped speakers are paired, and the clock is fitted again to those pairs.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Floats, Ints, nearest, running_total, table
from attrib.matching.clock.fit import SMALLEST_JUMP, Clock, fit_clock
from attrib.matching.clock.votes import Edges, make_edges, rough_clock
from attrib.spans import SECOND, STRIDE, crossings, lengths
from attrib.transcript import Turns

# Hypothesis seconds per reference second, and what causes each.
KNOWN_RATIOS = {
    48 / 44.1: "48 kHz audio timed as 44.1 kHz",
    44.1 / 48: "44.1 kHz audio timed as 48 kHz",
    25 / 23.976: "25 against 23.976 frames a second",
    23.976 / 25: "23.976 against 25 frames a second",
    2: "a sample rate or channel count that is off by two",
    1 / 2: "a sample rate or channel count that is off by two",
    1000: "hypothesis times in milliseconds, not seconds",
    1 / 1000: "reference times in milliseconds, not seconds",
}
_FEWEST_EDGES = 12
# Edges this close on the fitted clock speak for it.
_CLOSE = 0.5
_NEARBY = 10 * SECOND
# What a jump costs in support.
_JUMP_SUPPORT = 1.0
_MOST_TESTED_JUMPS = 6
# Under these ratios the edges' weights, which go by seconds, still mean what they should.
_SAME_UNIT = 0.4, 2.5
# How far a fitted rate may stray from the ratio that was tried, and that ratio from the sides' lengths.
_RATE_LEEWAY, _LENGTH_LEEWAY = 0.03, 0.25
# Standard deviations by which a searched clock must beat the one given.
_CLEAR_WIN = 2.5
# Shares of the edges' weight: a clock with this much ends the search, and one with less is no clock.
_AMPLE_SUPPORT, _LEAST_SUPPORT = 0.3, 0.1
# A clock holds throughout if each run of this many edges has this share of its usual support.
_RUN, _USUAL_SHARE = 20, 0.4
# Seconds within which edges pair: to fit the clock, ever closer, and then to judge it.
_FITTING_REACHES, _JUDGING_REACH = (1.5, 0.75), 2.0


class EdgePairs(NamedTuple):
    clock: Clock | None
    # For starts and for ends: the reference's turn and the hypothesis's.
    pairs: list[tuple[Ints, Ints]]
    # Per reference edge, how much closer than chance a hypothesis edge is on the clock.
    support: Floats
    # Per hypothesis turn, the person whom its label is taken for.
    owner: Ints


def pair_edges(said: Edges, turns: Turns, shape: tuple[int, int]) -> tuple[Edges, EdgePairs]:
    """The hypothesis's edges, and their best pairing with the reference's."""
    heard = make_edges(turns)
    best = as_given = _refine(said, heard, shape, lambda spans: spans)
    if min(said.times.size, heard.times.size) < _FEWEST_EDGES or _holds_throughout(said, best):
        return heard, best
    best_edges = heard
    for ratio in _ratios(said, heard):
        edges = heard if _SAME_UNIT[0] < ratio < _SAME_UNIT[1] else make_edges(turns, ratio)
        found = _refine(said, edges, shape, rough_clock(said, edges, ratio, None))
        if found.clock and not _holds_throughout(said, found):
            # Now that speakers and drift are roughly known, the votes are far more telling.
            rate = min(
                max(1 + (found.clock.slope or ratio - 1), (1 - _RATE_LEEWAY) * ratio),
                (1 + _RATE_LEEWAY) * ratio,
            )
            found = max(
                found, _refine(said, edges, shape, rough_clock(said, edges, rate, found.owner)), key=_merit
            )
        # A search of many clocks always finds some support, so it has to win clearly.
        if found.clock and _merit(found) > _merit(best) and _clearly_better(found, as_given, _CLEAR_WIN):
            best_edges, best = edges, found
        if best.clock and len(best.clock.jumps) < 3 and _merit(best) > _AMPLE_SUPPORT * said.weight.sum():
            break
    if _merit(best) < _LEAST_SUPPORT * min(said.weight.sum(), best_edges.weight.sum()):
        best = best._replace(clock=None)
    return best_edges, best


def _merit(found: EdgePairs) -> float:
    return float(found.support.sum()) - (_JUMP_SUPPORT * len(found.clock.jumps) if found.clock else 0)


def _clearly_better(found: EdgePairs, other: EdgePairs, deviations: float) -> bool:
    return bool(_merit(found) - _merit(other) > deviations * np.linalg.norm(found.support - other.support))


def _holds_throughout(said: Edges, found: EdgePairs) -> bool:
    """Whether the clock has about its usual support in every run of edges."""
    order = said.times.ravel().argsort()
    support, weight = (running_total(each.ravel()[order]) for each in (found.support, said.weight))
    run, least = (
        min(_RUN, len(order)),
        max(_USUAL_SHARE * support[-1] / max(weight[-1], 1e-9), _LEAST_SUPPORT),
    )
    return bool(
        found.clock and (support[run:] - support[:-run] > least * (weight[run:] - weight[:-run])).all()
    )


def _ratios(said: Edges, heard: Edges) -> list[float]:
    """The ratios that the lengths of the two sides allow, no stretch first."""
    seen = max(int(np.ptp(heard.times)), 1) / max(int(np.ptp(said.times)), 1)
    distance = {ratio: abs(np.log(seen / ratio)) for ratio in (1.0, *KNOWN_RATIOS)}
    allowed = (ratio for ratio in distance if distance[ratio] < _LENGTH_LEEWAY or (ratio == 1 and seen < 10))
    return sorted(allowed, key=lambda ratio: distance[ratio] * (ratio != 1))


def _refine(
    said: Edges, heard: Edges, shape: tuple[int, int], corrected: Callable[[Ints], Ints]
) -> EdgePairs:
    moved = corrected(heard.times)
    mine, theirs, shared = crossings(said.times, moved)
    # Each label goes to its main person, so that a person who is split keeps all their edges.
    person = table(heard.speaker[theirs], said.speaker[mine], shape[::-1], lengths(shared))
    owner = person.argmax(axis=1)[heard.speaker] if person.size else heard.speaker

    def assess(clock: Clock | None) -> EdgePairs:
        on_clock = clock.corrected(heard.times) if clock else moved
        pairs = _mutually_nearest(said, on_clock, owner, _JUDGING_REACH)
        keys, others = said.times + said.speaker * STRIDE, np.sort(on_clock + owner * STRIDE)
        support = np.zeros(keys.shape)
        for edge, (mine, theirs) in enumerate(pairs):
            apart = abs(on_clock[edge][theirs] - said.times[edge][mine]) / SECOND
            support[edge, mine] = np.maximum(1 - apart / _CLOSE, 0)
            # Less what the label's edges nearby would give by chance.
            nearby = others[edge].searchsorted(keys[edge] + _NEARBY) - others[edge].searchsorted(
                keys[edge] - _NEARBY
            )
            support[edge] -= nearby * (_CLOSE * SECOND / (2 * _NEARBY))
        support *= said.weight
        return EdgePairs(clock, pairs, support, owner)

    clock = None
    for reach in _FITTING_REACHES:
        pairs = _mutually_nearest(said, clock.corrected(heard.times) if clock else moved, owner, reach)
        times, heard_times = (
            np.concatenate([values[edge][pair[side]] for edge, pair in enumerate(pairs)]) / SECOND
            for side, values in enumerate((said.times, heard.times))
        )
        if len(times) < _FEWEST_EDGES:
            return assess(None)
        order = times.argsort(kind="stable")
        times, errors = times[order], (heard_times - times)[order]
        clock = fit_clock(times, errors)
    found = assess(clock)
    # Chance pairs can line up into a step, so each jump has to earn its place.
    while found.clock and 0 < len(found.clock.jumps) <= _MOST_TESTED_JUMPS:
        simpler = max((assess(each) for each in _with_one_piece_fewer(found.clock)), key=_merit)
        if _clearly_better(found, simpler, 1):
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


def _mutually_nearest(said: Edges, moved: Ints, owner: Array, reach: float) -> list[tuple[Ints, Ints]]:
    if not said.times.size or not moved.size:
        return [(said.speaker[:0], said.speaker[:0])] * 2
    pairs = []
    for mine, theirs in zip(said.times + said.speaker * STRIDE, moved + owner * STRIDE, strict=True):
        order = theirs.argsort(kind="stable")
        match = order[nearest(theirs[order], mine)]
        mutual = nearest(mine, theirs[match]) == np.arange(len(mine))
        kept = (mutual & (abs(theirs[match] - mine) <= reach * SECOND)).nonzero()[0]
        pairs.append((kept, match[kept]))
    return pairs
