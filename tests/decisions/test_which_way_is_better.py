import pytest

import attrib
from tests.support import distinct_words, records, word_rows

SAID = word_rows("A", distinct_words(120), start=10, step=1)


def late_by(delays, who="x"):
    return attrib.load(
        {
            f"r{at}": records((who, start + delay, end + delay, text) for _, start, end, text in SAID)
            for at, delay in enumerate(delays)
        }
    )


@pytest.mark.parametrize("order", [("prompt", "late"), ("late", "prompt")])
def test_more_landed_clicks_and_less_error_win(order):
    systems = {"prompt": late_by([0] * 8), "late": late_by([1.5] * 8)}
    result = attrib.score(late_by([0] * 8, "A"), {name: systems[name] for name in order}, only="der,timing")
    found = {each.measure: each for each in result.comparisons}
    record = (8, 0, 0) if order[0] == "prompt" else (0, 8, 0)
    for each in found["click"], found["der"]:
        assert (each.winner, (each.wins, each.losses, each.ties)) == ("prompt", record)


@pytest.mark.parametrize("delays", [(0.25, 1.5), (-1.5, 0.25)])
def test_a_limit_on_the_offset_holds_the_worst_recording_early_or_late(delays):
    limits = ["timing.offset<=1s", "timing.offset<=1600ms"]
    checks = attrib.score(late_by([0, 0], "A"), late_by(delays), require=limits).requirements
    assert [(each.value, each.passed) for each in checks] == [
        (pytest.approx(1.5), False),
        (pytest.approx(1.5), True),
    ]
