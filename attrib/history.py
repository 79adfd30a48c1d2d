"""What a live system showed before its final state: the changes, in order."""

from typing import NamedTuple

from attrib.arrays import NO_INTS, Ints


class Update(NamedTuple):
    """A line of captions keeps its first `kept` words, and these take the place of the rest."""

    # Seconds from the start of the audio, or NaN.
    received: float
    line: int
    kept: int
    words: list[str]
    # Empty where the system names nobody.
    speakers: list[str]
    # How many of the line's words are now final.
    final: int


class History(NamedTuple):
    updates: list[Update]
    # For each word of the final state, line by line, its token in the text.
    token: Ints = NO_INTS
