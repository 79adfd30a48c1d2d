"""The review page in headless Chromium."""

import json
import re
import statistics

import msgspec
import pytest

import attrib
from tests.support import DEMO, rows_of

MARKUP = "</script><img/src=x/onerror=alert(1)><!--<script>"
AUDIO_TIME = "document.querySelector('audio').currentTime"


def marks(page):
    kinds = page.eval_on_selector_all(
        "#transcript [data-class]", "words => words.map(word => word.dataset.class)"
    )
    return {kind: kinds.count(kind) for kind in set(kinds)}


def classes(scores):
    return {kind: count for kind, count in msgspec.structs.asdict(scores.attribution).items() if count}


def click_time(page, word):
    """Where the audio is once the click has been handled, before it can play on."""
    page.wait_for_function("document.querySelector('audio').readyState > 0")
    return word.evaluate(f"word => (word.click(), {AUDIO_TIME})")


def test_it_opens_on_the_four_answers(visit, demo):
    result, path = demo
    page = visit(path, "system=planted")
    leads = page.locator(".overview:visible .lead").all_inner_texts()
    assert f"of {result.total.tcpwer.length} words" in leads[0]
    assert leads[3] == "No. 2 of 3 labels carry the wrong person's name."
    assert "drifts 30 s later each hour" in page.locator(".overview:visible").inner_text()


def test_a_click_plays_from_either_sides_time(visit, demo):
    page = visit(demo[1], "system=planted&recording=meeting")
    for side, folder in ((".said", "reference"), (".heard", "planted")):
        [start] = [row[1] for row in rows_of(attrib.load(DEMO / folder)["meeting"]) if row[3] == "apron,"]
        assert click_time(page, page.locator(f"{side} .word", has_text="apron")) == pytest.approx(
            start, abs=0.002
        )
    page.wait_for_function("document.querySelector('.said .current')?.textContent === 'anything'")


def test_the_marks_sum_to_the_headline_counts(visit, demo):
    for system in demo[0].systems:
        assert marks(visit(demo[1], f"system={system.name}&recording=meeting")) == classes(system.total)


def test_a_link_names_a_moment(visit, demo):
    page = visit(demo[1], "recording=meeting&t=110.5")
    page.wait_for_function(f"Math.abs({AUDIO_TIME} - 110.5) < 0.01")
    word, frame = page.locator(".said .current").bounding_box(), page.locator("#transcript").bounding_box()
    assert frame["y"] <= word["y"] <= frame["y"] + frame["height"]


def test_audio_embedded_or_picked(visit, tmp_path):
    sides = DEMO / "reference", DEMO / "planted"
    attrib.score(*sides, html=tmp_path / "embedded.html", audio=DEMO, embed_audio=True)
    attrib.score(*sides, html=tmp_path / "bare.html")
    pages = [visit(tmp_path / name, "recording=meeting") for name in ("embedded.html", "bare.html")]
    pages[1].set_input_files("#audio-file", DEMO / "meeting.ogg")
    for page in pages:
        assert click_time(page, page.locator(".said .word", has_text="apron")) > 100
    assert str(DEMO) not in (tmp_path / "bare.html").read_text("utf-8")


def test_search_and_filters(visit, demo):
    page = visit(demo[1], "recording=meeting")
    everything = page.locator("#transcript .turn").count()
    page.fill("#search", "SECOND mix")
    assert page.locator(".said .hit").all_text_contents() == ["second", "mixer,"]
    page.fill("#search", "")
    page.click("#filter-class [value=wrong_speaker]")
    assert marks(page)["wrong_speaker"] == demo[0].total.attribution.wrong_speaker
    page.select_option("#filter-speaker", label="Marta")
    page.select_option("#filter-region", "overlap")
    assert set(page.locator("#transcript .person").all_inner_texts()) == {"Marta"}
    assert 0 < page.locator("#transcript .turn").count() < everything


def test_by_keyboard_alone(visit, demo):
    page = visit(demo[1], "recording=meeting")
    page.focus("#transcript")
    for key in ("ArrowRight", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#status").startswith("“we” from the reference's time")
    for key in "nnnp":
        page.keyboard.press(key)
    assert demo[0].findings[1].detail in page.inner_text(".chosen")


def test_the_timeline_zooms_and_plays(visit, demo):
    page = visit(demo[1], "recording=meeting")

    def time_near_the_left():
        page.click("#timeline", position={"x": 200, "y": 60})
        return float(re.search(r"t=([\d.]+)", page.evaluate("location.hash"))[1])

    page.click("#zoom-in")
    assert time_near_the_left() > 30
    page.click("#zoom-all")
    assert time_near_the_left() < 15


def test_markup_stays_text(visit, tmp_path):
    said = [(MARKUP, 0, 9, f"{MARKUP} a b c d e f g"), ("Bo", 20, 30, "h i")]
    heard = attrib.load({MARKUP: [(MARKUP + "x", 20, 30, f"h i {MARKUP}")]})
    attrib.score({MARKUP: said}, {MARKUP: heard}, normalize="none", terms=[MARKUP], html=tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert page.inner_text(".recordings a") == MARKUP
    page.click(".recordings a")
    page.keyboard.press("n")
    assert page.inner_text(".said .word") == page.text_content(".person") == MARKUP
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("said", "heard", "options"),
    [
        ([("A", 0, 9), ("B", 5, 20)], [("x", 0, 4)], {}),
        ([{"speaker": "A", "text": "a b c d e f g"}], [("x", 0, 4, "a z")], {}),
        ([("A", 0, 4, "a b")], [{"speaker": "x", "text": "a z y"}], {}),
        ([], [("x", 0, 4, "a b c")], {}),
        ([("A", 0, 4, "a b")], [], {}),
        ([], [], {}),
        ([("A", 0, 4, "a b")], [("x", 0, 4, "a z")], {"only": "cer", "uem": [(0, 2)]}),
    ],
)
def test_every_view_of_inputs_that_lack_something(visit, tmp_path, said, heard, options):
    result = attrib.score(said, heard, html=tmp_path / "r.html", **options)
    page = visit(tmp_path / "r.html", "recording=recording")
    for tab in page.locator("#tabs button:visible").all():
        tab.click()
        page.keyboard.press("n")
        assert page.inner_text(".pane:visible").strip()
    if result.total.attribution:
        assert marks(page) == classes(result.total)


@pytest.mark.parametrize("view", ["", "transcript", "timing", "names", "scores", "findings"])
def test_nothing_spills_at_phone_width(visit, demo, view):
    page = visit(demo[1], view and f"recording=meeting&view={view}", viewport={"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_real_corpus(visit, data, tmp_path):
    result = attrib.score(data / "notsofar/ref", data / "notsofar/hyp", html=tmp_path / "r.html")
    assert (tmp_path / "r.html").stat().st_size < 15e6
    page = visit(tmp_path / "r.html")
    page.click(".recordings th:has-text('tcpWER')")
    worst = max(result.recordings, key=lambda key: result.recordings[key].tcpwer.rate)
    assert page.inner_text(".recordings a") == worst
    page.click(".recordings a")
    page.wait_for_selector(".word")
    assert marks(page) == classes(result.recordings[worst])


def captions_at(page, seconds):
    """Each line on screen, and the words that are marked as not final."""
    page.evaluate("seconds => (location.hash = `recording=meeting&view=live&t=${seconds}`)", seconds)
    page.wait_for_function(
        "time => document.querySelector('#captions-time').textContent === time", arg=f"0:{seconds:04.1f}"
    )
    lines = [line.strip() for line in page.locator("#captions li").all_inner_texts()]
    return lines, page.locator("#captions .partial").all_inner_texts()


def test_the_replay_shows_what_was_on_screen(visit, tmp_path):
    keys = "received", "segment", "final", "text", "speaker"
    messages = [
        (1, 1, False, "good mourning", "A"),
        (2, 1, True, "good morning", "B"),
        (3, 2, False, f"we {MARKUP}", MARKUP),
        (4, 2, True, "we have", "A"),
    ]
    log, path = tmp_path / "meeting.jsonl", tmp_path / "report.html"
    log.write_text("".join(json.dumps(dict(zip(keys, each, strict=True))) + "\n" for each in messages))
    attrib.score(DEMO / "reference", log, html=path)
    page = visit(path)
    assert captions_at(page, 3.5) == (["B good morning", f"{MARKUP} we {MARKUP}"], ["we", MARKUP])
    assert captions_at(page, 4) == (["B good morning", "A we have"], [])
    assert captions_at(page, 1.5) == (["A good mourning"], ["good", "mourning"])
    assert captions_at(page, 0.5) == ([], [])


def test_only_a_history_has_a_live_view(visit, demo, tmp_path):
    path = tmp_path / "report.html"
    result = attrib.score(DEMO / "reference", [DEMO / "live", DEMO / "planted"], html=path)
    page = visit(path, "system=live&recording=meeting&view=live")
    delay = result.systems[0].total.streaming.stable_delay
    assert f"right for good after {delay.median:.1f} s" in page.locator("#pane-live").inner_text()
    plotted = json.loads(page.locator("#data-0-0").text_content())["live"]["delays"]["error"]
    assert len(plotted) == delay.words
    assert statistics.median(plotted) == pytest.approx(delay.median * 1000, abs=1)
    page.wait_for_function("document.querySelector('#delays').style.height")
    page.click("#delays")
    assert "Right for good after" in page.locator("#status").inner_text()
    page.select_option("#choose-system", "planted")
    page.locator("[data-open=live]").wait_for(state="hidden")
    assert page.locator("#pane-transcript").is_visible()
    assert "pane-live" not in demo[1].read_text("utf-8")
