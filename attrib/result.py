"""The records that a result's JSON holds."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from attrib.errors import InputError, quote, some, storable
from attrib.metrics.attribution import Matrix
from attrib.metrics.counts import Record, Share
from attrib.metrics.der import Der
from attrib.metrics.findings import Finding
from attrib.metrics.names import LabelName
from attrib.metrics.scores import Scores
from attrib.metrics.word_errors import WordErrors
from attrib.settings import Settings

SCHEMA_VERSION = 1
Verdict = Literal["clear", "too close to call", "the same", "too few recordings", "missing recordings"]
NoticeKind = Literal["wrong_names", "reading", "pairing", "partial_total", "output", "sample", "baseline"]


class Notice(NamedTuple):
    kind: NoticeKind
    text: str


class Interval(Record, frozen=True):
    low: float
    high: float


class Comparison(Record, frozen=True, kw_only=True):
    a: str
    b: str
    measure: str
    # a minus b, pooled over the recordings that both have.
    difference: float
    low: float | None
    high: float | None
    p: float | None = None
    verdict: Verdict
    # A verdict from blocks of a few recordings says nothing of other recordings.
    scope: Literal["recordings like these", "these recordings"] = "recordings like these"
    winner: str | None
    # Recordings in which a is better, worse, and level.
    wins: int
    losses: int
    ties: int
    # The few longest recordings, if without them the difference would change sign or lose most of its data.
    carried_by: list[str]


class Move(Record, frozen=True, kw_only=True):
    """The errors in one recording, or of one person in it, on either side."""

    recording: str
    speaker: str | None = None
    before: Share
    after: Share


class TermMove(Record, frozen=True, kw_only=True):
    term: str
    kind: str
    # The mentions that were lost, changed or given to the wrong speaker.
    before: int
    after: int


class FindingChanges(Record, frozen=True):
    # How many there are of each kind.
    counts: dict[str, int] = {}
    worst: list[Finding] = []


class Changes(Record, frozen=True, kw_only=True):
    """What moved most between `against`, which is before, and `system`, which is after."""

    system: str
    against: str
    # The figures that the moves count; None if the two share none.
    measure: str | None
    speaker_measure: str | None
    recordings: list[Move]
    speakers: list[Move]
    terms: list[TermMove]
    new: FindingChanges
    fixed: FindingChanges


class SpeakerSpread(Record, frozen=True):
    speakers: int
    p10: float
    median: float
    p90: float
    worst: float
    worst_speaker: str
    worst_recording: str


class Slice(Record, frozen=True):
    column: str
    value: str
    recordings: int
    # None when the table is of recordings.
    speakers: int | None
    der: Der | None
    cpwer: WordErrors | None
    tcpwer: WordErrors | None
    # For a table of recordings, the other headline figures.
    figures: dict[str, Share] = {}


class Macro(Record, frozen=True, kw_only=True):
    """By figure, the plain mean of its rates over the values of one column of the slices."""

    column: str
    values: list[str]
    rates: dict[str, float]
    intervals: dict[str, Interval] = {}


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


class Disagreement(Record, frozen=True, kw_only=True):
    """The other references' word errors against the first, pooled."""

    errors: int
    words: int
    rate: float | None
    recordings: int


class System(msgspec.Struct, kw_only=True):
    name: str
    # True for a system that came from a saved result.
    baseline: bool = False
    # The figures that have been defined anew since then.
    outdated: list[str] = []
    # The kinds of finding that were not looked for then, or in another way.
    unsought: list[str] = []
    notices: list[str] = []
    # The kind of each notice. Results of version 0.1 have none.
    notice_kinds: list[NoticeKind] = []
    total: Scores
    intervals: dict[str, Interval] = {}
    speaker_spread: dict[str, SpeakerSpread] = {}
    slices: list[Slice] = []
    macro: Macro | None = None
    # With few recordings: by figure and recording, the numerator and denominator in each block of time.
    blocks: dict[str, dict[str, list[tuple[float, float]]]] = {}
    verification: Verification | None = None
    recordings: dict[str, Scores]
    findings: list[Finding] = []

    def note(self, notices: Iterable[Notice]) -> None:
        for kind, text in notices:
            self.notice_kinds.append(kind)
            self.notices.append(storable(text))

    def notices_of(self, kind: NoticeKind) -> list[str]:
        return [text for each, text in zip(self.notice_kinds, self.notices, strict=False) if each == kind]


class ResultRecord(msgspec.Struct, kw_only=True):
    """`total`, `recordings`, `findings` and `notices` are the first system's."""

    schema_version: int = SCHEMA_VERSION
    # The edition of the figures' definitions.
    definitions: int = 1
    signature: str
    settings: Settings
    reference: str
    # A checksum of the reference's content and the UEM's.
    fingerprint: str
    inputs: list[Input] = []
    reference_disagreement: Disagreement | None = None
    systems: list[System]
    comparisons: list[Comparison] = []
    changes: list[Changes] = []
    requirements: list[Check] = []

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

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


class RecordingNames(Record, frozen=True):
    names: list[LabelName]
    notes: list[str]
    time_matrix: Matrix | None


class NamesRecord(msgspec.Struct, kw_only=True):
    """What `attrib name` finds."""

    schema_version: int = SCHEMA_VERSION
    signature: str
    notices: list[str]
    recordings: dict[str, RecordingNames]

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()
