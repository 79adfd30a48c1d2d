"""Frozen counts that add. Rates are derived from them, so a corpus pools and never averages."""

import math
from collections.abc import Iterable
from typing import Any, Self, TypeVar

import msgspec

T = TypeVar("T")

derive = msgspec.structs.force_setattr


class Record(msgspec.Struct, frozen=True, gc=False):
    """A frozen part of a result."""


class Counts(Record, frozen=True):
    """A record whose fields add. `__post_init__` derives the rest, so those are never stale."""

    def __add__(self, other: Self) -> Self:
        total: Self = _add([self, other])
        return total


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def pool(items: Iterable[T | None]) -> T | None:
    """The sum of the counts that are there, or None if none is."""
    total: T | None = _add(items)
    return total


def _add(items: Iterable[Any]) -> Any:
    present = [item for item in items if item is not None]
    if not present:
        return None
    first = present[0]
    if isinstance(first, Counts):
        return type(first)(*map(_add, zip(*map(msgspec.structs.astuple, present), strict=True)))
    if isinstance(first, dict):
        keys = dict.fromkeys(key for item in present for key in item)
        return {key: _add([item.get(key) for item in present]) for key in keys}
    if isinstance(first, list):
        # A list belongs to one recording.
        return first if len(present) == 1 else None
    if isinstance(first, bool):
        return any(present)
    return math.fsum(present) if isinstance(first, float) else sum(present)


class Rate(Counts, frozen=True):
    """Counts with a field `rate`, which is derived from their `fraction`."""

    @property
    def fraction(self) -> tuple[float, float]:
        """The numerator and the denominator."""
        raise NotImplementedError

    def __post_init__(self) -> None:
        derive(self, "rate", ratio(*self.fraction))


class Share(Rate, frozen=True):
    count: float
    total: float
    rate: float | None = None

    @property
    def fraction(self) -> tuple[float, float]:
        return self.count, self.total
