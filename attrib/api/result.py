"""The result that users hold: the record, and the ways to look at it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from attrib.engine.evidence import ResultWithEvidence
from attrib.errors import InputError, some
from attrib.formats.opening import open_source
from attrib.result import SCHEMA_VERSION

if TYPE_CHECKING:
    import pandas as pd

    from attrib.report.moment import Moment


class Result(ResultWithEvidence, kw_only=True):
    """`total`, `recordings`, `findings` and `notices` are the first system's."""

    def __repr__(self) -> str:
        return f"<Result of {some(system.name for system in self.systems)}: {self.signature}>"

    def __str__(self) -> str:
        from attrib.report.scorecard import scorecard

        return scorecard(self)

    def full(self) -> str:
        """Everything, as `--full` prints it."""
        from attrib.report.full_card import full_card

        return full_card(self)

    def table(self, style: str = "markdown") -> str:
        """A row per system, as `--table` prints it."""
        from attrib.report.paper import paper_table

        return paper_table(self, style)

    def at(self, recording: str, seconds: float, system: str | None = None) -> "Moment":
        """The turns, words and findings at a moment."""
        from attrib.report.moment import moment

        return moment(self, recording, system, seconds)

    def to_pandas(self) -> "dict[str, pd.DataFrame]":
        """The tables `recordings`, `speakers`, `names`, `words` and `findings`."""
        from attrib.report.tables import tables

        return tables(self)

    def annotations(self, recording: str, system: str | None = None) -> dict[str, Any]:
        """pyannote Annotations of the `reference`, the `hypothesis` and the `errors`."""
        from attrib.report.annotations import annotations

        return annotations(self.joins(recording, system))

    def textgrid(self, recording: str, system: str | None = None) -> Any:
        """A `textgrid.TextGrid` with the tiers that `--praat` writes."""
        from attrib.report.praat import textgrid_object

        return textgrid_object(self.joins(recording, system))


class _Versioned(msgspec.Struct):
    schema_version: int


def load_result(path: Any) -> Result:
    """Open a result that `--json` saved."""
    text = open_source(Path(path)).text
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
