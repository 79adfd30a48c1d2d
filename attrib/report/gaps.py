"""What a view must do without, since making it would pass a limit. The rest of the view stands."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TypeVar

from attrib.engine.evidence import ResultWithEvidence
from attrib.errors import TooLargeError, some
from attrib.matching.joins import Joins
from attrib.result import Notice, System

T = TypeVar("T")


def unless_too_large(make: Callable[[Joins], T], joins: Joins) -> T | None:
    try:
        return make(joins)
    except TooLargeError:
        return None


def unaligned_notices(result: ResultWithEvidence, system: System) -> Iterator[Notice]:
    every = (
        result.joins(key, system.name)
        for key, each in result.evidence[system.name].items()
        if each.recording.transcribes
    )
    lacking = [
        each.recording.id
        for each in every
        if each.has_words and unless_too_large(attrgetter("word_join"), each) is None
    ]
    if lacking:
        yield Notice(
            "output", f"Words that were too many to align are left out of the outputs: {some(lacking)}."
        )
