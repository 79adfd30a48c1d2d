"""Inputs that trip other scorers, each with its right value."""

import json

import pytest

import attrib
from attrib import InputError
from tests.support import distinct_words, edits, parts, rttm, score, textgrid, total, word_rows


def wer(said, heard, **options):
    counts = total([("A", 0, 2, said)], [("x", 0, 2, heard)], **options).wer
    return counts.errors, counts.length


def test_collar_is_on_each_side():
    der = total([("A", 0, 10)], [("x", 1, 10)], collar=0.25).der
    assert (der.missed, der.total) == (0.75, 9.5)


def test_speech_outside_the_reference_counts():
    assert total([("A", 4, 12)], [("x", 0, 12)]).der.rate == 0.5


def test_a_speaker_who_overlaps_themself_counts_once():
    scores = total([("A", 0, 6), ("A", 4, 10)], [("x", 0, 10)])
    assert (scores.der.rate, scores.overlap.regions["overlap"].seconds) == (0, 0)


@pytest.mark.parametrize("recording", ["m.v1", "a/b", "../../up", "/root", "C:\\x"])
def test_dots_and_slashes_in_an_id(write, tmp_path, recording):
    sides = write("r.rttm", rttm([("A", 0, 10)], recording)), write("h.rttm", rttm([("x", 0, 5)], recording))
    result = attrib.score(*sides, write("u.uem", f"{recording} 1 0 5\n"), praat=tmp_path / "a/b/out")
    assert result.recordings[recording].der.rate == 0
    assert [path.parent for path in tmp_path.rglob("*.TextGrid")] == [tmp_path / "a/b/out"]


@pytest.mark.parametrize("name", ["h.rttm", "h.json", "h.csv", "h.txt"])
def test_empty_hypothesis_file(write, name):
    result = attrib.score(write("r.rttm", rttm([("A", 0, 10)])), write(name, ""))
    assert (result.total.der.rate, result.total.coverage.empty_hypotheses) == (1, 1)


def test_absent_hypothesis_is_told_from_an_empty_one(write):
    reference = write("r.rttm", rttm([("A", 0, 10)], "a") + rttm([("A", 0, 30)], "b"))
    result = attrib.score(reference, write("h.rttm", rttm([("x", 0, 10)], "a")))
    assert (result.total.der.missed, result.total.coverage.absent_hypotheses) == (30, 1)
    assert "No hypothesis, so all is counted as missed: b." in result.notices


def test_nothing_left_to_score():
    der = total([("A", 1, 1.4)], [("A", 1, 1.4)], collar=0.25).der
    assert (der.rate, der.total) == (None, 0)


def test_overlap_is_the_references():
    regions = total([("A", 0, 10), ("B", 6, 12)], [("x", 0, 8), ("y", 8, 12)]).overlap.regions
    assert (parts(regions["overlap"].der), parts(regions["single"].der)) == ((8, 4, 0, 0), (8, 0, 0, 0))


def test_one_mapping_holds_for_all_regions():
    alone = [(name, 10 * at, 10 * at + 10) for at, name in enumerate("ABCD")]
    heard = [(name.lower(), start, end) for name, start, end in alone]
    scores = total([*alone, ("A", 40, 42), ("B", 40, 42)], [*heard, ("c", 40, 42), ("d", 40, 42)])
    assert scores.overlap.regions["overlap"].der.rate == 1


def test_swapped_names():
    result = score([("Ann", 0, 5), ("Bo", 5, 10)], [("Bo", 0, 5), ("Ann", 5, 10)])
    assert (result.total.der.rate, result.total.identification.rate) == (0, 1)
    assert result.notices[0].startswith("WRONG NAMES")


def test_a_corpus_pools_and_does_not_average():
    said, heard = {"a": [("A", 0, 90)], "b": [("A", 0, 10)]}, {"a": [("x", 0, 90)], "b": [("x", 0, 5)]}
    assert attrib.score(said, heard).total.der.rate == 0.05


@pytest.mark.parametrize("suffix", ["rttm", "csv"])
def test_names_that_look_like_missing_values_or_numbers(write, suffix):
    turns = [(name, at, at + 1) for at, name in enumerate(["NA", "None", "007", "7"])]
    table = "speaker,start,end\n" + "".join(f"{name},{start},{end}\n" for name, start, end in turns)
    [transcript] = attrib.load(write(f"m.{suffix}", rttm(turns) if suffix == "rttm" else table)).values()
    assert transcript.speakers == ("007", "7", "NA", "None")


def test_spaces_in_an_rttm_name(write):
    reference = write("r.rttm", rttm([("Ann Lee", 0, 5), ("Ann Roe", 5, 10)]))
    assert attrib.score(reference, [("x", 0, 10)]).total.der.rate == 0.5


def test_other_rttm_lines(write):
    text = (
        ";; made by hand\n\nSPKR-INFO m 1 <NA> <NA> <NA> adult_male A <NA> <NA>\n"
        "speaker m 1 0 5 <NA> <NA> A\nSPEAKER\tm\t1\t5\t5\t<NA>\t<NA>\tB\t<NA>\n"
    )
    heard = [("x", 0, 5), ("y", 5, 9)]
    assert parts(attrib.score(write("r.rttm", text), heard).total.der) == (10, 1, 0, 0)
    scores = attrib.score(write("r.rttm", text + "NOSCORE m 1 8 2 <NA> <NA> <NA> <NA> <NA>\n"), heard).total
    assert (parts(scores.der), scores.coverage.time.marked) == ((8, 0, 0, 0), 2)


def test_zero_length_turn():
    assert total([("A", 0, 10)], [("x", 0, 10), ("y", 1, 1)]).der.rate == 0


@pytest.mark.parametrize("times", ["1 -0.3", "nan 1", "1 nan", "1 inf", "1 <NA>"])
def test_impossible_times(write, times):
    path = write("h.rttm", rttm([("A", 0, 1)]) + f"SPEAKER m 1 {times} <NA> <NA> A <NA> <NA>\n")
    with pytest.raises(InputError, match=r"h\.rttm:2: .*; "):
        attrib.load(path)


def test_a_services_backwards_word_gets_zero_length(write):
    words = [{"word": "a", "start": 0, "end": 1}, {"word": "b", "start": 2, "end": 1.5}]
    corpus = attrib.load(write("h.json", json.dumps({"segments": [{"start": 0, "end": 2, "words": words}]})))
    assert corpus["h"].text.times.T.tolist() == [[0, 10**6], [2 * 10**6] * 2]
    assert "zero length" in corpus.notices[0]


def test_edits_may_not_cross_speakers():
    said, heard = (
        [("A", 0, 1, "we ship"), ("B", 1, 2, "on friday")],
        [("x", 0, 1, "we ship on"), ("y", 1, 2, "friday")],
    )
    assert total(said, heard).cpwer.rate == 2 / 4


def test_fewer_speakers_than_the_reference():
    assert total([("A", 0, 1, "a b c"), ("B", 1, 2, "d e")], [("x", 0, 1, "a b c")]).cpwer.rate == 2 / 5


@pytest.mark.parametrize(("time", "errors"), [(5.1, 2), (5.099, 0)])
def test_exactly_at_the_word_collar(time, errors):
    assert total([("A", 0, 0.1, "a")], [("x", time, time, "a")]).tcpwer.errors == errors


def test_silent_reference():
    scores = total([], [("x", 0, 2, "thanks for watching")])
    assert (edits(scores.tcpwer), scores.tcpwer.rate, scores.passages.added.count) == ((0, 0, 3), None, 1)


@pytest.mark.parametrize(
    ("said", "heard", "expected"),
    [
        ("明天开会", "今天开会", (1, 4)),
        ("next\xa0week", "next week", (0, 2)),
        ("caf\xe9", "cafe\u0301", (0, 1)),
        ("it’s", "it's", (0, 1)),
        ("दिन", "दान", (1, 1)),
        ("да нет ok", "что это ok", (2, 3)),
    ],
)
def test_scripts_and_unicode_forms(said, heard, expected):
    assert wer(said, heard) == expected


def test_backchannels_are_words():
    assert total([("A", 0, 1, "mm-hmm")], []).attribution.missed == 1


def test_numbers_across_word_level_rows():
    assert total(word_rows("A", "forty two"), [("x", 0, 1, "42")], numbers="en").tcpwer.errors == 0


def test_ids_that_do_not_match():
    turn = [("A", 0, 1)]
    assert attrib.score({"a": turn}, {"a": turn, "b": turn}).notices == [
        "Not in the reference, and so not scored: b."
    ]
    with pytest.raises(InputError, match=r"has first, second.*has third"):
        attrib.score({"first": turn, "second": turn}, {"third": turn})


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_textgrid_forms(write, short, encoding):
    tiers = [
        ("Ann", [("-0.5", "5e-05", 'say ""hi""'), ("5e-05", 2, "two\nlines")]),
        ("bell", [(1, "ding")]),
        ("Ann", [(1, 3, "see item [2] é")]),
    ]
    transcript = attrib.load(write("m.TextGrid", textgrid(tiers, short).rstrip(), encoding))["m"]
    assert transcript.speakers == ("Ann",)
    assert transcript.text.rows() == ['say "hi"', "two lines", "see item [2] é"]
    assert transcript.text.times.T.tolist() == [[-500_000, 50], [50, 2_000_000], [1_000_000, 3_000_000]]


@pytest.mark.parametrize("short", [False, True])
def test_a_textgrid_cut_anywhere_is_refused(write, short):
    text = textgrid([("Ann", [(0, 1, "a b"), (1, 2, "c d")]), ("Bo", [(0, 2, "e f")])], short).rstrip()
    for length in range(1, len(text)):
        with pytest.raises(InputError, match=r"m\.TextGrid"):
            attrib.load(write("m.TextGrid", text[:length]))


def test_a_wrong_interval_count_loses_nothing(write):
    text = textgrid([("Ann", [(0, 1, "a b"), (1, 2, "c d")])]).replace(
        "intervals: size = 2", "intervals: size = 1"
    )
    corpus = attrib.load(write("m.TextGrid", text))
    assert corpus["m"].text.rows() == ["a b", "c d"]
    assert "declares 1 but has 2 intervals" in corpus.notices[0]


def test_one_file_per_speaker(data):
    folder = data / "textgrids/primock57"
    joined = attrib.load(folder, pattern="{recording}_{speaker}")
    assert {key: each.speakers for key, each in joined.items()} == {
        "day1_consultation01": ("doctor", "patient"),
        "day1_consultation02": ("doctor", "patient"),
    }
    assert [len(each.speakers) for each in attrib.load(folder).values()] == [1] * 4


def test_words_with_no_time_or_speaker(write):
    words = [
        {"word": "a", "start": 0, "end": 0.4, "speaker": "S"},
        {"word": "12"},
        {"word": "b", "start": 1, "end": 1.4, "speaker": "S"},
    ]
    reply = {"segments": [{"start": 0, "end": 1.4, "text": "a 12 b", "speaker": "S", "words": words}]}
    scores = attrib.score(word_rows("A", "a 12 b"), write("h.json", json.dumps(reply))).total
    assert (scores.wer.errors, scores.cpwer.errors, scores.timing.measured, scores.wer.length) == (0, 0, 3, 3)


def test_googles_repeated_words_count_once():
    words = [{"word": word, "startTime": f"{at}s", "endTime": f"{at + 1}s"} for at, word in enumerate("abcd")]
    tagged = [word | {"speakerTag": 1 + at // 2} for at, word in enumerate(words)]
    reply = {"results": [{"alternatives": [{"words": each}]} for each in (words[:2], words[2:], tagged)]}
    [transcript] = attrib.load(reply).values()
    assert (transcript.text.rows(), transcript.speakers) == (list("abcd"), ("1", "2"))


@pytest.mark.parametrize("label", ["x", None])
def test_a_hypothesis_that_was_not_diarized(label):
    result = score([("A", 0, 5, "a b"), ("B", 5, 10, "c d")], [(label, 0, 10, "a b c d")])
    assert (result.total.der.rate, result.total.wer.rate) == (0.5, 0)
    assert "was not diarized" in result.notices[0]


def test_wrong_clock():
    text = distinct_words(60)
    scores = total(word_rows("A", text), word_rows("x", text, start=4))
    assert (scores.tcpwer.rate, scores.timing.offset, scores.timing.click.rate) == (0, 4, 0)


@pytest.mark.parametrize("only", [None, "der"])
def test_wrong_unit(only):
    said = word_rows("A", distinct_words(60))
    heard = [("x", start * 1000, end * 1000, word) for _, start, end, word in said]
    assert "may be milliseconds" in score(said, heard, only=only).notices[0]
