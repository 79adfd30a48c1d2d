import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from attrib.text.basic import basic
from attrib.text.labels import is_name
from tests.support import optional, score, total, word_rows


def words(text, **options):
    return " ".join(score([("A", 0, 9, text)], [], **options).to_pandas()["words"]["reference"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, World!", "hello world"),
        ("'It’s' Ann's", "it's ann's"),
        ("-5 or 3.5, not 1,200.", "-5 or 3.5 not 1200"),
        ("so [background noise] <UNSURE>yes</UNSURE> (laughs) (twice daily)", "so yes twice daily"),
        ("well-known mm-hmm", "well known mm-hmm"),
        ("ＡＢ Straße", "ab strasse"),
        ("BP < 120 and pulse > 60", "bp 120 and pulse 60"),
        ("我们ok吧", "我 们 ok 吧"),
    ],
)
def test_basic(text, expected):
    assert words(text) == expected


@given(st.text(st.sampled_from("aB1.,-+'’é́ß明[]$ "), max_size=12))
def test_basic_changes_nothing_a_second_time(text):
    once = [word for token in text.split() for word in basic(token)]
    assert [word for token in once for word in basic(token)] == once


def test_none_keeps_case_and_punctuation():
    assert words("Hello, World!", normalize="none") == "Hello, World!"


@pytest.mark.parametrize(
    ("options", "said", "heard", "mark"),
    [
        ({"numbers": "en"}, "two hundred and five pounds", "205 pounds", "numbers:en"),
        ({"numbers": "fr"}, "quatre-vingt-deux euros", "82 euros", "numbers:fr"),
        ({"drop_fillers": True}, "um so uh yes", "so yes", "fillers:dropped"),
        ({"equivalents": [("all right", "alright")]}, "all right then", "Alright, then", "equivalents:"),
        (
            {"normalize": "whisper"},
            "I won't pay twenty two dollars",
            "i will not pay $22",
            "normalize:whisper",
        ),
    ],
)
def test_a_rule_spans_word_rows_and_is_signed(options, said, heard, mark):
    if "normalize" in options:
        optional("whisper_normalizer")
    sides = word_rows("A", said), [("x", 0, 3, heard)]
    result = score(*sides, **{"normalize": "basic"} | options)
    assert (result.total.tcpwer.errors, mark in result.signature) == (0, True)
    assert total(*sides, normalize="basic").tcpwer.errors > 0


def test_a_number_does_not_run_on_into_another_speaker():
    said = word_rows("A", "forty") + word_rows("B", "two", start=0.5)
    assert total(said, said, numbers="en").tcpwer.length == 2


def test_equivalents_from_a_file(write):
    assert (
        words("OK colour", equivalents=write("same.txt", "# ours\r\nokay, ok\r\ncolor\tcolour\r\n"))
        == "okay color"
    )
    with pytest.raises(attrib.InputError, match=r"same\.txt:1: cannot tell"):
        words("a", equivalents=write("same.txt", "all right alright\n"))


def test_made_up_labels_are_not_names():
    assert not any(map(is_name, ["SPEAKER_00", "1", "spk 2", "A", "Speaker B", "S1", "ch_0", "unknown"]))
    assert all(map(is_name, ["Ann", "Bo", "FEE005", "Dr Lee", "王芳"]))


def test_numbers_do_not_join_across_a_full_stop():
    assert words("twenty. Five or twenty five", numbers="en") == "20 5 or 25"
