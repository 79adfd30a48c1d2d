"""What changed between two systems, in a few lines."""

from attrib.errors import shorten, some, timestamp
from attrib.metrics.counts import Share
from attrib.metrics.registry import FIGURES, FINDING_TITLES
from attrib.report.layout import wrap
from attrib.result import Changes, Move

_MOST_MOVES = 2
_MOST_TERMS = 5
_LONGEST_NAME = 40


def lines(changes: Changes) -> list[str]:
    told = sentences(changes)
    opening = [wrap(f"From {changes.against} to {changes.system}:")] if told else []
    return [*opening, *(wrap(line, 4, 6) for line in told)]


def sentences(changes: Changes) -> list[str]:
    """A line each for recordings, speakers, terms and findings, where any moved."""
    told = [
        f"{title} ({FIGURES[measure].short}): {', '.join(map(_move, moves[:_MOST_MOVES]))}."
        for title, measure, moves in (
            ("Recordings", changes.measure, changes.recordings),
            ("Speakers", changes.speaker_measure, changes.speakers),
        )
        if measure and moves
    ]
    if changes.terms:
        terms = (
            f"“{shorten(each.term, _LONGEST_NAME)}” {each.before} to {each.after}" for each in changes.terms
        )
        told.append(f"Terms (times wrong): {some(terms, _MOST_TERMS)}.")
    if changes.new.counts or changes.fixed.counts:
        told.append(_findings(changes))
    return told


def _move(move: Move) -> str:
    names = (shorten(name, _LONGEST_NAME) for name in (move.speaker, move.recording) if name)
    return f"{' in '.join(names)} {_amount(move.before)} to {_amount(move.after)}"


def _amount(errors: Share) -> str:
    return f"{errors.count:g} wrong" if errors.rate is None else f"{errors.rate:.1%}"


def _findings(changes: Changes) -> str:
    new, fixed = (sum(each.counts.values()) for each in (changes.new, changes.fixed))
    line = f"Findings: {new:,} new, {fixed:,} fixed."
    if not new:
        return line
    worst = changes.new.worst[0]
    when = "" if worst.time is None else f" at {timestamp(worst.time)}"
    where = shorten(worst.recording, _LONGEST_NAME)
    return f"{line} Worst new: {FINDING_TITLES[worst.kind].lower()} in {where}{when}."
