"""The clock is found however far off it is, and is withheld where nothing supports it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from attrib.matching.clock.timestamps import pair_timestamps
from attrib.matching.joins import Joins, Recording
from attrib.settings import Settings
from attrib.transcript import Transcript, Turns
from tests.benchmarks.planted_clocks import FAR, PAIRS, trial
from tests.support import rows_of, segment_lists, total, turn_lists, turns_of, word_rows


def conversation(count, speakers=4, seed=0):
    generator = np.random.default_rng(seed)
    times = generator.integers(300_000, 4_000_000, 2 * count).cumsum().reshape(-1, 2).T
    return Turns(times.copy(), generator.integers(0, speakers, count))


def clock_from_edges(*sides):
    said, heard = (Transcript(("",) * (turns.speaker.max() + 1), turns, extent=(0, 1)) for turns in sides)
    return pair_timestamps(Joins(Recording("", said, heard), Settings()))


def faults(reference, hypothesis):
    return attrib.score(reference, hypothesis, only="timing", excerpt=False).total.timing.clock_faults


@pytest.mark.parametrize("offset", [0, 0.7, 200, 300, -1800, 36_000])
@pytest.mark.parametrize(("count", "speakers"), [(10, 2), (400, 4), (9_000, 9_000)])
def test_an_offset_of_any_size(count, speakers, offset):
    said = conversation(count, speakers)
    clock, _ = clock_from_edges(said, said._replace(times=said.times + round(offset * 1e6)))
    assert (clock.offset, clock.slope or 0, clock.jumps) == (pytest.approx(offset), pytest.approx(0), ())


def test_an_offset_in_very_many_turns():
    said = conversation(200_000)
    clock, _ = clock_from_edges(said, said._replace(times=said.times + 300_000_000))
    assert (clock.offset, clock.jumps) == (pytest.approx(300), ())


def test_a_drift_in_more_edges_than_are_fitted():
    said = conversation(12_000)
    clock, _ = clock_from_edges(said, said._replace(times=said.times * 25_000 // 23_976))
    assert (clock.slope, clock.jumps) == (pytest.approx(25 / 23.976 - 1), ())


@pytest.mark.parametrize("count", [3, 10, 30, 300, 3000])
@pytest.mark.parametrize("seed", range(1, 4))
def test_unrelated_sides_have_no_clock(count, seed):
    assert clock_from_edges(conversation(count), conversation(count, seed=seed))[0] is None


def test_two_people_who_say_the_same_at_different_times(data):
    path = data / "textgrids/polyglotdb/overlapped.TextGrid"
    timing = attrib.score(path, path).total.timing
    assert (timing.offset, timing.fault) == (0, None)


@given(st.one_of(turn_lists("ABC", 1), segment_lists("ABC", 1)), st.permutations("ABC"))
def test_a_file_against_itself_has_no_fault(rows, labels):
    heard = [(labels["ABC".index(who)], *rest) for who, *rest in reversed(rows)]
    assert total(rows, heard, only="timing").timing.fault is None


PHRASES = st.sampled_from(["a b c", "a b c d e f g h i", "a a a a", "d e f a b c"])


@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.integers(0, 8), PHRASES), min_size=1, max_size=12),
    st.integers(1, 6),
    st.permutations("ABC"),
)
def test_repeated_words_against_their_own_turns_have_no_fault(phrases, repeats, labels):
    words, relabelled, turns, free = [], [], [], dict.fromkeys("ABC", 0)
    for who, pause, text in phrases * repeats:
        rows, label = word_rows(who, text, free[who] + pause), labels["ABC".index(who)]
        free[who] = rows[-1][2] + 0.1
        words += rows
        relabelled += [(label, *rest) for _, *rest in rows]
        turns.append((label, rows[0][1], rows[-1][2], text))
    for sides in ((words, relabelled), (words, turns), (turns, words)):
        assert total(*sides, only="timing").timing.fault is None


@pytest.mark.parametrize("seconds", [60, 180])
@pytest.mark.parametrize("name", ["AMI vbx-vad-osd", "AMI diaper", "AMI Whisper", "AMI Google, word times"])
def test_a_reference_for_the_first_minutes_gives_no_fault(data, name, seconds):
    said, heard = (attrib.load(data / path) for path in PAIRS[name])
    opening = {}
    for key, each in said.items():
        rows = rows_of(each) if each.text else turns_of(each)
        until = min(row[1] for row in rows) + seconds
        opening[key] = [row for row in rows if row[1] < until]
    assert faults(opening, heard) == []


@pytest.mark.parametrize("name", ["AMI pyannote-powerset", "AMI vbx-vad-osd", "AMI Google, word times"])
def test_far_offsets_planted_in_real_outputs(data, name):
    clean, outcomes = trial(*(attrib.load(data / path) for path in PAIRS[name]), [FAR], seed=1)
    assert all(clean)
    assert all(each.recovered and not each.wrong for each in outcomes)
