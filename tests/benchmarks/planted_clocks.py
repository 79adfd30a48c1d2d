"""Recover clock faults planted in real outputs: python -m tests.benchmarks.planted_clocks"""

import random
from typing import NamedTuple

import numpy as np

import attrib
from attrib.transcript import Corpus
from tests.support import SHARED

AMI = ("diaper", "pyannote-powerset", "vbx-oracle-vad", "vbx-vad-osd")
PAIRS = {
    **{f"AMI {system}": ("ami/ref", f"ami/hyp/{system}") for system in AMI},
    "VoxConverse vbx-vad-osd": ("voxconverse/ref", "voxconverse/hyp/vbx-vad-osd"),
    "VoxConverse diaper": ("voxconverse/ref", "voxconverse/hyp/diaper"),
    "NOTSOFAR": ("notsofar/ref", "notsofar/hyp"),
    "LibriCSS": ("libricss/ref.stm", "libricss/hyp.stm"),
    "Earnings-21": ("earnings21/hyp/amazon-repaired", "earnings21/hyp/rev-kaldi"),
    "AMI Whisper": ("ami-asr/ref", "ami-asr/hyp"),
    "AMI Google, word times": ("ami-word-timed/ref", "ami-word-timed/hyp/google"),
}
KINDS = ("offset", "drift", "stretch", "jump", "offset drift jump", "offset stretch jump")
FAR = "far"
LONG = 20 * 60
# Seconds by which a reported clock may stray from the planted one, and the share of the turns at
# which it may stray further, since a jump can only be placed between two timestamps.
MATERIAL, MISPLACED = 1.0, 0.1


class Fault(NamedTuple):
    offset: float
    slope: float
    at: float
    size: float

    def move(self, spans):
        seconds = spans / 1e6
        moved = seconds * (1 + self.slope) + self.offset + self.size * (seconds[0] >= self.at)
        return np.rint(moved * 1e6).astype(np.int64)


def draw_fault(kind, length, generator):
    slope = generator.uniform(-60, 60) / 3600 if "drift" in kind else 0
    if "stretch" in kind:
        slope = generator.choice([48 / 44.1, 44.1 / 48]) - 1
    size = generator.choice([-1, 1]) * generator.uniform(1, 30) if "jump" in kind else 0
    offset = generator.uniform(-60, 60) if "offset" in kind else 0
    if kind == FAR:
        offset = generator.uniform(-1800, 1800)
    return Fault(offset, slope, generator.uniform(0.15, 0.85) * length, size)


def is_recovered(timing, fault, own_offset, length):
    """The output's own offset, which is no fault of the fit, is allowed for."""
    if timing.offset is None or min(abs(timing.offset - fault.offset - own) for own in (0, own_offset)) > 0.1:
        return False
    if length < LONG:
        # A short recording may withhold its drift, but what it claims must hold over its length.
        return timing.drift is None or abs(timing.drift / 3600 - fault.slope) * length <= 0.3
    if (
        timing.drift is None
        or abs(timing.drift - 3600 * fault.slope) > 0.5
        or len(timing.jumps) != bool(fault.size)
    ):
        return False
    return all(abs(jump.size - fault.size) <= 0.2 and abs(jump.at - fault.at) <= 60 for jump in timing.jumps)


def is_wrong(timing, fault, turns):
    """Whether a clock is claimed, with or without a fault, that is materially not the planted one."""
    if timing.offset is None:
        return False
    times, planted = turns.times[0] / 1e6, (fault.move(turns.times) - turns.times)[0] / 1e6
    claimed = timing.offset + (timing.drift or 0) / 3600 * times
    claimed += sum(jump.size * (times >= jump.at) for jump in timing.jumps)
    return bool((abs(claimed - planted) > MATERIAL).mean() > MISPLACED)


class Outcome(NamedTuple):
    kind: str
    long: bool
    recovered: bool
    wrong: bool


def trial(reference, hypothesis, kinds=KINDS, seed=0):
    """Whether each unaltered recording is free of faults, and the outcome of each planted one."""
    generator = random.Random(seed)
    plain = attrib.score(reference, hypothesis, only="timing").recordings
    lengths = {key: reference[key].extent[1] / 1e6 for key in reference}
    outcomes = []
    for kind in kinds:
        faults = {key: draw_fault(kind, lengths[key], generator) for key in reference}
        planted = Corpus({key: hypothesis[key].retimed(fault.move) for key, fault in faults.items()})
        for key, scores in attrib.score(reference, planted, only="timing", excerpt=False).recordings.items():
            timing, fault, length = scores.timing, faults[key], lengths[key]
            recovered = is_recovered(timing, fault, plain[key].timing.offset or 0, length)
            wrong = is_wrong(timing, fault, hypothesis[key].turns(0))
            outcomes.append(Outcome(kind, length >= LONG, recovered, wrong))
    return [not scores.timing.fault for scores in plain.values()], outcomes


def main():
    print("| Output | Unaltered, no fault | 20 min or more | Shorter | Offsets to 30 min | Wrong |")
    print("|---|---|---|---|---|---|")
    for name, paths in PAIRS.items():
        clean, outcomes = trial(*(attrib.load(SHARED / "data" / path) for path in paths), (*KINDS, FAR))
        near = [each for each in outcomes if each.kind != FAR]
        groups = (
            clean,
            [each.recovered for each in near if each.long],
            [each.recovered for each in near if not each.long],
            [each.recovered for each in outcomes if each.kind == FAR],
            [each.wrong for each in outcomes],
        )
        print(
            f"| {name} |", " | ".join(f"{sum(each)} of {len(each)}" if each else "-" for each in groups), "|"
        )


if __name__ == "__main__":
    main()
