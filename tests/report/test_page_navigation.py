"""Finding one's way in the review page: places, moments, audio and keys."""

import re
import shutil
import wave

import pytest

import attrib
from tests.support import DEMO, score

AUDIO = "document.querySelector('audio')"


def moment_in_address(page):
    return float(re.search(r"[#&]t=([\d.]+)", page.evaluate("location.hash"))[1])


def silence(path, seconds):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * seconds)
    return path


def pick(page, file):
    page.set_input_files("#audio-file", file)
    page.wait_for_function(f"{AUDIO}.readyState > 1")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Forty recordings of 20 s, without audio."""
    path = tmp_path_factory.mktemp("corpus") / "report.html"
    rows = [{"recording": f"m{at:02}", "speaker": "Ann", "start": 0, "end": 20} for at in range(40)]
    attrib.score(rows, [row | {"start": 5} for row in rows], html=path)
    return path


def test_every_handover_says_who_takes_over_and_plays(visit, tmp_path):
    people = ("Ann", "Bo", "<Cy>")
    said = [(people[at % 3], 5 * at, 5 * at + 5) for at in range(12)]
    score(said, [("x", 0, 60)], html=tmp_path / "page.html", audio=silence(tmp_path / "a.wav", 60))
    page = visit(tmp_path / "page.html", "t=0&view=names")
    buttons = page.locator(".handovers button")
    assert buttons.all_inner_texts() == [f"0:{start:02} to {who}" for who, start, _ in said[1:]]
    assert buttons.nth(6).evaluate(f"button => (button.click(), {AUDIO}.currentTime)") == 35
    page.wait_for_function(f"{AUDIO}.currentTime > 35.1")
    assert page.inner_text(".matrix .axis") == "Person in the reference"
    assert page.locator(".matrix [scope=col]").first.inner_text() == "System's label"


@pytest.mark.parametrize("way_back", ["history", "link"])
def test_back_keeps_the_overviews_place(visit, corpus, way_back):
    page = visit(corpus, viewport={"width": 1280, "height": 500})
    link = page.locator(".recordings a", has_text="m35")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    assert page.evaluate("scrollY") > 0
    for leave in (link.click, page.go_forward if way_back == "history" else link.click, link.click):
        leave()
        page.wait_for_selector("#recording")
        page.go_back() if way_back == "history" else page.click("#home")
        link.wait_for()
        assert link.bounding_box() == place


def test_the_address_keeps_the_moment_heard(visit, demo):
    page = visit(demo[1], "recording=meeting&t=50&finding=2")
    page.keyboard.press("Space")
    page.wait_for_function("new URLSearchParams(location.hash).get('t') >= 51")
    page.keyboard.press("Space")
    page.wait_for_function(
        f"Math.abs(new URLSearchParams(location.hash).get('t') - {AUDIO}.currentTime) < 0.01"
    )
    heard = moment_in_address(page)
    assert "finding=2" in page.evaluate("location.hash")
    page.reload()
    page.wait_for_function(f"Math.abs({AUDIO}.currentTime - {heard}) < 0.01")


def test_leaving_while_playing_stays_on_the_overview(visit, demo):
    page = visit(demo[1], "recording=meeting&t=50")
    page.keyboard.press("Space")
    page.wait_for_function(f"{AUDIO}.currentTime > 50.1")
    page.click("#home")
    page.wait_for_function(f"{AUDIO}.paused")
    page.reload()
    assert page.is_hidden("#recording")


def test_picked_audio_starts_at_the_links_moment(visit, corpus, tmp_path):
    page = visit(corpus, "recording=m03&t=12.5")
    pick(page, silence(tmp_path / "m03.wav", 21))
    assert page.evaluate(f"{AUDIO}.currentTime") == moment_in_address(page) == 12.5
    assert page.is_hidden("#audio-warning")


def test_without_its_audio_a_click_does_not_claim_to_play(browser, tmp_path):
    audio = shutil.copy(DEMO / "meeting.ogg", tmp_path)
    attrib.score(DEMO / "reference", DEMO / "planted", html=tmp_path / "page.html", audio=audio)
    (tmp_path / "meeting.ogg").unlink()
    # Not `visit`, since the browser logs the missing file as an error.
    with browser.new_page() as page:
        page.goto(f"{(tmp_path / 'page.html').as_uri()}#recording=meeting")
        page.wait_for_selector("#status:has-text('has moved')")
        page.locator(".said .word", has_text="apron").click()
        assert page.inner_text("#status").startswith("Nothing plays")
        pick(page, DEMO / "meeting.ogg")
        assert page.evaluate(f"{AUDIO}.currentTime") > 100
        assert page.is_visible("audio")
        assert page.is_hidden("#audio-warning")


@pytest.mark.parametrize(
    ("name", "seconds", "doubt"),
    [
        ("m04.Mix.wav", 21, "m04.Mix.wav is named after m04."),
        ("call.wav", 10, "It lasts 0:10, and the speech ends at 0:20."),
        ("call.wav", 120, "It lasts 2:00, and the speech ends at 0:20."),
    ],
)
def test_another_recordings_audio_gets_a_warning(visit, corpus, tmp_path, name, seconds, doubt):
    page = visit(corpus, "recording=m03")
    pick(page, silence(tmp_path / name, seconds))
    page.click("#timeline")
    assert page.inner_text("#audio-warning") == f"This may not be the audio of m03. {doubt}"
    pick(page, silence(tmp_path / "right.wav", 25))
    assert page.is_hidden("#audio-warning")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 740)])
def test_the_clocks_diagnosis_is_above_the_fold(visit, demo, width, height):
    place = "system=planted&recording=meeting&view=timing"
    page = visit(demo[1], place, viewport={"width": width, "height": height})
    line = page.locator("#pane-timing").get_by_text("drifts 30 s later each hour").bounding_box()
    assert line["y"] + line["height"] <= page.locator("footer").bounding_box()["y"]


def test_the_plot_plays_by_keyboard(visit, demo):
    page = visit(demo[1], "system=planted&recording=meeting&view=timing")
    page.focus("#plot")
    moments = []
    for key in ("ArrowRight", "ArrowRight", "PageDown", "End", "Home"):
        page.keyboard.press(key)
        minutes, seconds = re.search(r"time is (\d+):([\d.]+)", page.inner_text("#status")).groups()
        moments.append(60 * int(minutes) + float(seconds))
    assert moments[4] == moments[0] < moments[1] < moments[2] < 100 < moments[3]
    assert not page.evaluate(f"{AUDIO}.paused")


def test_space_plays_and_pauses_wherever_it_cannot_be_typed(visit, demo):
    page = visit(demo[1], "recording=meeting&finding=1")
    page.wait_for_function(f"{AUDIO}.readyState > 0")
    for control in (".review button[data-status=confirmed]", "#follow", "#filter-kind", "audio"):
        for paused in (False, True):
            page.press(control, "Space")
            assert page.evaluate(f"{AUDIO}.paused") == paused, control
            assert page.get_attribute(".chosen", "data-status") != "confirmed"
    page.press("#search", "Space")
    assert (page.input_value("#search"), page.evaluate(f"{AUDIO}.paused")) == (" ", True)
    page.press("#follow", "Enter")
    assert not page.is_checked("#follow")
