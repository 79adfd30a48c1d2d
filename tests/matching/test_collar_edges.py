import pytest

from tests.support import edits, total


@pytest.mark.parametrize(
    ("middle", "paired"), [(4.999999, False), (5, False), (5.000001, True), (15.999999, True), (16, False)]
)
def test_a_word_exactly_on_the_word_collar_is_outside_it(middle, paired):
    """The word lasts from 10 to 11, so a collar of 5 s allows the midpoints strictly between 5 and 16."""
    scores = total([("A", 10, 11, "yes")], [("x", middle - 0.5, middle + 0.5, "yes")], word_collar=5)
    assert edits(scores.tcpwer) == ((0, 0, 0) if paired else (0, 1, 1))


@pytest.mark.parametrize(("convention", "rate"), [("standard", 2 / 10), ("pyannote", 1 / 8)])
def test_jer_honours_the_collar_only_as_pyannote(convention, rate):
    """The first 2 s of 10 are missed. The collar leaves the 8 s from 1 to 9, of which 1 s is missed."""
    scores = total([("A", 0, 10)], [("x", 2, 10)], collar=1, convention=convention)
    assert (scores.jer.rate, scores.der.rate) == pytest.approx((rate, 1 / 8))
