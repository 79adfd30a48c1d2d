"""The marks of conversation analysis (Jefferson, GAT), which mean other things in ordinary text.

`(0.5)` may be a number, `EU:s` a word and `[door slams]` a tag, so the transcript itself must show that
it follows such a convention.
"""

import re
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from attrib.arrays import Ints
from attrib.lexicon import Lexicon
from attrib.text.basic import COMMENT, LAUGHED, SOUNDS, pattern
from attrib.transcript import Text

_LETTER = r"[^\W\d_]"
_SHORT_PAUSE = r"\((?:\.|-{1,3})\)"
_TIMED_PAUSE = r"\(\d*[.,]\d{1,2}\)"
_BREATH = r"(?<![\w.])(?:[.°·]h+|h+°)(?![\w°])"
_LENGTHENING = rf":(?<={_LETTER}:):*(?={_LETTER})"
_SURE_MARK = rf"{_SHORT_PAUSE}|\.(?<![\w.]\.)hh+\b|°(?<![\w.]°)h+(?![\w°])"
# Ordinary text may have one of these, but hardly two kinds.
_LIKELY_MARKS = (_TIMED_PAUSE, _LENGTHENING, r"\(\(\w", rf"=(?:(?<={_LETTER}=)(?!\S)|(?<!\S=){_LETTER})")
# GAT's `<<laughing> so>` opens with a comment on the words that follow.
_UNSAID = rf"{COMMENT}|<<[^<>]*>|{_SHORT_PAUSE}|{_TIMED_PAUSE}|{_BREATH}"
_EVENTS = (
    rf"{SOUNDS}|\w*noise|unin|unclear|breath\w*|sniff\w*|sneez\w*|throat|smack\w*|slams|rings|ringing|"
    r"beep\w*|static|redacted|blank_audio|foreign|overlapping|phonetic|sic"
)
# Longer brackets that mention a sound are speech: "[the music was good]".
_LONGEST_EVENT = 3
# How many of the following brackets may hold the other half of an overlap.
_NEARBY = 4


class _Bracket(NamedTuple):
    first: int
    last: int
    row: int
    content: str


def without_marks(text: Text, row_of: Ints) -> Text:
    """The same tokens, with overlapped words out of their brackets, and pauses and breaths as tags."""
    spellings = " ".join(text.vocabulary)
    hints = sum(bool(pattern(mark).search(spellings)) for mark in _LIKELY_MARKS)
    marked = hints > 1 or bool(pattern(_SURE_MARK).search(spellings))
    brackets = _brackets(text, row_of) if "[" in spellings else []
    overlaps = brackets if marked else _paired(text, brackets)
    if not marked and not overlaps:
        return text
    tokens = [text.vocabulary[token] for token in text.token.tolist()]
    for bracket in overlaps:
        for at in bracket.first, bracket.last:
            tokens[at] = tokens[at].replace("[", "").replace("]", "") or "-"
    if marked or hints:
        ends = text.row_size.cumsum().tolist()
        rows = (tokens[end - size : end] for end, size in zip(ends, text.row_size.tolist(), strict=True))
        tokens = [token for row in rows if row for token in _spoken(row)]
    lexicon = Lexicon()
    token = lexicon.number(tokens)
    return replace(text, vocabulary=lexicon.spellings(), token=token)


def _spoken(tokens: list[str]) -> list[str]:
    """One token for each of a row's."""
    row = pattern(_LENGTHENING).sub("", " ".join(tokens))
    # Angle brackets around several words mark their pace.
    row = pattern(r"(?<!<)<(\w[^<>=/]* [^<>=/]*)>").sub(r"\1", row)
    return str(pattern(_UNSAID).sub(_as_tags, row)).split(" ")


def _as_tags(found: re.Match[str]) -> str:
    return " ".join(["{}"] * len(found[0].split(" ")))


def _brackets(text: Text, row_of: Ints) -> list[_Bracket]:
    """Square brackets that may hold speech. One that is never closed ends with the speaker's row."""
    is_event = pattern(rf"(?i)\b(?:{_EVENTS})\b|{LAUGHED}").search
    opens = np.array(["[" in token and not ("]" in token and is_event(token)) for token in text.vocabulary])
    brackets = []
    for first in opens[text.token].nonzero()[0].tolist():
        last, words = first, [text.vocabulary[text.token[first]].partition("[")[2]]
        while "]" not in words[-1] and runs_on(text, row_of, last) and not opens[text.token[last + 1]]:
            last += 1
            words.append(text.vocabulary[text.token[last]])
        content = " ".join(words).partition("]")[0]
        if len(words) > _LONGEST_EVENT or not is_event(content):
            brackets.append(_Bracket(first, last, int(row_of[first]), content.casefold()))
    return brackets


def runs_on(text: Text, row_of: Ints, token: int) -> bool:
    """Whether a bracket can reach the next token: in the same row, or a word to a row."""
    if token + 1 == len(row_of):
        return False
    row, other = row_of[token], row_of[token + 1]
    return bool(row == other or (text.row_size[other] == 1 and text.speaker[other] == text.speaker[row]))


def _paired(text: Text, brackets: list[_Bracket]) -> list[_Bracket]:
    """Brackets that another speaker's answer, unless most stand alone or only repeat, as tags do."""
    pairs = [
        (one, other)
        for at, one in enumerate(brackets, 1)
        for other in brackets[at : at + _NEARBY]
        if text.speaker[one.row] != text.speaker[other.row] and _together(text, one, other)
    ]
    unlike = {each for one, other in pairs if one.content != other.content for each in (one, other)}
    return list({each for pair in pairs for each in pair}) if 2 * len(unlike) >= len(brackets) else []


def _together(text: Text, one: _Bracket, other: _Bracket) -> bool:
    last_row = one.row + (one.last - one.first if text.row_size[one.row] == 1 else 0)
    if text.times is not None and text.measured[1, last_row]:
        return bool(text.times[0, other.row] <= text.times[1, last_row])
    return other.row == last_row + 1
