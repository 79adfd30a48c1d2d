"""The ways in which written words may have been said. Each form has its spaces removed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, product, takewhile

from attrib.text.languages import known
from attrib.text.number_words import SCALES
from attrib.text.spelling import MOST_DIGITS, spelled, spelled_out, word_for

_WHOLE_WORDS = {
    "won't": "willnot",
    "can't": "cannot",
    "shan't": "shallnot",
    "ain't": "amnot isnot arenot",
    "let's": "letus",
    "gonna": "goingto",
    "wanna": "wantto",
    "gotta": "gotto",
    "ok": "okay",
    "alright": "allright",
    "mr": "mister",
    "dr": "doctor",
    "vs": "versus",
    "etc": "etcetera",
}
_ENDINGS = {
    "n't": "not",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'m": "am",
    "'d": "would had",
    "'s": "is has",
}
# After any other word, 's is as often a possessive.
_SUBJECTS = (
    r"(?:it|he|she|that|there|here|what|who|where|when|why|how|(?:some|every|no|any)(?:one|body|thing))'s"
)
_SYMBOLS = "$€£"
_MONTHS = "january february march april may june july august september october november december"
MONTHS = frozenset(_MONTHS.split())
_MOST_FORMS = 200
# No word holds a space.
VARIES = " "

# Each form with how many words it takes: under its first letter, and all of them under "".
Forms = dict[str, list[tuple[int, str]]]


@lru_cache(maxsize=1 << 16)
def is_numeric(word: str) -> bool:
    return not word.isalpha() and bool(re.search(f"[0-9{_SYMBOLS}]", word))


@lru_cache(maxsize=1 << 16)
def opening(word: str) -> str:
    """The letters with which all forms of a word begin, and then `VARIES` if it has several."""
    if is_numeric(word):
        return "".join(takewhile(str.isalpha, word)) + VARIES
    forms = _word_forms(word)
    if len(forms) == 1:
        return word
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*forms, strict=False))
    return word[: len(list(shared))] + VARIES


def may_be_one_number(word: str, other: str) -> bool:
    """Whether two words with digits could open runs that say the same: `2.5 million` and `2,500,000`."""
    digits, others = _significant(word), _significant(other)
    return digits.startswith(others) or others.startswith(digits)


@lru_cache(maxsize=1 << 14)
def _significant(word: str) -> str:
    return re.sub("[^1-9]", "", word)


def _word_forms(word: str) -> tuple[str, ...]:
    if word in _WHOLE_WORDS:
        return word, *_WHOLE_WORDS[word].split()
    for ending, verbs in _ENDINGS.items() if "'" in word else ():
        if word.endswith(ending) and (ending != "'s" or re.fullmatch(_SUBJECTS, word)):
            return word, *(
                stem + verb for stem in _word_forms(word.removesuffix(ending)) for verb in verbs.split()
            )
    return (word,)


def _indexed(forms: Iterable[tuple[int, str]]) -> Forms:
    index: Forms = {"": sorted({each for each in forms if each[1]})}
    for each in index[""]:
        index.setdefault(each[1][0], []).append(each)
    return index


@lru_cache(maxsize=1 << 16)
def plain_forms(word: str, before_ampersand: bool, language: str) -> Forms:
    joined = [word + known(language).conjunction] if before_ampersand else []
    return _indexed((1, form) for form in (*_word_forms(word), *joined))


def continues_number(word: str) -> bool:
    return word.isdecimal() or word in SCALES


@lru_cache(maxsize=1 << 14)
def number_forms(words: tuple[str, ...], mark: str, after_month: bool, language: str) -> Forms:
    """Of a number and what may continue it. `mark` is a sign after its first word."""
    return _indexed(_number_forms(words, mark, after_month, language))


def _number_forms(
    words: Sequence[str], mark: str, after_month: bool, language: str
) -> Iterator[tuple[int, str]]:
    word, *following = words
    if mark == "&":
        yield from ((1, form + known(language).conjunction) for form in _token(word, language))
    if mark == "%":
        yield from (
            (1, form + unit) for form in _token(word, language) for unit in known(language).percent.split()
        )
        return
    yield from ((1, form) for form in _token(word, language))
    if word.isdecimal() and len(word) <= 2:
        if (mark == "." and language != "en") or after_month:
            yield from ((1, form) for form in spelled(int(word), language, "ORDINAL"))
        if mark == ":" and following[:1] == ["00"]:
            yield from (
                (2, form + hour) for form in _token(word, language) for hour in ("", "o'clock", "oclock")
            )
    # Thousands that are parted by spaces.
    for size in range(1, len(following) + 1):
        if not re.fullmatch(rf"[{_SYMBOLS}]?\d{{1,3}}(?: \d{{3}})+", grouped := " ".join(words[: size + 1])):
            break
        yield from ((size + 1, form) for form in _token(grouped.replace(" ", ""), language))
    if (
        following
        and following[0] in SCALES
        and (found := re.fullmatch(rf"([{_SYMBOLS}]?)(\d+(?:\.\d+)?)", word))
    ):
        symbol, digits = found.groups()
        said = {form + following[0] for form in _quantity(digits, "en")}
        if (value := round(float(digits) * SCALES[following[0]], 3)).is_integer():
            said = said | _quantity(f"{value:.0f}", "en")
        yield from (
            (2, form + unit) for form in said for unit in (_currency(symbol, "en") if symbol else [""])
        )


def _currency(symbol: str, language: str) -> list[str]:
    return known(language).currencies.split(",")[_SYMBOLS.index(symbol)].split()


@lru_cache(maxsize=1 << 14)
def _token(word: str, language: str) -> frozenset[str]:
    if found := re.fullmatch(rf"([+-]?)([{_SYMBOLS}]?)([0-9.,]*)([{_SYMBOLS}]?)", word):
        sign, before, digits, after = found.groups()
        said = _money(digits, before or after, language) if before or after else _quantity(digits, language)
        minus = word_for("-1", 0, language) | {"negative"} if sign == "-" else {"plus" if sign else ""}
        return frozenset(start + form for start in minus for form in said)
    if found := re.fullmatch(rf"([0-9]{{1,{MOST_DIGITS}}})(\D+)", word):
        digits, ending = found.groups()
        if ending in known(language).ordinal_endings.split():
            ordinals = spelled(int(digits), language, "ORDINAL")
            return ordinals | {form.replace("hundred", "hundredand") for form in ordinals}
        if ending in ("s", "'s") and language == "en":
            return frozenset(re.sub("y$", "ie", form) + "s" for form in _quantity(digits, language))
    pieces = (
        _quantity(each, language) if each[0].isdecimal() else {each}
        for each in re.findall(r"[0-9]+(?:\.[0-9]+)?|[^0-9]+", word)
    )
    return frozenset(map("".join, islice(product(*map(sorted, pieces)), _MOST_FORMS)))


def _money(digits: str, symbol: str, language: str) -> set[str]:
    names = _currency(symbol, language)
    said = {form + name for form in (_quantity(digits, language) if digits else [""]) for name in names}
    if found := re.fullmatch(r"([0-9]{0,9})[.,]([0-9][0-9])", digits):
        whole, cents = int(found[1] or 0), _whole(int(found[2]), language)
        amounts = _whole(whole, language) | ({"a"} if whole == 1 else set())
        units = {amount + name for amount in amounts for name in names}
        if not int(found[2]):
            return said | units
        joined = (
            {unit + link for unit in units for link in ("", known(language).conjunction)} if whole else {""}
        )
        endings = ("cent", "cents", "pence", *([""] if whole else []))
        said |= {start + part + end for start in joined for part in cents for end in endings}
    return said


@lru_cache(maxsize=1 << 14)
def _quantity(digits: str, language: str) -> set[str]:
    if language != "en" and re.fullmatch(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?", digits):
        digits = digits.replace(".", "")
    if (
        len(digits) > MOST_DIGITS
        or not (found := re.fullmatch(r"([0-9]*)(?:[.,]([0-9]+))?", digits))
        or not digits
    ):
        return set()
    whole, decimals = found.groups()
    if not decimals:
        one_by_one = _digit_by_digit(whole, language) if len(whole) > 2 or whole[0] == "0" else set()
        return (
            one_by_one
            if len(whole) > 1 and whole[0] == "0"
            else one_by_one | _whole(int(whole), language) | _in_pairs(whole, language)
        )
    starts = _whole(int(whole or 0), language) | (set() if int(whole or 0) else {"", "oh"})
    ends = _digit_by_digit(decimals, language) | _digit_by_digit(decimals.rstrip("0") or "0", language)
    ends |= _whole(int(decimals), language) if decimals[0] != "0" and len(decimals) <= 3 else set()
    said = {start + point + end for start in starts for point in word_for("0.5", 1, language) for end in ends}
    if language == "en" and decimals == "5" and int(whole or 0):
        said |= {start + "andahalf" for start in starts}
    return said if int(decimals) else said | _whole(int(whole or 0), language)


def _whole(number: int, language: str) -> set[str]:
    said = set(spelled(number, language))
    if language == "de":
        said |= {re.sub("^ein(?=hundert|tausend)", "", form) for form in said}
    if language == "en" and number >= 100:
        [text] = spelled_out(number, language)
        last_and = re.sub(
            r"(hundred|thousand|illion) (?=[a-z-]+$)(?!hundred|thousand|\w+illion)", r"\1 and ", text
        )
        every_and = re.sub(r"hundred (?!and|thousand|\w+illion)", "hundred and ", last_and)
        said = {re.sub("[ -]", "", each) for each in (text, last_and, every_and)}
        said |= {
            re.sub(r"^one(?=hundred|thousand|[mb]illion)", start, form)
            for form in said
            for start in ("a", "")
        }
    return said


def _in_pairs(digits: str, language: str) -> set[str]:
    """As years are said, and in English "one fifty" and "twelve hundred"."""
    if language != "en":
        return set(spelled(int(digits), language, "YEAR")) if len(digits) == 4 else set()
    if len(digits) not in (3, 4) or digits.endswith("000"):
        return set()
    rest = _whole(int(digits[-2:]), language) if int(digits[-2:]) else {""}
    links = ["hundred", "hundredand", "oh" if digits[-2] == "0" else ""] if int(digits[-2:]) else ["hundred"]
    return {
        start + link + end for start in _whole(int(digits[:-2]), language) for link in links for end in rest
    }


def _digit_by_digit(digits: str, language: str) -> set[str]:
    names = _digit_names(language)
    zeros = ("zero", "oh", "o") if language == "en" else (names["0"],)
    return {"".join([zero if digit == "0" else names[digit] for digit in digits]) for zero in zeros}


@cache
def _digit_names(language: str) -> dict[str, str]:
    return {str(digit): min(spelled(digit, language), key=len, default="?") for digit in range(10)}
