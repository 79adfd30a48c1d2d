"""A user's own small files: protected terms, equivalent spellings, aliases, and tables to slice by."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrib.errors import InputError, plural, quote
from attrib.formats.opening import open_source
from attrib.formats.parsing.cells import split_cells
from attrib.formats.parsing.columns import role_of
from attrib.formats.parsing.source import Source
from attrib.option_kinds import is_path
from attrib.settings import ReadOptions
from attrib.text.labels import name_key

_PEOPLE_HEADER = re.compile(r"(?:name|person|speaker)(?:,(?:alias(?:es)?|aka)[ _]?\d*)+", re.IGNORECASE)


class SliceTable(NamedTuple):
    columns: list[str]
    by_speaker: bool
    # Values by (recording, speaker); either is "" when the table has no such column.
    rows: dict[tuple[str, str], list[str]]


def _source(path: Any, encodings: Sequence[str]) -> Source:
    return open_source(Path(path), ReadOptions(encoding=tuple(encodings)))


def read_terms(terms: Any, encodings: Sequence[str]) -> tuple[str, ...]:
    """A file with a word or phrase a line, or the phrases themselves."""
    if is_path(terms):
        terms = [line.strip(',;\t"') for _, line in _source(terms, encodings).lines(("#",))]
    return tuple(dict.fromkeys(term for term in terms or () if term.strip()))


def read_equivalents(groups: Any, encodings: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """A file with a group of spellings a line, or the groups themselves."""
    if not is_path(groups):
        return tuple(map(tuple, groups or ()))
    source, found = _source(groups, encodings), []
    for number, line in source.lines(("#", "sep=")):
        separator = next(
            (each for each in (r"\s*(?:[-=]>|[\t;|=])\s*", r"\s*,\s*") if re.search(each, line)), None
        )
        spellings = [
            each.strip('"') for each in (re.split(separator, line) if separator else line.split()) if each
        ]
        if len(spellings) == 2 or (separator and len(spellings) > 2):
            found.append(tuple(spellings))
        elif spellings:
            source.problem(
                number,
                f"cannot tell the spellings in {quote(line)} apart; "
                "part two or more with commas, as in `okay, ok`",
            )
    source.check()
    return tuple(found)


def read_people(people: Any, encodings: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """A file with a name and then its aliases on each line, such rows themselves, or aliases by name."""
    if is_path(people):
        source = _source(people, encodings)
        rows = [(number, _names(line)) for number, line in source.lines(("#", "sep="))]
        rows = [(number, names) for number, names in rows if names]
        if rows and _PEOPLE_HEADER.fullmatch(",".join(rows[0][1])):
            del rows[0]
        if rows and all(len(names) == 1 for _, names in rows):
            raise source.failure(
                "no line has an alias; part a name from its aliases with commas, as in `Ann Lee, Annie`",
                rows[0][0],
            )
    else:
        source = Source("people", "")
        if isinstance(people, Mapping):
            people = [[name, *_as_row(aliases)] for name, aliases in people.items()]
        rows = [(number, _as_row(row)) for number, row in enumerate(people or (), 1) if row]
    owners: dict[str, tuple[str, int]] = {}
    found: dict[str, list[str]] = {}
    for number, names in rows:
        person = name_key(names[0])
        for name in names:
            if name_key(name) not in owners:
                found.setdefault(person, []).append(name)
            owner, line = owners.setdefault(name_key(name), (person, number))
            if owner != person:
                source.problem(
                    number,
                    f"{quote(name)} already stands for {quote(found[owner][0])} on line {line}; "
                    "give each alias to one person",
                )
    source.check()
    return tuple(map(tuple, found.values()))


def _as_row(names: Any) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _names(line: str) -> list[str]:
    """The cells of `Ann Lee, Annie` or `Ann Lee: Annie, AL`. Beside tabs or semicolons a comma is text."""
    head = re.fullmatch(r'("[^"]*"|[^"\t;|]+?)\s*(?:[-=]>|=|:(?=\s|$))(.*)', line)
    rest = head[2] if head else line
    separator = next((each for each in "\t;|" if each in rest), ",")
    cells = next(csv.reader([rest], delimiter=separator, skipinitialspace=True))
    return [name for cell in ([head[1].strip('"'), *cells] if head else cells) if (name := cell.strip())]


def read_slices(slices: Any, recordings: Iterable[str], encodings: Sequence[str]) -> SliceTable:
    """A table, as a file or DataFrame, or a pattern over the ids such as `{session}_{overlap}`."""
    if hasattr(slices, "to_csv"):
        return _from_table(Source("the slices", slices.to_csv(index=slices.index.name is not None)))
    if "{" in str(slices) and not Path(slices).exists():
        pieces = re.split(r"\{(\w+)\}", str(slices))
        pattern = "(.+)".join(".*".join(map(re.escape, piece.split("*"))) for piece in pieces[::2])
        matches = {(recording, ""): re.fullmatch(pattern, recording) for recording in recordings}
        return SliceTable(
            pieces[1::2], False, {key: list(found.groups()) for key, found in matches.items() if found}
        )
    return _from_table(_source(slices, encodings))


def _key_of(header: str) -> str | None:
    role = role_of(header)
    if header.strip(' "').casefold() == "id":
        return "recording"
    return role.name if role and role.name in ("recording", "speaker") else None


def _from_table(source: Source) -> SliceTable:
    lines = source.text.split("\n")
    headers = (
        (number, separator)
        for number, line in enumerate(lines[:30])
        for separator in ",\t;|"
        if sum(map(bool, cells := line.split(separator))) > 1 and any(map(_key_of, cells))
    )
    if not (found := next(headers, None)):
        raise source.failure(
            "no header row; name a `recording` or `speaker` column, then the columns to slice by", 1
        )
    first, separator = found
    (_, header), *body = split_cells(source, lines[first:], separator, first)
    # Where a table has both `recording` and `session`, the second is something to slice by.
    ranked = sorted(range(len(header)), key=lambda at: role.rank if (role := role_of(header[at])) else 0)
    keys = [
        next((at for at in ranked if _key_of(header[at]) == kind), None) for kind in ("recording", "speaker")
    ]
    columns = [at for at, name in enumerate(header) if at not in keys and name.strip()]
    if not columns:
        raise source.failure("nothing to slice by; add a column such as room", first + 1)
    rows: dict[tuple[str, str], list[str]] = {}
    spelled: dict[tuple[int, str], str] = {}
    for number, cells in body:
        if any(cell.strip() for cell in cells[len(header) :]):
            source.problem(
                number,
                f"{plural(len(cells), 'cell')} under a header of {len(header)}; "
                f"put quotes round cells that hold {separator!r}",
            )
        cells = [cell.strip() for cell in cells] + [""] * len(header)
        recording, speaker = ("" if at is None else cells[at] for at in keys)
        values = [spelled.setdefault((at, cells[at].casefold()), cells[at]) for at in columns]
        if (recording or speaker) and rows.setdefault((recording, speaker), values) != values:
            source.problem(
                number, f"{quote(recording or speaker)} is listed before with other values; keep one row"
            )
    source.check()
    if not rows:
        raise InputError(f"{source.name}: the table has no rows; add one for each recording or speaker")
    return SliceTable([header[at].strip() for at in columns], keys[1] is not None, rows)
