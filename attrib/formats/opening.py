"""From a path to its text: a plain file, standard input, or what a gzip, Word or spreadsheet file holds."""

import codecs
import io
import os
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import IO

import webencodings

from attrib import limits
from attrib.errors import InputError, quote
from attrib.formats.checksums import note_if_piped
from attrib.formats.files import AUDIO_SUFFIXES, OFFICE_SUFFIXES, STDIN
from attrib.formats.parsing.source import Source
from attrib.settings import USUAL_READING, ReadOptions

_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"ooBinaryFile", b"RIFF")
_CHUNK = 1 << 20


def open_source(path: Path, options: ReadOptions = USUAL_READING) -> Source:
    """The text has plain line ends. A byte-order mark outranks the encoding asked for."""
    source, suffix = Source(str(path), options=options), path.suffix.casefold()
    if suffix in AUDIO_SUFFIXES:
        raise source.failure("is audio, which attrib does not transcribe; give a system's output for it")
    data = _bytes_of(path)
    if suffix in OFFICE_SUFFIXES:
        from attrib.formats.office import office_text

        text = office_text(source, data, suffix)
    else:
        text = _decoded(
            path, _unzipped(path, data) if data.startswith(b"\x1f\x8b") else data, options.encoding
        )
    source.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return source


def choice_for(name: str, choices: Sequence[str]) -> str | None:
    """Each choice is VALUE, or GLOB=VALUE for some files only. The last that applies wins."""
    for choice in reversed(choices):
        pattern, _, value = choice.rpartition("=")
        if not pattern or fnmatch(Path(name).name, pattern) or fnmatch(Path(name).as_posix(), pattern):
            return value
    return None


def for_this_file(name: str, value: str) -> str:
    """A choice to advise, which leaves the other side alone."""
    import glob

    return f"'{glob.escape(Path(name).as_posix())}={value}'"


def _bytes_of(path: Path) -> bytes:
    try:
        if str(path) == STDIN:
            data = _within_limit(path, sys.stdin.buffer)
        else:
            with path.open("rb", buffering=0) as file:
                data = _within_limit(path, file, os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    note_if_piped(path, data)
    return data


def _within_limit(path: Path, file: IO[bytes] | io.BufferedIOBase, size: int = 0) -> bytes:
    """A pipe or a packed file has no size to ask for, so the reading itself is bounded."""
    chunks, total = [], 0
    while max(size, total) <= limits.FILE_BYTES and (chunk := file.read(size + 1 if size else _CHUNK)):
        chunks.append(chunk)
        total += len(chunk)
    if max(size, total) > limits.FILE_BYTES:
        raise InputError(f"{path}: larger than {limits.FILE_BYTES >> 20} MB; split it by recording")
    return b"".join(chunks)


def _unzipped(path: Path, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        return _within_limit(path, gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: cannot be unpacked ({error}); fetch it again") from None


def _decoded(path: Path, data: bytes, encodings: Sequence[str]) -> str:
    if data.startswith(_BINARY):
        raise InputError(f"{path}: not a text file; unpack it, or save it as CSV or text")
    name = choice_for(str(path), encodings) or "utf-8"
    try:
        b"".decode(name), "".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"--encoding has {quote(name)}; give a name such as cp1252") from None
    try:
        text: str = webencodings.decode(
            data, webencodings.Encoding(name, codecs.lookup(name)), errors="strict"
        )[0]
    except UnicodeError as error:
        line, example = data.count(b"\n", 0, getattr(error, "start", 0)) + 1, "cp1252"
    else:
        if "\0" not in text:
            # Files joined with `cat` keep their marks in the middle.
            return text.replace("\ufeff", "")
        line, example = text.count("\n", 0, text.index("\0")) + 1, "utf-16-le"
    raise InputError(
        f"{path}:{line}: not {name} text; save it as UTF-8, "
        f"or name this file's encoding, as in --encoding {for_this_file(str(path), example)}"
    )
