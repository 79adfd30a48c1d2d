"""Putting the page together. Text and tables are laid out here; what moves is drawn by `scripts/`."""

import re
from pathlib import Path
from urllib.parse import urlencode

import jinja2
import msgspec
from markupsafe import Markup

from attrib.decisions.figures import find
from attrib.engine.evidence import ResultWithEvidence
from attrib.errors import plural, some, timestamp
from attrib.matching.time.scope import REGIONS
from attrib.matching.words.join import CLASSES
from attrib.metrics.registry import FIGURES, FINDING_TITLES
from attrib.report import answers, grids, phrases, remarks, streaming
from attrib.report.page.cards import cards
from attrib.report.page.differences import differences, own_duels
from attrib.report.page.drawing import drawings
from attrib.report.page.matrix import name_matrix, word_matrix
from attrib.result import System

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def render_page(result: ResultWithEvidence, audio: dict[str, str]) -> str:
    systems = result.scored_systems
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (cards, differences, find, name_matrix, own_duels, plural, some, timestamp, word_matrix)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"answers": answers, "phrases": phrases, "remarks": remarks}
    environment.globals |= {"grids": grids, "link": _link, "FIGURES": FIGURES}
    environment.globals |= {"FINDING_TITLES": FINDING_TITLES, "streaming": streaming}
    environment.filters["data"] = _data
    index = {
        "systems": [system.name for system in systems],
        "recordings": list(result.recordings),
        "fingerprint": result.fingerprint,
        "audio": audio,
        "clickWindow": [-result.settings.click_early, result.settings.click_late],
        "classes": CLASSES,
        "regions": REGIONS,
        "titles": FINDING_TITLES,
    }
    has_live = any(scores.streaming for system in systems for scores in system.recordings.values())
    has_rivals = len(systems) > 1
    modules = [*["live.js"] * has_live, *["compare.js"] * has_rivals, "main.js"]
    bundled: set[str] = set()
    return environment.get_template("page.html").render(
        result=result,
        systems=[(system, drawings(result, system)) for system in systems],
        index=index,
        has_live=has_live,
        has_rivals=has_rivals,
        style=Markup("".join(sheet.read_text("utf-8") for sheet in sorted(_HERE.glob("styles/*.css")))),
        script=Markup("".join(_bundle(name, bundled) for name in modules)),
    )


def _link(system: System, recording: str | None = None, **more: object) -> str:
    place = {"system": system.name, "recording": recording, **more}
    return "#" + urlencode({key: value for key, value in place.items() if value is not None})


def _data(value: object) -> Markup:
    """JSON that cannot end, or comment out the end of, the element that holds it."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def _bundle(name: str, seen: set[str]) -> str:
    """A module after those it imports, since a page opened from disk may not load modules from beside it."""
    if name in seen:
        return ""
    seen.add(name)
    source = (_HERE / "scripts" / name).read_text("utf-8")
    imported = "".join(_bundle(other, seen) for other in _IMPORT.findall(source))
    return imported + re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))
