import random

import pytest

import attrib
from tests.benchmarks.planted_clocks import PAIRS, trial
from tests.support import distinct_words, rows_of, score, total, word_rows

SAID = word_rows("A", distinct_words(1800), step=1)


def moved(move, rows=SAID):
    return [("x", move(start), move(start) + end - start, text) for _, start, end, text in rows]


def test_offset_drift_and_jump_are_told_apart():
    result = score(SAID, moved(lambda time: 1.2 + time * 1.005 + 6 * (time >= 900)))
    timing = result.total.timing
    assert (timing.basis, timing.offset, timing.drift) == ("words", pytest.approx(1.2), pytest.approx(18))
    assert [(jump.at, jump.size) for jump in timing.jumps] == [pytest.approx((899.5, 6))]
    assert timing.fault == "runs 1.2 s late, and 18 s more each hour, and jumps 6.0 s later at 14:59"
    assert timing.corrected.tcpwer.errors == 0 < result.total.tcpwer.errors
    assert timing.corrected.der.rate < 0.01
    assert result.findings[0].kind in ("clicks_miss", "missing")


@pytest.mark.parametrize(
    ("ratio", "cause"), [(48 / 44.1, "48 kHz"), (25 / 23.976, "frames"), (1000, "milliseconds")]
)
def test_known_ratios_get_their_cause(ratio, cause):
    assert cause in total(SAID, moved(lambda time: time * ratio), only="timing").timing.cause


def test_clicks_and_pre_roll():
    errors = [0] * 14 + [-1.5, 0.5, 0.6, 0.7, 0.9, -2.01]
    said = word_rows("A", distinct_words(20), start=10, step=5)
    heard = [
        ("x", start + error, end + error, text)
        for (_, start, end, text), error in zip(said, errors, strict=True)
    ]
    timing = total(said, heard).timing
    assert (timing.click.early, timing.click.landed, timing.click.late) == (1, 16, 3)
    assert (timing.median_error, timing.starts.worst, timing.starts.within["0.5"]) == (0, 2.01, 15 / 20)
    assert timing.pre_roll == pytest.approx(0.4)
    assert timing.click_by_speaker["A"] == timing.click_by_region["single"] == timing.click
    assert total(said, heard, click_early=0.1, click_late=0.1).timing.pre_roll is None


def test_a_segments_start_serves_all_its_words():
    result = score(word_rows("A", "a b c d e f g h", step=1), [("x", 0, 8, "a b c d e f g h")])
    timing = result.total.timing
    assert (timing.basis, timing.click.landed, timing.click.early, timing.covered) == ("words", 3, 5, 1)
    assert (timing.wait.median, timing.wait.worst, result.findings) == (3.5, 7, [])


def test_too_little_evidence_fits_no_line():
    scores = total(SAID[:3], moved(lambda time: time + 3, SAID[:3]))
    assert (scores.timing.offset, scores.timing.drift, scores.timing.fault) == (None, None, None)
    assert "too few" in scores.unavailable["clock"]


def test_a_corpus_lists_the_clocks_that_are_off():
    heard = {"fine": moved(lambda time: time), "late": moved(lambda time: time + 3)}
    timing = attrib.score(dict.fromkeys(heard, SAID), heard).total.timing
    assert (timing.clock_faults, timing.click.rate, timing.offset) == (["late"], 0.5, None)


def clock_figures(timing):
    return timing.offset, timing.drift, timing.jumps


def test_words_after_a_segments_first_say_nothing_of_the_clock():
    generator = random.Random(0)
    texts = [distinct_words(8, 8 * at).split() for at in range(200)]
    starts = [8 * at + generator.uniform(0.8, 1.2) for at in range(200)]

    def timing(rearrange=list, length=7):
        rows = [
            (start, " ".join([text[0], *rearrange(text[1:])]))
            for start, text in zip(starts, texts, strict=True)
        ]
        return total(SAID[:1600], [("x", start, start + length, text) for start, text in rows]).timing

    assert clock_figures(timing()) == clock_figures(timing(length=0.1)) == clock_figures(timing(reversed))
    # Shuffled text leaves fewer starts that can be trusted, and those give the same clock.
    shuffled = timing(lambda words: generator.sample(words, len(words)))
    assert shuffled.offset == pytest.approx(timing().offset, abs=0.02)


def test_a_short_phrase_found_far_away_moves_no_clock():
    said = [*SAID[:100], *word_rows("A", "i think so", 100), *word_rows("A", "then", 102), *SAID[200:300]]
    heard = [*SAID[:100], *word_rows("A", "hmm i think so well", 190), *SAID[200:300]]
    assert clock_figures(total(said, heard).timing) == clock_figures(total(said, said).timing)


def test_estimated_times_in_real_segments_are_no_evidence(data):
    """Padding a segment's end moves every word after its first."""
    said, heard = (attrib.load(data / path) for path in PAIRS["AMI Whisper"])
    padded = {
        key: [(who, start, end + 1.5, text) for who, start, end, text in rows_of(each)]
        for key, each in heard.items()
    }
    before, after = (attrib.score(said, side, only="timing").recordings for side in (heard, padded))
    assert [clock_figures(each.timing) for each in before.values()] == [
        clock_figures(each.timing) for each in after.values()
    ]


@pytest.mark.parametrize("name", ["AMI diaper", "AMI vbx-vad-osd", "NOTSOFAR", "LibriCSS", "Earnings-21"])
def test_faults_planted_in_real_outputs(data, name):
    clean, outcomes = trial(*(attrib.load(data / path) for path in PAIRS[name]), seed=1)
    assert sum(clean) >= 0.95 * len(clean)
    assert sum(each.recovered for each in outcomes) >= 0.9 * len(outcomes)
