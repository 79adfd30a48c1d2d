"""Whether two runs of words say the same in different writing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

import numpy as np

from attrib.arrays import Ints
from attrib.sides import Side, Sides
from attrib.text.basic import basic
from attrib.text.forms import MONTHS, Forms, continues_number, is_numeric, number_forms, plain_forms
from attrib.text.languages import LANGUAGES, is_negation
from attrib.text.number_words import values_of
from attrib.text.words import Words

_MOST_WORDS = 32
_MOST_GROUPS = 5
# Numbers elsewhere, and other words in English: no evidence in a text whose language is unknown.
_FALSE_FRIENDS = frozenset(["cent", "dos", "due", "elf", "mil", "once", "otto", "um", "un"])


class Run:
    """One side's words in some order, with the signs that normalising took from them."""

    def __init__(self, words: Words, order: Ints) -> None:
        self.side = words
        self.source: list[int] = words.source[order].tolist()
        self.has_ampersand = "&" in "".join(words.text.vocabulary)
        self.words: list[str] = np.array(words.lexicon.spellings(), object)[words.token[order]].tolist()
        self.speaker: list[int] = words.speaker[order].tolist()

    def forms(self, at: int, language: str) -> Forms:
        word = self.words[at]
        if not is_numeric(word):
            return plain_forms(word, self.has_ampersand and self._mark_after(at) == "&", language)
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


@lru_cache(maxsize=1 << 14)
def _mark_in(token: str, words: int) -> str:
    marks = re.finditer(r"[%&:]|\.$", token)
    return next((each[0] for each in marks if len(basic(token[: each.start()])) == words), "")


def same_speech(runs: Sides[Run], starts: Sides[int], language: str | None) -> Sides[int] | None:
    """Where the longest runs end that begin here, differ in writing, and may be said alike."""
    first = runs.reference.words[starts.reference] + runs.hypothesis.words[starts.hypothesis]
    for code in [language] if language else list(LANGUAGES) if is_numeric(first) else ["en"]:
        for stops in sorted(_agreeing(runs, starts, code), key=sum, reverse=True):
            said, heard = (
                run.words[start:stop] for run, start, stop in zip(runs, starts, stops, strict=True)
            )
            foreign = language is None and code != "en"
            doubtful = foreign and (
                _FALSE_FRIENDS.intersection(map(" ".join, (said, heard)))
                or all(any(map(is_numeric, each)) for each in (said, heard))
            )
            if said != heard and not doubtful and _means_the_same(said, heard, code):
                return stops
    return None


def _agreeing(runs: Sides[Run], starts: Sides[int], language: str) -> Iterator[Sides[int]]:
    """Spell out the side that is behind, until neither is."""
    # The next word of each side, the side that is behind, and the letters by which it is.
    opener = Side.REFERENCE if is_numeric(runs.hypothesis.words[starts.hypothesis]) else Side.HYPOTHESIS
    states = [((*starts,), opener, "")]
    seen = set(states)
    for places, side, owed in states:
        run, at = runs[side], places[side]
        if (
            at - starts[side] >= _MOST_WORDS
            or at >= len(run.words)
            or run.speaker[at] != run.speaker[starts[side]]
        ):
            continue
        for size, form in run.forms(at, language).get(owed[:1], ()):
            if form.startswith(owed) or owed.startswith(form):
                moved = (at + size, places[1]) if side is Side.REFERENCE else (places[0], at + size)
                state = (
                    (moved, side.other, form[len(owed) :])
                    if len(form) > len(owed)
                    else (moved, side, owed[len(form) :])
                )
                if not state[2]:
                    yield Sides(*moved)
                elif state not in seen:
                    seen.add(state)
                    states.append(state)


def _means_the_same(said: list[str], heard: list[str], language: str) -> bool:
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
