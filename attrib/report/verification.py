"""`--verify`: a second opinion on DER from pyannote.metrics."""

import msgspec
import numpy as np
from pyannote.core import Segment, Timeline
from pyannote.metrics import diarization

from attrib.matching.joins import Joins
from attrib.metrics.counts import pool
from attrib.metrics.der import Der, der
from attrib.report.annotations import annotations
from attrib.result import Verification
from attrib.spans import SECOND, difference

# pyannote.metrics' names for the fields of `Der`.
COMPONENTS = ("total", "missed detection", "false alarm", "confusion")
# Seconds per hour scored; times are rounded to microseconds on the way in.
_AGREEMENT = 0.01


def verify_der(recordings: list[Joins]) -> Verification | None:
    """Have pyannote.metrics score the same turns, and say whether a convention explains any gap."""
    recordings = [joins for joins in recordings if joins.has_times]
    if not recordings:
        return None
    settings = recordings[0].settings
    metric = diarization.DiarizationErrorRate(collar=2 * settings.collar, skip_overlap=settings.skip_overlap)
    for joins in recordings:
        sides = annotations(joins)
        region = joins.time.cuts[[0, -1], None] if joins.scope.uem is None else joins.scope.uem
        spans = (difference(region, joins.scope.marked).T / SECOND).tolist()
        metric(sides["reference"], sides["hypothesis"], uem=Timeline([Segment(*span) for span in spans]))
    theirs = Der(*(round(float(metric[name]), 6) for name in COMPONENTS))
    if _agree(pool(map(der, recordings)), theirs):
        return Verification(theirs, True, "pyannote.metrics gives the same DER.")
    as_pyannote = msgspec.structs.replace(settings, convention="pyannote")
    rate = "no rate" if theirs.rate is None else f"{theirs.rate:.2%}"
    if not _agree(pool(der(Joins(joins.recording, as_pyannote)) for joins in recordings), theirs):
        return Verification(
            theirs, False, f"pyannote.metrics gives {rate}, and no convention explains the gap."
        )
    causes = {
        "counts a speaker who overlaps themself once per turn": any(map(_overlaps_self, recordings)),
        "maps speakers after collars and overlap are removed": settings.collar > 0 or settings.skip_overlap,
        "scores speech outside the reference's extent": any(
            joins.scope.extent is not None for joins in recordings
        ),
        "ignores NON-LEX lines": any(joins.scope.non_lexical.size for joins in recordings),
    }
    why = ", and ".join(cause for cause, applies in causes.items() if applies)
    return Verification(
        theirs, False, f"pyannote.metrics gives {rate}, as --convention pyannote does: it {why}."
    )


def _agree(ours: Der | None, theirs: Der) -> bool:
    a, b = (msgspec.structs.astuple(each)[:4] for each in (ours or theirs, theirs))
    return bool(np.allclose(a, b, rtol=0, atol=max(_AGREEMENT * theirs.total / 3600, 1e-3)))


def _overlaps_self(joins: Joins) -> bool:
    stacked, plain = joins.join_times(stack=True), joins.time
    return bool(
        (
            stacked.reference_count + stacked.hypothesis_count
            > plain.reference_count + plain.hypothesis_count
        ).any()
    )
