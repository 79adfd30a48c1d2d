"""Lists of tasks or cuts, whose records must be put together first: Label Studio's and Lhotse's."""

from typing import Any

from attrib.formats.parsing import records
from attrib.formats.parsing.records import Records
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source


def read(source: Source, items: list[Any]) -> Document | None:
    keys = items[0].keys() if isinstance(items[0], dict) else set()
    if "data" in keys and keys & {"annotations", "predictions"}:
        return _label_studio(source, Records(source, items))
    return _lhotse_cuts(source, Records(source, items)) if "supervisions" in keys else None


def _label_studio(source: Source, tasks: Records) -> Document:
    """A region's label and its text are separate results, with the same times."""
    regions: dict[tuple[int, str], dict[str, Any]] = {}
    for number, item in enumerate(tasks.items):
        task = Records(source, [item])
        versions = task.inside("annotations") or task.inside("predictions")
        kept = versions.where(not each.get("was_cancelled") for each in versions.items)
        if len(kept) > 1:
            raise source.failure(f"task {number + 1} has {len(kept)} annotations; export one for each task")
        audio = task.inside("data").get("audio", "audiourl", "url", "video") if len(tasks) > 1 else []
        results = kept.inside("result")
        values = results.inside("value")
        for value, result in zip(values.items, values.owner.tolist(), strict=True):
            if "start" in value:
                span = {"start": value["start"], "end": value.get("end")}
                region = regions.setdefault((number, str((results.items[result].get("id"), span))), span)
                if len(tasks) > 1:
                    region["audio_path"] = next(filter(None, audio), f"task {number + 1}")
                if isinstance(labels := value.get("labels"), list):
                    region["speaker"] = " ".join(map(str, labels))
                if "text" in value:
                    region["text"] = value["text"]
    document = records.read(source, list(regions.values()))
    document.format, document.unit_known = "Label Studio", True
    return document


def _lhotse_cuts(source: Source, cuts: Records) -> Document:
    """A supervision's time counts from the start of its cut."""
    supervisions = cuts.inside("supervisions")
    document = records.read(source, supervisions.items)
    offsets = records.read(source, [{"start": start or 0, "end": start or 0} for start in cuts.get("start")])
    for rows in (document.turns, document.segments, document.words):
        rows.times[:] += offsets.turns.times[0, supervisions.owner[rows.place - 1]]
    document.format, document.unit_known = "Lhotse", True
    return document
