"""The headline figures by name, and how to find any figure in the scores."""

from typing import Any, NamedTuple

from attrib.metrics.der import Der
from attrib.metrics.jer import Jer
from attrib.metrics.scores import Scores
from attrib.metrics.timing import Clicks


class Figure(NamedTuple):
    title: str
    short: str
    higher_is_better: bool = False


HEADLINES = {
    "der": Figure("Speaker time wrong (DER)", "DER"),
    "jer": Figure("Mean error per speaker (JER)", "JER"),
    "tcpwer": Figure("Words wrong by speaker and time (tcpWER)", "tcpWER"),
    "cpwer": Figure("Words wrong by speaker (cpWER)", "cpWER"),
    "wer": Figure("Words wrong, whoever spoke (WER)", "WER"),
    "wder": Figure("Words under the wrong speaker (WDER)", "WDER"),
    "overlap.der": Figure("DER in overlap", "Overlap DER"),
    "overlap.tcpwer": Figure("tcpWER in overlap", "Overlap tcpWER"),
    "identification": Figure("DER with names taken as given", "Identification"),
    "click": Figure("Clicks that land", "Clicks land", higher_is_better=True),
}
_SHORTCUTS = {
    **{
        f"{region}.{name}": f"overlap.regions.{region}.{field}"
        for region in ("silence", "single", "overlap")
        for name, field in (
            ("der", "der"),
            ("tcpwer", "words"),
            ("words", "words"),
            ("attribution", "attribution"),
        )
    },
    **{f"overlap.{name}": f"overlap.detection.{name}" for name in ("precision", "recall", "f1")},
    "click": "timing.click",
    "purity": "clustering.purity",
}


def full_path(name: str) -> list[str]:
    for shortcut, path in _SHORTCUTS.items():
        if name == shortcut or name.startswith(shortcut + "."):
            return (path + name.removeprefix(shortcut)).split(".")
    return name.split(".")


_HEADLINE_PATHS = {name: full_path(name) for name in HEADLINES}


def find(scores: Scores, name: str) -> Any:
    """The value at a dotted path, or None if something on the way was not measured."""
    value: Any = scores
    for step in _HEADLINE_PATHS.get(name) or full_path(name):
        value = value.get(step) if isinstance(value, dict) else getattr(value, step, None)
    return value


def fraction(counts: Any) -> tuple[float, float]:
    """The numerator and denominator of a headline's rate."""
    if isinstance(counts, Clicks):
        return counts.landed, counts.total
    whole = (
        counts.total
        if isinstance(counts, Der)
        else counts.speakers
        if isinstance(counts, Jer)
        else counts.length
    )
    return counts.errors, whole
