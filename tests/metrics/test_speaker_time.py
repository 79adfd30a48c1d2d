import pytest

from tests.support import parts, score, total

SAID = [("A", 0, 10), ("B", 10, 16), ("C", 16, 20)]


def test_purity_and_coverage():
    found = total(SAID, [("x", 0, 13), ("y", 13, 18)]).clustering
    assert (found.purity, found.coverage) == pytest.approx(((10 + 3) / 18, (10 + 3 + 2) / 20))


@pytest.mark.parametrize(("labels", "verdict"), [(2, (0, 1, 0)), (3, (1, 0, 0)), (4, (0, 0, 1))])
def test_the_count_of_speakers(labels, verdict):
    found = total(SAID, [(f"s{at}", at, at + 1) for at in range(labels)]).speaker_count
    assert (found.reference, found.hypothesis) == (3, labels)
    assert (found.right, found.too_few, found.too_many) == verdict


def test_people_without_their_label_share_the_errors_of_a_slice():
    """From 8 to 10 both speak, and one stranger is heard: 2 s missed and 2 s confused."""
    heard = [("x", 0, 8), ("z", 8, 10), ("y", 10, 21), ("z", 30, 33)]
    (scores,) = score([("A", 0, 10), ("B", 8, 20)], heard).recordings.values()
    assert [(row.speaker, row.label, parts(row.der)) for row in scores.speakers] == [
        ("A", "x", (10, 1, 0, 1)),
        ("B", "y", (12, 1, 1, 1)),
        (None, None, (0, 0, 3, 0)),
    ]


def test_errors_of_two_seconds_or_more_are_findings_longest_first():
    said = [("A", 0, 20), ("B", 20, 40)]
    heard = [("x", 2, 24), ("y", 24, 30), ("y", 31.9, 43)]
    found = [each for each in score(said, heard).findings if each.kind != "clicks_miss"]
    assert [(each.kind, each.time, each.end, each.speakers, each.labels, each.detail) for each in found] == [
        ("wrong_speaker", 20, 24, ("B",), ("x",), "4.0 s"),
        ("false_alarm", 40, 43, (), ("y",), "3.0 s"),
        ("missed_speech", 0, 2, ("A",), (), "2.0 s"),
    ]


@pytest.mark.parametrize(
    ("length", "band"),
    [(0.4, "under 0.5 s"), (0.5, "0.5 to 1 s"), (1, "1 to 2 s"), (2, "2 to 5 s"), (5, "5 s or more")],
)
@pytest.mark.parametrize(("share", "kept"), [(0.5, 1), (0.49, 0)])
def test_a_turn_is_recalled_when_half_of_it_is(length, band, share, kept):
    recall = total([("A", 0, length)], [("x", 0, length * share)]).overlap.turn_recall
    assert {name: (each.count, each.total) for name, each in recall.items() if each.total} == {
        band: (kept, 1)
    }


def test_labels_without_their_person_share_a_slices_false_alarm():
    """From 8 to 10 only A speaks, and y and z are heard: 2 s of false alarm, half of it from B's label."""
    heard = [("x", 0, 8), ("z", 8, 10), ("y", 8, 20)]
    (scores,) = score([("A", 0, 10), ("B", 10, 20)], heard).recordings.values()
    assert [(row.speaker, row.der.false_alarm) for row in scores.speakers] == [("A", 0), ("B", 1), (None, 1)]


@pytest.mark.parametrize(("length", "count"), [(0.19, 0), (0.2, 1)])
def test_an_overlap_under_a_fifth_of_a_second_is_nobody_coming_in(length, count):
    said = [("A", 0, 10), ("B", 10 - length, 20)]
    assert total(said, said).overlap.kept.both == count
