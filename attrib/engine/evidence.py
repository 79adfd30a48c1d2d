"""A result with the words and turns behind it, which the JSON lacks and the views draw on."""

from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from attrib.errors import InputError, quote, some
from attrib.matching.joins import Joins, Recording
from attrib.matching.time.batch import Made
from attrib.result import ResultRecord, System


class Evidence(NamedTuple):
    recording: Recording
    kept: Made


class ResultWithEvidence(ResultRecord, kw_only=True, dict=True):
    @cached_property
    def evidence(self) -> dict[str, dict[str, Evidence]]:
        """By system and recording. It is no field, and so stays out of the JSON."""
        return {}

    @property
    def scored_systems(self) -> list[System]:
        """Those that were scored now, and did not come from saved JSON."""
        return [system for system in self.systems if system.name in self.evidence]

    def joins(self, recording: str, system: str | None = None) -> Joins:
        """The joins behind one recording's scores. Those that are slow to make are made only once."""
        name = self.system(system).name
        if name not in self.evidence:
            raise InputError(f"{name} comes from saved JSON, which holds no words or turns; score it again")
        if recording not in (evidence := self.evidence[name]):
            raise InputError(f"no recording is named {quote(recording)}; there are {some(evidence)}")
        return Joins(evidence[recording].recording, self.settings, evidence[recording].kept)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), msgspec.structs.asdict(self)), {"evidence": self.evidence}


def _restore(kind: type[ResultWithEvidence], fields: dict[str, Any]) -> ResultWithEvidence:
    return kind(**fields)
