"""Timestamp error, the clock behind it, and whether a click on a word plays that word."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from attrib.arrays import Array, Ints, runs, table
from attrib.errors import plural, timestamp
from attrib.matching.clock.edges import KNOWN_RATIOS
from attrib.matching.clock.fit import SMALLEST_JUMP, Clock
from attrib.matching.clock.timestamps import Basis, Timestamps, pair_timestamps
from attrib.matching.joins import Joins
from attrib.matching.time.scope import REGIONS
from attrib.metrics.counts import Counts, Rate, Record, derive, pool, ratio
from attrib.metrics.der import Der, der
from attrib.metrics.findings import Finding, quote_words
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors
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


class Jump(Record, frozen=True):
    at: float
    size: float


class Corrected(Counts, frozen=True):
    der: Der | None
    tcpwer: WordErrors | None


class Timing(Record, frozen=True, kw_only=True):
    basis: Basis
    # The clock belongs to one recording; a corpus lists those whose clock is off instead.
    offset: float | None = None
    drift: float | None = None
    jumps: list[Jump] = []
    fault: str | None = None
    cause: str | None = None
    clock_faults: list[str] = []
    corrected: Corrected | None = None
    # Starts that were measured, out of those that the hypothesis carries.
    measured: int
    items: int
    median_error: float | None
    p95_error: float | None
    starts: Spread | None
    ends: Spread | None
    click: Clicks
    click_by_region: dict[str, Clicks]
    click_by_speaker: dict[str, Clicks] = {}
    # Seconds that a player must start early for 95% of clicks to land; None if no amount will do.
    pre_roll: float | None
    wait: Spread | None


def _from_errors(evidence: list[Timestamps], settings: Settings) -> Timing:
    """The figures that come from the errors alone, of one recording or many."""
    error, region, end_error, wait = (
        np.concatenate([getattr(each, name) for each in evidence])
        for name in ("error", "region", "end_error", "wait")
    )
    by_region = _clicks_by(error, region, len(REGIONS), settings)
    starts = _spread(error)
    return Timing(
        basis=Counter(each.basis for each in evidence).most_common(1)[0][0],
        measured=len(error),
        items=sum(each.items for each in evidence),
        median_error=starts.median if starts else None,
        p95_error=starts.p95 if starts else None,
        starts=starts,
        ends=_spread(end_error),
        click=Clicks(*by_region.sum(axis=0).tolist()),
        click_by_region=_named(REGIONS, by_region),
        pre_roll=_pre_roll(error, settings),
        wait=_spread(wait),
    )


def _of_recording(found: Timestamps, joins: Joins) -> Timing:
    people = joins.reference.speakers
    by_speaker = _named(people, _clicks_by(found.error, found.person, len(people), joins.settings))
    result = msgspec.structs.replace(_from_errors([found], joins.settings), click_by_speaker=by_speaker)
    if (clock := found.clock) is None:
        return result
    faulty = bool(clock.jumps) or _largest_error(clock, found) >= SMALLEST_JUMP
    return msgspec.structs.replace(
        result,
        offset=round(clock.offset, 6),
        drift=None if clock.slope is None else round(clock.slope * 3600, 6),
        jumps=[Jump(round(at, 3), round(size, 6)) for at, size in clock.jumps],
        fault=_describe(clock, found) if faulty else None,
        cause=_cause(clock) if faulty else None,
        clock_faults=[joins.recording.id] if faulty else [],
    )


def _outcome(error: Ints, settings: Settings) -> Ints:
    """0 for early, 1 for landed, 2 for late."""
    return np.array([-ticks(settings.click_early), ticks(settings.click_late) + 1]).searchsorted(
        error, "right"
    )


def _clicks_by(error: Ints, group: Array, groups: int, settings: Settings) -> Ints:
    return table(group.astype(np.int64), _outcome(error, settings), (groups, 3))


def _named(names: tuple[str, ...], counts: Ints) -> dict[str, Clicks]:
    return {name: Clicks(*row) for name, row in zip(names, counts.tolist(), strict=True)}


def _spread(error: Ints) -> Spread | None:
    if not (count := len(error)):
        return None
    size = np.sort(abs(error))
    middle, p95, worst = (
        np.interp([0.5, 0.95, 1], np.arange(count) / max(count - 1, 1), size) / SECOND
    ).tolist()
    within = (size.searchsorted(_WITHIN_TICKS, "right") / count).tolist()
    return Spread(count, middle, p95, worst, dict(zip(WITHIN, within, strict=True)))


def _pre_roll(error: Ints, settings: Settings) -> float | None:
    """The least pre-roll that lands 95%: none, or one that just brings some late click in."""
    error = np.sort(error)
    early, late = ticks(settings.click_early), ticks(settings.click_late)
    tries = np.concatenate(([0], error[error > late] - late))
    landed = error.searchsorted(tries + late, "right") - error.searchsorted(tries - early)
    enough = tries[landed * 20 >= 19 * len(error)]
    return int(enough[0]) / SECOND if len(enough) and len(error) else None


def _largest_error(clock: Clock, found: Timestamps) -> float:
    return float(abs(clock.error_at(found.time[[0, -1]] / SECOND)).max()) if len(found.time) else 0.0


def _describe(clock: Clock, found: Timestamps) -> str:
    slope, late = clock.slope or 0.0, clock.offset > 0
    shifted = abs(clock.offset) >= 0.2
    parts = [f"runs {_seconds(clock.offset)} {'late' if late else 'early'}" if shifted else "starts on time"]
    if not -0.4 < slope < 0.9:
        parts = [f"counts {1 + slope:.4g} seconds for each real second"]
    elif abs(slope) * float(np.ptp(found.time)) / SECOND >= 0.2:
        if shifted and late == (slope > 0):
            parts.append(f"{_seconds(slope * 3600)} more each hour")
        else:
            parts.append(f"drifts {_seconds(slope * 3600)} {'later' if slope > 0 else 'earlier'} each hour")
    parts += [
        f"jumps {_seconds(size)} {'later' if size > 0 else 'earlier'} at {timestamp(at)}"
        for at, size in clock.jumps[:3]
    ]
    if len(clock.jumps) > 3:
        parts.append(f"jumps {plural(len(clock.jumps) - 3, 'more time')}")
    return ", and ".join(parts)


def _seconds(value: float) -> str:
    return f"{abs(value):.1f} s" if abs(value) < 9.95 else f"{abs(value):,.0f} s"


def _cause(clock: Clock) -> str | None:
    rate = 1 + (clock.slope or 0.0)
    # Tolerances grow with the ratio, which keeps 25/23.976 apart from an ordinary drift.
    near = (
        cause
        for known, cause in KNOWN_RATIOS.items()
        if abs(np.log(rate / known)) < 0.05 * abs(np.log(known))
    )
    return next(near, None)


def click_findings(joins: Joins) -> list[Finding]:
    """Stretches in which click after click misses."""
    found = pair_timestamps(joins)
    at = (_outcome(found.error, joins.settings) != 1).nonzero()[0]
    if len(at) < _FEWEST_MISSES:
        return []
    bounds = runs(np.arange(len(at)), at[1:] - at[:-1] > 2)
    findings = []
    for first, last in bounds[:, bounds[1] - bounds[0] + 1 >= _FEWEST_MISSES].T.tolist():
        misses = at[first : last + 1]
        typical = float(np.sort(found.error[misses])[len(misses) // 2]) / SECOND
        start, end = found.time[misses[[0, -1]]].tolist()
        detail = (
            f"{len(misses)} clicks miss, typically {_seconds(typical)} {'late' if typical > 0 else 'early'}"
        )
        people = tuple(sorted({joins.reference.speakers[person] for person in found.person[misses].tolist()}))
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


class _Sample(NamedTuple):
    timing: Timing
    timestamps: Timestamps
    # On the corrected clock if there is a fault, and otherwise as they are.
    errors: Corrected


def _sample(joins: Joins) -> _Sample:
    found = pair_timestamps(joins)
    timing = _of_recording(found, joins)
    if timing.fault and found.clock:
        retimed = joins.hypothesis.retimed(found.clock.corrected)
        joins = Joins(joins.recording._replace(hypothesis=retimed), joins.settings)
    tcpwer = word_errors(joins.words, joins.timed_alignment) if joins.has_word_times else None
    return _Sample(timing, found, Corrected(der(joins), tcpwer))


def _pooled(samples: Sequence[_Sample], settings: Settings) -> Timing:
    timing = (
        samples[0].timing
        if len(samples) == 1
        else _from_errors([each.timestamps for each in samples], settings)
    )
    faults = [fault for each in samples for fault in each.timing.clock_faults]
    corrected = pool(each.errors for each in samples) if faults else None
    return msgspec.structs.replace(timing, clock_faults=faults, corrected=corrected)


def _missing(joins: Joins) -> dict[str, str]:
    if pair_timestamps(joins).clock:
        return {}
    return {"clock": "too few timestamps could be paired to fit an offset or drift"}


TIMING = Measure(
    "timing",
    Needs.TIMES,
    {"timing": Field(_sample, _pooled)},
    (Figure("click", "Clicks that land", "Clicks land", "click", higher_is_better=True, question=2),),
    missing=_missing,
    findings=click_findings,
    finding_titles={"clicks_miss": "Clicks miss"},
    shortcuts={"click": "timing.click"},
    per_recording=("timing.offset", "timing.drift"),
)
