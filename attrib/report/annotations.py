"""A recording's two sides and its errors as pyannote's Annotations."""

import numpy as np
from pyannote.core import Annotation, Segment

from attrib.arrays import Ints
from attrib.matching.joins import Joins
from attrib.metrics.stretches import error_spans
from attrib.spans import SECOND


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
    errors = error_spans(joins)
    kinds = [kind for kind, spans in errors.items() for _ in range(spans.shape[1])]
    return found | {"errors": _annotation(recording, np.hstack(list(errors.values())), kinds)}
