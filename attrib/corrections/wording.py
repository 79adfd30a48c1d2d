"""What a correction changes in a quote. Words that it does not cover stay."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from attrib.corrections.draft import Word, split

NOTHING = "[nothing]"
GAP = re.compile(r"…|(?<!\S)\.{3}(?!\S)")
# Spellings that are this alike are taken for one word, misheard.
_ALIKE = 0.5


class UnplacedError(Exception):
    """A correction that would take a guess. The message says why."""


class Edit(NamedTuple):
    """The quote's words from `start` to `stop` become `new`."""

    start: int
    stop: int
    new: list[Word]


class Wording(NamedTuple):
    edits: list[Edit]
    # Which of the quote's words the correction speaks for.
    covered: range
    # The keys of the quote once it is corrected, and of its covered part.
    result: list[str]
    kept: slice


def keys_of(text: str) -> list[str]:
    return [word.key for word in split(GAP.sub(" ", text)) if word.key]


def reword(quote: list[str], correction: str) -> Wording:
    if correction.casefold() == NOTHING:
        edits, covered = [Edit(0, len(quote), [])], range(len(quote))
    elif keys_of(correction):
        edits, covered = _differences(quote, correction)
    elif correction:
        raise UnplacedError(f"the correction has no words; to remove the quote, write {NOTHING}")
    else:
        edits, covered = [], range(len(quote))
    result = list(quote)
    for edit in reversed(edits):
        result[edit.start : edit.stop] = [word.key for word in edit.new]
    return Wording(edits, covered, result, slice(covered.start, covered.stop + len(result) - len(quote)))


def _differences(quote: list[str], correction: str) -> tuple[list[Edit], range]:
    said: list[Word] = []
    gaps = set()
    for part in GAP.split(correction):
        gaps.add(len(said))
        said += [word for word in split(part) if word.key]
    gaps.discard(0)
    keys = [word.key for word in said]
    verbatim = [at for at in range(len(quote)) if quote[at : at + len(keys)] == keys]
    if len(verbatim) == 1:
        # Words that stand together in the quote must not be matched apart, deleting those between.
        return [], range(verbatim[0], verbatim[0] + len(keys))
    edits, first, last = [], 0, len(quote)
    start = at = 0
    for block in Indel.opcodes(quote, keys).as_matching_blocks():
        stop, new = block.a, said[at : block.b]
        opens, closes = start == at == 0, not block.size
        if stop - start > len(new):
            if opens and closes:
                raise UnplacedError("it shares no word with the quote; add a word from either side of it")
            if opens:
                start = first = _edge(quote, stop - len(new), new)
            elif closes:
                stop = last = _edge(quote, start, new) + len(new)
            elif gaps.intersection(range(at, block.b + 1)):
                if new:
                    raise UnplacedError("it is unclear which words the “…” stands for; write them out")
                stop = start
        if new or stop > start:
            edits.append(Edit(start, stop, new))
        start, at = block.a + block.size, block.b + block.size
    return edits, range(first, last)


def _edge(quote: list[str], start: int, new: list[Word]) -> int:
    """Where a correction ends inside the quote, its last words may replace others or be added."""
    old = " ".join(quote[start : start + len(new)])
    if Indel.normalized_similarity(old, " ".join(word.key for word in new)) < _ALIKE:
        raise UnplacedError("it is unclear which words it replaces; add a word from either side of it")
    return start
