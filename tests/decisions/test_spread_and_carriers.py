import pytest

import attrib
from tests.support import distinct_words, score, word_rows


def corpus(ends, label="x"):
    return attrib.load({f"r{at}": [(label, 0, end)] for at, end in enumerate(ends)})


def test_the_spread_over_speakers_leaves_out_those_under_ten_seconds():
    """Eleven people have a DER of 0%, 5% ... 50%; a twelfth, with 9 s, has more."""
    said, heard = corpus([100] * 10 + [10, 9], "Ann"), corpus([*range(100, 50, -5), 5, 1])
    spread = attrib.score(said, heard).system().speaker_spread["der"]
    assert (spread.speakers, spread.worst_speaker, spread.worst_recording) == (11, "Ann", "r10")
    assert (spread.p10, spread.median, spread.p90, spread.worst) == pytest.approx((0.05, 0.25, 0.45, 0.5))


@pytest.mark.parametrize(
    ("long", "lead_elsewhere", "carriers"),
    [
        ([300], -1, ["r0"]),
        ([300], 0, ["r0"]),
        ([300], 1, []),
        ([900], 1, ["r0"]),
        ([150], -1, []),
        ([500, 400], 1, ["r0", "r1"]),
    ],
)
def test_long_recordings_carry_a_result_that_needs_them_or_that_they_outweigh(long, lead_elsewhere, carriers):
    """`a` is 50 s better in each long recording. Eight more last 100 s each."""
    said = corpus(long + [100] * 8, "A")
    a, b = corpus(long + [90 + lead_elsewhere] * 8), corpus([end - 50 for end in long] + [90] * 8)
    assert attrib.score(said, {"a": a, "b": b}, only="der").comparisons[0].carried_by == carriers


def test_the_spread_of_word_errors_leaves_out_those_under_25_words():
    said = word_rows("Ann", distinct_words(25)) + word_rows("Bob", distinct_words(24, first=50), start=20)
    spread = score(said, said[5:-20]).system().speaker_spread["words"]
    assert (spread.speakers, spread.worst_speaker, spread.worst) == (1, "Ann", 5 / 25)


def test_an_interval_lies_evenly_about_the_pooled_rate():
    """The recordings miss 20 to 27 s of 100, so 23.5% in all."""
    found = attrib.score(corpus([100] * 8, "A"), corpus(range(73, 81))).system().intervals["der"]
    assert 0.2 < found.low < 0.235
    assert found.low + found.high == pytest.approx(2 * 0.235)
