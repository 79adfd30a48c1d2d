import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from tests.support import distinct_words, rows_of, score, total, word_rows

TURNS = [("AB"[at % 2], 20 * at, 20 * at + 12) for at in range(10)]


def late(rows, delays):
    return [
        (who.lower(), start + by, end + by, *text)
        for (who, start, end, *text), by in zip(rows, delays, strict=True)
    ]


def test_late_turns_count_however_late():
    result = score(TURNS, late(TURNS, [0, 3, 0, 4, 0, 5, 0, 6, 0, 7]), require="click>=95%")
    timing = result.total.timing
    assert (timing.click.rate, timing.starts.worst, timing.covered, result.passed) == (0.5, 7, 1, False)


def test_a_turn_that_was_never_found_is_no_click_and_one_pushed_out_of_its_place_is():
    timing = total(TURNS, late(TURNS, [0] * 10)[1:]).timing
    assert (timing.click.landed, timing.click.total, timing.covered) == (9, 9, 0.9)
    timing = total(TURNS, late(TURNS, [13] + [0] * 9)).timing
    assert (timing.click.landed, timing.click.total, timing.starts.worst) == (9, 10, 13)


def test_flicker_buys_no_clicks():
    said = [("A", 0, 4), ("A", 8, 12)]
    assert (
        total(said, [("x", at, at + 0.9) for at in range(12)]).timing.click
        == total(said, [("x", 0, 12)]).timing.click
    )


def test_a_reference_of_segments_offers_their_first_words():
    said = [("A", 0, 4, "we ship on friday"), ("A", 10, 14, "or on monday then"), ("A", 20, 22, "good")]
    timing = total(
        said, [*word_rows("x", "we ship on friday"), *word_rows("x", "or on monday then", 11)]
    ).timing
    assert (timing.basis, timing.click.landed, timing.click.late, timing.items) == ("segments", 1, 1, 3)


def test_a_word_under_the_wrong_speaker_is_still_clicked():
    said = [*word_rows("A", distinct_words(9)), *word_rows("B", distinct_words(5, 9), 10)]
    heard = late([("X", *row[1:]) for row in said], [0] * 9 + [30] * 5)
    assert total(said, heard).timing.click.fraction == (9, 14)


def further(size):
    """Errors, and the same with one of them larger."""
    errors = st.lists(st.integers(-90, 90).map(lambda tenths: tenths / 10), min_size=size, max_size=size)
    return st.builds(
        lambda each, at, by: (each, [*each[:at], each[at] + (by if each[at] >= 0 else -by), *each[at + 1 :]]),
        errors,
        st.integers(0, size - 1),
        st.sampled_from([0.2, 1, 3, 8]),
    )


@given(further(8), st.sampled_from([1, 60]))
def test_a_word_moved_further_never_raises_the_rate(errors, scale):
    said = [("AB"[at // 4], *row[1:]) for at, row in enumerate(word_rows("", distinct_words(8), 2000))]
    before, after = (
        total(said, late(said, [scale * by for by in each]), only="timing").timing.click for each in errors
    )
    assert after.landed <= before.landed and after.total == before.total == 8


@given(further(6))
def test_a_turn_moved_further_never_raises_the_rate(errors):
    said = [("AB"[at % 2], 100 + 50 * at, 112 + 50 * at) for at in range(6)]
    before, after = (total(said, late(said, each), only="timing").timing.click for each in errors)
    assert after.landed <= before.landed and after.total == before.total == 6


@pytest.mark.parametrize("delay", [1, 4, 20])
def test_real_words_made_late(data, delay):
    said, heard = (attrib.load(data / "ami-word-timed" / side) for side in ("ref", "hyp/google"))
    half = {
        key: late(rows := rows_of(each), [delay * (row[1] // 60 % 2) for row in rows])
        for key, each in heard.items()
    }
    before, after = (attrib.score(said, side, only="timing").total.timing.click for side in (heard, half))
    assert before.rate > 0.95 and 0.4 < after.rate < 0.62
    assert after.total > 0.8 * before.total
