"""Audacity's exported labels: start, end and label, parted by tabs."""

from attrib.formats.parsing.numbers import is_time, seconds
from attrib.formats.parsing.rows import Document, by_level, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.readers.dialogue import split_name

_MOST_TITLE_LINES = 3


def _is_label(line: str) -> bool:
    fields = line.split(None, 2)
    return len(fields) >= 2 and all(is_time(field.strip('"')) for field in fields[:2])


def recognises(lines: list[str]) -> bool:
    return _is_label(lines[0]) or any(
        "\t" in line and _is_label(line) for line in lines[: _MOST_TITLE_LINES + 1]
    )


def read(source: Source) -> Document:
    places: list[int] = []
    lines = []
    # A line that begins with a backslash holds the frequencies of the label above it.
    for number, line in source.lines(("\\", "#")):
        if not places and not _is_label(line) and not line[0].isdigit():
            source.notices.append(f"line {number} was taken as a title")
        elif len(fields := line.split(None, 2)) < 2:
            source.problem(number, "not a label; write START, END and the speaker, parted by tabs")
        else:
            places.append(number)
            lines.append([field.strip('"') if line[0] == '"' else field for field in (*fields, "")][:3])
    starts, ends, labels = zip(*lines, strict=True) if lines else [()] * 3
    start, end = seconds(source, places, {"start": starts, "end": ends}, decimal_comma=True)
    named = [split_name(label) for label in labels]
    if named and all(name for name, _ in named):
        names, texts = zip(*named, strict=True)
        return by_level("Audacity labels", make_rows(places, start, end, names, texts))
    if any("\t" in label for label in labels):
        raise source.failure(
            "more than three columns; add a header row such as start, end, speaker, text", places[0]
        )
    if any(len(label.split()) > 3 for label in labels) or len(set(labels)) > max(20, len(labels) / 3):
        source.notices.append(
            "the labels were read as text, not as speakers; write `Name: text` to give both"
        )
        return by_level("Audacity labels", make_rows(places, start, end, text=labels))
    return Document("Audacity labels", turns=make_rows(places, start, end, labels), transcribes=False)
