"""The manual's examples run, and what it lists is what the code has."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from attrib import limits
from attrib.cli.commands import commands
from attrib.metrics.registry import MEASURES
from tests.support import DEMO, ROOT, command, optional, require, rttm

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = {page.name: page.read_text("utf-8") for page in PAGES}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", MANUAL[page])


def pages_with(language):
    return [page for page in MANUAL if blocks(page, language)]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(DEMO, tmp_path / "corpora" / "demo")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_sessions(checkout, page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


# The README's own commands install attrib; .ci/run runs them.
@pytest.mark.parametrize("page", [page for page in pages_with("sh") if page != "README.md"])
def test_commands(checkout, page):
    require(shutil.which("sh"), "needs a POSIX shell")
    done = subprocess.run(["sh", "-ec", "".join(blocks(page, "sh"))], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr


def test_the_dask_script(checkout):
    optional("distributed")
    [script] = blocks("comparing.md", "python")
    Path("script.py").write_text(script)
    assert b"Who said what?" in subprocess.check_output([sys.executable, "script.py"])


def test_the_readme_shows_the_real_scorecard():
    printed = command("score", DEMO / "reference", DEMO / "whisper").stdout.splitlines()
    [shown] = blocks("README.md", "text")
    assert [line for line in shown.splitlines() if line not in printed] == []


def test_every_option_measure_and_limit_is_listed():
    options = {flag for each in commands.commands.values() for one in each.params for flag in one.opts}
    documented = set(re.findall(r"--[a-z-]+", "".join(MANUAL.values())))
    assert {flag for flag in options if flag.startswith("--")} - documented == set()
    assert [name for name in MEASURES if f"`{name}`" not in MANUAL["measures.md"]] == []
    sizes = limits.HOURS, limits.WORDS, limits.TURNS, limits.SPEAKERS, limits.ALIGNMENT_CELLS
    assert [size for size in sizes if f" {size:,} " not in MANUAL["formats.md"]] == []


@pytest.mark.parametrize("page", PAGES, ids=MANUAL)
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\(([^)#]*)(#([^)]*))?\)", MANUAL[page.name]):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_recipe_for_a_measure_works(tmp_path):
    package = shutil.copytree(ROOT / "attrib", tmp_path / "attrib")
    [module] = re.findall(r"(?ms)^   ```python\n(.*?)^   ```$", MANUAL["architecture.md"])
    (package / "metrics/unlabelled.py").write_text(textwrap.dedent(module))
    for name, place, addition, needs in (
        ("scores", "    coverage: ", "    unlabelled: Share | None = None\n", "counts import Share"),
        ("registry", "        FINDINGS,", "        UNLABELLED,\n", "unlabelled import UNLABELLED"),
    ):
        path = package / f"metrics/{name}.py"
        text = path.read_text("utf-8").replace(place, addition + place)
        path.write_text(f"from attrib.metrics.{needs}\n{text}", "utf-8")
    for name, people in (("ref", "AB"), ("hyp", "x")):
        turns = [(who, at, at + 1) for at, who in enumerate(people)]
        (tmp_path / f"{name}.rttm").write_text("".join(rttm(turns, f"m{at}") for at in range(6)))

    def printed(*arguments):
        return command("score", "ref.rttm", "hyp.rttm", *arguments, cwd=tmp_path).stdout

    assert "People with no label" not in printed()
    one = printed("--with", "unlabelled", "--require", "unlabelled<=50%", "--slices", "m{n}")
    assert re.search(r"(?s)People with no label +50.00%.* n .*Unlabelled.*ok: unlabelled<=50%", one)
    assert re.search(
        r"Unlabelled +\+50.00 .* ref is better", printed("ref.rttm", "--only", "unlabelled", "--full")
    )
