"""A side's files, each read, checked and parted by recording."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from typing import Any, Literal

import msgspec

from attrib.errors import InputError, some
from attrib.formats.assembly.audit import apply_time_unit, audit
from attrib.formats.assembly.join_files import assemble
from attrib.formats.assembly.parts import Part, parts_of
from attrib.formats.assembly.validate import validate
from attrib.formats.files import File, compile_pattern, kaldi_files, match_pattern, suffix_of
from attrib.formats.folders import copies_among, is_own_output, may_be_stray
from attrib.formats.opening import open_source
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.readers.detect import read_document
from attrib.settings import ReadOptions

UNNAMED = "recording"
# Each message between processes has its cost, so small files travel together.
_MOST_SHARES = 128
# `map`, or one that shares the work among processes.
Spread = Callable[..., Iterator[Any]]


class Reading(msgspec.Struct):
    """One file or object, read. Its rows have gone from the document to the parts."""

    source: Source
    document: Document
    parts: list[Part]


def reading_of(source: Source, document: Document, unnamed: str, *, guessed: bool) -> Reading:
    return Reading(source, document.without_rows(), parts_of(source.name, document, unnamed, guessed=guessed))


class _Outcome(msgspec.Struct):
    file: File
    # Whether a doubtful file is a stray note shows only once the others have been read.
    kind: Literal["transcript", "doubtful", "copy", "own output"]
    reading: Reading | None = None
    error: InputError | None = None
    fits_pattern: bool = True

    @property
    def parts(self) -> list[Part]:
        return self.reading.parts if self.reading else []


def read_files(
    files: list[File], options: ReadOptions, notices: list[str], spread: Spread = map
) -> Iterator[Reading]:
    groups = [list(group) for _, group in groupby(files, lambda file: (file.path.parts[:-1], file.stem))]
    read = partial(_read_groups, options=options, is_alone=len(files) == 1)
    # Rows are slow to send between processes, and transcripts quick. A pattern's files seldom stand alone.
    assembling = spread is not map and not options.pattern
    outcomes = [*chain(*spread(partial(read, assembling=assembling), _shares(groups)))]
    outcomes = _without_strays(outcomes, notices)
    if assembling:
        shared = _assembled_too_soon(outcomes)
        repeated = chain(*spread(read, _shares([[each.file] for each in shared])))
        for outcome, again in zip(shared, repeated, strict=True):
            outcome.reading = again.reading
    if unmatched := [each.file.path.name for each in outcomes if not each.fits_pattern]:
        notices.append(
            f"--pattern fits neither the name nor the one speaker of {some(unmatched)}, read as usual"
        )
    yield from (each.reading for each in outcomes if each.reading)


def _shares(groups: list[list[File]]) -> list[list[list[File]]]:
    size = len(groups) // _MOST_SHARES + 1
    return [groups[at : at + size] for at in range(0, len(groups), size)]


def _read_groups(
    groups: list[list[File]], options: ReadOptions, *, is_alone: bool, assembling: bool = False
) -> list[_Outcome]:
    outcomes = []
    for files in groups:
        outcomes += (read := _read_namesakes(files, options, is_alone=is_alone))
        if assembling and len(files) == 1:
            _assemble_alone(read[0].parts)
        if not is_alone:
            for part in chain(*(each.parts for each in read)):
                if part.document.words.size and not part.document.history:
                    part.document.words = part.document.words.compact()
    return outcomes


def _read_namesakes(files: list[File], options: ReadOptions, *, is_alone: bool) -> list[_Outcome]:
    """Files that differ only in their suffix."""
    outcomes, opened = [], []
    for file in files:
        try:
            source = open_source(file.path, options)
            if file.listed and not is_alone and is_own_output(source):
                outcomes.append(_Outcome(file, "own output"))
            else:
                opened.append((file, source, _read(file, source)))
        except InputError as error:
            if not may_be_stray(file, None):
                raise
            outcomes.append(_Outcome(file, "doubtful", error=error))

    best, copies = copies_among([document for _, _, document in opened])
    for at, (file, source, document) in enumerate(opened):
        if at in copies:
            outcomes.append(_Outcome(file, "copy"))
            continue
        if copies and at == best:
            others = some(copy.path.suffix for copy, _, _ in map(opened.__getitem__, copies))
            source.notices.append(f"the same words are in {others}; only this, the richest, was read")
        outcome = _Outcome(
            file, "doubtful" if len(opened) == 1 and may_be_stray(file, document) else "transcript"
        )
        recording = _apply_pattern(options.pattern, file, document) if options.pattern else file.recording
        outcome.fits_pattern = recording is not None
        outcome.reading = reading_of(source, document, recording or file.recording, guessed=True)
        outcomes.append(outcome)
    return outcomes


def _assemble_alone(parts: list[Part]) -> None:
    """A part that fails keeps its rows, and so fails in its turn."""
    if len({part.recording for part in parts}) < len(parts):
        return
    for part in parts:
        notices: list[str] = []
        with suppress(InputError):
            part.transcript = assemble([part], notices)
            part.document, part.notices = Document(part.document.format), notices


def _assembled_too_soon(outcomes: list[_Outcome]) -> list[_Outcome]:
    """Those that turn out to share a recording with another file."""
    files = Counter(part.recording for each in outcomes for part in each.parts)
    return [
        each for each in outcomes if any(part.transcript and files[part.recording] > 1 for part in each.parts)
    ]


def _without_strays(outcomes: list[_Outcome], notices: list[str]) -> list[_Outcome]:
    """Doubtful files are strays if they are the fewer, unless one failed among others of its kind."""
    kept = [each for each in outcomes if each.kind in ("transcript", "copy")]
    doubtful = [each for each in outcomes if each.kind == "doubtful"]
    are_fewer = len(doubtful) <= len(kept)
    suffixes = {suffix_of(each.file.path.name) for each in kept} if doubtful else set()
    for each in doubtful:
        if each.error and (not are_fewer or suffix_of(each.file.path.name) in suffixes):
            raise each.error
    own = [each for each in outcomes if each.kind == "own output"]
    for skipped, what in (
        (own, "attrib's own outputs"),
        (doubtful if are_fewer else [], "files that are no transcripts"),
    ):
        if skipped:
            notices.append(f"{what} were skipped: {some(each.file.path.name for each in skipped)}")
    return kept if are_fewer else kept + doubtful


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


def _apply_pattern(pattern: str, file: File, document: Document) -> str | None:
    """The recording that the pattern finds in the file's name, or None if it does not fit."""
    named = match_pattern(compile_pattern(pattern), file)
    if not named or ("speaker" in named and not _name_speaker(document, named["speaker"])):
        return None
    return named.get("recording", UNNAMED)


def _name_speaker(document: Document, speaker: str) -> bool:
    """The pattern serves both sides, so a file that tells several speakers apart keeps its own."""
    parts = document.turns, document.segments, document.words
    if len({label for rows in parts for label in set(rows.speaker)} - {""}) > 1:
        return False
    for rows in parts:
        rows.speaker[:] = speaker
    return True
