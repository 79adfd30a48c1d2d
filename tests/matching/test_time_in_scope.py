import pytest

import attrib
from tests.support import parts, rttm, total


@pytest.mark.parametrize(
    ("convention", "laugh", "left_out"),
    [("standard", 4, 2), ("standard", 0.25, 1.75), ("standard", 8.75, 1.75), ("pyannote", 4, 0)],
)
def test_half_a_second_around_a_laugh_is_left_out_as_far_as_the_turns_edge(
    write, convention, laugh, left_out
):
    said = rttm([("A", 10, 20)]) + f"NON-LEX m 1 {10 + laugh} 1 <NA> laugh A <NA> <NA>\n"
    scores = attrib.score(write("m.rttm", said), [("x", 9, 21)], convention=convention).total
    assert parts(scores.der) == (10 - left_out, 0, 2, 0)
    assert (scores.coverage.time.total, scores.coverage.time.non_lexical) == (10, left_out)


@pytest.mark.parametrize(("convention", "twice"), [("standard", 0), ("pyannote", 2)])
def test_each_of_many_short_recordings_keeps_its_own_uem(write, convention, twice):
    """A's turns overlap for 2 s, which pyannote counts twice. Recording n is scored until 11 + n."""
    names = [f"r{at}" for at in range(8)]
    said = write("ref.rttm", "".join(rttm([("A", 0, 6), ("A", 4, 20)], name) for name in names))
    heard = write("hyp.rttm", "".join(rttm([("x", 0, 10)], name) for name in names))
    uem = write("all.uem", "".join(f"{name} 1 1 {11 + at}\n" for at, name in enumerate(names)))
    result = attrib.score(said, heard, uem, only="der", convention=convention)
    assert [parts(result.recordings[name].der) for name in names] == [
        (10 + at + twice, 1 + at + twice, 0, 0) for at in range(8)
    ]


@pytest.mark.parametrize(("convention", "false_alarm"), [("standard", 3 + 2 + 4), ("md-eval", 2)])
def test_md_eval_scores_from_the_references_first_edge_to_its_last(convention, false_alarm):
    scores = total([("A", 10, 14), ("A", 16, 20)], [("x", 7, 24)], convention=convention)
    assert parts(scores.der) == (8, 0, false_alarm, 0)


@pytest.mark.parametrize(("convention", "confusion"), [("standard", 1.5), ("pyannote", 0)])
def test_time_inside_collars_decides_the_mapping_except_as_pyannote(convention, confusion):
    """x shares 2 s with A, all of it inside the collars; y shares 1.5 s outside them."""
    heard = [("x", 0, 1), ("y", 4, 5.5), ("x", 9, 10)]
    assert parts(total([("A", 0, 10)], heard, collar=1, convention=convention).der) == (8, 6.5, 0, confusion)
