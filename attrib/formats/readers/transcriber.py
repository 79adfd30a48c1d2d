"""Transcriber's .trs: turns that `Sync` cuts in time, and `Who` among speakers who overlap."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import NO_ROWS, Document, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.xml_tree import xml_root
from attrib.text.basic import is_unintelligible

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def recognises(lines: list[str]) -> bool:
    return lines[0].startswith("<") and any(re.search(r"<Trans\b", line) for line in lines)


def read(source: Source) -> Document:
    root = xml_root(source, "Trans", "Transcriber")
    names = {each.get("id"): each.get("name", "").strip() for each in root.iter("Speaker")}
    line_of = (n for n, line in source.lines() for _ in re.findall(r"<(?:Turn|Section)\b", line))
    places = {each: next(line_of, 1) for each in root.iter() if each.tag in ("Turn", "Section")}
    skipped = [each for each in places if each.get("type") == "nontrans"]
    cells = [(places[each], each.get("startTime"), each.get("endTime"), "", "unscored") for each in skipped]
    for turn in root.iter("Turn"):
        speakers = [names.get(each) or each for each in turn.get("speaker", "").split()] or [""]
        for start, end, who, text in _pieces(turn, len(speakers)):
            if 0 <= who < len(speakers):
                cells.append((places[turn], start, end, speakers[who], text))
            elif text:
                source.problem(places[turn], "words of none of the turn's speakers; mark whose with <Who nb>")
    lines, starts, ends, whose, texts = zip(*cells, strict=True) if cells else [()] * 5
    start_at, end_at = seconds(source, lines, {"start": starts, "end": ends})
    rows = make_rows(lines, start_at, end_at, whose, texts)
    marks, rows = rows.take(slice(len(skipped))), rows.take(slice(len(skipped), None))
    # Among words, a piece with none is a pause. A file with none at all only says who speaks when.
    said = rows.take(rows.text != "")
    turns = NO_ROWS if said.size else rows.take(rows.speaker != "")
    return Document("Transcriber", turns, said, marks=marks, transcribes=not turns.size, unit_known=True)


def _pieces(turn: "Element", speakers: int) -> Iterator[tuple[str | None, str | None, int, str]]:
    """Start, end, index of the speaker (-1 for unknown) and text."""
    edges, who = [turn.get("startTime")], 0 if speakers == 1 else -1
    texts = defaultdict(list, {(0, who): [turn.text or ""]})
    for child in turn:
        if child.tag == "Sync" and child.get("time") != edges[-1]:
            edges.append(child.get("time"))
        elif child.tag == "Who":
            who = int(number) - 1 if re.fullmatch(r"\d{1,3}", number := child.get("nb", "")) else -1
        words = texts[len(edges) - 1, who]
        if child.tag == "Event" and is_unintelligible(tag := f"[{child.get('desc')}]"):
            words.append(tag)
        words.append(child.tail or "")
    edges.append(turn.get("endTime"))
    for (at, who), words in texts.items():
        yield edges[at], edges[at + 1], who, " ".join(" ".join(words).split())
