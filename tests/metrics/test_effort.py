"""The separate fixes, on cases small enough to count by eye."""

import pytest
from hypothesis import given, settings

import attrib
from attrib.metrics.effort import Effort, effort
from tests.support import distinct_words, records, segment_lists, turn_lists, word_rows


def of(reference, hypothesis, **options):
    result = attrib.score(reference, hypothesis, **options)
    [recording] = result.recordings
    return effort(result.joins(recording))


def fixes(reference, hypothesis, **options):
    found = of(records(reference), records(hypothesis), **options)
    return found.text, found.speaker


SAID = [("Ann", 0, 4, "a b c d e f g h"), ("Bo", 4, 8, "i j k l m n o p"), ("Ann", 20, 22, "q r s t")]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("a b c d e f g h", 0),
        ("a z z z e f g h", 1),
        ("a z c z e f g h", 2),
        ("a e f g h", 1),
        ("a z z z z z c d e f g h", 1),
        ("a b z z c d e f g h z", 2),
        ("", 1),
    ],
)
def test_a_run_of_wrong_words_is_one_fix(first, expected):
    assert fixes(SAID, [("Ann", 0, 4, first), *SAID[1:]]) == (expected, 0)


@pytest.mark.parametrize(("last", "text"), [("q r s t", 0), ("q z s t", 1), ("z r s t", 1), ("q r z s t", 1)])
def test_a_relabelled_turn_is_one_fix_whatever_else_is_wrong_in_it(last, text):
    assert fixes(SAID, [*SAID[:2], ("Bo", 20, 22, last)]) == (text, 1)


def test_saying_nothing_costs_each_turn_and_each_sentence_of_a_monologue():
    assert fixes(SAID, [("x", 0, 1, "a")]) == (3, 0)
    monologue = word_rows("Ann", distinct_words(101))
    assert fixes(monologue, monologue[:1]) == (5, 0)


def test_the_same_words_cut_up_otherwise_need_no_fix():
    words = [row for who, start, _, text in SAID for row in word_rows(who, text, start)]
    assert fixes(SAID, words) == fixes(words, SAID) == (0, 0)


@settings(max_examples=40)
@given(turn_lists("AB", 1) | segment_lists("AB", 1))
def test_a_file_against_itself_needs_no_fix(rows):
    assert fixes(rows, rows) == (0, 0)


@settings(max_examples=60)
@given(segment_lists("AB", 1), segment_lists("xyz", 1))
def test_there_are_fixes_just_when_there_are_errors(reference, hypothesis):
    result = attrib.score(records(reference), records(hypothesis))
    joins = result.joins(next(iter(result.recordings)))
    if joins.has_words:
        errors = sum(int(each.astype(bool).sum()) for each in joins.word_join[2:])
        assert bool(errors) <= effort(joins).fixes <= errors


TURNS = [("Ann", 0, 10), ("Bo", 10, 20), ("Ann", 20, 25), ("Bo", 30, 30.2)]


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ([("Ann", 0, 4), ("Ann", 4, 10), *TURNS[1:]], 0),
        ([("Ann", 0.1, 10.1), *TURNS[1:]], 0),
        ([*TURNS[:2], ("Bo", 20, 22), ("Bo", 22, 25), TURNS[3]], 1),
        ([("Ann", 1, 9), *TURNS[1:]], 2),
        ([*TURNS, ("Ann", 26, 27), ("Ann", 27, 28)], 1),
        (TURNS[:3], 1),
        ([], 4),
    ],
)
def test_speaker_time(heard, expected):
    assert fixes(TURNS, heard, collar=0) == (0, expected)


def test_the_hours_are_the_references_or_the_uems():
    heard = records([*TURNS, ("Ann", 32, 35)])
    assert of(records(TURNS), heard).seconds == 30.2
    assert of(records(TURNS), heard, uem=[(0, 1800)]).per_hour == 2


def test_efforts_add_and_one_without_times_leaves_no_rate():
    said = [{"speaker": "Ann", "text": "a b c"}]
    untimed = of(said, [{"speaker": "x", "text": "a z c"}])
    both = Effort(3, 1, 1200.0) + Effort(0, 2, 600.0)
    assert (both.fixes, both.per_hour) == (6, 12)
    assert ((both + untimed).fixes, (both + untimed).per_hour) == (7, None)
