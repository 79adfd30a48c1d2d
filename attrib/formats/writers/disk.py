"""Writing files whole or not at all, never over an input, and never outside the folder asked for."""

import errno
import os
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrib.errors import InputError

# Failures that are not the path's fault, and so are no bad input.
_MACHINE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOMEM, errno.EPIPE)


def write_whole(path: Path, text: str) -> None:
    data = text.encode(errors="replace")
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe cannot be replaced.
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".attrib-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                file.write(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno in _MACHINE_FAILURES:
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise InputError(f"{path}: cannot be written ({error.strerror}); choose another path") from None


def refuse_inputs(path: Path, inputs: Iterable[str]) -> None:
    if path.is_file() and any(Path(each).exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{path}: is one of the inputs, which are never changed; choose another path")


def refuse_same_file(**outputs: Any) -> None:
    """Each keyword is an option, with its path or None."""
    given = {option: Path(path).resolve() for option, path in outputs.items() if path}
    if len(set(given.values())) < len(given):
        raise InputError(f"--{' and --'.join(given)} name the same file; give each its own")


def file_names(recordings: Iterable[str]) -> dict[str, str]:
    """A distinct, plain file name for each id, whatever it holds. Pairing undoes the escapes."""
    names, taken = {}, set()
    for recording in recordings:
        unsafe = r"[^\w .+=,@-]|^[. ]|[. ]$|^(?i:(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w)"
        name = re.sub(unsafe, lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), recording)
        if len(name.encode()) > 200 or name.casefold() in taken:
            name = f"{name[:45]}-{zlib.crc32(recording.encode()):08x}"
        taken.add(name.casefold())
        names[recording] = name
    return names


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet will show and not run."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text
