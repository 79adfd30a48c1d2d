"""The word join as rows in order of time, which the tables, the page and Praat all show."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Floats, Ints
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins
from attrib.matching.time.scope import REGIONS
from attrib.matching.words.join import CLASSES
from attrib.spans import SECOND
from attrib.text.words import Words


class Aligned(NamedTuple):
    # Each row's word on either side, or -1.
    said: Ints
    heard: Ints
    word_class: Ints
    # -1 without times.
    region: Ints


def aligned(joins: Joins) -> Aligned:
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
    return Aligned(*rows[:, position.argsort(kind="stable")])


def seconds_of(words: Words) -> Floats:
    """Starts above ends, NaN without times."""
    return words.times / SECOND if words.timed else np.full((2, len(words)), np.nan)


def pick(values: Array, at: Ints, blank: object = None) -> Array:
    """`values[at]`, with `blank` where `at` is -1."""
    padded = np.empty(len(values) + 1, object if blank is None else values.dtype)
    padded[:-1], padded[-1] = values, blank
    return padded[at]


def word_columns(joins: Joins) -> dict[str, Array]:
    rows = aligned(joins)
    columns = {
        "class": np.array(CLASSES, object)[rows.word_class],
        "region": pick(np.array(REGIONS, object), rows.region),
    }
    sides = zip(
        ("reference", "hypothesis"), joins.words, (joins.reference, joins.hypothesis), rows[:2], strict=True
    )
    for side, words, transcript, at in sides:
        start, end = seconds_of(words)
        columns |= {
            side: pick(np.array(joins.lexicon.spellings(), object)[words.token], at),
            f"{side}_speaker": pick(np.array(transcript.speakers, object)[words.speaker], at),
            f"{side}_start": pick(start, at, np.nan),
            f"{side}_end": pick(end, at, np.nan),
            f"{side}_measured": pick(words.measured[0], at, False),
        }
    return columns
