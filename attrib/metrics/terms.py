"""Words that matter more: a user's terms, participants' names, numbers and negations."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, Mask, running_total, runs
from attrib.matching.assignment import inverse
from attrib.matching.joins import Joins, once
from attrib.matching.words.join import CORRECT, WRONG_SPEAKER
from attrib.metrics.counts import Rate
from attrib.metrics.findings import Finding
from attrib.metrics.measure import Field, Measure, Needs
from attrib.spans import SECOND
from attrib.text.basic import basic
from attrib.text.labels import is_name
from attrib.text.languages import is_negation, known
from attrib.text.number_words import is_number_word, values_of
from attrib.text.words import Words

KINDS = ("term", "name", "number", "negation")
_TERM, _NAME, _NUMBER, _NEGATION = range(4)
# In words, as other findings: a user's own term outranks a short missing passage.
_SEVERITY = (8.0, 3.0, 2.0, 2.0)
_CONTEXT = 3
_LONGEST_NUMBER = 16
_PHRASE_PAUSE = SECOND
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
    # What a number became, where that is more than its words' partners.
    became: dict[int, str]


@lru_cache(maxsize=1 << 17)
def _kind_of(word: str, language: str) -> int:
    plain = "".join(basic(word))
    if any(map(str.isdecimal, plain)) or (
        is_number_word(plain, language) and (language == "en" or values_of([plain], language) != [1])
    ):
        # Outside English, "one" is the article too.
        return _NUMBER
    return _NEGATION if is_negation(plain, language) else -1


def _name_words(people: Iterable[str]) -> set[str]:
    parts = (part for name in people if is_name(name) for part in name.replace("_", " ").split())
    return {word for part in parts for word in basic(part) if len(word) > 1} - _NOT_NAMES


def _phrases(said: Words) -> Ints:
    """A number for each stretch of one person's speech without a long pause, in the order of the streams."""
    return running_total(said.breaks(said.streams, _PHRASE_PAUSE))[: len(said)]


@once
def find_mentions(joins: Joins) -> Mentions:
    said, numbers = joins.words.reference, joins.lexicon.numbers
    token = said.token[said.streams]
    kind = np.fromiter(map(_kind_of, numbers, repeat(joins.language or "en")), np.int64, len(numbers))
    for name in _name_words(joins.reference.speakers):
        # The capitalised forms are for --normalize none.
        kind[[numbers[form] for form in (name, name.title(), name.upper()) if form in numbers]] = _NAME
    is_number = kind == _NUMBER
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
    start, stop = joins.terms
    found.append((np.full(len(start), _TERM), start, stop))
    kind, start, stop = np.hstack(found)
    classes = joins.word_join.reference_class[said.streams]
    recovered, right = (running_total(classes > worst) for worst in (WRONG_SPEAKER, CORRECT))
    mentions = Mentions(
        kind, start, stop, recovered[start] == recovered[stop], right[start] == right[stop], {}
    )
    if (
        joins.settings.normalize == "spoken"
        and joins.settings.unit == "words"
        and len(joins.words.hypothesis)
    ):
        _judge_by_value(mentions, joins, is_number)
    return mentions


def _judge_by_value(mentions: Mentions, joins: Joins, is_number: Mask) -> None:
    """For "one hundred", "a hundred" is the same number. For "five", "twenty five" is not."""
    (said, heard), join = joins.words, joins.word_join
    wrong = (join.hypothesis_class > WRONG_SPEAKER)[heard.streams]
    token, language = heard.token[heard.streams], joins.language or "en"
    stray = np.append(is_number[token] & wrong, False)
    # "and" or "point" between two parts of a number belongs to it.
    conjunction, point = (
        joins.lexicon.numbers.get(each, -1) for each in (known(language).conjunction, "point")
    )
    beside, links = is_number[token], ((token == conjunction) | (token == point)) & wrong
    stray[1:-2] |= links[1:-1] & beside[:-2] & beside[2:]
    place = np.append(inverse(heard.streams, len(heard)), -1)[join.partner[said.streams]]
    first, last = place[mentions.start], place[mentions.stop - 1]
    doubtful = (mentions.kind == _NUMBER) & (~mentions.recovered | stray[first - 1] | stray[last + 1])
    if not doubtful.any():
        return
    spellings = joins.lexicon.array()
    phrase = _phrases(heard)
    for at in doubtful.nonzero()[0].tolist():
        mine = slice(mentions.start[at], mentions.stop[at])
        if not len(paired := place[mine][place[mine] >= 0]):
            continue
        low, high = paired.min(), paired.max()
        while low and stray[low - 1] and phrase[low - 1] == phrase[low]:
            low -= 1
        while stray[high + 1] and phrase[high + 1] == phrase[high]:
            high += 1
        if high - low < _LONGEST_NUMBER and phrase[low] == phrase[high]:
            theirs, person = heard.streams[low : high + 1], said.speaker[said.streams[mine.start]]
            wanted, given = (
                spellings[said.token[said.streams[mine]]].tolist(),
                spellings[heard.token[theirs]].tolist(),
            )
            # A further number beside it is no change to this one.
            values = iter(values_of(given, language))
            same = all(value in values for value in values_of(wanted, language))
            same = same and _letters(wanted) in "".join(given)
            mentions.recovered[at] = same
            mentions.right_speaker[at] = same and (heard.speaker[theirs] == join.mapping[person]).all()
            mentions.became[at] = " ".join(given)


def _letters(words: list[str]) -> str:
    """Those that are joined to digits, as in "q3", and so are part of what the number says."""
    return "".join(re.sub(r"'s$|[\W\d]", "", word) for word in words if re.search(r"\d", word))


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
    spellings = joins.lexicon.array()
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
    for at, kind, start, stop, recovered, (time, end), around in zip(
        missed.tolist(),
        *(
            column[missed].tolist()
            for column in (mentions.kind, mentions.start, mentions.stop, mentions.recovered)
        ),
        times,
        map(slice, lows, highs),
        strict=True,
    ):
        became = mentions.became.get(at) or _with_gaps(heard_as[start:stop]).strip("… ")
        fate = "went to the wrong speaker" if recovered else f"became “{became}”"
        labels = tuple({joins.hypothesis.speakers[each]: None for each in label[start:stop] if each >= 0})
        findings.append(
            Finding(
                recording=joins.recording.id,
                time=time,
                end=end,
                word=int(order[start]),
                kind=KINDS[kind],
                severity=_SEVERITY[kind],
                speakers=(joins.reference.speakers[person[start]],),
                labels=labels,
                reference=" ".join(written[around]),
                hypothesis=_with_gaps(
                    [*heard_as[around.start : start], became or "…", *heard_as[stop : around.stop]]
                ),
                detail=f"“{' '.join(written[start:stop])}” {fate if labels else 'was missed'}",
            )
        )
    return findings


def term_of(finding: Finding) -> str | None:
    """The words that a finding of one of `KINDS` is about. Saved results have them only in the detail."""
    return finding.detail[1:].partition("” ")[0] if finding.kind in KINDS else None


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
