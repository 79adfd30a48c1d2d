"""`attrib check`: every problem in some files, and how each file was understood."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrib.api.keywords import takes
from attrib.errors import InputError, plural, some, timestamp
from attrib.formats.files import File, compile_pattern, list_files
from attrib.formats.loading import Reading, make_corpus, read_files, read_uem
from attrib.formats.parsing.source import Source, read_text
from attrib.formats.readers.detect import SUFFIXES, is_uem
from attrib.option_kinds import is_path
from attrib.options import READ
from attrib.settings import ReadOptions
from attrib.spans import SECOND
from attrib.transcript import Transcript


class FileCheck(NamedTuple):
    path: str
    format: str | None
    # A line for each recording in the file.
    contents: Sequence[str] = ()
    notices: Sequence[str] = ()
    problems: Sequence[str] = ()


@takes(*READ)
def check(paths: Any, **keywords: Any) -> list[FileCheck]:
    """Read files and folders without scoring. A folder gets an entry of its own if its files do not join."""
    options = ReadOptions.of(keywords)
    if options.pattern:
        compile_pattern(options.pattern)
    checks = []
    for path in map(Path, [paths] if is_path(paths) else paths):
        notices: list[str] = []
        readings: list[Reading] = []
        problems: Sequence[str] = ()
        try:
            for file in list_files(path, SUFFIXES | {".uem"}, notices):
                checks.append(_check_file(file, options, readings))
            if len(readings) > 1:
                make_corpus(iter(readings))
        except InputError as error:
            problems = error.problems
        if notices or problems:
            checks.append(FileCheck(str(path), None, (), notices, problems))
    return checks


def _check_file(file: File, options: ReadOptions, readings: list[Reading]) -> FileCheck:
    path = str(file.path)
    notices: list[str] = []
    try:
        if is_uem(source := Source(path, read_text(file.path, options.encoding))):
            rows = read_uem(source)
            return FileCheck(
                path, "UEM", [f"{plural(rows.size, 'region')} of {some(sorted(set(rows.recording)))}"]
            )
        [reading] = read_files([file], options, notices)
        corpus = make_corpus(iter([reading]))
    except InputError as error:
        return FileCheck(path, None, problems=error.problems)
    readings.append(reading)
    contents = [
        f"{recording}: {', '.join(_describe(transcript))}" for recording, transcript in corpus.items()
    ]
    return FileCheck(
        path, reading.document.format, contents, [*notices, *dict.fromkeys(reading.source.notices)]
    )


def _describe(transcript: Transcript) -> Iterable[str]:
    if transcript.empty:
        yield "nothing said"
        return
    yield f"{plural(len(transcript.speakers), 'speaker')} ({some(transcript.speakers, 8)})"
    if segments := len(transcript.segments.speaker):
        yield plural(segments, "turn")
    if text := transcript.text:
        timed = (
            ""
            if text.times is None
            else f" ({int(text.measured[0][text.row_size > 0].sum()):,} with a start time)"
        )
        yield plural(len(text.token), "word") + timed
        if text.confidence is not None or text.speaker_confidence is not None:
            yield "confidences"
    for kind, spans in transcript.marks.items():
        yield plural(spans.shape[1], f"{kind.replace('_', '-')} span")
    yield (
        " to ".join(timestamp(edge / SECOND) for edge in transcript.extent)
        if transcript.extent
        else "no times"
    )
