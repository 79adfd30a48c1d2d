"""attrib beside the scorers that it replaces, in one run: python -m tests.benchmarks.peers

Each row is printed only after the two answers have been found to agree.
"""

import json
import logging
import re
import tempfile
import warnings
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import agwer
import meeteval
import spyder
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate

import attrib
import attrib.pyannote
from tests.benchmarks.timing import compile_package, process, program, race, show
from tests.support import SHARED

DATA = SHARED / "data"
DIARIZATION = {
    "AMI": ("ami/ref", "ami/hyp/vbx-oracle-vad", "ami/uem"),
    "VoxConverse": ("voxconverse/ref", "voxconverse/hyp/vbx-vad-osd", None),
}
WORDS = {"NOTSOFAR": ("notsofar/ref", "notsofar/hyp"), "LibriCSS": ("libricss/ref.stm", "libricss/hyp.stm")}


def compare(job, runners, tolerance=0.0):
    times, answers = race(runners)
    for peer in list(runners)[1:]:
        assert abs(answers[peer] - answers["attrib"]) <= tolerance, (job, answers)
        ratio = times[peer] / times["attrib"]
        print(
            f"| {job} | {show(times['attrib'])} | {peer} | {show(times[peer])} | {ratio:,.1f} |", flush=True
        )


def lines_of(folder):
    return [
        line.split() for path in sorted((DATA / folder).iterdir()) for line in path.read_text().splitlines()
    ]


def turns_of(folder):
    turns = defaultdict(list)
    for fields in lines_of(folder):
        turns[fields[1]].append((fields[7], float(fields[3]), float(fields[3]) + float(fields[4])))
    return dict(turns)


def annotation(turns):
    return Annotation.from_records(
        (Segment(start, end), at, who) for at, (who, start, end) in enumerate(turns)
    )


def der_through_the_api(corpus, reference, hypothesis, uem):
    said, heard = turns_of(reference), turns_of(hypothesis)
    regions = (
        {fields[0]: [(float(fields[2]), float(fields[3]))] for fields in lines_of(uem)}
        if uem
        else spyder.der.get_uem_turns(said, heard)
    )
    loaded = (
        attrib.load(DATA / reference),
        attrib.load(DATA / hypothesis),
        uem and attrib.load_uem(DATA / uem),
    )
    objects = [
        (annotation(said[key]), annotation(heard[key]), Timeline([Segment(*regions[key][0])])) for key in said
    ]

    def accumulate(metric):
        for one, other, region in objects:
            metric(one, other, uem=region)
        return abs(metric)

    runners = {
        "attrib": lambda: attrib.score(*loaded, only="der", jobs=1).total.der.rate,
        "spyder": lambda: spyder.DER(said, heard, regions)["Overall"].der,
        "pyannote.metrics": lambda: accumulate(DiarizationErrorRate()),
    }
    compare(f"DER, {corpus}", runners, 1e-4)
    stand_in = {
        "attrib": lambda: accumulate(attrib.pyannote.DiarizationErrorRate()),
        "pyannote.metrics": runners["pyannote.metrics"],
    }
    compare(f"Stand-in metric, {corpus}", stand_in, 1e-6)


def words_through_the_api(corpus, reference, hypothesis):
    loaded = attrib.load(DATA / reference), attrib.load(DATA / hypothesis)
    exact = [
        meeteval.io.load(sorted(path.iterdir()) if path.is_dir() else path).to_seglst().groupby("session_id")
        for path in (DATA / reference, DATA / hypothesis)
    ]
    pairs = [(exact[0][key], exact[1][key]) for key in exact[0]]
    floats = [
        [
            [
                {name: float(value) if isinstance(value, Decimal) else value for name, value in row.items()}
                for row in side
            ]
            for side in pair
        ]
        for pair in pairs
    ]

    def by_speaker(side):
        streams = defaultdict(list)
        for row in sorted(side, key=lambda row: row["start_time"]):
            streams[row["speaker"]].append(row["words"])
        return {speaker: " ".join(texts) for speaker, texts in streams.items()}

    texts = [list(map(by_speaker, pair)) for pair in floats]

    def ours(measure):
        return getattr(attrib.score(*loaded, only=measure, normalize="none", jobs=1).total, measure).errors

    wer = meeteval.wer.wer
    timed = {
        "attrib": lambda: ours("tcpwer"),
        "meeteval": lambda: sum(
            wer.time_constrained.tcp_word_error_rate(*pair, collar=5).errors for pair in pairs
        ),
        "agwer": lambda: sum(agwer.tcp_statistics(*pair, collar=5)["errors"] for pair in floats),
    }
    compare(f"tcpWER, {corpus}", timed)
    plain = {
        "attrib": lambda: ours("cpwer"),
        "meeteval": lambda: sum(wer.cp.cp_word_error_rate(*pair).errors for pair in pairs),
        "agwer": lambda: sum(agwer.cp_statistics(*pair)["errors"] for pair in texts),
    }
    compare(f"cpWER, {corpus}", plain)


def last_percent(pattern, text):
    return float(re.findall(pattern, text)[-1])


def der_as_a_process(job, folder, paths, copies, *options):
    """The peers take one file a side, so all get the same joined files."""
    files = []
    for name, path in zip(("ref.rttm", "hyp.rttm", "all.uem"), filter(None, paths), strict=False):
        at = 0 if name == "all.uem" else 1
        lines = (
            " ".join([*row[:at], f"{row[at]}_{copy}", *row[at + 1 :]])
            for copy in range(copies)
            for row in lines_of(path)
        )
        files.append(folder / name)
        files[-1].write_text("\n".join(lines) + "\n")
    reference, hypothesis, *uem = files
    uem_as = lambda flag: [flag, *uem] if uem else []  # noqa: E731
    runners = {
        "attrib": lambda: last_percent(
            r"\(DER\) +([\d.]+)%",
            process(program("attrib"), "score", reference, hypothesis, *uem_as("--uem"), *options),
        ),
        "spyder": lambda: last_percent(
            r"([\d.]+)%", process(program("spyder"), reference, hypothesis, *uem_as("-u"))
        ),
    }
    if uem and options:
        runners["md-eval"] = lambda: last_percent(
            r"DIARIZATION ERROR = ([\d.]+)",
            process("sctk", "md-eval", "-r", reference, "-s", hypothesis, *uem_as("-u")),
        )
    compare(job, runners, 0.011)


def scorecard_as_a_process(folder):
    reference, hypothesis = (DATA / path for path in WORDS["NOTSOFAR"])

    def theirs():
        outputs = "--average-out", folder / "all.json", "--per-reco-out", folder / "each.json"
        process(
            program("meeteval-wer"),
            "tcpwer",
            "-r",
            *reference.iterdir(),
            "-h",
            *hypothesis.iterdir(),
            "--collar",
            5,
            *outputs,
        )
        return 100 * json.loads((folder / "all.json").read_text())["error_rate"]

    def ours():
        return last_percent(
            r"\(tcpWER\) +([\d.]+)%", process(program("attrib"), "score", reference, hypothesis)
        )

    # attrib's default normalisation forgives other written forms, which meeteval's command does not.
    compare("Process: whole scorecard, NOTSOFAR", {"attrib": ours, "meeteval-wer tcpwer": theirs}, 0.5)


def main():
    compile_package()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print("| Job | attrib | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    for corpus, paths in DIARIZATION.items():
        der_through_the_api(corpus, *paths)
    for corpus, paths in WORDS.items():
        words_through_the_api(corpus, *paths)
    with tempfile.TemporaryDirectory() as folder:
        for corpus, paths in DIARIZATION.items():
            der_as_a_process(f"Process: whole scorecard, {corpus}", Path(folder), paths, 1)
            der_as_a_process(f"Process: DER, {corpus}", Path(folder), paths, 1, "--only", "der")
        scorecard_as_a_process(Path(folder))


if __name__ == "__main__":
    main()
