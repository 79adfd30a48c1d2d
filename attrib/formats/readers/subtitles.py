"""WebVTT and SRT. Speakers come from voice tags, as Teams writes them, or from `Name:`, as Zoom does."""

import html
import re
from collections import Counter
from typing import NamedTuple

from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import Document, Row, by_level, from_list
from attrib.formats.parsing.source import Source
from attrib.formats.readers.dialogue import looks_like_name, split_name

_TIMING = r"\s*(\S*\d)\s*--?>\s*(\d\S*)(?:\s.*)?"
_MARKUP = r"(?i)</?(?:[biucv]|lang|ruby|font)(?:[.\s][^<>]*)?>|<rt>.*?</rt>|<\d[\d:.]*>|\{\\[^{}]*\}"
_VOICE = r"(?i)<v(?:\.[^\s<>]*)?\s+([^<>]*)>"


class Cue(NamedTuple):
    line: int
    start: str
    end: str
    text: list[str]


def recognises(lines: list[str]) -> bool:
    return lines[0].upper().startswith("WEBVTT") or any(
        re.match(r"[\d:.,]+\s*-->\s*\d", line) for line in lines[:10]
    )


def read(source: Source) -> Document:
    cues = _cues(source)
    places = [cue.line for cue in cues]
    start, end = seconds(
        source, places, {"start": [cue.start for cue in cues], "end": [cue.end for cue in cues]}
    )
    if re.search(_VOICE, source.text):
        voices = [_by_voice_tag("\n".join(cue.text)) for cue in cues]
    else:
        voices = _by_prefix([[_plain(line) for line in cue.text] for cue in cues])
    rows = []
    for place, begin, finish, parts in zip(places, start.tolist(), end.tolist(), voices, strict=True):
        # Several voices in one cue share its time by their length.
        total, done = sum(len(text) + 1 for _, text in parts), 0
        for speaker, text in parts:
            edges = [begin + (finish - begin) * size / total for size in (done, done + len(text) + 1)]
            rows.append(Row(place, edges[0], edges[1], speaker, text, measured=len(parts) == 1))
            done += len(text) + 1
    return by_level("WebVTT" if source.text.lstrip()[:6].upper() == "WEBVTT" else "SRT", from_list(rows))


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


def _by_voice_tag(text: str) -> list[tuple[str, str]]:
    before, *pieces = re.split(_VOICE, text)
    voices = [
        (html.unescape(name).strip(), _plain(said))
        for name, said in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    return [("", _plain(before)), *voices] if _plain(before).strip("- ") or not voices else voices


def _by_prefix(cues: list[list[str]]) -> list[list[tuple[str, str]]]:
    """A prefix is a speaker if nearly every cue has one, or if many do and it looks like a name."""
    split = [[split_name(line) for line in cue] for cue in cues]
    openers = Counter(cue[0][0] for cue in split if cue and cue[0][0])
    share = openers.total() / max(sum(map(bool, cues)), 1)
    seen = Counter(name for cue in split for name, _ in cue if name)
    speakers = {name for name in seen if looks_like_name(name) and (share >= 0.3 or seen[name] > 2)}
    if share >= 0.8:
        speakers |= {name for name in openers if len(cues) > 1 or len(name.split()) == 1}
    voices = []
    for lines, parts in zip(cues, split, strict=True):
        spoken: list[tuple[str, str]] = []
        for line, (name, text) in zip(lines, parts, strict=True):
            if name in speakers or not spoken:
                spoken.append((name, text) if name in speakers else ("", line))
            else:
                spoken[-1] = spoken[-1][0], f"{spoken[-1][1]} {line}"
        voices.append(spoken or [("", "")])
    return voices
