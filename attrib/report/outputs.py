"""The files that a run may write."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrib.errors import InputError
from attrib.formats.writers.disk import refuse_inputs, refuse_same_file, write_whole
from attrib.result import Result


class Outputs(NamedTuple):
    json: Any
    csv: Any
    html: Any
    audio: Any
    embed_audio: bool
    praat: Any

    def check_options(self) -> None:
        """Before the work, so that a slip does not cost a long run."""
        if (self.audio and not self.html) or (self.embed_audio and not self.audio):
            raise InputError(
                "--audio is for the review page, and --embed-audio for its audio; give --html and --audio"
            )
        if self.audio and not Path(self.audio).exists():
            raise InputError(f"{self.audio}: no such audio file or folder; check the path")
        for path in (self.json, self.html):
            if path and Path(path).is_dir():
                raise InputError(f"{path}: is a folder; give the name of a file to write")
        for path in (self.csv, self.praat):
            if path and Path(path).is_file():
                raise InputError(f"{path}: is a file; give the name of a folder to write into")
        refuse_same_file(json=self.json, html=self.html)

    def check_paths(self, inputs: Sequence[str]) -> None:
        for path in filter(None, (self.json, self.html)):
            refuse_inputs(Path(path), inputs)

    def write(self, result: Result, inputs: Sequence[str]) -> None:
        files: dict[Path, str] = {}
        if self.json:
            files[Path(self.json)] = result.to_json() + "\n"
        if self.csv:
            from attrib.report.tables import csv_files

            files |= {Path(self.csv, name): text for name, text in csv_files(result).items()}
        if self.praat:
            from attrib.report.praat import praat_files

            files |= {Path(self.praat, name): text for name, text in praat_files(result).items()}
        if self.html:
            from attrib.report.page.render import render_page

            files[Path(self.html)] = render_page(result, Path(self.html), self.audio, embed=self.embed_audio)
        for path in files:
            refuse_inputs(path, [*inputs, *([str(self.audio)] if self.audio else [])])
        for path, text in files.items():
            write_whole(path, text)
