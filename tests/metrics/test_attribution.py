import json
import random

import pytest
from rapidfuzz.distance import Levenshtein

import attrib
from attrib.metrics.attribution import Attribution
from tests.benchmarks.synthetic import meeting, output_for
from tests.support import distinct_words, records, score, total, word_rows


def test_each_of_the_six_classes():
    said = word_rows("A", "we ship on friday then") + word_rows("B", "good idea indeed", start=20)
    heard = [
        *word_rows("x", "we chip on"),
        ("y", 1.5, 1.9, "friday"),
        *word_rows("y", "good idea indeed", start=20),
        ("x", 20, 20.4, "good"),
        ("x", 40, 41, "thanks"),
    ]
    scores = total(said, heard)
    assert scores.attribution == Attribution(
        correct=5, wrong_speaker=1, misrecognized=1, missed=1, duplicated=1, added=1
    )
    assert scores.word_matrix == {"A": {"x": 3, "y": 1}, "B": {"y": 3}}


@pytest.mark.parametrize(("delay", "moved"), [(2, 1), (2.01, 0)])
def test_wrong_speaker_reaches_two_seconds(delay, moved):
    said = [("A", 0, 1, "a b"), ("A", 10, 11, "c"), ("B", 30, 31, "d e")]
    heard = [("x", 0, 1, "a b"), ("y", 10 + delay, 11 + delay, "c"), ("y", 30, 31, "d e")]
    assert total(said, heard).attribution.wrong_speaker == moved


def test_without_times_the_classes_come_from_the_plain_alignment():
    said = [{"speaker": "A", "text": "a b"}, {"speaker": "B", "text": "c d"}]
    heard = [{"speaker": who, "text": word} for who, word in zip("yxyyy", "azcde", strict=True)]
    scores = attrib.score(said, heard).total
    assert scores.attribution == Attribution(
        correct=2, wrong_speaker=1, misrecognized=1, missed=0, duplicated=0, added=1
    )
    assert (scores.wder.rate, scores.der, scores.tcpwer) == (1 / 4, None, None)


def test_cer_counts_spaces():
    assert total([("A", 0, 1, "we ship")], [("x", 0, 1, "we chips")]).cer.rate == 2 / 7


def test_passages_and_their_findings():
    said = [("A", 0, 10, distinct_words(20)), ("A", 20, 24, distinct_words(8, 20)), ("A", 40, 41, "okay")]
    heard = [
        ("x", 0, 10, distinct_words(20)),
        ("x", 30, 32, "thanks for watching"),
        ("x", 40, 41, "a little bit " * 9),
    ]
    result = score(said, heard)
    assert [(each.kind, each.time, each.severity) for each in result.findings] == [
        ("loop", 40, 27),
        ("missing", 20, 8),
        ("added", 30, 3),
    ]
    moment = result.at("recording", 30.1)
    assert [turn.speaker for turn in moment.turns] == ["x"]
    assert [(word["hypothesis"], word["class"]) for word in moment.words] == [("thanks", "added")]
    assert moment.findings == result.findings[2:]


def test_repetition_that_was_really_said_is_no_loop():
    rows = [("A", 0, 5, "no " * 12)]
    assert total(rows, rows).passages.loops.count == 0


def test_words_that_matter_more():
    said = [("Ann", 0, 4, "Bo we do not sell Blue Widget"), ("Bo", 4, 7, "it costs 40 in all cases")]
    heard = [("x", 0, 3.2, "Bo we do sell Blue"), ("y", 3.2, 7, "Widget it costs 14 in all cases")]
    result = score(said, heard, terms=["blue widget"])
    found = {
        kind: (each.total, each.recovered, each.right_speaker) for kind, each in result.total.terms.items()
    }
    assert found == {"terms": (1, 1, 0), "names": (1, 1, 1), "numbers": (1, 0, 0), "negations": (1, 0, 0)}
    assert {each.kind: each.detail for each in result.findings} == {
        "term": "“blue widget” went to the wrong speaker",
        "number": "“40” became “14”",
        "negation": "“not” was missed",
    }


def test_a_systems_own_confidence():
    said = word_rows("A", distinct_words(10))
    heard = [row | {"confidence": 0.9, "speaker_confidence": 0.7} for row in records(said)]
    heard[0] |= {"text": "wrong", "confidence": 0.2}
    heard[1] |= {"text": "wrong"}
    words, speakers = (
        getattr(attrib.score(said, heard).total.confidence, kind) for kind in ("words", "speakers")
    )
    assert words.brier == pytest.approx((0.2**2 + 0.9**2 + 8 * 0.1**2) / 10)
    assert words.calibration_error == pytest.approx((0.2 + abs(9 * 0.9 - 8)) / 10)
    assert (words.errors, words.errors_after_review) == (2, 1)
    assert (speakers.count, speakers.calibration_error) == (8, pytest.approx(0.3))


def test_segments_given_to_another_speaker(data):
    generator, reference = random.Random(0), attrib.load(data / "notsofar/ref")
    rows = [
        row for path in sorted(data.glob("notsofar/hyp/*")) for row in json.loads(path.read_text("utf-8"))
    ]
    rows.sort(key=lambda row: float(row["start_time"]))
    before = attrib.score(reference, rows, only="attribution")
    correct = 0
    for recording in reference:
        joins, own = before.joins(recording), [row for row in rows if row["session_id"] == recording]
        for at in generator.sample(range(len(own)), len(own) // 10):
            correct += (joins.word_join.hypothesis_class[joins.words[1].row == at] == 0).sum()
            own[at]["speaker"] = generator.choice(
                [each for each in joins.hypothesis.speakers if each != own[at]["speaker"]]
            )
    after = attrib.score(reference, rows, only="attribution")
    rise = after.total.attribution.wrong_speaker - before.total.attribution.wrong_speaker
    print(f"wrong_speaker rose by {rise / correct:.1%} of {correct}")
    assert 0.9 <= rise / correct <= 1.05


def test_whispers_loops_top_the_findings(data):
    findings = attrib.score(data / "ami-asr/ref", data / "ami-asr/hyp").findings
    assert {each.kind for each in findings[:10]} == {"loop"}


def test_cer_of_hours_of_text_equals_the_whole_distance():
    said = meeting(3, 4)
    # One turn after another, so that the words have one order.
    sides = [
        [(row[0], at, at + 1, row[3]) for at, row in enumerate(rows)] for rows in (said, output_for(said))
    ]
    texts = (" ".join(" ".join(row[3] for row in side).split()) for side in sides)
    assert total(*sides, only="cer").cer.errors == Levenshtein.distance(*texts)
