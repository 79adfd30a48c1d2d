"""TalkBank's CHAT (.cha): a `*ANN:` line for each utterance, timed by bullets in milliseconds."""

import re

from attrib.errors import plural
from attrib.formats.parsing.rows import UNKNOWN, Document, Row, from_list
from attrib.formats.parsing.source import Source

_BULLET = r'[\x15•·](?:%\w+:"[^"]*"_)?(\d{1,12})_(\d{1,12})-?[\x15•·]'
# A word that someone else puts into the utterance.
_INTERPOSED = r"&\*([^\s:]+):(\S+)"
# From CHAT's codes to what was said, in order. Retraced words were said; their corrections were not.
_CODES = (
    (r"\[[^\[\]]*\]|\x15[^\x15]*\x15|\([\d:.]+\)", " "),  # remarks and pauses
    (r"[<>‹›]", ""),  # scopes
    (r"(?<!\S)(?:&[={}*]|[+0])\S*", " "),  # events, linkers, terminators, omitted words
    (r"(?<!\S)&[-+~]?|[@$][\w:$&+-]*", ""),  # marks of fillers, fragments and special forms
    (r"↫[^↫]*↫|[():^ˈˌ°∆∇⁎⁇∬∮∾≠≈≋≡∞§☺♋Ϋ▁▔◉←-⇿⌈-⌋⤆⤇∙]", ""),  # shortening, length, voice and overlap
    (r"[+_‡„]", " "),  # compounds and satellites
    (r"\b(?:xxx?|yyy?|www)\b", "[unintelligible]"),
    (r"(?<!\S)[^\w\s]+(?!\S)", ""),
)


def recognises(lines: list[str]) -> bool:
    return lines[0].startswith("@") and any(line.startswith(("@Begin", "@Participants:")) for line in lines)


def read(source: Source) -> Document:
    rows: list[Row] = []
    for number, speaker, parts in _utterances(source):
        text = " ".join(parts)
        *timed, rest = re.split(_BULLET, text)
        pieces = [
            Row(number, int(start) / 1000, int(end) / 1000, speaker, words)
            for words, start, end in zip(timed[::3], timed[1::3], timed[2::3], strict=True)
        ] or [Row(number, UNKNOWN, UNKNOWN, speaker)]
        pieces[-1] = pieces[-1]._replace(text=f"{pieces[-1].text} {rest}")
        pieces += [Row(number, UNKNOWN, UNKNOWN, *found) for found in re.findall(_INTERPOSED, text)]
        rows += [piece._replace(text=said) for piece in pieces if (said := _said(piece.text))]
    spoken = from_list(rows)
    bulleted = spoken.take(spoken.measured[0])
    if bulleted.size in (0, spoken.size):
        return Document("CHAT", segments=spoken, unit_known=True)
    untimed = plural(spoken.size - bulleted.size, "utterance")
    source.notices.append(f"speaker time lacks {untimed} with no bullet; add bullets for DER")
    return Document("CHAT", turns=bulleted._replace(text=bulleted.text * 0), words=spoken, unit_known=True)


def _utterances(source: Source) -> list[tuple[int, str, list[str]]]:
    """Line, speaker and the lines of text. Headers and dependent tiers are left out."""
    found: list[tuple[int, str, list[str]]] = []
    parts: list[str] = []
    for number, line in source.lines():
        if main := re.fullmatch(r"\*([^\s:]+):(.*)", line):
            found.append((number, main[1], parts := [main[2]]))
        elif line.startswith("*"):
            source.problem(number, "no speaker's code; begin an utterance as in *ANN:")
        elif line.startswith(("@", "%")):
            parts = []
            # Older files keep the bullet on a tier of its own.
            if (
                found
                and line.startswith(("%snd", "%mov"))
                and (old := re.search(r"\d{1,12}[_ ]\d{1,12}(?=\W*$)", line))
            ):
                found[-1][2].append(f"•{old[0].replace(' ', '_')}•")
        else:
            parts.append(line)
    return found


def _said(text: str) -> str:
    for code, plain in _CODES:
        text = re.sub(code, plain, text)
    return " ".join(text.split())
