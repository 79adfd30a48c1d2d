"""A file's text, and the problems and notices that reading it turns up."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

import webencodings

from attrib import limits
from attrib.errors import InputError, quote
from attrib.formats.checksums import note_if_piped
from attrib.formats.files import AUDIO_SUFFIXES
from attrib.settings import USUAL_READING, ReadOptions

_MOST_PROBLEMS = 1000


class Source:
    def __init__(self, name: str, text: str = "", options: ReadOptions = USUAL_READING) -> None:
        self.name, self.text, self.options = name, text, options
        self.problems: list[str] = []
        self.notices: list[str] = []
        # A reader whose places are not line numbers replaces this.
        self.locate: Callable[[int], str] = lambda line: f"{name}:{line}"

    def release(self) -> None:
        """Let go of the text, and of what a reader's `locate` holds, which may be all its tokens."""
        self.text, self.locate = "", str

    def lines(self, comments: tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
        """Numbered lines, less blank ones and comments."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if (stripped := line.strip()) and not stripped.startswith(comments):
                yield number, stripped

    def problem(self, place: int, message: str) -> None:
        """Note a problem and go on, so that one run finds them all."""
        self.problems.append(f"{self.locate(int(place))}: {message}")
        if len(self.problems) >= _MOST_PROBLEMS:
            self.check()

    def failure(self, message: str, place: int | None = None) -> InputError:
        return InputError(*self.problems, f"{self.name if place is None else self.locate(place)}: {message}")

    def check(self) -> None:
        if self.problems:
            raise InputError(*self.problems)


def read_text(path: Path, encodings: Sequence[str] = ()) -> str:
    """The file's text with plain line ends. A byte-order mark outranks the encoding asked for."""
    if path.suffix.casefold() in AUDIO_SUFFIXES:
        raise InputError(f"{path}: is audio, which attrib does not transcribe; give a system's output for it")
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the reading itself is bounded too.
            data = file.read(1 << 16)
            if len(data) == 1 << 16 and path.stat().st_size <= limits.FILE_BYTES:
                data += file.read(limits.FILE_BYTES + 1 - len(data))
            if len(data) > limits.FILE_BYTES or (len(data) == 1 << 16 and file.read(1)):
                raise InputError(f"{path}: larger than {limits.FILE_BYTES >> 20} MB; split it by recording")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    note_if_piped(path, data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"ooBinaryFile", b"RIFF")):
        raise InputError(f"{path}: not a text file; unpack it, or save it as CSV or text")
    encoding = _encoding_for(path, encodings)
    remedy = "name its encoding with --encoding, such as cp1252 or utf-16-le, or save it as UTF-8"
    try:
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{path}:{line}: not {encoding.name} text; {remedy}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}:{line}: not {encoding.name} text, since it holds zero bytes; {remedy}")
    # Files joined with `cat` keep their marks in the middle.
    text = text.replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _encoding_for(path: Path, encodings: Sequence[str]) -> "webencodings.Encoding":
    """Each choice is NAME, or GLOB=NAME for some files only. The last that applies wins."""
    for choice in reversed(encodings):
        glob, _, name = choice.rpartition("=")
        if not glob or fnmatch(path.name, glob) or fnmatch(path.as_posix(), glob):
            try:
                b"".decode(name), "".encode(name)
                return webencodings.Encoding(name, codecs.lookup(name))
            except (LookupError, ValueError):
                raise InputError(f"--encoding has {quote(name)}; give a name such as cp1252") from None
    return webencodings.UTF8
