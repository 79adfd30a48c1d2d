"""Errors that come in runs: text added in silence, repetition loops, and speech that went missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, Mask, running_total, runs
from attrib.errors import plural
from attrib.matching.joins import Joins, once
from attrib.matching.time.scope import SILENCE
from attrib.matching.words.join import ADDED, MISRECOGNIZED, MISSED, WRONG_SPEAKER
from attrib.metrics.counts import Counts
from attrib.metrics.findings import Finding, finding_about
from attrib.metrics.measure import Field, Measure, Needs
from attrib.sides import Side
from attrib.spans import SECOND
from attrib.text.words import Words

_FEWEST = {"added": 3, "missing": 5, "wrong_speaker": 5}
_LONGEST_PAUSE = 3 * SECOND
_LONGEST_PHRASE = 30
_FEWEST_REPEATS = 3
_FEWEST_LOOP_WORDS = 6


class PassageCount(Counts, frozen=True):
    count: int
    words: int


class Passages(Counts, frozen=True):
    added: PassageCount
    loops: PassageCount
    missing: PassageCount
    wrong_speaker: PassageCount


class Passage(NamedTuple):
    kind: str
    side: Side
    words: Ints
    errors: int


@once
def find_passages(joins: Joins) -> list[Passage]:
    said, heard = joins.words
    join = joins.word_join
    found = list(_loops(heard, join.hypothesis_class >= MISRECOGNIZED))
    if joins.has_word_times:
        added = (join.hypothesis_class == ADDED) & (joins.word_regions.hypothesis == SILENCE)
        for loop in found:
            added[loop.words] = False
        found += _stretches("added", Side.HYPOTHESIS, heard, added)
    found += _stretches("missing", Side.REFERENCE, said, join.reference_class == MISSED)
    found += _stretches("wrong_speaker", Side.REFERENCE, said, join.reference_class == WRONG_SPEAKER)
    return found


def count_passages(joins: Joins) -> Passages:
    sizes = [
        [each.errors for each in find_passages(joins) if each.kind == kind]
        for kind in ("added", "loop", "missing", "wrong_speaker")
    ]
    return Passages(*(PassageCount(len(each), sum(each)) for each in sizes))


def passage_findings(joins: Joins) -> list[Finding]:
    return [
        finding_about(
            joins,
            each.side,
            each.words,
            kind=each.kind,
            severity=each.errors,
            detail=plural(each.errors, "word"),
        )
        for each in find_passages(joins)
    ]


def _stretches(kind: str, side: Side, words: Words, wrong: Mask) -> Iterator[Passage]:
    """Runs of one speaker's wrong words. A single other word, often a chance match, does not end a run."""
    order = words.streams
    at = wrong[order].nonzero()[0]
    if len(at) < _FEWEST[kind]:
        return
    bounds = runs(np.arange(len(at)), (at[1:] - at[:-1] > 2) | words.breaks(order[at], _LONGEST_PAUSE))
    for first, last in bounds[:, bounds[1] - bounds[0] + 1 >= _FEWEST[kind]].T.tolist():
        yield Passage(kind, side, order[at[first] : at[last] + 1], last - first + 1)


def _loops(heard: Words, wrong: Mask) -> Iterator[Passage]:
    """Stretches in which every three words repeat a recent three, and that the reference does not have."""
    order = heard.streams
    token = heard.token[order]
    size = int(token.max(initial=0)) + 1
    trigram = (token[:-2] * size + token[1:-1]) * size + token[2:]
    ranked = trigram.argsort(kind="stable")
    earlier, later = ranked[:-1], ranked[1:]
    repeats = (trigram[earlier] == trigram[later]) & (later - earlier <= _LONGEST_PHRASE)
    earlier, later = earlier[repeats], later[repeats]
    period = np.zeros(len(token), np.int64)
    period[later] = (later - earlier) * (heard.speaker[order[earlier]] == heard.speaker[order[later + 2]])
    at = period.nonzero()[0]
    bounds = runs(at, at[1:] - at[:-1] > 1)
    errors = running_total(wrong[order])
    done = 0
    for first, last in bounds[:, bounds[1] - bounds[0] >= 2].T.tolist():
        phrase = int(period[first : last + 1].max())
        start, stop = max(first - int(period[first]), done), last + 3
        count = int(errors[stop] - errors[start])
        if stop - start >= _FEWEST_REPEATS * phrase and count >= max(_FEWEST_LOOP_WORDS, (stop - start) / 2):
            done = stop
            yield Passage("loop", Side.HYPOTHESIS, order[start:stop], count)


PASSAGES = Measure(
    "passages",
    Needs.WORDS,
    {"passages": Field(count_passages)},
    findings=passage_findings,
    finding_titles={
        "loop": "Repetition loop",
        "added": "Text added in silence",
        "missing": "Missing passage",
        "wrong_speaker": "Wrong speaker",
    },
)
