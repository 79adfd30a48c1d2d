"""A run's result: what the JSON holds, and the evidence that the other views draw on."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from attrib.decisions.comparison import Comparison, Interval, SpeakerSpread
from attrib.errors import InputError, quote, some
from attrib.formats.parsing.source import read_text
from attrib.matching.joins import Joins, Recording
from attrib.metrics.counts import Record
from attrib.metrics.der import Der
from attrib.metrics.findings import Finding
from attrib.metrics.scores import Scores
from attrib.metrics.word_errors import WordErrors
from attrib.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from attrib.report.moment import Moment

SCHEMA_VERSION = 1
Evidence = dict[str, tuple[Recording, dict[str, object]]]


class Slice(Record, frozen=True):
    column: str
    value: str
    recordings: int
    # None when the table is of recordings.
    speakers: int | None
    der: Der | None
    cpwer: WordErrors | None
    tcpwer: WordErrors | None


class Check(Record, frozen=True):
    system: str
    requirement: str
    value: float | None
    passed: bool
    detail: str


class Verification(Record, frozen=True):
    pyannote: Der
    agrees: bool
    explanation: str


class Input(Record, frozen=True):
    path: str
    sha256: str


class System(msgspec.Struct, kw_only=True):
    name: str
    # True for a system that came from a saved result.
    baseline: bool = False
    notices: list[str]
    total: Scores
    intervals: dict[str, Interval] = {}
    speaker_spread: dict[str, SpeakerSpread] = {}
    slices: list[Slice] = []
    verification: Verification | None = None
    recordings: dict[str, Scores]
    findings: list[Finding] = []


class Result(msgspec.Struct, kw_only=True, dict=True):
    """`total`, `recordings`, `findings` and `notices` are the first system's."""

    schema_version: int = SCHEMA_VERSION
    signature: str
    settings: Settings
    reference: str
    # A checksum of the reference's content and the UEM's.
    fingerprint: str
    inputs: list[Input] = []
    systems: list[System]
    comparisons: list[Comparison] = []
    requirements: list[Check] = []

    def __repr__(self) -> str:
        return f"<Result of {some(system.name for system in self.systems)}: {self.signature}>"

    def __str__(self) -> str:
        from attrib.report.terminal import scorecard

        return scorecard(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (msgspec.structs.asdict(self), vars(self))

    @property
    def total(self) -> Scores:
        return self.systems[0].total

    @property
    def recordings(self) -> dict[str, Scores]:
        return self.systems[0].recordings

    @property
    def findings(self) -> list[Finding]:
        return self.systems[0].findings

    @property
    def notices(self) -> list[str]:
        return self.systems[0].notices

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.requirements)

    def system(self, name: str | None = None) -> System:
        for system in self.systems:
            if name in (None, system.name):
                return system
        raise InputError(
            f"no system is named {quote(name)}; there are {some(each.name for each in self.systems)}"
        )

    def keep_evidence(self, system: str, evidence: Evidence) -> None:
        vars(self).setdefault("evidence", {})[system] = evidence

    def has_evidence(self, system: str) -> bool:
        return system in vars(self).get("evidence", {})

    def joins(self, recording: str, system: str | None = None) -> Joins:
        """The joins behind one recording's scores. What `Joins.kept` let go is made again on demand."""
        name = self.system(system).name
        if not self.has_evidence(name):
            raise InputError(f"{name} comes from saved JSON, which holds no words or turns; score it again")
        evidence: Evidence = vars(self)["evidence"][name]
        if recording not in evidence:
            raise InputError(f"no recording is named {quote(recording)}; there are {some(evidence)}")
        return Joins(evidence[recording][0], self.settings, evidence[recording][1])

    def at(self, recording: str, seconds: float, system: str | None = None) -> "Moment":
        """The turns, words and findings at a moment."""
        from attrib.report.moment import moment

        return moment(self.joins(recording, system), self.system(system).findings, seconds)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def to_pandas(self) -> "dict[str, pd.DataFrame]":
        """The tables `recordings`, `speakers`, `names`, `words` and `findings`."""
        from attrib.report.tables import tables

        return tables(self)

    def annotations(self, recording: str, system: str | None = None) -> dict[str, Any]:
        """pyannote Annotations of the `reference`, the `hypothesis` and the `errors`."""
        from attrib.pyannote import annotations

        return annotations(self.joins(recording, system))


def _restore(fields: dict[str, Any], extras: dict[str, Any]) -> Result:
    result = Result(**fields)
    vars(result).update(extras)
    return result


class _Versioned(msgspec.Struct):
    schema_version: int


def load_result(path: Any) -> Result:
    """Open a result that `--json` saved."""
    text = read_text(Path(path))
    try:
        version = msgspec.json.decode(text, type=_Versioned).schema_version
        if version != SCHEMA_VERSION:
            raise InputError(
                f"{path}: has schema version {version}, and this attrib reads {SCHEMA_VERSION}; "
                "upgrade attrib"
            )
        result = msgspec.json.decode(text, type=Result)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path}: not a result that attrib saved ({error}); write one with attrib score --json"
        ) from None
    if not result.systems:
        raise InputError(f"{path}: holds no system; write it again with attrib score --json")
    return result
