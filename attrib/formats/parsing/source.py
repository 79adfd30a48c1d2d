"""A file's text, and the problems and notices that reading it turns up."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise

from attrib.errors import InputError
from attrib.settings import USUAL_READING, ReadOptions

_MOST_PROBLEMS = 1000
# So many characters stay in the processor's cache while they are split into fields.
_BLOCK = 1 << 16


class Source:
    def __init__(self, name: str, text: str = "", options: ReadOptions = USUAL_READING) -> None:
        self.name, self.text, self.options = name, text, options
        self.problems: list[str] = []
        self.bad_places: set[int] = set()
        self.notices: list[str] = []
        # A reader whose places are not line numbers replaces this.
        self.locate: Callable[[int], str] = lambda line: f"{name}:{line}"

    def release(self) -> None:
        """Let go of the text, and of what a reader's `locate` holds, which may be all its tokens."""
        self.text, self.locate = "", str

    def lines(self, comments: tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
        """Numbered lines, less blank ones and comments."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if (stripped := line.strip()) and not stripped.startswith(comments):
                yield number, stripped

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """All the lines, in blocks of about equal size, each with the number of its first."""
        text, start, number = self.text, 0, 1
        size = len(text) // (len(text) // _BLOCK or 1)
        while start < len(text):
            stop = text.find("\n", start + size) + 1 or len(text)
            lines = text[start:stop].removesuffix("\n").split("\n")
            yield number, lines
            start, number = stop, number + len(lines)

    def lines_at(self, offsets: Iterable[int]) -> list[int]:
        """The line of each of these places in the text, which are in order."""
        steps = (self.text.count("\n", start, stop) for start, stop in pairwise([0, *offsets]))
        return list(accumulate(steps, initial=1))[1:]

    def problem(self, place: int, message: str) -> None:
        """Note a problem and go on, so that one run finds them all."""
        self.problems.append(f"{self.locate(int(place))}: {message}")
        self.bad_places.add(int(place))
        if len(self.problems) >= _MOST_PROBLEMS and not self.options.skip_bad_rows:
            self.check()

    def failure(self, message: str, place: int | None = None) -> InputError:
        return InputError(*self.problems, f"{self.name if place is None else self.locate(place)}: {message}")

    def check(self) -> None:
        if self.problems:
            raise InputError(*self.problems)
