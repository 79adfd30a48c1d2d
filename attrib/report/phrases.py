"""Parts of sentences and cells of tables, worded alike wherever they stand."""

from attrib.errors import plural, some
from attrib.metrics.counts import Rate
from attrib.metrics.der import Der
from attrib.metrics.scores import Scores
from attrib.report.layout import duration, percent
from attrib.result import Comparison, ResultRecord


def title(result: ResultRecord) -> str:
    names = [system.name for system in result.systems]
    systems = some(names) if len(names) < 3 else plural(len(names), "system")
    sample = "a sample of " if result.system().notices_of("sample") else ""
    unit = ", with each character as a word (cpCER, tcpCER)" if result.settings.unit == "characters" else ""
    return (
        f"{systems} against {result.reference}: {sample}{plural(len(result.recordings), 'recording')}{unit}"
    )


def denominator(counts: Rate, unit: str = "") -> str:
    """Without a unit, the counts are of speaker time or of words."""
    whole = counts.fraction[1]
    if unit == "second" or isinstance(counts, Der):
        return f"of {duration(whole)} of speech"
    return f"{'over' if unit == 'speaker' else 'of'} {plural(round(whole), unit or 'word')}"


def share(part: float, whole: float) -> str:
    return percent(part / whole if whole else None)


def named_share(scores: Scores) -> str:
    return percent(scores.naming.named_share if scores.naming else None)


def scope(comparison: Comparison) -> str:
    return " on these recordings" if comparison.scope == "these recordings" else ""


def verdict(comparison: Comparison) -> str:
    if comparison.winner:
        return f"{comparison.winner} is better{scope(comparison)}"
    return "too few recordings to say" if comparison.verdict == "too few recordings" else comparison.verdict


def not_measured(scores: Scores, measure: str, otherwise: str = "--only left it out") -> str:
    return f"Not measured: {scores.unavailable.get(measure, otherwise)}."
