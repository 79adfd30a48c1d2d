"""WebVTT and SRT. Speakers come from voice tags, as Teams writes them, or from names in the text."""

import html
import re
from itertools import groupby, pairwise
from typing import NamedTuple

from attrib.formats.parsing.rows import Document, by_level
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.stamps import stamp_times
from attrib.formats.parsing.voices import Voice, find_voices, voice_rows

_TIMING = r"\s*(\S*\d)\s*--?>\s*(\d\S*)(?:\s.*)?"
_MARKUP = r"(?i)</?(?:[biucv]|lang|ruby|font)(?:[.\s][^<>]*)?>|<rt>.*?</rt>|<\d[\d:.]*>|\{\\[^{}]*\}"
_VOICE = r"(?i)<v(?:\.[^\s<>]*)?\s+([^<>]*)>"
# Broadcast captions roll up through four lines at most.
_MOST_ROLLED = 3


class Cue(NamedTuple):
    line: int
    start: str
    end: str
    text: list[str]


def recognises(lines: list[str]) -> bool:
    # Only a number or an id stands above a cue's times, and only settings after them. A name or speech
    # there makes it a layout for the text reader to learn.
    return lines[0].upper().startswith("WEBVTT") or any(
        re.fullmatch(r"[\d:.,]+\s*-->\s*[\d:.,]+(?:\s+\w+:\S+)*", line)
        and re.fullmatch(r"\d+|[\da-f/-]{20,}", above)
        for above, line in pairwise(["0", *lines[:10]])
    )


def read(source: Source) -> Document:
    cues = _unrolled(_without_highlights(_cues(source)))
    places = [cue.line for cue in cues]
    times = stamp_times(source, places, [cue.start for cue in cues], [cue.end for cue in cues])
    if re.search(_VOICE, source.text):
        voices = [_by_voice_tag("\n".join(cue.text)) for cue in cues]
    else:
        voices = find_voices([_plain_lines(cue) for cue in cues])
    # A voice tag ends with its cue, unlike a name in the text.
    rows = voice_rows(places, times, voices, hold=not re.search(_VOICE, source.text))
    document = by_level("WebVTT" if source.text.lstrip()[:6].upper() == "WEBVTT" else "SRT", rows)
    document.unit_known = True
    return document


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """Join the cues that show one text again and again, each time with a later word marked."""
    joined: list[Cue] = []
    for _, group in groupby(cues, _plain_lines):
        same = list(group)
        marks = [re.search(r"(?i)<(?:u|b|font)\b", " ".join(cue.text)) for cue in same]
        if len({mark.start() for mark in marks if mark}) < 2:
            joined += same
            continue
        joined.append(same[0])
        reached = -1
        for cue, mark in zip(same, marks, strict=True):
            if mark and mark.start() < reached:
                joined.append(cue)
            joined[-1] = joined[-1]._replace(end=cue.end)
            reached = mark.start() if mark else reached
    return joined


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """Rolling captions show the last cue's closing lines again, above the new one."""
    shown = [_plain_lines(cue) for cue in cues]
    carried = [
        next(
            (
                size
                for size in range(_MOST_ROLLED, 0, -1)
                if len(now) >= size and before[-size:] == now[:size]
            ),
            0,
        )
        for before, now in pairwise([[], *shown])
    ]
    rolled = sum(0 < size < len(lines) for size, lines in zip(carried, shown, strict=True))
    if not rolled or 2 * sum(map(bool, carried)) < len(cues) - 1:
        return cues
    fresh = [
        cue._replace(text=[line for line in cue.text if _plain(line)][size:])
        for cue, size in zip(cues, carried, strict=True)
    ]
    return [cue for cue in fresh if cue.text]


def _cues(source: Source) -> list[Cue]:
    lines = list(source.lines())
    cues: list[Cue] = []
    in_note = False
    for at, (number, line) in enumerate(lines):
        after_blank = at == 0 or lines[at - 1][0] < number - 1
        following = lines[at + 1] if at + 1 < len(lines) else None
        in_note = bool(re.match(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)", line)) if after_blank else in_note
        if timing := re.fullmatch(_TIMING, line):
            cues.append(Cue(number, timing[1], timing[2], []))
            in_note = False
        elif in_note:
            continue
        elif re.match(r"[\d:.,]*\s*-->|\d+:\d+:\d+[.,]\d+(?:\s*-|$)", line):
            source.problem(number, "a broken cue time; write it as 00:00:01.000 --> 00:00:02.500")
        elif cues:
            before_timing = following is not None and re.fullmatch(_TIMING, following[1])
            starts_block = after_blank and following is not None and following[0] == number + 1
            is_id = before_timing and (starts_block or (line.isdecimal() and bool(cues[-1].text)))
            if following is None and after_blank and line == str(len(cues) + 1):
                source.problem(
                    number, "the file ends after a cue's number; fetch it again, or delete the number"
                )
            elif not is_id:
                cues[-1].text.append(line)
    if not cues and len(lines) > 1 and not lines[0][1].upper().startswith("WEBVTT"):
        raise source.failure("no cues; give each a line such as 00:00:01,000 --> 00:00:02,500", 1)
    return cues


def _plain(text: str) -> str:
    return html.unescape(re.sub(_MARKUP, "", text)).strip()


def _plain_lines(cue: Cue) -> list[str]:
    return [plain for line in cue.text if (plain := _plain(line))]


def _by_voice_tag(text: str) -> list[Voice]:
    before, *pieces = re.split(_VOICE, text)
    voices = [
        Voice(html.unescape(name).strip(), _plain(said))
        for name, said in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    return [Voice("", _plain(before)), *voices] if _plain(before).strip("- ") or not voices else voices
