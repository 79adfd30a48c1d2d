import pytest

import attrib
from tests.support import distinct_words, edits, total, word_rows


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
