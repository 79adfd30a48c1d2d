"""Every format gives the same conversation, however the file was saved."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import attrib
from attrib import InputError, limits
from attrib.formats.parsing.numbers import is_time
from tests.formats import samples
from tests.formats.samples import FILES, SEGMENTS, TURNS, WORDS
from tests.support import require, rows_of, rttm, textgrid, turns_of

SAVED = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines round it": lambda text: f"\n\n{text}\n \n".encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
}


@pytest.fixture
def read(write):
    def read_file(name, content, **options):
        [transcript] = attrib.load(write(name, content), **options).values()
        return transcript

    return read_file


def named(rows):
    return [({"1": "Ann", "2": "Bo"}.get(who, who), *rest) for who, *rest in rows]


def content(transcript):
    return named(turns_of(transcript)), transcript.text and named(rows_of(transcript))


@pytest.mark.parametrize("name", FILES)
def test_each_format(read, name):
    rows = WORDS if name in samples.word_files(SEGMENTS, WORDS) else SEGMENTS
    expected = sorted(TURNS), None if name in samples.turn_files(SEGMENTS) else rows
    if name == "minutes.txt":
        expected = [], [(who, None, None, text) for who, _, _, text in SEGMENTS]
    assert content(read(name, FILES[name])) == expected
    assert content(read("no-telling-suffix.dat", FILES[name])) == expected


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("saved", SAVED)
def test_however_it_is_saved(read, name, saved):
    assert content(read(name, SAVED[saved](FILES[name]))) == content(read(name, FILES[name]))


@pytest.mark.parametrize("name", sorted(samples.BY_WORD.keys() - {"azure-fast", "pyannoteai"}))
def test_confidences_are_kept(name):
    [transcript] = attrib.load(samples.BY_WORD[name]).values()
    assert transcript.text.confidence.tolist() == pytest.approx([0.9] * len(WORDS))


@pytest.mark.parametrize(
    "text",
    [
        "Start;End;Speaker;Text\n0,5;62,25;Ann;well, yes\n",
        "Team meeting\nexported today,,,\n\nSTART TIME,End Time,Speaker Name,Transcript\n,,,\n"
        '0.5,62.25,Ann,"well, yes"\n',
        "sep=;\nstart;end;speaker;text;;\n00:00:00,500;00:01:02,250; Ann ;well, yes;;\n",
        "start_ms\tend_ms\tspeaker\ttext\n500\t62250\tAnn\twell, yes\n",
        "| start | end | speaker | text |\n|---|---|---|---|\n| 0.5 | 1:02.25 | Ann | well, yes |\n",
        'start, end, speaker, text\n0.5, 62.25, Ann, "well, yes"\n',
        "start,end,speaker,text\n0.5,62.25,Ann,well, yes\n",
        ',start,end,speaker,text\n0,"0,5","62,25",Ann,"well,\nyes"\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    assert rows_of(read("m.csv", text)) == [("Ann", 0.5, 62.25, "well, yes")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.csv", 'start,end,text\n1,2,a b\n"1,234","1,500",c d\n', r":3: .*decimals or thousands"),
        ("m.csv", "start,end,speaker\n0,5,1,5,A\n", r":2: 5 cells under a header of 3"),
        ("m.csv", 'start,end,text\n0,1,"open\n1,2,next\n', r":2: a quoted cell"),
        ("m.csv", "end,speaker,text\n0,A,a\n", r":1: times need a start"),
        ("m.csv", "start,end,text\n0,1,a b\n,,c d\n", r":3: has no start or no end"),
        ("m.csv", "A,a\n", r":1: no header row"),
        ("m.stm", "m 1 A 0 1 { ok / okay then\n", r":1: alternatives are nested or not closed"),
        ("m.ctm", "m 1 0 1 a\nm 1 * * <ALT_BEGIN>\n", r":2: <ALT_BEGIN> is never closed"),
        ("m.srt", "1\n00:00:01,000 --> \nhello\n", r":2: a broken cue time"),
        ("m.json", '[{"start": 0,\n "end": ', r":2: not valid JSON.*cut short"),
        ("m.json", "[" * 100_000, r": nested too deeply"),
        ("m.json", '{"colour": "red"}', r": JSON with the keys colour"),
        ("m.eaf", '<!DOCTYPE a [<!ENTITY b "c">]>\n<ANNOTATION_DOCUMENT/>', r": declares XML entities"),
        ("m.txt", "m 1 0.0 5.0\n", r": this is a UEM"),
        ("m.txt", "0.5;2;m;x;Ann;hello\n", r":1: cannot tell which columns"),
        ("m.txt", "<p>some markup</p>\n", r":1: not a format that attrib reads"),
        ("m.xlsx", b"PK\x03\x04", r": not a .xlsx file that opens"),
        ("m.stm", "m 1 A 0 1 a\nm 1 A 1 2 très\n".encode("cp1252"), r":2: not utf-8 text; .*--encoding"),
        ("m.rttm", rttm([("A", 0, 10**7)]), r": recording m lasts 2,778 hours"),
        ("m.rttm", rttm([(f"s{at}", 0, 1) for at in range(10_001)]), r": recording m has 10,001 speakers"),
        ("m.stm", "m 1 A 0 1 " + "a " * 500_001, r": recording m has 500,001 words"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals_name_the_place_and_the_cause(read, name, text, message):
    with pytest.raises(InputError, match=name + message):
        read(name, text)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "m.rttm").open("wb") as file:
        file.truncate(513 * 2**20)
    with pytest.raises(InputError, match="larger than 512 MB"):
        attrib.load(tmp_path / "m.rttm")


def test_a_pipe_past_the_limit_is_refused(monkeypatch):
    require(Path("/dev/fd").is_dir(), "needs pipes that have a path")
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    writer = [sys.executable, "-c", "print(' ' * 2**20)"]
    with (
        subprocess.Popen(writer, stdout=subprocess.PIPE) as source,
        pytest.raises(InputError, match="larger than 1 MB"),
    ):
        attrib.load(f"/dev/fd/{source.stdout.fileno()}")


def test_dots_before_a_number_make_no_time():
    assert [is_time(text) for text in ("5", ".5", "5.", "..5", ".1.2")] == [True, True, True, False, False]


def test_legacy_encoding_on_request(read):
    assert rows_of(read("m.stm", FILES["m.stm"].encode("cp1252"), encoding="cp1252")) == SEGMENTS
    assert rows_of(read("m.csv", FILES["m.csv"], encoding="*.stm=cp1252")) == SEGMENTS


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"id": "1", "status": "error", "error": "bad audio", "words": None}, "failed: bad audio"),
        ({"id": "1", "status": "processing", "words": None, "text": None}, "has not finished"),
        ({"err_code": "Bad Request", "err_msg": "corrupt data"}, "failed: corrupt data"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "IN_PROGRESS"}}, "has not finished"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED"}}, "record of a job"),
        ({"name": "7", "metadata": {"progressPercent": 5}}, "has not finished"),
        ({"error": {"code": 3, "message": "too long"}}, "failed: too long"),
        ({"job": {"id": "1", "status": "rejected"}}, "failed: rejected"),
        ({"jobId": "1", "status": "running"}, "has not finished"),
        ({"detail": {"status": "quota_exceeded", "message": "no credit"}}, "failed"),
        ({"id": "1", "status": "failed", "failure": "download_failure"}, "failed: download_failure"),
    ],
)
def test_a_failed_job_is_not_silence(read, reply, message):
    with pytest.raises(InputError, match=message):
        read("reply.json", json.dumps(reply))


def test_tiers_that_are_not_speech(write):
    extra = [(name, [(0, 1, "waves a hand")]) for name in ("notes", "Ann-gestures", "Translation", "Room")]
    path = write("m.TextGrid", textgrid([("Ann", [(0, 2, "a b")]), ("overlap", [(1, 2, "x")]), *extra]))
    corpus = attrib.load(path)
    assert corpus["m"].speakers == ("Ann", "Room")
    assert "left out: notes, Ann-gestures, Translation" in corpus.notices[0]
    assert "taken as a speaker: Ann, Room" in corpus.notices[1]
    scores = attrib.score(path, [("x", 0, 2)], tiers="A*").total
    assert (scores.speaker_count.reference, scores.overlap.regions["overlap"].seconds) == (1, 1)
    with pytest.raises(InputError, match="--tiers matches none of Ann"):
        attrib.load(path, tiers="Cy")


def test_marks_in_the_reference_are_left_out_and_counted(write):
    text = "m 1 A 0 2 a b\nm 1 A 2 5 <UNIN/>\nm 1 gap 5 9 IGNORE_TIME_SEGMENT_IN_SCORING\n"
    scores = attrib.score(write("m.stm", text), [("x", 0, 2, "a b"), ("x", 2, 9, "c d e")]).total
    assert (scores.der.rate, scores.tcpwer.rate, scores.coverage.time.marked) == (0, 0, 3)
    assert (scores.coverage.words.hypothesis_left_out, scores.coverage.words.unintelligible_marks) == (3, 1)


def test_words_take_their_speakers_from_an_rttm(write):
    write("side/m.ctm", "m 1 0.5 0.5 a\nm 1 1.9 1 b\nm 1 9 1 c\n")
    transcript = attrib.load(write("side/m.rttm", rttm(TURNS)).parent)["m"]
    assert [row[0] for row in rows_of(transcript)] == ["Ann", "Bo", "Bo"]
    assert turns_of(transcript) == sorted(TURNS)


def test_two_versions_of_one_recording_are_not_added_up(write):
    write("side/m.stm", FILES["m.stm"])
    with pytest.raises(InputError, match="both give words for recording m"):
        attrib.load(write("side/m.csv", "start,end,speaker,text\n0,9,A,other words\n1,2,B,no\n").parent)


def test_words_become_turns_across_short_pauses(read):
    transcript = read("m.ctm", "m 1 0 1 a\nm 1 1.3 1 b\nm 1 2.7 1 c\n")
    assert [turn[1:] for turn in turns_of(transcript)] == [(0, 2.3), (2.7, 3.7)]


def test_a_cue_with_two_voices_and_escapes(read):
    text = (
        "WEBVTT\n\n00:01.000 --> 00:03.000 align:start\n<v.loud Ann Lee>Q&amp;A</v>\n<v Bo><i>yes</i></v>\n"
    )
    assert rows_of(read("m.vtt", text)) == [("Ann Lee", 1, 2, "Q&A"), ("Bo", 2, 3, "yes")]


def test_check_lists_every_problem(write):
    write("all/good.stm", FILES["m.stm"])
    bad = write("all/bad.rttm", rttm([("A", 2, 1), ("A", 2, 3), ("B", 5, 4)]))
    broken, good = attrib.check(bad.parent)
    assert [problem.split(": ")[0] for problem in broken.problems] == [f"{bad}:1", f"{bad}:3"]
    assert (good.format, good.problems) == ("STM", ())
    assert good.contents[0].startswith("m: 2 speakers (Ann, Bo), 3 turns, 8 words")


def test_whispers_split_words_are_rejoined():
    words = [
        {"word": word, "start": at, "end": at + 1} for at, word in enumerate([" $4", ",200", " Mm", "-hmm."])
    ]
    [transcript] = attrib.load({"segments": [{"start": 0, "end": 4, "words": words}]}).values()
    assert [row[1:] for row in rows_of(transcript)] == [(0, 2, "$4,200"), (2, 4, "Mm-hmm.")]


@pytest.mark.parametrize("spelling", ["ANN", "Ann.", "Ａnn"])
def test_one_name_typed_in_two_ways(read, spelling):
    assert rows_of(read("m.csv", FILES["m.csv"].replace("Ann,good", f"{spelling},good"))) == SEGMENTS


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("m.tsv", "", "Total\t67.5\t4\t\n"),
        ("list.json", "```json\n", "```\n"),
        ("labels.txt", "Our meeting\n\n", ""),
    ],
)
def test_titles_totals_and_fences(read, name, before, after):
    assert rows_of(read(name, before + FILES[name] + after)) == SEGMENTS
