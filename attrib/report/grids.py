"""The small tables that the terminal and the page share, as cells of text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from attrib.decisions.figures import find
from attrib.errors import plural, some
from attrib.metrics.attribution import Attribution
from attrib.metrics.clicks import Clicks
from attrib.metrics.der import Der
from attrib.metrics.names import LabelName
from attrib.metrics.registry import FIGURES, OPT_IN
from attrib.metrics.scores import Scores
from attrib.metrics.word_errors import WordErrors
from attrib.report import phrases
from attrib.report.layout import duration, percent
from attrib.result import Comparison, ResultRecord, System


class Grid(NamedTuple):
    # The first row is the header.
    rows: Sequence[Sequence[str]]
    # `<` or `>` for each column.
    align: str


class Duel(NamedTuple):
    title: str
    grid: Grid
    notes: list[str]


def rate(counts: object, digits: int = 1) -> str:
    return percent(getattr(counts, "rate", None), digits)


def given(rows: list[list[str]], align: str = "<") -> Grid:
    """Without the columns that are empty. Those past the end of `align` are numbers."""
    used = [at for at in range(len(rows[0])) if any(row[at] not in ("", "-") for row in rows[1:])]
    return Grid([[row[at] for at in used] for row in rows], "".join(align[at : at + 1] or ">" for at in used))


def interval(system: System, measure: str) -> str:
    found = system.intervals.get(measure)
    return f"{100 * found.low:.1f} to {100 * found.high:.1f}" if found else "-"


def rate_rows(scores: Scores, names: Iterable[str]) -> list[list[str]]:
    return [
        [FIGURES[name].title, rate(counts, 2), phrases.denominator(counts, FIGURES[name].unit)]
        for name in names
        if (counts := find(scores, name))
    ]


def headlines(scores: Scores) -> Grid:
    rows = rate_rows(scores, (name for name, figure in FIGURES.items() if figure.question == 0))
    return Grid([["Measure", "Rate", ""], *rows], "<><")


def _error_cells(der: Der | None, words: WordErrors | None, classes: Attribution | None) -> list[str]:
    return [
        duration(der.total) if der else "",
        rate(der),
        f"{words.length:,}" if words else "",
        rate(words),
        phrases.share(classes.wrong_speaker, classes.reference_words) if classes else "",
    ]


def speakers(scores: Scores) -> Grid:
    rows = [
        [each.speaker, *_error_cells(each.der, each.words, each.attribution)]
        for each in scores.speakers or []
        if each.speaker is not None
    ]
    return given([["Speaker", "Speech", "DER", "Words", "Word error", "Wrong speaker"], *rows])


def regions(scores: Scores) -> Grid:
    named = {}
    if overlap := scores.overlap:
        named = {"One speaker": overlap.regions["single"], "Overlap": overlap.regions["overlap"]}
        if (crowd := overlap.by_speakers["three_or_more"]).seconds:
            named |= {"  of two": overlap.by_speakers["two"], "  of three or more": crowd}
    rows = [
        [name, *_error_cells(region.der, region.words, region.attribution)]
        for name, region in named.items()
        if region.seconds
    ]
    return given([["While there is", "Speech", "DER", "Words", "tcpWER", "Wrong speaker"], *rows])


def clicks(title: str, groups: dict[str, Clicks]) -> Grid:
    rows = [
        [name, f"{each.total:,}", rate(each), f"{each.early:,}", f"{each.late:,}"]
        for name, each in groups.items()
        if each.total
    ]
    return given([[title, "Clicks", "Land", "Early", "Late"], *rows])


def labels(names: Sequence[LabelName]) -> Grid:
    """Largest first.

    Confidence is rounded down, so that one just under the threshold does not seem to meet it.
    The share checked is shown where the reference leaves some of a label out.
    """
    partly = any(each.checked is not None and round(each.checked, 2) < 1 for each in names)
    rows = [
        [
            each.label,
            each.name or "-",
            each.runner_up or "-",
            f"{int(each.confidence * 100 + 1e-9) / 100:.2f}",
            percent(each.purity, 0),
            plural(each.words or 0, "word") if each.seconds is None else duration(each.seconds),
            *([percent(each.checked, 0)] if partly else []),
            each.verdict,
        ]
        for each in sorted(names, key=lambda each: -(each.seconds or each.words or 0))
    ]
    numbers = ["Confidence", "Purity", "Evidence", *(["Checked"] if partly else [])]
    return Grid([["Label", "Name", "Runner-up", *numbers, "Verdict"], *rows], f"<<<{'>' * len(numbers)}<")


def recording_measures(system: System) -> list[str]:
    measured = [name for name in FIGURES if find(system.total, name)]
    return [name for name in measured if FIGURES[name].by_recording] or measured


def slices(system: System) -> Iterator[Grid]:
    for column, group in groupby(system.slices, lambda each: each.column):
        members = list(group)
        # The other figures are shown when they were asked for.
        bare = not any(each.der or each.tcpwer or each.cpwer for each in members)
        others = [name for name in FIGURES if bare or name in OPT_IN]
        rows = [[column, "Recordings", "Speakers", "Speech", "DER", "Words", "tcpWER", "cpWER"]]
        rows[0] += [FIGURES[name].short for name in others]
        for each in members:
            words = each.tcpwer or each.cpwer
            sizes = str(each.recordings), "" if each.speakers is None else str(each.speakers)
            errors = _error_cells(each.der, words, None)[:3]
            rows.append([each.value, *sizes, *errors, rate(each.tcpwer), rate(each.cpwer)])
            rows[-1] += [rate(each.figures.get(name)) for name in others]
        yield given(rows)


def systems(result: ResultRecord) -> Grid:
    rows = [["Measure", "System", "Pooled", "95% interval", ""]]
    for measure, figure in FIGURES.items():
        measured = [
            (system, counts)
            for system in result.systems
            if measure not in system.outdated and (counts := find(system.total, measure))
        ]
        for number, (system, counts) in enumerate(measured):
            size = phrases.denominator(counts, figure.unit).removesuffix(" of speech")
            rows.append(
                [
                    "" if number else figure.short,
                    system.name,
                    rate(counts, 2),
                    interval(system, measure),
                    size,
                ]
            )
    return given(rows, "<<>><")


def duels(every: Iterable[Comparison]) -> Iterator[Duel]:
    for (a, b), group in groupby(every, lambda each: (each.a, each.b)):
        comparisons = list(group)
        rows = [["Measure", "Points", "Likely range", "Won-lost", "Verdict"], *map(_duel_row, comparisons)]
        notes = [
            f"The {FIGURES[each.measure].short} result rests on the longest recordings: "
            f"{some(each.carried_by)}."
            for each in comparisons
            if each.carried_by
        ]
        yield Duel(f"{a} minus {b}", given(rows, "<>>><"), notes)


def _duel_row(each: Comparison) -> list[str]:
    bounds = (
        "-" if each.low is None or each.high is None else f"{100 * each.low:+.1f} to {100 * each.high:+.1f}"
    )
    difference, record = f"{100 * each.difference:+.2f}", f"{each.wins}-{each.losses}"
    return [FIGURES[each.measure].short, difference, bounds, record, phrases.verdict(each)]
