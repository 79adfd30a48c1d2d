"""A robust fit of `error = offset + drift × time + jumps` to timing errors, all in seconds."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints
from attrib.spans import SECOND

# Hypothesis seconds per reference second, and what causes each.
KNOWN_RATIOS = {
    48 / 44.1: "48 kHz audio timed as 44.1 kHz",
    44.1 / 48: "44.1 kHz audio timed as 48 kHz",
    25 / 23.976: "25 against 23.976 frames a second",
    23.976 / 25: "23.976 against 25 frames a second",
    2: "a sample rate or channel count that is off by two",
    1 / 2: "a sample rate or channel count that is off by two",
    1000: "hypothesis times in milliseconds, not seconds",
    1 / 1000: "reference times in milliseconds, not seconds",
}
FEWEST_POINTS = 5
SMALLEST_JUMP = 0.5
# A clock that all but stands still cannot be undone.
_SLOWEST_RATE = 1e-4
# An offset alone takes fewer points than a line.
_FEWEST_STEADY = 4
# A step that is undone sooner is a misplaced passage, not a change of clock.
_SHORTEST_PIECE = 30.0
# Bounds the work on errors that are all steps, as those of unrelated sides are.
_MOST_PIECES = 100
# From this length on the drift is given even when it cannot be told from none.
_LONG_RECORDING = 15 * 60
# Slopes beyond these come from a wrong unit, and not from a drifting clock.
_DRIFTS = -0.5, 1
# A drift is clear at this many standard errors, if it adds up to this many seconds.
_CLEAR_DEVIATIONS, _CLEAR_SECONDS = 3, 0.15
_SAME_DEVIATIONS = 2
# Seconds an hour: a slope known this well is given, clear or not.
_PRECISE_DRIFT = 0.25
# From the median absolute deviation to a normal's standard one.
_MAD_TO_DEVIATION = 1.48


class Clock(NamedTuple):
    offset: float = 0.0
    # Seconds per second; None when the evidence supports no claim.
    slope: float | None = None
    # (reference time, size)
    jumps: tuple[tuple[float, float], ...] = ()

    def error_at(self, times: Floats) -> Floats:
        error = self.offset + (self.slope or 0.0) * times
        for at, size in self.jumps:
            error = error + size * (times >= at)
        return error

    def is_faulty(self, times: Ints) -> bool:
        """Whether it is materially off anywhere among times that are in order."""
        ends = (self.offset + (self.slope or 0.0) * times.item(at) / SECOND for at in (0, -1))
        return bool(self.jumps) or max(map(abs, ends)) >= SMALLEST_JUMP

    def corrected(self, spans: Ints) -> Ints:
        """Hypothesis times moved to the reference's clock."""
        rate, seconds = 1 + (self.slope or 0.0), spans / SECOND
        shift: Floats | float = self.offset
        level = self.offset
        for at, size in self.jumps:
            shift = shift + size * (seconds >= at * rate + level + size / 2)
            level += size
        moved: Ints = np.rint((seconds - shift) / rate * SECOND).astype(np.int64)
        np.maximum(moved[1], moved[0], out=moved[1])
        return moved


def median(values: Floats) -> float:
    """np.median at a fifth of its overhead."""
    ordered, size = values.copy(), len(values)
    ordered.sort()
    return (ordered.item(size // 2) + ordered.item((size - 1) // 2)) / 2


def steady_clock(times: Floats, errors: Floats) -> Clock | None:
    """The quick fit of errors that end as they began, or None if they do not. Times must be in order."""
    if len(times) < _FEWEST_STEADY:
        return None
    part = max(len(times) // 4, _FEWEST_STEADY - 1)
    offset, rise = median(errors), median(errors[-part:]) - median(errors[:part])
    if abs(rise) > _CLEAR_SECONDS:
        return None
    if times[-1] - times[0] < _LONG_RECORDING:
        return Clock(offset)
    slope, _ = _refine_slope(times, errors, [0, len(times)], 0.0, 1.0)
    return Clock(median(errors - slope * times), slope)


def fit_clock(times: Floats, errors: Floats) -> Clock | None:
    """Times must be in order. Returns None when there are too few to fit."""
    if len(times) < FEWEST_POINTS:
        return None
    slope = _rough_slope(times, errors)
    # With a wrong unit the noise scales too, and must not pass for jumps.
    unit = 1.0 if _DRIFTS[0] < slope < _DRIFTS[1] else max(1 + slope, 1e-6)
    bounds: list[int] = []
    for _ in range(4):
        before, bounds = bounds, _pieces(times, (errors - slope * times) / unit)
        if bounds == before:
            break
        rough, (slope, uncertainty) = slope, _refine_slope(times, errors, bounds, slope, unit)
        if len(bounds) == 2 and abs(slope - rough) * (times[-1] - times[0]) < 0.2 * unit:
            break
    span = float(times[-1] - times[0])
    clear = abs(slope) > _CLEAR_DEVIATIONS * uncertainty and abs(slope) * span > _CLEAR_SECONDS
    supported = 1 + slope > _SLOWEST_RATE and (
        clear or span >= _LONG_RECORDING or uncertainty * 3600 < _PRECISE_DRIFT
    )
    residual = errors - slope * times if supported else errors
    if not supported and len(bounds) > 2:
        bounds = _pieces(times, residual)
    levels = [median(residual[start:stop]) for start, stop in pairwise(bounds)]
    jumps = tuple(
        (float(times[at - 1] + times[at]) / 2, after - before)
        for at, (before, after) in zip(bounds[1:-1], pairwise(levels), strict=True)
    )
    return Clock(levels[0], slope if supported else None, jumps)


def _rough_slope(times: Floats, errors: Floats) -> float:
    """The median slope between points an eighth of the way apart, few of which straddle a jump."""
    lag = max(len(times) // 8, 1)
    run, rise = times[lag:] - times[:-lag], errors[lag:] - errors[:-lag]
    return median(rise[run > 0] / run[run > 0]) if run.any() else 0.0


def _refine_slope(
    times: Floats, errors: Floats, bounds: list[int], slope: float, unit: float
) -> tuple[float, float]:
    """One slope for all pieces by reweighted least squares, and its standard error."""
    pieces = [slice(start, stop) for start, stop in pairwise(bounds)]
    for _ in range(3):
        residual, spread = errors - slope * times, times.copy()
        for piece in pieces:
            residual[piece] -= median(residual[piece])
        noise = _MAD_TO_DEVIATION * median(abs(residual))
        weight = 1 / (1 + (residual / (2 * noise + 0.005 * unit)) ** 2)
        for piece in pieces:
            spread[piece] -= weight[piece].dot(times[piece]) / weight[piece].sum()
        weighted = weight * spread
        leverage = float(weighted.dot(spread))
        if leverage < 1e-6:
            return 0.0, np.inf
        slope += float(weighted.dot(residual)) / leverage
    # Neighbouring errors are not independent, and a handful of points understates their noise.
    uncertainty = 1.5 * (1 + 10 / len(times)) * noise / leverage**0.5
    # No drift, or a known ratio, is far likelier than a slope that cannot be told from it.
    known = min((ratio - 1.0 for ratio in (1, *KNOWN_RATIOS)), key=lambda each: abs(each - slope))
    return known if abs(known - slope) < _SAME_DEVIATIONS * uncertainty else slope, uncertainty


def _pieces(times: Floats, residual: Floats) -> list[int]:
    """The bounds of the stretches between lasting steps."""
    bounds, pending = [0, len(times)], [(0, len(times))]
    while pending and len(bounds) <= _MOST_PIECES:
        start, stop = pending.pop(0)
        if at := _likeliest_step(residual[start:stop]):
            bounds.append(start + at)
            pending += [(start, start + at), (start + at, stop)]
    bounds.sort()
    shortest = min(_SHORTEST_PIECE, float(times[-1] - times[0]) / 5)
    levels = [median(residual[start:stop]) for start, stop in pairwise(bounds)] if len(bounds) > 2 else []
    placed = False
    while len(levels) > 1:
        steps = [abs(after - before) for before, after in pairwise(levels)]
        weakest = steps.index(min(steps))
        # Slightly under the limit, so that a jump of exactly that size survives noise.
        if steps[weakest] >= 0.9 * SMALLEST_JUMP:
            if not placed:
                for at in range(1, len(levels)):
                    bounds[at] = bounds[at - 1] + _place(
                        residual[bounds[at - 1] : bounds[at + 1]], *levels[at - 1 : at + 1]
                    )
                placed = True
            brief = [
                at
                for at, (start, stop) in enumerate(pairwise(bounds))
                if stop - start < FEWEST_POINTS or times[stop - 1] - times[start] < shortest
            ]
            if not brief:
                break
            weakest = min(
                (at for at in (brief[0] - 1, brief[0]) if 0 <= at < len(steps)), key=steps.__getitem__
            )
        del bounds[weakest + 1]
        levels[weakest : weakest + 2] = [median(residual[bounds[weakest] : bounds[weakest + 1]])]
        placed = False
    return bounds


def _likeliest_step(residual: Floats) -> int:
    """Where the mean of the clipped residuals changes most, or 0 if it does not clearly change."""
    size = len(residual)
    if size < 2 * FEWEST_POINTS:
        return 0
    clipped = np.minimum(np.maximum(residual - median(residual), -1), 1)
    before = np.arange(FEWEST_POINTS, size - FEWEST_POINTS + 1)
    total = clipped.cumsum()
    excess = abs(total[before - 1] - before * (total[-1] / size))
    strength = excess / np.sqrt(before * (size - before) / size)
    best = strength.argmax()
    # Noise is judged between neighbours, which a step hardly touches.
    noise = float(abs(clipped[1:] - clipped[:-1]).sum()) / size
    return int(before[best]) if strength[best] > max(3 * noise, 0.6) else 0


def _place(residual: Floats, before: float, after: float) -> int:
    """The split that puts most points nearer to their own level."""
    step = abs(after - before)
    cost = np.minimum(abs(residual - before), step) - np.minimum(abs(residual - after), step)
    return int(cost[:-1].cumsum().argmin()) + 1
