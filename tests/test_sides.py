"""Which files are one system, and which part of a recording a reference covers."""

import pytest

import attrib
from tests.support import distinct_words, rttm, score, word_rows


def files(write, folder, count=3, suffix="csv"):
    return [
        write(f"{folder}/m{at}.{suffix}", "start,end,speaker,text\n0,2,Ann,we ship it\n")
        for at in range(count)
    ]


def test_files_of_different_recordings_are_one_system(write):
    reference, a, b = (files(write, folder) for folder in ("ref", "a", "b"))
    for paths, names in ((a, ["a"]), (a + b, ["a", "b"]), ([a[0], *b[1:]], ["a"])):
        systems = attrib.score(reference[0].parent, paths).systems
        assert [(each.name, each.total.cpwer.fraction) for each in systems] == [
            (name, (0, 9)) for name in names
        ]


def test_turns_and_words_for_each_recording_are_one_system(write):
    turns = [write(f"a/m{at}.rttm", rttm([("Ann", 0, 1)], f"m{at}")) for at in range(3)]
    [system] = attrib.score(files(write, "ref")[0].parent, files(write, "a") + turns).systems
    assert (system.total.der.rate, system.total.cpwer.rate) == (0.5, 0)


def test_against_one_recording_each_file_is_a_system(write):
    assert len(attrib.score(files(write, "ref")[0], files(write, "a")).systems) == 3


def test_two_globs_are_refused(write):
    reference = files(write, "ref")
    with pytest.raises(attrib.InputError, match="two folders"):
        attrib.score(reference[0], reference[1:] + files(write, "hyp"))


TURNS = [("AB"[at % 2], 10 * at + at**3 % 31 / 10, 10 * at + 6 + at**2 % 29 / 10) for at in range(30)]


@pytest.mark.parametrize("part", [TURNS[:6], TURNS[12:18], TURNS[:3] + TURNS[-3:]])
def test_a_part_of_the_reference(part):
    with pytest.raises(attrib.InputError, match="--excerpt"):
        score(part, TURNS, only="der")
    sample = score(part, TURNS, excerpt=True)
    assert (sample.total.der.rate, "a sample of" in str(sample), "excerpt:yes" in sample.signature) == (
        0,
        True,
        True,
    )
    whole = score(part, TURNS, excerpt=False).total.der
    assert whole == score(part, TURNS, uem=[(0, 300)]).total.der and whole.rate > 3


@pytest.mark.parametrize(
    "move", [lambda time: time + 400, lambda time: time * 1000, lambda time: time * 2 + 50]
)
def test_a_wrong_clock_is_no_excerpt(move):
    assert (
        score(TURNS, [(who, move(start), move(end)) for who, start, end in TURNS], only="der").total.der.rate
        > 1
    )


def test_an_untimed_excerpt_is_found_by_its_phrases():
    said = [{"speaker": "Ann", "text": f"hello {distinct_words(40, 201)} bye"}]
    heard = word_rows("x", distinct_words(400))
    with pytest.raises(attrib.InputError, match="--excerpt"):
        attrib.score(said, heard)
    errors = attrib.score(said, heard, excerpt=True).total.cpwer
    assert (errors.length, errors.substitutions, errors.errors) == (42, 2, 2)
