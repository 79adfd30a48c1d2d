"""The files that a run may write."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrib.engine.evidence import ResultWithEvidence
from attrib.errors import InputError
from attrib.formats.writers.disk import refuse_inputs, refuse_same_file, write_whole
from attrib.options import Outputs

# The option that asked for it, its path and its text.
_File = tuple[str, Path, str]


def check_outputs(outputs: Outputs, inputs: Sequence[str] = ()) -> None:
    if (outputs.audio and not outputs.html) or (outputs.embed_audio and not outputs.audio):
        raise InputError(
            "--audio is for the review page, and --embed-audio for its audio; give --html and --audio"
        )
    if outputs.audio and not Path(outputs.audio).exists():
        raise InputError(f"{outputs.audio}: no such audio file or folder; check the path")
    for path in filter(None, (outputs.json, outputs.html)):
        if Path(path).is_dir():
            raise InputError(f"{path}: is a folder; give the name of a file to write")
        refuse_inputs(Path(path), inputs)
    for path in filter(None, (outputs.csv, outputs.praat)):
        if Path(path).is_file():
            raise InputError(f"{path}: is a file; give the name of a folder to write into")
    refuse_same_file(json=outputs.json, html=outputs.html)


def write_outputs(outputs: Outputs, result: ResultWithEvidence, inputs: Sequence[str]) -> None:
    """Nothing is written until every file is known to have a place of its own."""
    if files := list(_rendered(outputs, result, _note_gaps(outputs, result))):
        _refuse_clashes(outputs, files, inputs)
    for _, path, text in files:
        write_whole(path, text)


def _refuse_clashes(outputs: Outputs, files: list[_File], inputs: Sequence[str]) -> None:
    owners = {
        Path(folder).resolve(): option for option in ("csv", "praat") if (folder := getattr(outputs, option))
    }
    # A folder of outputs may have as many files as the inputs, so each is held only against its own inode.
    by_inode = defaultdict(list)
    for each in filter(Path.exists, map(Path, filter(None, (*inputs, outputs.audio)))):
        by_inode[each.stat().st_ino].append(str(each))
    for option, path, _ in files:
        if (owner := owners.setdefault(path.resolve(), option)) != option:
            raise InputError(f"--{owner} and --{option} name the same file, {path}; give each its own")
        if path.is_file():
            refuse_inputs(path, by_inode[path.stat().st_ino])


def _note_gaps(outputs: Outputs, result: ResultWithEvidence) -> dict[str, Path]:
    """Add the notices of what the outputs will lack, so that each output has them. Returns the audio."""
    if outputs.csv or outputs.html or outputs.praat:
        from attrib.report.gaps import unaligned_notices

        for system in result.scored_systems:
            system.note(unaligned_notices(result, system))
    if outputs.praat:
        from attrib.report.praat import untimed_notices

        for system in result.scored_systems:
            system.note(untimed_notices(result, system))
    if not outputs.audio:
        return {}
    from attrib.report.page.audio import audio_files, missing_audio

    audio = audio_files(Path(outputs.audio), result.recordings)
    result.system().note(missing_audio(audio, result.recordings))
    return audio


def _rendered(outputs: Outputs, result: ResultWithEvidence, audio: dict[str, Path]) -> Iterator[_File]:
    if outputs.json:
        yield "json", Path(outputs.json), result.to_json() + "\n"
    if outputs.csv:
        from attrib.report.tables import csv_files

        yield from (("csv", Path(outputs.csv, name), text) for name, text in csv_files(result).items())
    if outputs.praat:
        from attrib.report.praat import praat_files

        yield from (("praat", Path(outputs.praat, name), text) for name, text in praat_files(result).items())
    if outputs.html:
        from attrib.report.page.audio import audio_sources
        from attrib.report.page.render import render_page

        page = Path(outputs.html)
        yield "html", page, render_page(result, audio_sources(audio, page, embed=outputs.embed_audio))
