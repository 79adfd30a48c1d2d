"""cpWER and tcpWER against a plain table in exact arithmetic, and against meeteval."""

import itertools
import logging
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import attrib
from attrib import limits
from attrib.matching.words import timed_alignment
from attrib.matching.words.bounds import Bags, in_common
from tests.regrouping import regrouped
from tests.support import distinct_words, edits, optional, records, segment_lists, total, word_rows


def streams(rows):
    by_speaker = {}
    for who, start, end, text in sorted(rows, key=lambda row: row[1]):
        start, end, done = Fraction(str(start)), Fraction(str(end)), 0
        size = len(text.replace(" ", ""))
        for word in text.split():
            span = [start + (end - start) * Fraction(at, size) for at in (done, done + len(word))]
            by_speaker.setdefault(who, []).append((word, *span))
            done += len(word)
    return list(by_speaker.values())


def table_edits(said, heard, collar):
    """Walks back preferring an insertion, then a deletion, as meeteval does."""
    cost = [[i + j for j in range(len(heard) + 1)] for i in range(len(said) + 1)]
    for (i, (word, start, end)), (j, (other, *span)) in itertools.product(enumerate(said), enumerate(heard)):
        allowed = collar is None or start - collar < sum(span) / 2 < end + collar
        cost[i + 1][j + 1] = min(
            cost[i][j + 1] + 1, cost[i + 1][j] + 1, cost[i][j] + (word != other if allowed else 2)
        )
    i, j, counts = len(said), len(heard), [0, 0, 0]
    while i or j:
        if j and cost[i][j] == cost[i][j - 1] + 1:
            counts[2], j = counts[2] + 1, j - 1
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            counts[1], i = counts[1] + 1, i - 1
        else:
            i, j = i - 1, j - 1
            counts[0] += said[i][0] != heard[j][0]
    return counts


def best_splits(reference, hypothesis, collar):
    said, heard = ([*side, [], [], []][:3] for side in (streams(reference), streams(hypothesis)))
    pairs = [[table_edits(a, b, collar) for b in heard] for a in said]
    splits = [
        tuple(map(sum, zip(*(pairs[at][other] for at, other in enumerate(order)), strict=True)))
        for order in itertools.permutations(range(3))
    ]
    return [split for split in splits if sum(split) == min(map(sum, splits))]


@given(segment_lists("ABC", 1), segment_lists("xyz"), st.sampled_from([0, 1, 5]))
def test_equal_to_brute_force(reference, hypothesis, collar):
    scores = total(reference, hypothesis, only="cpwer,tcpwer", word_collar=collar, normalize="none")
    assert edits(scores.tcpwer) in best_splits(reference, hypothesis, collar)
    assert scores.cpwer.errors == sum(best_splits(reference, hypothesis, None)[0])
    assert scores.cpwer.errors <= scores.tcpwer.errors


def test_long_streams_equal_meeteval():
    meeteval = optional("meeteval")
    logging.disable(logging.WARNING)
    generator = random.Random(0)

    def side(speakers):
        starts = (round(generator.uniform(0, 120), 2) for _ in range(60))
        return [
            (
                generator.choice(speakers),
                start,
                round(start + generator.uniform(0, 12), 2),
                " ".join(generator.choices("abcdefg", k=generator.randint(0, 25))),
            )
            for start in starts
        ]

    def seglst(rows):
        keys = ("speaker", "start_time", "end_time", "words")
        exact = ((who, Decimal(str(start)), Decimal(str(end)), text) for who, start, end, text in rows)
        return meeteval.io.SegLST([dict(zip(keys, row, strict=True), session_id="m") for row in exact])

    for speakers in ("x", "xyz", "uvwxyz") * 5:
        reference, hypothesis = side("ABC"[: len(speakers)]), side(speakers)
        [timed] = meeteval.wer.tcpwer(seglst(reference), seglst(hypothesis), collar=5).values()
        [plain] = meeteval.wer.cpwer(seglst(reference), seglst(hypothesis)).values()
        scores = total(reference, hypothesis, only="cpwer,tcpwer", normalize="none")
        assert (scores.tcpwer.errors, scores.cpwer.errors) == (timed.errors, plain.errors)
        if len(speakers) == 1:
            assert edits(scores.tcpwer) == edits(timed)
    logging.disable(logging.NOTSET)


def test_no_limit_on_speakers():
    reference = [(f"P{at}", at, at + 1, distinct_words(3, 3 * at)) for at in range(120)]
    hypothesis = [(f"s{119 - at}", *row[1:]) for at, row in enumerate(reference)][:-1]
    scores = total(reference, hypothesis)
    assert edits(scores.cpwer) == edits(scores.tcpwer) == (0, 3, 0)


def test_wer_cer_and_wder_of_a_worked_case():
    scores = total([("1", 0, 2, "a b"), ("2", 2, 4, "c d")], [("2", 0, 1, "a"), ("1", 1, 5, "z c d e")])
    assert edits(scores.wer) == (1, 0, 1)
    assert (scores.cer.errors, scores.cer.length) == (3, 7)
    assert scores.wder.rate == 1 / 4


INTERRUPTED = sorted(
    [*word_rows("Ann", "we will ship friday", step=1), ("Bo", 1.2, 1.8, "okay")], key=lambda row: row[1]
)


@pytest.mark.parametrize("left_out", [(), ("speaker",), ("start", "end")])
@pytest.mark.parametrize("sides", list(itertools.permutations([INTERRUPTED, regrouped(INTERRUPTED)])))
def test_wer_does_not_depend_on_how_overlap_is_cut(sides, left_out):
    heard = [{key: row[key] for key in row if key not in left_out} for row in records(sides[1])]
    scores = attrib.score(records(sides[0]), heard, only="wer,cer").total
    assert (scores.wer.errors, scores.cer.errors) == (0, 0)


def test_errors_in_overlap_still_count():
    turns = regrouped(INTERRUPTED)
    assert edits(total(turns, [row for row in INTERRUPTED if row[0] == "Ann"]).wer) == (0, 1, 0)
    assert edits(total(INTERRUPTED, [turns[0], ("Bo", 1.2, 1.8, "no")]).wer) == (1, 0, 0)
    assert total(INTERRUPTED, [("Ann", 0, 3.8, "will we ship friday"), turns[1]]).wer.errors == 2


@given(segment_lists("ABC", 1), segment_lists("xyz"))
def test_without_overlap_wer_is_the_plain_edit_distance(reference, hypothesis):
    sides = [
        [(row[0], at, at + 1, row[3]) for at, row in enumerate(rows)] for rows in (reference, hypothesis)
    ]
    said, heard = ([(word, 0, 0) for row in rows for word in row[3].split()] for rows in sides)
    assert total(*sides, only="wer").wer.errors == sum(table_edits(said, heard, None))


def test_whoever_spoke_is_no_worse_than_by_speaker(data):
    sides = data / "ami-asr/ref", data / "ami-asr/hyp"
    full, alone = attrib.score(*sides), attrib.score(*sides, only="wer")
    assert all(each.wer.errors <= each.cpwer.errors for each in full.recordings.values())
    assert alone.total.wer == full.total.wer


@pytest.mark.parametrize(("normalize", "errors"), [("basic", 0), ("none", 2)])
def test_rows_that_start_together_keep_file_order_only_as_in_meeteval(normalize, errors):
    said = [("A", 0, 3, "b"), ("A", 0, 1, "a")]
    assert total(said, [("x", 0, 3, "a b")], normalize=normalize).cpwer.errors == errors


def test_words_with_the_same_times_keep_the_order_of_their_file():
    for text in ("twenty five", "five twenty"):
        assert total([("A", 0, 1, text)], [("x", 0, 1, word) for word in text.split()]).cpwer.errors == 0


@pytest.mark.parametrize("labels", ["xy", "yx"])
def test_people_who_say_the_same_are_mapped_in_order_of_speaking(labels):
    said = [("A", 0, 12, "we will ship"), ("B", 10, 22, "we will ship")]
    heard = [(label, *row[1:]) for label, row in zip(labels, said, strict=True)]
    untimed = [{"speaker": row[0], "text": row[3]} for row in heard]
    assert [each.word_label for each in attrib.score(records(said), untimed).total.speakers] == list(labels)


def monologue(generator, size, vocabulary, step):
    """One word to a row, with pauses of every length around the collar."""
    starts = itertools.accumulate(generator.choices(step, k=size))
    return [("A", start, start + 0.25, generator.choice(vocabulary)) for start in starts]


@pytest.mark.parametrize("step", [(0.25,), (0.25, 0.25, 0.5, 3), (0, 0, 0, 0.25), (0.25, 0.5, 12)])
@pytest.mark.parametrize("collar", [1, 5, 1000])
def test_ties_are_settled_as_in_the_table_whether_or_not_the_collar_binds(step, collar):
    generator = random.Random(collar)
    for size, vocabulary in (12, "ab"), (40, "abc"), (40, "abcdefghijklmnop"), (90, "abcde"):
        sides = [monologue(generator, size - fewer, vocabulary, step) for fewer in (0, 3)]
        scores = total(*sides, only="tcpwer", word_collar=collar, normalize="none")
        assert list(edits(scores.tcpwer)) == table_edits(*(streams(side)[0] for side in sides), collar)


def test_a_piece_too_large_for_the_rule_for_ties_has_as_many_errors(monkeypatch):
    generator = random.Random(0)
    monkeypatch.setattr(timed_alignment, "_LARGEST_TABLE", 100)
    monkeypatch.setattr(timed_alignment, "_WIDEST_BAND", 5)
    for collar in (1, 5, 1000):
        sides = [monologue(generator, size, "abcd", (0.25, 0.5, 3)) for size in (60, 50)]
        scores = total(*sides, only="tcpwer", word_collar=collar, normalize="none")
        assert scores.tcpwer.errors == sum(table_edits(*(streams(side)[0] for side in sides), collar))


@pytest.mark.parametrize("size", [990, 2500])
def test_ties_in_long_pieces_are_settled_as_meeteval_does(size):
    meeteval = optional("meeteval")
    generator = random.Random(size)
    for _ in range(5):
        texts = [" ".join(generator.choices("abcdef", k=size)) for _ in range(2)]
        sides = [[{"speaker": "A", "start_time": 0, "end_time": 1, "words": text}] for text in texts]
        expected = meeteval.wer.wer.time_constrained.tcp_word_error_rate(*sides, collar=5)
        assert edits(total(*([("A", 0, 1, text)] for text in texts), only="tcpwer").tcpwer) == edits(expected)


BAGS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), max_size=20)


@given(BAGS, BAGS, st.sampled_from([5, 10**6]))
def test_words_in_common_are_those_of_counters(said, heard, things):
    bags = (Bags(*np.array(side, np.int64).reshape(-1, 2).T) for side in (said, heard))
    mine, theirs = (
        [Counter(thing for thing, who in side if who == speaker) for speaker in range(3)]
        for side in (said, heard)
    )
    assert in_common(*bags, (3, 3), things).tolist() == [[(a & b).total() for b in theirs] for a in mine]


def test_only_texts_that_are_both_long_and_unlike_pass_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "EDIT_WORK", 5000)
    said = [("A", 0, 100, distinct_words(100))]
    alike = [("x", 0, 100, distinct_words(100, 3))]
    assert total(said, alike, only="cpwer").cpwer.errors == 6
    assert total(said, [("x", 0, 100, distinct_words(3))], only="cpwer").cpwer.errors == 97
    unlike = total(said, [("x", 0, 100, distinct_words(100, 100))])
    assert (unlike.cpwer, unlike.der.rate) == (None, 0)
    assert "100 words or characters has more than 50 errors" in unlike.unavailable["cpwer"]
