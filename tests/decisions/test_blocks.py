import msgspec
import numpy as np
import pytest

import attrib
from attrib.decisions.figures import fractions

# Twenty turns of a minute, with a second of silence between them.
TURNS = [("AB"[at % 2], 60 * at, 60 * at + 59) for at in range(20)]
SHORT = [(who, start, end - 5) for who, start, end in TURNS]


def versus(a, b, reference=TURNS):
    return attrib.score(reference, {"a": attrib.load(a), "b": attrib.load(b)}, only="der")


def test_cuts_fall_in_the_silences_and_a_steady_gap_is_clear():
    result = versus(TURNS, SHORT)
    assert list(result.system("b").blocks["der"].values()) == [[(5, 59)] * 20]
    [found] = result.comparisons
    assert (found.verdict, found.winner, found.scope) == ("clear", "a", "these recordings")


def test_a_reference_that_is_never_silent_is_cut_on_the_minute():
    result = versus([("x", 0, 90)], [], [("A", 0, 180)])
    assert list(result.system("a").blocks["der"].values()) == [[(0, 60), (30, 60), (60, 60)]]
    assert result.comparisons[0].verdict == "too few recordings"


def test_one_slip_of_labels_is_not_many_wins():
    slipped = [("AB"[(at + (at >= 11)) % 2], start, end) for at, (_, start, end) in enumerate(TURNS)]
    assert versus(TURNS, slipped).comparisons[0].verdict == "too close to call"


def test_a_baseline_is_judged_by_its_saved_blocks(tmp_path):
    attrib.score(TURNS, TURNS, only="der", json=tmp_path / "saved.json")
    saved = attrib.load_result(tmp_path / "saved.json")
    assert attrib.score(TURNS, SHORT, only="der", baseline=saved).comparisons[0].verdict == "clear"
    saved.systems = [msgspec.structs.replace(saved.system(), blocks={})]
    assert (
        attrib.score(TURNS, SHORT, only="der", baseline=saved).comparisons[0].verdict == "too few recordings"
    )


def test_a_tuning_loop_makes_no_blocks():
    assert attrib.score(TURNS, SHORT, only="der").system().blocks == {}


def test_text_without_times_is_cut_by_words(tmp_path):
    words = [f"w{at}" for at in range(300)]
    (tmp_path / "ref.txt").write_text("Ann: " + " ".join(words))
    (tmp_path / "hyp.txt").write_text("Ann: " + " ".join([*words[1:200], "extra", "words", *words[200:]]))
    result = attrib.score(tmp_path / "ref.txt", tmp_path / "hyp.txt")
    assert list(result.system().blocks["wer"].values()) == [[(1, 150), (2, 150)]]


@pytest.mark.parametrize("options", [{}, {"collar": 0.25}])
@pytest.mark.parametrize(
    "sides", [("hub5/ref.stm", "hub5/hyp.ctm"), ("ami-word-timed/ref", "ami-word-timed/hyp/google")]
)
def test_blocks_sum_to_their_recording(data, sides, options):
    system = attrib.score(*(data / side for side in sides), **options).system()
    assert {"tcpwer", "cpwer", "wer"} <= set(system.blocks)
    for figure, recordings in system.blocks.items():
        for key, whole in fractions(system.recordings, figure).items():
            assert np.sum(recordings[key], axis=0) == pytest.approx(whole)


def test_leaving_out_one_of_a_few_recordings_rescues_no_system():
    reference, worse = (dict.fromkeys("xyz", turns) for turns in (TURNS, SHORT))
    assert versus(reference, worse, reference).comparisons[0].winner == "a"
    del worse["y"]
    assert versus(reference, worse, reference).comparisons[0].winner == "a"
