"""Each feature at four sizes: python -m tests.benchmarks.features

A cell is the time through the API on one core, then as a command. Through the API a measure is
timed on loaded data; the command always reads its files.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import attrib
from attrib.metrics.registry import MEASURES
from tests.benchmarks.synthetic import by_word, meeting, output_for, save
from tests.benchmarks.timing import compile_package, process, program, race, show
from tests.formats.samples import files_of
from tests.support import SHARED

SIZES = {
    "30 s clip": (1, 1 / 120),
    "1 meeting": (1, 0.5),
    "20 meetings": (20, 0.5),
    "200 meetings": (200, 0.5),
}


def cell(call, *arguments):
    runners = {"api": call, "command": partial(process, program("attrib"), *arguments)}
    return " / ".join(map(show, race(runners, rounds=3, budget=0.7)[0].values()))


def reader_cells(folder, meetings):
    """A file a recording. The files' texts are the same, so the names tell the recordings apart."""
    rows = next(iter(meetings.values()))
    for name, text in files_of(rows, by_word(rows)).items():
        (side := folder / "formats" / name).mkdir(parents=True)
        for key in meetings:
            renamed = text.replace('"m"', f'"{key}"').replace("m 1 ", f"{key} 1 ")
            (side / key).with_suffix(Path(name).suffix).write_text(renamed, "utf-8")
        yield f"Read {name}", cell(partial(attrib.load, side), "check", side)


def scoring_cells(folder, meetings):
    paths = [save(folder / "ref.json", meetings)]
    paths += [
        save(folder / f"{seed}.json", {key: output_for(rows, seed=seed) for key, rows in meetings.items()})
        for seed in (1, 2)
    ]
    loaded = list(map(attrib.load, paths))
    (folder / "same.txt").write_text("wbbbb, wbbbc\n")
    features = {
        "Whole scorecard": {},
        **{f"Only {measure}": {"only": measure} for measure in MEASURES if measure != "meaning"},
        **{
            f"tcpWER, normalize {kind}": {"only": "tcpwer", "normalize": kind} for kind in ("none", "whisper")
        },
        "tcpWER, numbers": {"only": "tcpwer", "numbers": "en"},
        "tcpWER, equivalents": {"only": "tcpwer", "equivalents": folder / "same.txt"},
        **{
            f"Scorecard and {kind}": {kind: folder / f"out.{kind}"}
            for kind in ("json", "csv", "html", "praat")
        },
    }
    for name, options in features.items():
        flags = [f"--{key}={value}" for key, value in options.items()]
        yield name, cell(partial(attrib.score, *loaded[:2], jobs=1, **options), "score", *paths[:2], *flags)
    yield "Compare two systems", cell(partial(attrib.score, loaded[0], loaded[1:], jobs=1), "score", *paths)
    yield "Name speakers", cell(partial(attrib.name_speakers, *loaded[:2]), "name", *paths[:2])
    for kind in ("rttm", "textgrid", "stm", "seglst", "vtt", "csv"):
        yield (
            f"Convert to {kind}",
            cell(
                partial(attrib.convert, loaded[1], folder / kind, to=kind),
                "convert",
                paths[1],
                folder / kind,
                "--to",
                kind,
            ),
        )


def print_added_costs():
    """What the audit and the timing add to DER plus tcpWER on real corpora."""
    extras = {
        "base": "",
        "overlap, attribution, passages and findings": ",overlap,attribution,passages,findings",
        "timing": ",timing",
    }
    for paths in (
        ("notsofar/ref", "notsofar/hyp"),
        ("libricss/ref.stm", "libricss/hyp.stm"),
        ("ami-asr/ref", "ami-asr/hyp"),
        ("earnings21/hyp/amazon-repaired", "earnings21/hyp/rev-kaldi"),
    ):
        sides = [attrib.load(SHARED / "data" / path) for path in paths]
        times, _ = race(
            {
                name: partial(attrib.score, *sides, only="der,tcpwer" + more, jobs=1)
                for name, more in extras.items()
            }
        )
        base = times.pop("base")
        print(
            paths[0].partition("/")[0],
            show(base),
            json.dumps({name: f"{each / base - 1:+.0%}" for name, each in times.items()}),
        )


def main():
    compile_package()
    print_added_costs()
    for size, (count, hours) in SIZES.items():
        print(f"\n| Feature | {size} |\n|---|---|")
        meetings = {f"r{number}": meeting(hours, 5, seed=number) for number in range(count)}
        with tempfile.TemporaryDirectory() as folder:
            for cells in (reader_cells, scoring_cells):
                for name, text in cells(Path(folder), meetings):
                    print(f"| {name} | {text} |", flush=True)


if __name__ == "__main__":
    main()
