import pytest

from tests.support import distinct_words, score, total, word_rows

SAID = word_rows("A", distinct_words(20), step=1)


@pytest.mark.parametrize(
    ("lost", "missing"),
    [
        ([3, 4, 5, 6], (0, 0)),
        ([3, 4, 5, 6, 7], (1, 5)),
        ([3, 4, 5, 7, 8], (1, 5)),
        ([3, 4, 5, 8, 9], (0, 0)),
        ([0, 1, 2, 3, 4, 14, 15, 16, 17, 18, 19], (2, 11)),
    ],
)
def test_a_missing_passage_has_five_words_and_bridges_one_that_was_heard(lost, missing):
    found = total(SAID, [row for at, row in enumerate(SAID) if at not in lost]).passages.missing
    assert (found.count, found.words) == missing


@pytest.mark.parametrize(("pause", "count"), [(3, 1), (3.1, 0)])
def test_a_pause_over_three_seconds_ends_a_passage(pause, count):
    added = [("A", 30, 31, "thanks"), ("A", 31, 32, "for"), ("A", 32 + pause, 36, "watching")]
    assert total(SAID, SAID + added).passages.added.count == count


@pytest.mark.parametrize(
    ("phrase", "repeats", "loops"),
    [("go ", 5, (0, 0)), ("go ", 6, (1, 6)), ("let us go now ", 2, (0, 0)), ("let us go now ", 3, (1, 12))],
)
def test_a_loop_has_three_repeats_and_six_words(phrase, repeats, loops):
    found = total(SAID, SAID + word_rows("A", phrase * repeats, start=30)).passages.loops
    assert (found.count, found.words) == loops


@pytest.mark.parametrize(
    ("late", "stretches"), [(3, []), (4, [(5, 8, "4 clicks miss, typically 0.7 s late")])]
)
def test_four_missed_clicks_in_a_row_are_a_finding(late, stretches):
    heard = [(who, start + 0.7 * (5 <= start < 5 + late), end, text) for who, start, end, text in SAID]
    found = [each for each in score(SAID, heard).findings if each.kind == "clicks_miss"]
    assert [(each.time, each.end, each.detail) for each in found] == stretches
