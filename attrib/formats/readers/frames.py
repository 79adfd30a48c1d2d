"""A model's output, frame by frame, as turns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from attrib.arrays import Array, Ints, Mask
from attrib.errors import InputError, plural, quote
from attrib.formats.parsing.rows import Document, make_rows

_BINARIZE_THRESHOLD = 0.5
# An array with more columns than this, and than it has rows, is lying on its side.
_MANY_SPEAKERS = 32


@dataclass(frozen=True)
class Frames:
    """The arguments of `attrib.frames`."""

    array: Any
    step: float
    start: float
    labels: Iterable[Any] | None
    threshold: float


def read_frames(frames: Frames) -> Document:
    for name in ("step", "start", "threshold"):
        if not isinstance(value := getattr(frames, name), Real) or not math.isfinite(value):
            raise InputError(f"frames: {name} is {quote(value)}; give a finite number")
    if frames.step <= 0:
        raise InputError(f"frames: step is {frames.step}; give the seconds between frames, above 0")
    values = _numbers(frames.array)
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(
            f"frames: frame {np.isnan(values).nonzero()[0][0]} holds NaN; replace it, as with np.nan_to_num"
        )
    if values.ndim == 1 and values.dtype.kind != "b":
        bounds, speaker = _runs_of_numbers(values)
        names = _names(frames.labels, speaker)
    else:
        scores = _by_speaker(values)
        bounds, speaker = _runs_of_columns(scores if scores.dtype.kind == "b" else scores > frames.threshold)
        names = _names(frames.labels, speaker, scores.shape[1])
    return _document(float(frames.start) + bounds * float(frames.step), names)


def read_sliding_window(feature: Any) -> Document:
    """As pyannote's `Binarize` does, a turn runs from the middle of one frame to the middle of another."""
    scores, window = _by_speaker(_numbers(feature.data)), feature.sliding_window
    # A score that is NaN or just at the threshold leaves a speaker as they were.
    above, below = scores > _BINARIZE_THRESHOLD, scores < _BINARIZE_THRESHOLD
    decided_at = np.maximum.accumulate((above | below) * np.arange(len(scores))[:, None])
    # The last frame has no middle after its own, so it adds no time.
    bounds, speaker = _runs_of_columns(np.take_along_axis(above, decided_at, axis=0)[:-1])
    names = _names(feature.labels, speaker, scores.shape[1])
    return _document(window.start + bounds * window.step + window.duration / 2, names)


def _numbers(array: Any) -> Array:
    try:
        values = np.asarray(array)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"frames: cannot be read as an array ({error}); give a numpy array") from None
    if values.dtype.kind not in "biuf":
        raise InputError(f"frames: holds {values.dtype.name}; give numbers, and any names as labels")
    return values


def _by_speaker(values: Array) -> Array:
    if values.ndim not in (1, 2):
        raise InputError(
            f"frames: has the shape {values.shape}; give frames by speakers for one whole recording, "
            "with no axis of batches or chunks"
        )
    if values.ndim == 2 and len(values) and values.shape[1] > max(len(values), _MANY_SPEAKERS):
        raise InputError(f"frames: has the shape {values.shape}; give a row for each frame, as with array.T")
    return values[:, None] if values.ndim == 1 else values


def _runs_of_columns(active: Mask) -> tuple[Ints, Ints]:
    changes = np.zeros((len(active) + 1, active.shape[1]), bool)
    changes[:-1] = active
    changes[1:] ^= active
    frame, speaker = np.divmod(np.flatnonzero(changes), active.shape[1])
    # Each speaker's changes are starts and ends by turns.
    order = speaker.argsort(kind="stable")
    return frame[order].reshape(-1, 2).T, speaker[order[::2]]


def _runs_of_numbers(numbers: Array) -> tuple[Ints, Ints]:
    if not len(numbers):
        return np.zeros((2, 0), np.int64), np.zeros(0, np.int64)
    if numbers.dtype.kind == "f":
        raise InputError(
            "frames: a 1-D array of floats may be labels or scores; "
            "give array.astype(int) for label numbers, or array[:, None] for one speaker's scores"
        )
    edges = np.concatenate(([True], numbers[1:] != numbers[:-1], [True])).nonzero()[0]
    speaker = numbers[edges[:-1]]
    return np.array((edges[:-1], edges[1:]))[:, speaker >= 0], speaker[speaker >= 0]


def _names(labels: Iterable[Any] | None, speaker: Ints, columns: int | None = None) -> Array:
    """Each turn's label."""
    if labels is None:
        numbers = np.unique(speaker)
        return numbers.astype(str).astype(object)[numbers.searchsorted(speaker)]
    if isinstance(labels, str | set | dict) or not isinstance(labels, Iterable):
        raise InputError(f"frames: labels is {quote(labels)}; give a list of names, in order")
    names = list(map(str, labels))
    needed = int(speaker.max(initial=0)) + 1 if columns is None else columns
    if len(names) < needed or columns not in (None, len(names)):
        raise InputError(
            f"frames: has {plural(needed, 'speaker')} and {plural(len(names), 'label')}; give one for each"
        )
    if len(set(names)) < len(names):
        raise InputError("frames: two speakers have the same label; give each their own")
    return np.array(names, object)[speaker]


def _document(times: Array, names: Array) -> Document:
    turns = make_rows(np.arange(1, len(names) + 1), times[0], times[1], names)
    return Document("frames", turns, transcribes=False, exact_labels=True)
