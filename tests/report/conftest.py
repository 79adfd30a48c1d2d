"""A browser, and the demo's review page."""

import shutil

import pytest

import attrib
from tests.support import DEMO, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Every page that a test opens must stay off the network and log no error."""
    contexts, trouble = [], []

    def open_page(path, place="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "blob:", "data:")) or trouble.append(sent.url),
        )
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.goto(f"{path.as_uri()}#{place}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    audio = shutil.copy(DEMO / "meeting.ogg", path.with_name("a meeting #1.ogg"))
    return attrib.score(
        DEMO / "reference", [DEMO / "whisper", DEMO / "planted"], html=path, audio=audio
    ), path
