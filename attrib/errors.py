"""The error that bad input raises, and the wording that messages share."""

from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """A file, object or option cannot be used. Each problem says where, what and what to do."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems: Sequence[str] = problems

    def __str__(self) -> str:
        more = len(self.problems) - 1
        if not more:
            return self.problems[0]
        return f"{self.problems[0]} ({plural(more, 'more problem')}; `attrib check` lists them)"


class TooLargeError(InputError):
    """One step would pass a limit. The measures that need it are left out, and the others stand."""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    names = [shorten(str(item)) for item in items]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quote(value: object) -> str:
    return shorten(repr(value))


def storable(text: str) -> str:
    """A path may hold bytes that are not UTF-8, which JSON cannot."""
    return text.encode(errors="replace").decode()


def timestamp(seconds: float) -> str:
    """A moment as a player shows it."""
    minutes, second = divmod(int(abs(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    sign = "-" if seconds <= -1 else ""
    return f"{sign}{hour}:{minute:02}:{second:02}" if hour else f"{sign}{minute}:{second:02}"
