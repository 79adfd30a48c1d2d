from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from tests.support import STORED


def corpus(ends, without=None):
    return attrib.load({f"r{at}": [("x", 0, end)] for at, end in enumerate(ends) if at != without})


def compared(a, b, without=None, **options):
    systems = {"a": corpus(a, without), "b": corpus(b)}
    return attrib.score(corpus([10] * len(a)), systems, only="der", excerpt=False, **options)


# An end past 20 is worse than saying nothing.
PAIRS = st.lists(st.tuples(st.integers(1, 28), st.integers(1, 28)), min_size=6, max_size=9)


@given(PAIRS)
def test_p_is_that_of_flipping_every_sign_and_the_range_agrees(pairs):
    gaps = [abs(a - 10) - abs(b - 10) for a, b in pairs]
    totals = [
        sum(sign * gap for sign, gap in zip(signs, gaps, strict=True))
        for signs in product((1, -1), repeat=len(gaps))
    ]
    [found] = compared(*zip(*pairs, strict=True)).comparisons
    assert found.p == pytest.approx(sum(abs(each) >= abs(sum(gaps)) for each in totals) / len(totals))
    assert (found.verdict == "clear") == (found.p <= 0.05) == (found.low > 1e-9 or found.high < -1e-9)


@given(
    st.one_of(PAIRS, st.lists(st.tuples(st.integers(14, 28), st.integers(6, 14)), min_size=6, max_size=9)),
    st.integers(0, 5),
    st.integers(20, 150),
)
def test_removing_a_recording_never_helps(pairs, gone, limit):
    before, after = (
        compared(*zip(*pairs, strict=True), each, require=f"der<={limit}%") for each in (None, gone)
    )
    standing = [{"a": 1, None: 0, "b": -1}[each.comparisons[0].winner] for each in (before, after)]
    assert standing[1] <= standing[0]
    assert not after.requirements[0].passed


def test_one_missing_file_rescues_no_system(data):
    whole = attrib.load(data / "ami/hyp/vbx-vad-osd")
    systems = {
        "a": [path for path in whole.paths if "ES2004a" not in path],
        "b": data / "ami/hyp/pyannote-powerset",
    }
    systems["a"] = attrib.load(systems["a"])
    [found] = attrib.score(data / "ami/ref", systems, data / "ami/uem", only="der").comparisons
    assert (found.winner, found.low, found.high) == (
        "b",
        pytest.approx(0.015, abs=0.003),
        pytest.approx(0.104, abs=0.01),
    )


def test_an_empty_output_does_not_flatter_a_rate_of_matches():
    said = {"a": [("A", 0, 1, "we ship")], "b": [("A", 0, 1, "we ship")]}
    result = attrib.score(said, {"a": said["a"], "b": []}, require=["wder<=15%", "click>=90%", "cpwer<=50%"])
    assert [each.passed for each in result.requirements] == [False, False, True]


def test_an_old_baseline_is_not_compared_on_what_was_defined_anew():
    result = attrib.run(STORED / "benchmark.toml", baseline=STORED / "result.json")
    measures = {each.measure for each in result.comparisons if each.b.endswith("(baseline)")}
    assert "cpwer" in measures and measures.isdisjoint(["click", "wer", "wder", "cer"])
    assert "click" in result.system().notices_of("baseline")[0]
