"""A system's own confidences against what happened (Brier 1950; calibration error over ten bands)."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Mask, running_total
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, once
from attrib.matching.words.join import CORRECT, WRONG_SPEAKER
from attrib.metrics.counts import Record
from attrib.metrics.measure import Field, Measure, Needs
from attrib.settings import Settings
from attrib.spans import STRIDE, covered, lengths, union
from attrib.transcript import Turns

_BANDS = 10


class Claims(NamedTuple):
    confidence: Floats
    right: Mask


class Band(Record, frozen=True):
    low: float
    high: float
    count: int
    confidence: float
    right: float


class Calibration(Record, frozen=True):
    count: int
    errors: int
    calibration_error: float
    brier: float
    # Expected errors left once the least confident tenth is put right; ties are reviewed at random.
    errors_after_review: float
    bands: list[Band]


class Confidence(Record, frozen=True):
    words: Calibration | None
    speakers: Calibration | None


def calibration(claims: list[Claims]) -> Calibration | None:
    if not sum(len(each.right) for each in claims):
        return None
    confidence, right = (np.concatenate(column) for column in zip(*claims, strict=True))
    band = np.minimum((confidence * _BANDS + 1e-9).astype(np.int64), _BANDS - 1)
    count, claimed, was_right = (np.bincount(band, weights, _BANDS) for weights in (None, confidence, right))
    reviewed = len(right) // 10
    edge = np.partition(confidence, reviewed)[reviewed]
    below, tied = confidence < edge, confidence == edge
    caught = (~right[below]).sum() + (~right[tied]).mean() * (reviewed - below.sum())
    errors = int((~right).sum())
    return Calibration(
        len(right),
        errors,
        float(abs(claimed - was_right).sum() / len(right)),
        float(((confidence - right) ** 2).mean()),
        errors - float(caught),
        [
            Band(at / _BANDS, (at + 1) / _BANDS, size, float(claimed[at] / size), float(was_right[at] / size))
            for at, size in enumerate(count.tolist())
            if size
        ],
    )


@once
def word_claims(joins: Joins) -> list[Claims]:
    """A word is right if it was said, by whomever."""
    text = joins.hypothesis.text
    if not joins.has_words or text is None or text.confidence is None:
        return []
    return _given(
        text.confidence[joins.words.hypothesis.row], joins.word_join.hypothesis_class <= WRONG_SPEAKER
    )


@once
def speaker_claims(joins: Joins) -> list[Claims]:
    """A recognised word's speaker is right or wrong.

    Without words, a turn is right if its person speaks in half of it.
    """
    text = joins.hypothesis.text
    if joins.has_words and text is not None and text.speaker_confidence is not None:
        classes = joins.word_join.hypothesis_class
        known = classes <= WRONG_SPEAKER
        return _given(text.speaker_confidence[joins.words.hypothesis.row[known]], classes[known] == CORRECT)
    turns = joins.hypothesis.segments
    if turns.confidence is None and text is not None and text.times is not None:
        turns = Turns(text.times, text.speaker, text.speaker_confidence)
    if turns.confidence is None or not joins.has_times:
        return []
    time = joins.time
    clock = running_total(joins.durations["scored"])
    spans = np.interp(turns.times, time.cuts, clock).astype(np.int64)
    speech = union(clock[time.reference.times] + time.reference.speaker * STRIDE)
    person = inverse(joins.time_mapping, joins.shape[1])[turns.speaker]
    right = 2 * covered(speech, spans + person * STRIDE) >= lengths(spans)
    scored = lengths(spans) > 0
    return _given(turns.confidence[scored], right[scored])


def _given(confidence: Floats, right: Mask) -> list[Claims]:
    given = ~np.isnan(confidence)
    return [Claims(confidence[given], right[given])]


def _pooled(samples: Sequence[tuple[list[Claims], list[Claims]]], _: Settings) -> Confidence:
    words, speakers = (calibration(list(chain.from_iterable(each))) for each in zip(*samples, strict=True))
    return Confidence(words, speakers)


def _missing(joins: Joins) -> dict[str, str]:
    if any(len(each.right) for each in (*word_claims(joins), *speaker_claims(joins))):
        return {}
    return {"confidence": "the hypothesis gives no confidences that the reference can test"}


CONFIDENCE = Measure(
    "confidence",
    Needs.NOTHING,
    {"confidence": Field(lambda joins: (word_claims(joins), speaker_claims(joins)), _pooled)},
    missing=_missing,
)
