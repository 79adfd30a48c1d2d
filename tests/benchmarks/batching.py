"""What joining short recordings in one pass is worth: python -m tests.benchmarks.batching"""

from unittest import mock

import attrib
from attrib.matching.time import batch
from tests.benchmarks.timing import race, show
from tests.support import SHARED

if __name__ == "__main__":
    sides = [attrib.load(SHARED / "data/voxconverse" / path) for path in ("ref", "hyp/vbx-vad-osd")]

    def together():
        return attrib.score(*sides, only="der").total.der

    times, answers = race(
        {
            "in batches": together,
            "one by one": mock.patch.object(batch, "_TURNS_AT_ONCE", 0)(lambda: together()),
        },
        20,
    )
    assert answers["in batches"] == answers["one by one"]
    print(*(f"{name}: {show(seconds)}" for name, seconds in times.items()), sep="\n")
