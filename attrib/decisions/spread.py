"""How far one system's figures spread: over recordings, and over speakers."""

from collections.abc import Mapping

import numpy as np

from attrib.decisions.bootstrap import half_width
from attrib.decisions.figures import fractions
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.result import Interval, SpeakerSpread

# Less speech than this makes a speaker's rate mostly noise.
_LEAST_SPOKEN = {"der": 10, "words": 25}


def intervals(recordings: Mapping[str, Scores]) -> dict[str, Interval]:
    found = {}
    for measure, figure in FIGURES.items():
        counts = np.array(list(fractions(recordings, measure).values()), float).reshape(-1, 2)
        if (width := half_width(counts)) is not None:
            rate = float(counts[:, 0].sum() / counts[:, 1].sum())
            found[measure] = Interval(
                max(rate - width, 0.0), min(rate + width, 1.0 if figure.higher_is_better else np.inf)
            )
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
