"""How far verdicts can be trusted, on real outputs: python -m tests.benchmarks.verdicts [DRAWS]"""

import random
import sys
from functools import partial
from itertools import combinations

import msgspec
import numpy as np

import attrib
from attrib.decisions.blocks import blocks
from attrib.decisions.comparison import compare
from attrib.metrics.counts import pool
from attrib.metrics.der import Der
from attrib.metrics.scores import Scores
from attrib.result import System
from attrib.spans import SECOND
from tests.support import SHARED

DRAWS = int(sys.argv[1]) if sys.argv[1:] else 1000
SIZES = 1, 3, 6, 16
# The mean length of a stretch that is swapped.
MINUTES = 1, 5
GAP = 0.02


def of_recordings(system, keys):
    recordings = {str(at): system.recordings[key] for at, key in enumerate(keys)}
    return msgspec.structs.replace(system, recordings=recordings)


def ranges():
    folder, generator = SHARED / "data/voxconverse", random.Random(0)
    result = attrib.score(folder / "ref", sorted(folder.glob("hyp/*")), only="der")
    truth = result.comparisons[0].difference
    for size in (6, 16, 64):
        held = 0
        for _ in range(DRAWS):
            keys = generator.choices(list(result.recordings), k=size)
            [found] = compare(*(of_recordings(each, keys) for each in result.systems))
            held += found.low is not None and found.low <= truth <= found.high
        print(f"{size} recordings: the range holds the whole corpus's difference in {held / DRAWS:.1%}")


def real_blocks(result, figure):
    """For each system, each recording's array of errors and lengths by block."""
    return [
        [
            np.array(
                blocks(
                    msgspec.structs.replace(system, recordings={key: scores}),
                    partial(result.joins, system=system.name),
                )[figure][key]
            )
            for key, scores in system.recordings.items()
        ]
        for system in result.systems
    ]


def from_blocks(name, recordings, coverage, gap):
    """Every figure is tested alike, so DER stands for whichever was counted."""
    counts = {
        str(at): np.column_stack((each[:, 0] + gap * each[:, 1], each[:, 1]))
        for at, each in enumerate(recordings)
    }
    scores = {
        key: Scores(coverage=coverage, der=Der(each[:, 1].sum(), each[:, 0].sum(), 0, 0))
        for key, each in counts.items()
    }
    total = Scores(coverage=coverage, der=pool(each.der for each in scores.values()))
    return System(name=name, total=total, recordings=scores, blocks={"der": counts})


def swapped(a, b, minutes, generator):
    """The two outputs change places at random, in stretches of this mean length."""
    stretch = (generator.random(len(a)) < 1 / minutes).cumsum()
    swap = (generator.random(len(a) + 1) < 0.5)[stretch, None]
    return np.where(swap, b, a), np.where(swap, a, b)


def swaps(title, result, figure, generator):
    pairs, coverage = list(combinations(real_blocks(result, figure), 2)), result.total.coverage
    for minutes in MINUTES:
        for size in SIZES:
            false = found = 0
            for _ in range(DRAWS):
                a, b = pairs[generator.integers(len(pairs))]
                chosen = generator.choice(len(a), size, replace=size > len(a))
                a, b = zip(*(swapped(a[at], b[at], minutes, generator) for at in chosen), strict=True)
                [alike], [apart] = (
                    compare(from_blocks("a", a, coverage, 0), from_blocks("b", b, coverage, gap))
                    for gap in (0, GAP)
                )
                false += alike.verdict == "clear"
                found += apart.winner == "a"
            print(
                f"{title}, {size} recordings, swaps of {minutes} min: "
                f"{false / DRAWS:.1%} clear; "
                f"2 points found in {found / DRAWS:.1%}"
            )


def slipped(joins, generator):
    """The output, with two of its labels changing places from a random moment on."""
    turns, labels = joins.turns.hypothesis, joins.shape[1]
    one, other = generator.choice(labels, 2, replace=labels < 2)
    after = np.arange(labels)
    after[[one, other]] = other, one
    speaker = np.where(turns.times[0] > generator.choice(turns.times[0]), after[turns.speaker], turns.speaker)
    return list(zip(map(str, speaker), *(turns.times / SECOND).tolist(), strict=True))


def slips(result, folder, generator):
    for size in SIZES[:2]:
        false = 0
        for _ in range(DRAWS):
            keys = generator.choice(list(result.recordings), size, replace=False).tolist()
            joins = {key: result.joins(key, generator.choice(result.systems).name) for key in keys}
            systems = {
                name: attrib.load({key: slipped(joins[key], generator) for key in keys}) for name in "ab"
            }
            reference = attrib.load([folder / f"{key}.rttm" for key in keys])
            false += attrib.score(reference, systems, only="der", jobs=1).comparisons[0].verdict == "clear"
        print(f"AMI DER, {size} recordings, a slip of labels in each output: {false / DRAWS:.1%} clear")


def real_gaps(result):
    """The real pairs of outputs for single meetings, by how far apart they are."""
    clear = {2: [], 5: [], 10: [], 100: []}
    for a, b in combinations(real_blocks(result, "der"), 2):
        for pair in zip(a, b, strict=True):
            [found] = compare(
                *(
                    from_blocks(name, [each], result.total.coverage, 0)
                    for name, each in zip("ab", pair, strict=True)
                )
            )
            clear[min(most for most in clear if abs(found.difference) * 100 < most)].append(
                found.verdict == "clear"
            )
    for most, each in clear.items():
        print(f"AMI DER, single meetings under {most} points apart: {sum(each)} of {len(each)} clear")


def main():
    ami, calls, generator = SHARED / "data/ami", SHARED / "data/earnings21-eval10", np.random.default_rng(0)
    meetings = attrib.score(ami / "ref", sorted(ami.glob("hyp/*")), only="der", jobs=1)
    real_gaps(meetings)
    swaps("AMI DER", meetings, "der", generator)
    slips(meetings, ami / "ref", generator)
    shows = SHARED / "data/voxconverse"
    swaps(
        "VoxConverse DER",
        attrib.score(shows / "ref", sorted(shows.glob("hyp/*")), only="der", jobs=1),
        "der",
        generator,
    )
    words = attrib.score(calls / "ref", sorted(calls.glob("hyp/*"))[:3], only="wer", jobs=1)
    swaps("Earnings-21 WER", words, "wer", generator)
    ranges()


if __name__ == "__main__":
    main()
