"""Corpora as RTTM, TextGrid, STM, SegLST, WebVTT and CSV."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrib.formats.readers.stm import NO_LABELS, UNSCORED
from attrib.formats.writers.disk import spreadsheet_safe
from attrib.formats.writers.lines import Transcripts, decimal, lines_of, turn_lines
from attrib.formats.writers.textgrid import textgrid
from attrib.spans import NO_SPANS, SECOND
from attrib.transcript import MarkKind

_RTTM_MARKS: dict[MarkKind, tuple[str, str]] = {
    "unscored": ("NOSCORE", "<NA>"),
    "unintelligible": ("NOSCORE", "<NA>"),
    "non_lexical": ("NON-LEX", "other"),
}


def _fields(names: Iterable[str]) -> dict[str, str]:
    """Names as single fields, still distinct."""
    fields: dict[str, str] = {}
    names = list(names)
    taken = {name for name in names if len(name.split()) == 1}
    for name in names:
        field = "_".join(name.split())
        while field != name and field in taken:
            field += "_"
        taken.add(field)
        fields[name] = field
    return fields


def rttm(side: Transcripts, join_gap: int) -> str:
    lines = []
    for recording, transcript in zip(_fields(side).values(), side.values(), strict=True):
        field = _fields(transcript.speakers)
        for line in turn_lines(transcript, transcript.turns(join_gap)):
            times = f"{decimal(line.start)} {decimal((line.end or 0) - (line.start or 0))}"
            sure = "<NA>" if line.speaker_confidence is None else f"{line.speaker_confidence:.6f}"
            lines.append(
                f"SPEAKER {recording} 1 {times} <NA> <NA> {field.get(line.speaker, '<NA>')} {sure} <NA>\n"
            )
        for kind, (type_, subtype) in _RTTM_MARKS.items():
            for start, end in transcript.marks.get(kind, NO_SPANS).T.tolist():
                lines.append(
                    f"{type_} {recording} 1 {decimal(start)} {decimal(end - start)} <NA> {subtype} <NA> "
                    "<NA> <NA>\n"
                )
    return "".join(lines)


def stm(side: Transcripts, join_gap: int) -> str:
    lines, header = [], ""
    for recording, transcript in zip(_fields(side).values(), side.values(), strict=True):
        field = _fields(transcript.speakers)
        for line in lines_of(transcript, join_gap):
            # Round brackets would make a word optional.
            text = (
                re.sub(r"(?<!\S)\(([^()\s]+)\)(?!\S)", r"\1", line.text).replace("{", "[").replace("}", "]")
            )
            if re.match(r"[<\d.,+-]|(?i:nan|inf)\b", text):
                header = NO_LABELS + "\n"
            fields = (
                recording,
                "1",
                field.get(line.speaker, "unknown"),
                decimal(line.start),
                decimal(line.end),
                text,
            )
            lines.append(" ".join(fields).rstrip() + "\n")
        for start, end in transcript.marks.get("unscored", NO_SPANS).T.tolist():
            lines.append(
                f"{UNSCORED} {recording} 1 excluded_region {decimal(start)} {decimal(end)} "
                "IGNORE_TIME_SEGMENT_IN_SCORING\n"
            )
    return header + "".join(lines)


def _records(side: Transcripts, join_gap: int, names: tuple[str, ...]) -> list[dict[str, str | float]]:
    """`names` are for the recording and the fields of Line. Fields that a line lacks are left out."""
    records = []
    for recording, transcript in side.items():
        for line in lines_of(transcript, join_gap):
            start, end = (None if time is None else time / SECOND for time in line[:2])
            values = recording, start, end, line.speaker, line.text if transcript.text else None, *line[4:]
            records.append(
                {name: value for name, value in zip(names, values, strict=True) if value is not None}
            )
    return records


def seglst(side: Transcripts, join_gap: int) -> str:
    names = "session_id", "start_time", "end_time", "speaker", "words", "confidence", "speaker_confidence"
    # meeteval needs `words` in every record.
    records = (
        each if "words" in each else each | {"words": "", "transcribed": False}
        for each in _records(side, join_gap, names)
    )
    return "[\n" + ",\n".join(json.dumps(each, ensure_ascii=False) for each in records) + "\n]\n"


def table(side: Transcripts, join_gap: int) -> str:
    loose = any(len(each.loose_words.speaker) for each in side.values())
    text = "word" if loose and not any(len(each.segments.speaker) for each in side.values()) else "text"
    names = "recording", "start", "end", "speaker", text, "confidence", "speaker_confidence"
    records = _records(side, join_gap, names)
    used = {name for record in records for name in record} or names
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, [name for name in names if name in used])
    writer.writeheader()
    for record in records:
        writer.writerow(
            {name: spreadsheet_safe(cell) if isinstance(cell, str) else cell for name, cell in record.items()}
        )
    # The mark tells a spreadsheet that this is UTF-8.
    return "\ufeff" + buffer.getvalue()


def webvtt(side: Transcripts, join_gap: int) -> str:
    def clock(ticks: int | None) -> str:
        seconds, milliseconds = divmod(round(max(ticks or 0, 0) / 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"

    cues = ["WEBVTT\n"]
    for line in (line for transcript in side.values() for line in lines_of(transcript, join_gap)):
        voice = f"<v {html.escape(' '.join(line.speaker.split()), quote=False)}>" if line.speaker else ""
        cues.append(
            f"{clock(line.start)} --> {clock(line.end)}\n{voice}{html.escape(line.text, quote=False)}\n"
        )
    return "\n".join(cues)


class Format(NamedTuple):
    suffix: str
    write: Callable[[Transcripts, int], str]
    needs_times: bool = True
    one_recording: bool = False


FORMATS = {
    "rttm": Format(".rttm", rttm),
    "textgrid": Format(".TextGrid", textgrid, one_recording=True),
    "stm": Format(".stm", stm),
    "seglst": Format(".json", seglst, needs_times=False),
    "vtt": Format(".vtt", webvtt, one_recording=True),
    "csv": Format(".csv", table, needs_times=False),
}
