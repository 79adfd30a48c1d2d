import pytest

import attrib
from tests.support import distinct_words, edits, records, total, word_rows


@pytest.mark.parametrize("measure", ["cpwer", "tcpwer"])
@pytest.mark.parametrize(("right", "wrong", "expected"), [(3, 5, (0, 4, 5)), (3, 7, (7, 0, 3))])
def test_a_right_word_is_worth_two_substitutions_in_choosing_a_label(measure, right, wrong, expected):
    """Of seven words, x has a few right. y has only wrong ones, and needs over twice as many."""
    said = word_rows("A", distinct_words(7))
    heard = word_rows("x", distinct_words(right)) + word_rows("y", distinct_words(wrong, first=50))
    assert edits(getattr(total(said, heard), measure)) == expected


@pytest.mark.parametrize(
    ("heard", "words"), [("a b c q e r g h", 5), ("a q c r e s g t", 0), ("q b c r s t u h", 2)]
)
def test_a_lone_equal_word_is_no_evidence_for_a_name(heard, words):
    result = attrib.score([{"speaker": "Ann", "text": "a b c d e f g h"}], [{"speaker": "x", "text": heard}])
    (scores,) = result.recordings.values()
    assert [each.words for each in scores.names] == [words]


def test_without_reference_times_a_handover_is_at_the_start_of_the_new_persons_first_word():
    texts = {"Ann": distinct_words(30), "Bob": distinct_words(20, first=50)}
    said = [{"speaker": who, "text": text} for who, text in texts.items()]
    (scores,) = attrib.score(said, records(word_rows("x", " ".join(texts.values())))).recordings.values()
    (label,) = scores.names
    assert (label.name, label.runner_up, label.purity) == ("Ann", "Bob", pytest.approx(30 / 50))
    assert (label.words, label.seconds) == (50, None)
    assert [(each.at, each.to) for each in label.handovers] == [(15, "Bob")]


def test_swapped_names_are_aligned_as_given_for_identification():
    said = word_rows("Ann", "a b") + word_rows("Bob", "c d", start=1)
    scores = total(said, word_rows("Bob", "a b") + word_rows("Ann", "c d", start=1))
    assert (edits(scores.tcpwer), edits(scores.word_identification)) == ((0, 0, 0), (4, 0, 0))
