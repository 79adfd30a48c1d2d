"""How far one system is from each of the others, recording by recording."""

from typing import NamedTuple

from attrib.decisions.figures import find
from attrib.metrics.measure import Figure
from attrib.metrics.registry import FIGURES
from attrib.report import grids
from attrib.result import ResultRecord, System


class Difference(NamedTuple):
    other: System
    figure: Figure
    # The system's rate minus the other's, in each recording where both have one.
    points: dict[str, float]


def differences(result: ResultRecord, system: System) -> list[Difference]:
    return [
        _difference(system, other, measure)
        for other in result.systems
        if other is not system
        for measure in _leading_measures(system, other)
    ]


def own_duels(result: ResultRecord, system: System) -> list[grids.Duel]:
    """Those that the system is in: all the pairs of six systems would bury the rest of its overview."""
    pairs = dict.fromkeys((each.a, each.b) for each in result.comparisons)
    return [duel for pair, duel in zip(pairs, grids.duels(result), strict=True) if system.name in pair]


def _leading_measures(system: System, other: System) -> list[str]:
    """One for time and one for words, so that many systems fit; failing those, any that the two share."""
    shared = [
        name
        for name in FIGURES
        if find(system.total, name) and find(other.total, name) and name not in other.outdated
    ]
    words = "tcpwer" if "tcpwer" in shared else "cpwer"
    return [name for name in ("der", words) if name in shared] or shared[:1]


def _difference(system: System, other: System, measure: str) -> Difference:
    mine, theirs = _rates(system, measure), _rates(other, measure)
    points = {key: 100 * (rate - theirs[key]) for key, rate in mine.items() if key in theirs}
    return Difference(other, FIGURES[measure], points)


def _rates(system: System, measure: str) -> dict[str, float]:
    found = {key: find(scores, measure) for key, scores in system.recordings.items()}
    return {key: counts.rate for key, counts in found.items() if counts and counts.rate is not None}
