from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib.matching.orc import search
from tests.support import optional, records, score, total, word_rows

TEXT = st.lists(st.sampled_from("abc"), min_size=2, max_size=4).map(" ".join)


def segments(speakers):
    rows = st.tuples(st.sampled_from(speakers), st.integers(0, 8), st.integers(2, 5), TEXT)
    return st.lists(rows.map(lambda row: (row[0], row[1], row[1] + row[2], row[3])), min_size=1, max_size=5)


def timed_words(rows, *, points):
    for _, start, end, text in sorted(rows, key=lambda row: row[1]):
        words = text.split()
        # In 24ths of a second, so that all is exact.
        step = 24 * (end - start) // len(words)
        for at, word in enumerate(words):
            edges = 24 * start + at * step, 24 * start + (at + 1) * step
            yield word, *((sum(edges) / 2,) * 2 if points else edges)


def distance(said, heard, collar):
    heard = list(timed_words(heard, points=True))
    row = list(range(len(heard) + 1))
    for word, start, end in timed_words(said, points=False):
        above, row = row, [row[0] + 1]
        for at, (other, middle, _) in enumerate(heard):
            near = start < middle + 24 * collar and middle - 24 * collar < end
            row.append(min(row[-1] + 1, above[at + 1] + 1, above[at] + (word != other if near else 2)))
    return row[-1]


def brute_force(said, heard, collar, flipped):
    dealt, kept = (heard, said) if flipped else (said, heard)
    streams = sorted({row[0] for row in kept})

    def errors(choice, stream):
        sides = (
            [row for row, to in zip(dealt, choice, strict=True) if to == stream],
            [row for row in kept if row[0] == stream],
        )
        return distance(*sides[:: -1 if flipped else 1], collar)

    return min(
        sum(errors(choice, stream) for stream in streams) for choice in product(streams, repeat=len(dealt))
    )


@settings(max_examples=80)
@given(segments("AB"), segments("xyz"))
def test_all_four_equal_brute_force(said, heard):
    # A collar off the grid of thirds keeps rounding to microseconds out of it.
    scores = total(
        said,
        heard,
        only="orcwer,tcorcwer,dicpwer,ditcpwer,cpwer,tcpwer",
        normalize="none",
        word_collar=1.01,
        excerpt=False,
    )
    for name, collar, flipped in (
        ("orcwer", 99, False),
        ("tcorcwer", 1.01, False),
        ("dicpwer", 99, True),
        ("ditcpwer", 1.01, True),
    ):
        found, plain = getattr(scores, name), scores.cpwer if collar == 99 else scores.tcpwer
        assert (found.errors, found.exact) == (brute_force(said, heard, collar, flipped), True), name
        assert found.only_speakers == plain.errors - found.errors >= 0


SAID = [("A", 0, 2, "a b"), ("B", 1, 3, "c d"), ("A", 4, 6, "e f")]


def test_the_assignment_is_kept():
    found = total(SAID, [("x", 0, 2, "a b"), ("y", 1, 3, "c d"), ("y", 4, 6, "e f")], with_="orcwer").orcwer
    assert (found.errors, found.only_speakers, found.assignment) == (0, 4, ["x", "y", "y"])


def test_single_words_are_joined_into_turns():
    said = word_rows("A", "we ship on friday") + word_rows("A", "or monday", 5)
    heard = [("x", 0, 1, "we ship"), ("y", 1, 2, "on friday"), ("y", 5, 6, "or monday")]
    assert total(said, heard, only="tcorcwer").tcorcwer.fraction == (4, 6)


def test_many_speakers_and_none():
    said = [(f"P{at}", at, at + 2, f"w{at} v{at}") for at in range(300)]
    assert total(said, said, only="tcorcwer").tcorcwer.errors == 0
    assert total(SAID, [], only="orcwer").orcwer.fraction == (6, 6)


@pytest.mark.parametrize("name", ["orcwer", "tcorcwer"])
def test_too_large_a_search_says_that_it_is_unproven(monkeypatch, name):
    monkeypatch.setattr(search, "_MOST_CELLS", 1)
    result = score(SAID, [("x", 0, 3, "c d a b"), ("x", 4, 6, "e f")], only=name)
    found = getattr(result.total, name)
    assert (found.errors, found.exact, found.least_errors) == (4, False, 0)
    assert "not proven" in str(result) and "0.00%" in str(result)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "name", "errors"),
    [
        ("notsofar/ref", "notsofar/hyp", "tcorcwer", 24_768),
        ("libricss/ref.stm", "libricss/hyp.stm", "tcorcwer", 7_433),
        ("libricss/ref.stm", "libricss/hyp.stm", "ditcpwer", 7_182),
    ],
)
def test_real_meetings_are_proven(data, reference, hypothesis, name, errors):
    found = getattr(
        attrib.score(data / reference, data / hypothesis, only=name, normalize="none").total, name
    )
    assert (found.errors, found.exact, found.assignment) == (errors, True, None)


@settings(max_examples=25)
@given(segments("AB"), segments("xy"))
def test_meeteval_agrees(said, heard):
    wer = optional("meeteval").wer.wer
    sides = [
        [
            {"session_id": "m", "speaker": who, "start_time": start, "end_time": end, "words": text}
            for who, start, end, text in side
        ]
        for side in (said, heard)
    ]
    ours = attrib.score(
        records(said), records(heard), only="orcwer,dicpwer", normalize="none", excerpt=False
    ).total
    assert ours.orcwer.errors == wer.orc.orc_word_error_rate(*sides).errors
    assert ours.dicpwer.errors <= wer.di_cp.greedy_di_cp_word_error_rate(*sides).errors
