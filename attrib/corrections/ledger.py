"""The record of what was changed, what was not, and why."""

from typing import Literal

import msgspec

from attrib.errors import plural, timestamp


class Place(msgspec.Struct, frozen=True, kw_only=True):
    recording: str
    time: float | None
    system: str
    reviewer: str

    def where(self) -> str:
        return self.recording if self.time is None else f"{self.recording} {timestamp(self.time)}"


class Change(Place, frozen=True, kw_only=True):
    field: Literal["words", "speaker"]
    old: str
    new: str
    reason: str
    # The word on either side of changed words; and the words that changed speaker.
    before: str = ""
    after: str = ""
    words: str = ""


class Unplaced(Place, frozen=True, kw_only=True):
    correction: str
    speaker: str
    why: str


class Stale(msgspec.Struct, frozen=True, kw_only=True):
    """A line of a derived file that still has what was corrected."""

    file: str
    line: int
    old: str
    new: str


class Ledger(msgspec.Struct, frozen=True, kw_only=True):
    schema_version: int = 1
    side: str
    changes: list[Change]
    unplaced: list[Unplaced]
    # Corrections that the file agreed with already.
    unchanged: int
    stale: list[Stale]
    review_minutes: float | None
    minutes_per_audio_hour: float | None
    # SHA-256 by path.
    before: dict[str, str]
    after: dict[str, str]
    notices: list[str]

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=1).decode()

    def lines(self) -> list[str]:
        lines = [f"{each.where()}: {each.field} “{each.old}” → “{each.new}”" for each in self.changes]
        lines += [
            f"{each.where()}: NOT APPLIED “{each.correction or each.speaker}”: {each.why}"
            for each in self.unplaced
        ]
        lines += [f"{each.file}:{each.line}: still has “{each.old}”, now “{each.new}”" for each in self.stale]
        lines.append(
            f"{plural(len(self.changes), 'change')} to the {self.side}; "
            f"{plural(len(self.unplaced), 'correction')} not applied, {self.unchanged:,} already so."
        )
        if self.review_minutes is not None:
            rate = self.minutes_per_audio_hour
            per_hour = "" if rate is None else f", {rate:.1f} per hour of audio"
            lines.append(f"Review took {self.review_minutes:.1f} minutes{per_hour}.")
        return lines
