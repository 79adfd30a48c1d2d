"""Live captions: how late, how jumpy, and how long under the wrong name.

A delay runs from the end of the reference's word to the receipt of a message, with no floor. Erasure is the
normalised erasure of Arivazhagan and others.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from attrib.arrays import Array, Floats, Mask
from attrib.matching.joins import Joins, kept
from attrib.matching.replay import replay
from attrib.matching.time.scope import OVERLAP
from attrib.matching.words.join import CORRECT, WRONG_SPEAKER
from attrib.metrics.counts import Counts, Rate, Record, Share, pool, ratio
from attrib.metrics.measure import Field, Figure, Measure, Needs
from attrib.settings import Settings
from attrib.spans import SECOND, ticks
from attrib.transcript import NO_SPEAKER

# Seconds within which a word must be right for good to count as in time.
IN_TIME = 2.0
# Rows of `WordDelays.seconds`, after the first delay.
_STABLE, _SPEAKER, _FINAL = 1, 2, 3


class Delay(Record, frozen=True):
    median: float
    p95: float
    words: int


class Erasure(Rate, frozen=True):
    erased: int
    words: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.erased, self.words


class LabelChanges(Rate, frozen=True):
    changed: int
    words: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.changed, self.words


class WrongSeconds(Counts, frozen=True):
    text: float
    speaker: float


class Delays(Record, frozen=True, kw_only=True):
    first_delay: Delay | None
    stable_delay: Delay | None
    speaker_delay: Delay | None
    final_delay: Delay | None
    # The share of the reference's words that have a delay.
    covered: float | None
    # Of the reference's words with a measured end, those not right for good in time. One never said is late.
    late: Share | None


class Streaming(Delays, frozen=True, kw_only=True):
    erasure: Erasure
    label_changes: LabelChanges
    wrong_seconds: WrongSeconds | None
    by_region: dict[str, Delays] = {}
    # For one recording.
    by_speaker: dict[str, Delays] = {}


class WordDelays(NamedTuple):
    """By word of the reference."""

    # The first, stable, speaker and final delays in seconds, NaN where there is none.
    seconds: Floats
    # Whether it could have one: its end is measured, and the log has times of receipt.
    clocked: Mask
    in_overlap: Mask


class Sample(NamedTuple):
    delays: WordDelays
    erasure: Erasure
    label_changes: LabelChanges
    wrong_seconds: WrongSeconds | None
    by_speaker: dict[str, Delays]


@kept
def live_sample(joins: Joins) -> Sample | None:
    text = joins.hypothesis.text
    if not text or not text.history:
        return None
    played = replay(text.history, as_written=joins.settings.normalize == "none")
    has_receipts = not any(math.isnan(each.received) for each in text.history.updates[:1])
    (said, heard), join = joins.words, joins.word_join
    seconds, clocked = np.full((4, len(said)), np.nan), np.zeros(len(said), bool)
    if has_receipts and said.timed:
        clocked = said.measured[1]
        mine = (clocked & (join.reference_class <= WRONG_SPEAKER)).nonzero()[0]
        last_token = (heard.source if heard.span is None else heard.source + heard.span - 1)[
            join.partner[mine]
        ]
        shown = np.array((played.first_shown, played.stable, played.labelled, played.final))
        seconds[:, mine] = (shown[:, last_token] - said.times[1][mine] / SECOND).round(6)
        seconds[
            _SPEAKER, (join.reference_class != CORRECT) | (joins.hypothesis.speakers == (NO_SPEAKER,))
        ] = np.nan
        if not said.estimated:
            seconds[_FINAL, said.streams[:-1][~said.breaks(said.streams, ticks(joins.settings.join_gap))]] = (
                np.nan
            )
    in_overlap = joins.regions_at(said.middle) >= OVERLAP if clocked.any() else clocked
    delays = WordDelays(seconds, clocked, in_overlap)
    people = np.split(said.streams, said.stream_bounds(joins.shape[0])[1:-1])
    return Sample(
        delays,
        Erasure(played.erased, played.words),
        LabelChanges(int(played.relabelled.sum()), played.words),
        WrongSeconds(round(played.wrong_text_seconds, 6), round(played.wrong_speaker_seconds, 6))
        if has_receipts
        else None,
        {
            name: _delays(delays, own)
            for name, own in zip(joins.speakers.reference, people, strict=False)
            if clocked.any()
        },
    )


def _delay(seconds: Floats) -> Delay | None:
    known = seconds[~np.isnan(seconds)]
    if not len(known):
        return None
    median, p95 = np.percentile(known, (50, 95)).round(6).tolist()
    return Delay(median, p95, len(known))


def _delays(delays: WordDelays, which: Array | slice) -> Delays:
    first, stable, speaker, final = map(_delay, seconds := delays.seconds[:, which])
    clocked = int(delays.clocked[which].sum())
    return Delays(
        first_delay=first,
        stable_delay=stable,
        speaker_delay=speaker,
        final_delay=final,
        covered=ratio(stable.words if stable else 0, seconds.shape[1]) if clocked else None,
        late=Share(clocked - int((seconds[_STABLE] <= IN_TIME).sum()), clocked) if clocked else None,
    )


def _pooled(samples: Sequence[Sample], _: Settings) -> Streaming:
    delays = WordDelays(
        *(np.concatenate(each, axis=-1) for each in zip(*(sample.delays for sample in samples), strict=True))
    )
    timely = all(each.wrong_seconds for each in samples)
    if not timely:
        # Delays of only those logs that have times of receipt could flatter the system.
        delays = delays._replace(seconds=delays.seconds * np.nan, clocked=np.zeros_like(delays.clocked))
    regions = {"single": ~delays.in_overlap, "overlap": delays.in_overlap} if delays.clocked.any() else {}
    return Streaming(
        **msgspec.structs.asdict(_delays(delays, slice(None))),
        erasure=sum((each.erasure for each in samples), Erasure(0, 0)),
        label_changes=sum((each.label_changes for each in samples), LabelChanges(0, 0)),
        wrong_seconds=pool(each.wrong_seconds for each in samples) if timely else None,
        by_region={name: _delays(delays, mask) for name, mask in regions.items()},
        by_speaker=samples[0].by_speaker if len(samples) == 1 else {},
    )


def _figure(name: str, title: str, short: str, *, of_matches: bool = True) -> Figure:
    return Figure(
        f"streaming.{name}", title, short, "word", question=4, by_recording=False, of_matches=of_matches
    )


STREAMING = Measure(
    "streaming",
    Needs.WORDS,
    {"streaming": Field(live_sample, _pooled)},
    (
        _figure("late", f"Words not right for good within {IN_TIME:g} s", "Late words", of_matches=False),
        _figure("erasure", "Words erased, per final word", "Erasure"),
        _figure("label_changes", "Words whose label changed", "Label changes"),
    ),
)
