import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from attrib.metrics.name_confidence import _chance_of_largest
from tests.benchmarks.name_calibration import LEAST_RIGHT, evidence, summary
from tests.support import DEMO, command, distinct_words, rttm, score, total, turn_lists, turns_of

MEETING = [(("Ann", "Bo", "Cy")[at % 3], 10 * at, 10 * at + 9) for at in range(30)]
LABELS = {"Ann": "x", "Bo": "y", "Cy": "z"}


def relabelled(label_of):
    return [(label_of(who, start), start, end) for who, start, end in MEETING]


def verdicts(names):
    return {each.label: (each.verdict, each.name if each.verdict == "named" else None) for each in names}


def test_the_note_names_everyone_who_takes_a_label_over():
    scores = total([("Ann", 0, 30), ("Cy", 30, 40), ("Bo", 40, 60)], [("x", 0, 60)])
    assert scores.name_notes[0] == (
        "The label x merges Ann with Bo, Cy; it changes hands at 0:30 (to Cy), 0:40 (to Bo)."
    )


def test_merged_people():
    scores = total(MEETING, relabelled(lambda who, _: "z" if who == "Cy" else "x"))
    assert verdicts(scores.names) == {"x": ("mixed", None), "z": ("named", "Cy")}
    assert scores.name_notes[0].startswith(
        "The label x merges Ann with Bo; it changes hands at 0:10 (to Bo), 0:30 (to Ann)"
    )
    assert scores.name_notes[1] == "No label is mainly Bo."
    assert scores.naming.named_share == pytest.approx(1 / 3)


def test_a_split_person():
    scores = total(
        MEETING, relabelled(lambda who, start: "w" if who == "Ann" and start >= 150 else LABELS[who])
    )
    assert verdicts(scores.names)["w"] == verdicts(scores.names)["x"] == ("named", "Ann")
    assert scores.name_notes == ["Ann is split across w, x."]


def test_one_second_is_uncertain_and_none_is_unmatched():
    names = total([("Ann", 0, 1)], [("x", 0, 1), ("y", 5, 9)]).names
    assert verdicts(names) == {"x": ("uncertain", None), "y": ("unmatched", None)}


def test_names_from_words_without_times():
    said = [{"speaker": who, "text": distinct_words(30, 30 * at)} for at, (who, _, _) in enumerate(MEETING)]
    names = attrib.score(said, [row | {"speaker": LABELS[row["speaker"]]} for row in said]).total.names
    assert verdicts(names) == {label: ("named", who) for who, label in LABELS.items()}


def test_an_untimed_excerpt_is_found_in_a_long_transcript():
    # z says every word of the excerpt in the same order, before and after it, but never two in a row.
    excerpt = distinct_words(120)
    scattered = {"speaker": "z", "text": excerpt.replace(" ", " well ")}
    misheard = " ".join(word for at, word in enumerate(excerpt.split()) if at % 10)
    heard = [scattered, {"speaker": "x", "text": misheard}, scattered]
    [found] = attrib.name_speakers([{"speaker": "Ann", "text": excerpt}], heard).recordings.values()
    assert verdicts(found.names) == {"x": ("named", "Ann"), "z": ("unmatched", None)}


@pytest.mark.parametrize("labels", [("SPEAKER_00", "SPEAKER_01"), ("1", "2")])
def test_shared_anonymous_labels_are_not_names(labels):
    result = score([(labels[0], 0, 5), (labels[1], 5, 9)], [(labels[1], 0, 5), (labels[0], 5, 9)])
    assert (result.total.identification, result.notices) == (None, [])


def test_identification_of_words():
    said = [("Ann", 0, 5, "a b"), ("Bo", 20, 25, "c d")]
    scores = total(said, [("Bo", 0, 5, "a b"), ("ann", 20, 25, "c d")])
    assert (scores.tcpwer.errors, scores.word_identification.errors, scores.naming.contradicted) == (0, 8, 2)


@given(turn_lists("ABC", 1), turn_lists("xyz", 1), st.randoms())
def test_line_order_changes_no_confidence(said, heard, generator):
    shuffled = (generator.sample(side, len(side)) for side in (said, heard))
    assert total(*shuffled, only="names").names == total(said, heard, only="names").names


def test_the_posterior_against_sampling():
    shapes = np.array([[2.25, 0.25, 0.25], [4, 3, 1], [30, 25, 0.25], [0.5, 0.25, 2]])
    sampled = [
        (np.random.default_rng(0).dirichlet(row, 100_000).argmax(axis=1) == 0).mean() for row in shapes
    ]
    assert _chance_of_largest(shapes) == pytest.approx(sampled, abs=0.005)


def test_naming_from_the_introductions(write, tmp_path):
    # Cy is absent from the reference, although they speak over Ann and in its pauses.
    introductions = [row for row in MEETING[:12] if row[0] != "Cy"]
    heard = [*relabelled(lambda who, _: LABELS[who]), ("z", 2, 4), ("z", 31, 34)]
    sides = write("r.rttm", rttm(introductions)), write("h.rttm", rttm(heard))
    done = command("name", *sides, "--out", tmp_path / "named.rttm", "--json", "-")
    names = json.loads(done.stdout)["recordings"]["m"]["names"]
    assert [(each["label"], each["verdict"] == "named") for each in names] == [
        ("x", True),
        ("y", True),
        ("z", False),
    ]
    renamed = sorted(({"x": "Ann", "y": "Bo"}.get(who, who), start, end) for who, start, end in heard)
    assert turns_of(attrib.load(tmp_path / "named.rttm")["m"]) == renamed
    strict = attrib.name_speakers(*sides, threshold=0.9999).recordings["m"].names
    assert "named" not in {each.verdict for each in strict}


def test_someone_left_out_of_a_real_reference_gets_no_name(data):
    reference, heard = attrib.load(data / "ami/ref"), attrib.load(data / "ami/hyp/pyannote-powerset")
    truth = attrib.score(reference, heard, only="names").recordings
    for absent in range(3):
        partial = {
            key: [turn for turn in turns_of(each) if turn[0] != each.speakers[absent] and turn[1] < 300]
            for key, each in reference.items()
        }
        for key, found in attrib.name_speakers(partial, heard).recordings.items():
            theirs = {each.label for each in truth[key].names if each.name == reference[key].speakers[absent]}
            assert not [each for each in found.names if each.label in theirs and each.verdict == "named"], key


def test_earnings_calls(data):
    def largest(system):
        recordings = attrib.score(
            data / "earnings21/ref", data / "earnings21/hyp" / system, only="names"
        ).recordings
        return {
            key: [each.verdict for each in sorted(scores.names, key=lambda each: -each.seconds)]
            for key, scores in recordings.items()
        }

    assert "named" not in [each[0] for each in largest("amazon").values()]
    assert largest("amazon-repaired")["4387332"][:4] == ["named"] * 4


@pytest.mark.parametrize(
    ("corpus", "least_sure"), [("AMI", 0.4), ("VoxConverse", 0.3), ("Earnings-21", 0.01)]
)
def test_sure_names_are_right(data, corpus, least_sure):
    sure, right, _ = summary(*evidence(data, corpus))
    assert sure >= least_sure and right >= LEAST_RIGHT[corpus]


def test_the_first_minute_does_not_name_a_label_that_changes_hands(data):
    sides = data / "earnings21/ref", data / "earnings21/hyp/amazon"
    minute = {key: [(0, 60)] for key in attrib.load(sides[0])}
    for found in attrib.name_speakers(*sides, minute).recordings.values():
        assert max(each.confidence for each in found.names) < 0.95


def test_the_share_of_a_label_that_was_checked():
    names = attrib.name_speakers([("Ann", 0, 30)], [("x", 0, 120), ("y", 120, 130)])
    [found] = names.recordings.values()
    assert [each.checked for each in found.names] == [0.25, 0]
    assert "Checked" in str(names) and " 25% " in str(names)


def test_swapped_names_are_not_called_the_right_speaker(tmp_path):
    page = tmp_path / "page.html"
    done = command("score", DEMO / "reference", DEMO / "planted", "--full", "--html", page)
    for view in (" ".join(done.stdout.split()), page.read_text()):
        assert "once the names are corrected" in view
        assert view.count("under the right speaker") == view.count("under the right speaker once the names")


def test_a_mixed_label_is_no_surer_than_it_is_pure():
    [label] = total([("Ann", 0, 700), ("Bo", 700, 1000)], [("x", 0, 1000)]).names
    assert (label.name, label.verdict, label.confidence) == ("Ann", "mixed", 0.7)


@pytest.mark.parametrize("start", [20, 19.9])
def test_someone_who_speaks_only_inside_overlap(start):
    result = score([("Ann", 0, 60), ("Bo", 20, 25)], [("Ann", 0, 60), ("Bo", start, 25)])
    assert verdicts(result.total.names) == {"Ann": ("named", "Ann"), "Bo": ("named", "Bo")}
    assert (result.notices, result.total.name_notes) == ([], [])


@pytest.mark.parametrize(
    ("people", "labels", "error", "wrong_names"),
    [
        (("Ann", "Bo"), ("Ann Lee", "Bo"), 0, 0),
        (("Ann Lee", "Bo Wu"), ("Lee, Ann", "bo"), 0, 0),
        (("Ann", "Ann Lee"), ("Ann", "Ann Lee"), 0, 0),
        (("Ann", "Ann Lee"), ("Ann Lee", "Ann"), 1, 2),
        (("Ann Lee", "Bo Wu"), ("Bo", "Ann"), 1, 2),
        (("Ann Lee", "Ann Wu"), ("Ann", "Ann Wu"), 0.5, 0),
        (("Ann Lee", "Bo"), ("Ann Wu", "Bo"), 0.5, 1),
        (("Ann", "Guest"), ("Ann", "Speaker 2"), 0, 0),
        (("Ann", "Bo"), ("Ann", "Guest"), 0.5, 0),
    ],
)
def test_which_labels_are_which_people(people, labels, error, wrong_names):
    scores = total(*([(first, 0, 5, "a b"), (second, 20, 25, "c d")] for first, second in (people, labels)))
    assert (scores.identification.rate, scores.naming.contradicted) == (error, wrong_names)
    assert (scores.word_identification.errors == 0) == (error == 0)


@given(turn_lists(("Ann", "Ann Lee", "Bo", "Guest", "1"), 1), st.randoms(), st.booleans())
def test_a_file_against_itself_has_no_alarm_or_note(turns, generator, with_words):
    said = [(*turn, "yes") for turn in turns] if with_words else turns
    respelled = dict(zip(("Guest", "1"), generator.sample(("A", "Guest", "1", "spk9"), 2), strict=True))
    heard = [(respelled.get(who, who), *rest) for who, *rest in generator.sample(said, len(said))]
    scores = total(said, heard)
    assert (scores.naming.contradicted, scores.name_notes) == (0, [])
    assert all(each.name == each.label for each in scores.names if each.label not in respelled.values())
    assert not any(each and each.rate for each in (scores.identification, scores.word_identification))


@given(turn_lists("ABC", 1), turn_lists("xyz", 1), st.permutations("ABC"), st.permutations("xyz"))
def test_the_spelling_of_labels_changes_no_confidence(said, heard, people, labels):
    spelling = dict(zip("ABCxyz", (*people, *labels), strict=True))
    respelled = ([(spelling[who], *times) for who, *times in side] for side in (said, heard))
    before, after = (
        attrib.name_speakers(*sides, {"m": [(0, 10)]}).recordings.popitem()[1].names
        for sides in (({"m": said}, {"m": heard}), [{"m": side} for side in respelled])
    )
    assert {spelling[each.label]: (each.confidence, each.verdict) for each in before} == {
        each.label: (each.confidence, each.verdict) for each in after
    }
