"""Detection and segmentation against pyannote.metrics: python -m tests.benchmarks.detection"""

import warnings
from time import process_time

from pyannote.metrics import detection, segmentation

import attrib
from tests.support import SHARED, turns_of
from tests.test_pyannote import annotation

PEERS = {
    "detection": {
        "rate": detection.DetectionErrorRate,
        "precision": detection.DetectionPrecision,
        "recall": detection.DetectionRecall,
        "f1": detection.DetectionPrecisionRecallFMeasure,
        "cost": detection.DetectionCostFunction,
    },
    "segmentation": {
        "purity": segmentation.SegmentationPurity,
        "coverage": segmentation.SegmentationCoverage,
        "precision": segmentation.SegmentationPrecision,
        "recall": segmentation.SegmentationRecall,
    },
}


def peer_figures(measure, pairs):
    metrics = {name: peer() for name, peer in PEERS[measure].items()}
    with warnings.catch_warnings(action="ignore"):
        for metric in metrics.values():
            for pair in pairs:
                metric(*pair)
    return {name: abs(metric) for name, metric in metrics.items()}


def race(corpus):
    sides = [attrib.load(SHARED / "data" / corpus / path) for path in ("ref", "hyp/vbx-vad-osd")]
    pairs = [[annotation(turns_of(side[key]), key) for side in sides] for key in sides[0]]
    for measure in PEERS:
        attrib.score(*sides, only=measure)
        start = process_time()
        ours = getattr(attrib.score(*sides, only=measure).total, measure)
        middle = process_time()
        theirs = peer_figures(measure, pairs)
        fast, slow = middle - start, process_time() - middle
        gap = max(abs(getattr(ours, name) - value) for name, value in theirs.items())
        print(f"{corpus} {measure}: {fast:.4f} s against {slow:.2f} s, {slow / fast:.0f}x; gap {gap:.1e}")
        assert gap < 0.001


if __name__ == "__main__":
    for corpus in ("ami", "voxconverse"):
        race(corpus)
