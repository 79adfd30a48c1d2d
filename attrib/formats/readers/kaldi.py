"""A Kaldi data folder: `text`, `segments` and `utt2spk`, each a line per utterance."""

from pathlib import Path

from attrib.errors import quote
from attrib.formats.opening import open_source
from attrib.formats.parsing.numbers import seconds
from attrib.formats.parsing.rows import Document, make_rows
from attrib.formats.parsing.source import Source


def read(source: Source, paths: list[Path]) -> Document:
    places: list[str] = []
    tables: dict[str, dict[str, tuple[int, str]]] = {}
    source.locate = places.__getitem__
    for path in paths:
        table = tables[path.name] = {}
        for number, line in open_source(path, source.options).lines():
            key, rest = (*line.split(None, 1), "")[:2]
            places.append(f"{path}:{number}")
            if table.setdefault(key, (len(places) - 1, rest))[1] != rest:
                source.problem(len(places) - 1, f"{quote(key)} is listed before; keep one line")
    rows = []
    for key, (place, _) in (
        tables.get("utt2spk", {}) | tables.get("text", {}) | tables.get("segments", {})
    ).items():
        said, speaker = (tables.get(name, {}).get(key, (0, ""))[1] for name in ("text", "utt2spk"))
        # Without `segments`, each utterance is a recording.
        fields = tables["segments"].get(key, (0, ""))[1].split() if "segments" in tables else [key, "", ""]
        if len(fields) < 3:
            source.problem(
                place, f"{quote(key)} has no line in `segments`; write UTTERANCE RECORDING START END there"
            )
        else:
            rows.append((place, *fields[:3], speaker, said))
    at, recording, starts, ends, speakers, texts = zip(*rows, strict=True) if rows else [()] * 6
    start, end = seconds(source, at, {"start": starts, "end": ends})
    found = make_rows(at, start, end, speakers, texts, recording)
    return (
        Document("Kaldi", segments=found) if "text" in tables else Document("Kaldi", found, transcribes=False)
    )
