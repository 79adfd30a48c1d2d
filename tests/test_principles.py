"""Perfect scores zero, spelling and line order change nothing, and worse never scores better."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import attrib
from attrib.decisions.figures import find
from attrib.metrics.registry import FIGURES
from tests.regrouping import regrouped
from tests.support import distinct_words, records, rows_of, score, segment_lists, total, turn_lists

# Sources that are no transcripts, or that are refused on purpose.
_LEFT_OUT = {"hub5", "hats", "live", "watson", "licences", "uem"}
_NO_TRANSCRIPT = {".md", ".tsv", ".wav"}
_WORD_LEVEL = ("ami/ref-words", "ami-asr/ref", "ami-word-timed/ref")
# Where one side has only turn times, these measure how well its word times can be guessed.
_FROM_WORD_TIMES = {"tcpwer", "overlap.tcpwer", "click"}
_BY_NAME = {"speakers", "names", "name_notes", "time_matrix", "word_matrix", "click_by_speaker"}
quick = settings(max_examples=60)


def shortfalls(scores):
    """How far each figure that was measured is from perfect."""
    rates = {name: getattr(find(scores, name), "rate", None) for name in FIGURES}
    return {
        name: round(1 - rate if FIGURES[name].higher_is_better else rate, 9)
        for name, rate in rates.items()
        if rate is not None
    }


def faults(result, excused=()):
    scores = result.total
    found = {name: rate for name, rate in shortfalls(scores).items() if name not in excused} | {
        "findings": result.findings[:3],
        "clock": scores.timing and scores.timing.clock_faults,
        "names": scores.naming and scores.naming.contradicted,
    }
    return {name: value for name, value in found.items() if value}


def shared_sides(data):
    """Whole folders where they hold one side, and otherwise their files."""
    files = [
        path
        for path in sorted(data.glob("*/**/*.*"))
        if not _LEFT_OUT & set(path.relative_to(data).parts) and path.suffix not in _NO_TRANSCRIPT
    ]
    singly = {"formats", "textgrids", "audio", "libricss"}
    sides = (path if singly & set(path.relative_to(data).parts) else path.parent for path in files)
    return [side for side in dict.fromkeys(sides) if side.suffix != ".txt" or side.parent.name == "audacity"]


def test_every_shared_file_against_itself(data):
    found = {}
    for path in shared_sides(data):
        side = attrib.load(path)
        found[str(path.relative_to(data))] = faults(attrib.score(side, side))
    assert len(found) > 50
    assert {path: each for path, each in found.items() if each} == {}


@pytest.mark.parametrize("folder", _WORD_LEVEL)
def test_shared_words_against_their_own_turns(data, folder):
    rows = {recording: rows_of(each) for recording, each in attrib.load(data / folder).items()}
    words = {recording: records(each) for recording, each in rows.items()}
    turns = {recording: records(regrouped(each)) for recording, each in rows.items()}
    assert faults(attrib.score(words, turns), _FROM_WORD_TIMES) == {}
    assert faults(attrib.score(turns, words), _FROM_WORD_TIMES - {"click"}) == {}


@st.composite
def conversations(draw, distinct=False):
    """A row for each word. People overlap each other freely, and never themselves."""
    rows = []
    for who in draw(st.sampled_from([["Ann"], ["Ann", "Bo"], ["Ann", "Bo", "Guest"]])):
        at = draw(st.integers(0, 30))
        for _ in range(draw(st.integers(1, 8))):
            at += draw(st.sampled_from([0, 0, 1, 2, 10]))
            word = (
                distinct_words(1, len(rows))
                if distinct
                else draw(st.sampled_from(["a", "no", "two", "okay"]))
            )
            rows.append((who, at / 10, (at := at + draw(st.integers(1, 6))) / 10, word))
    return sorted(rows, key=lambda row: row[1])


any_side = st.one_of(turn_lists("ABC", 1), segment_lists("ABC", 1), conversations())


@quick
@given(any_side)
def test_anything_against_itself_is_perfect(rows):
    assert faults(score(rows, rows)) == {}


@quick
@given(conversations())
def test_words_against_their_own_turns_are_perfect(words):
    turns = regrouped(words)
    assert faults(score(words, turns), {"click"}) == {}
    assert faults(score(turns, words)) == {}


def shuffled_and_renamed(draw, rows, names):
    renamed = dict(zip(sorted({row[0] for row in rows}), draw(st.permutations(names)), strict=False))
    return [(renamed[who], *rest) for who, *rest in draw(st.permutations(rows))]


def leaves(value, path=()):
    """Each value that names no speaker, with its path."""
    if isinstance(value, dict):
        for key in value.keys() - _BY_NAME:
            yield from leaves(value[key], (*path, key))
    else:
        yield path, round(value, 6) if isinstance(value, float) else value


@pytest.mark.parametrize(
    "side",
    [turn_lists("ABC", 1), segment_lists("ABC", 1), conversations()],
    ids=["turns", "segments", "words"],
)
@quick
@given(data=st.data())
def test_line_order_and_labels_change_no_total(side, data):
    def totals():
        sides = zip((said, heard), (["S1", "S2", "S3"], ["spk4", "spk5", "spk6"]), strict=True)
        scores = total(*(shuffled_and_renamed(data.draw, rows, names) for rows, names in sides))
        return dict(leaves(msgspec.to_builtins(scores)))

    # One speaker's words with the very same times have no order but the file's.
    said, heard = (list({row[:3]: row for row in data.draw(side)}.values()) for _ in range(2))
    assert totals() == totals()


@st.composite
def damaged(draw, rows, mishap):
    """The same rows with one more mishap. Kinds are not mixed: a word added can stand in for one lost."""
    intact = [at for at, row in enumerate(rows) if row[3].startswith("w")]
    at = draw(st.sampled_from(intact))
    who, start, end, text = rows[at]
    last = max(row[2] for row in rows)
    instead = {
        "drop row": [],
        "drop word": [(who, start, end, text.rpartition(" ")[0])],
        "change word": [(who, start, end, "z" + text[1:])],
        "add word": [(who, start, end, text + " added")],
        "add row": [rows[at], (who, last + 1, last + 2, "added")],
    }
    return [*rows[:at], *instead[mishap], *rows[at + 1 :]]


@pytest.mark.parametrize("mishap", ["drop row", "drop word", "change word", "add word", "add row"])
@settings(max_examples=20)
@given(conversations(distinct=True), st.booleans(), st.data())
def test_damage_never_scores_better(mishap, words, as_turns, data):
    said = heard = regrouped(words) if as_turns else words
    before = shortfalls(total(said, heard))
    for _ in range(min(len(said) - 1, 3)):
        heard = data.draw(damaged(heard, mishap))
        after = shortfalls(total(said, heard))
        assert after["wer"] > 0
        assert {name: rate for name, rate in after.items() if rate < before.get(name, 0)} == {}
        before = after


SPOKEN = {"easy": [("Ann", 0, 10, "one two")], "hard": [("Ann", 0, 10, "three four")]}
UNTIMED = [{"speaker": "Ann", "text": "wrong words"}]


def test_dropping_the_times_of_a_bad_recording_helps_no_figure(write):
    limits = ["der<=1%", "tcpwer<=1%", "click>=1%", "identification<=1%", "linked.der<=1%"]
    systems = {
        "dodger": SPOKEN | {"hard": UNTIMED},
        "honest": SPOKEN | {"hard": [("Ann", 5, 10, "wrong words")]},
    }
    sets = write("sets.csv", "recording,set\neasy,all\nhard,all\n")
    result = attrib.score(SPOKEN, systems, require=limits, with_="linked", slices=sets, macro="set")
    total = result.total
    assert (total.der, total.tcpwer, total.timing, total.cpwer.rate) == (None, None, None, 0.5)
    assert total.unavailable["der"] == "the hypothesis has no times in hard"
    assert not any(each.passed for each in result.requirements if each.system == "dodger")
    assert (
        {each.measure for each in result.comparisons}
        == result.system().macro.rates.keys()
        == {"cpwer", "wer", "wder", "cer"}
    )
    assert "not given, because of recordings where the hypothesis has no times: hard" in result.notices[0]


def test_a_reference_without_times_in_one_recording_leaves_a_total_of_the_others():
    result = attrib.score(SPOKEN | {"hard": UNTIMED}, SPOKEN)
    assert (result.total.der.total, result.total.cpwer.length) == (10, 4)
    assert "leave out recordings where the reference has no times: hard" in result.notices[0]


def test_a_plain_transcript_among_live_logs_leaves_no_total_of_delay(write):
    log = '{"received": 11, "segment": 1, "final": true, "speaker": "x", "text": "one two"}\n'
    folder = write("hyp/easy.jsonl", log).parent
    write("hyp/hard.stm", "hard 1 x 0 10 three four\n")
    result = attrib.score(SPOKEN, folder, require="streaming.erasure<=1")
    assert result.recordings["easy"].streaming and not result.passed
    assert result.total.unavailable["streaming"] == "the hypothesis has nothing for streaming in hard"


def test_a_log_without_receipts_among_others_leaves_no_total_of_delay(write):
    log = '{%s, "segment": 1, "speaker": "x", "text": "%s"}\n'
    folder = write("hyp/easy.jsonl", log % ('"received": 11, "final": true', "one two")).parent
    write("hyp/hard.jsonl", log % ('"final": false', "three") + log % ('"final": true', "three four"))
    result = attrib.score(SPOKEN, folder)
    assert result.recordings["easy"].streaming.stable_delay.median == 1
    assert (result.total.streaming.stable_delay, result.total.streaming.erasure.rate) == (None, 0)
