"""Name labels from each minute of reference, and check against the whole recording.

python -m tests.benchmarks.name_calibration

Also searches for the confidence's `RISKS`: on all corpora, and for each corpus on the others alone.
"""

from itertools import product

import numpy as np

import attrib
from attrib.matching.joins import Joins, Recording
from attrib.matching.voices import hear_voices
from attrib.metrics.name_confidence import RISKS, Risks, Support, weigh_support
from attrib.metrics.names import candidates
from attrib.settings import Settings
from attrib.spans import SECOND, ticks
from tests.support import SHARED

CORPORA = {
    "AMI": ("ami/ref", "ami/hyp/*"),
    "VoxConverse": ("voxconverse/ref", "voxconverse/hyp/*"),
    "NOTSOFAR": ("notsofar/ref", "notsofar/hyp"),
    "LibriCSS": ("libricss/ref.stm", "libricss/hyp.stm"),
    "Earnings-21": ("earnings21/ref", "earnings21/hyp/amazon*"),
}
WINDOW = 60 * SECOND
SURE = 0.95
# The search keeps as many sure names as it can while every corpus has this many right, and a margin
# for corpora that it has not seen.
LEAST_RIGHT = dict.fromkeys(CORPORA, 0.98) | {"Earnings-21": 0.95}
MARGIN = 0.005
GRID = [Risks(*each) for each in product((0, 0.025, 0.05, 0.1, 0.2, 0.4), repeat=len(Risks._fields))]


def main_speakers(reference, hypothesis):
    """Who speaks most under each label, counted on frames of 10 ms without attrib's joins."""

    def frames(transcript):
        turns = transcript.turns(ticks(Settings().join_gap))
        active = np.zeros((len(transcript.speakers), size), np.float32)
        for who, (start, end) in zip(turns.speaker, turns.times.T // 10_000, strict=True):
            active[who, start:end] = 1
        return active

    size = max(side.extent[1] for side in (reference, hypothesis) if side.extent) // 10_000
    return (frames(hypothesis) @ frames(reference).T).argmax(axis=1)


def claims(reference, hypothesis):
    """For each window: the support for each label that has evidence, and whether its name is right."""
    settings = Settings.of({"only": "names"})
    for key, said in reference.items():
        truth = main_speakers(said, hypothesis[key])
        for start in range(0, said.extent[1] // SECOND * SECOND, WINDOW):
            joins = Joins(
                Recording(key, said, hypothesis[key], np.array([[start], [start + WINDOW]])), settings
            )
            name = candidates(joins).person[:, 0]
            support = weigh_support(hear_voices(joins), candidates(joins))
            yield [column[name >= 0] for column in (*support, name == truth)]


def evidence(data, corpus):
    reference, systems = CORPORA[corpus]
    said = attrib.load(data / reference)
    windows = [each for path in sorted(data.glob(systems)) for each in claims(said, attrib.load(path))]
    *support, right = (np.concatenate(column) for column in zip(*windows, strict=True))
    return Support(*support), right


def summary(support, right, risks=RISKS):
    """The share given 0.95 or more; the share of those that are right; calibration error."""
    confidence = support.confidence(risks)
    sure = confidence >= SURE
    band = np.minimum(confidence * 10, 9).astype(int)
    error = abs(np.bincount(band, confidence - right)).sum() / len(band)
    return sure.mean(), right[sure].sum() / max(sure.sum(), 1), error


def choose(trials, corpora):
    def merit(risks):
        sure, right, _ = np.array([trials[corpus][risks] for corpus in corpora]).T
        return min(0, *(right - MARGIN - [LEAST_RIGHT[corpus] for corpus in corpora])), sure.mean()

    return max(GRID, key=merit)


def main():
    found = {corpus: evidence(SHARED / "data", corpus) for corpus in CORPORA}
    trials = {corpus: {risks: summary(*each, risks) for risks in GRID} for corpus, each in found.items()}
    print(f"Shipped: {RISKS}\nBest on all corpora: {choose(trials, list(CORPORA))}\n")
    print("| Corpus | Labels | Given 0.95 or more | Right | Calibration error | Held out | right | risks |")
    print("|---" * 8 + "|")
    for corpus, (support, truth) in found.items():
        sure, right, error = summary(support, truth)
        risks = choose(trials, [other for other in CORPORA if other != corpus])
        held_sure, held_right, _ = trials[corpus][risks]
        print(
            f"| {corpus} | {len(truth):,} | {sure:.1%} | {right:.1%} | {error:.3f} "
            f"| {held_sure:.1%} | {held_right:.1%} | {tuple(risks)} |"
        )


if __name__ == "__main__":
    main()
