"""Who speaks in blocks of text, such as cues. How names are marked is learned from them all."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats
from attrib.formats.parsing.rows import Row, Rows, from_list

# Each finds a name, then the text, at the start of a line.
_MARKS = [
    re.compile(rf"(?:>>|[-•*]\s|-)?\s*{mark}\s*(.*)")
    for mark in (
        r"((?:[^\s:：!?\"]|\?(?=\)))[^:：!\"]{0,119}?)(?:(?<!\d):(?!//)|:(?!\d)|：)[*_]*",
        r"[\[(（【<{]([^\[\]()（）【】<>{}]{1,80}(?:\([^()]{1,40}\))?)[\])）】>}]",
        r"\*\*([^*]{1,80})\*\*(?:\s*[-–—]\s)?",
        r"([^\t:!?]{1,80}?)(?:\t|\s[-–—|]\s|>\s)",
    )
]
# These stand where names do, and name nobody.
_HEADINGS = re.compile(
    r"(?i)attendees|agenda|date|duration|keywords|language|location|meeting|n\.?b|notes?|participants|speakers"
    r"|source|subject|summary|time|title|topic|transcript|warning|(?:meeting|start|end|file) (?:\D+)"
    r"|applause|cough\w*|crosstalk|inaudible|laugh\w*|music|noise|pause|sighs?|silence"
)
# The shares of blocks that open with a name, above which any name, or any that looks like one, is believed.
_NEARLY_ALL, _MANY = 0.8, 0.3


class Voice(NamedTuple):
    # Empty where the text follows no name.
    name: str
    text: str


def bare(name: str) -> str:
    """The name without the marks round it."""
    name = name.strip(' \t\xa0*_#|:：,;-–—•"')
    is_wrapped = len(name) > 1 and name[0] in "[(（【<{" and name[-1] in "])）】>}"
    return name[1:-1].strip() if is_wrapped else name


def is_heading(name: str) -> bool:
    return bool(_HEADINGS.fullmatch(name))


def looks_like_name(name: str) -> bool:
    words = re.split(r"\s[(|]", name)[0].split()
    if not 0 < len(words) <= 5 or name.endswith(("?", "!", "。", "？", ",")):
        return False
    numbered = len(words) <= 2 and words[-1][-1].isdigit()
    return numbered or not (words[0][0].islower() or words[-1][0].islower())


def recur(values: Sequence[str]) -> bool:
    """Whether they repeat as speakers do, whose number grows far more slowly than their turns."""
    return len(set(values)) <= min(0.7 * len(values), 3 * math.sqrt(len(values)))


def are_names(lines: Sequence[str]) -> bool:
    names = [bare(line) for line in lines]
    sentences = sum(name.endswith((".", "?", "!", "。")) or len(name.split()) > 9 for name in names)
    if len(names) < 2 or 2 * sentences >= len(names):
        return False
    return recur(names) or all(looks_like_name(name) and len(name) < 40 for name in names)


def find_voices(blocks: Sequence[Sequence[str]]) -> list[list[Voice]]:
    """Each block's lines, joined into one voice for each name."""
    spoken = [block for block in blocks if block]
    learned = [_speakers(mark, spoken) for mark in _MARKS]
    mark, speakers = max(zip(_MARKS, learned, strict=True), key=lambda pair: pair[1].total())
    openers = [block[0] for block in spoken if len(block) > 1]
    if (
        len(openers) >= _NEARLY_ALL * len(spoken)
        and len(openers) > 2 * speakers.total()
        and are_names(openers)
    ):
        known = set(openers)
        return [
            [
                Voice(bare(block[0]), " ".join(block[1:]))
                if known & {*block[:1]}
                else Voice("", " ".join(block))
            ]
            for block in blocks
        ]
    voices = []
    for block in blocks:
        parts: list[tuple[str, list[str]]] = []
        for line in block:
            if speakers and (found := mark.match(line)) and bare(found[1]) in speakers:
                parts.append((bare(found[1]), [found[2]]))
            elif parts:
                parts[-1][1].append(line)
            else:
                parts.append(("", [line]))
        voices.append([Voice(name, " ".join(lines).strip()) for name, lines in parts] or [Voice("", "")])
    return voices


def _speakers(mark: re.Pattern[str], blocks: Sequence[Sequence[str]]) -> Counter[str]:
    """The names that this mark sets off, and how often. Speech holds colons and brackets too."""
    seen: Counter[str] = Counter()
    opening: dict[int, str] = {}
    is_colon = mark is _MARKS[0]
    for at, block in enumerate(blocks):
        for number, line in enumerate(block):
            if not (found := mark.match(line)) or not (name := bare(found[1])) or is_heading(name):
                continue
            # A bracket with no speech after it is a sound.
            if is_colon or found[2] or number + 1 < len(block):
                seen[name] += 1
                if not number:
                    opening[at] = name
    share = len(opening) / max(len(blocks), 1)
    # Names that hold until the next may be few, but then the speech begins with one.
    common = (share >= _MANY and is_colon) or (len(seen) > 1 and min(opening, default=3) < 3)
    common = common and (len(opening) > 1 or 0 in opening or share >= _MANY)
    believed = {
        name
        for name, count in seen.items()
        if (looks_like_name(name) and (common or (is_colon and count > 2)))
        or (count > 1 and common and (is_colon or share >= _MANY) and (share >= _MANY or " " not in name))
    }
    if mark is _MARKS[-1] and share < _MANY:
        return Counter()
    if share >= _NEARLY_ALL:
        # Where some blocks have no name, a phrase that is seen once is more likely speech.
        everywhere = share == 1 and len(blocks) > 1
        believed |= {name for name in opening.values() if everywhere or " " not in name}
    return Counter({name: seen[name] for name in believed})


def voice_rows(
    places: Sequence[int], times: Sequence[Floats], voices: list[list[Voice]], *, hold: bool = True
) -> Rows:
    """Voices share their block's time by their length, and a name may hold until the next."""
    rows, firsts, speaker = [], [], ""
    for place, start, end, parts in zip(places, times[0].tolist(), times[1].tolist(), voices, strict=True):
        total, done, begin = sum(len(text) + 1 for _, text in parts), 0, start
        for name, text in parts:
            firsts.append(not done)
            speaker, done = name or (speaker if hold else ""), done + len(text) + 1
            finish = end if done == total else start + (end - start) * done / total
            rows.append(Row(place, begin, finish, speaker, text, measured=len(parts) == 1))
            begin = start if math.isnan(finish) else finish
    made = from_list(rows)
    made.measured[0] = np.array(firsts, bool) & ~np.isnan(made.times[0])
    return made
