"""Plain `Name: text` transcripts, and the same prefix where other formats use it."""

import re

from attrib.errors import plural, some
from attrib.formats.parsing.rows import UNKNOWN, Document, Row, from_list
from attrib.formats.parsing.source import Source

_STAMP = r"[\[(]?\d+:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
_HEADINGS = (
    "attendees",
    "date",
    "duration",
    "location",
    "meeting",
    "participants",
    "subject",
    "time",
    "title",
    "transcript",
)


def split_name(line: str) -> tuple[str, str]:
    """The name before a colon, if there is one, and the rest."""
    found = re.match(
        r"(?:>>|-)?\s*\[?([^\W_][^:：\[\]!?<>\"]{0,59}?)\]?\s*(?::(?!\d|//)|：)\s*(.*)", line, re.DOTALL
    )
    if not found or len(found[1].split()) > 5:
        return "", line
    return found[1], found[2]


def looks_like_name(name: str) -> bool:
    words = name.split()
    return bool(words) and not (words[0][0].islower() or words[-1][0].islower())


def _unstamped(line: str) -> str:
    return re.sub(rf"^{_STAMP}\s*(?:-\s+)?|\s+{_STAMP}(?=:)", "", line, count=1)


def recognises(lines: list[str]) -> bool:
    named = [bool(split_name(_unstamped(line))[0]) for line in lines]
    return any(named[:10]) and 5 * sum(named) >= len(named)


def read(source: Source) -> Document:
    lines = [(number, line, *split_name(_unstamped(line))) for number, line in source.lines(("#",))]
    for number, line, _, _ in lines:
        if (
            re.match(r'"?\d[\d.,:]*"?(?:\s*[\t,;|]\s*|\s+(?:-+>?\s+)?)"?\d[\d.,:]*"?[\s,;|]', line)
            and split_name(line)[0]
        ):
            raise source.failure(
                "times before the speaker; add a header row such as start,end,speaker,text", number
            )
    names = [name for _, _, name, _ in lines if name]
    # Wrapped text can hold a colon too; only where every line has a name is any name believed.
    speakers = {
        name
        for name in set(names)
        if len(names) == len(lines)
        or looks_like_name(name)
        or (len(name.split()) == 1 and names.count(name) > 1)
    }
    spelled: dict[str, str] = {}
    turns: list[tuple[int, str, list[str]]] = []
    skipped = 0
    for number, line, name, text in lines:
        if name in speakers and (turns or name.casefold() not in _HEADINGS):
            turns.append((number, spelled.setdefault(name.casefold(), name), [text]))
        elif turns:
            turns[-1][2].append(_unstamped(line))
        else:
            skipped += 1
    if not turns:
        raise source.failure("no speakers; begin each turn with a name and a colon, as in `Ann: hello`", 1)
    if skipped:
        source.notices.append(f"{plural(skipped, 'line')} before the first speaker went unread")
    if any(line != _unstamped(line) for _, line, _, _ in lines):
        source.notices.append("timestamps with no end time were not used")
    source.notices.append(f"read as `Name: text`, with the speakers {some(spelled.values(), 20)}")
    rows = [Row(number, UNKNOWN, UNKNOWN, name, " ".join(parts)) for number, name, parts in turns]
    return Document("Name: text", segments=from_list(rows))
