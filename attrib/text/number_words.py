"""The value of number words, which `--numbers` writes and `terms` compares."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, lru_cache

from attrib.text.languages import known
from attrib.text.spelling import spelled, spelled_out, word_for

# English is listed, since most runs need it and the rules are slow to load.
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
)
_TEENS = "seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MOST_WORDS = 32
_NO_NUMBER = -1


@cache
def _atoms(language: str) -> tuple[dict[str, int], re.Pattern[str]]:
    """The pieces that numbers are made of, and a pattern for the longest at a place."""
    if language == "en":
        small = f"{_SMALL} {_TEENS}".split()
        atoms = {word: value for value, word in enumerate(small)} | SCALES
        for tens, word in enumerate(_TENS.split(), 2):
            atoms |= {word + unit: 10 * tens + value for value, unit in enumerate(["", *small[1:10]])}
    else:
        atoms = {}
        for value in (*range(100), *range(200, 1000, 100)):
            atoms |= dict.fromkeys(spelled(value, language), value)
        # French eighty loses its plural before a scale.
        atoms |= dict.fromkeys((each.removesuffix("s") for each in spelled(80, language)), 80)
        # A scale's own name is what is left of "two million" without its "two".
        for scale in SCALES.values():
            for times in (1, 2):
                count = "|".join(sorted(spelled(times, language), key=len, reverse=True))
                names = (
                    re.sub(f"^(?:\\S+ |{count})|[\\s\xad-]", "", each)
                    for each in spelled_out(times * scale, language)
                )
                atoms |= {name: scale for name in names if name and name not in atoms}
        # Spanish, Portuguese and Italian have another hundred for when more follows.
        for more in (1, 8):
            for whole in spelled(100 + more, language):
                ending = f"(?:{known(language).conjunction})?(?:{'|'.join(spelled(more, language))})$"
                atoms.setdefault(re.sub(ending, "", whole), 100)
    atoms = {_unaccented(atom): value for atom, value in atoms.items()}
    atoms |= dict.fromkeys(known(language).conjunction.split(), _NO_NUMBER)
    anything = "|".join(map(re.escape, sorted(filter(None, atoms), key=len, reverse=True))) or "$^"
    # French "cent soixante" begins with "cents", after which nothing fits.
    return atoms, re.compile(anything if language == "en" else f"(?:{anything})(?={anything}|$)")


def _unaccented(text: str) -> str:
    """Italian "tre" has an accent only at the end of a longer word."""
    return text.replace("é", "e")


def _value(text: str, language: str) -> int | None:
    """Of a whole number's words, run together."""
    (atoms, pattern), text = _atoms(language), _unaccented(text)
    pieces = pattern.findall(text) if pattern.match(text) else []
    if not pieces or "".join(pieces) != text or _NO_NUMBER in (atoms[pieces[0]], atoms[pieces[-1]]):
        return None
    total = current = 0
    for value in map(atoms.__getitem__, pieces):
        if value == _NO_NUMBER:
            if current % 100:
                return None
        elif value >= 1000:
            if total % (1000 * value) and total > value:
                return None
            total, current = (
                (total + (current or 1) * value if total > value else (total + current or 1) * value),
                0,
            )
        elif value == 100 and current < 100:
            current = (current or 1) * 100
        elif (value or len(pieces) == 1) and not (current % 100 if value < 100 else current):
            current += value
        else:
            return None
    return total + current


@lru_cache(maxsize=1 << 16)
def is_number_word(word: str, language: str) -> bool:
    return _value(word.casefold(), language) is not None


def read_number(words: Sequence[str], at: int, language: str) -> tuple[int, str]:
    """How many words from here on are one number, and its digits."""
    if not is_number_word(words[at], language):
        return 0, ""
    conjunction = known(language).conjunction
    stop = at
    while stop < min(len(words), at + _MOST_WORDS) and (
        words[stop] == conjunction
        or is_number_word(words[stop], language)
        or is_number_word(words[stop - 1] + words[stop], language)
    ):
        stop += 1
    while (value := _value("".join(words[at:stop]).casefold(), language)) is None:
        stop -= 1
    decimals = ""
    if (
        stop + 1 < len(words)
        and is_number_word(words[stop + 1], language)
        and words[stop].casefold() in _points(language)
    ):
        for word in words[stop + 1 : stop + _MOST_WORDS]:
            if (digits := _value(word.casefold(), language)) is None or digits >= (10 if decimals else 100):
                break
            decimals += str(digits)
            stop += 1
    if not decimals:
        return stop - at, str(value)
    return stop + 1 - at, f"{value}{'.' if language == 'en' else ','}{decimals}"


def _points(language: str) -> set[str]:
    return {"point"} if language == "en" else word_for("0.5", 1, language)


def as_digits(words: Sequence[str], language: str) -> list[str]:
    written, at = [], 0
    while at < len(words):
        size, digits = read_number(words, at, language)
        written.append(digits or words[at])
        at += size or 1
    return written


def values_of(words: Sequence[str], language: str) -> list[Decimal]:
    """The numbers among some words, whether in digits or not."""
    values: list[Decimal] = []
    if language == "en":
        # A number may be half in words: "twenty 5", "four point 1".
        words = [
            _SMALL.split()[int(word)]
            if re.fullmatch("[0-9]", word) and (before == "point" or is_number_word(before, language))
            else word
            for before, word in zip(["", *words], words, strict=False)
        ]
    for at, word in enumerate(words := as_digits(words, language)):
        scales = (
            at
            and values
            and re.fullmatch(r"10{2,}", word)
            and re.search(r"\d$", words[at - 1])
            and values[-1] < int(word)
        )
        if scales:
            values[-1] *= int(word)
        else:
            values += [Decimal(each.replace(",", ".")) for each in re.findall(r"-?[0-9]*[.,]?[0-9]+", word)]
    # "twenty twenty" is a year.
    if len(values) == 2 and values[0] in (19, 20) and 10 <= values[1] < 100 and not values[1] % 1:
        return [100 * values[0] + values[1]]
    return values
