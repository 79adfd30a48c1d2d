"""`attrib.frames`: a side from a model's output, frame by frame."""

from collections.abc import Iterable
from typing import Any

from attrib.formats.loading import load
from attrib.formats.readers.frames import Frames
from attrib.transcript import Corpus


def frames(
    array: Any, step: float, *, start: float = 0, labels: Iterable[Any] | None = None, threshold: float = 0.5
) -> Corpus:
    """A side from an array of frames by speakers, or of one label number a frame, negative for silence.

    Frame `i` lasts `step` seconds from `start + i * step`. A score above `threshold` is speech.
    """
    return load(Frames(array, step, start, labels, threshold))
