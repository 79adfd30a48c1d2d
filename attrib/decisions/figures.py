"""How to find a figure in the scores, by its path or a measure's shortcut for it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from attrib.arrays import Floats
from attrib.metrics.registry import MEASURES
from attrib.metrics.scores import Scores
from attrib.result import System

# Strictest first.
WORD_FIGURES = ("tcpwer", "cpwer")
_SHORTCUTS = {name: path for measure in MEASURES.values() for name, path in measure.shortcuts.items()}


@lru_cache(maxsize=256)
def full_path(name: str) -> tuple[str, ...]:
    for shortcut, path in _SHORTCUTS.items():
        if name == shortcut or name.startswith(shortcut + "."):
            return tuple((path + name.removeprefix(shortcut)).split("."))
    return tuple(name.split("."))


def find(scores: Scores | None, name: str) -> Any:
    """The value at a dotted path, or None if something on the way was not measured."""
    value: Any = scores
    for step in full_path(name):
        value = value.get(step) if isinstance(value, dict) else getattr(value, step, None)
    return value


def fractions(recordings: Mapping[str, Scores], name: str) -> dict[str, tuple[float, float]]:
    """A rate's numerator and denominator in each recording that has it."""
    found = ((recording, find(scores, name)) for recording, scores in recordings.items())
    return {recording: counts.fraction for recording, counts in found if counts is not None}


def count_rows(recordings: Mapping[str, Scores], name: str) -> Floats:
    """The `fractions`, as a row for each recording."""
    return np.array(list(fractions(recordings, name).values()), float).reshape(-1, 2)


def first_shared(systems: Sequence[System], names: Iterable[str]) -> str | None:
    """The first of these figures that has a rate, by today's definition, in every system."""
    for name in names:
        if all(
            name not in each.outdated and find(each.total, f"{name}.rate") is not None for each in systems
        ):
            return name
    return None


def word_figure(scores: Scores) -> str | None:
    """The strictest word error that was measured, which is also what each speaker's `words` holds."""
    return next((name for name in WORD_FIGURES if find(scores, name)), None)


def has_speech(scores: Scores) -> bool:
    """Whether the reference has anything for a system to give."""
    time, words = scores.coverage.time, scores.coverage.words
    return bool((time and time.total) or (words and words.reference_words))


def is_absent(scores: Scores) -> bool:
    """An RTTM cannot list a recording in which nobody speaks, so such a one is not missed."""
    return bool(scores.coverage.absent_hypotheses) and has_speech(scores)
