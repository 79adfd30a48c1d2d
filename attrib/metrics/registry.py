"""Every measure, in the order in which results show them."""

from functools import lru_cache

from attrib.metrics.attribution import ATTRIBUTION
from attrib.metrics.causes import WORD_CAUSES
from attrib.metrics.clustering import CLUSTERING
from attrib.metrics.confidence import CONFIDENCE
from attrib.metrics.der import DER
from attrib.metrics.detection import DETECTION
from attrib.metrics.effort import EFFORT
from attrib.metrics.forms import FORMS
from attrib.metrics.identification import IDENTIFICATION
from attrib.metrics.jer import JER
from attrib.metrics.linked import LINKED
from attrib.metrics.meaning import MEANING
from attrib.metrics.measure import Measure
from attrib.metrics.names import NAMES
from attrib.metrics.orc import DICPWER, DITCPWER, ORCWER, TCORCWER
from attrib.metrics.overlap import OVERLAP_AUDIT
from attrib.metrics.passages import PASSAGES
from attrib.metrics.punctuation import PUNCTUATION
from attrib.metrics.segmentation import SEGMENTATION
from attrib.metrics.speakers import SPEAKERS
from attrib.metrics.streaming import STREAMING
from attrib.metrics.stretches import FINDINGS
from attrib.metrics.terms import TERMS
from attrib.metrics.timing import TIMING
from attrib.metrics.word_errors import CER, CPWER, TCPWER, WDER, WER
from attrib.option_kinds import Choice
from attrib.settings import Settings

MEASURES = {
    measure.name: measure
    for measure in (
        DER,
        JER,
        CLUSTERING,
        DETECTION,
        SEGMENTATION,
        TCPWER,
        CPWER,
        WER,
        WDER,
        CER,
        TCORCWER,
        ORCWER,
        DITCPWER,
        DICPWER,
        ATTRIBUTION,
        FORMS,
        PASSAGES,
        WORD_CAUSES,
        EFFORT,
        TERMS,
        PUNCTUATION,
        MEANING,
        OVERLAP_AUDIT,
        NAMES,
        IDENTIFICATION,
        LINKED,
        TIMING,
        STREAMING,
        CONFIDENCE,
        SPEAKERS,
        FINDINGS,
    )
}
FIGURES = {figure.name: figure for measure in MEASURES.values() for figure in measure.figures}
# Raised when a release changes what a figure means, so that an old baseline is not compared on it.
DEFINITIONS = max(figure.since for figure in FIGURES.values())
OPT_IN = {figure.name for measure in MEASURES.values() if not measure.default for figure in measure.figures}
FINDING_TITLES = {
    kind: title for measure in MEASURES.values() for kind, title in measure.finding_titles.items()
}


def chosen(settings: Settings) -> tuple[Measure, ...]:
    # A list of people is of use to one measure only, so it asks for that.
    implied = (LINKED.name,) if settings.people and settings.only is None else ()
    return _chosen(settings.only, (*settings.with_, *implied))


@lru_cache(maxsize=64)
def _chosen(only: tuple[str, ...] | None, extra: tuple[str, ...]) -> tuple[Measure, ...]:
    known = Choice(tuple(MEASURES), "")
    asked = {
        known.checked(option, name)
        for option, names in (("only", only), ("with", extra))
        for name in names or ()
    }
    return tuple(each for each in MEASURES.values() if each.name in asked or (each.default and only is None))
