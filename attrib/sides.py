"""The two sides of a comparison."""

from collections.abc import Callable
from enum import IntEnum
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
U = TypeVar("U")


class Side(IntEnum):
    """Indexes `Sides`."""

    REFERENCE = 0
    HYPOTHESIS = 1

    @property
    def other(self) -> "Side":
        return Side.HYPOTHESIS if self is Side.REFERENCE else Side.REFERENCE


class Sides(NamedTuple, Generic[T]):
    """One thing of each side."""

    reference: T
    hypothesis: T

    def map(self, function: Callable[[T], U]) -> "Sides[U]":
        return Sides(function(self.reference), function(self.hypothesis))
