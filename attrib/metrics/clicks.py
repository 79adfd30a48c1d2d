"""How many clicks land, how far off they are, and the stretches in which they miss."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Groups, Ints, runs, table
from attrib.matching.clicks import Clicked, clicked
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.metrics.clock_faults import in_seconds
from attrib.metrics.counts import Rate, Record, derive, ratio
from attrib.metrics.findings import Finding, quote_words
from attrib.settings import Settings
from attrib.spans import SECOND, STRIDE, ticks

WITHIN = ("0.1", "0.25", "0.5", "1", "2")
_WITHIN_TICKS = np.array([ticks(float(limit)) for limit in WITHIN])
_PERCENTILES = np.array([50, 95, 100])
_FEWEST_MISSES = 4


class Clicks(Rate, frozen=True):
    early: int
    landed: int
    late: int
    total: int = 0
    rate: float | None = None

    def __post_init__(self) -> None:
        derive(self, "total", self.early + self.landed + self.late)
        derive(self, "rate", ratio(*self.fraction))

    @property
    def fraction(self) -> tuple[float, float]:
        return self.landed, self.total


class Spread(Record, frozen=True):
    """Absolute errors in seconds, and the share within each of several limits."""

    count: int
    median: float
    p95: float
    worst: float
    within: dict[str, float]


class Gathered(NamedTuple):
    """One column of several recordings' clicks, end to end."""

    values: Array
    recordings: Groups


def gather(evidence: Sequence[Clicked], column: str, *, as_one: bool = False) -> Gathered:
    parts = [getattr(each, column) for each in evidence]
    values = np.concatenate(parts)
    return Gathered(values, Groups.of_sizes([len(values)] if as_one else map(len, parts)))


def _outcome(error: Ints, settings: Settings) -> Ints:
    """0 for early, 1 for landed, 2 for late."""
    outcome: Ints = 1 + (error > ticks(settings.click_late)) - (error < -ticks(settings.click_early))
    return outcome


def clicks_by(error: Ints, group: Ints, groups: int, settings: Settings) -> list[Clicks]:
    return list(map(Clicks, *table(group, _outcome(error, settings), (groups, 3)).T.tolist()))


def _in_order(errors: Gathered) -> tuple[Ints, Ints]:
    """Each recording's errors in rising order on a stretch of one axis, and each stretch's zero."""
    zero = np.arange(errors.recordings.count) * STRIDE
    return np.sort(errors.values + zero[errors.recordings.group]), zero


def spreads(errors: Gathered) -> list[Spread | None]:
    recordings = errors.recordings
    found: list[Spread | None] = [None] * recordings.count
    if not len(errors.values):
        return found
    size, zero = _in_order(Gathered(abs(errors.values), recordings))
    filled = recordings.sizes.nonzero()[0]
    first, count, zero = (each[filled, None] for each in (recordings.firsts, recordings.sizes, zero))
    below, part = np.divmod((count - 1) * _PERCENTILES, 100)
    low, high = size[first + below], size[first + below + (part > 0)]
    percentiles = (low - zero + (high - low) * part / 100) / SECOND
    within = (size.searchsorted(zero + _WITHIN_TICKS, "right") - first) / count
    for at, clicks, seconds, shares in zip(
        filled.tolist(), count.ravel().tolist(), percentiles.tolist(), within.tolist(), strict=True
    ):
        found[at] = Spread(clicks, seconds[0], seconds[1], seconds[2], dict(zip(WITHIN, shares, strict=True)))
    return found


def least_pre_rolls(errors: Gathered, settings: Settings) -> list[float | None]:
    """The least pre-roll that lands 95%: none, or one that just brings some late click in."""
    (error, zero), recordings = _in_order(errors), errors.recordings
    early, late = ticks(settings.click_early), ticks(settings.click_late)
    too_late = (error - zero[recordings.group] > late).nonzero()[0]
    tries = np.concatenate((zero, error[too_late] - late))
    recording = np.concatenate((np.arange(recordings.count), recordings.group[too_late]))
    landed = error.searchsorted(tries + late, "right") - error.searchsorted(tries - early)
    enough = ((landed * 20 >= 19 * recordings.sizes[recording]) & (landed > 0)).nonzero()[0][::-1]
    # From the longest down, so that the least is the one that stays.
    least = dict(
        zip(recording[enough].tolist(), ((tries - zero[recording])[enough] / SECOND).tolist(), strict=True)
    )
    return list(map(least.get, range(recordings.count)))


@batched
def click_findings(batch: Batch) -> list[list[Finding]]:
    """Stretches in which click after click misses."""
    evidence = list(map(clicked, batch.members))
    own_time, recordings = gather(evidence, "own_time")
    # A word inside a segment has no time of its own to be wrong.
    time, error, person = (gather(evidence, name).values[own_time] for name in ("time", "error", "person"))
    at = (_outcome(error, batch.settings) != 1).nonzero()[0]
    recording = recordings.group[own_time][at]
    bounds = runs(np.arange(len(at)), (np.diff(at) > 2) | (np.diff(recording) != 0))
    findings: list[list[Finding]] = [[] for _ in evidence]
    for first, last in bounds[:, bounds[1] - bounds[0] + 1 >= _FEWEST_MISSES].T.tolist():
        misses, place = at[first : last + 1], recording[first]
        findings[place].append(
            _finding(batch.members[place], *(each[misses].tolist() for each in (time, error, person)))
        )
    return findings


def _finding(joins: Joins, times: list[int], errors: list[int], people: list[int]) -> Finding:
    typical, text = sorted(errors)[len(errors) // 2] / SECOND, ""
    way = "late" if typical > 0 else "early"
    if joins.has_word_times:
        said = joins.words.reference
        order, middles = said.by_time
        text = quote_words(said, order[middles.searchsorted(times[0]) : middles.searchsorted(times[-1]) + 1])
    return Finding(
        recording=joins.recording.id,
        time=times[0] / SECOND,
        end=times[-1] / SECOND,
        kind="clicks_miss",
        severity=float(len(times)),
        speakers=tuple(sorted({joins.reference.speakers[each] for each in people})),
        reference=text,
        detail=f"{len(times)} clicks miss, typically {in_seconds(typical)} {way}",
    )
