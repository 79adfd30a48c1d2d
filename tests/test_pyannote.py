import pytest
from pandas.testing import assert_frame_equal
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics import detection, diarization, identification

import attrib
from attrib import pyannote as stand_ins
from tests.support import score, turns_of


def annotation(turns, uri=None):
    return Annotation.from_records(
        ((Segment(start, end), at, who) for at, (who, start, end) in enumerate(turns)), uri=uri
    )


@pytest.mark.parametrize(
    "original",
    [
        diarization.DiarizationErrorRate,
        diarization.JaccardErrorRate,
        diarization.DiarizationPurity,
        diarization.DiarizationCoverage,
        detection.DetectionErrorRate,
        identification.IdentificationErrorRate,
    ],
)
@pytest.mark.parametrize("options", [{}, {"collar": 0.5, "skip_overlap": True}])
def test_the_stand_in_reports_what_pyannote_does(data, original, options):
    said, heard = attrib.load(data / "ami/ref"), attrib.load(data / "ami/hyp/vbx-vad-osd")
    ours, theirs = getattr(stand_ins, original.__name__)(**options), original(**options)
    for key in list(said)[::8]:
        sides = annotation(turns_of(said[key]), key), annotation(turns_of(heard[key]), key)
        uem = Timeline([Segment(10, 900)])
        assert ours(*sides, uem=uem, detailed=True) == pytest.approx(
            theirs(*sides, uem=uem, detailed=True), abs=1e-4
        )
    assert abs(ours) == pytest.approx(abs(theirs))
    assert_frame_equal(ours.report(), theirs.report(), atol=1e-4)


@pytest.mark.parametrize("call", [{}, {"collar": 1.0, "skip_overlap": True}])
def test_identification_matches_equal_labels_only(call):
    said = annotation([("Ann Lee", 0, 6), ("1", 5, 9), ("1", 8, 12), ("Bo", 12, 15)])
    heard = annotation([("ann lee", 0, 5), ("1", 5, 13), ("Bo", 13, 16)])
    ours, theirs = (
        module.IdentificationErrorRate(confusion=0.5)(
            said, heard, uem=Timeline([Segment(0, 20)]), detailed=True, **call
        )
        for module in (stand_ins, identification)
    )
    assert ours == pytest.approx(theirs)


def test_errors_as_an_annotation():
    errors = score([("A", 0, 10)], [("x", 2, 11)]).annotations("recording")["errors"]
    assert [(*span, kind) for span, _, kind in errors.itertracks(yield_label=True)] == [
        (0, 2, "missed"),
        (10, 11, "false_alarm"),
    ]


def test_verify_agrees_or_names_the_convention():
    assert score([("A", 0, 10)], [("x", 2, 11)], verify=True).system().verification.agrees
    gap = score([("A", 0, 6), ("A", 4, 10)], [("x", 0, 10)], verify=True).system().verification
    assert (gap.agrees, gap.pyannote.rate) == (False, 2 / 12)
    assert "overlaps themself" in gap.explanation
