"""The text and figures of a system's overview, which `scripts/overview.js` lays out."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from attrib.decisions.figures import WORD_FIGURES, find, first_shared
from attrib.errors import plural, timestamp
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.report import answers, grids, phrases, remarks
from attrib.report.layout import percent, printable
from attrib.report.page.cards import cards
from attrib.result import ResultRecord, System

_MOST_FINDINGS = 6


class Column(Struct):
    """Of a table with a row for each recording. It sorts by the values."""

    heading: list[str]
    title: str
    texts: list[str]
    values: list[float | None]


def overview(result: ResultRecord, system: System) -> dict[str, Any]:
    total = system.total
    failed = (each for each in result.requirements if each.system == system.name and not each.passed)
    return {
        "against": f"against {printable(result.reference)} · {plural(len(system.recordings), 'recording')}",
        "banners": [
            *system.notices_of("wrong_names"),
            *(f"A requirement failed: {each.requirement} ({each.detail})." for each in failed),
        ],
        "cards": cards(total, system.recordings),
        "rivals": _rivals(result, system) if len(result.systems) > 1 else None,
        "columns": list(_columns(system)),
        "problems": [list(problems(scores)) for scores in system.recordings.values()],
        "findingCount": len(system.findings),
        "worst": list(_worst(system)),
        "headlines": grids.headlines(total),
        "regions": grids.regions(total),
        "slices": [{"column": grid.rows[0][0], "grid": grid} for grid in grids.slices(system)],
        "requirements": list(remarks.requirements(result)),
        "remarks": [
            *remarks.left_out(total),
            *remarks.references(result),
            *remarks.verification(system),
            *map(printable, system.notices),
        ],
        "settings": [part.partition(":")[::2] for part in result.signature.split("|")],
    }


def problems(scores: Scores) -> Iterator[dict[str, Any]]:
    """A grave one may name the view that explains it."""
    if answers.has_wrong_names(scores):
        yield {"text": "wrong names", "grave": True, "view": "names"}
    if scores.timing and scores.timing.fault:
        yield {"text": "clock off", "grave": True, "view": "timing"}
    if scores.coverage.absent_hypotheses or scores.coverage.empty_hypotheses:
        yield {"text": "no output", "grave": True}
    if scores.passages and scores.passages.loops.count:
        yield {"text": plural(scores.passages.loops.count, "loop")}


def _columns(system: System) -> Iterator[Column]:
    every = system.recordings.values()
    for name in grids.recording_measures(system):
        rates = [find(scores, f"{name}.rate") for scores in every]
        yield Column([FIGURES[name].short], FIGURES[name].title, list(map(percent, rates)), rates)
    if system.total.naming:
        texts = [
            f"{each.naming.named_labels} of {each.naming.labels}" if each.naming else "" for each in every
        ]
        shares = [find(each, "naming.named_share") for each in every]
        yield Column(["Labels named"], "Sorts by the share of the speech", texts, shares)


def _worst(system: System) -> Iterator[dict[str, Any]]:
    numbers: Counter[str] = Counter()
    for each in system.findings[:_MOST_FINDINGS]:
        numbers[each.recording] += 1
        where = [each.recording] * (len(system.recordings) > 1)
        where += [] if each.time is None else [timestamp(each.time)]
        yield {"finding": each, "number": numbers[each.recording], "where": " · ".join([*where, each.detail])}


def _rivals(result: ResultRecord, system: System) -> dict[str, Any]:
    return {
        "names": [each.name for each in result.systems],
        "figures": [
            (figure.title, [_figure_lines(each, name) for each in result.systems])
            for name, figure in FIGURES.items()
            if any(find(each.total, name) for each in result.systems)
        ],
        "differences": [
            _difference(system, other, name)
            for other in result.systems
            if other is not system
            for name in _leading_figures(system, other)
        ],
        # All the pairs of six systems would bury the rest of the overview.
        "duels": [
            duel._asdict()
            for duel in grids.duels(each for each in result.comparisons if system.name in (each.a, each.b))
        ],
    }


def _figure_lines(system: System, name: str) -> list[str]:
    if name in system.outdated or not (counts := find(system.total, name)):
        return ["-"]
    lines = [grids.rate(counts), phrases.denominator(counts, FIGURES[name].unit)]
    return lines + [f"95%: {grids.interval(system, name)}"] * (name in system.intervals)


def _leading_figures(system: System, other: System) -> list[str]:
    """One for time and one for words, so that many systems fit; failing those, any that the two share."""
    both = system, other
    leading = [name for names in (["der"], WORD_FIGURES) if (name := first_shared(both, names))]
    return leading or list(filter(None, [first_shared(both, FIGURES)]))


def _difference(system: System, other: System, name: str) -> Column:
    """The system's rate minus the other's, in points."""
    pairs = (
        (find(scores, f"{name}.rate"), find(other.recordings.get(key), f"{name}.rate"))
        for key, scores in system.recordings.items()
    )
    points = [None if mine is None or theirs is None else 100 * (mine - theirs) for mine, theirs in pairs]
    texts = ["-" if each is None else f"{each:+.1f}" if each else "0.0" for each in points]
    return Column([other.name, FIGURES[name].short], FIGURES[name].title, texts, points)
