"""Alternatives on their way from a reader to a transcript.

A row's text holds the first alternative. Its first token carries the others, so that they stay with it
however the rows are split, sorted and joined.
"""

from collections.abc import Sequence

import numpy as np

from attrib.arrays import Ints
from attrib.transcript import Alternative, Choice

# Code points that Unicode keeps for a program's own use.
_FIELD, _SPACE = "\ufdd0", "\ufdd1"
NOTICE = "has alternatives or optional words; except in a reference being scored, the first is taken"


def pack(alternatives: Sequence[Sequence[str]]) -> list[str]:
    """The tokens that stand for a choice. There is one even if the first alternative is empty."""
    first, *others = alternatives
    if not others:
        return list(first)
    return [_FIELD.join(("".join(first[:1]), *map(_SPACE.join, alternatives))), *first[1:]]


def has_choices(text: str) -> bool:
    return _FIELD in text


def unpack(rows: list[list[str]], speaker: Ints) -> tuple[list[list[str]], tuple[Choice, ...]]:
    """The rows' plain tokens, and the choices among them."""
    plain: list[list[str]] = [[] for _ in rows]
    found, count = [], 0
    for row, tokens in enumerate(rows):
        for token in tokens:
            word, *packed = token.split(_FIELD)
            if packed:
                found.append((count, row, [tuple(filter(None, each.split(_SPACE))) for each in packed]))
            if word:
                plain[row].append(word)
                count += 1
    row_of = np.arange(len(rows)).repeat(list(map(len, plain)))
    choices = []
    for at, row, (first, *others) in found:
        # Someone else's words may stand between those of one alternative.
        own = (token for token in range(at, count) if speaker[row_of[token]] == speaker[row])
        tokens_of_first = tuple(token for _, token in zip(first, own, strict=False))
        hosts = [int(row_of[token]) for token in tokens_of_first] or [row]
        spread = (
            Alternative(words, tuple(hosts[n * len(hosts) // len(words)] for n in range(len(words))))
            for words in others
        )
        choices.append(Choice(at, int(speaker[row]), tokens_of_first, tuple(spread)))
    return plain, tuple(choices)
