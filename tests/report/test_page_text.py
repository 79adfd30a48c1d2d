"""The review page shows the text as it was written, and finds what is in it."""

import os

import pytest

import attrib
from tests.support import distinct_words, records, score

IN_SIGHT = """word => {
  const box = word.getBoundingClientRect(), frame = word.closest('#transcript').getBoundingClientRect();
  return box.top >= frame.top && box.bottom <= frame.bottom;
}"""
RECORD_DRAWN_TEXT = """() => {
  const pen = CanvasRenderingContext2D.prototype, draw = pen.fillText;
  window.drawn = [];
  pen.fillText = function (text, ...place) { drawn.push(text); draw.call(this, text, ...place); };
}"""


@pytest.fixture
def page_of(visit, tmp_path):
    def open_rows(said, heard=None, **options):
        path = tmp_path / "page.html"
        result = attrib.score(records(said), records(heard or said), html=path)
        return visit(path, f"recording={next(iter(result.recordings))}", **options)

    return open_rows


def turns(*texts):
    return [("Ann", 10 * at, 10 * at + 5, text) for at, text in enumerate(texts)]


def hits(page, phrase, side=".said"):
    page.fill("#search", phrase)
    return page.locator(f"{side} .hit").all_text_contents()


def settle(page):
    for _ in range(10):
        page.evaluate("new Promise(requestAnimationFrame)")


def test_search_runs_over_the_cuts_of_a_monologue(page_of):
    words = distinct_words(60).split()
    page = page_of([("Ann", 0, 30, " ".join(words)), ("Bo", 5, 6, "right")])
    assert page.locator(".turn .said").first.inner_text().split() == words[:30]
    for side in ".said", ".heard":
        assert hits(page, " ".join(words[29:31]), side) == words[29:31]


def test_search_tells_different_words_apart(page_of):
    page = page_of(
        turns(
            "a good day", "long ago", "35 or 3.5", "कम काम", "Café, don't", "你好，世界。", "R&D x < 5 x > 5"
        )
    )
    expected = {
        "ago": ["ago"],
        "3.5": ["3.5"],
        "35": ["35"],
        "काम": ["काम"],
        "कम": ["कम"],
        "cafe dont": ["Café,", "don't"],
        "好世": ["好，", "世"],
        "r&d": ["R&", "D"],
        "x < 5": ["x", "5"],
        "ood": [],
    }
    assert {phrase: hits(page, phrase) for phrase in expected} == expected


def test_clearing_a_search_keeps_the_place(page_of):
    page = page_of(turns(*(f"line {'needle' if at in (150, 250) else 'hay'} n{at}" for at in range(300))))
    first, second = (page.locator(".said .word", has_text=name) for name in ("n150", "n250"))
    page.fill("#search", "needle")
    page.fill("#search", "")
    settle(page)
    assert first.evaluate(IN_SIGHT)
    page.fill("#search", "needle")
    second.click()
    for phrase in "n", "", "nowhere", "":
        page.fill("#search", phrase)
        settle(page)
        assert phrase == "nowhere" or second.evaluate(IN_SIGHT)


def test_the_text_is_as_it_was_written(page_of):
    texts = [
        "你好，世界。「好」吗？",
        "if x < 5 then",
        "our R&D is well-known.",
        "« Oui » [laughs] ça-va",
        "ไม่ใช่ ครับ",
    ]
    page = page_of(turns(*texts))
    for side in ".said", ".heard":
        assert [text.strip() for text in page.locator(side).all_text_contents()] == texts


def test_a_sign_in_a_row_of_its_own_is_shown(page_of):
    page = page_of([("Ann", at, at + 1, text) for at, text in enumerate(["x", "<", "5"])], turns("x < 5"))
    assert " ".join(page.locator(".said").all_text_contents()).split() == ["x", "<", "5"]


def test_a_quote_keeps_its_sign(page_of):
    said = [("Ann", 0, 5, distinct_words(12)), ("Bo", 10, 15, "stop it if x < 5 holds for all of them")]
    assert "if x < 5 holds" in page_of(said, said[:1]).text_content("#findings")


def test_a_right_to_left_name_stays_after_its_lead_in(page_of):
    page = page_of(turns("good morning"), [("דנה 2", 0, 5, "good morning")])
    assert page.text_content(".alias bdi") == "דנה 2"
    page.hover(".heard .word")
    assert "\u2068דנה 2\u2069: " in page.get_attribute(".heard .word", "title")


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("pattern", ["Participant {}", "Conference room participant {} (guest)"])
def test_long_names_are_told_apart(page_of, pattern, width):
    said = [(pattern.format(at), 1000 + 10 * at, 1005 + 10 * at, "hello") for at in range(1, 5)]
    page = page_of(said, viewport={"width": width, "height": 800})
    clipped = "names => names.map(name => name.scrollWidth > name.clientWidth)"
    assert page.eval_on_selector_all(".person", clipped) == [False] * 4
    page.evaluate(RECORD_DRAWN_TEXT)
    page.click("#zoom-in")
    settle(page)
    names = [text for text in page.evaluate("drawn") if ":" not in text]
    assert all(any(str(number) in name for name in names) for number in range(1, 5))


def test_a_folder_whose_name_is_not_utf_8(visit, tmp_path):
    folder = tmp_path / os.fsdecode(b"r\xe9f")
    folder.mkdir()
    (folder / "call.txt").write_text("Ann: hello there\nBo: yes\nAnn: good")
    (folder / os.fsdecode(b"caf\xe9.bin")).write_text("skipped")
    attrib.score(folder, folder, html=tmp_path / "page.html", json=tmp_path / "saved.json", checksums=True)
    assert attrib.load_result(tmp_path / "saved.json").reference == "r?f"
    assert "against r?f" in visit(tmp_path / "page.html").inner_text("h1")


def test_without_scripts_the_page_is_the_scorecard(visit, tmp_path):
    said = [("<b>Ann</pre>", 0, 40, "we ship on friday")]
    result = score(said, [("x", 0, 40, "we ship on monday")], html=tmp_path / "page.html")
    page = visit(tmp_path / "page.html", java_script_enabled=False)
    assert "<b>Ann</pre>" in str(result)
    assert page.inner_text("pre") == str(result)
