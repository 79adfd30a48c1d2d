"""Finding a side's files, and what their names say."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from attrib.errors import InputError, quote, some

_NOT_DATA = (
    r"(?i)(?:readme|licen[cs]e|copying|notice|changelog)(?:(?:\..*)?\.(?:txt|md))?|"
    r"~\$.*|thumbs\.db|desktop\.ini"
)
# A file of such a name is known by the folder that it is in.
_GENERIC = (
    r"(?i)transcript(?:ion)?s?|output|results?|audio|diari[sz]ation|captions|subtitles|"
    r"hyp(?:othesis)?|ref(?:erence)?"
)
_KALDI = ("text", "segments", "utt2spk")
STDIN = "-"
OFFICE_SUFFIXES = (".docx", ".xlsx", ".xlsm", ".xls", ".ods")
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".m4a", ".aac", ".webm", ".mp4", ".sph")


class File(msgspec.Struct, frozen=True):
    path: Path
    # The path inside the folder that was given, less its suffix.
    stem: str
    # The id for its rows, if they name no recording.
    recording: str
    # Found in a folder, and not asked for by name.
    listed: bool = False


def suffix_of(name: str) -> str:
    name = name.casefold().removesuffix(".gz")
    return name[name.rfind(".") :] if "." in name else ""


def kaldi_files(path: Path) -> list[Path]:
    """Those of the Kaldi data folder that this file is in, if it is in one."""
    found = (
        [each for name in _KALDI if (each := path.with_name(name)).is_file()] if path.name in _KALDI else []
    )
    return found if len(found) > 1 else []


def list_files(path: Path, suffixes: frozenset[str], notices: list[str]) -> list[File]:
    """The file itself, or those in the folder and below it that have a fitting suffix."""
    if not path.is_dir():
        stem = "stdin" if str(path) == STDIN else _stem(path.name)
        return [File(path, stem, without_audio_suffix(stem))]
    found: list[File] = []
    skipped: list[File] = []
    for folder, names in _walk(path):
        inside = folder.relative_to(path).parts
        for name in names:
            suffix, stem = suffix_of(name), _stem(name)
            if not (name.startswith(".") or suffix in AUDIO_SUFFIXES or re.fullmatch(_NOT_DATA, name)):
                file = File(folder / name, "/".join((*inside, stem)), without_audio_suffix(stem), listed=True)
                (found if suffix in suffixes or kaldi_files(file.path) else skipped).append(file)
    if found and skipped:
        notices.append(f"files of other kinds were skipped: {some(file.path.name for file in skipped)}")
    if not found and not skipped:
        raise InputError(f"{path}: the folder has no files to read; check the path")
    # With no telling suffix anywhere, the content decides.
    return _named_by_folder(found or skipped)


def _walk(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Links are followed, to each folder once. A Kaldi data folder stands as its first file."""
    seen = set()
    for folder, folders, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
        elif "utt2spk" in names or "segments" in names:
            kaldi = kaldi_files(Path(folder, "text"))
            folders[:] = [] if kaldi else folders
            yield Path(folder), [kaldi[0].name] if kaldi else sorted(names)
        else:
            yield Path(folder), sorted(names)
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))


def _named_by_folder(files: list[File]) -> list[File]:
    """`m1/transcript.csv` beside `m2/transcript.csv` are the recordings m1 and m2."""
    nested = [file for file in files if "/" in file.stem]
    names = Counter(file.path.name for file in nested)
    kinds = Counter((file.path.parent, file.path.suffix) for file in nested)

    def is_anonymous(file: File) -> bool:
        repeated = names[file.path.name] > 1 and kinds[file.path.parent, file.path.suffix] == 1
        return "/" in file.stem and (repeated or bool(re.fullmatch(_GENERIC, file.recording)))

    return [
        replace(file, recording=file.stem.rpartition("/")[0]) if is_anonymous(file) else file
        for file in files
    ]


def _stem(name: str) -> str:
    name = name.removesuffix(".gz")
    return name.rpartition(".")[0].removesuffix(".seglst") or name


def compile_pattern(pattern: str) -> re.Pattern[str]:
    pieces = re.split(r"(\{\w*\}|\*)", pattern)
    fields = [piece for piece in pieces[1::2] if piece != "*"]
    if not fields or len(set(fields)) < len(fields) or not set(fields) <= {"{recording}", "{speaker}"}:
        raise InputError(
            f"--pattern is {quote(pattern)}; "
            f"use {{recording}} and {{speaker}} once each, as in '{{recording}}_{{speaker}}'"
        )
    wild = {"*": "[^/]*", "{recording}": "(?P<recording>[^/]+)", "{speaker}": "(?P<speaker>[^/]+)"}
    return re.compile("(?:.*/)?" + "".join(wild.get(piece) or re.escape(piece) for piece in pieces))


def match_pattern(pattern: re.Pattern[str], file: File) -> dict[str, str] | None:
    """The pattern may include the suffix or leave it out."""
    found = pattern.fullmatch(file.stem) or pattern.fullmatch(file.stem + file.path.suffix)
    return found.groupdict() if found else None


def without_audio_suffix(recording: str) -> str:
    return recording.rpartition(".")[0] if recording.casefold().endswith(AUDIO_SUFFIXES) else recording
