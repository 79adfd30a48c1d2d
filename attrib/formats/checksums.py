"""The SHA-256 of each input."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_piped: ContextVar[dict[Path, str] | None] = ContextVar("piped", default=None)


def _sha256(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


def note_if_piped(path: Path, data: bytes) -> None:
    """A pipe can be read only once, so its checksum is taken as it is read."""
    if (piped := _piped.get()) is not None and not path.is_file():
        piped[path] = _sha256(data)


@contextmanager
def watching_inputs() -> Iterator[Callable[[Iterable[str]], dict[str, str]]]:
    """Gives a function from paths, read within the block or before it, to their checksums."""
    piped: dict[Path, str] = {}

    def checksums(paths: Iterable[str]) -> dict[str, str]:
        known = (path for path in paths if Path(path) in piped or Path(path).is_file())
        return {path: piped.get(Path(path)) or _sha256(Path(path).read_bytes()) for path in known}

    token = _piped.set(piped)
    try:
        yield checksums
    finally:
        _piped.reset(token)
