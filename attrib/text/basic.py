"""`--normalize basic`, a token at a time, and the tags that stand for no words."""

import re
import unicodedata
from functools import cache, lru_cache

SOUNDS = (
    r"laugh\w*|chuckl\w*|cough\w*|sigh\w*|music|applause|noise|silence|pause|cross-?talk|"
    r"inaudible|unintelligible|indistinct|indiscernible"
)
# With spaces inside, "(( so ))" is a transcriber's best guess at speech.
COMMENT = r"\(\([^()\s][^()]*\)\)"
# Switchboard's mark for a word said while laughing.
LAUGHED = r"\[laughter-([^\[\]\s]+)\]"
# Other words in round brackets are speech: "(twice daily)".
_TAG = (
    rf"\[[^\[\]]*\]|</?[^\W\d][^<>]*>|<\|[^<>]*>|<[$%#&*_-]>|\{{[^{{}}]*\}}|{COMMENT}|\((?:{SOUNDS})[^()]*\)"
)
_UNINTELLIGIBLE = (
    r"(?:[\[<({]\s*(?:unin|unintelligible|inaudible|indistinct|indiscernible|unclear)"
    r"(?![^\W_])[^\[\]<>(){}]*[\]>)}]|\(\(\s*\)\))[.,]?"
)
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf"
    "\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_BACKCHANNEL = r"(?:u+h+|m+h*|h+m+|a+h|u+m+|nuh)(?:-(?:h+u+h+|h*m+|u+h+|o+h+|ha|hum))"
# Tatweel, which only stretches a word, and the decimal and thousands separators.
_ARABIC_MARKS = {"\u0640": "", "\u066b": ".", "\u066c": ""}


# Patterns are compiled on first use, to keep start-up short for runs that have no words.
pattern = cache(re.compile)


def is_unintelligible(text: str) -> bool:
    """Whether the text is nothing but a transcriber's mark for speech that could not be made out."""
    return bool(pattern(rf"(?i)(?:{_UNINTELLIGIBLE}\s*)+").fullmatch(text.strip()))


def opens_unintelligible(token: str) -> bool:
    return is_unintelligible(token) or is_unintelligible(token + "]")


def is_sign(token: str) -> bool:
    return not basic(token) and not holds_tag(token)


def is_tag(text: str) -> bool:
    return bool(pattern(rf"(?i)\W*?(?:{_TAG})\W*").fullmatch(text))


@lru_cache(maxsize=1 << 12)
def holds_tag(token: str) -> bool:
    return bool(pattern(rf"(?i)(?!{LAUGHED})(?:{_TAG})").search(token))


def opens_tag(token: str) -> bool:
    """Whether the token may begin a tag of several tokens, such as `[background noise]`."""
    return token[0] in "[<{(" and not any(closer in token for closer in "]>})")


@lru_cache(maxsize=1 << 17)
def basic(token: str) -> tuple[str, ...]:
    """The words of one whitespace-free token: none for a tag, several if it is hyphenated or unspaced."""
    if token.isascii() and token.isalnum():
        return (token.lower(),)
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", token.replace("´", "'")).casefold())
    # A capital I may stand for either of Turkish's two, so they count as one letter.
    text = text.replace("i\u0307", "i").replace("\u0131", "i").replace("%hesitation", " uh ")
    if "[" in text:
        text = pattern(LAUGHED).sub(r" \1 ", text)
    text = pattern(_TAG).sub(" ", text)
    text = "".join(map(_plain, text))
    if backchannel := pattern(rf"\W*({_BACKCHANNEL})\W*").fullmatch(text):
        return (backchannel[1],)
    if "," in text:
        text = pattern(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d)").sub(_without_commas, text)
    if "." in text:
        # Initials are one word: "u.s.a."
        text = pattern(r"(?<![^\W\d])([^\W\d])\.(?=[^\W\d](?![^\W\d]))").sub(r"\1", text)
    # What stays: an apostrophe inside a word, a decimal mark, and the sign of a number.
    kept = (
        r"(?<=[^\s'.,+-])'(?=[^\s'.,+-])|(?<=\d)[.,](?=\d)|(?<![^\s+-])\.(?=\d)|(?<!\S)[+-](?=[$€£¥]?\.?\d)"
    )
    text = pattern(rf"({kept})|['.,+-]").sub(lambda found: found[1] or " ", text)
    return tuple(word for piece in text.split() for word in _split_unspaced(piece))


def _without_commas(found: re.Match[str]) -> str:
    return found[0].replace(",", "")


@cache
def _plain(character: str) -> str:
    if character in "'’‘ʼ`ʻʹʽ‛′׳":
        return "'"
    if character in "‐‑−":
        return "-"
    if character in _ARABIC_MARKS:
        return _ARABIC_MARKS[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if character in ".,+-" or category[0] in "LMN" or category == "Sc":
        return character
    # Invisible characters, and the underscores of spelled letters (T_V_), do not part a word.
    return "" if character == "_" or (category == "Cf" and character != "\u200b") else " "


def _split_unspaced(piece: str) -> list[str]:
    if piece.isascii():
        return [piece]
    words: list[str] = []
    for word in pattern(f"[{_UNSPACED}]|[^{_UNSPACED}]+").findall(piece):
        if words and unicodedata.category(word[0])[0] == "M":
            words[-1] += word
        elif word := word.strip("'"):
            words.append(word)
    return words


def characters(word: str) -> list[str]:
    """Each character with its combining marks."""
    found: list[str] = []
    for character in unicodedata.normalize("NFC", word):
        if found and unicodedata.category(character)[0] == "M":
            found[-1] += character
        else:
            found.append(character)
    return found


def join_words(words: list[str]) -> str:
    """Words as running text: with spaces, except inside scripts that are written without them."""
    text = " ".join(words)
    return text if text.isascii() else pattern(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])").sub("", text)
