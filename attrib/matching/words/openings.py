"""A sieve for written forms: two runs can say the same only if their first letters can be the same."""

from typing import NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, Mask
from attrib.sides import Sides
from attrib.text.forms import VARIES, is_numeric, opening
from attrib.text.same_speech import Run

# A byte each, in one integer.
_LETTERS = 8
_NEVER = 8 * _LETTERS


class Openings(NamedTuple):
    """How each of some words must begin, however it is said."""

    letters: Array
    # Ones over the letters that are certain.
    certain: Array
    # The bit at which the next word's letters follow, or `_NEVER` if that depends on the form.
    size: Array

    def take(self, which: Ints) -> "Openings":
        return Openings(self.letters[which], self.certain[which], self.size[which])


def openings_of(spellings: list[str]) -> Openings:
    characters = np.array(list(map(opening, spellings)), f"U{_LETTERS}").view(np.uint32)
    certain = characters > ord(VARIES)
    letters, ones, varies = (
        each.astype(np.uint8).view("<u8")
        for each in (characters * certain, 255 * certain, characters == ord(VARIES))
    )
    return Openings(letters, ones, np.where(varies, np.uint64(_NEVER), np.bitwise_count(ones)))


def promising(runs: Sides[Run], places: Sides[Ints], openings: Openings) -> Sides[Ints]:
    """Those pairs of places at which a shared form could begin."""
    (said, mine), (heard, theirs) = zip(runs, places, strict=True)
    word, other = openings.take(said.token[mine]), openings.take(heard.token[theirs])
    signed = said.near_ampersand[mine] | heard.near_ampersand[theirs]
    word.size[signed] = other.size[signed] = _NEVER
    wanted = _agree(word, _following(said, mine, openings), other)
    wanted &= _agree(other, _following(heard, theirs, openings), word)
    # Equal words open a form only with a sign, or as numbers: "5 percent" and "5%".
    equal = (wanted & ~signed & (said.token[mine] == heard.token[theirs])).nonzero()[0]
    wanted[equal] = word.size[equal] == _NEVER
    equal = equal[wanted[equal]]
    wanted[equal] = [is_numeric(said.words[at]) for at in mine[equal].tolist()]
    return Sides(mine[wanted], theirs[wanted])


def _following(run: Run, places: Ints, openings: Openings) -> Openings:
    return openings.take(run.token.take(places + 1, mode="clip"))


def _agree(word: Openings, following: Openings, other: Openings) -> Mask:
    """Whether a word, run together with the one that follows it, begins as the other word does."""
    letters = word.letters | following.letters << word.size
    certain = word.certain | following.certain << word.size
    agree: Mask = (letters ^ other.letters) & certain & other.certain == 0
    return agree
