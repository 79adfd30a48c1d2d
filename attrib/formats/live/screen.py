"""The captions as they stand, and each change that led there."""

import math
import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, Final

from attrib.history import Update

# Text, speaker, start, end, confidence, and the punctuation after it. A log has millions, so they are plain.
Word = tuple[str, str, Any, Any, Any, str]
TEXT: Final = 0
SPEAKER: Final = 1
START: Final = 2
END: Final = 3
CONFIDENCE: Final = 4
MARK: Final = 5
_SHOWN = itemgetter(TEXT, SPEAKER)


@dataclass
class Line:
    number: int
    words: list[Word] = field(default_factory=list)
    final: int = 0
    # Whatever its service must remember from one message to the next.
    memory: Any = None


class Screen:
    def __init__(self) -> None:
        self.lines: dict[Hashable, Line] = {}
        self.updates: list[Update] = []
        self.received = math.nan
        self.memory: dict[Any, Any] = {}

    def line(self, key: Hashable) -> Line:
        return self.lines.get(key) or self.lines.setdefault(key, Line(len(self.lines)))

    def replace(self, key: Hashable, words: list[Word], *, final: bool) -> None:
        """A segment's whole text so far."""
        self._change(self.line(key), 0, words, len(words) if final else 0)

    def extend(self, key: Hashable, kept: int, words: list[Word]) -> None:
        """A segment keeps its first words, and these follow them. One that was final stays so."""
        line = self.line(key)
        self._change(line, kept, words, kept + len(words) if line.final else 0)

    def revise(self, key: Hashable, words: list[Word]) -> None:
        """The same words under other speakers."""
        self._change(line := self.line(key), 0, words, line.final)

    def append(self, key: Hashable, finals: list[Word], tail: list[Word]) -> None:
        """Words that are final follow the earlier ones, and a new tail replaces the old."""
        line = self.line(key)
        self._change(line, line.final, finals + tail, line.final + len(finals))

    def settle(self, key: Hashable, finals: list[Word], until: float) -> None:
        """A final that stops short of the tail leaves the rest of it on screen."""
        line = self.line(key)
        rest = [
            word
            for word in line.words[line.final :]
            if word[START] is not None and word[START] + word[END] > 2 * until
        ]
        self.append(key, finals, rest)

    def _change(self, line: Line, start: int, words: list[Word], final: int) -> None:
        old, new = list(map(_SHOWN, line.words[start:])), list(map(_SHOWN, words))
        same = min(len(old), len(new))
        if old[:same] != new[:same]:
            same = next(at for at in range(same) if old[at] != new[at])
        if same < max(len(old), len(new)) or final != line.final:
            texts, speakers = ([sys.intern(word[part]) for word in new[same:]] for part in (TEXT, SPEAKER))
            self.updates.append(Update(self.received, line.number, start + same, texts, speakers, final))
        line.words[start:], line.final = words, final

    def rows(self) -> Iterator[list[Word]]:
        """The final state. Words that share one span are a row."""
        for line in self.lines.values():
            yield from (list(row) for _, row in groupby(line.words, itemgetter(SPEAKER, START, END)))
