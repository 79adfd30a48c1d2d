"""What reading a service's reply and writing the outputs add: python -m tests.benchmarks.overheads"""

import json
import tempfile
from pathlib import Path

import attrib
from tests.benchmarks import replies
from tests.benchmarks.timing import compile_package, process, program, race, show
from tests.support import SHARED

DATA = SHARED / "data"
HOURS = 3


def real_replies():
    """The largest of each kind."""
    others = ("ami-word-timed/hyp/google", "ami-word-timed/hyp/watson", "ami-asr/hyp", "notsofar/hyp")
    for folder in (*sorted((DATA / "formats").iterdir()), *(DATA / each for each in others)):
        if paths := list(folder.glob("*.json")):
            yield folder.relative_to(DATA), max(paths, key=lambda each: each.stat().st_size)


def generated_replies(folder):
    turns = replies.turns_of(HOURS)
    for service in replies.SERVICES:
        path = folder / f"{service.__name__}.json"
        path.write_text(json.dumps(service(turns)))
        yield f"{service.__name__}, {HOURS} generated hours", path


def reply_against_parsing(name, path):
    data = path.read_bytes()
    times, _ = race({"read": lambda: len(attrib.load(path)), "parse": lambda: len(json.loads(data))}, 15, 1.0)
    ratio = times["read"] / times["parse"]
    print(f"| {name} | {len(data) / 1000:,.0f} KB | {show(times['read'])} | {ratio:.1f} |", flush=True)


def outputs_against_scoring(folder):
    line = program("attrib"), "score", DATA / "notsofar/ref", DATA / "notsofar/hyp"
    options = {"plain": (), "--csv": ("--csv", folder / "tables"), "--html": ("--html", folder / "page.html")}
    times, _ = race({name: lambda more=more: process(*line, *more) for name, more in options.items()})
    for name in ("--csv", "--html"):
        print(f"{name} adds {times[name] / times['plain'] - 1:.0%}")


if __name__ == "__main__":
    compile_package()
    with tempfile.TemporaryDirectory() as scratch:
        print("| Reply | Size | attrib.load | Times json.loads |\n|---|---|---|---|")
        for reply in (*real_replies(), *generated_replies(Path(scratch))):
            reply_against_parsing(*reply)
        outputs_against_scoring(Path(scratch))
