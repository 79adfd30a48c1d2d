"""Systems against each other, recording by recording, and the spread of one system over speakers."""

from collections.abc import Mapping

import numpy as np

from attrib.arrays import Floats
from attrib.decisions.bootstrap import half_width
from attrib.decisions.figures import fractions
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.result import Comparison, Interval, SpeakerSpread

# Less speech than this makes a speaker's rate mostly noise.
_LEAST_SPOKEN = {"der": 10, "words": 25}
# A result may rest on up to this many recordings, if they are this much longer than the others.
_FEW, _MUCH_LONGER = 3, 1.5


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


def compare(a: str, first: Mapping[str, Scores], b: str, second: Mapping[str, Scores]) -> list[Comparison]:
    comparisons = []
    for measure, figure in FIGURES.items():
        mine, theirs = fractions(first, measure), fractions(second, measure)
        shared = [recording for recording in mine if recording in theirs]
        counts = np.array([mine[recording] + theirs[recording] for recording in shared], float).reshape(-1, 4)
        if (difference := _difference(counts)) is None:
            continue
        width = half_width(counts)
        better = 1 if figure.higher_is_better else -1
        clear = width is not None and abs(difference) > width + 1e-9
        lead = better * (
            counts[:, 0] / np.maximum(counts[:, 1], 1e-9) - counts[:, 2] / np.maximum(counts[:, 3], 1e-9)
        )
        wins, losses = int((lead > 1e-9).sum()), int((lead < -1e-9).sum())
        comparisons.append(
            Comparison(
                a=a,
                b=b,
                measure=measure,
                difference=difference,
                low=None if width is None else difference - width,
                high=None if width is None else difference + width,
                verdict="clear" if clear else "too few recordings" if width is None else "too close to call",
                winner=(a if better * difference > 0 else b) if clear else None,
                wins=wins,
                losses=losses,
                ties=len(shared) - wins - losses,
                carried_by=[shared[at] for at in _carriers(counts, difference)],
            )
        )
    return comparisons


def _difference(counts: Floats) -> float | None:
    errors, whole, other_errors, other_whole = counts.sum(axis=0).tolist()
    return errors / whole - other_errors / other_whole if whole and other_whole else None


def _carriers(counts: Floats, difference: float) -> list[int]:
    longest = (-counts[:, 1]).argsort(kind="stable")
    for few in range(1, min(_FEW, len(counts) // _FEW) + 1) if abs(difference) > 1e-9 else ():
        top, rest = counts[longest[:few], 1], counts[longest[few:]]
        long = top.mean() > _MUCH_LONGER * rest[:, 1].mean()
        if long and (top.sum() > rest[:, 1].sum() or (_difference(rest) or 0) * difference <= 0):
            return [int(at) for at in longest[:few]]
    return []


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
