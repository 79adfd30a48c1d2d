"""The word join as rows in order of time, which the tables, Praat and `result.at` show."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Floats, Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.time.scope import REGIONS
from attrib.matching.words.join import CLASSES
from attrib.spans import SECOND
from attrib.text.words import Words


class _Aligned(NamedTuple):
    # Each row's word on either side, or -1.
    said: Ints
    heard: Ints
    word_class: Ints
    # -1 without times.
    region: Ints


def _aligned(joins: Joins) -> _Aligned:
    said, heard = joins.words
    join = joins.word_join
    partner_of_heard = inverse(join.partner, len(heard))
    spare = (partner_of_heard < 0).nonzero()[0]
    rows = np.array(
        (
            np.concatenate((np.arange(len(said)), np.full(len(spare), -1))),
            np.concatenate((join.partner, spare)),
            np.concatenate((join.reference_class, join.hypothesis_class[spare])),
            np.full(len(said) + len(spare), -1),
        )
    )
    if joins.has_word_times:
        rows[3] = np.concatenate((joins.word_regions.reference, joins.word_regions.hypothesis[spare]))
        position = np.concatenate((said.middle, heard.middle[spare]))
    else:
        position = np.concatenate((np.arange(len(said)), np.maximum.accumulate(partner_of_heard)[spare]))
    return _Aligned(*rows[:, position.argsort(kind="stable")])


def _seconds_of(words: Words) -> Floats:
    """Starts above ends, NaN without times."""
    return words.times / SECOND if words.timed else np.full((2, len(words)), np.nan)


def _pick(values: Array, at: Ints, blank: object = None) -> Array:
    """`values[at]`, with `blank` where `at` is -1."""
    padded = np.empty(len(values) + 1, object if blank is None else values.dtype)
    padded[:-1], padded[-1] = values, blank
    return padded[at]


def word_columns(joins: Joins) -> dict[str, Array]:
    rows = _aligned(joins)
    columns = {
        "class": np.array(CLASSES, object)[rows.word_class],
        "region": _pick(np.array(REGIONS, object), rows.region),
    }
    spellings = joins.lexicon.array()
    sides = zip(
        ("reference", "hypothesis"), joins.words, joins.speakers, (rows.said, rows.heard), strict=True
    )
    for side, words, speakers, at in sides:
        start, end = _seconds_of(words)
        columns |= {
            side: _pick(spellings[words.token], at),
            f"{side}_speaker": _pick(np.array(speakers, object)[words.speaker], at),
            f"{side}_start": _pick(start, at, np.nan),
            f"{side}_end": _pick(end, at, np.nan),
            f"{side}_measured": _pick(words.measured[0], at, False),
        }
    return columns
