"""Paths that a shell made of `hyp/*`: many files, and yet one system."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from attrib.engine.pairing import loose_id
from attrib.errors import InputError
from attrib.transcript import Corpus


def refuse_two_globs(reference: Any, said: Corpus, paths: Sequence[Any], heard: Sequence[Corpus]) -> None:
    """`ref/* hyp/*` puts all but one of the references among the hypotheses."""
    if not Path(reference).is_file():
        return
    folder = Path(reference).parent
    beside, elsewhere = (
        {
            each
            for path, side in zip(paths, heard, strict=True)
            if (Path(path).parent == folder) == near
            for each in _ids(side)
        }
        for near in (True, False)
    )
    if _ids(said) <= elsewhere and (beside & elsewhere) - _ids(said):
        raise InputError(
            f"{reference} was taken as the whole reference, and the other files of {folder} as systems; "
            "give the two folders in place of their files"
        )


def gather(
    said: Corpus, paths: Sequence[Any], heard: Sequence[Corpus], load: Callable[[Any], Corpus]
) -> list[tuple[Any, Corpus]]:
    """A path and a corpus for each system. Paths whose recordings do not overlap are one."""
    sides = list(zip(map(Path, paths), heard, strict=True))
    # Against one recording, a file's name says which system it is, and not which recording.
    if len(said) == 1 and (said.guessed_ids or any(side.guessed_ids for side in heard)):
        return sides
    if _are_apart(heard):
        return [(sides[0][0].parent, _merged(heard))]
    folders: dict[Path, list[tuple[Path, Corpus]]] = {}
    for path, side in sides:
        folders.setdefault(path.parent, []).append((path, side))
    systems = []
    for folder, members in folders.items():
        corpora = [side for _, side in members]
        ids = set(map(_ids, corpora))
        if _are_apart(corpora):
            systems.append((folder, _merged(corpora)))
        elif len(ids) > 1 and sum(map(len, ids)) == len(frozenset().union(*ids)):
            # Several files for each recording, as an RTTM beside a transcript.
            systems.append((folder, load([path for path, _ in members])))
        else:
            systems += members
    return sides if len(systems) == len(sides) else systems


def _ids(side: Corpus) -> frozenset[str]:
    return frozenset(loose_id(each) if each in side.guessed_ids else each for each in side)


def _are_apart(sides: Sequence[Corpus]) -> bool:
    ids = [each for side in sides for each in _ids(side)]
    return len(sides) > 1 and len(ids) == len(set(ids))


def _merged(sides: Sequence[Corpus]) -> Corpus:
    return replace(
        sides[0],
        transcripts=dict(sorted((key, each) for side in sides for key, each in side.items())),
        name=Path(sides[0].paths[0]).parent.name,
        notices=tuple(each for side in sides for each in side.notices),
        paths=tuple(each for side in sides for each in side.paths),
        guessed_ids=frozenset().union(*(side.guessed_ids for side in sides)),
    )
