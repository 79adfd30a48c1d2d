"""Damage sample files at random. For a long run: python -m tests.formats.mutation SECONDS"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import attrib
from tests.formats.samples import FILES, SEGMENTS

SCRAPS = [
    *"\"'\n\t ,;:|<>[]{}()\\/-+.#!=\0\ufeff\u2028²٣",
    *[
        "nan",
        "inf",
        "-inf",
        "1e400",
        "1e18",
        "-1",
        "0",
        "1e-9",
        "null",
        "true",
        "[]",
        "{}",
        "<NA>",
        "-->",
        "\\ud800",
        "&#0;",
        "99:99:99",
        "1,234",
    ],
    "9" * 5000,
]
VALUES = [
    None,
    True,
    -1,
    1e308,
    10**400,
    float("nan"),
    "",
    "x",
    "nan",
    "\ud800",
    [],
    {},
    [[]],
    [None],
    [{}],
    {"a": 1},
]


def mutate_text(text, generator):
    pieces = re.findall(r"[\w.]+|\W", text) or [""]
    at, other = (generator.randrange(len(pieces)) for _ in range(2))
    match generator.randrange(6):
        case 0:
            del pieces[at:]
        case 1:
            del pieces[at : at + generator.choice([1, 2, 20])]
        case 2:
            pieces[at:at] = pieces[other : other + generator.choice([1, 20])]
        case 3:
            pieces.insert(at, generator.choice(SCRAPS))
        case _:
            numbers = [place for place, piece in enumerate(pieces) if piece[:1].isdigit()]
            pieces[generator.choice([*numbers, at])] = generator.choice(SCRAPS)
    return "".join(pieces)


def mutate_value(value, generator):
    """Valid JSON of the wrong shape, which damage to the text seldom makes."""
    if not isinstance(value, list | dict) or not value or generator.random() < 0.1:
        return generator.choice(VALUES)
    copy = value.copy()
    key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = mutate_value(value[key], generator)
    if generator.random() < 0.07:
        del copy[key]
    return copy


def mutated(name, generator, files=FILES):
    text = files[name]
    if name.endswith(".json") and generator.random() < 0.7:
        return json.dumps(mutate_value(mutate_value(json.loads(text), generator), generator))
    for _ in range(generator.choice([1, 1, 2, 4])):
        text = mutate_text(text, generator)
    return text


def outcome(path):
    """A file must score on either side, or raise InputError."""
    with warnings.catch_warnings(action="error"):
        try:
            corpus = attrib.load(path)
            for sides in ((corpus, SEGMENTS), (SEGMENTS, corpus)):
                result = attrib.score(*sides)
                assert str(result).encode() and json.loads(result.to_json())
        except attrib.InputError as error:
            assert "; " in str(error), f"no remedy in {error}"
            return "refused"
    return "scored"


def main(seconds):
    from tests.formats import test_annotation_files, test_json_layouts, test_live_logs, test_text_layouts

    files = FILES | test_annotation_files.SAMPLES | test_json_layouts.SAMPLES | test_text_layouts.SAMPLES
    files |= test_live_logs.SAMPLES
    generator, end, tried, seen = random.Random(), time.monotonic() + seconds, 0, set()
    with tempfile.TemporaryDirectory() as folder:
        while time.monotonic() < end:
            path = Path(folder, generator.choice(list(files)))
            path.write_text(text := mutated(path.name, generator, files), "utf-8")
            tried += 1
            try:
                outcome(path)
            except Exception as error:
                if (place := tuple(traceback.extract_tb(error.__traceback__)[-1])) not in seen:
                    seen.add(place)
                    print(path.name, repr(text[:600]), traceback.format_exc(-3)[:1500], sep="\n", flush=True)
    print(f"{tried:,} files, {len(seen)} kinds of failure")
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
