"""attrib inside pyannote scripts: a stand-in metric, Annotations, and a second opinion on DER."""

from typing import Any

import msgspec
import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics import diarization

from attrib.arrays import Ints
from attrib.formats.loading import load, load_uem
from attrib.matching.joins import Joins, Recording
from attrib.metrics.counts import pool
from attrib.metrics.der import Der, der, slice_errors
from attrib.metrics.findings import error_spans
from attrib.result import Verification
from attrib.settings import Settings
from attrib.spans import SECOND, difference

_COMPONENTS = ("total", "missed detection", "false alarm", "confusion")
# Seconds per hour scored; times are rounded to microseconds on the way in.
_AGREEMENT = 0.01


class DiarizationErrorRate(diarization.DiarizationErrorRate):  # type: ignore[misc]
    """pyannote.metrics' class of the same name on attrib's engine. As there, `collar` is the total width."""

    def compute_components(
        self,
        reference: Annotation,
        hypothesis: Annotation,
        uem: Timeline | None = None,
        **_: Any,
    ) -> dict[str, float]:
        settings = Settings(convention="pyannote", collar=self.collar / 2, skip_overlap=self.skip_overlap)
        [said], [heard] = load(reference).values(), load(hypothesis).values()
        [region] = [None] if uem is None else load_uem(uem).values()
        counts = _der(Joins(Recording("", said, heard, region), settings))
        components = dict(zip(_COMPONENTS, msgspec.structs.astuple(counts), strict=False))
        return components | {"correct": counts.total - counts.missed - counts.confusion}


def _der(joins: Joins) -> Der:
    return der(slice_errors(joins.counted_time, joins.time_mapping), joins.durations["scored"])


def _annotation(recording: str, spans: Ints, labels: list[str]) -> Annotation:
    segments = [Segment(start, end) for start, end in (spans.T / SECOND).tolist()]
    # A track each, or turns with the same times would overwrite one another.
    records = (
        (segment, track, label)
        for track, (segment, label) in enumerate(zip(segments, labels, strict=True))
        if segment
    )
    return Annotation.from_records(records, uri=recording)


def annotations(joins: Joins) -> dict[str, Annotation]:
    recording = joins.recording.id
    found = {
        name: _annotation(recording, turns.times, [side.speakers[at] for at in turns.speaker.tolist()])
        for name, side, turns in zip(
            ("reference", "hypothesis"), (joins.reference, joins.hypothesis), joins.turns, strict=True
        )
    }
    errors = error_spans(joins, slice_errors(joins.counted_time, joins.time_mapping))
    kinds = [kind for kind, spans in errors.items() for _ in range(spans.shape[1])]
    return found | {"errors": _annotation(recording, np.hstack(list(errors.values())), kinds)}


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
    theirs = Der(*(round(float(metric[name]), 6) for name in _COMPONENTS))
    if _agree(pool(map(_der, recordings)), theirs):
        return Verification(theirs, True, "pyannote.metrics gives the same DER.")
    as_pyannote = msgspec.structs.replace(settings, convention="pyannote")
    rate = "no rate" if theirs.rate is None else f"{theirs.rate:.2%}"
    if not _agree(pool(_der(Joins(joins.recording, as_pyannote)) for joins in recordings), theirs):
        return Verification(
            theirs, False, f"pyannote.metrics gives {rate}, and no convention explains the gap."
        )
    causes = {
        "counts a speaker who overlaps themself once per turn": any(
            not np.all(joins.stacked_time.reference_count == joins.time.reference_count)
            or not np.all(joins.stacked_time.hypothesis_count == joins.time.hypothesis_count)
            for joins in recordings
        ),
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
