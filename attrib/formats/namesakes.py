"""The files that share a name, each read, checked and parted by recording."""

from typing import Literal

import msgspec

from attrib.errors import InputError, some
from attrib.formats.assembly.audit import apply_time_unit, audit
from attrib.formats.assembly.parts import Part, parts_of
from attrib.formats.assembly.validate import validate
from attrib.formats.files import File, compile_pattern, kaldi_files, match_pattern
from attrib.formats.folders import copies_among, is_own_output, may_be_stray
from attrib.formats.opening import open_source
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.readers.detect import read_document
from attrib.settings import ReadOptions

UNNAMED = "recording"


class Reading(msgspec.Struct):
    """One file or object, read. Its rows have gone from the document to the parts."""

    source: Source
    document: Document
    parts: list[Part]


def reading_of(source: Source, document: Document, unnamed: str, *, guessed: bool) -> Reading:
    return Reading(source, document.without_rows(), parts_of(source.name, document, unnamed, guessed=guessed))


class Outcome(msgspec.Struct):
    file: File
    # Whether a doubtful file is a stray note shows only once the others have been read.
    kind: Literal["transcript", "doubtful", "copy", "own output"]
    reading: Reading | None = None
    error: InputError | None = None
    fits_pattern: bool = True

    @property
    def parts(self) -> list[Part]:
        return self.reading.parts if self.reading else []


def read_namesakes(files: list[File], options: ReadOptions, *, is_alone: bool) -> list[Outcome]:
    """`is_alone` says that the side has no other file."""
    outcomes, opened = [], []
    for file in files:
        try:
            source = open_source(file.path, options)
            if file.listed and not is_alone and is_own_output(source):
                outcomes.append(Outcome(file, "own output"))
            else:
                opened.append((file, source, _read(file, source)))
        except InputError as error:
            if not may_be_stray(file, None):
                raise
            outcomes.append(Outcome(file, "doubtful", error=error))

    best, copies = copies_among([document for _, _, document in opened])
    copied = [file for at, (file, _, _) in enumerate(opened) if at in copies]
    for at, (file, source, document) in enumerate(opened):
        if copied and at == best:
            others = some(each.path.suffix for each in copied)
            source.notices.append(f"the same words are in {others}; only this, the richest, was read")
        if at not in copies:
            doubtful = len(opened) == 1 and may_be_stray(file, document)
            outcomes.append(_parted(file, source, document, doubtful=doubtful))
    return outcomes + [Outcome(file, "copy") for file in copied]


def _parted(file: File, source: Source, document: Document, *, doubtful: bool) -> Outcome:
    pattern = source.options.pattern
    recording = _apply_pattern(pattern, file, document) if pattern else file.recording
    reading = reading_of(source, document, recording or file.recording, guessed=True)
    return Outcome(
        file, "doubtful" if doubtful else "transcript", reading, fits_pattern=recording is not None
    )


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
