"""Numbers as words, by Unicode's rules. Every spelling is lower case, with no spaces or hyphens."""

import re
from functools import cache, lru_cache
from typing import Any

# The rules stop at a quintillion.
MOST_DIGITS = 15


@cache
def _engine(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    try:
        return RbnfEngine.for_language(language)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)
def spelled_out(number: int | str, language: str, purpose: str = "CARDINAL") -> tuple[str, ...]:
    """With its spaces, in each gender and case. There are none in a language without rules."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    try:
        found = _engine(language) and _engine(language).format_number(number, FormatPurpose[purpose])
    except (RbnfError, ValueError):
        return ()
    return tuple(sorted({text.casefold() for text in found.text_by_ruleset.values()})) if found else ()


@lru_cache(maxsize=1 << 14)
def spelled(number: int, language: str, purpose: str = "CARDINAL") -> frozenset[str]:
    return frozenset(re.sub(r"[\s\xad-]", "", text) for text in spelled_out(number, language, purpose))


@cache
def word_for(sample: str, place: int, language: str) -> set[str]:
    """One word of a number's spelling: "point" is the second of "0.5"."""
    return {words[place] for text in spelled_out(sample, language) if len(words := text.split()) > 1}
