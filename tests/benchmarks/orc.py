"""tcORC beside meeteval's two searches: python -m tests.benchmarks.orc [EVERY]

It takes every tenth of NOTSOFAR's recordings, or every EVERYth. meeteval runs under a cap on time and memory.
"""

import logging
import multiprocessing
import resource
import sys
import time

import meeteval

import attrib
from tests.support import SHARED

SECONDS, BYTES = 20, 4 << 30


def timed(run):
    began = time.process_time()
    return run().errors, time.process_time() - began


def capped(search, sides):
    """The errors and the CPU time, or None if it does not finish."""
    mine, theirs = multiprocessing.Pipe()

    def run():
        resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        try:
            theirs.send(timed(lambda: search(*sides, collar=5)))
        except MemoryError:
            theirs.send(None)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    return mine.recv() if mine.poll() else None


def main(every):
    logging.disable(logging.WARNING)
    orc = meeteval.wer.wer.time_constrained_orc
    searches = {"greedy": orc.greedy_time_constrained_orc_wer, "exact": orc.time_constrained_orc_wer}
    pairs = {name: [] for name in searches}
    references = sorted((SHARED / "data/notsofar/ref").iterdir())[::every]
    for reference in references:
        paths = reference, SHARED / "data/notsofar/hyp" / reference.name
        loaded, sides = ([load(path) for path in paths] for load in (attrib.load, meeteval.io.load))
        runs = (
            timed(
                lambda loaded=loaded: attrib.score(*loaded, only="tcorcwer", normalize="none").total.tcorcwer
            )
            for _ in range(2)
        )
        errors, seconds = min(runs)
        for name, search in searches.items():
            if found := capped(search, sides):
                assert errors == found[0] or (name == "greedy" and errors < found[0]), (reference, name)
                pairs[name].append((seconds, found[1]))
    for name, times in pairs.items():
        ours, theirs = map(sum, zip(*times, strict=True))
        print(
            f"{name}: finished {len(times)} of {len(references)} in {theirs:.1f} s, "
            f"attrib in {ours:.2f} s: {theirs / ours:.0f} times"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
