"""A file's own text, shared out among the words that were scored."""

import unicodedata
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attrib.arrays import Ints, expand
from attrib.spans import SECOND
from attrib.text.basic import basic
from attrib.text.words import Words

# Unscored text that is further than this from its speaker's words belongs to none of them.
_BESIDE = SECOND


class Written(NamedTuple):
    # Each word's share of the text, which holds no plain space.
    pieces: list[str]
    # The words that the next one follows without a space, as in `R&D` and in Chinese.
    joined: list[int]
    # By word, the signs and tags beside it, which are not scored.
    before: dict[int, str]
    after: dict[int, str]


def as_written(words: Words) -> Written:
    """A token that was scored as other words, such as `42` as `forty two`, is given as those."""
    text = words.text
    tokens = np.array(text.vocabulary, object)[text.token]
    if text.marks_apart is not None:
        tokens += np.array([mark or "" for mark in text.marks_apart], object)
    stops = words.source + (1 if words.span is None else words.span)
    pieces: list[str] = tokens[words.source].tolist()
    for word in (stops - words.source > 1).nonzero()[0].tolist():
        pieces[word] = "\N{NO-BREAK SPACE}".join(tokens[words.source[word] : stops[word]])
    spellings, joined = words.lexicon.spellings(), list[int]()
    bounds = np.diff(words.source, prepend=-1, append=-1).nonzero()[0]
    for run in (np.diff(bounds) > 1).nonzero()[0].tolist():
        first, stop = bounds[run : run + 2].tolist()
        spelled = [spellings[token] for token in words.token[first:stop].tolist()]
        cut = _cut(pieces[first], spelled)
        pieces[first:stop] = cut or spelled
        joined += range(first, stop - 1) if cut else ()
    word_of = np.full(len(tokens), -1)
    owners, covered = expand(words.source, stops)
    word_of[covered] = owners
    before, after = (
        {word: " ".join(tokens[beside]) for word, beside in side.items()}
        for side in _unscored(words, word_of)
    )
    return Written(pieces, joined, before, after)


@cache
def _letters(character: str) -> str:
    return unicodedata.normalize("NFKD", "".join(basic(character)))


def _cut(token: str, spelled: list[str]) -> list[str] | None:
    """The token cut where each of its words begins, or None if they are not spelled in it."""
    letters = "".join(map(_letters, token))
    places = [place for place, character in enumerate(token) for _ in _letters(character)]
    starts, reached = [], 0
    for word in spelled:
        wanted = "".join(map(_letters, word))
        found = letters.find(wanted, reached)
        if found < 0 or found == len(places):
            return None
        # A scored sign has no letters to find, and stands just after the last word's.
        starts.append(places[found] if wanted or not found else places[found - 1] + 1)
        reached = found + len(wanted)
    pieces = [token[start:stop] for start, stop in pairwise([0, *starts[1:], len(token)])]
    return pieces if all(pieces) else None


def _unscored(words: Words, word_of: Ints) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
    """The tokens that gave no word, by the word that they stand before, and the word that they follow."""
    text, row = words.text, words.text.row_of()
    order = text.speaker[row].argsort(kind="stable")
    scored = word_of[order] >= 0
    anchors = order[scored].tolist()

    def distance(token: int, anchor: int) -> int:
        if row[token] == row[anchor]:
            return -1
        if text.speaker[row[token]] != text.speaker[row[anchor]]:
            return _BESIDE + 1
        if text.times is None:
            return 0 if abs(row[token] - row[anchor]) == 1 else _BESIDE + 1
        starts, ends = text.times[:, row[[token, anchor]]]
        return max(int(starts.max() - ends.min()), 0)

    before: dict[int, list[int]] = {}
    after: dict[int, list[int]] = {}
    for token, rank in zip(order[~scored].tolist(), scored.cumsum()[~scored].tolist(), strict=True):
        near = [each for each in anchors[max(rank - 1, 0) : rank + 1] if distance(token, each) <= _BESIDE]
        if not near:
            continue
        anchor = min(near, key=lambda each: distance(token, each))
        if anchor < token:
            after.setdefault(int(word_of[anchor]), []).append(token)
        else:
            # A token's first word is the one that leads it.
            word = int(word_of[anchor])
            while word and words.source[word - 1] == words.source[word]:
                word -= 1
            before.setdefault(word, []).append(token)
    return before, after
