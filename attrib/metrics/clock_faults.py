"""What is wrong with a faulty clock, in words."""

import numpy as np

from attrib.arrays import Ints
from attrib.errors import plural, timestamp
from attrib.matching.clock.fit import KNOWN_RATIOS, Clock
from attrib.spans import SECOND

# Seconds of offset or of summed drift that are worth a mention.
_NOTABLE = 0.2
# Slopes beyond these are told as a wrong unit.
_DRIFTS = -0.4, 0.9
_MOST_JUMPS_TOLD = 3
# A rate is a known ratio if its logarithm is within this share of that ratio's.
_RATIO_LEEWAY = 0.05


def describe(clock: Clock, times: Ints) -> str:
    slope, late = clock.slope or 0.0, clock.offset > 0
    shifted = abs(clock.offset) >= _NOTABLE
    parts = [
        f"runs {in_seconds(clock.offset)} {'late' if late else 'early'}" if shifted else "starts on time"
    ]
    if not _DRIFTS[0] < slope < _DRIFTS[1]:
        parts = [f"counts {1 + slope:.4g} seconds for each real second"]
    elif abs(slope) * float(np.ptp(times)) / SECOND >= _NOTABLE:
        if shifted and late == (slope > 0):
            parts.append(f"{in_seconds(slope * 3600)} more each hour")
        else:
            parts.append(f"drifts {in_seconds(slope * 3600)} {'later' if slope > 0 else 'earlier'} each hour")
    parts += [
        f"jumps {in_seconds(size)} {'later' if size > 0 else 'earlier'} at {timestamp(at)}"
        for at, size in clock.jumps[:_MOST_JUMPS_TOLD]
    ]
    if len(clock.jumps) > _MOST_JUMPS_TOLD:
        parts.append(f"jumps {plural(len(clock.jumps) - _MOST_JUMPS_TOLD, 'more time')}")
    return ", and ".join(parts)


def in_seconds(value: float) -> str:
    return f"{abs(value):.1f} s" if abs(value) < 9.95 else f"{abs(value):,.0f} s"


def cause_of(clock: Clock) -> str | None:
    rate = 1 + (clock.slope or 0.0)
    # Tolerances grow with the ratio, which keeps 25/23.976 apart from an ordinary drift.
    near = (
        cause
        for known, cause in KNOWN_RATIOS.items()
        if abs(np.log(rate / known)) < _RATIO_LEEWAY * abs(np.log(known))
    )
    return next(near, None)
