"""Text that repeats one record. Where its times, name and speech stand is learned from the file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats
from attrib.errors import plural, quote, some
from attrib.formats.parsing.rows import UNKNOWN, Document, by_level, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.stamps import CLOCK, Stamp, find_stamps, stamp_times
from attrib.formats.parsing.voices import (
    Voice,
    are_names,
    bare,
    find_voices,
    is_heading,
    looks_like_name,
    recur,
    voice_rows,
)

# What parts a stamp from its neighbours.
_GAP = r"[\s*_`]*(?:[|:：,;–—]|-+>?(?=\s|$))?\s*"
_TIMES_IN_TEXT = (
    rf"(?<![\d:]){CLOCK}|(?<![\d.])\d+\.\d+s?[\s,;|>-]{{1,6}}\d+\.\d|^\S+ \S+ (?:\S+ )?[\d.]+ [\d.]+ "
)
_SIGN_OFF = r"(?i)transcri|https?://|\bended\b.*\d:\d\d$|^[-=_*]{3,}$"
# A page gives a screen reader each stamp in words too, and copying the page takes both.
_READ_ALOUD = r"(?:\b\d+ (?:hour|minute|second)s?,? ?){1,3}(?=\d+:\d\d)"
_MOST_FOOTER_LINES = 6


class Line(NamedTuple):
    number: int
    text: str
    after_blank: bool


class Record(NamedTuple):
    place: int
    stamp: Stamp
    body: list[Line]


_NO_STAMP = Stamp("", "", "", "", bracketed=False)


def recognises(lines: list[str]) -> bool:
    """Anything but XML and HTML."""
    return not (lines[0].startswith("<") and any(re.search(r'<[?!/]|="', line) for line in lines))


def read(source: Source) -> Document:
    source.text = re.sub(_READ_ALOUD, "", source.text)
    lines = [
        Line(number, text, number > above + 1)
        for (above, _), (number, text) in pairwise([(-1, ""), *source.lines()])
        if not text.startswith("#") or find_stamps(text)
    ]
    heads = _stamped_lines(lines)
    records = _timed_records(source, lines, heads) if heads else []
    if not records:
        if heads:
            source.notices.append("only some turns have a stamp, so the stamps were not used")
        lines = [
            line._replace(text=_unstamped(heads[at])) if at in heads else line
            for at, line in enumerate(lines)
        ]
        records = _untimed_records(source, [line for line in lines if line.text])
    if not records:
        return _prose(source, lines)
    _drop_footer(source, records)
    places = [record.place for record in records]
    stamps = [record.stamp for record in records]
    times = stamp_times(source, places, [each.start for each in stamps], [each.end for each in stamps])
    blocks = [[line.text for line in record.body] for record in records]
    names = [_name(stamp) for stamp in stamps]
    if any(names) and any(blocks):
        voices = [[Voice(name, " ".join(block))] for name, block in zip(names, blocks, strict=True)]
        document = _document(source, "text", places, times, voices)
    else:
        blocks = [[_unstamped(stamp)] for stamp in stamps] if any(names) else blocks
        document = read_labels(source, "text" if stamps[0].start else "Name: text", places, times, blocks)
    document.unit_known = not stamps[0].start.replace(".", "").isdecimal()
    return document


def _name(stamp: Stamp) -> str:
    """What stands before the stamp, less the number of the record."""
    return bare(re.sub(r"^\d+[.)]\s", "", stamp.before).rstrip("([@ "))


def _unstamped(stamp: Stamp) -> str:
    after = re.sub(rf"^{_GAP}", "", stamp.after)
    if _name(stamp) and after:
        return f"{_name(stamp)}: {after}"
    return after or stamp.before.strip(" \t|,;-–—*#")


def _stamped_lines(lines: list[Line]) -> dict[int, Stamp]:
    """The lines, by index, that hold a stamp in the file's commonest way."""
    found = [(at, stamp) for at, line in enumerate(lines) for stamp in find_stamps(line.text)]
    repeats = Counter(_name(stamp) for _, stamp in found)

    def stands_apart(stamp: Stamp) -> bool:
        name, marked = _name(stamp), stamp.bracketed or stamp.before.endswith(("  ", "\t", "| ", "- ", "] "))
        if is_heading(name) or re.search(r"\b(?:19|20)\d\d\b.*[,•]|, (?:19|20)\d\d", name):
            return False
        if not bare(stamp.after) and stamp.bracketed:
            return True
        if re.search(r":\s\S", name) or len(name.split()) > 12:
            return marked and not bare(stamp.after)
        if not (marked or ":" in stamp.start or stamp.before.endswith(": ")):
            # More words before bare numbers are the fields of an STM or a CTM.
            return " " not in name
        alone = repeats[name] > 1 and not bare(stamp.after)
        return not name or marked or looks_like_name(name) or alone or (" " not in name and repeats[name] > 1)

    def shape(stamp: Stamp) -> tuple[bool, bool, bool]:
        return stamp.bracketed, bool(stamp.end), bool(_name(stamp))

    found = [(at, stamp) for at, stamp in found if stands_apart(stamp)]
    if not found:
        return {}
    usual = Counter(shape(stamp) for _, stamp in found).most_common(1)[0][0]
    fitting = [stamp for _, stamp in found if shape(stamp) == usual]
    ends_line = sum(not bare(stamp.after) for stamp in fitting) > len(fitting) / 2
    heads: dict[int, Stamp] = {}
    for at, stamp in found:
        # A further paragraph of one speaker has the stamp without the name.
        nameless = shape(stamp) == (*usual[:2], False) and (stamp.bracketed or not bare(stamp.after))
        if (shape(stamp) == usual or nameless) and not (
            ends_line and bare(stamp.after) and not stamp.bracketed
        ):
            heads.setdefault(at, stamp)
    # One stamp amid a text is something that was said, unless it has a line to itself.
    return heads if len(heads) > 1 or 0 in heads or (ends_line and not usual[2]) else {}


def _timed_records(source: Source, lines: list[Line], heads: dict[int, Stamp]) -> list[Record]:
    """There are none if the stamps only mark the passing of time, among turns that have none."""
    above = _lines_above(lines, heads)
    records, strays = [], []
    firsts = [max(at - above, earlier + 1) for earlier, at in pairwise([-1, *heads])]
    for (at, stamp), (first, stop) in zip(heads.items(), pairwise([*firsts, len(lines)]), strict=True):
        # Bold that opens after the stamp belongs to the name.
        rest = (
            stamp.after.strip()
            if re.match(r"\s+\*\*\w", stamp.after)
            else re.sub(rf"^{_GAP}", "", stamp.after)
        )
        own = [lines[at]._replace(text=rest)] if bare(rest) else []
        over = [line for line in lines[first:at] if not line.text.isdecimal()]
        records.append(Record(lines[at].number, stamp, [*over, *own, *lines[at + 1 : stop]]))
        strays += lines[at + 1 : stop]
    if records[0].stamp.end:
        for line in strays:
            if re.match(rf"\W{{0,3}}(?:{CLOCK}|\d+\.\d+s?)\s*(?:[\]\t]|-|$)", line.text):
                source.problem(line.number, "has no start and end time; write it as the other lines are")
    else:
        unstamped = [line.text for line in (*lines[: firsts[0]], *strays)]
        turns = [name for [(name, _)] in find_voices([[text] for text in unstamped]) if name]
        own_lines = sum(bool(bare(_unstamped(stamp))) for stamp in heads.values())
        if len(turns) + own_lines > 1.5 * len(heads) and (recur(turns) or not own_lines):
            return []
    _left_out(source, lines[: firsts[0]], "header")
    return records


def _lines_above(lines: list[Line], heads: dict[int, Stamp]) -> int:
    """How many of a record's lines stand above its stamp."""
    if any(_name(stamp) for stamp in heads.values()):
        return 0
    for count in (0, 1, 2):
        opening = sum(at >= count and lines[at - count].after_blank for at in heads)
        if opening == len(heads) and (count or not all(line.after_blank for line in lines)):
            return count
    over = [lines[at - 1].text for at in heads if at]
    under = [lines[at + 1].text for at in heads if at + 1 < len(lines)]
    if len(over) < len(heads):
        return 0
    return int(all(map(str.isdecimal, over)) or (are_names(over) and (recur(over) or not are_names(under))))


def _untimed_records(source: Source, lines: list[Line]) -> list[Record]:
    named = [bool(name) for [(name, _)] in find_voices([[line.text] for line in lines])]
    firsts = [at for at, has_name in enumerate(named) if has_name]
    # A name may also have a line to itself: above each paragraph, or on every other line.
    for alone in (
        [at for at, line in enumerate(lines[:-1]) if line.after_blank and not lines[at + 1].after_blank],
        [*range(0, len(lines) - 1, 2)],
    ):
        texts = [lines[at].text for at in alone]
        if len(alone) > 2 * len(firsts) and are_names(texts) and (recur(texts) or len(alone) < 4):
            firsts = alone
    if firsts:
        _left_out(source, lines[: firsts[0]], "header")
    return [
        Record(lines[at].number, _NO_STAMP, lines[at:stop]) for at, stop in pairwise([*firsts, len(lines)])
    ]


def _drop_footer(source: Source, records: list[Record]) -> None:
    """Lines at the end are a footer if they sign off, or stand apart as no other record's do."""
    *others, last = (record.body for record in records)
    shortest = max(1, min(map(len, others), default=1))
    wrapped = any(len(body) > shortest for body in others)
    paragraphs = len(others) < 3 or any(line.after_blank for body in others for line in body[shortest:])
    for at in range(max(shortest, len(last) - _MOST_FOOTER_LINES), len(last)):
        line = last[at]
        signs_off = re.search(_SIGN_OFF, line.text[:200]) and (
            line.after_blank or not wrapped or len(line.text) < 50
        )
        if signs_off or (line.after_blank and not paragraphs):
            _left_out(source, last[at:], "footer")
            del last[at:]
            return


def _left_out(source: Source, lines: list[Line], part: str) -> None:
    if lines:
        source.notices.append(
            f"{plural(len(lines), 'line')} from line {lines[0].number} went unread, "
            f"as a {part}: {quote(lines[0].text)}"
        )


def read_labels(
    source: Source, format: str, places: list[int], times: Sequence[Floats], blocks: list[list[str]]
) -> Document:
    """Blocks that hold a name and text, text alone, or a name alone."""
    voices = find_voices(blocks)
    labels = [" ".join(block) for block in blocks]
    if any(name and text for parts in voices for name, text in parts) or np.isnan(times[1]).all():
        return _document(source, format, places, times, voices)
    # A printed pyannote Annotation names a track before each label.
    if all(re.fullmatch(r"(?:[A-Z]{1,3}|_|\d+) \S+", label) for label in labels):
        speakers = [label.split()[1] for label in labels]
        labels = (
            speakers
            if (all(map(looks_like_name, speakers)) and not recur(labels)) or "_" in labels[0]
            else labels
        )
    if any(len(label.split()) > 3 or label.endswith(("?", "!")) for label in labels) or len(
        set(labels)
    ) > max(20, len(labels) / 3):
        source.notices.append(
            "the labels were read as text, not as speakers; write `Name: text` to give both"
        )
        return _document(source, format, places, times, voices)
    return Document(format, turns=make_rows(places, times[0], times[1], labels), transcribes=False)


def _document(
    source: Source, format: str, places: list[int], times: Sequence[Floats], voices: list[list[Voice]]
) -> Document:
    rows = voice_rows(places, times, voices)
    _refuse_stamps(source, rows.place.tolist(), rows.text.tolist())
    rows.text[:] = [re.sub(rf" ?[\[(]{CLOCK}[\])]", "", text) for text in rows.text]
    if speakers := [name for name in dict.fromkeys(rows.speaker) if name]:
        source.notices.append(f"read as {format}, with the speakers {some(speakers, 20)}")
    return Document(format, segments=rows) if np.isnan(times[1]).all() else by_level(format, rows)


def _refuse_stamps(source: Source, places: list[int], texts: list[str]) -> None:
    """Times among most of the words mean that the layout was not understood."""
    counts = [len(re.findall(_TIMES_IN_TEXT, text)) for text in texts]
    words = sum(len(text.split()) for text in texts)
    if sum(counts) > 1 and (2 * sum(map(bool, counts)) > len(texts) or 8 * sum(counts) > words):
        raise source.failure(
            "times stand among the words, in a layout that attrib could not learn; "
            "write each turn as `[0:01 - 0:04] Ann: hello`, or as a table under start,end,speaker,text",
            next(place for place, count in zip(places, counts, strict=True) if count),
        )


def _prose(source: Source, lines: list[Line]) -> Document:
    places, texts = [line.number for line in lines], [line.text for line in lines]
    _refuse_stamps(source, places, texts)
    whole = "".join("".join(texts).split())
    # Data and code are full of digits and signs, of which speech has few.
    if not whole or 5 * len(re.findall(r"[\d_=<>{}|/\\]", whole)) > len(whole) or "\t" in texts[0]:
        raise source.failure(
            "not a format that attrib reads; give lines of `Name: text`, "
            "or a table under start,end,speaker,text",
            places[0] if places else 1,
        )
    source.notices.append("read as plain text, with no speakers and no times")
    unknown = [UNKNOWN] * len(places)
    return Document("plain text", segments=make_rows(places, unknown, unknown, text=texts))
