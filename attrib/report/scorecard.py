"""The scorecard: the answers, where the errors come from, and what to listen to, on one screen."""

from collections.abc import Iterator

from attrib.decisions.figures import find, word_figure
from attrib.errors import plural
from attrib.metrics.findings import Finding
from attrib.metrics.registry import FIGURES, OPT_IN
from attrib.metrics.scores import Scores
from attrib.report import answers, causes, grids, phrases, remarks, streaming
from attrib.report.cards import Section, assemble, finding_line, quotes, wrapped
from attrib.report.full_card import asked_for, chosen_measures
from attrib.report.layout import WIDTH, clip, percent, printable, table, wrap
from attrib.result import ResultRecord, System

MOST_LINES = 40
_FEW_LABELS = 4
_FEW_PEOPLE = 5
_FOOTER = "--full prints everything; --html writes a page to read and listen.\n"


def scorecard(result: ResultRecord) -> str:
    """What was asked for by an option is always shown. Findings and changes take the room that is left."""
    system = result.system()
    if len(result.systems) > 1:
        from attrib.report import ranking

        fixed, heading, spare = ranking.sections(result), "What changed", ranking.what_changed(result)
    else:
        fixed, heading, spare = _sections(result), "The worst of each kind", _worst(system)
    asked = [(title, list(body)) for title, body in asked_for(result, _FEW_PEOPLE)]
    fixed = [(title, list(body)) for title, body in fixed]

    def card(shown: list[str]) -> str:
        sections: list[Section] = [*fixed, (heading, shown), *asked]
        return assemble(phrases.title(result), sections, result.signature, _FOOTER)

    return next((text for text in map(card, spare) if text.count("\n") < MOST_LINES), "") or card(spare[-1])


def _sections(result: ResultRecord) -> list[Section]:
    system, total = result.system(), result.total
    if result.settings.only:
        return chosen_measures(system)
    bodies = _who(system), _overlap(total), _clicks(system), _names(system)
    return [
        *zip(answers.QUESTIONS, bodies, strict=True),
        ("Live captions", wrapped(streaming.summary(total.streaming) if total.streaming else ())),
        _causes(total),
        ("Other measures", wrapped(_others(total))),
    ]


def _headlines(total: Scores) -> list[str]:
    return [name for name in (word_figure(total), "der") if name and find(total, name)]


def _who(system: System) -> Iterator[str]:
    total = system.total
    rows = grids.rate_rows(total, [*_headlines(total), *(name for name in FIGURES if name in OPT_IN)])
    yield table(rows, "<><") if rows else _not_measured(total, "der")
    yield from wrapped(answers.assigned(total))
    if total.naming and total.naming.contradicted:
        yield wrap(
            f"{answers.wrong_names(total.naming)} These figures hold once the names are corrected.", 2, 4
        )


def _not_measured(total: Scores, measure: str) -> str:
    return wrap(phrases.not_measured(total, measure, "there is nothing to score"), 2, 4)


def _overlap(total: Scores) -> Iterator[str]:
    if not (overlap := total.overlap):
        yield _not_measured(total, "overlap")
        return
    single, both = overlap.regions["single"], overlap.regions["overlap"]
    if not both.seconds:
        yield from wrapped(answers.finding_overlap(total))
        return
    what, figure, alone, together = (
        ("Word error", "tcpwer", single.words, both.words)
        if both.words and both.words.length
        else ("Speaker time wrong", "der", single.der, both.der)
    )
    text = f"{what} goes from {grids.rate(alone)} with one speaker to {grids.rate(together)} in overlap."
    worst = max(causes.parts(total, figure), key=lambda each: each.in_overlap, default=None)
    if worst and worst.in_overlap:
        text += f" {100 * worst.in_overlap / together.fraction[1]:.1f} points of that: {worst.title.lower()}."
    if overlap.one_at_a_time:
        text += " It never gives two speakers at once."
    yield wrap(text, 2, 4)


def _clicks(system: System) -> Iterator[str]:
    total = system.total
    if not (timing := total.timing):
        yield _not_measured(total, "timing")
        return
    faults = answers.clock_faults(system.recordings)
    if not timing.starts:
        yield from wrapped(answers.clicking(total, faults))
        return
    text = f"{percent(timing.click.rate)} of {plural(timing.click.total, 'click')} land"
    if timing.wait:
        text += f". Only segments have times, so a listener typically waits {timing.wait.median:.1f} s."
    else:
        text += f"; starts are typically off by {timing.starts.median:.2f} s."
    if faults:
        recording, worst = next(iter(faults.items()))
        count = len(system.recordings)
        text += f" The clock is off in {len(faults)} of {count}: {recording}" if count > 1 else " The clock"
        text += f" {worst.fault}."
    yield wrap(text, 2, 4)


def _names(system: System) -> Iterator[str]:
    total = system.total
    if not total.naming:
        yield _not_measured(total, "names")
        return
    told = [*answers.safe_names(total.naming), *answers.names_as_given(total)]
    named = [f"{each.label} is {each.name}" for each in total.names or () if each.verdict == "named"]
    if 0 < len(named) <= _FEW_LABELS and not total.identification:
        told = [f"{len(named)} of {total.naming.labels} labels can safely be named: {', '.join(named)}."]
    yield wrap(" ".join(told), 2, 4)


def _causes(total: Scores) -> Section:
    for figure in _headlines(total):
        counts, found = find(total, figure), causes.main_parts(total, figure)
        if found and counts.rate:
            points = causes.points([each.errors for each in found], counts.fraction[1])
            rows = [
                [
                    each.title,
                    amount,
                    f"{percent(each.in_overlap / each.errors, 0)} of it in overlap"
                    if each.in_overlap
                    else "",
                ]
                for each, amount in zip(found, points, strict=True)
            ]
            heading = f"Where the {100 * counts.rate:.2f} points of {FIGURES[figure].short} come from"
            return heading, [table(rows, "<>>")]
    return "", []


def _others(total: Scores) -> Iterator[str]:
    shown = {*_headlines(total), *OPT_IN}
    rates = [
        f"{figure.short} {grids.rate(counts, 2)}"
        for name, figure in FIGURES.items()
        if figure.question == 0 and name not in shown and (counts := find(total, name))
    ]
    if rates:
        yield ", ".join(rates) + "."
    exact = [
        f"{kind} {each.recovered:,}/{each.total:,}"
        for kind, each in (total.terms or {}).items()
        if each.total
    ]
    told = [f"Exact: {', '.join(exact)}."] if exact else []
    told += answers.effort(total)
    told += remarks.briefly_left_out(total)
    if told:
        yield " ".join(told)


def _worst(system: System) -> list[list[str]]:
    """The ways to show the findings, from the longest to the shortest."""
    worst: dict[str, Finding] = {}
    for each in system.findings:
        worst.setdefault(each.kind, each)
    several = len(system.recordings) > 1
    lines = [clip(f"  {printable(finding_line(each, several=several))}", WIDTH) for each in worst.values()]
    heard = [quotes(each) for each in worst.values()]
    quoted = [
        [part for at, line in enumerate(lines) for part in (line, *(heard[at] if at < count else ()))]
        for count in range(len(lines), 0, -1)
    ]
    return [*quoted, *(lines[:count] for count in range(len(lines), -1, -1))]
