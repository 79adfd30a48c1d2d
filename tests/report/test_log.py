"""The review log, in each browser."""

import json
import random

import pytest

import attrib
from tests.report.firefox import FirefoxPage, firefox
from tests.support import STORED, distinct_words, word_rows

FIRST = "recording=meeting&finding=1"
MARKUP = "</script><img/src=x/onerror=alert(1)>"
# Each finding gets its own number as a note, so a judgement that moves is seen.
JUDGE_ALL = """() => document.querySelectorAll('#findings .finding').forEach((finding, number) => {
  finding.click();
  document.querySelector('.review [data-status=confirmed]').click();
  const note = document.querySelector('.review [name=note]');
  note.value = number;
  for (const name of ['input', 'change']) note.dispatchEvent(new Event(name, { bubbles: true }));
})"""


@pytest.fixture(scope="module")
def marionette(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as driver:
        yield driver


@pytest.fixture(params=["chromium", "firefox"])
def visit(request, visit):
    if request.param == "chromium":
        yield visit
        return
    pages = []

    def open_page(path, place):
        page = FirefoxPage(request.getfixturevalue("marionette"))
        pages.append(page)
        page.goto(f"{path.as_uri()}#{place}")
        # The tests share one profile.
        page.evaluate("localStorage.clear()")
        page.reload()
        return page

    yield open_page
    for page in pages:
        page.close()


@pytest.fixture
def page_of(visit, tmp_path):
    def open_scored(said, heard, name="ours"):
        path = tmp_path / f"page{len(list(tmp_path.glob('*.html')))}.html"
        result = attrib.score(said, {name: attrib.load(heard)}, html=path)
        return visit(path, f"recording={next(iter(result.recordings))}"), result.findings

    return open_scored


def exported(page):
    page.evaluate("""() => {
      URL.createObjectURL = (blob) => ((window.exported = blob), '');
      HTMLAnchorElement.prototype.click = () => {};
    }""")
    page.click("#export")
    return json.loads(page.evaluate("window.exported.text()"))


def judgements(log):
    return [
        (each["reviewer"], each["field"], each["value"])
        for each in log["events"]
        if each["field"] != "seconds"
    ]


def imported(page, log):
    page.evaluate(
        """text => {
          const [input, picked] = [document.querySelector('#import-file'), new DataTransfer()];
          picked.items.add(new File([text], 'log.json'));
          input.files = picked.files;
          input.dispatchEvent(new Event('change'));
        }""",
        json.dumps(log),
    )
    page.wait_for_function("!document.querySelector('#import-file').files.length")
    return page.text_content("#status")


def verdicts(page):
    return page.evaluate("[...document.querySelectorAll('#findings > li')].map(item => item.dataset.status)")


def typed(page):
    return [page.input_value(f".review [name={name}]") for name in ("correction", "speaker", "note")]


def test_typing_survives_a_reload(visit, demo):
    page = visit(demo[1], FIRST)
    page.keyboard.press("e")
    page.keyboard.type("cd")
    page.keyboard.press("Tab")
    page.keyboard.type("Marta")
    page.fill(".review [name=note]", MARKUP)
    page.reload()
    assert typed(page) == ["cd", "Marta", MARKUP]
    assert not any(verdicts(page))
    about = next(each["about"] for each in exported(page)["events"] if each["field"] == "speaker")
    finding = demo[0].findings[0]
    assert (about["time"], about["word"], about["reference"]) == (
        finding.time,
        finding.word,
        finding.reference,
    )


@pytest.mark.parametrize("visit", ["chromium"], indirect=True)
def test_export_downloads_a_file(visit, demo):
    page = visit(demo[1], FIRST)
    page.keyboard.press("c")
    with page.expect_download() as download:
        page.click("#export")
    assert download.value.suggested_filename == "attrib-review.json"


def test_every_judgement_survives_scoring_again(page_of, data):
    said = data / "ami-asr/ref/EN2001a.TextGrid"
    rows = json.loads((data / "ami-asr/hyp/EN2001a.json").read_text("utf-8"))
    labels = sorted({row["speaker"] for row in rows})
    renumbered = dict(zip(labels, labels[1:] + labels[:1], strict=True))

    def retimed(change):
        return [row | {"start": change(row["start"]), "end": change(row["end"])} for row in rows]

    page, findings = page_of(said, rows)
    page.evaluate(JUDGE_ALL)
    log = exported(page)
    assert len(judgements(log)) == 2 * len(findings) > 300
    for heard, name in (
        ([row | {"speaker": renumbered[row["speaker"]]} for row in rows], "ours"),
        (retimed(lambda time: round(time, 3)), "ours"),
        (rows, "renamed"),
        (retimed(lambda time: time + 0.02), "ours"),
    ):
        page.close()
        page, _ = page_of(said, heard, name)
        assert imported(page, log) == f"Imported {len(findings)} reviewed findings: all matched."
        assert verdicts(page).count("confirmed") == len(findings)


def test_a_later_judgement_keeps_the_key_and_the_unmatched_are_counted(page_of):
    said = word_rows("A", f"{distinct_words(9)} not {distinct_words(9, 9)} never {distinct_words(9, 18)}")
    page, _ = page_of(said, [row for row in said if row[3] not in ("not", "never")])
    page.evaluate(JUDGE_ALL)
    log = exported(page)
    page, _ = page_of(said, [("x", *row[1:]) for row in said if row[3] != "never"], "renamed")
    assert "2 reviewed findings: 1 did not match" in imported(page, log)
    assert page.text_content("#unmatched b") == "1"
    page.keyboard.press("n")
    assert typed(page)[2] == "1"
    page.keyboard.press("d")
    events = [each for each in exported(page)["events"] if each["field"] != "seconds"]
    assert len(events) == 5
    assert events[-1]["about"]["key"] == events[-2]["about"]["key"] != events[0]["about"]["key"]


def test_one_systems_judgement_is_not_anothers(visit, tmp_path):
    said, heard = [("A", 0, 9)], [("x", 0, 4)]
    attrib.score(said, {name: attrib.load(heard) for name in "ab"}, html=tmp_path / "r.html")
    page = visit(tmp_path / "r.html", "system=a&recording=recording&finding=1")
    page.keyboard.press("c")
    page.select_option("#choose-system", "b")
    page.wait_for_function("!document.querySelector('.chosen')")
    assert verdicts(page) == [""]


def test_the_same_words_without_times_are_judged_apart(page_of):
    said, heard = (
        [{"speaker": "A", "text": " ".join([f"we {verb} ship it on that day then."] * 2)}]
        for verb in ("do not", "do")
    )
    page, _ = page_of(said, heard)
    for key in "nnc":
        page.keyboard.press(key)
    page.reload()
    assert verdicts(page) == ["", "confirmed"]


def test_a_judgement_follows_the_person_behind_a_label(page_of):
    said = [("A", 0, 20), ("B", 20, 40), ("C", 40, 60)]

    def heard(a, b, c, taker):
        return [(a, 0, 15), (taker, 15, 20), (b, 20, 40), (c, 40, 60)]

    page, _ = page_of(said, heard(*"xyzy"))
    page.evaluate(JUDGE_ALL)
    log = exported(page)
    assert "all matched" in imported(page_of(said, heard(*"xzyz"))[0], log)
    assert "1 did not match" in imported(page_of(said, heard(*"xyzz"))[0], log)


def test_logs_merge_to_one_state_in_any_order(visit, demo):
    page = visit(demo[1], FIRST)
    page.keyboard.press("c")
    seed = exported(page)
    about = next(each["about"] for each in seed["events"] if each["field"] == "status")
    choices = {
        "status": ["confirmed", "dismissed", ""],
        **{name: ["a", "b", ""] for name in ("correction", "speaker", "note")},
    }
    chance = random.Random(1)
    for _ in range(2):
        events = [
            {
                "id": f"{chance.getrandbits(32):x}",
                "at": f"2027-01-04T10:00:0{chance.randrange(3)}.000Z",
                "reviewer": chance.choice(["Ann", "Bo", ""]),
                "about": about,
                "field": field,
                "value": chance.choice(choices[field]),
            }
            for field in [*choices] * 4
        ]
        logs = [events[::2], events[1::2], chance.sample(events, 6)]
        events.sort(key=lambda each: (each["at"], each["id"]))
        latest = {each["field"]: each["value"] for each in events}
        for order in (logs, logs[::-1]):
            page.evaluate("localStorage.clear()")
            page.reload()
            page.fill("#reviewer", "Merger")
            page.click("#findings .finding")
            for log in order:
                imported(page, seed | {"events": log})
            assert [verdicts(page)[0], *typed(page)] == [latest[field] for field in choices]
            assert [each for each in exported(page)["events"] if each["field"] != "seconds"] == events


def test_a_verdict_replaces_one_from_a_clock_that_runs_ahead(visit, demo):
    page = visit(demo[1], FIRST)
    page.keyboard.press("c")
    log = exported(page)
    imported(
        page,
        log | {"events": [each | {"id": "z", "at": "2999-01-01T00:00:00.000Z"} for each in log["events"]]},
    )
    page.keyboard.press("d")
    page.reload()
    assert verdicts(page)[0] == "dismissed"


def test_two_tabs_add_to_one_log(visit, demo):
    page = visit(demo[1], FIRST)
    other = page.context.new_page()
    other.goto(page.url)
    page.click(".review [data-status=confirmed]")
    other.fill(".review [name=note]", "later")
    other.wait_for_selector(".chosen[data-status=confirmed]")
    page.wait_for_function("document.querySelector('.earlier').textContent.includes('later')")
    assert judgements(exported(page)) == [("", "status", "confirmed"), ("", "note", "later")]
    other.close()


def test_only_clear_withdraws_a_verdict(visit, demo):
    page = visit(demo[1], FIRST)
    page.fill("#reviewer", "Ann")
    page.click(".review [data-status=confirmed]")
    page.keyboard.press("Space")
    assert verdicts(page)[0] == "confirmed"
    page.fill("#reviewer", "Bo")
    for key in ("Escape", "c", "c"):
        page.keyboard.press(key)
    page.click(".review [data-status='']")
    assert judgements(exported(page)) == [
        ("Ann", "status", "confirmed"),
        ("Bo", "status", "confirmed"),
        ("Bo", "status", ""),
    ]


def test_keys_leave_a_hidden_finding_alone(visit, demo):
    page, findings = visit(demo[1], FIRST), demo[0].findings
    page.select_option("#filter-kind", next(each.kind for each in findings if each.kind != findings[0].kind))
    for key in ("Escape", "d"):
        page.keyboard.press(key)
    assert judgements(exported(page)) == []


def test_breaks_are_not_review_time(visit, demo):
    page = visit(demo[1], "recording=meeting")
    for second in (1000, 1010, 1035, 1500, 1505):
        page.evaluate("second => { performance.now = () => second * 1000 }", second)
        page.keyboard.press("x")
    [event] = exported(page)["events"]
    assert (event["about"], event["value"]) == ({"system": "whisper", "recording": "meeting"}, 10 + 25 + 5)


@pytest.fixture
def stored_page(visit, tmp_path):
    attrib.run(STORED / "benchmark.toml", html=tmp_path / "page.html")
    return visit(tmp_path / "page.html", "recording=m0")


@pytest.mark.parametrize("in_storage", [False, True])
def test_version_1_opens_whole(stored_page, in_storage):
    page, log = stored_page, json.loads((STORED / "review.json").read_text("utf-8"))
    if in_storage:
        [entry] = log["entries"]
        identity = [
            entry[name]
            for name in ("system", "recording", "time", "kind", "reference", "hypothesis", "detail")
        ]
        key = f"attrib-review {log['fingerprint']} {json.dumps(identity)}"
        page.evaluate("([key, entry]) => localStorage.setItem(key, entry)", [key, json.dumps(entry)])
        page.reload()
    else:
        imported(page, log)
    page.click("#findings [data-status=confirmed] .finding")
    assert typed(page) == ["we do not ship", "", "Reverses the decision."]
    assert "all matched" in imported(page, log)
    assert sorted(judgements(exported(page))) == [
        ("Ann", "correction", "we do not ship"),
        ("Ann", "note", "Reverses the decision."),
        ("Ann", "status", "confirmed"),
        ("Bo", "status", "dismissed"),
    ]


def test_version_2_opens_whole(stored_page):
    page, log = stored_page, json.loads((STORED.with_name("v2") / "review.json").read_text("utf-8"))
    assert "all matched" in imported(page, log)
    page.click("#findings [data-status=confirmed] .finding")
    assert typed(page) == ["we do not ship on monday", "Bo", "Reverses the decision."]
    assert [each for each in exported(page)["events"] if each in log["events"]] == log["events"]


def test_a_file_that_is_no_log_adds_nothing(stored_page):
    for log in (None, [], {"events": [None]}, {"events": [{"id": "a"}]}, {"entries": [{"status": 1}]}):
        assert "is not a review log" in imported(stored_page, log)
    assert "newer attrib" in imported(stored_page, {"schema_version": 3})
    assert judgements(exported(stored_page)) == []


def test_a_full_storage_is_reported_and_loses_nothing(visit, demo):
    page = visit(demo[1], FIRST)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    page.keyboard.press("c")
    assert page.is_visible("#unsaved")
    assert judgements(exported(page)) == [("", "status", "confirmed")]


def test_a_finding_names_its_first_word():
    said = word_rows("A", distinct_words(30))
    heard = said[:10] + said[20:] + word_rows("A", distinct_words(10, 50), start=40)
    assert {each.kind: each.word for each in attrib.score(said, heard).findings} == {
        "missing": 10,
        "added": 29,
    }
