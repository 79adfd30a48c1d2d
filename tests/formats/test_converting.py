import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings

import attrib
from tests.formats.samples import FILES, SEGMENTS
from tests.support import edits, optional, parts, rows_of, segment_lists

SUFFIXES = [".rttm", ".TextGrid", ".stm", ".json", ".vtt", ".csv"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40)
@given(said=segment_lists(["Ann", "Bo"], 1), heard=segment_lists("xy", 1))
def test_a_round_trip_keeps_the_scores_or_says_what_it_loses(suffix, said, heard):
    # Where one speaker starts twice at once, the order of the words is the file's own.
    said = list({row[:2]: row for row in said}.values())
    with tempfile.TemporaryDirectory() as folder:
        lost = attrib.convert(said, Path(folder, "m" + suffix))
        before, after = (attrib.score(side, heard).total for side in (said, Path(folder, "m" + suffix)))
    if not any("DER may change" in each for each in lost):
        assert parts(after.der) == pytest.approx(parts(before.der), abs=1e-4)
    if suffix != ".rttm" and before.tcpwer.length:
        assert after.cpwer.errors == before.cpwer.errors
        assert after.tcpwer.length == before.tcpwer.length


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
@pytest.mark.parametrize("name", ["m.stm", "m.nlp", "whisperx.json"])
def test_real_shapes_convert_whole(write, tmp_path, name, suffix):
    source, out = write(name, FILES[name]), tmp_path / f"out{suffix}"
    attrib.convert(source, out)
    scores = attrib.score(source, out).total
    assert (scores.der.rate, edits(scores.tcpwer), scores.timing.starts.worst) == (0, (0, 0, 0), 0)


@pytest.mark.parametrize("suffix", [".TextGrid", ".json", ".vtt", ".csv"])
def test_awkward_text_survives(tmp_path, suffix):
    rows = [('Ann "A" <b>', 0, 2, '=1+1, "she" said --> a&b'), ("@Bo", 2, 4, "<v x> -5 ; 明天")]
    attrib.convert(rows, tmp_path / f"m{suffix}")
    assert rows_of(*attrib.load(tmp_path / f"m{suffix}").values()) == rows


def test_it_says_what_the_target_cannot_hold(write, tmp_path):
    lost = attrib.convert(write("m.ctm", FILES["m.ctm"]), tmp_path / "m.rttm")
    assert lost == ["rttm cannot hold words: 8 words left out (m)", "rttm cannot hold confidences (m)"]
    assert attrib.convert(SEGMENTS, tmp_path / "m.json") == []


def test_a_corpus_needs_a_folder_for_one_recording_formats(tmp_path):
    corpus = {"a/1": SEGMENTS, "b": SEGMENTS}
    with pytest.raises(attrib.InputError, match="give a folder and --to vtt"):
        attrib.convert(corpus, tmp_path / "all.vtt")
    attrib.convert(corpus, tmp_path / "out", to="vtt")
    assert attrib.score(corpus, tmp_path / "out").total.tcpwer.errors == 0


def test_an_input_is_never_overwritten(write):
    path = write("m.stm", FILES["m.stm"])
    with pytest.raises(attrib.InputError, match="is one of the inputs"):
        attrib.convert(path, path)
    assert path.read_text("utf-8") == FILES["m.stm"]


def test_meeteval_finds_only_the_words_and_speakers_in_our_stm(write, tmp_path):
    text = "m 1 speaker 0 2 <o> 3 boats\nm 1 Bo 2 4 <o> <unk> far\nm 1 x 4 5 IGNORE_TIME_SEGMENT_IN_SCORING\n"
    source, out = write("m.stm", text + "m 1 speaker 5 6 sail\n"), tmp_path / "out.stm"
    attrib.convert(source, out)
    theirs = [(line.speaker_id, line.transcript) for line in optional("meeteval").io.STM.load(out).lines]
    assert theirs == [("speaker", "3 boats"), ("Bo", "<unk> far"), ("speaker", "sail")]
    before, after = attrib.load(source)["m"], attrib.load(out)["m"]
    assert rows_of(after) == rows_of(before)
    assert after.marks["unscored"].tolist() == [[4_000_000], [5_000_000]]


def test_meeteval_scores_our_seglst_of_turns(tmp_path):
    turns, out = [("Ann", 0, 2), ("Bo", 1, 3)], tmp_path / "m.json"
    attrib.convert(turns, out)
    [rate] = optional("meeteval").wer.cpwer(str(out), str(out)).values()
    assert (rate.errors, rate.length) == (0, 0)
    assert attrib.score(turns, out).total.der.rate == 0


@pytest.mark.parametrize(
    "rows", [[("Ann", 0, 2, "a b"), ("Ann", 1, 3, "c d")], [("Ann", 0, 2), ("Bo", 1, 3)]]
)
def test_praatio_opens_our_overlapping_tiers(tmp_path, rows):
    attrib.convert(rows, out := tmp_path / "m.TextGrid")
    grid = optional("praatio.textgrid").openTextgrid(str(out), includeEmptyIntervals=False)
    assert [entry[:2] for tier in grid.tiers for entry in tier.entries] == [(0, 2), (1, 3)]
    scores = attrib.score(rows, out).total
    assert (scores.der.rate, scores.speaker_count.right) == (0, 1)


def test_turns_alone_come_back_from_seglst_without_words(tmp_path):
    assert attrib.convert([("Ann", 0, 2), ("Bo", 2, 3)], tmp_path / "m.json") == []
    assert [each.text for each in attrib.load(tmp_path / "m.json").values()] == [None]
