import hashlib
import json
from collections import Counter

import msgspec
import pytest

import attrib
from attrib.corrections.log import judgements, read_log
from tests.support import DEMO, STORED, command, rows_of, rttm

SAID = "Well, we do not ship on Friday. Thanks."
QUOTE = "we do not ship on friday"


def about(**fields):
    usual = {"system": "ours", "recording": "m", "kind": "negation", "time": 2, "end": 3, "speakers": ["Ann"]}
    return (
        usual
        | {"key": json.dumps(fields), "reference": QUOTE, "hypothesis": "we do … ship on friday"}
        | fields
    )


def log_text(*events):
    events = [
        {
            "id": f"{at:04}",
            "at": "2027-01-04T10:00:00Z",
            "reviewer": "Bo",
            "about": place,
            "field": field,
            "value": value,
        }
        for at, (place, field, value) in enumerate(events)
    ]
    return json.dumps({"schema_version": 2, "fingerprint": "", "events": events})


@pytest.fixture
def fix(write, tmp_path):
    """Applies events twice, and gives the ledger and the lines written."""

    def apply(*events, text=f"m 1 Ann 0 8 {SAID}\n", suffix="stm", **options):
        log, out, again = (
            write("log.json", log_text(*events)),
            tmp_path / f"a.{suffix}",
            tmp_path / f"b.{suffix}",
        )
        ledger = attrib.apply(log, write(f"in.{suffix}", text), out, **options)
        assert attrib.apply(log, out, again).changes == []
        assert again.read_bytes() == out.read_bytes()
        return ledger, out.read_text("utf-8").splitlines()

    return apply


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        ("we do not ship on monday", "Well, we do not ship on Monday. Thanks."),
        ("we do ship on friday", "Well, we do ship on Friday. Thanks."),
        ("do not ever ship", "Well, we do not ever ship on Friday. Thanks."),
        ("we do not shop", "Well, we do not shop on Friday. Thanks."),
        ("we do not ship", SAID),
        ("we do … ship on friday", SAID),
        ("we do not …", SAID),
        ("well we do not ship on friday thanks", SAID),
        ("[nothing]", "Well, Thanks."),
    ],
)
def test_only_the_covered_words_change(fix, correction, expected):
    ledger, lines = fix((about(), "correction", correction))
    assert (lines, ledger.unplaced) == ([f"m 1 Ann 0 8 {expected}"], [])


def test_unspaced_text_keeps_its_marks(fix):
    place = about(reference="周 五 发 货", hypothesis="周 六 发 货")
    assert fix((place, "correction", "周一发货"), text="m 1 Ann 0 8 好，周五发货。\n")[1] == [
        "m 1 Ann 0 8 好，周一发货。"
    ]


@pytest.mark.parametrize(
    ("events", "why"),
    [
        ([(about(), "correction", "monday")], "shares no word"),
        ([(about(), "correction", "ship tuesday")], "unclear"),
        ([(about(time=90, end=91), "correction", "we do ship")], "not in the file"),
        ([(about(recording="other"), "correction", "we do ship")], "no such recording"),
        (
            [(about(), "correction", "on monday"), (about(system="theirs"), "correction", "on sunday")],
            "overlaps",
        ),
    ],
)
def test_doubtful_corrections_are_listed(fix, events, why):
    ledger, lines = fix(*events, side="reference")
    assert lines == [f"m 1 Ann 0 8 {SAID}"]
    assert [why in each.why for each in ledger.unplaced] == [True] * len(events)


@pytest.mark.parametrize("later", [("status", "dismissed"), ("correction", "")])
def test_dismissed_and_withdrawn_corrections_are_left(fix, later):
    ledger, _ = fix((about(), "correction", "on monday"), (about(), *later))
    assert ledger.changes == ledger.unplaced == []


def test_a_speaker_takes_over_turns(fix):
    place = about(kind="wrong_speaker", reference="", hypothesis="", labels=["x"])
    _, lines = fix((place, "speaker", "Cy"), text=rttm([("Ann", 0, 8)]), suffix="rttm")
    assert [line.split()[3:8:4] for line in lines] == [["0", "Ann"], ["2", "Cy"], ["3", "Ann"]]


def test_the_ledger_derived_files_and_review_time(fix, write, tmp_path):
    notes = write("notes.md", "# Notes\nShipping: not on Friday\n\n\n\nAnn: we do not ship\nAnn left early\n")
    time = {"system": "ours", "recording": "m"}
    events = [("correction", "we do not ship on monday"), ("speaker", "Cy"), ("note", "Listened twice")]
    ledger, lines = fix(
        *((about(), *each) for each in events), (time, "seconds", 4), (time, "seconds", 12), derived=notes
    )
    assert [line.split()[2] for line in lines] == ["Ann", "Cy", "Ann"]
    assert [(each.line, each.old) for each in ledger.stale] == [(2, "Friday."), (6, "Ann")]
    assert ledger.minutes_per_audio_hour == 120
    saved = json.loads((tmp_path / "a.stm.ledger.json").read_text("utf-8"))
    assert {(each["reviewer"], each["reason"]) for each in saved["changes"]} == {("Bo", "Listened twice")}
    for when, name in (("before", "in.stm"), ("after", "a.stm")):
        assert saved[when][str(tmp_path / name)] == hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()


def test_a_log_of_version_1_opens_whole(tmp_path):
    log = read_log(STORED / "review.json")
    assert [each.value for each in log.events if each.field == "status"] == ["dismissed", "confirmed"]
    [judged] = judgements(log)
    assert (judged.correction, judged.reviewer) == ("we do not ship", "Ann")
    ledger = attrib.apply(STORED / "review.json", STORED / "hyp.csv", tmp_path / "out.csv")
    assert [(each.old, each.new) for each in ledger.changes] == [("", "not")]


def test_bad_input_writes_nothing(write, tmp_path):
    log, file = (
        write("log.json", log_text((about(), "correction", "monday"))),
        write("m.stm", f"m 1 Ann 0 8 {SAID}"),
    )
    out = tmp_path / "out.stm"
    for arguments, message in (
        ((file, log, "--out", out), "not a review log"),
        ((log, file), "--out is missing"),
        ((log, file, "--out", log), "never changed"),
        ((log, file, "--out", out, "--ledger", file), "never changed"),
        ((log, file, "--out", out, "--system", "other"), "the log has ours"),
    ):
        done = command("apply", *arguments)
        assert (done.returncode, message in done.stderr, out.exists()) == (2, True, False)
    assert command("apply", log, file, "--out", out).returncode == 1


@pytest.mark.parametrize("system", ["whisper", "planted"])
def test_correcting_every_finding_of_the_demo(write, tmp_path, system):
    def findings(hypothesis):
        found = attrib.score(DEMO / "reference", hypothesis).systems[0].findings
        # A late clock is nothing that words or a speaker could correct.
        return [each for each in found if each.kind != "clicks_miss"]

    found, events = findings(DEMO / system), []
    for at, finding in enumerate(found):
        place = msgspec.to_builtins(finding) | {"system": system, "key": str(at)}
        events.append((place, "correction", finding.reference))
        if finding.detail.endswith("wrong speaker"):
            events.append((place, "speaker", finding.speakers[0]))
    log, out = write("log.json", log_text(*events)), tmp_path / "fixed.csv"
    ledger = attrib.apply(log, DEMO / system, out)
    assert (ledger.side, ledger.unplaced) == ("hypothesis", [])
    assert len(found) >= 3
    assert findings(out) == []
    old, new = (Counter(rows_of(attrib.load(each)["meeting"])) for each in (DEMO / system, out))
    for rows, field in ((old - new, "old"), (new - old, "new")):
        listed = " ".join(each.words or getattr(each, field) for each in ledger.changes)
        assert Counter(row[-1] for row in rows.elements()) == Counter(listed.split())
    assert attrib.apply(log, out, tmp_path / "again.csv").changes == []
    assert attrib.apply(log, DEMO / "reference", tmp_path / "reference.csv").changes == []


def test_a_quote_that_leaves_out_added_words(fix):
    place = about(hypothesis="we do ship on friday", labels=["x"])
    _, lines = fix((place, "correction", "on monday"), text="m 1 x 0 8 We do, uh, ship on Friday.\n")
    assert lines == ["m 1 x 0 8 We do, uh, ship on Monday."]


def test_a_quote_of_one_speaker_after_another(fix):
    place = about(kind="loop", time=0, end=4, reference="one two three four", speakers=["Ann", "Cy"])
    rows = ["Ann 0 1 one", "Cy 1 2 three", "Ann 2 3 two", "Cy 3 4 four"]
    text = "".join(f"m 1 {row}\n" for row in rows)
    _, lines = fix((place, "correction", "one two three five"), text=text, side="reference")
    assert lines == text.replace("four", "five").splitlines()
