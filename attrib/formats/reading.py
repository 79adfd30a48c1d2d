"""A side's files, each read into a document and checked."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

import msgspec

from attrib.errors import InputError, some
from attrib.formats.assembly.audit import apply_time_unit, audit
from attrib.formats.assembly.validate import validate
from attrib.formats.files import File, compile_pattern, kaldi_files, match_pattern, suffix_of
from attrib.formats.folders import copies_among, is_own_output, may_be_stray
from attrib.formats.opening import open_source
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.readers.detect import read_document
from attrib.settings import ReadOptions

UNNAMED = "recording"
# `map`, or one that shares the work among processes.
Spread = Callable[..., Iterator[Any]]


class Reading(msgspec.Struct):
    """One file or object, read."""

    source: Source
    document: Document
    # The id for rows that name no recording, and whether it was only guessed.
    recording: str
    guessed: bool


def read_files(
    files: list[File], options: ReadOptions, notices: list[str], spread: Spread = map
) -> Iterator[Reading]:
    matcher = compile_pattern(options.pattern) if options.pattern else None
    unmatched = []
    for opened in _transcripts(files, options, notices, spread):
        file, source, document = opened.file, opened.source, opened.document
        named = match_pattern(matcher, file) if matcher else None
        if named and "speaker" in named and not _name_speaker(document, named["speaker"]):
            named = None
        if matcher and not named:
            unmatched.append(file.path.name)
        yield Reading(source, document, named.get("recording", UNNAMED) if named else file.recording, True)
    if unmatched:
        notices.append(
            f"--pattern fits neither the name nor the one speaker of {some(unmatched)}, read as usual"
        )


class _Opened(msgspec.Struct):
    file: File
    source: Source
    document: Document


def _open(file: File, options: ReadOptions, *, is_alone: bool) -> _Opened | InputError | None:
    """None for one of attrib's own outputs."""
    try:
        source = open_source(file.path, options)
        if file.listed and not is_alone and is_own_output(source):
            return None
        return _Opened(file, source, _read(file, source))
    except InputError as error:
        return error


def _transcripts(
    files: list[File], options: ReadOptions, notices: list[str], spread: Spread
) -> Iterator[_Opened]:
    """Whether a doubtful file is a stray note shows only once the others have been read."""
    doubtful: list[tuple[File, _Opened | InputError]] = []
    sound: list[File] = []
    own = []
    outcomes = spread(partial(_open, options=options, is_alone=len(files) == 1), files)
    for _, namesakes in groupby(files, lambda file: (file.path.parts[:-1], file.stem)):
        group = []
        for file in namesakes:
            if (opened := next(outcomes)) is None:
                own.append(file.path.name)
            elif isinstance(opened, _Opened):
                group.append(opened)
            elif may_be_stray(file, None):
                doubtful.append((file, opened))
            else:
                raise opened
        if len(group) == 1 and may_be_stray(group[0].file, group[0].document):
            doubtful.append((group[0].file, group[0]))
            continue
        sound += [each.file for each in group]
        best, copies = copies_among([each.document for each in group]) if len(group) > 1 else (0, [])
        if copies:
            others = some(group[at].file.path.suffix for at in copies)
            group[best].source.notices.append(
                f"the same words are in {others}; only this, the richest, was read"
            )
        yield from (each for at, each in enumerate(group) if at not in copies)
    strays, suffixes = [], {suffix_of(file.path.name) for file in sound}
    for file, outcome in doubtful:
        failed_among_its_kind = isinstance(outcome, InputError) and suffix_of(file.path.name) in suffixes
        if len(doubtful) <= len(sound) and not failed_among_its_kind:
            strays.append(file.path.name)
        elif isinstance(outcome, InputError):
            raise outcome
        else:
            yield outcome
    for names, what in ((own, "attrib's own outputs"), (strays, "files that are no transcripts")):
        if names:
            notices.append(f"{what} were skipped: {some(names)}")


def _read(file: File, source: Source) -> Document:
    if kaldi := kaldi_files(file.path):
        from attrib.formats.readers.kaldi import read

        document = read(source, kaldi)
    else:
        document = read_document(source)
    is_unit_given = apply_time_unit(source, document)
    validate(source, document)
    if not source.options.no_audit:
        audit(source, document, is_unit_given=is_unit_given)
    source.release()
    return document


def _name_speaker(document: Document, speaker: str) -> bool:
    """The pattern serves both sides, so a file that tells several speakers apart keeps its own."""
    parts = document.turns, document.segments, document.words
    if len({label for rows in parts for label in set(rows.speaker)} - {""}) > 1:
        return False
    for rows in parts:
        rows.speaker[:] = speaker
    return True
