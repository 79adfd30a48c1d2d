"""Text rules that span several words: numbers, equivalent spellings and Whisper's normaliser."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise

from attrib.errors import InputError
from attrib.settings import Settings
from attrib.text.basic import basic
from attrib.text.languages import fillers
from attrib.text.number_words import as_digits
from attrib.text.own import own_rule

Rule = Callable[[list[str]], list[str]]


@cache
def whisper_rule() -> Rule:
    try:
        from whisper_normalizer.english import EnglishTextNormalizer
    except ImportError:
        raise InputError(
            "--normalize whisper needs an extra: run pip install '.[whisper]' in attrib's checkout"
        ) from None
    normalizer = EnglishTextNormalizer()
    return lambda words: str(normalizer(" ".join(words))).split()


def words_of(phrase: str, settings: Settings) -> list[str]:
    """A user's phrase as the transcripts' words are written, before the optional rules."""
    tokens = phrase.split()
    if settings.normalize == "whisper":
        return whisper_rule()(tokens)
    if ":" in settings.normalize:
        return own_rule(settings.normalize)(tokens)
    return tokens if settings.normalize == "none" else [word for token in tokens for word in basic(token)]


@cache
def optional_rule(settings: Settings) -> Rule | None:
    """The rules that the user asked for, as one."""
    rules: list[Rule] = []
    if settings.drop_fillers:
        dropped = fillers(settings.language or settings.numbers)
        rules.append(lambda words: [word for word in words if word.casefold() not in dropped])
    if settings.equivalents:
        rules.append(_equivalents_rule(settings))
    if settings.numbers:
        rules.append(partial(as_digits, language=settings.numbers))

    def apply_all(words: list[str]) -> list[str]:
        for rule in rules:
            words = rule(words)
        return words

    return apply_all if rules else None


def _equivalents_rule(settings: Settings) -> Rule:
    # Groups that share a spelling become one, under the first spelling of the earliest.
    parent: dict[tuple[str, ...], tuple[str, ...]] = {}
    rank: dict[tuple[str, ...], int] = {}

    def root(spelling: tuple[str, ...]) -> tuple[str, ...]:
        rank.setdefault(spelling, len(rank))
        while (above := parent.setdefault(spelling, spelling)) != spelling:
            parent[spelling] = parent[above]
            spelling = above
        return spelling

    for group in settings.equivalents:
        roots = [root(tuple(words)) for spelling in group if (words := words_of(spelling, settings))]
        if roots:
            parent |= dict.fromkeys(roots, min(roots, key=rank.__getitem__))
    preferred = {spelling: list(root(spelling)) for spelling in parent}
    firsts = {spelling[0] for spelling in preferred}
    longest = max(map(len, preferred), default=0)

    def replace(words: list[str]) -> list[str]:
        if firsts.isdisjoint(words):
            return words
        replaced: list[str] = []
        at = 0
        while at < len(words):
            sizes = range(min(longest, len(words) - at), 0, -1) if words[at] in firsts else ()
            size = next((size for size in sizes if tuple(words[at : at + size]) in preferred), 0)
            replaced += preferred[tuple(words[at : at + size])] if size else [words[at]]
            at += size or 1
        return replaced

    return replace


def rewrite(words: list[str], bounds: Sequence[int], rule: Rule) -> tuple[list[str], list[int]]:
    """Apply a rule to each phrase. Returns the new words and, for each, the old word it stems from."""
    from rapidfuzz.distance import Indel

    rewritten: list[str] = []
    origin: list[int] = []
    for start, stop in pairwise(bounds):
        old = words[start:stop]
        new = rule(old)
        rewritten += new
        if new == old:
            origin += range(start, stop)
            continue
        old_at = new_at = 0
        # Whisper's rule sees tokens as written, so compare them without case or punctuation.
        blocks = Indel.editops(*(["".join(basic(word)) for word in side] for side in (old, new)))
        for block in blocks.as_matching_blocks():
            last = max(block.a - 1, 0)
            origin += [start + min(old_at + step, last) for step in range(block.b - new_at)]
            origin += range(start + block.a, start + block.a + block.size)
            old_at, new_at = block.a + block.size, block.b + block.size
    return rewritten, origin


@lru_cache(maxsize=8)
def term_phrases(settings: Settings) -> tuple[dict[tuple[str, ...], int], dict[str, set[int]]]:
    """The user's terms, as the transcripts' words are written, numbered; and their lengths by first word."""
    rule = optional_rule(settings) or list
    ranks: dict[tuple[str, ...], int] = {}
    lengths: dict[str, set[int]] = {}
    for term in settings.terms:
        if phrase := tuple(rule(words_of(term, settings))):
            ranks.setdefault(phrase, len(ranks))
            lengths.setdefault(phrase[0], set()).add(len(phrase))
    return ranks, lengths
