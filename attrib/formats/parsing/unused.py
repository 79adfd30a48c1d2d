"""The audit of the columns or keys that a reading leaves unused: could one of them change a score?"""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, count, groupby, pairwise
from operator import ne
from typing import Any

from attrib.errors import quote, some
from attrib.formats.parsing.columns import fold, named_roles, role_of
from attrib.formats.parsing.numbers import is_time
from attrib.formats.parsing.source import Source

Cells = Sequence[Any]
_HARMLESS = re.compile(
    r"chan|lang|locale|punct|^case$|tags?$|type$|sentiment|emotion|gender|translat|conf|prob|score|^seek$"
)
_SPEAKER = re.compile(
    r"speak|spk|talk|role|author|voice|user|party|actor|character|sprecher|locuteur|hablante"
)
_RECORDING = re.compile(r"call|meeting|session|conv|episode|file|audio|video|record|interview|clip|wav|media")
_START = re.compile(r"start|begin|time|onset|stamp")
_END = re.compile(r"^end|end$|stop|^dur|duration|until|finish")
_WORD = re.compile(r"\w+")
_REVISED = re.compile(r"correct|revis|edited|fixed|gold|true|^ref|^hyp|pred")
# Keys that mark a result as partial, with the values that do.
_PARTIAL = dict.fromkeys(("final", "isfinal"), ("false", "0"))
_PARTIAL |= dict.fromkeys(("partial", "ispartial", "interim", "isinterim"), ("true", "1"))
# A name is a few words at most, and a note is usually more.
_WORDS_IN_A_NAME = 3
# So many rows tell whether two columns share most of their words.
_SAMPLE = 50


def audit_unused(source: Source, used: Mapping[str, Cells], unused: Mapping[str, Cells]) -> None:
    """`used` is by role, and `unused` by header."""
    named = named_roles(source)
    chosen = set(named.values())
    lacking = [role for role in ("start", "speaker", "text") if role not in used]
    unknown = []
    for header, cells in unused.items():
        name = fold(header)
        usual = role_of(header)
        if not name or name in named or _HARMLESS.search(name) or (usual and usual.name in chosen):
            continue
        if any(isinstance(cell, list | dict) for cell in cells[:20]):
            continue
        values = ["" if cell is None else str(cell).strip() for cell in cells]
        if name in _PARTIAL and any(value.casefold() in _PARTIAL[name] for value in values):
            raise source.failure(
                f"{quote(header)} marks some results as partial, and their words would count twice; "
                f"keep only the final ones, or read them all with --columns {quote(f'ignore={header}')}"
            )
        if role := _likely_role(name, values, used):
            raise source.failure(
                f"{quote(header)} looks like {'another' if role in used else 'the'} {role}, but would go "
                f"unused; use it with --columns {quote(f'{role}={header}')}, "
                f"or leave it out with --columns {quote(f'ignore={header}')}"
            )
        if lacking and not (
            usual or name.endswith(("id", "index")) or all(map(is_time, filter(None, values)))
        ):
            unknown.append(header)
    if unknown:
        source.notices.append(f"no {' or '.join(lacking)} column was found, and {some(unknown)} went unused")


def _likely_role(name: str, values: list[str], used: Mapping[str, Cells]) -> str | None:
    given = set(values) - {""}
    if not given:
        return None
    if "recording" not in used and len(given) > 1 and _parts_recordings(name, values, used):
        return "recording"
    times = all(map(is_time, given))
    if times and (role := _time_role(name, values, used)):
        return role
    if "speaker" in used:
        if _SPEAKER.search(name) and _REVISED.search(name) and values != list(map(str, used["speaker"])):
            return "speaker"
    elif len(given) > 1 and _names_speakers(name, values, numeric=times):
        return "speaker"
    return "text" if "text" in used and not times and _is_second_text(name, values, used["text"]) else None


def _number(cell: Any) -> float:
    """Enough of a time to put it in order."""
    try:
        parts = str(cell).replace(",", ".").rstrip("ms ").split(":")[-3:]
        return float(sum(float(part) * 60**at for at, part in enumerate(reversed(parts))))
    except ValueError:
        return float("nan")


def _parts_recordings(name: str, values: list[str], used: Mapping[str, Cells]) -> bool:
    distinct = len(set(values))
    is_named = bool(_RECORDING.search(name)) and not (_START.search(name) or _SPEAKER.search(name))
    if "start" not in used or (is_named and distinct < len(values)):
        return is_named
    changes = list(compress(count(1), map(ne, values, values[1:])))
    if len(changes) >= distinct or (distinct == len(values) and not is_named):
        return False
    # Each value has one run of rows. They are recordings if the clock goes back for most new runs.
    starts = used["start"]
    restarts = sum(_number(starts[at]) <= _number(starts[at - 1]) for at in changes)
    speakers = list(map(str, used.get("speaker", [])))
    of_speaker = speakers and len(set(zip(speakers, values, strict=True))) == len(set(speakers))
    if of_speaker and not is_named:
        of_speaker = distinct == len(set(speakers)) or not name.endswith("id")
    return 2 * restarts > len(changes) and (is_named or not (of_speaker or _SPEAKER.search(name)))


def _time_role(name: str, values: list[str], used: Mapping[str, Cells]) -> str | None:
    if used.keys() & {"end", "duration"}:
        return None
    numbers = list(map(_number, values))
    # Whole numbers that go up by one are a row id.
    counts = all(value.isdecimal() for value in values) and all(b - a <= 1 for a, b in pairwise(numbers))
    rises = not counts and 2 * sum(a < b for a, b in pairwise(numbers)) > len(numbers) - 1 > 0
    if "start" not in used:
        return "start" if _START.search(name) or (rises and not name.endswith("id")) else None
    if _END.search(name):
        return "duration" if "dur" in name else "end"
    after = all(_number(start) <= end for start, end in zip(used["start"], numbers, strict=True))
    return "end" if rises and after and not name.endswith("id") and not _START.search(name) else None


def _names_speakers(name: str, values: list[str], *, numeric: bool) -> bool:
    labels = set(values) - {""}
    if _SPEAKER.search(name):
        return True
    # A few short labels, on every row, that come back after others.
    few = not numeric and all(values) and not {label.casefold() for label in labels} & {"true", "yes"}
    short = all(len(label.split()) <= _WORDS_IN_A_NAME for label in labels)
    return few and short and 2 * len(labels) <= len(values) and len(list(groupby(values))) > len(labels)


def _is_second_text(name: str, values: list[str], texts: Cells) -> bool:
    """Whether it says much the same as the text, though not the same."""
    pairs = [(value, text) for value, text in zip(values, texts, strict=True) if value and value != text]
    if not (_REVISED.search(name) and re.search(r"text|transcri|word|^correct(ed|ion)$|^hyp", name)):
        sample = [
            (set(_words(one)), set(_words(other))) for one, other in pairs[:: len(pairs) // _SAMPLE + 1]
        ]
        if sum(2 * len(one & other) - max(len(one), len(other)) for one, other in sample) < 0:
            return False
    return any(_words(one) != _words(other) for one, other in pairs)


def _words(cell: Any) -> list[str]:
    return _WORD.findall(str(cell).casefold())
