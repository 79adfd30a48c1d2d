import csv
import math

import pytest
from hypothesis import given, settings

import attrib
from tests.benchmarks.detection import PEERS, peer_figures
from tests.support import records, total, turn_lists
from tests.test_pyannote import annotation


def in_eighths(turns):
    """Eighths of a second are exact in the peer's floats."""
    return [(who, round(start * 10) / 8, round(end * 10 + 1) / 8) for who, start, end in turns]


@pytest.mark.parametrize("measure", PEERS)
@settings(max_examples=60, deadline=None, derandomize=True)
@given(turn_lists("ABC", 1).map(in_eighths), turn_lists("xyz", 1).map(in_eighths))
def test_figures_equal_pyannotes(measure, said, heard):
    ours = getattr(total(said, heard, only=measure), measure)
    for name, value in peer_figures(measure, [(annotation(said), annotation(heard))]).items():
        # Where there is nothing to count, the peer says 1.
        assert (1 if getattr(ours, name) is None else getattr(ours, name)) == pytest.approx(value), name


def test_a_silent_system_detects_nothing():
    scores = total([("A", 0, 4), ("B", 6, 8)], [], with_="segmentation")
    assert (scores.detection.rate, scores.detection.f1, scores.detection.cost) == (1, 0, 0.75)
    assert (scores.segmentation.purity, scores.segmentation.recall) == (None, 0)


def test_b_cubed_and_nmi_equal_dscores(data):
    ami = data / "ami"
    result = attrib.score(ami / "ref", ami / "hyp/vbx-vad-osd", uem=ami / "uem", only="clustering")
    rows = list(csv.DictReader((ami / "dscore-vbx-vad-osd.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 16
    for row in rows:
        ours = result.recordings[row["File"]].clustering
        theirs = [float(row[name]) for name in ("B3-Precision", "B3-Recall", "B3-F1", "NMI")]
        assert [ours.b3_precision, ours.b3_recall, ours.b3_f1, ours.nmi] == pytest.approx(theirs, abs=0.002)


def test_recordings_share_no_class():
    said, heard = records([("A", 0, 5), ("B", 5, 10)]), records([("x", 0, 10)])
    result = attrib.score({"a": said, "b": said}, {"a": heard, "b": heard}, only="clustering")
    assert result.recordings["a"].clustering.nmi == 0
    # Four equal classes against two: one bit is shared, of two and one.
    pooled = result.total.clustering
    assert (pooled.b3_precision, pooled.b3_recall, pooled.nmi) == pytest.approx((0.5, 1, 1 / math.sqrt(2)))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(turn_lists("ABC", 1).map(in_eighths))
def test_a_file_clusters_perfectly_against_itself(turns):
    found = total(turns, turns, only="clustering").clustering
    assert (found.b3_f1, found.nmi) == pytest.approx((1, 1))
