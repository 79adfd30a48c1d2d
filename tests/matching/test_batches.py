"""A recording scores the same, to the last digit, whatever else is in its batch."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib import limits
from attrib.arrays import heaviest, nearest, number_keys
from attrib.matching.assignment import best_mapping, evident_mapping
from attrib.matching.time import batch
from attrib.spans import difference, holds
from tests.support import rttm, segment_lists, turn_lists

OPTIONS = st.fixed_dictionaries(
    {
        "convention": st.sampled_from(["standard", "md-eval", "pyannote"]),
        "collar": st.sampled_from([0, 0.25]),
        "skip_overlap": st.booleans(),
    }
)


def assert_same_alone(reference, hypothesis, **options):
    together = attrib.score(reference, hypothesis, excerpt=False, **options).to_json()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "_TURNS_AT_ONCE", 0)
        assert attrib.score(reference, hypothesis, excerpt=False, **options).to_json() == together


def corpora(rows):
    pairs = st.lists(st.tuples(rows(["Ann", "Bob", "C"]), rows(["Bob", "x", "y"])), min_size=2, max_size=4)
    return pairs.map(lambda each: [dict(zip("abcd", side, strict=False)) for side in zip(*each, strict=True)])


@given(corpora(turn_lists), OPTIONS, st.booleans())
def test_turns(sides, options, has_uem):
    uem = {key: [(1, 6), (7 + at, 14)] for at, key in enumerate(sides[0])} if has_uem else None
    assert_same_alone(*sides, uem=uem, **options)


@settings(max_examples=50)
@given(corpora(segment_lists), OPTIONS)
def test_words(sides, options):
    assert_same_alone(*sides, **options)


def test_marks_in_only_some_recordings(write):
    said, heard = [("A", 0, 9), ("B", 5, 20)], [("x", 1, 12), ("y", 11, 22)]
    marks = "NOSCORE b 1 2 3 <NA> <NA> <NA> <NA> <NA>\nNON-LEX c 1 14 1 <NA> laugh B <NA> <NA>\n"
    assert_same_alone(
        write("ref.rttm", "".join(rttm(said, key) for key in "abc") + marks),
        write("hyp.rttm", "".join(rttm(heard, key) for key in "abc")),
    )


def test_long_and_late_recordings_among_short_ones():
    starts = {"a": 0, "b": 5 * 3600, "c": 0, "d": 0, "e": 1.7e9, "f": 0}
    said = {key: [("A", at, at + 4), ("B", at + 3, at + 9)] for key, at in starts.items()}
    assert_same_alone(said, {key: [("x", at + 1, at + 10)] for key, at in starts.items()})


def test_real_recordings_with_wrong_clocks_among_them(data):
    said, heard = (attrib.load(data / "voxconverse" / path) for path in ("ref", "hyp/diaper"))
    keys = list(said)[:60]
    moved = {
        key: heard[key].retimed(lambda times, at=at: times + at % 5 // 4 * 7_000_000)
        for at, key in enumerate(keys)
    }
    assert_same_alone(type(said)({key: said[key] for key in keys}), type(said)(moved))


def test_recordings_that_pass_a_limit_only_together(monkeypatch):
    monkeypatch.setattr(limits, "CROSSINGS", 20)
    crowd = {key: [(who, 0, 5) for who in "ABCD"] for key in "abc"}
    total = attrib.score(crowd, crowd).total
    assert (total.der.total, total.der.rate, total.overlap.kept.both) == (60, 0, 18)


@given(st.integers(0, 10_000))
def test_evident_pairs_are_in_the_best_mapping(seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 6, 2))
    gain = random.integers(0, 4, shape) ** 3
    mapping, doubtful = evident_mapping(*gain.nonzero(), gain[gain.nonzero()], shape)
    best = best_mapping(gain)
    assert ((mapping == best) | np.isin(np.arange(shape[0]), doubtful)).all()


SPANS = st.lists(st.tuples(st.integers(0, 30), st.integers(0, 8)), max_size=6).map(
    lambda rows: np.array([(start, start + length) for start, length in rows], np.int64).reshape(-1, 2).T
)


def moments(spans):
    return {moment for start, end in spans.T for moment in range(start, end)}


@given(SPANS, SPANS)
def test_spans_against_sets_of_moments(spans, holes):
    assert set(holds(spans, np.arange(40)).nonzero()[0]) == moments(spans)
    assert moments(difference(spans, holes)) == moments(spans) - moments(holes)


@given(st.lists(st.integers(0, 20), min_size=1), st.sampled_from([None, 21]))
def test_steps_on_arrays_against_plain_python(keys, below):
    distinct, points = sorted(set(keys)), range(-2, 23)
    number, first = number_keys(np.array(keys), below)
    assert number.tolist() == list(map(distinct.index, keys))
    assert first.tolist() == list(map(keys.index, distinct))
    closest = np.array(distinct)[nearest(np.array(distinct), np.array(points))]
    assert closest.tolist() == [min(distinct, key=lambda key: abs(key - point)) for point in points]
    commonest = heaviest(np.ones(len(keys), np.int64), np.array(keys), np.ones(len(keys)), 2)
    assert commonest.tolist() == [-1, max(distinct, key=keys.count)]
