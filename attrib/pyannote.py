"""attrib inside pyannote scripts: stand-ins for the metrics of pyannote.metrics.

Each is the class of the same name, with attrib's engine doing the counting. So `collar` is the total width.
"""

from typing import Any

import msgspec
import numpy as np
from pyannote.core import Annotation, Timeline
from pyannote.metrics import detection, diarization, identification

from attrib.formats.loading import load, load_uem
from attrib.matching.joins import Joins, Recording
from attrib.metrics.clustering import clustering
from attrib.metrics.der import Der, der, der_under
from attrib.metrics.detection import detection as detect
from attrib.metrics.jer import jer
from attrib.report.verification import COMPONENTS
from attrib.settings import Settings

Components = dict[str, float]


class _StandIn:
    collar: float = 0.0
    skip_overlap: bool = False
    _keeps_to_uem = True

    def compute_components(
        self,
        reference: Annotation,
        hypothesis: Annotation,
        uem: Timeline | None = None,
        **options: Any,
    ) -> Components:
        collar, skip_overlap = self._exclusions(options)
        settings = Settings(convention="pyannote", collar=collar / 2, skip_overlap=skip_overlap)
        [said], [heard] = load(reference).values(), load(hypothesis).values()
        [region] = load_uem(uem).values() if uem is not None and self._keeps_to_uem else [None]
        return self._count(Joins(Recording("", said, heard, region), settings))

    def _exclusions(self, _: dict[str, Any], /) -> tuple[float, bool]:
        return self.collar, self.skip_overlap

    def _count(self, joins: Joins) -> Components:
        raise NotImplementedError


def _speaker_time(counts: Der) -> Components:
    components = dict(zip(COMPONENTS, msgspec.structs.astuple(counts), strict=False))
    return components | {"correct": counts.total - counts.missed - counts.confusion}


class DiarizationErrorRate(_StandIn, diarization.DiarizationErrorRate):  # type: ignore[misc]
    def _count(self, joins: Joins) -> Components:
        return _speaker_time(der(joins))


class IdentificationErrorRate(_StandIn, identification.IdentificationErrorRate):  # type: ignore[misc]
    """Only equal labels match, and a call may bring its own `collar` and `skip_overlap`."""

    def _exclusions(self, options: dict[str, Any], /) -> tuple[float, bool]:
        given = {name: value for name, value in options.items() if value is not None}
        return given.get("collar", self.collar), given.get("skip_overlap", self.skip_overlap)

    def _count(self, joins: Joins) -> Components:
        labels = {label: number for number, label in enumerate(joins.speakers.hypothesis)}
        mapping = np.array([labels.get(person, -1) for person in joins.speakers.reference], np.int64)
        return _speaker_time(der_under(joins, mapping)[0])


class JaccardErrorRate(_StandIn, diarization.JaccardErrorRate):  # type: ignore[misc]
    def _count(self, joins: Joins) -> Components:
        counts = jer(joins)
        return {"speaker count": counts.speakers, "speaker error": counts.errors}


class DetectionErrorRate(_StandIn, detection.DetectionErrorRate):  # type: ignore[misc]
    def _count(self, joins: Joins) -> Components:
        counts = detect(joins)
        return {"total": counts.total, "miss": counts.missed, "false alarm": counts.false_alarm}


class DiarizationPurity(_StandIn, diarization.DiarizationPurity):  # type: ignore[misc]
    _keeps_to_uem = False

    def _count(self, joins: Joins) -> Components:
        counts = clustering(joins)
        return {"total": counts.hypothesis_seconds, "correct": counts.pure}


class DiarizationCoverage(_StandIn, diarization.DiarizationCoverage):  # type: ignore[misc]
    _keeps_to_uem = False

    def _count(self, joins: Joins) -> Components:
        counts = clustering(joins)
        return {"total": counts.reference_seconds, "correct": counts.covered}
