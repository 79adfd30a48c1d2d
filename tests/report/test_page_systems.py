"""The review page with several systems, on a phone, and on paper."""

import shutil

import pytest

import attrib
from attrib import limits
from tests.support import DEMO, score

PHONE = {"width": 390, "height": 844}
# What an A4 sheet holds.
PAPER = {"width": 718, "height": 1040}
CUT_OFF = """boxes => boxes.filter(box => box.checkVisibility()
    && getComputedStyle(box).overflowY !== "visible"
    && (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)).length"""
SAID = [
    ("Ann", 0, 3, "we start today"),
    ("Bob", 5, 8, "the kiln is hot"),
    ("Ann", 10, 13, "glaze comes next"),
    ("Bob", 15, 18, "fine by me"),
]


def write(folder, recordings):
    folder.mkdir()
    lines = [
        f"{recording} 1 {speaker} {start} {end} {text}\n"
        for recording, rows in recordings.items()
        for speaker, start, end, text in rows
    ]
    (folder / "all.stm").write_text("".join(lines), "utf-8")
    return folder


def report(tmp_path, reference, systems, **options):
    folders = [write(tmp_path / name, recordings) for name, recordings in systems.items()]
    attrib.score(write(tmp_path / "said", reference), folders, html=tmp_path / "page.html", **options)
    return tmp_path / "page.html"


def saying(text):
    return [("Ann", 0, 4, text)]


def test_differences_sort_by_size_with_the_unmeasured_last(visit, tmp_path):
    right = saying("red green blue pink")
    one, two = saying("red green blue grey"), saying("red green teal grey")
    systems = {
        "old": {"a": one, "b": right, "c": two, "silent": right},
        "new": {"a": one, "b": one, "c": right, "silent": right},
    }
    reference = {"a": right, "b": right, "c": right, "silent": saying("")}
    page = visit(report(tmp_path, reference, systems), "system=new")
    table = page.locator(".differences:visible")
    for order in (["b", "a", "c"], ["c", "a", "b"]):
        table.locator("th", has_text="tcpWER").click()
        assert table.locator("a").all_inner_texts() == [*order, "silent"]
    assert table.locator("td:last-child").all_inner_texts() == ["-50.0", "0.0", "+25.0", "-"]
    table.get_by_role("link", name="c", exact=True).click()
    page.wait_for_selector("#compared .turn")
    assert page.locator("#compared p:last-child .differs").all_text_contents() == ["teal", "grey"]


def test_two_systems_show_only_where_they_differ(visit, tmp_path):
    shared_mistake = ("Bob", 5, 8, "the film is hot")
    first = [SAID[0], shared_mistake, ("Ann", 10, 13, "blaze comes next"), SAID[3]]
    second = [("Ann", 0, 3, "We start today."), shared_mistake, ("Ann", 10, 13, "gaze comes next"), SAID[3]]
    second = [(f"label{speaker}", *rest) for speaker, *rest in [*second, ("Bob", 40, 41, "thanks")]]
    systems = {"first": {"m": first}, "second": {"m": second}, "twin": {"m": first}}
    page = visit(report(tmp_path, {"m": SAID}, systems), "recording=m")
    assert page.locator("#compared .turn").count() == 0
    page.click("[data-open=compare]")
    shaded = [cell.locator(".differs").all_text_contents() for cell in page.locator("#compared p").all()]
    assert shaded == [["glaze"], ["blaze"], ["gaze"], [], [], ["thanks"]]
    page.click("#compared .word:text-is('thanks')")
    assert "0:40" in page.inner_text("#status")
    page.select_option("#choose-rival", label="twin")
    assert "0 of 4 turns" in page.inner_text("#compared-count")
    page.select_option("#choose-system", "second")
    page.wait_for_selector("#compared .turn")
    assert page.locator("#compared-heading span").all_inner_texts() == ["", "Reference", "second", "twin"]


def test_the_same_words_under_another_person_are_a_difference(visit, tmp_path):
    moved = [*SAID[:3], ("Ann", *SAID[3][1:])]
    path = report(tmp_path, {"m": SAID}, {"right": {"m": SAID}, "moved": {"m": moved}})
    page = visit(path, "recording=m&view=compare")
    assert page.locator("#compared p:nth-of-type(1) .differs").all_text_contents() == [
        "fine",
        "by",
        "me",
    ]


def test_a_choice_among_the_references_alternatives_is_no_difference(visit, tmp_path):
    reference = {"m": [SAID[0], ("Ann", 10, 14, "{ well then / @ } the kiln is hot")]}
    systems = {
        "long": {"m": [SAID[0], ("Ann", 10, 14, "well then the film is hot")]},
        "short": {"m": [SAID[0], ("Ann", 10, 14, "the film is not")]},
    }
    page = visit(report(tmp_path, reference, systems), "recording=m&view=compare")
    assert page.locator("#compared .differs").all_text_contents() == ["hot", "hot", "not"]


def test_compared_text_is_shown_as_written(visit, tmp_path):
    said, heard = "our R&D says x < 5", "our R&D said x < 5"
    systems = {"right": {"m": saying(said)}, "wrong": {"m": saying(heard)}}
    page = visit(report(tmp_path, {"m": saying(said)}, systems), "recording=m&view=compare")
    cells = [text.strip() for text in page.locator("#compared p").all_text_contents()]
    assert cells == [said, f"Ann {said}", f"Ann {heard}"]


def test_one_system_carries_no_comparison(tmp_path):
    score(SAID, SAID, html=tmp_path / "page.html")
    assert "choose-rival" not in (tmp_path / "page.html").read_text("utf-8")


def test_six_systems_fit_a_laptop(visit, tmp_path):
    folders = [shutil.copytree(DEMO / "whisper", tmp_path / f"speech-service-{at}") for at in range(6)]
    attrib.score(DEMO / "reference", folders, html=tmp_path / "page.html")
    page = visit(tmp_path / "page.html", viewport={"width": 1280, "height": 800})
    assert page.locator(".overview:visible th:text-is('speech-service-5')").count() == 1
    assert page.locator(".duels:visible .panel").count() == 5
    assert page.eval_on_selector_all(".scroll", CUT_OFF) == 0


def test_a_failed_requirement_heads_only_the_system_that_failed(visit, tmp_path):
    systems = {"good": {"m": SAID}, "bad": {"m": SAID[:2]}}
    path = report(tmp_path, {"m": SAID}, systems, require="tcpwer<=10%")
    assert visit(path, "system=good").locator(".banner:visible").count() == 0
    assert "A requirement failed: tcpwer<=10%" in visit(path, "system=bad").inner_text(".banner:visible")


@pytest.mark.parametrize("place", ["system=planted", "system=planted&recording=meeting&view=names"])
def test_verdicts_are_in_sight_on_a_phone(visit, demo, place):
    page = visit(demo[1], place, viewport=PHONE)
    cells = page.locator("table:visible:has(th:text-is('Verdict'), :text-is('Problems')) td:last-child").all()
    assert cells
    for box in (cell.bounding_box() for cell in cells):
        assert 0 <= box["x"] <= PHONE["width"] - box["width"]


def test_every_recording_is_printed(visit, tmp_path):
    recordings = {f"meeting{at}": SAID for at in range(30)}
    page = visit(report(tmp_path, recordings, {"one": recordings, "two": recordings}), viewport=PAPER)
    assert page.eval_on_selector_all(".scroll", CUT_OFF) > 0
    page.emulate_media(media="print")
    assert page.eval_on_selector_all(".scroll", CUT_OFF) == 0


def test_all_of_scores_is_printed_with_its_bars(visit, demo):
    page = visit(demo[1], "recording=meeting&view=scores", viewport=PAPER)
    page.emulate_media(media="print")
    assert page.eval_on_selector_all(".pane, .scroll", CUT_OFF) == 0
    assert page.locator("#pane-scores details li").first.evaluate("line => line.checkVisibility()")
    bar = page.locator("#pane-scores .bar i").first
    assert bar.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"


def test_compare_is_read_and_played_by_keyboard(visit, tmp_path):
    heard = [(who, start + 0.5, end, f"oh {text}") for who, start, end, text in SAID]
    path = report(tmp_path, {"m": SAID}, {"right": {"m": SAID}, "late": {"m": heard}})
    page = visit(path, "recording=m&view=compare")

    def reached(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate(
            "[document.activeElement.parentElement.dataset.side, document.activeElement.textContent]"
        )

    page.focus("#choose-rival")
    assert reached("Tab", "ArrowRight") == ["Reference", "we"]
    assert reached(*["ArrowRight"] * 6) == ["late", "oh"]
    assert reached("ArrowDown", "ArrowDown", "Enter") == ["late", "oh"]
    assert "0:10.50" in page.inner_text("#status")
    assert reached("ArrowLeft", "ArrowUp") == ["right", "the"]


def test_a_dark_page_prints_its_timeline_in_dark_ink(visit, demo):
    page = visit(demo[1], "recording=meeting", color_scheme="dark")
    # The darkest of what is drawn among the names.
    darkest = """canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, 90, canvas.height);
      return Math.min(...data.filter((_, at) => at % 4 === 1 && data[at + 2] > 200));
    }"""
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.eval_on_selector("#timeline", darkest) < 50
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.eval_on_selector("#timeline", darkest) > 100


def test_the_findings_are_printed_with_the_transcript(visit, demo):
    page = visit(demo[1], "recording=meeting", viewport=PAPER)
    page.emulate_media(media="print")
    assert page.locator("#findings > li:visible").count() == len(demo[0].findings)


def test_a_recording_past_a_limit_costs_no_other_its_outputs(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", 500)
    recordings = {"crowd": [(f"P{at}", at, at + 1, "yes no") for at in range(40)], "pair": SAID}
    outputs = {name: tmp_path / name for name in ("csv", "praat", "json")}
    path = report(tmp_path, recordings, {"same": recordings}, **outputs)
    assert attrib.load_result(outputs["json"]).system().notices_of("output")[0].endswith(": crowd.")
    words = (outputs["csv"] / "words.csv").read_text("utf-8")
    assert (words.count(",pair,"), words.count(",crowd,")) == (13, 0)
    assert "reference: P4" in (outputs["praat"] / "crowd.TextGrid").read_text("utf-8")
    assert visit(path, "recording=pair").locator(".said .word").count() == 13
    assert "more than 500 cells" in visit(path, "recording=crowd").inner_text("#pane-scores")
