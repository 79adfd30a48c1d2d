"""Numbers for distinct strings."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from attrib.arrays import Array, Ints


class Lexicon:
    """Numbered in the order in which they are first met. The two sides of a recording share one."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def number(self, words: Sequence[str], kind: type = np.int64) -> Ints:
        next_free = map(len, repeat(self.numbers))
        return np.fromiter(map(self.numbers.setdefault, words, next_free), kind, len(words))

    def spellings(self) -> list[str]:
        return list(self.numbers)

    def array(self) -> Array:
        """The spellings, to be indexed by arrays of numbers."""
        return np.fromiter(self.numbers, object, len(self.numbers))
