"""Whether two runs of words say the same in different writing."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from attrib.arrays import Array, Ints, Mask
from attrib.sides import Side, Sides
from attrib.text.basic import basic
from attrib.text.forms import (
    MONTHS,
    Forms,
    continues_number,
    is_numeric,
    may_be_one_number,
    number_forms,
    plain_forms,
)
from attrib.text.languages import LANGUAGES, is_negation
from attrib.text.number_words import values_of
from attrib.text.words import Words
from attrib.transcript import Text

_MOST_WORDS = 32
_MOST_GROUPS = 5
# Numbers elsewhere, and other words in English: no evidence in a text whose language is unknown.
_FALSE_FRIENDS = frozenset(["cent", "dos", "due", "elf", "mil", "once", "otto", "um", "un"])


class Run:
    """One side's words in some order, with the signs that normalising took from them."""

    def __init__(self, side: Words, order: Ints, spellings: Array) -> None:
        self.side, self.order = side, order
        self.token, self.source = side.token[order], side.source[order]
        self.words: list[str] = spellings[self.token].tolist()
        self.speaker: list[int] = side.speaker[order].tolist()
        self.near_ampersand = _near_ampersand(side.text)[self.source]
        self._forms: dict[tuple[int, str], Forms] = {}

    def forms(self, at: int, language: str) -> Forms:
        if (at, language) not in self._forms:
            self._forms[at, language] = self._forms_in_context(at, language)
        return self._forms[at, language]

    def _forms_in_context(self, at: int, language: str) -> Forms:
        word = self.words[at]
        if not is_numeric(word):
            return plain_forms(word, self.near_ampersand.item(at) and self._mark_after(at) == "&", language)
        following = takewhile(continues_number, self.words[at + 1 : at + _MOST_GROUPS])
        return number_forms((word, *following), self._mark_after(at), self.words[at - 1] in MONTHS, language)

    def _mark_after(self, at: int) -> str:
        """The sign that follows a word where it is written, even after a space."""
        tokens, source = self.side.text.token, self.source[at]
        vocabulary, passed = self.side.text.vocabulary, 1
        while passed <= at and self.source[at - passed] == source:
            passed += 1
        after = vocabulary[tokens[source + 1]][0] if source + 1 < len(tokens) else ""
        return _mark_in(vocabulary[tokens[source]], passed) or (after if after in ("%", "&") else "")


def _near_ampersand(text: Text) -> Mask:
    """The tokens that hold an ampersand, or stand before one that does."""
    near = np.zeros(len(text.token), bool)
    if "&" in "".join(text.vocabulary):
        near = np.array(["&" in token for token in text.vocabulary])[text.token]
        near[:-1] |= near[1:]
    return near


@lru_cache(maxsize=1 << 14)
def _mark_in(token: str, words: int) -> str:
    marks = re.finditer(r"[%&:]|\.$", token)
    return next((each[0] for each in marks if len(basic(token[: each.start()])) == words), "")


def same_speech(runs: Sides[Run], at: int, other: int, language: str | None) -> tuple[int, int] | None:
    """Where the longest runs end that begin at these places, differ in writing, and may be said alike."""
    said, heard = runs.reference.words, runs.hypothesis.words
    numbers = is_numeric(said[at]) + is_numeric(heard[other])
    if numbers == 2 and not may_be_one_number(said[at], heard[other]):
        return None
    # Digits on one side only may have been said in any language.
    for code in [language] if language else LANGUAGES if numbers == 1 else ["en"]:
        for stop, other_stop in _agreeing(runs, (at, other), code):
            mine, theirs = tuple(said[at:stop]), tuple(heard[other:other_stop])
            guessed = language is None and code != "en"
            if (
                mine != theirs
                and not (guessed and _doubtful(mine, theirs))
                and _means_the_same(mine, theirs, code)
            ):
                return stop, other_stop
    return None


def _doubtful(*runs: Sequence[str]) -> bool:
    """Whether runs that agree in some language are too little to show that they were said in it."""
    return any(" ".join(words) in _FALSE_FRIENDS for words in runs) or all(
        any(map(is_numeric, words)) for words in runs
    )


def _agreeing(runs: Sides[Run], starts: tuple[int, int], language: str) -> list[tuple[int, int]]:
    """Spell out the side that is behind, until neither is. Returns where that happens, furthest first."""
    opener = Side.REFERENCE if is_numeric(runs.hypothesis.words[starts[1]]) else Side.HYPOTHESIS
    # The next word of each side, the side that is behind, and the letters by which it is.
    states, ends = [(starts, opener, "")], []
    seen = set()
    for places, side, owed in states:
        run, at, start = runs[side], places[side], starts[side]
        if at - start >= _MOST_WORDS or at >= len(run.words) or run.speaker[at] != run.speaker[start]:
            continue
        for size, form in run.forms(at, language).get(owed[:1], ()):
            if form.startswith(owed):
                behind, left = side.other, form[len(owed) :]
            elif owed.startswith(form):
                behind, left = side, owed[len(form) :]
            else:
                continue
            moved = (at + size, places[1]) if side is Side.REFERENCE else (places[0], at + size)
            if not left:
                ends.append(moved)
            elif (state := (moved, behind, left)) not in seen:
                seen.add(state)
                states.append(state)
    return sorted(ends, key=sum, reverse=True)


@lru_cache(maxsize=1 << 12)
def _means_the_same(said: tuple[str, ...], heard: tuple[str, ...], language: str) -> bool:
    """Letters can agree by chance: "no table" is not "notable", nor "20 5" 25, nor "of ten" "often"."""
    mine, theirs = (sum(is_negation(word, language) for word in words) for words in (said, heard))
    if mine != theirs:
        return False
    if any(map(is_numeric, said)) != any(map(is_numeric, heard)):
        return True
    # "one" is no number in "any one".
    values = [
        values_of([word for word in words if word != "one" or len(said + heard) > 3], language)
        for words in (said, heard)
    ]
    # A word amid the digits shows that they are a number half written out: "2 dollars and 37 cents".
    half_written = any(
        len(words) > 2 and not all(map(is_numeric, words)) and any(map(is_numeric, words))
        for words in (said, heard)
    )
    return values[0] == values[1] or (half_written and min(map(len, values)) == 1)
