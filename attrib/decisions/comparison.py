"""Two systems against each other, recording by recording or, with too few, block by block."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from attrib.arrays import Floats, Ints
from attrib.decisions.figures import find, fractions, is_absent
from attrib.decisions.sign_flip import FEWEST_UNITS, LEVEL, independent_runs, sign_flip_test
from attrib.metrics.measure import Figure
from attrib.metrics.registry import FIGURES
from attrib.result import Comparison, System, Verdict

# A result may rest on up to this many recordings, if they are this much longer than the others.
_FEW, _MUCH_LONGER = 3, 1.5
_LEVEL_PEGGING = 1e-9


class _Units(NamedTuple):
    """Recordings, or blocks of them."""

    # Each one's part of the pooled difference, and its weight. Both sum to the whole.
    parts: Floats
    weights: Floats
    # Where only one system lacks the recording, the sign of a difference that goes against that system.
    forfeits: Ints

    @property
    def few(self) -> bool:
        return bool(np.count_nonzero(self.weights) < FEWEST_UNITS)


def compare(a: System, b: System) -> Iterator[Comparison]:
    for figure in FIGURES.values():
        alike = not figure.basis or find(a.total, figure.basis) == find(b.total, figure.basis)
        whole = all(find(each.total, figure.name) and figure.name not in each.outdated for each in (a, b))
        if alike and whole and (found := _on_figure(a, b, figure)):
            yield found


def _on_figure(a: System, b: System, figure: Figure) -> Comparison | None:
    mine, theirs = fractions(a.recordings, figure.name), fractions(b.recordings, figure.name)
    shared = [recording for recording in mine if recording in theirs]
    # A row per recording: a's numerator and denominator, then b's.
    counts = np.array([mine[recording] + theirs[recording] for recording in shared], float).reshape(-1, 4)
    if (difference := _difference(counts)) is None:
        return None
    worse = -1 if figure.higher_is_better else 1
    # 1 where only a lacks the recording, and -1 where only b does.
    lacks = np.array([is_absent(a.recordings[key]) - is_absent(b.recordings[key]) for key in shared])
    recordings = _units(counts, worse * lacks)
    blocks = (
        _blocks(a, b, figure.name, dict(zip(shared, worse * lacks, strict=True))) if recordings.few else None
    )
    verdict, p, sign, bounds = _judge(blocks or recordings)
    rates = counts[:, ::2] / np.maximum(counts[:, 1::2], _LEVEL_PEGGING)
    behind = np.where(lacks, lacks, worse * (rates[:, 0] - rates[:, 1]))
    wins, losses = int((behind < -_LEVEL_PEGGING).sum()), int((behind > _LEVEL_PEGGING).sum())
    return Comparison(
        a=a.name,
        b=b.name,
        measure=figure.name,
        difference=difference,
        low=bounds and bounds[0],
        high=bounds and bounds[1],
        p=p,
        verdict=verdict,
        scope="these recordings" if blocks else "recordings like these",
        winner={0: None, worse: b.name, -worse: a.name}[sign],
        wins=wins,
        losses=losses,
        ties=len(shared) - wins - losses,
        carried_by=[shared[at] for at in _carriers(counts, difference)],
    )


def _blocks(a: System, b: System, figure: str, forfeits: dict[str, int]) -> _Units | None:
    """Runs of blocks, if both systems have the same blocks and enough of them."""
    mine, theirs = a.blocks.get(figure, {}), b.blocks.get(figure, {})
    if not all(key in mine and len(mine[key]) == len(theirs.get(key, ())) for key in forfeits):
        return None
    counts = np.vstack([np.hstack((mine[key], theirs[key])) for key in forfeits]).astype(float)
    blocks = _units(counts, np.repeat(list(forfeits.values()), [len(mine[key]) for key in forfeits]))
    if blocks.few:
        return None
    starts = independent_runs(blocks.parts, blocks.weights)
    parts, weights, lost = (np.add.reduceat(each, starts) for each in blocks)
    return _Units(parts, weights, np.sign(lost))


def _units(counts: Floats, forfeits: Ints) -> _Units:
    errors, wholes = counts[:, ::2], counts[:, 1::2]
    # Where the denominators differ, a unit counts only for how far it is from the usual rate.
    excess = (errors - wholes * (errors.sum() / wholes.sum())) / wholes.sum(axis=0)
    return _Units(excess[:, 0] - excess[:, 1], (wholes / wholes.sum(axis=0)).mean(axis=1), forfeits)


def _judge(units: _Units) -> tuple[Verdict, float | None, int, tuple[float, float] | None]:
    """The verdict, its p, the sign of a clear difference, and the range."""
    parts, _, forfeits = units
    if abs(parts).max() <= _LEVEL_PEGGING and not forfeits.any():
        return "the same", 1.0, 0, (0.0, 0.0)
    if units.few:
        return "too few recordings", None, 0, None
    p, bounds = sign_flip_test(*units)
    sign = int(np.sign(forfeits.sum() or parts[forfeits == 0].sum())) if p <= LEVEL else 0
    excluded = 0 if not bounds else (bounds[0] > _LEVEL_PEGGING) - (bounds[1] < -_LEVEL_PEGGING)
    undecided: Verdict = "missing recordings" if forfeits.any() else "too close to call"
    return "clear" if sign else undecided, p, sign, bounds if excluded == sign else None


def _difference(counts: Floats) -> float | None:
    errors, whole, other_errors, other_whole = counts.sum(axis=0).tolist()
    return errors / whole - other_errors / other_whole if whole and other_whole else None


def _carriers(counts: Floats, difference: float) -> list[int]:
    longest = (-counts[:, 1]).argsort(kind="stable")
    for few in range(1, min(_FEW, len(counts) // _FEW) + 1) if abs(difference) > _LEVEL_PEGGING else ():
        top, rest = counts[longest[:few], 1], counts[longest[few:]]
        long = top.mean() > _MUCH_LONGER * rest[:, 1].mean()
        if long and (top.sum() > rest[:, 1].sum() or (_difference(rest) or 0) * difference <= 0):
            return [int(at) for at in longest[:few]]
    return []
