"""Files from annotation programs, and the corners of STM and CTM."""

import pytest

from attrib.formats.parsing.source import Source
from attrib.formats.readers import chat, transcriber

SAMPLES = {
    "m.trs": """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans><Speakers><Speaker id="a" name="Zoé"/><Speaker id="b" name="Bo"/></Speakers><Episode>
<Section type="nontrans" startTime="0" endTime="1"><Turn startTime="0" endTime="1"/></Section>
<Section type="report" startTime="1" endTime="6">
<Turn speaker="a" startTime="1" endTime="4"><Sync time="1"/>red <Comment desc="loud"/> boats
<Sync time="2"/><Event desc="cough"/><Sync time="3"/>sail</Turn>
<Turn speaker="b a" startTime="4" endTime="6"><Sync time="4"/><Who nb="1"/>far<Who nb="2"/>north
<Sync time="5"/><Who nb="1"/>yes<Who nb="2"/></Turn>
</Section></Episode></Trans>
""",
    "m.cha": """@UTF8
@Begin
@Participants:\tANN Adult,
\tBOB Adult
*ANN:\tred boats \x151000_2000\x15
\tsail . \x153000_4000\x15
%com:\tshe points
\tat the sea
*BOB:\t0 [=! nods] . \x154000_4500\x15
*BOB:\tfar north ?
%snd:\t"m" 5000 6000
@End
""",
}


def said(rows):
    return list(zip(rows.speaker, *rows.times.tolist(), rows.text, strict=True))


def test_transcriber_turns_are_cut_by_sync_and_who():
    document = transcriber.read(Source("m.trs", SAMPLES["m.trs"]))
    assert said(document.segments) == [
        ("Zoé", 1, 2, "red boats"),
        ("Zoé", 3, 4, "sail"),
        ("Bo", 4, 5, "far"),
        ("Zoé", 4, 5, "north"),
        ("Bo", 5, 6, "yes"),
    ]
    assert said(document.marks) == [("", 0, 1, "unscored")]


def test_transcriber_words_of_nobody_are_refused():
    source = Source("m.trs", SAMPLES["m.trs"].replace('<Who nb="1"/>far', "far"))
    transcriber.read(source)
    assert source.problems[0].startswith("m.trs:8: words of none")


def test_chat_bullets_and_continuation_lines():
    rows = said(chat.read(Source("m.cha", SAMPLES["m.cha"])).segments)
    assert rows == [("ANN", 1, 2, "red boats"), ("ANN", 3, 4, "sail"), ("BOB", 5, 6, "far north")]


@pytest.mark.parametrize(
    ("coded", "plain"),
    [
        ("<I want> [//] &-um I need (.) it +...", "I want um I need it"),
        ("+< he goed [: went] [* m] 0to (1.5) ho:me &=laughs ! [+ gram]", "he goed home"),
        ("(be)cause ⌈ice+cream⌉ is gut@s:deu ↗", "because ice cream is gut"),
        ("<&=coughs a ↫b-b↫boy> [>] xxx .", "a boy [unintelligible]"),
    ],
)
def test_chat_codes_leave_what_was_said(coded, plain):
    assert list(chat.read(Source("m.cha", f"@Begin\n*ANN:\t{coded}\n")).segments.text) == [plain]
