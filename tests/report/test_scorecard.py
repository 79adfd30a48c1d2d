import re

import pytest
from hypothesis import given

import attrib
from attrib.report.cards import coloured
from tests.support import DEMO, command, distinct_words, score, segment_lists, total, word_rows

CORPORA = [
    ("ami/ref", "ami/hyp/diaper"),
    ("ami-word-timed/ref", "ami-word-timed/hyp/watson"),
    ("earnings21/ref", "earnings21/hyp/amazon"),
    ("libricss/ref.stm", "libricss/hyp.stm"),
    ("notsofar/ref", "notsofar/hyp"),
    ("voxconverse/ref", "voxconverse/hyp/diaper"),
]


def causes_of(scores):
    [found] = scores.causes.values()
    return {name: each.errors for name, each in found.items() if each.errors}


@pytest.mark.parametrize(("reference", "hypothesis"), CORPORA)
def test_one_screen_whose_causes_sum_to_the_headline(data, reference, hypothesis):
    card = str(attrib.score(data / reference, data / hypothesis))
    assert len(card.splitlines()) <= 40
    headline, rows = re.search(r"(?s)Where the ([\d.]+) points.*?\n(.*?)\n\n", card).groups()
    assert sum(map(float, re.findall(r"\d+\.\d\d", rows))) == pytest.approx(float(headline))


def test_the_loops_come_first_with_their_part_in_overlap(data):
    result = attrib.score(data / "ami-asr/ref", data / "ami-asr/hyp", data / "ami-asr/uem")
    lines = str(result).splitlines()
    assert len(lines) <= 40
    assert re.search(r"151.7% in overlap. [\d.]+ points\s+of that: repetition loops", " ".join(lines[:10]))
    assert sum("Repetition loop (" in line for line in lines) == 1


def test_four_systems_are_ranked_on_one_screen(data):
    card = str(attrib.score(data / "ami/ref", sorted((data / "ami/hyp").iterdir()), data / "ami/uem"))
    assert len(card.splitlines()) <= 40
    assert re.search(r"1  vbx-oracle-vad .* #2\n  2  pyannote-powerset .* #1\n  3  vbx-vad-osd .*\d\n", card)


def test_each_planted_fault_has_its_cause():
    ann, bob = word_rows("Ann", "a b c d e f g h"), word_rows("Bob", "i j k l m n o p", 10)
    heard = word_rows("x", "a b z d e f g") + word_rows("y", "i j k l m n o", 10) + word_rows("x", "p", 13.5)
    loop = word_rows("x", "so on " * 6, 30)
    assert causes_of(total(ann + bob, heard + loop)) == {
        "loops": 12,
        "wrong_speaker": 2,
        "misheard": 1,
        "missed": 1,
    }


def test_a_late_clock_is_not_called_mishearing():
    text = distinct_words(40)
    assert set(causes_of(total(word_rows("Ann", text), word_rows("x", text, 8)))) == {"mistimed"}


@given(segment_lists("AB", 1), segment_lists("xyz", 1))
def test_causes_sum_to_the_errors_and_perfect_has_none(reference, hypothesis):
    scores = total(reference, hypothesis, excerpt=False)
    assert sum(causes_of(scores).values()) == scores.tcpwer.errors
    assert causes_of(total(reference, reference)) == {}


def test_a_wrong_speaker_finding_says_who_got_the_words():
    ann, bob = word_rows("Ann", distinct_words(20)), word_rows("Bob", distinct_words(20, 20), 20)
    heard = [("x" if at < 26 else "y", *row[1:]) for at, row in enumerate(ann + bob)]
    assert "Wrong speaker (Bob): 6 words, given to Ann" in str(score(ann + bob, heard))


def test_a_fall_in_terms_is_shown(write):
    said = word_rows("Ann", "we ship Zorblax and then Zorblax again")
    worse = word_rows("x", "we ship sore blacks and then sore blacks again")
    card = str(attrib.score(said, {"old": said, "new": worse}, terms=write("terms.txt", "Zorblax\n")))
    assert re.search(r"Terms exact\n  old +2 of 2\n  new +0 of 2", card)


def test_colour_adds_no_text_and_stays_off_a_pipe():
    card = command("score", DEMO / "reference", DEMO / "whisper").stdout
    assert "\x1b" not in card and "\x1b" in coloured(card)
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured(card)) == card


def test_full_and_table_replace_the_scorecard():
    sides = "score", DEMO / "reference", DEMO / "whisper"
    assert "Runner-up" in command(*sides, "--full").stdout
    assert command(*sides, "--table", "markdown").stdout.startswith("| System")
    assert command(*sides, "--table", "csv", "--full").returncode == 2


def test_effort_cannot_guard_a_release():
    with pytest.raises(attrib.InputError, match="fewer fixes"):
        attrib.score(DEMO / "reference", DEMO / "whisper", require="effort.per_hour<=900")


def test_a_quote_is_in_spoken_order():
    said = word_rows("Zoe", "first") + word_rows("Ann", "second", 2) + word_rows("Zoe", "third", 4)
    [loop] = score(said, word_rows("x", "so on " * 5), excerpt=False).findings
    assert loop.reference == "first second third"
