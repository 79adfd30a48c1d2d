"""DER of a thousand hypotheses against one AMI meeting, beside spyder.

python -m tests.benchmarks.tuning REFERENCE.rttm HYPOTHESIS.rttm
"""

import sys
import time

import numpy as np
import spyder

import attrib
from attrib.spans import SECOND

HYPOTHESES = 1000
STEP = 0.02


def as_tuples(side):
    [transcript] = side.values()
    times, speaker, _ = transcript.segments
    turns = zip([transcript.speakers[each] for each in speaker], *(times / SECOND).tolist(), strict=True)
    return sorted(turns, key=lambda turn: turn[1])


def jittered_frames(system, random):
    """The system's turns with their edges moved, as frames by speakers."""
    times, speaker, _ = system.segments
    bounds = ((times / SECOND + random.normal(0, 0.1, times.shape)) / STEP).astype(int).clip(0)
    active = np.zeros((bounds.max(), len(system.speakers)), bool)
    for column, first, last in zip(speaker, *bounds, strict=True):
        active[first:last, column] = True
    return active


def main(reference_path, hypothesis_path):
    reference, [system] = attrib.load(reference_path), attrib.load(hypothesis_path).values()
    said, random = as_tuples(reference), np.random.default_rng(0)

    def der(side):
        return attrib.score(reference, side, only="der").total.der.rate

    arrays = [jittered_frames(system, random) for _ in range(HYPOTHESES)]
    tuples = [as_tuples(attrib.frames(each, STEP)) for each in arrays]
    runners = {
        "spyder, tuples": (lambda heard: spyder.DER(said, heard).der, tuples),
        "attrib, loaded": (der, list(map(attrib.load, tuples))),
        "attrib, frames": (lambda array: der(attrib.frames(array, STEP)), arrays),
        "attrib, tuples": (der, tuples),
    }
    spent, rates = dict.fromkeys(runners, 0.0), {name: [] for name in runners}
    # Rivals take turns, so that load affects them alike.
    for first in range(0, HYPOTHESES, 100):
        for name, (run, sides) in runners.items():
            began = time.process_time()
            rates[name] += map(run, sides[first : first + 100])
            spent[name] += time.process_time() - began
    for name, seconds in spent.items():
        apart = np.abs(np.subtract(rates[name], rates["spyder, tuples"])).max()
        print(f"{name}: {seconds:.2f} s, {spent['spyder, tuples'] / seconds:.1f}x, DER within {apart:.0e}")
        assert apart < 1e-6


if __name__ == "__main__":
    main(*sys.argv[1:])
