"""`attrib name`: put names on anonymous labels from a reference that may cover only part of a recording."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from attrib.api.score import Place, Strings
from attrib.engine.pairing import pair, pair_ids
from attrib.engine.recordings import score_recordings
from attrib.formats.loading import load, load_uem
from attrib.formats.saving import save
from attrib.formats.writers.disk import refuse_inputs, refuse_same_file, write_whole
from attrib.metrics.attribution import Matrix
from attrib.metrics.counts import Record
from attrib.metrics.names import LabelName
from attrib.result import SCHEMA_VERSION
from attrib.settings import Settings
from attrib.spans import SECOND, ticks, union
from attrib.text.labels import is_name, name_key
from attrib.transcript import Transcript

# Without a UEM the reference is taken to cover its own turns, and pauses between them up to this long.
_LONGEST_COVERED_PAUSE = 10 * SECOND


class RecordingNames(Record, frozen=True):
    names: list[LabelName]
    notes: list[str]
    time_matrix: Matrix | None


class Names(msgspec.Struct, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    signature: str
    notices: list[str]
    recordings: dict[str, RecordingNames]

    def __str__(self) -> str:
        from attrib.report.terminal import name_card

        return name_card(self)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


def name_speakers(
    reference: Any,
    hypothesis: Any,
    uem: Any = None,
    *,
    threshold: float = 0.95,
    join_gap: float = 0.3,
    pattern: str | None = None,
    tiers: Strings = None,
    encoding: Strings = None,
    json: Place = None,
    out: Place = None,
    to: str | None = None,
) -> Names:
    """Say which person each label is. `out` gets the hypothesis with the names that are safe."""
    settings = Settings(only=("names",), threshold=threshold, join_gap=join_gap)
    refuse_same_file(json=json, out=out)
    said, heard = (
        load(side, pattern=pattern, tiers=tiers, encoding=encoding) for side in (reference, hypothesis)
    )
    regions = None if uem is None else load_uem(uem, encoding=encoding)
    inputs = (*said.paths, *heard.paths, *(regions.paths if regions else ()))
    if json:
        refuse_inputs(Path(json), inputs)
    recordings, notices = pair(said, heard, regions, settings)
    found = {}
    for recording in recordings:
        if recording.uem is None and recording.reference.timed:
            turns = recording.reference.turns(ticks(join_gap))
            recording = recording._replace(uem=union(turns.times, _LONGEST_COVERED_PAUSE))
        scores = next(score_recordings([recording], settings)).scores
        notes = scores.name_notes or [f"No names: {reason}." for reason in scores.unavailable.values()]
        found[recording.id] = RecordingNames(scores.names or [], notes, scores.time_matrix)
    if out:
        named = dict(heard.transcripts)
        for key, other in pair_ids(said, heard).items():
            named[other] = _renamed(heard[other], found[key].names, said[key].speakers)
        notices += save(named, Path(out), to, join_gap, inputs)
    names = Names(signature=settings.signature(uem=regions is not None), notices=notices, recordings=found)
    if json:
        write_whole(Path(json), names.to_json() + "\n")
    return names


def _renamed(transcript: Transcript, labels: list[LabelName], people: tuple[str, ...]) -> Transcript:
    safe = {each.label: each.name for each in labels if each.verdict == "named" and each.name}
    claimed = {name_key(person) for person in people if is_name(person) or person in safe.values()}
    speakers = []
    for number, label in enumerate(transcript.speakers, 1):
        # A label that merely spells someone's name must not pass for a checked one.
        while label not in safe and (name_key(label) in claimed or label in speakers):
            label, number = f"unnamed_{number}", number + len(transcript.speakers)
        speakers.append(safe.get(label, label))
    return replace(transcript, speakers=tuple(speakers))
