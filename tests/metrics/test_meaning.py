import pytest
from hypothesis import given

from tests.metrics.stand_in_model import stand_in_model  # noqa: F401
from tests.support import score, segment_lists, total, word_rows

ANN, BO = ("Ann", 0, 2, "we sell it"), ("Bo", 10, 12, "not this year")


@pytest.mark.parametrize(
    ("heard", "lost"),
    [
        ([("Ann", 0, 2, "we tell it"), BO], 1 / 10 + 2 / 4),
        ([("Ann", 0, 2, "so we sell it"), BO], 3 / 10 + 1 / 4),
        ([ANN], 2),
        ([ANN, BO, ("Ann", 30, 31, "thank you")], 0.4),
        ([ANN, BO, ("Cy", 0, 2, "thank you")], 0.4),
        ([ANN, ("Ann", 10, 12, "not this year")], 2 + 0.6),
        ([*word_rows("x", ANN[3]), BO], 0),
    ],
)
def test_worked_cases(heard, lost):
    assert total([ANN, BO], heard, only="meaning").meaning.fraction == pytest.approx((lost, 2))


def test_single_words_make_turns_and_long_turns_are_cut():
    said = [*word_rows("Ann", "a b c"), *word_rows("Ann", "d " * 60, start=10)]
    assert total(said, said, only="meaning").meaning.turns == 3


@given(segment_lists("ABC", 1))
def test_perfect_is_zero_and_added_speech_is_not(rows):
    rows = [ANN, *rows]
    assert total(rows, rows, only="meaning").meaning.rate == 0
    assert total(rows, [*rows, ("A", 90, 91, "extra")], only="meaning").meaning.rate > 0


def test_the_worse_turn_is_the_first_finding():
    result = score([ANN, BO], [("Ann", 0, 2, "we tell it"), ("Bo", 10, 12, "hot tin ear")], with_="meaning")
    found = [(each.reference, each.hypothesis) for each in result.findings if each.kind == "meaning"]
    assert found == [("not this year", "hot tin ear"), ("we sell it", "we tell it")]
