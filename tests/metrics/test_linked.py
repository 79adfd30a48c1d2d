"""One mapping for a corpus, against the peers on the recordings laid end to end."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib.errors import InputError
from attrib.report import linked as report
from tests.support import distinct_words, optional, parts, records, rttm, segment_lists, turn_lists


def score(meetings, **options):
    sides = [{f"m{at}": records(each[side]) for at, each in enumerate(meetings)} for side in (0, 1)]
    return attrib.score(*map(attrib.load, sides), with_="linked", **options)


def end_to_end(meetings, side):
    return [
        (who, start + 100 * at, end + 100 * at, *text)
        for at, each in enumerate(meetings)
        for who, start, end, *text in each[side]
    ]


def corpora(rows):
    return st.lists(st.tuples(rows(["Ann", "Bo", "Cy"], 1), rows(["x", "y", "z"], 1)), min_size=2, max_size=3)


def talk(first, second, number=0):
    return [
        (first, 0, 10, distinct_words(6, 20 * number)),
        (second, 10, 14, distinct_words(2, 20 * number + 9)),
    ]


SWAPPED = [(talk("Ann", "Bo", at), talk(*labels, at)) for at, labels in enumerate(("xy", "xy", "yx"))]


@settings(max_examples=40, deadline=None)
@given(corpora(turn_lists))
@pytest.mark.filterwarnings("ignore")
def test_der_equals_pyannote(meetings):
    core, peer = optional("pyannote.core"), optional("pyannote.metrics.diarization")
    sides = core.Annotation(), core.Annotation()
    for side, annotation in enumerate(sides):
        for track, (who, start, end) in enumerate(end_to_end(meetings, side)):
            annotation[core.Segment(start, end), track] = who
    theirs = peer.DiarizationErrorRate()(*(each.support() for each in sides), detailed=True)
    expected = [theirs[key] for key in ("total", "missed detection", "false alarm", "confusion")]
    total = score(meetings).total
    assert parts(total.linked.der) == pytest.approx(expected, abs=1e-6)
    assert total.linked.der.errors >= total.der.errors - 1e-6
    assert sum(each.der.errors for each in total.linked.people) == pytest.approx(total.linked.der.errors)


@settings(max_examples=40, deadline=None)
@given(corpora(segment_lists))
def test_cpwer_equals_meeteval(meetings):
    peer = optional("meeteval.wer")
    meetings = [[[(*row[:3], row[3] or "a") for row in side] for side in each] for each in meetings]
    # Starts are made distinct, so that the order of the words is beyond doubt.
    meetings = [
        [[(row[0], 2 * at, 2 * at + 1, row[3]) for at, row in enumerate(side)] for side in each]
        for each in meetings
    ]
    streams = {}, {}
    for side, stream in enumerate(streams):
        for who, _, _, text in end_to_end(meetings, side):
            stream[who] = f"{stream.get(who, '')} {text}"
    theirs, mine = peer.cp_word_error_rate(*streams), score(meetings, normalize="none").total.linked.cpwer
    assert (mine.errors, mine.length) == (theirs.errors, theirs.length)


def test_words_align_across_a_seam():
    meetings = [([("Ann", 0, 1, "a b")], [("x", 0, 1, "a")]), ([("Ann", 0, 1, "c")], [("x", 0, 1, "d c")])]
    total = score(meetings).total
    assert (total.cpwer.errors, total.linked.cpwer.errors) == (2, 1)


@settings(max_examples=40, deadline=None)
@given(corpora(segment_lists))
def test_perfect_scores_zero(meetings):
    linked = score([(said, said) for said, _ in meetings], no_audit=True).total.linked
    assert linked.der.errors == 0
    assert not (linked.cpwer and linked.cpwer.errors)
    assert linked.changing_labels == []


@pytest.mark.parametrize(("labels", "seconds"), [("xy", 0), ("yx", 14), ("xz", 4), ("zy", 10), ("xx", 4)])
def test_relabelling_one_meeting_never_scores_better(labels, seconds):
    linked = score([*SWAPPED[:2], (talk("Ann", "Bo", 2), talk(*labels, 2))]).total.linked
    assert parts(linked.der) == (42, 0, 0, seconds)
    assert bool(linked.cpwer.errors) == bool(seconds)


def test_labels_that_swap_are_named():
    result = score(SWAPPED, require=["linked.der<=30%", "linked.cpwer<=99%"])
    linked, x = result.total.linked, result.total.linked.labels[0]
    assert result.total.der.errors == 0
    assert [each.passed for each in result.requirements] == [False, True]
    assert (x.name, x.runner_up, x.seconds, x.purity) == ("Ann", "Bo", 24, pytest.approx(20 / 24, abs=1e-6))
    assert x.held_by == {"Ann": ["m0", "m1"], "Bo": ["m2"]}
    headline, changes = report.sentences(linked)
    assert "33.3% of speaker time" in headline
    assert changes.startswith("2 labels change person")
    assert [row[:3] for row in report.people(linked).rows[1:]] == [["Ann", "x", "3"], ["Bo", "y", "3"]]


ALIASED = [(talk("Ann Lee", "Bo"), talk("x", "y")), (talk("annie", "Bo", 1), talk("x", "y", 1))]


@pytest.mark.parametrize(
    "content",
    [
        b"Ann Lee, Annie, AL\nBo\n",
        b"\xef\xbb\xbfName,Alias 1,Alias 2\r\nAnn Lee,Annie,AL\r\nBo,,\r\n",
        b"# who is who\nAnn Lee: Annie, AL\n\nBo:",
        b'sep=;\n"Ann Lee";"Annie";AL\nBo',
        b"Ann Lee = Annie\nAnn Lee -> AL\nBo",
        "Ann Lee\tAnnie\tAL\nBo\n".encode("utf-16"),
    ],
)
def test_aliases_as_people_save_them(tmp_path, content):
    (path := tmp_path / "people.txt").write_bytes(content)
    result = score(ALIASED, people=path)
    assert result.signature == score(ALIASED, people={"Ann Lee": ["Annie", "AL"], "Bo": []}).signature
    assert result.signature != score(ALIASED).signature
    assert (result.total.linked.der.errors, score(ALIASED).total.linked.der.errors) == (0, 10)
    assert result.total.linked.unused_aliases == ["AL"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("Ann, Al\nAlan, al\n", r"people.txt:2: .*line 1"), ("Ann Annie\n", r"people.txt:1: .*commas")],
)
def test_a_doubtful_list_is_refused(tmp_path, content, message):
    (path := tmp_path / "people.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        score(ALIASED, people=path)


def test_two_aliases_at_once_are_one_speaker():
    meetings = [([("Ann", 0, 6), ("Annie", 4, 10)], [("x", 0, 10)])]
    assert parts(score(meetings, people=[["Ann", "Annie"]]).total.linked.der) == (10, 0, 0, 0)


def test_people_in_a_benchmark_file(tmp_path):
    (tmp_path / "ref.rttm").write_text(rttm([("Ann", 0, 5)], "a") + rttm([("Annie", 0, 5)], "b"))
    (tmp_path / "hyp.rttm").write_text(rttm([("x", 0, 5)], "a") + rttm([("x", 0, 5)], "b"))
    (tmp_path / "people.txt").write_text("Ann, Annie")
    (tmp_path / "set.toml").write_text("reference = 'ref.rttm'\n[settings]\npeople = 'people.txt'\n")
    assert parts(attrib.run(tmp_path / "set.toml", tmp_path / "hyp.rttm").total.linked.der) == (10, 0, 0, 0)
