"""Praat TextGrids, long or short. Both are one stream of strings and numbers; other text is comment."""

import re
from functools import cache
from itertools import pairwise

from attrib.errors import plural, quote
from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import Document, make_rows
from attrib.formats.parsing.source import Source
from attrib.formats.parsing.tiers import Tier, read_tiers

# Each match skips what is comment, then takes one string or free-standing number.
_COMMENT = r"""[\s=]++|[^\s="!\d.+-][^\s="!\[]*+(?: ?\[[^\]\n"]*+\]:?)?|!.*+"""
_TOKEN = rf"""(?:{_COMMENT})*+("(?:[^"]++|"")*+"|[^\s="!]++|"|\Z)"""
_CLASSES = ('"IntervalTier"', '"TextTier"')


def recognises(lines: list[str]) -> bool:
    return any("ooTextFile" in line or "chronological TextGrid" in line for line in lines[:5])


def read(source: Source) -> Document:
    pattern = re.compile(_TOKEN)
    tokens: list[str] = pattern.findall(source.text)
    while tokens and not tokens[-1]:
        tokens.pop()

    lines = cache(lambda: source.lines_at(found.start(1) for found in pattern.finditer(source.text)))
    source.locate = lambda token: f"{source.name}:{lines()[max(min(token, len(tokens) - 1), 0)]}"
    if '"TextGrid"' not in tokens[:10]:
        raise source.failure(
            "not a TextGrid in Praat's long or short text form; save it with Save as text file", 0
        )
    header = tokens.index('"TextGrid"')
    starts = [
        at
        for at, token in enumerate(tokens)
        if token in _CLASSES and [each[0] == '"' for each in tokens[at + 1 : at + 3]] == [True, False]
    ]
    declared = tokens[header + 3 : header + 4] or ["0" if "<absent>" in source.text else ""]
    if not declared[0].isdecimal() or (starts[0] if starts else len(tokens)) > header + 4:
        raise source.failure("the header is cut short or broken; save the file again from Praat", header + 3)
    tiers = [_tier(source, tokens, *bounds) for bounds in pairwise([*starts, len(tokens)])]
    if len(starts) < float(declared[0]):
        raise source.failure(
            f"the file ends after {len(starts)} of its {declared[0]} tiers; "
            "fetch it again, or correct the count",
            len(tokens),
        )
    return read_tiers(source, "TextGrid", [tier for tier in tiers if tier])


def _tier(source: Source, tokens: list[str], start: int, stop: int) -> Tier | None:
    name, first = _string(tokens[start + 1]), start + 5
    width = 3 if tokens[start] == _CLASSES[0] else 2
    body = tokens[first:stop]
    for at, token in enumerate(body):
        if (token[0] == '"') != (at % width == width - 1) or token == '"':
            expected = "a quoted label" if at % width == width - 1 else "a time"
            raise source.failure(
                f"expected {expected} but found {quote(token)}; "
                'complete the interval, and write a quote inside a label as ""',
                first + at,
            )
    if first > stop or len(body) % width or not tokens[first - 1].isdecimal():
        raise source.failure(
            f"tier {quote(name)} is cut short; fetch the file again, or complete its last interval", stop - 1
        )
    count, declared = len(body) // width, float(tokens[first - 1])
    if count < declared and stop == len(tokens):
        raise source.failure(
            f"the file ends after {count} of the {declared:.0f} intervals of tier {quote(name)}; "
            "fetch it again, or correct the count",
            stop - 1,
        )
    if count != declared:
        source.notices.append(
            f"tier {quote(name)} declares {declared:.0f} but has {plural(count, 'interval')}; all were read"
        )
    if width == 2:
        source.notices.append(f"the point tier {quote(name)} has no durations, and was left out")
        return None
    places = range(first, stop, 3)
    times = seconds(source, places, {"xmin": body[0::3], "xmax": body[1::3]})
    return Tier(
        name, make_rows(places, times[0], times[1], text=[_string(token).strip() for token in body[2::3]])
    )


def _string(token: str) -> str:
    return token[1:-1].replace('""', '"')
