"""Error by the columns of a user's table of recordings or speakers."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrib.decisions.figures import find
from attrib.engine.pairing import match_ids
from attrib.errors import InputError, some
from attrib.metrics.counts import Share, pool
from attrib.metrics.registry import FIGURES
from attrib.metrics.scores import Scores
from attrib.result import Slice

if TYPE_CHECKING:
    from attrib.formats.lists import SliceTable

UNLISTED = "(not listed)"
# Slices by speaker pool the rows of `speakers`, whose word errors are tcpWER's wherever there is one.
MEASURES_BY_SPEAKER = ("speakers", "tcpwer")


def slice_scores(recordings: Mapping[str, Scores], table: "SliceTable") -> list[Slice]:
    listed_as = match_ids(recordings, {recording for recording, _ in table.rows} - {""})
    by_recording = any(recording for recording, _ in table.rows)
    groups: dict[tuple[int, str], list[tuple[str, Scores, int | None]]] = {}
    for recording, scores in recordings.items():
        listed = listed_as.get(recording)
        for at, row in enumerate(scores.speakers or []) if table.by_speaker else [(None, None)]:
            speaker = "" if row is None else row.speaker
            keys = [(listed, speaker), ("", speaker)] if by_recording else [("", speaker)]
            values = next((table.rows[key] for key in keys if key in table.rows), None)
            for column in range(len(table.columns)):
                value = (values[column] or "(blank)") if values else UNLISTED
                groups.setdefault((column, value), []).append((recording, scores, at))
    if all(value == UNLISTED for _, value in groups):
        listed_ids = some("/".join(filter(None, key)) for key in table.rows) or "nothing"
        what = "speakers" if table.by_speaker else f"recordings ({some(recordings)})"
        raise InputError(
            f"--slices lists {listed_ids}, and none of the reference's {what}; make the ids match"
        )
    ordered = sorted(groups, key=lambda key: (key[0], key[1] == UNLISTED, key[1]))
    return [_slice(table.columns[column], value, groups[column, value]) for column, value in ordered]


def _slice(column: str, value: str, members: list[tuple[str, Scores, int | None]]) -> Slice:
    count = len({recording for recording, _, _ in members})
    rows = [(scores, scores.speakers[at]) for _, scores, at in members if at is not None and scores.speakers]
    if not rows:
        whole = [scores for _, scores, _ in members]
        pooled = {name: pool(find(each, name) for each in whole) for name in FIGURES}
        named = {name: pooled.pop(name) for name in ("der", "cpwer", "tcpwer")}
        others = {name: Share(*counts.fraction) for name, counts in pooled.items() if counts}
        return Slice(column, value, count, None, **named, figures=others)
    timed = [(scores.tcpwer is not None, row.words) for scores, row in rows]
    return Slice(
        column,
        value,
        count,
        sum(row.speaker is not None for _, row in rows),
        der=pool(row.der for _, row in rows),
        cpwer=pool(words for has_times, words in timed if not has_times),
        tcpwer=pool(words for has_times, words in timed if has_times),
    )
