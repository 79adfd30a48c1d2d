"""How many clicks land, how far off they are, and the stretches in which they miss."""

import numpy as np

from attrib.arrays import Array, Ints, runs, table
from attrib.matching.clicks import clicked
from attrib.matching.joins import Joins
from attrib.metrics.clock_faults import in_seconds
from attrib.metrics.counts import Rate, Record, derive, ratio
from attrib.metrics.findings import Finding, quote_words
from attrib.settings import Settings
from attrib.spans import SECOND, ticks

WITHIN = ("0.1", "0.25", "0.5", "1", "2")
_WITHIN_TICKS = np.array([ticks(float(limit)) for limit in WITHIN])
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


def _outcome(error: Ints, settings: Settings) -> Ints:
    """0 for early, 1 for landed, 2 for late."""
    return np.array([-ticks(settings.click_early), ticks(settings.click_late) + 1]).searchsorted(
        error, "right"
    )


def clicks_by(error: Ints, group: Array, groups: int, settings: Settings) -> Ints:
    return table(group.astype(np.int64), _outcome(error, settings), (groups, 3))


def by_name(names: tuple[str, ...], counts: Ints) -> dict[str, Clicks]:
    return {name: Clicks(*row) for name, row in zip(names, counts.tolist(), strict=True)}


def spread_of(error: Ints) -> Spread | None:
    if not (count := len(error)):
        return None
    size = np.sort(abs(error))
    middle, p95, worst = (
        np.interp([0.5, 0.95, 1], np.arange(count) / max(count - 1, 1), size) / SECOND
    ).tolist()
    within = (size.searchsorted(_WITHIN_TICKS, "right") / count).tolist()
    return Spread(count, middle, p95, worst, dict(zip(WITHIN, within, strict=True)))


def least_pre_roll(error: Ints, settings: Settings) -> float | None:
    """The least pre-roll that lands 95%: none, or one that just brings some late click in."""
    error = np.sort(error)
    early, late = ticks(settings.click_early), ticks(settings.click_late)
    tries = np.concatenate(([0], error[error > late] - late))
    landed = error.searchsorted(tries + late, "right") - error.searchsorted(tries - early)
    enough = tries[landed * 20 >= 19 * len(error)]
    return int(enough[0]) / SECOND if len(enough) and len(error) else None


def click_findings(joins: Joins) -> list[Finding]:
    """Stretches in which click after click misses."""
    found = clicked(joins)
    # A word inside a segment has no time of its own to be wrong.
    time, error, person = (each[found.own_time] for each in (found.time, found.error, found.person))
    at = (_outcome(error, joins.settings) != 1).nonzero()[0]
    if len(at) < _FEWEST_MISSES:
        return []
    bounds = runs(np.arange(len(at)), at[1:] - at[:-1] > 2)
    findings = []
    for first, last in bounds[:, bounds[1] - bounds[0] + 1 >= _FEWEST_MISSES].T.tolist():
        misses = at[first : last + 1]
        typical = float(np.sort(error[misses])[len(misses) // 2]) / SECOND
        start, end = time[misses[[0, -1]]].tolist()
        detail = (
            f"{len(misses)} clicks miss, typically {in_seconds(typical)} {'late' if typical > 0 else 'early'}"
        )
        people = tuple(sorted({joins.reference.speakers[each] for each in person[misses].tolist()}))
        text = ""
        if joins.has_word_times:
            said = joins.words.reference
            order, middles = said.by_time
            text = quote_words(said, order[middles.searchsorted(start) : middles.searchsorted(end) + 1])
        findings.append(
            Finding(
                recording=joins.recording.id,
                time=start / SECOND,
                end=end / SECOND,
                kind="clicks_miss",
                severity=float(len(misses)),
                speakers=people,
                reference=text,
                detail=detail,
            )
        )
    return findings
