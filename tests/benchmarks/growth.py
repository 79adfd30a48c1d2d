"""What ten times the input costs, and what happens at the limits: python -m tests.benchmarks.growth

Each run is the default scorecard in a new process on one core, under a cap of 4 GB. Start-up is not counted.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import attrib
from tests.benchmarks.synthetic import by_word, meeting, output_for, save
from tests.benchmarks.timing import show
from tests.support import distinct_words, rttm

CAP = 4 * 2**30


def written(folder, suffix, said, heard):
    paths = folder / f"ref{suffix}", folder / f"hyp{suffix}"
    for path, text in zip(paths, (said, heard), strict=True):
        path.write_text(text)
    return paths


def unrelated(folder, turns, speakers):
    def side(seed):
        generator = np.random.default_rng(seed)
        times = generator.uniform(0.3, 2, 2 * turns).cumsum().round(2).reshape(-1, 2).tolist()
        who = generator.permutation(turns) % speakers
        return rttm((f"s{seed}_{each}", *span) for each, span in zip(who.tolist(), times, strict=True))

    return written(folder, ".rttm", side(0), side(1)), {}


def simultaneous(folder, turns):
    text = rttm((f"s{at}", at / 1000, at / 1000 + 10) for at in range(turns))
    return written(folder, ".rttm", text, text), {}


def named_lines(folder, words):
    said = meeting(words / 10_000, 5)
    texts = ("".join(f"{who}: {text}\n" for who, _, _, text in rows) for rows in (said, output_for(said)))
    return written(folder, ".txt", *texts), {}


def saved(folder, said, heard):
    return save(folder / "ref.json", {"m": said}), save(folder / "hyp.json", {"m": heard})


def at_time_zero(folder, words):
    said = meeting(words / 10_000, 5)
    sides = ([(who, 0, 0, word) for who, _, _, word in by_word(rows)] for rows in (said, output_for(said)))
    return saved(folder, *sides), {"no_audit": True}


def with_a_list(folder, option, lines):
    said, path = meeting(3, 5), folder / "list.txt"
    path.write_text("\n".join(lines))
    return saved(folder, said, output_for(said)), {option: path}


def chained(folder, groups):
    words = distinct_words(groups + 1).split()
    return with_a_list(folder, "equivalents", map(", ".join, pairwise(words)))


def terms(folder, count):
    return with_a_list(folder, "terms", (f"{word} {word}" for word in distinct_words(count).split()))


GROWING = {
    "Turns of 4 speakers, at unrelated times": (lambda folder, size: unrelated(folder, size, 4), 20_000),
    "Turns of 1,000 speakers, at unrelated times": (lambda folder, size: unrelated(folder, size, 1000), 5000),
    "Speakers with 5 turns each, at unrelated times": (
        lambda folder, size: unrelated(folder, 5 * size, size),
        1000,
    ),
    "Words in `Name: text` lines": (named_lines, 20_000),
    "Words all at time zero": (at_time_zero, 10_000),
    "Chained `--equivalents`": (chained, 2000),
    "`--terms`, on 30,000 words": (terms, 2000),
    "Simultaneous turns": (simultaneous, 800),
}


def cost(sides, options):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    str(attrib.score([("A", 0, 1, "a")], [("A", 0, 1, "b")]))
    began, remark = time.process_time(), ""
    try:
        total = attrib.score(*sides, excerpt=False, **options).total
        remark = ", ".join(f"no {name}" for name, why in total.unavailable.items() if "more than" in why)
    except attrib.InputError:
        remark = "refused"
    megabytes = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return f"{show(time.process_time() - began)}, {megabytes:,.0f} MB{remark and ', ' + remark}"


def main(wanted):
    print("| Input | Size | At that size | At ten times |\n|---|---|---|---|")
    context = get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool,
    ):
        for name, (make, size) in GROWING.items():
            if wanted in name:
                costs = (pool.submit(cost, *make(Path(folder), each)).result() for each in (size, 10 * size))
                print(f"| {name} | {size:,} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main("".join(sys.argv[1:]))
