"""`--require 'overlap.der<=30%'`: limits on any figure. One that could not be measured fails."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import inspect

from attrib.decisions.baseline import baseline_of
from attrib.decisions.figures import find, fractions, full_path, has_speech, is_absent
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
_FORM = r"""(?x) \s* ([\w.]+) \s* (<=|>=|==|<|>|=) \s*
    (?: (baseline) \s* (?=[-+]|$) | (?=[-.\d]) )
    (?: ([-+]?) \s* (\d+\.?\d*|\.\d+) \s* (%|ms|s|) )? \s*"""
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
    # The limit is then added to the baseline's figure.
    relative: bool = False


def parse(text: str) -> Requirement:
    plain = text.lower().replace("≤", "<=").replace("≥", ">=").replace("\N{MINUS SIGN}", "-")
    found = re.fullmatch(_FORM, plain)
    if not found:
        raise InputError(
            f"--require has {quote(text)}; write a figure, a test and a limit, in quotes, "
            "as in 'der<=15%' or 'der<=baseline+0.5%'"
        )
    name, test, baseline, sign, number, unit = found.groups("")
    limit = float(sign + (number or "0"))
    path = _resolve(name, text)
    if path[0] == "effort":
        raise InputError(
            f"--require has {quote(text)}, but more errors can join into fewer fixes; "
            "put the limit on tcpwer or der"
        )
    is_share = path[-1] in _SHARES
    # A margin of 0.5 is more likely half a point than fifty.
    doubtful = limit != 0 if baseline else limit > 1
    if is_share and (unit not in ("", "%") or (not unit and doubtful)):
        raise InputError(
            f"--require has {quote(text)}, but {name} is a share; write {sign}{number}% if you mean percent"
        )
    if unit == "%" and not is_share:
        raise InputError(f"--require has {quote(text)}, but {name} is seconds or a count; leave the % out")
    return Requirement(text, ".".join(path), test, limit / _UNITS[unit], is_share, relative=bool(baseline))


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


def check(requirement: Requirement, system: System, baselines: Sequence[System] = ()) -> Check:
    path, limit, beside = requirement.path, requirement.limit, ""
    value = _value(path, system)

    def failed(reason: str) -> Check:
        return Check(system.name, requirement.text, value, False, f"{reason}, so it cannot be met")

    if not baselines:
        refuse_relative([requirement])
    if lacking := _lacking(path, system):
        return failed(f"there is no output for {some(lacking)}")
    if requirement.relative and value is not None:
        if (baseline := baseline_of(system, baselines)) is None:
            return failed("the baseline has several systems, and none of this name")
        if (before := _value(path, baseline)) is None:
            return failed(f"the baseline has no {path.removesuffix('.rate')}")
        if unlike := _unlike(path, system, baseline):
            return failed(unlike)
        limit += before
        beside = f", and {_shown(before, requirement)} in the baseline"
    passed = value is not None and _TESTS[requirement.test](round(value, 12), round(limit, 12))
    shown = "could not be measured" if value is None else f"is {_shown(value, requirement)}{beside}"
    return Check(system.name, requirement.text, value, passed, f"{path.removesuffix('.rate')} {shown}")


def refuse_relative(requirements: Iterable[Requirement]) -> None:
    """For a run that has no baseline."""
    for each in requirements:
        if each.relative:
            raise InputError(
                f"--require has {quote(each.text)}, but there is no baseline; "
                "add --baseline with a result that --json saved"
            )


def _value(path: str, system: System) -> float | None:
    if path in _PER_RECORDING:
        values = [find(scores, path) for scores in system.recordings.values()]
        return None if None in values else max(map(abs, values))
    value: float | None = find(system.total, path)
    return value


def _unlike(path: str, system: System, baseline: System) -> str | None:
    """Why the baseline's figure is not the same thing as the system's."""
    for name, figure in FIGURES.items():
        if f"{path}.".startswith(".".join(full_path(name)) + "."):
            if name in baseline.outdated:
                return f"the baseline has an older definition of {name}"
            if figure.basis and find(system.total, figure.basis) != find(baseline.total, figure.basis):
                return f"the baseline's {name} was counted on other items"
            if fractions(system.recordings, name).keys() != fractions(baseline.recordings, name).keys():
                return f"the baseline has {name} for other recordings"
    return None


def _shown(value: float, requirement: Requirement) -> str:
    return f"{value:.2%}" if requirement.is_share else f"{value:g}"
