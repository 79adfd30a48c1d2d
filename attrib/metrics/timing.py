"""Timestamp error, the clock behind it, and whether a click on a word plays that word."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from attrib.matching.clicks import Basis, Clicked, clicked
from attrib.matching.clock.timestamps import pair_timestamps
from attrib.matching.joins import Joins, batched
from attrib.matching.time.batch import Batch
from attrib.matching.time.scope import REGIONS
from attrib.metrics.clicks import (
    Clicks,
    Spread,
    click_findings,
    clicks_by,
    gather,
    least_pre_rolls,
    spreads,
)
from attrib.metrics.clock_faults import cause_of, describe
from attrib.metrics.counts import Counts, Record, pool, ratio
from attrib.metrics.der import Der, der
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.metrics.word_errors import WordErrors, word_errors
from attrib.settings import Settings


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
    # The reference's items that were clicked, all that it has, and the share.
    measured: int
    items: int
    covered: float | None = None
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


def _from_clicks(evidence: Sequence[Clicked], settings: Settings, *, as_one: bool = False) -> list[Timing]:
    """The figures that need no clock: of each recording, or of all together."""
    errors, regions, end_errors, waits = (
        gather(evidence, name, as_one=as_one) for name in ("error", "region", "end_error", "wait")
    )
    error, recordings = errors
    cell = recordings.group * len(REGIONS) + regions.values
    by_region = iter(clicks_by(error, cell, recordings.count * len(REGIONS), settings))
    kinds = [(each.basis, each.items) for each in evidence]
    if as_one:
        kinds = [
            (Counter(basis for basis, _ in kinds).most_common(1)[0][0], sum(items for _, items in kinds))
        ]
    return [
        Timing(
            basis=basis,
            measured=click.total,
            items=items,
            covered=ratio(click.total, items),
            median_error=starts.median if starts else None,
            p95_error=starts.p95 if starts else None,
            starts=starts,
            ends=ends,
            click=click,
            click_by_region=dict(zip(REGIONS, by_region, strict=False)),
            pre_roll=pre_roll,
            wait=wait,
        )
        for (basis, items), click, pre_roll, starts, ends, wait in zip(
            kinds,
            clicks_by(error, recordings.group, recordings.count, settings),
            least_pre_rolls(errors, settings),
            *map(spreads, (errors, end_errors, waits)),
            strict=True,
        )
    ]


@batched
def _without_clock(batch: Batch) -> list[Timing]:
    evidence = list(map(clicked, batch.members))
    error, recordings = gather(evidence, "error")
    person = gather(evidence, "person").values + batch.people.firsts[recordings.group]
    clicks = clicks_by(error, person, batch.shape[0], batch.settings)
    return [
        msgspec.structs.replace(timing, click_by_speaker=dict(own))
        for timing, own in zip(
            _from_clicks(evidence, batch.settings),
            batch.people.parts(list(zip(batch.speakers.reference, clicks, strict=True))),
            strict=True,
        )
    ]


def _of_recording(joins: Joins) -> Timing:
    result, pairs = _without_clock(joins), pair_timestamps(joins)
    if (clock := pairs.clock) is None:
        return result
    faulty = clock.is_faulty(pairs.time)
    return msgspec.structs.replace(
        result,
        offset=round(clock.offset, 6),
        drift=None if clock.slope is None else round(clock.slope * 3600, 6),
        jumps=[Jump(round(at, 3), round(size, 6)) for at, size in clock.jumps],
        fault=describe(clock, pairs.time) if faulty else None,
        cause=cause_of(clock) if faulty else None,
        clock_faults=[joins.recording.id] if faulty else [],
    )


class _Sample(NamedTuple):
    timing: Timing
    clicks: Clicked
    # On the corrected clock if there is a fault, and otherwise as they are.
    errors: Corrected


def _sample(joins: Joins) -> _Sample:
    timing, clicks = _of_recording(joins), clicked(joins)
    if timing.fault and (clock := pair_timestamps(joins).clock):
        retimed = joins.hypothesis.retimed(clock.corrected)
        joins = Joins(joins.recording._replace(hypothesis=retimed), joins.settings)
    tcpwer = word_errors(joins.words, joins.timed_alignment) if joins.has_word_times else None
    return _Sample(timing, clicks, Corrected(der(joins) if joins.has_times else None, tcpwer))


def _pooled(samples: Sequence[_Sample], settings: Settings) -> Timing:
    timing = samples[0].timing
    if len(samples) > 1:
        [timing] = _from_clicks([each.clicks for each in samples], settings, as_one=True)
    faults = [fault for each in samples for fault in each.timing.clock_faults]
    corrected = pool(each.errors for each in samples) if faults else None
    return msgspec.structs.replace(timing, clock_faults=faults, corrected=corrected)


def _missing(joins: Joins) -> dict[str, str]:
    if pair_timestamps(joins).clock:
        return {}
    return {"clock": "too few timestamps could be paired to support an offset or drift"}


TIMING = Measure(
    "timing",
    Needs.STARTS,
    {"timing": Field(_sample, _pooled)},
    (
        Figure(
            "click",
            "Clicks that land",
            "Clicks land",
            "click",
            higher_is_better=True,
            question=2,
            of_matches=True,
            basis="timing.basis",
            since=2,
        ),
    ),
    missing=_missing,
    findings=click_findings,
    finding_titles={"clicks_miss": "Clicks miss"},
    shortcuts={"click": "timing.click"},
    per_recording=("timing.offset", "timing.drift"),
)
