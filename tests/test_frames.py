"""Arrays of frames as sides."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import attrib
from tests.support import optional

SHAPES = st.tuples(st.integers(0, 12), st.integers(0, 3))


def turns(side):
    [transcript] = attrib.load(side).values()
    times, speaker, _ = transcript.segments
    return sorted(zip([transcript.speakers[each] for each in speaker], *(times / 1e6).tolist(), strict=True))


def runs(values):
    for value, group in groupby(enumerate(values), lambda each: each[1]):
        frames = [frame for frame, _ in group]
        yield value, frames[0], frames[-1] + 1


@given(arrays(float, SHAPES, elements=st.sampled_from([0, 0.25, 0.5, 1])))
def test_scores_above_the_threshold_are_turns(scores):
    expected = sorted(
        (str(speaker), 3 + first / 2, 3 + last / 2)
        for speaker, column in enumerate(scores.T)
        for active, first, last in runs(column > 0.25)
        if active
    )
    assert turns(attrib.frames(scores, step=0.5, start=3, threshold=0.25)) == expected
    assert turns(attrib.frames(scores > 0.25, step=0.5, start=3)) == expected


@given(st.lists(st.integers(-2, 2), max_size=12))
def test_label_numbers_are_turns(numbers):
    expected = sorted(("ABC"[number], first, last) for number, first, last in runs(numbers) if number >= 0)
    assert turns(attrib.frames(numbers, step=1, labels=["A", "B", "C"])) == expected


def test_a_sliding_window_runs_between_middles_and_holds_through_undecided_frames():
    core = optional("pyannote.core")
    scores = np.array([[1, 0.5, np.nan, 0, 0.5, 1], [0.5, np.nan, 1, 1, 1, 1]]).T
    window = core.SlidingWindow(start=10, duration=4, step=1)
    feature = core.SlidingWindowFeature(scores, window, labels=["A", "B"])
    expected = [("A", 12, 15), ("B", 14, 17)]
    assert turns(feature) == turns({"meeting": feature}) == expected
    assert attrib.score(expected, feature, only="der").total.der.rate == 0


@pytest.mark.parametrize(
    ("array", "options", "remedy"),
    [
        (np.zeros((2, 5, 3)), {}, "no axis of batches"),
        (np.zeros((3, 500)), {}, "array.T"),
        ([0.1, 0.9], {}, "astype"),
        ([[0.1], [np.nan]], {}, "frame 1 holds NaN"),
        ([[1], [1, 0]], {}, "give a numpy array"),
        (["A"], {}, "give numbers"),
        ([0], {"step": 0}, "above 0"),
        ([0], {"start": "1"}, "finite number"),
        ([0, 2], {"labels": ["A", "B"]}, "one for each"),
        ([[1]], {"labels": ["A", "B"]}, "one for each"),
        ([0, 1], {"labels": ["A", "A"]}, "their own"),
        ([0, 1], {"labels": "AB"}, "list of names"),
    ],
)
def test_bad_frames_get_a_remedy(array, options, remedy):
    with pytest.raises(attrib.InputError, match=remedy):
        attrib.frames(array, **{"step": 1, **options})


def test_a_bare_array_is_pointed_to_frames():
    with pytest.raises(attrib.InputError, match=r"attrib\.frames"):
        attrib.load(np.zeros((5, 2)))
