"""How far one system's figures spread: over recordings, and over speakers."""

from collections.abc import Mapping

from attrib.decisions.bootstrap import around, half_width
from attrib.decisions.figures import count_rows, find
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.result import Interval, SpeakerSpread, System

# Less speech than this makes a speaker's rate mostly noise.
_LEAST_SPOKEN = {"der": 10, "words": 25}


def intervals(system: System) -> dict[str, Interval]:
    found = {}
    for name, figure in FIGURES.items():
        if pooled := find(system.total, name):
            width = half_width(count_rows(system.recordings, name))
            if width is not None:
                found[name] = around(pooled.rate, width, figure)
    return found


def speaker_spread(recordings: Mapping[str, Scores]) -> dict[str, SpeakerSpread]:
    spread = {}
    for measure, least in _LEAST_SPOKEN.items():
        rates = sorted(
            (counts.rate, row.speaker or "", recording)
            for recording, scores in recordings.items()
            for row in scores.speakers or []
            if (counts := getattr(row, measure)) and counts.fraction[1] >= least
        )
        if rates:
            p10, median, p90 = (rates[round(share * (len(rates) - 1))][0] for share in (0.1, 0.5, 0.9))
            spread[measure] = SpeakerSpread(len(rates), p10, median, p90, *rates[-1])
    return spread
