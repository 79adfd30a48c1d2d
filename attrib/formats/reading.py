"""A side's files, read in turn or on several processes, less those that are no transcripts."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from typing import Any

from attrib.errors import InputError, some
from attrib.formats.assembly.join_files import assemble
from attrib.formats.assembly.parts import Part
from attrib.formats.files import File, suffix_of
from attrib.formats.namesakes import Outcome, Reading, read_namesakes
from attrib.formats.parsing.rows import Document
from attrib.settings import ReadOptions

# Each message between processes has its cost, so small files travel together.
_MOST_SHARES = 24
# `map`, or one that shares the work among processes.
Spread = Callable[..., Iterator[Any]]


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
) -> list[Outcome]:
    outcomes = []
    for files in groups:
        read = read_namesakes(files, options, is_alone=is_alone)
        parts = [part for each in read for part in each.parts]
        if assembling and len(files) == 1:
            _assemble_alone(parts)
        for document in () if is_alone else (part.document for part in parts):
            if document.words.size and not document.history:
                document.words = document.words.compact()
        outcomes += read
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


def _assembled_too_soon(outcomes: list[Outcome]) -> list[Outcome]:
    """Those that turn out to share a recording with another file, and so are read again."""
    files = Counter(part.recording for each in outcomes for part in each.parts)
    return [
        each for each in outcomes if any(part.transcript and files[part.recording] > 1 for part in each.parts)
    ]


def _without_strays(outcomes: list[Outcome], notices: list[str]) -> list[Outcome]:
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
