"""Files from annotation programs, and the corners of STM and CTM."""

import pytest

import attrib
from attrib.formats.parsing.source import Source
from attrib.formats.readers import chat, transcriber
from tests.support import rows_of, textgrid, turns_of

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


def elan(*tiers, header=""):
    """Tiers are (name, parent, items). An item is (start, end, text), or (parent's item number, text)."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{at}" TIME_VALUE="{at}000"/>' for at in range(9))
    lines = [f"<ANNOTATION_DOCUMENT><HEADER>{header}</HEADER><TIME_ORDER>{slots}</TIME_ORDER>"]
    for name, parent, items in tiers:
        lines.append(f'<TIER TIER_ID="{name}"' + (f' PARENT_REF="{parent}">' if parent else ">"))
        for number, (*at, text) in enumerate(items):
            tag = "ALIGNABLE_ANNOTATION" if at[1:] else "REF_ANNOTATION"
            link = f'TIME_SLOT_REF1="t{at[0]}" TIME_SLOT_REF2="t{at[-1]}"'
            link = link if at[1:] else f'ANNOTATION_REF="{parent}{at[0]}"'
            value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
            lines.append(
                f'<ANNOTATION><{tag} ANNOTATION_ID="{name}{number}" {link}>{value}</{tag}></ANNOTATION>'
            )
        lines.append("</TIER>")
    return "\n".join([*lines, "</ANNOTATION_DOCUMENT>"])


IDS = ("ref@Ida", None, [(0, 2, "harbour_001")])
IDA = ("Ida", [(0, 2, "red boats")])
SAMPLES["ids.eaf"] = elan(
    IDS,
    ("spoken@Ida", "ref@Ida", [(0, "red boats")]),
    ("ft@Ida", "ref@Ida", [(0, "rote Boote")]),
    ("words-a1", "spoken@Ida", [(0, "red"), (0, "boats")]),
    header='<MEDIA_DESCRIPTOR MIME_TYPE="video/mp4" TIME_ORIGIN="7"/>'
    '<MEDIA_DESCRIPTOR MIME_TYPE="audio/x-wav" TIME_ORIGIN="10000"/>',
)


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("m.eaf", SAMPLES["ids.eaf"], [("Ida", 10, 12, "red boats")]),
        (
            "m.eaf",
            elan(("Ida", None, IDA[1]), ("parts", "Ida", [(0, 1, "red"), (1, 2, "boats")])),
            [("Ida", 0, 1, "red"), ("Ida", 1, 2, "boats")],
        ),
        (
            "m.eaf",
            elan(
                IDS,
                ("A_phrase-gls-de", "ref@Ida", [(0, "rote Boote")]),
                ("A_word-txt-en", "ref@Ida", [(0, "red"), (0, "boats")]),
                ("ref@Jon", None, [(2, 3, "harbour_002")]),
                ("tx@Jon", "ref@Jon", []),
            ),
            [("Ida", 0, 2, "red boats")],
        ),
        ("m.stm", "m 1 Ann 0 2.5 3.5 up\nm 1 Bo 3 5 no", [("Ann", 0, 2.5, "3.5 up"), ("Bo", 3, 5, "no")]),
        ("m.stm", "m A m_A_inter_segment_gap 0 1\nm A m_A 1 2 a b", [("m_A", 1, 2, "a b")]),
        ("m.ctm", "m 1 0 1 we 1 lex ann\nm 1 1 1 cough 1 non-lex null", [("ann", 0, 1, "we")]),
    ],
)
def test_each_word_is_read_once(write, name, text, rows):
    transcript = attrib.load(write(name, text))["m"]
    assert (rows_of(transcript), transcript.speakers) == (rows, tuple(dict.fromkeys(row[0] for row in rows)))


@pytest.mark.parametrize(
    ("name", "labels", "speaks"),
    [
        ("Mau", ["not before noon"], True),
        ("Bo (phone)", ["not before noon"], True),
        ("Bo", ["mhm"] * 6, True),
        ("Bo", ["[inaudible]"] * 6, True),
        ("silences", ["sounding", "silent"], False),
        ("Ida (2)", ["not before noon"], True),
        ("phones", ["r", "EH1", "d"], False),
        ("blik Ida", ["left", "right"] * 3, False),
        ("Bo", ["silent", "#", "_", "(0.7)", "(.) (-)"], False),
    ],
)
def test_who_is_a_speaker(write, name, labels, speaks):
    tier = (name, [(at, at + 1, label) for at, label in enumerate(labels)])
    assert set(attrib.load(write("m.TextGrid", textgrid([IDA, tier])))["m"].speakers) - {"Ida"} == (
        {name} if speaks else set()
    )


def test_praats_silences_are_turns_without_words(write):
    grid = textgrid([("Ida", [(0, 1, "silent"), (1, 2, "sounding")])])
    transcript = attrib.load(write("m.TextGrid", grid))["m"]
    assert (turns_of(transcript), transcript.text) == ([("Ida", 1, 2)], None)


@pytest.mark.parametrize(
    ("name", "text", "tier"),
    [
        (
            "m.eaf",
            elan(IDS, ("en", "ref@Ida", [(0, "red boats")]), ("de", "ref@Ida", [(0, "rote Boote")])),
            "en",
        ),
        ("m.TextGrid", textgrid([IDA, ("Ida text", [(0, 2, "rote Boote")])]), "Ida"),
        ("m.TextGrid", textgrid([IDA, ("Bo", [(at, at + 0.5, "tak") for at in range(4)])]), "Ida"),
    ],
)
def test_an_open_choice_of_tiers_is_the_users(write, name, text, tier):
    with pytest.raises(attrib.InputError, match="--tiers"):
        attrib.load(path := write(name, text))
    assert attrib.load(path, tiers=tier)["m"].text.rows() == ["red boats"]


def test_chat_utterances_without_a_bullet_are_words_and_not_turns():
    text = SAMPLES["m.cha"].replace("@End", "*ANN:\tgood &*BOB:mhm .")
    document = chat.read(Source("m.cha", text))
    assert [row[:3] for row in said(document.turns)] == [("ANN", 1, 2), ("ANN", 3, 4), ("BOB", 5, 6)]
    assert [(row[0], row[3]) for row in said(document.words)[3:]] == [("ANN", "good"), ("BOB", "mhm")]
