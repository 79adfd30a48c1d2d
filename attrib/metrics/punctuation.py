"""Marks and case on the words that are correct. None of it enters a word error rate."""

import re
from functools import lru_cache

import numpy as np

from attrib.arrays import Ints, Mask
from attrib.matching.joins import Joins, once
from attrib.matching.words.join import CORRECT
from attrib.metrics.counts import Counts, Share, derive, ratio
from attrib.metrics.measure import Field, Measure, Needs
from attrib.sides import Side, Sides
from attrib.text.basic import basic
from attrib.text.words import Words

# In rising order, so that the strongest of several marks wins.
_NONE, _COMMA, _STOP, _QUESTION = range(4)
_MARKS = {
    character: mark
    for mark, characters in ((_COMMA, ",，、،"), (_STOP, ".!。！।۔"), (_QUESTION, "?？؟"))
    for character in characters
}
# An ellipsis and an abbreviation end no sentence.
_NO_STOP = re.compile(r"(?i)\.{2,}|\b(?:mrs?|ms|dr|prof|vs|mme|sra?|(?:[^\W\d]\.)+[^\W\d])\.")
# Marks that are rarer than this are slips in a text that has none.
_MOST_WORDS_PER_MARK = 200
_ENDING = re.compile(r"\W*")
_LETTERS = re.compile(r"[^\W\d_]+")
# Scripts without spaces have their marks inside a token.
_CLAUSE = re.compile(r"[^，、。！？]+[，、。！？]+(?=\w)")


class Marks(Counts, frozen=True):
    """How many marks of one kind each side has, and after how many words both have one."""

    reference: int
    hypothesis: int
    matched: int
    precision: float | None = None
    recall: float | None = None

    def __post_init__(self) -> None:
        derive(self, "precision", ratio(self.matched, self.hypothesis))
        derive(self, "recall", ratio(self.matched, self.reference))


class Punctuation(Counts, frozen=True):
    # The correct words, on which all this is counted.
    words: int
    sentence_ends: Marks
    commas: Marks
    question_marks: Marks
    case_errors: Share


@lru_cache(maxsize=1 << 16)
def _final_mark(token: str) -> int:
    if token[-1:].isalnum():
        return _NONE
    ending = _ENDING.findall(_NO_STOP.sub("x", token)[::-1])[0]
    return max((_MARKS.get(character, _NONE) for character in ending), default=_NONE)


def _first_of_token(words: Words) -> Mask:
    first: Mask = np.diff(words.source, prepend=-1) != 0
    return first


def _marks_after(words: Words) -> Ints:
    text = words.text
    everything = "".join(text.vocabulary)
    if text.marks_apart is None and not any(mark in everything for mark in _MARKS):
        return np.full(len(words), _NONE)
    by_token = np.fromiter(map(_final_mark, text.vocabulary), np.int64)[text.token]
    if text.marks_apart is not None:
        apart = text.marks_apart.nonzero()[0]
        by_token[apart] = np.maximum(
            by_token[apart], np.fromiter(map(_final_mark, text.marks_apart[apart]), np.int64)
        )
    _join_lone_marks(words, by_token)
    marks: Ints = by_token[words.source] * (np.diff(words.source, append=-1) != 0)
    firsts = _first_of_token(words).nonzero()[0]
    sizes = np.diff(firsts, append=len(words))
    for first, size in zip(firsts[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True):
        passed = 0
        for clause in _CLAUSE.findall(text.vocabulary[text.token[words.source[first]]]):
            passed += len(basic(clause))
            if 0 < passed < size:
                marks[first + passed - 1] = _final_mark(clause)
    return marks


def _is_lone(token: str) -> bool:
    return not token[:1].isalnum() and not any(map(str.isalnum, token))


def _join_lone_marks(words: Words, by_token: Ints) -> None:
    """A mark that stands alone, as French writes `?`, belongs to its speaker's token before it."""
    text = words.text
    lone = np.fromiter(map(_is_lone, text.vocabulary), bool)[text.token]
    if lone.any():
        order = text.speaker.repeat(text.row_size).argsort(kind="stable")
        owner = np.maximum.accumulate(np.where(lone[order], 0, np.arange(len(order))))
        np.maximum.at(by_token, order[owner], by_token[order])


@once
def _marks(joins: Joins) -> Sides[Ints]:
    return joins.words.map(_marks_after)


@lru_cache(maxsize=1 << 16)
def _first_letters(token: str) -> str:
    return found[0] if (found := _LETTERS.search(token)) else ""


def _case_errors(words: Sides[Words], correct: Sides[Ints]) -> Share:
    """Among the words that begin a token, and that both sides write with the same letters."""
    begins = _first_of_token(words.reference)[correct.reference]
    begins &= _first_of_token(words.hypothesis)[correct.hypothesis]
    said, heard = (
        np.array(list(map(_first_letters, side.text.vocabulary)), object)[
            side.text.token[side.source[at[begins]]]
        ]
        for side, at in zip(words, correct, strict=True)
    )
    same = said == heard
    errors = sum(a.casefold() == b.casefold() for a, b in zip(said[~same], heard[~same], strict=True))
    return Share(errors, errors + int((said[same] != "").sum()))


def _count(said: Mask, heard: Mask) -> Marks:
    return Marks(int(said.sum()), int(heard.sum()), int((said & heard).sum()))


def punctuation(joins: Joins) -> Punctuation:
    right = (joins.word_join.reference_class == CORRECT).nonzero()[0]
    correct = Sides(right, joins.word_join.partner[right])
    said, heard = (marks[at] for marks, at in zip(_marks(joins), correct, strict=True))
    return Punctuation(
        words=len(right),
        sentence_ends=_count(said >= _STOP, heard >= _STOP),
        commas=_count(said == _COMMA, heard == _COMMA),
        question_marks=_count(said == _QUESTION, heard == _QUESTION),
        case_errors=_case_errors(joins.words, correct),
    )


def _missing(joins: Joins) -> dict[str, str]:
    if joins.settings.normalize == "none":
        return {"punctuation": "--normalize none counts marks and case as part of each word"}
    for side in Side:
        if np.count_nonzero(_marks(joins)[side]) * _MOST_WORDS_PER_MARK <= len(joins.words[side]):
            return {"punctuation": f"the {side.name.lower()} has no punctuation"}
    return {}


PUNCTUATION = Measure("punctuation", Needs.WORDS, {"punctuation": Field(punctuation)}, missing=_missing)
