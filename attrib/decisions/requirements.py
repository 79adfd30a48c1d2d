"""`--require 'overlap.der<=30%'`: limits on any figure. One that could not be measured fails."""

import operator
import re
from typing import Any, NamedTuple

from msgspec import inspect

from attrib.decisions.figures import find, full_path, has_speech, is_absent
from attrib.errors import InputError, quote, some
from attrib.matching.time.scope import REGIONS
from attrib.metrics.registry import FIGURES, MEASURES
from attrib.metrics.scores import Scores
from attrib.metrics.terms import KINDS
from attrib.result import Check, System

_TESTS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
    "=": operator.eq,
}
_UNITS = {"": 1, "%": 100, "s": 1, "ms": 1000}
_SHARES = (
    "rate",
    "precision",
    "recall",
    "f1",
    "purity",
    "coverage",
    "floor",
    "named_share",
    "misnamed_share",
)
_KEYS = {"regions": REGIONS, "click_by_region": REGIONS, "terms": [f"{kind}s" for kind in KINDS]}
_OF_MATCHES = {full_path(name)[0] for name, figure in FIGURES.items() if figure.of_matches}
_PER_RECORDING = {path for measure in MEASURES.values() for path in measure.per_recording}


class Requirement(NamedTuple):
    text: str
    path: str
    test: str
    limit: float
    is_share: bool


def parse(text: str) -> Requirement:
    plain = text.lower().replace("≤", "<=").replace("≥", ">=")
    found = re.fullmatch(r"\s*([\w.]+)\s*(<=|>=|==|<|>|=)\s*(-?(?:\d+\.?\d*|\.\d+))\s*(%|ms|s|)\s*", plain)
    if not found:
        raise InputError(
            f"--require has {quote(text)}; write a figure, a test and a limit, in quotes, as in 'der<=15%'"
        )
    name, test, number, unit = found.groups()
    path = _resolve(name, text)
    is_share = path[-1] in _SHARES
    if is_share and (unit not in ("", "%") or (not unit and float(number) > 1)):
        raise InputError(
            f"--require has {quote(text)}, but {name} is a share; write {number}% if you mean percent"
        )
    if unit == "%" and not is_share:
        raise InputError(f"--require has {quote(text)}, but {name} is seconds or a count; leave the % out")
    return Requirement(text, ".".join(path), test, float(number) / _UNITS[unit], is_share)


def _resolve(name: str, text: str) -> list[str]:
    """The path to a number in the scores. A misspelling is an error now, not a failure after scoring."""
    path, kind, previous = list(full_path(name)), _definite(inspect.type_info(Scores)), ""
    for step in path:
        if isinstance(kind, inspect.DictType) and step in _KEYS.get(previous, [step]):
            kind = _definite(kind.value_type)
        else:
            kind = _fields(kind).get(step)
        previous = step
    if "rate" in _fields(kind):
        return [*path, "rate"]
    if not isinstance(kind, inspect.IntType | inspect.FloatType):
        raise InputError(
            f"--require has {quote(text)}, and {name} is no figure; use {', '.join(FIGURES)}, "
            "or a path in the JSON such as timing.p95_error"
        )
    return path


def _definite(kind: Any) -> Any:
    return (
        next(each for each in kind.types if not isinstance(each, inspect.NoneType))
        if isinstance(kind, inspect.UnionType)
        else kind
    )


def _fields(kind: Any) -> dict[str, Any]:
    return (
        {field.name: _definite(field.type) for field in kind.fields}
        if isinstance(kind, inspect.StructType)
        else {}
    )


def _lacking(path: str, system: System) -> list[str]:
    """The recordings whose absence, or whose empty output, could flatter a figure."""
    if path.startswith("coverage."):
        return []
    spares_silence = path.partition(".")[0] in _OF_MATCHES
    return [
        recording
        for recording, scores in system.recordings.items()
        if is_absent(scores) or (spares_silence and scores.coverage.empty_hypotheses and has_speech(scores))
    ]


def check(requirement: Requirement, system: System) -> Check:
    if lacking := _lacking(requirement.path, system):
        detail = f"there is no output for {some(lacking)}, so it cannot be met"
        return Check(system.name, requirement.text, find(system.total, requirement.path), False, detail)
    value = find(system.total, requirement.path)
    if requirement.path in _PER_RECORDING:
        values = [find(scores, requirement.path) for scores in system.recordings.values()]
        value = None if None in values else max(map(abs, values))
    passed = value is not None and _TESTS[requirement.test](round(value, 12), round(requirement.limit, 12))
    shown = (
        "could not be measured"
        if value is None
        else f"is {value:.2%}"
        if requirement.is_share
        else f"is {value:g}"
    )
    return Check(
        system.name, requirement.text, value, passed, f"{requirement.path.removesuffix('.rate')} {shown}"
    )
