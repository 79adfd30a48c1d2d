"""Several systems on one screen: their order, what cannot be told apart, and why they differ."""

from collections.abc import Iterator
from itertools import pairwise

from attrib.decisions.figures import WORD_FIGURES, find, first_shared
from attrib.metrics.registry import FIGURES, OPT_IN
from attrib.report import answers, causes, changes, grids, phrases
from attrib.report.cards import Section, tabled, wrapped
from attrib.report.full_card import several_systems
from attrib.result import Comparison, ResultRecord, System

_MOST_EXPLAINED = 3


def ranked(result: ResultRecord) -> tuple[str | None, list[System]]:
    """The figure that ranks the systems, and their order. A rate of matches alone could be gamed."""
    fair = [name for name, figure in FIGURES.items() if not figure.of_matches]
    lead = first_shared(result.systems, [*WORD_FIGURES, *fair])
    if lead is None:
        return None, result.systems
    worse = -1 if FIGURES[lead].higher_is_better else 1
    return lead, sorted(result.systems, key=lambda each: worse * find(each.total, lead).rate)


def sections(result: ResultRecord) -> list[Section]:
    lead, order = ranked(result)
    if lead is None:
        return several_systems(result)
    duels = {frozenset((each.a, each.b)): each for each in result.comparisons if each.measure == lead}
    reasons = (
        _why(a, b, duel) for a, b in pairwise(order) if (duel := duels.get(frozenset((a.name, b.name))))
    )
    return [
        (f"{FIGURES[lead].title}, best first", tabled(_ranking(order, lead, duels), None)),
        ("Why", wrapped([*list(reasons)[:_MOST_EXPLAINED], *_clear_wins(result, lead)])),
        *(
            ("Other answers" * (at == 0), tabled(grid, None))
            for at, grid in enumerate(_others(result, order, lead))
        ),
        ("Take care", wrapped(_warnings(order))),
    ]


def _ranking(order: list[System], lead: str, duels: dict[frozenset[str], Comparison]) -> grids.Grid:
    rows = [["#", "System", FIGURES[lead].short, "95% interval", "Cannot be told from"]]
    for place, system in enumerate(order, 1):
        level = (
            f"#{at}"
            for at, other in enumerate(order, 1)
            if (duel := duels.get(frozenset((system.name, other.name)))) and not duel.winner
        )
        rate = grids.rate(find(system.total, lead), 2)
        rows.append([str(place), system.name, rate, grids.interval(system, lead), ", ".join(level)])
    return grids.given(rows, "<<>><")


def _why(a: System, b: System, duel: Comparison) -> str:
    gap = f"{100 * abs(duel.difference):.2f} points"
    if duel.verdict == "the same":
        return f"{a.name} and {b.name} are the same."
    if duel.winner == a.name:
        text = f"{a.name} is better than {b.name} by {gap}{phrases.scope(duel)}."
    else:
        text = f"{a.name} leads {b.name} by {gap}: {phrases.verdict(duel)}."
    mine, theirs = (
        {
            part.title: part.errors / find(each.total, duel.measure).fraction[1]
            for part in causes.parts(each.total, duel.measure)
        }
        for each in (a, b)
    )
    if mine and theirs:
        cause = max(mine, key=lambda title: theirs[title] - mine[title])
        text += (
            f" The largest cause is {cause.lower()}: {100 * mine[cause]:.1f} points "
            f"against {100 * theirs[cause]:.1f}."
        )
    return text


def _clear_wins(result: ResultRecord, lead: str) -> Iterator[str]:
    for system in result.systems if len(result.systems) == 2 else ():
        won = [each for each in result.comparisons if each.winner == system.name and each.measure != lead]
        if won:
            figures = ", ".join(FIGURES[each.measure].short for each in won)
            yield f"{system.name} is better on {figures}{phrases.scope(won[0])}."


def _others(result: ResultRecord, order: list[System], lead: str) -> Iterator[grids.Grid]:
    """The other questions' figures and the terms, a row per system."""
    overlap = "overlap.tcpwer" if lead == "tcpwer" else "overlap.der"
    wanted = ["der", "wer", overlap, "click", "streaming.late", *(name for name in FIGURES if name in OPT_IN)]
    names = [name for name in (FIGURES if result.settings.only else wanted) if name != lead]
    rows = [["System", *(FIGURES[name].short for name in names), "Safely named"]]
    for system in order:
        total = system.total
        rates = ("-" if name in system.outdated else grids.rate(find(total, name), 2) for name in names)
        rows.append([system.name, *rates, phrases.named_share(total)])
    kinds = list(
        dict.fromkeys(
            kind for each in order for kind, terms in (each.total.terms or {}).items() if terms.total
        )
    )
    exact = [["System", *(f"{kind.capitalize()} exact" for kind in kinds)]]
    for system in order:
        terms = ((system.total.terms or {}).get(kind) for kind in kinds)
        exact.append(
            [system.name, *(f"{each.recovered:,} of {each.total:,}" if each else "-" for each in terms)]
        )
    yield from (grid for grid in map(grids.given, (rows, exact)) if len(grid.align) > 1)


def _warnings(order: list[System]) -> Iterator[str]:
    for system in order:
        if (naming := system.total.naming) and naming.contradicted:
            yield f"{system.name}: {answers.wrong_names(naming)}"
    off = [
        f"{len(faults)} for {each.name}"
        for each in order
        if (faults := answers.clock_faults(each.recordings))
    ]
    if off:
        yield f"Recordings whose clock is off: {', '.join(off)}."


def what_changed(result: ResultRecord) -> list[list[str]]:
    """The ways to show it, from the longest to the shortest."""
    blocks = [lines for each in result.changes if (lines := changes.lines(each))]
    return [[line for block in blocks[:count] for line in block] for count in range(len(blocks), -1, -1)]
