"""`attrib check`: every problem in some files, and how each file was understood."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from attrib.api.keywords import takes
from attrib.errors import InputError, plural, shorten, some, timestamp
from attrib.formats.files import File, compile_pattern, list_files
from attrib.formats.loading import READABLE, make_corpus, read_uem
from attrib.formats.opening import open_source
from attrib.formats.readers.detect import is_uem
from attrib.formats.reading import read_files
from attrib.formats.writers.lines import lines_of
from attrib.option_kinds import is_path
from attrib.options import READ
from attrib.settings import ReadOptions
from attrib.spans import SECOND
from attrib.transcript import NO_SPEAKER, Transcript

_TURNS_SHOWN = 3


class FileCheck(NamedTuple):
    path: str
    format: str | None
    # A line for each recording in the file.
    contents: Sequence[str] = ()
    notices: Sequence[str] = ()
    problems: Sequence[str] = ()
    # How its first recording begins, as understood.
    first_turns: Sequence[str] = ()


@takes(*READ)
def check(paths: Any, **keywords: Any) -> list[FileCheck]:
    """Read files and folders without scoring. A folder gets an entry of its own if its files do not join."""
    options = ReadOptions.of(keywords)
    if options.pattern:
        compile_pattern(options.pattern)
    checks: list[FileCheck] = []
    for path in map(Path, [paths] if is_path(paths) else paths):
        notices: list[str] = []
        problems: Sequence[str] = ()
        try:
            files = list_files(path, READABLE | {".uem"}, notices)
            found = {file: _check_file(file, options) for file in files}
            speech = [file for file, each in found.items() if each.format != "UEM"]
            if len(speech) > 1:
                # As scoring would, so that what it skips is no problem here either.
                try:
                    make_corpus(read_files(speech, options, notices))
                    found = {file: each for file, each in found.items() if not each.problems}
                except InputError as error:
                    problems = () if any(each.problems for each in found.values()) else error.problems
            checks += found.values()
        except InputError as error:
            problems = error.problems
        if notices or problems:
            checks.append(FileCheck(str(path), None, (), notices, problems))
    return checks


def _check_file(file: File, options: ReadOptions) -> FileCheck:
    path = str(file.path)
    notices: list[str] = []
    try:
        if file.path.is_file() and is_uem(source := open_source(file.path, options)):
            rows = read_uem(source)
            return FileCheck(
                path, "UEM", [f"{plural(rows.size, 'region')} of {some(sorted(set(rows.recording)))}"]
            )
        [reading] = read_files([file], options, notices)
        corpus = make_corpus(iter([reading]))
    except InputError as error:
        return FileCheck(path, None, problems=error.problems)
    contents = [
        f"{recording}: {', '.join(_describe(transcript))}" for recording, transcript in corpus.items()
    ]
    first = next(iter(corpus.values()), None)
    return FileCheck(
        path,
        reading.document.format,
        contents,
        [*notices, *dict.fromkeys(reading.source.notices)],
        first_turns=list(_first_turns(first)) if first else [],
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
        if not text or text.times is None
        else "start times only"
    )


def _first_turns(transcript: Transcript) -> Iterable[str]:
    """A speaker's words in a row are shown as one turn."""
    lines = lines_of(transcript, 0)
    for speaker, run in islice(groupby(lines, lambda line: line.speaker), _TURNS_SHOWN):
        rows = list(run)
        times = (rows[0].start, rows[-1].end if transcript.timed else None)
        when = " to ".join(f"{each / SECOND:.2f}" for each in times if each is not None)
        text = shorten(" ".join(row.text for row in rows).strip())
        yield f"{when and when + ' s  '}{speaker or NO_SPEAKER}{text and ': ' + text}"
