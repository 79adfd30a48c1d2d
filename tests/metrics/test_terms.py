import pytest

from tests.support import score, total, word_rows


@pytest.mark.parametrize(
    ("rows", "numbers"),
    [
        (word_rows("A", "four thousand two hundred"), 1),
        (word_rows("A", "four or five"), 2),
        (word_rows("A", "four not five"), 2),
        ([("A", 0, 1, "four"), ("B", 1, 2, "five")], 2),
        ([("A", 0, 1, "four"), ("A", 2, 3, "thousand")], 1),
        ([("A", 0, 1, "four"), ("A", 2.1, 3, "thousand")], 2),
    ],
)
def test_a_number_runs_until_another_word_speaker_or_a_pause_over_a_second(rows, numbers):
    found = total(rows, rows).terms["numbers"]
    assert (found.total, found.recovered, found.right_speaker, found.rate) == (numbers, numbers, numbers, 1)


def test_a_miss_is_quoted_among_three_words_on_each_side():
    said = word_rows("A", "so then we will need nine more chairs for today", start=10, step=1)
    heard = word_rows("x", "so then we will need wine more chairs for today", start=10, step=1)
    (found,) = score(said, heard).findings
    assert (found.kind, found.time, found.end) == ("number", 15, 15.8)
    assert (found.speakers, found.labels, found.detail) == (("A",), ("x",), "“nine” became “wine”")
    assert found.reference == "we will need nine more chairs for"
    assert found.hypothesis == "we will need wine more chairs for"


def test_a_negation_beside_a_number_is_counted_apart():
    rows = word_rows("A", "not four and five never")
    terms = total(rows, rows).terms
    assert (terms["numbers"].total, terms["negations"].total) == (2, 2)
