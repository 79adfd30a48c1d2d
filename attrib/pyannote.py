"""attrib inside pyannote scripts: stand-ins for the metrics of pyannote.metrics."""

from typing import Any

import msgspec
from pyannote.core import Annotation, Timeline
from pyannote.metrics import diarization

from attrib.formats.loading import load, load_uem
from attrib.matching.joins import Joins, Recording
from attrib.metrics.der import der
from attrib.report.verification import COMPONENTS
from attrib.settings import Settings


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
        counts = der(Joins(Recording("", said, heard, region), settings))
        components = dict(zip(COMPONENTS, msgspec.structs.astuple(counts), strict=False))
        return components | {"correct": counts.total - counts.missed - counts.confusion}
