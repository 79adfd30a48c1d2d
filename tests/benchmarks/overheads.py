"""What reading a service's reply and writing the outputs add: python -m tests.benchmarks.overheads"""

import json
import tempfile
from pathlib import Path

import attrib
from tests.benchmarks.timing import compile_package, process, program, race
from tests.support import SHARED

DATA = SHARED / "data"


def reply_against_parsing(service):
    path = max((DATA / "formats" / service).glob("*.json"), key=lambda each: each.stat().st_size)
    times, _ = race({"read": lambda: attrib.load(path), "parse": lambda: json.loads(path.read_bytes())})
    ratio = times["read"] / times["parse"]
    print(f"{service}, {path.stat().st_size // 1000:,} KB: {ratio:.1f} times json.loads")


def outputs_against_scoring(folder):
    line = program("attrib"), "score", DATA / "notsofar/ref", DATA / "notsofar/hyp"
    options = {"plain": (), "--csv": ("--csv", folder / "tables"), "--html": ("--html", folder / "page.html")}
    times, _ = race({name: lambda more=more: process(*line, *more) for name, more in options.items()})
    for name in ("--csv", "--html"):
        print(f"{name} adds {times[name] / times['plain'] - 1:.0%}")


if __name__ == "__main__":
    compile_package()
    for name in ("aws-transcribe", "google-stt", "deepgram", "assemblyai"):
        reply_against_parsing(name)
    with tempfile.TemporaryDirectory() as scratch:
        outputs_against_scoring(Path(scratch))
