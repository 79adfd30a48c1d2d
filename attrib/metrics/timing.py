"""Timestamp error, the clock behind it, and whether a click on a word plays that word."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from attrib.matching.clicks import Basis, Clicked, clicked
from attrib.matching.clock.timestamps import pair_timestamps
from attrib.matching.joins import Joins
from attrib.matching.time.scope import REGIONS
from attrib.metrics.clicks import (
    Clicks,
    Spread,
    by_name,
    click_findings,
    clicks_by,
    least_pre_roll,
    spread_of,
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


def _from_clicks(evidence: Sequence[Clicked], settings: Settings) -> Timing:
    """The figures that need no clock, of one recording or many."""
    error, region, end_error, wait = (
        np.concatenate([getattr(each, name) for each in evidence])
        for name in ("error", "region", "end_error", "wait")
    )
    by_region, starts = clicks_by(error, region, len(REGIONS), settings), spread_of(error)
    items = sum(each.items for each in evidence)
    return Timing(
        basis=Counter(each.basis for each in evidence).most_common(1)[0][0],
        measured=len(error),
        items=items,
        covered=ratio(len(error), items),
        median_error=starts.median if starts else None,
        p95_error=starts.p95 if starts else None,
        starts=starts,
        ends=spread_of(end_error),
        click=Clicks(*by_region.sum(axis=0).tolist()),
        click_by_region=by_name(REGIONS, by_region),
        pre_roll=least_pre_roll(error, settings),
        wait=spread_of(wait),
    )


def _of_recording(joins: Joins) -> Timing:
    people, clicks, pairs = joins.reference.speakers, clicked(joins), pair_timestamps(joins)
    by_speaker = by_name(people, clicks_by(clicks.error, clicks.person, len(people), joins.settings))
    result = msgspec.structs.replace(_from_clicks([clicks], joins.settings), click_by_speaker=by_speaker)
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
    timing = (
        samples[0].timing if len(samples) == 1 else _from_clicks([each.clicks for each in samples], settings)
    )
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
