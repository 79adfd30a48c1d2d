"""Words that matter more: a user's terms, participants' names, numbers and negations."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, running_total, runs
from attrib.matching.joins import Joins, once
from attrib.matching.words.join import CORRECT, WRONG_SPEAKER
from attrib.metrics.counts import Rate
from attrib.metrics.findings import Finding
from attrib.metrics.measure import Field, Measure, Needs
from attrib.settings import Settings
from attrib.spans import SECOND
from attrib.text.basic import basic
from attrib.text.labels import is_name
from attrib.text.phrases import optional_rule, words_of
from attrib.text.words import Words

KINDS = ("term", "name", "number", "negation")
_TERM, _NAME, _NUMBER, _NEGATION = range(4)
# In words, as other findings: a user's own term outranks a short missing passage.
_SEVERITY = (8.0, 3.0, 2.0, 2.0)
_CONTEXT = 3
_PHRASE_PAUSE = SECOND
_NUMBERS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|"
    r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|trillion|\S*\d\S*"
)
_NEGATIONS = r"no|not|never|none|nobody|nothing|nowhere|neither|nor|cannot|without|\w+n't"
# Parts of a speaker's name that are more often something else.
_NOT_NAMES = frozenset(["de", "dr", "mr", "mrs", "ms", "of", "prof", "the", "van", "von"])


class Recovery(Rate, frozen=True):
    total: int
    # Word for word, under any speaker; and under the right one.
    recovered: int
    right_speaker: int
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.right_speaker, self.total


class Mentions(NamedTuple):
    """Positions in the reference's streams."""

    kind: Ints
    start: Ints
    stop: Ints
    recovered: Ints
    right_speaker: Ints


@lru_cache(maxsize=1 << 17)
def _kind_of(word: str) -> int:
    plain = "".join(basic(word))
    return _NUMBER if re.fullmatch(_NUMBERS, plain) else _NEGATION if re.fullmatch(_NEGATIONS, plain) else -1


@lru_cache(maxsize=8)
def _term_words(settings: Settings) -> list[list[str]]:
    rule = optional_rule(settings) or list
    phrases = dict.fromkeys(tuple(rule(words_of(term, settings))) for term in settings.terms)
    return [list(phrase) for phrase in phrases if phrase]


def _name_words(people: Iterable[str]) -> set[str]:
    parts = (part for name in people if is_name(name) for part in name.replace("_", " ").split())
    return {word for part in parts for word in basic(part) if len(word) > 1} - _NOT_NAMES


def _phrases(said: Words) -> Ints:
    """A number for each stretch of one person's speech without a long pause, in the order of the streams."""
    return running_total(said.breaks(said.streams, _PHRASE_PAUSE))[: len(said)]


@once
def find_mentions(joins: Joins) -> Mentions:
    said, numbers = joins.words.reference, joins.lexicon.numbers
    token, speaker = said.token[said.streams], said.speaker[said.streams]
    kind = np.fromiter(map(_kind_of, numbers), np.int64, len(numbers))
    for name in _name_words(joins.reference.speakers):
        # The capitalised forms are for --normalize none.
        kind[[numbers[form] for form in (name, name.title(), name.upper()) if form in numbers]] = _NAME
    kind, at = kind[token], (kind[token] >= 0).nonzero()[0]
    # "four thousand two hundred" is one number.
    goes_on = (
        (np.diff(at) == 1)
        & (np.diff(_phrases(said)[at]) == 0)
        & (kind[at[1:]] == _NUMBER)
        & (kind[at[:-1]] == _NUMBER)
    )
    start, last = runs(at, ~goes_on)
    found = [(kind[start], start, last + 1)]
    for phrase in _term_words(joins.settings):
        if len(phrase) <= len(token) and all(word in numbers for word in phrase):
            start = (token[: len(token) - len(phrase) + 1] == numbers[phrase[0]]).nonzero()[0]
            for step, word in enumerate(phrase[1:], 1):
                start = start[
                    (token[start + step] == numbers[word]) & (speaker[start + step] == speaker[start])
                ]
            found.append((np.full(len(start), _TERM), start, start + len(phrase)))
    kind, start, stop = np.hstack(found)
    classes = joins.word_join.reference_class[said.streams]
    recovered, right = (running_total(classes > worst) for worst in (WRONG_SPEAKER, CORRECT))
    return Mentions(kind, start, stop, recovered[start] == recovered[stop], right[start] == right[stop])


def count_terms(joins: Joins) -> dict[str, Recovery]:
    mentions = find_mentions(joins)
    counts = (
        np.bincount(mentions.kind[which], minlength=len(KINDS)).tolist()
        for which in (slice(None), mentions.recovered, mentions.right_speaker)
    )
    return {f"{kind}s": Recovery(*row) for kind, *row in zip(KINDS, *counts, strict=True)}


def term_findings(joins: Joins) -> list[Finding]:
    """Each miss among its neighbours. There can be thousands, so this works on lists."""
    mentions = find_mentions(joins)
    missed = (~mentions.right_speaker).nonzero()[0]
    if not len(missed):
        return []
    said, heard = joins.words
    order = said.streams
    spellings = np.array(joins.lexicon.spellings(), object)
    written, person = spellings[said.token[order]].tolist(), said.speaker[order].tolist()
    partner = joins.word_join.partner[order]
    # The added last entry stands for "no partner".
    heard_as = np.append(spellings[heard.token], "…")[partner].tolist()
    label = np.append(heard.speaker, -1)[partner].tolist()
    times = _times(joins, order[mentions.start[missed]], order[mentions.stop[missed] - 1])
    phrase, firsts, stops = _phrases(said), mentions.start[missed], mentions.stop[missed]
    lows = np.maximum(firsts - _CONTEXT, phrase.searchsorted(phrase[firsts])).tolist()
    highs = np.minimum(stops + _CONTEXT, phrase.searchsorted(phrase[stops - 1], "right")).tolist()
    findings = []
    for kind, start, stop, recovered, _, (time, end), around in zip(
        *(column[missed].tolist() for column in mentions), times, map(slice, lows, highs), strict=True
    ):
        fate = (
            "went to the wrong speaker"
            if recovered
            else f"became “{_with_gaps(heard_as[start:stop]).strip('… ')}”"
        )
        labels = tuple({joins.hypothesis.speakers[each]: None for each in label[start:stop] if each >= 0})
        findings.append(
            Finding(
                recording=joins.recording.id,
                time=time,
                end=end,
                kind=KINDS[kind],
                severity=_SEVERITY[kind],
                speakers=(joins.reference.speakers[person[start]],),
                labels=labels,
                reference=" ".join(written[around]),
                hypothesis=_with_gaps(heard_as[around]),
                detail=f"“{' '.join(written[start:stop])}” {fate if labels else 'was missed'}",
            )
        )
    return findings


def _with_gaps(words: list[str]) -> str:
    return " ".join(
        [word for word, before in zip(words, ["", *words], strict=False) if not word == before == "…"]
    )


def _times(joins: Joins, first: Ints, last: Ints) -> list[tuple[float | None, float | None]]:
    said, heard = joins.words
    if said.timed:
        return list(
            zip(
                (said.times[0][first] / SECOND).tolist(), (said.times[1][last] / SECOND).tolist(), strict=True
            )
        )
    if not heard.timed or not len(heard):
        return [(None, None)] * len(first)
    # The hypothesis's clock is the only one: take the last word paired so far.
    nearest = np.maximum.accumulate(np.maximum(joins.word_join.partner, 0))[first]
    return [(start, end) for start, end in (heard.times[:, nearest].T / SECOND).tolist()]


TERMS = Measure(
    "terms",
    Needs.WORDS,
    {"terms": Field(count_terms)},
    findings=term_findings,
    finding_titles=dict(
        zip(KINDS, ("Protected term", "Participant's name", "Number", "Negation"), strict=True)
    ),
)
