"""How far verdicts can be trusted, on real outputs: python -m tests.benchmarks.verdicts"""

import random

import msgspec

import attrib
from attrib.decisions.comparison import compare
from attrib.metrics.scores import Scores
from tests.support import SHARED

DRAWS = 1000


def of_recordings(system, keys):
    recordings = {str(at): system.recordings[key] for at, key in enumerate(keys)}
    return msgspec.structs.replace(
        system, recordings=recordings, total=Scores(coverage=system.total.coverage)
    )


def main():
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


if __name__ == "__main__":
    main()
