"""Text layouts are learned from the file, and each gives the same meeting."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib import InputError
from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.source import Source
from attrib.formats.readers.detect import read_document
from attrib.settings import ReadOptions
from tests.support import rows_of

TEXTS = [
    "Shall we paint the shed?",
    "only if it stays dry",
    "Note: we wait, till 10:30",
    "I prefer blue",
    "Yes.",
]
TIMES = [(1, 3), (4, 6), (7, 9), (70, 72), (73, 75)]
NAMES = ["Ann Lee", "Bo", "Ann Lee", "Bo", "Ann Lee"]


def clock(time):
    return f"{time // 60:02}:{time % 60:02}"


def written(record, stamp=clock, names=NAMES):
    return "".join(
        record.format(n=name, s=stamp(start), e=stamp(end), t=text, a=start, b=end, d=end - start)
        for name, (start, end), text in zip(names, TIMES, TEXTS, strict=True)
    )


def meeting(record, names=NAMES):
    return [
        (
            name if "{n}" in record else "",
            start if "{s}" in record else None,
            end if "{e}" in record else None,
            text,
        )
        for name, (start, end), text in zip(names, TIMES, TEXTS, strict=True)
    ]


def read(text, name="m.txt", **options):
    source = Source(name, text, ReadOptions(**options))
    document = read_document(source)
    source.check()
    rows = max(document.segments, document.words, document.turns, key=lambda rows: rows.size)
    times = [[None if math.isnan(time) else round(time, 3) for time in edge] for edge in rows.times.tolist()]
    return list(zip(rows.speaker, *times, rows.text, strict=True))


# What stands before the records, the record, and what stands after them.
LAYOUTS = {
    "otter": (
        "Shed\nMon, May 04, 2026 10:00AM • 1:15\nSPEAKERS\nAnn Lee, Bo\n\n",
        "{n}  {s}\n{t}\n\n",
        "Transcribed by https://otter.ai",
    ),
    "teams": (
        "Shed\nMay 4, 2026, 10:00AM\n1m 15s\nBo started transcription\n",
        "{n}   {s}\n{t}\n",
        "Bo stopped transcription",
    ),
    "teams-old": ("", "00:{s}.000 --> 00:{e}.000\n{n}\n{t}\n", ""),
    "rev": ("", "{n} ({s}):\n{t}\n\n", ""),
    "fireflies": ("Duration: 01:15\n", "{n}: {s}\n{t}\n\n", ""),
    "meet": ("Attendees\nAnn Lee, Bo\n00:00:00\n", "{n}: {t}\n", "Meeting ended after 00:06:10"),
    "markdown": ("# Shed\nHere is the transcript:\n\n", "**[{s}] {n}:** {t}\n\n", "Shall I sum it up?"),
    "whisper": ("Detected language: English\n", "[{s}.000 --> {e}.000]  {t}\n", ""),
    "sbv": ("", "0:{s}.000,0:{e}.000\n{n}: {t}\n\n", ""),
    "elan": ("", "{n}\t\t00:{s}.000\t{a}.0\t00:{e}.000\t{b}.0\t{d}.0\t{t}\n", ""),
    "audacity": ("", "{s}\t{e}\t{n}: {t}\n", ""),
    "play": ("", "{n}\n{t}\n\n", ""),
    "prose": ("", "{t}\n", ""),
}
SAMPLES = {f"{name}.txt": top + written(record) + end for name, (top, record, end) in LAYOUTS.items()}


@pytest.mark.parametrize("name", LAYOUTS)
def test_known_layouts(name):
    assert read(SAMPLES[f"{name}.txt"]) == meeting(LAYOUTS[name][1])


@st.composite
def records(draw):
    def one(*choices):
        return draw(st.sampled_from(choices))

    if one(True, False, False, False):
        separator = one("\t", ",", "|", " | ", ";")
        text = '"{t}"' if separator == "," else "{t}"
        return separator.join(draw(st.permutations(["{n}", f"{{s}}{separator}{{e}}", text]))) + "\n"
    stamp = one("%s", "[%s]", "(%s)") % one("{s}", "{s} - {e}", "{s} --> {e}", "{s}-{e}")
    name = one("{n}:", "[{n}]", "**{n}:**", "**{n}**:", "({n})", "<{n}>", "{n} -")
    head = one(
        f"{stamp} {name} ",
        f"{stamp} - {name} ",
        f"{stamp}\n{name} ",
        f"{stamp}\n{{n}}\n",
        f"{stamp} {{n}}\n",
        f"{name} {stamp} ",
        f"{name} {stamp}\n",
        f"{{n}} {stamp}: ",
        f"{{n}}  {stamp}\n",
        f"{{n}}\n{stamp}\n",
        f"{name} ",
        f"{name}\n",
    )
    return head + "{t}" + one("\n", "\n\n")


STAMPS = [clock, lambda time: f"00:{clock(time)}", lambda time: f"0:{clock(time)}.000"]
PAIRS = [
    ("Ann Lee", "Bo"),
    ("Speaker 1", "Speaker 2"),
    ("SPEAKER_00", "spk1"),
    ("佐藤", "鈴木"),
    ("ann", "Dr. de Wit"),
]


@settings(max_examples=500, derandomize=True)
@given(record=records(), stamp=st.sampled_from(STAMPS), pair=st.sampled_from(PAIRS))
def test_generated_layouts_are_read_back_and_none_is_refused(record, stamp, pair):
    names = (pair * 3)[:5]
    assert read(written(record, stamp, names)) == meeting(record, names)


def srt(*cues):
    return "".join(
        f"{at + 1}\n00:00:0{at},000 --> 00:00:0{at + 1},000\n{cue}\n\n" for at, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["so", "Note: we wait", "fine"], [("", "so"), ("", "Note: we wait"), ("", "fine")]),
        (
            ["[Ann] a b", "c", "[Music]", "[Bo] d"],
            [("Ann", "a b"), ("Ann", "c"), ("Ann", "[Music]"), ("Bo", "d")],
        ),
        (
            ["Bo (he/him) | Acme Paint Co: a", "+1 555 0100: b"],
            [("Bo (he/him) | Acme Paint Co", "a"), ("+1 555 0100", "b")],
        ),
        (["<u>a</u> b", "a b", "a <u>b</u>", "<u>a</u> b", "a <u>b</u>"], [("", "a b"), ("", "a b")]),
        (["a b", "a b", "a b\nc d", "c d\ne"], [("", "a b"), ("", "c d"), ("", "e")]),
        (["no no", "no no"], [("", "no no"), ("", "no no")]),
    ],
)
def test_cues(cues, expected):
    assert [(name, text) for name, _, _, text in read(srt(*cues), "m.srt")] == expected


def test_the_first_voice_of_a_cue_has_a_measured_start():
    document = read_document(Source("m.srt", srt("Ann: a b\nBo: c d")))
    assert document.segments.measured[0].tolist() == [True, False]


def test_unpadded_fractions_are_milliseconds():
    assert read("WEBVTT\n\n0:0:2.90 --> 0:0:3.640\n<v Bo>a b</v>") == [("Bo", 2.09, 3.64, "a b")]


def test_times_of_day_need_the_start():
    text = "[Ann] 23:59:58\na b\n\n[Bo] 00:00:03\nc d\n"
    assert [row[1] for row in read(text)] == [None, None]
    assert [row[1] for row in read(text, start_time="23:59:50")] == [8, 13]


def test_a_printed_annotation_has_turns():
    text = "[ 00:00:00.500 -->  00:00:02.000] A SPEAKER_00\n[ 00:00:02.500 -->  00:00:04.000] B SPEAKER_01"
    assert read(text) == [("SPEAKER_00", 0.5, 2, ""), ("SPEAKER_01", 2.5, 4, "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("m 1 Ann 0.5 2.0 a b\nm 1 Bo 2.5\nm 1 Ann 4.5 6.0 c d\n", "times stand among the words"),
        ("we said at 0:01 this\nand then at 0:05 that\n", "times stand among the words"),
        ("5\t1\tAnn\n9\t2\tBo\n", "which columns hold the start and the end"),
        ("<html>\n<p>hello</p>\n", "not a format"),
    ],
)
def test_what_was_not_understood_is_no_prose(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_cell_with_its_own_unit_is_scaled_once():
    [start] = seconds(Source("m"), [1, 2, 3], {"start": ["1500ms", "2500", "0:03"]}, unit=1e-3)
    assert start.tolist() == [1.5, 2.5, 3]


def test_a_page_that_was_copied_with_its_words_for_screen_readers(write):
    text = "Ann Lee\n0 minutes 3 seconds0:03\nShall we paint\nBo Chan\n1 minute 7 seconds1:07\nOnly if\n"
    rows = rows_of(attrib.load(write("m.txt", text))["m"])
    assert [(row[0], row[1], row[3]) for row in rows] == [
        ("Ann Lee", 3, "Shall we paint"),
        ("Bo Chan", 67, "Only if"),
    ]
