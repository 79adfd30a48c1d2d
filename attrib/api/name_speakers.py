"""`attrib name`: put names on anonymous labels from a reference that may cover only part of a recording."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace

from attrib.api.keywords import takes
from attrib.engine.pairing import pair, pair_ids
from attrib.engine.recordings import score_recordings
from attrib.formats.loading import load, load_uem
from attrib.formats.saving import save
from attrib.formats.writers.disk import refuse_inputs, refuse_same_file, write_whole
from attrib.matching.by_name import fitting_names
from attrib.metrics.names import LabelName
from attrib.options import NAME
from attrib.result import NamesRecord, RecordingNames
from attrib.settings import ReadOptions, Settings
from attrib.spans import SECOND, ticks, union
from attrib.text.labels import is_name, name_key
from attrib.transcript import Transcript

# Without a UEM the reference is taken to cover its own turns, and pauses between them up to this long.
_LONGEST_COVERED_PAUSE = 10 * SECOND


class Names(NamesRecord, kw_only=True):
    def __str__(self) -> str:
        from attrib.report.full_card import name_card

        return name_card(self)


@takes(*NAME)
def name_speakers(reference: Any, hypothesis: Any, uem: Any = None, **options: Any) -> Names:
    """Say which person each label is. `out` gets the hypothesis with the names that are safe."""
    settings, reading = Settings.of(options | {"only": "names"}), ReadOptions.of(options)
    json, out = options.get("json"), options.get("out")
    refuse_same_file(json=json, out=out)
    said, heard = load(reference, reading), load(hypothesis, reading)
    regions = None if uem is None else load_uem(uem, reading)
    inputs = (*said.paths, *heard.paths, *(regions.paths if regions else ()))
    if json:
        refuse_inputs(Path(json), inputs)
    recordings, remarks = pair(said, heard, regions, settings)
    notices = [each.text for each in remarks]
    found = {}
    for recording in recordings:
        if recording.uem is None and recording.reference.timed:
            turns = recording.reference.turns(ticks(settings.join_gap))
            recording = recording._replace(uem=union(turns.times, _LONGEST_COVERED_PAUSE))
        scores = next(score_recordings([recording], settings)).scores
        notes = scores.name_notes or [f"No names: {reason}." for reason in scores.unavailable.values()]
        found[recording.id] = RecordingNames(scores.names or [], notes, scores.time_matrix)
    if out:
        named = dict(heard.transcripts)
        for key, other in pair_ids(said, heard).items():
            named[other] = _renamed(heard[other], found[key].names, said[key].speakers)
        notices += save(named, Path(out), options.get("to"), settings.join_gap, inputs)
    signature = settings.signature(uem=regions is not None, read_with=(said.read_with, heard.read_with))
    names = Names(signature=signature, notices=notices, recordings=found)
    if json:
        write_whole(Path(json), names.to_json() + "\n")
    return names


def _renamed(transcript: Transcript, labels: list[LabelName], people: tuple[str, ...]) -> Transcript:
    safe = {each.label: each.name for each in labels if each.verdict == "named" and each.name}
    claimed = {name_key(person) for person in people if is_name(person) or person in safe.values()}
    claimed |= {name_key(transcript.speakers[at]) for _, at in fitting_names(people, transcript.speakers)}
    speakers = []
    for number, label in enumerate(transcript.speakers, 1):
        # A label that merely spells someone's name must not pass for a checked one.
        while label not in safe and (name_key(label) in claimed or label in speakers):
            label, number = f"unnamed_{number}", number + len(transcript.speakers)
        speakers.append(safe.get(label, label))
    return replace(transcript, speakers=tuple(speakers))
