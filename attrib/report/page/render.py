"""Putting the page together: a frame, its styles and scripts, and the data that the scripts draw.

Users' text goes in as JSON, and the scripts show it only as text nodes.
"""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from string import Template

import msgspec

from attrib.engine.evidence import ResultWithEvidence
from attrib.matching.time.scope import REGIONS
from attrib.matching.words.join import CLASSES
from attrib.metrics.registry import FINDING_TITLES
from attrib.report import phrases
from attrib.report.page.drawing import drawings
from attrib.report.page.overview import overview
from attrib.report.page.panes import panes
from attrib.report.scorecard import scorecard

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def render_page(result: ResultWithEvidence, audio: dict[str, str]) -> str:
    systems = result.scored_systems
    # Each of these views has a template and a script, which most pages do without.
    wanted = {
        "compare": len(systems) > 1,
        "live": any(scores.streaming for system in systems for scores in system.recordings.values()),
    }
    modules = [*(f"{view}.js" for view in wanted if wanted[view]), "main.js"]
    bundled: set[str] = set()
    return Template(_template("page")).substitute(
        {view: _template(view) if wanted[view] else "" for view in wanted},
        title=escape(phrases.title(result)),
        scorecard=escape(scorecard(result)),
        style="".join(sheet.read_text("utf-8") for sheet in sorted(_HERE.glob("styles/*.css"))),
        data="".join(_data_element(name, value) for name, value in _data(result, audio)),
        script="".join(_bundle(name, bundled) for name in modules),
    )


def _template(name: str) -> str:
    return (_HERE / "templates" / f"{name}.html").read_text("utf-8")


def _data(result: ResultWithEvidence, audio: dict[str, str]) -> Iterator[tuple[str, object]]:
    """In parts, so that the page parses only what it shows."""
    index = {
        "systems": [system.name for system in result.scored_systems],
        "recordings": list(result.recordings),
        "fingerprint": result.fingerprint,
        "audio": audio,
        "clickWindow": [-result.settings.click_early, result.settings.click_late],
        "classes": CLASSES,
        "regions": REGIONS,
        "titles": FINDING_TITLES,
    }
    yield "index", index
    for number, system in enumerate(result.scored_systems):
        yield f"overview-{number}", overview(result, system)
        for at, (recording, drawn) in enumerate(
            zip(system.recordings, drawings(result, system), strict=True)
        ):
            yield f"data-{number}-{at}", drawn | {"panes": panes(recording, system.recordings[recording])}


def _data_element(name: str, value: object) -> str:
    """JSON that cannot end, or comment out the end of, the element that holds it."""
    text = msgspec.json.encode(value).replace(b"<", rb"\u003c").decode()
    return f'<script type="application/json" id="{name}">{text}</script>\n'


def _bundle(name: str, seen: set[str]) -> str:
    """A module after those it imports, since a page opened from disk may not load modules from beside it."""
    if name in seen:
        return ""
    seen.add(name)
    source = (_HERE / "scripts" / name).read_text("utf-8")
    imported = "".join(_bundle(other, seen) for other in _IMPORT.findall(source))
    return imported + re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))
