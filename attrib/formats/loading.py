"""A side of the comparison, from files or objects to a corpus."""

import gc
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from attrib.arrays import Array, Ints, expand
from attrib.errors import InputError, plural, quote, some
from attrib.formats.assembly.join_files import Part, assemble, to_ticks
from attrib.formats.assembly.validate import check_times, validate
from attrib.formats.files import File, compile_pattern, list_files, match_pattern, without_audio_suffix
from attrib.formats.parsing.rows import Document, Rows
from attrib.formats.parsing.source import Source, read_text
from attrib.formats.readers import uem
from attrib.formats.readers.detect import SUFFIXES, read_document
from attrib.option_kinds import is_path
from attrib.settings import USUAL_READING, ReadOptions
from attrib.transcript import Corpus

UNNAMED = "recording"
_MOST_NOTICES = 20
_KINDS = ("turns", "segments", "words", "marks")


class Reading(NamedTuple):
    """One file or object, read."""

    source: Source
    document: Document
    # The id for rows that name no recording, and whether it was only guessed.
    recording: str
    guessed: bool


class Uem(dict[str, Ints]):
    """Regions to score, by recording."""

    paths: tuple[str, ...] = ()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects that soon go by themselves, so collecting only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def load(side: Any, options: ReadOptions = USUAL_READING) -> Corpus:
    """Read one side: a file, a folder, a list of those, or an object in memory."""
    if isinstance(side, Corpus):
        return side
    notices: list[str] = []
    paths = [side] if is_path(side) else side
    if isinstance(paths, list | tuple) and paths and all(map(is_path, paths)):
        files = [file for path in paths for file in list_files(Path(path), SUFFIXES, notices)]
        readings = read_files(files, options, notices)
        first = Path(os.path.abspath(paths[0]))  # noqa: PTH100 (links are not to be resolved)
        name = first.name if first.is_dir() else first.stem
        corpus = replace(
            make_corpus(readings, notices), name=name, paths=tuple(str(file.path) for file in files)
        )
    else:
        corpus = make_corpus(_read_objects(side, options), notices)
    return replace(corpus, read_with=options)


def read_files(files: list[File], options: ReadOptions, notices: list[str]) -> Iterator[Reading]:
    matcher = compile_pattern(options.pattern) if options.pattern else None
    unmatched = []
    for file in files:
        source = Source(str(file.path), read_text(file.path, options.encoding), options)
        document = read_document(source)
        named = match_pattern(matcher, file) if matcher else None
        if named and "speaker" in named and not _name_speaker(document, named["speaker"]):
            named = None
        if matcher and not named:
            unmatched.append(file.path.name)
        validate(source, document)
        source.release()
        stem = without_audio_suffix(file.stem.rpartition("/")[2])
        if named:
            yield Reading(source, document, named.get("recording", UNNAMED), True)
        else:
            yield Reading(source, document, stem, True)
    if unmatched:
        notices.append(
            f"--pattern fits neither the name nor the one speaker of {some(unmatched)}, read as usual"
        )


def _name_speaker(document: Document, speaker: str) -> bool:
    """The pattern serves both sides, so a file that tells several speakers apart keeps its own."""
    parts = document.turns, document.segments, document.words
    if len({label for rows in parts for label in set(rows.speaker)} - {""}) > 1:
        return False
    for rows in parts:
        rows.speaker[:] = speaker
    return True


def _read_objects(side: Any, options: ReadOptions) -> Iterator[Reading]:
    from attrib.formats.readers.objects import by_recording, read_object

    for recording, value in by_recording(side):
        source = Source(recording or type(value).__name__, options=options)
        document = read_object(source, value)
        validate(source, document)
        if recording:
            document.silent_recordings = []
            for kind in _KINDS:
                getattr(document, kind).recording[:] = ""
        yield Reading(source, document, recording or UNNAMED, not recording)


def make_corpus(readings: Iterator[Reading], notices: Sequence[str] = ()) -> Corpus:
    parts: defaultdict[str, list[Part]] = defaultdict(list)
    files_by_notice: defaultdict[str, list[str]] = defaultdict(list)
    guessed: set[str] = set()
    stated: set[str] = set()
    for source, document, default, is_guess in readings:
        found: defaultdict[str, dict[str, Rows]] = defaultdict(dict)
        for kind in _KINDS:
            for recording, rows in split_by_recording(getattr(document, kind)):
                found[recording][kind] = rows.compact() if kind == "words" else rows
        for recording in document.silent_recordings or ([] if found else [""]):
            found.setdefault(recording, {})
        for recording, kinds in found.items():
            (guessed if is_guess and not recording else stated).add(recording or default)
            parts[recording or default].append(Part(source.name, document.transcribes, **kinds))
        for notice in dict.fromkeys(source.notices):
            files_by_notice[notice].append(Path(source.name).name)
    transcripts = {}
    for recording in sorted(parts):
        joined: list[str] = []
        transcripts[recording] = assemble(recording, parts.pop(recording), joined)
        for notice in joined:
            files_by_notice[notice].append(recording)
    told = [f"{some(files, 3)}: {notice}" for notice, files in files_by_notice.items()]
    if len(told) > _MOST_NOTICES:
        told[_MOST_NOTICES:] = [
            f"{plural(len(told) - _MOST_NOTICES, 'more notice')} about the files; `attrib check` lists them"
        ]
    return Corpus(transcripts, notices=(*notices, *told), guessed_ids=frozenset(guessed - stated))


def split_by_recording(rows: Rows) -> Iterator[tuple[str, Rows]]:
    if not rows.size:
        return
    changes = ((rows.recording[1:] != rows.recording[:-1]).nonzero()[0] + 1).tolist()
    runs: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for start, stop in zip([0, *changes], [*changes, rows.size], strict=True):
        runs[rows.recording[start]].append((start, stop))
    for recording, bounds in runs.items():
        which: Array | slice = slice(*bounds[0]) if len(bounds) == 1 else expand(*np.array(bounds).T)[1]
        yield recording, rows.take(which) if changes else rows


def load_uem(regions: Any, options: ReadOptions = USUAL_READING) -> Uem:
    """The regions to score: a UEM file or folder, a Timeline, (start, end) pairs, or a dict of those."""
    if isinstance(regions, Uem):
        return regions
    spans: defaultdict[str, list[Ints]] = defaultdict(list)
    files = list_files(Path(regions), frozenset([".uem"]), []) if is_path(regions) else []
    for file in files:
        source = Source(str(file.path), read_text(file.path, options.encoding))
        for recording, rows in split_by_recording(read_uem(source)):
            spans[recording].append(to_ticks(rows.times))
    if not files:
        if isinstance(regions, list | tuple) and all(isinstance(each, list) for each in regions):
            regions = [tuple(each) for each in regions]
        corpus = load(dict(regions) if isinstance(regions, Mapping) else regions)
        for recording, transcript in corpus.items():
            spans["" if recording in corpus.guessed_ids else recording].append(transcript.segments.times)
    if not spans:
        raise InputError(
            f"the UEM {quote(str(regions))} has no regions; write RECORDING 1 START END for each"
        )
    loaded = Uem({recording: np.concatenate(each, axis=1) for recording, each in spans.items()})
    loaded.paths = tuple(str(file.path) for file in files)
    return loaded


def read_uem(source: Source) -> Rows:
    rows = uem.read(source)
    check_times(source, rows)
    source.check()
    return rows
