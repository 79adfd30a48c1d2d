import inspect
import json
import subprocess
import sys

import pytest

import attrib
from attrib.cli.commands import commands
from attrib.report.layout import width
from tests.formats.samples import FILES
from tests.support import DEMO, command, records, rttm

FUNCTIONS = {"score": "score", "run": "run", "name": "name_speakers", "check": "check", "convert": "convert"}
FUNCTIONS["apply"] = "apply"


@pytest.fixture
def sides(write):
    return write("ref.stm", FILES["m.stm"]), write("hyp.json", FILES["whisperx.json"])


@pytest.mark.parametrize("name", commands.commands)
def test_every_option_is_a_keyword_with_the_same_default(name):
    keywords = inspect.signature(getattr(attrib, FUNCTIONS[name])).parameters
    for option in commands.commands[name].params:
        assert option.name in keywords or callable(getattr(attrib.Result, option.name))
        if isinstance(option.default, float | str):
            assert keywords[option.name].default == option.default


def test_results_go_to_stdout_and_notices_to_stderr(write):
    done = command(
        "score",
        write("r.rttm", rttm([("A", 0, 4), ("B", 4, 8)])),
        write("h.rttm", rttm([("x", 0, 8)])),
        "--json",
        "-",
    )
    assert (done.returncode, json.loads(done.stdout)["systems"][0]["total"]["der"]["rate"]) == (0, 0.5)
    assert "not diarized" in done.stderr


def test_a_failed_requirement_exits_1_with_a_line_each(sides):
    done = command(
        "score", *sides, "--require", "der<0%", "--require", "wer<=0%", "--require", "overlap.der<=30%"
    )
    assert (done.returncode, done.stderr.count("FAILED")) == (1, 2)


@pytest.mark.parametrize(
    "options",
    [["--collar", "-1"], ["--only", "dr"], ["--uem", "absent.uem"], ["--colar", "1"], ["--audio", "."]],
)
def test_bad_usage_exits_2_without_a_traceback(sides, options):
    done = command("score", *sides, *options)
    assert (done.returncode, done.stdout, "Traceback" in done.stderr) == (2, "", False)


@pytest.mark.parametrize(("name", "option"), [("score", "--html"), ("name", "--out")])
def test_one_output_never_replaces_another(sides, tmp_path, name, option):
    done = command(name, *sides, "--json", tmp_path / "a.json", option, "a.json", cwd=tmp_path)
    assert (done.returncode, "same file" in done.stderr, (tmp_path / "a.json").exists()) == (2, True, False)


def test_audio_in_place_of_a_transcript(sides):
    assert "is audio" in command("score", sides[0], DEMO / "meeting.ogg").stderr


def test_check_and_convert(sides, write, tmp_path):
    assert command("check", *sides).returncode == 0
    assert command("check", write("bad.rttm", rttm([("A", 2, 1)]))).returncode == 2
    assert "cannot hold words" in command("convert", sides[0], tmp_path / "m.rttm").stderr


@pytest.mark.parametrize("systems", [1, 2])
def test_the_scorecard_fits_80_columns_and_moves_no_cursor(write, systems):
    nasty = "\x1b[2J\x9b31m\u202e" + "会议" * 50
    said = records([(nasty, 0, 9, f"{nasty} a b c d e f"), ("Bo", 5, 12, "g h")])
    paths = [
        write(name, json.dumps(rows)) for name, rows in (("r.json", said), ("h" * 90 + ".json", said[1:]))
    ]
    done = command("score", paths[0], *[paths[1]] * systems, "--normalize", "none")
    assert max(map(width, done.stdout.splitlines())) <= 80
    assert not set(done.stdout + done.stderr) & set("\x1b\x9b\u202e")


def imported(*arguments):
    line = [sys.executable, "-X", "importtime", "-m", "attrib", *map(str, arguments)]
    report = subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_heavy_libraries_wait_until_needed(sides):
    heavy = {"numpy", "pandas", "scipy", "pyannote"}
    assert imported("--help") & heavy == set()
    assert imported("score", *sides) & heavy == {"numpy"}
