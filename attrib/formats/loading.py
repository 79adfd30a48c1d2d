"""A side of the comparison, from files or objects to a corpus."""

import gc
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from attrib.arrays import Ints
from attrib.errors import InputError, plural, quote, some
from attrib.formats.assembly.audit import apply_time_unit
from attrib.formats.assembly.join_files import assemble
from attrib.formats.assembly.parts import Part, split_by_recording
from attrib.formats.assembly.turns import to_ticks
from attrib.formats.assembly.validate import check_times, validate
from attrib.formats.files import OFFICE_SUFFIXES, kaldi_files, list_files
from attrib.formats.namesakes import UNNAMED, Reading, reading_of
from attrib.formats.opening import open_source
from attrib.formats.parsing.rows import Rows
from attrib.formats.parsing.source import Source
from attrib.formats.readers import uem
from attrib.formats.readers.detect import SUFFIXES
from attrib.formats.reading import Spread, read_files
from attrib.option_kinds import is_path
from attrib.settings import USUAL_READING, ReadOptions
from attrib.transcript import Corpus

_MOST_NOTICES = 20
READABLE = SUFFIXES | {*OFFICE_SUFFIXES}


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


def load(side: Any, options: ReadOptions = USUAL_READING, spread: Spread = map) -> Corpus:
    """Read one side: a file, a folder, a list of those, or an object in memory."""
    return side if isinstance(side, Corpus) else _read_side(side, options, spread)


@_collector_paused()
def _read_side(side: Any, options: ReadOptions, spread: Spread) -> Corpus:
    notices: list[str] = []
    paths = [side] if is_path(side) else side
    if isinstance(paths, list | tuple) and paths and all(map(is_path, paths)):
        files = [file for path in paths for file in list_files(Path(path), READABLE, notices)]
        readings = read_files(files, options, notices, spread)
        first = Path(os.path.abspath(paths[0]))  # noqa: PTH100 (links are not to be resolved)
        name = first.name if first.is_dir() else first.stem
        used = tuple(str(path) for file in files for path in kaldi_files(file.path) or [file.path])
        return make_corpus(readings, notices, name=name, paths=used, read_with=options)
    return make_corpus(_read_objects(side, options), read_with=options)


def _read_objects(side: Any, options: ReadOptions) -> Iterator[Reading]:
    from attrib.formats.readers.objects import by_recording, read_object

    for recording, value in by_recording(side):
        source = Source(recording or type(value).__name__, options=options)
        document = read_object(source, value)
        apply_time_unit(source, document)
        validate(source, document)
        if recording:
            document.silent_recordings = []
            for _, rows in document.filled():
                rows.recording[:] = ""
        yield reading_of(source, document, recording or UNNAMED, guessed=not recording)


def make_corpus(readings: Iterable[Reading], notices: Sequence[str] = (), **about: Any) -> Corpus:
    """`about` has more fields of the corpus."""
    parts: defaultdict[str, list[Part]] = defaultdict(list)
    files_by_notice: defaultdict[str, list[str]] = defaultdict(list)
    for reading in readings:
        for part in reading.parts:
            parts[part.recording].append(part)
        for notice in dict.fromkeys(reading.source.notices):
            files_by_notice[notice].append(Path(reading.source.name).name)
    guessed = frozenset(recording for recording, own in parts.items() if all(part.guessed for part in own))
    transcripts = {}
    for recording in sorted(parts):
        own = parts.pop(recording)
        transcripts[recording] = own[0].transcript or assemble(own, own[0].notices)
        for notice in own[0].notices:
            files_by_notice[notice].append(recording)
    told = [f"{some(files, 3)}: {notice}" for notice, files in files_by_notice.items()]
    if len(told) > _MOST_NOTICES:
        told[_MOST_NOTICES:] = [
            f"{plural(len(told) - _MOST_NOTICES, 'more notice')} about the files; `attrib check` lists them"
        ]
    return Corpus(transcripts, notices=(*notices, *told), guessed_ids=guessed, **about)


def load_uem(regions: Any, options: ReadOptions = USUAL_READING) -> Uem:
    """The regions to score: a UEM file or folder, a Timeline, (start, end) pairs, or a dict of those."""
    if isinstance(regions, Uem):
        return regions
    spans: defaultdict[str, list[Ints]] = defaultdict(list)
    files = list_files(Path(regions), frozenset([".uem"]), []) if is_path(regions) else []
    for file in files:
        source = open_source(file.path, ReadOptions(encoding=options.encoding))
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
