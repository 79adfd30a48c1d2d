"""Which audio file goes with each recording, and how the page reaches it."""

import base64
import mimetypes
import os
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import quote

from attrib.engine.pairing import match_ids
from attrib.errors import InputError, some
from attrib.formats.files import AUDIO_SUFFIXES
from attrib.result import Notice

_MOST_EMBEDDED_BYTES = 200 * 2**20


def missing_audio(files: dict[str, Path], recordings: Collection[str]) -> Iterator[Notice]:
    if lacking := [recording for recording in recordings if recording not in files]:
        yield Notice("output", f"No audio file is named after {some(lacking)}; the page lets you pick one.")


def audio_sources(files: dict[str, Path], page: Path, *, embed: bool) -> dict[str, str]:
    if not embed:
        return {recording: _address(file, page) for recording, file in files.items()}
    if sum(file.stat().st_size for file in files.values()) > _MOST_EMBEDDED_BYTES:
        raise InputError(
            f"--audio: over {_MOST_EMBEDDED_BYTES >> 20} MB is too much for one page; "
            "compress the audio, or leave --embed-audio out"
        )
    return {recording: _embedded(file) for recording, file in files.items()}


def audio_files(audio: Path, recordings: Collection[str]) -> dict[str, Path]:
    if audio.is_file() and len(recordings) == 1:
        return dict.fromkeys(recordings, audio)
    paths = sorted(audio.rglob("*")) if audio.is_dir() else [audio]
    # Where a recording comes in several formats the earliest suffix wins, so it is written last.
    playable = [path for suffix in AUDIO_SUFFIXES[::-1] for path in paths if path.suffix.casefold() == suffix]
    root = audio if audio.is_dir() else audio.parent
    by_id = {path.relative_to(root).with_suffix("").as_posix(): path for path in playable}
    matched = match_ids(recordings, by_id)
    # Corpora often add the microphone to the name, as in ES2004a.Mix-Headset.wav.
    shortened: dict[str, list[Path]] = {}
    for path in by_id.values():
        shortened.setdefault(path.stem.rpartition(".")[0], []).append(path)
    found = {key: shortened[key][0] for key in recordings if len(shortened.get(key, ())) == 1}
    return found | {recording: by_id[name] for recording, name in matched.items()}


def _address(file: Path, page: Path) -> str:
    """Relative, so that page and audio can move together."""
    try:
        return "./" + quote(os.fsencode(Path(os.path.relpath(file, page.parent)).as_posix()))
    except ValueError:
        # Windows has no relative path between drives.
        return file.resolve().as_uri()


def _embedded(file: Path) -> str:
    kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
